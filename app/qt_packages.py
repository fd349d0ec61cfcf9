"""The Debian packages that Qt needs. start.py reads this before anything is installed."""

DRAWING_PACKAGES = "libglib2.0-0 libgl1 libegl1 libfontconfig1 libdbus-1-3 libxkbcommon0"
WINDOW_PACKAGES = (
    f"{DRAWING_PACKAGES} libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 "
    "libxkbcommon-x11-0"
)
