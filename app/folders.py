"""Where the user's own cases, models, settings and log live."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Name the folder, which may not exist yet. ``WRISTSCAN_HOME`` chooses another."""
    return Path(os.environ.get("WRISTSCAN_HOME") or platformdirs.user_data_dir("wristscan", False))


def recent_files_path() -> Path:
    """The window's recent files. Their names may be children's, so a withdrawal deletes it."""
    return data_folder() / "recent.ini"


def make_data_folder() -> Path:
    """Create the folder, for this user alone."""
    folder = data_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
