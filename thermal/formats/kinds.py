"""Tell what a file is from its first bytes, whatever its name."""

import re
from typing import NamedTuple

from .wording import PLAIN_PHOTO

HEAD_BYTES = 512
_SAVE_AS_SEQ = "Open it in FLIR's software, and save it as SEQ or export its temperatures as CSV."
_USE_RADIOMETRIC = (
    "with colours but no temperatures. Set the camera's video format to radiometric (CSQ) and "
    "record again."
)


class Kind(NamedTuple):
    name: str
    pattern: bytes
    from_camera: bool = False
    refusal: str | None = None


FFF = Kind("fff", rb"FFF\x00", True)
_KINDS = (
    FFF,
    Kind("jpeg", rb"\xff\xd8\xff", True),
    Kind("tiff", rb"II[*+]\x00|MM\x00[*+]"),
    Kind("npy", rb"\x93NUMPY"),
    Kind(
        "mat73",
        rb"MATLAB 7\.3|\x89HDF",
        refusal="It is an HDF5 or MATLAB 7.3 file. In MATLAB, save it again with the option -v7.",
    ),
    Kind("mat", rb"MATLAB \d"),
    Kind(
        "ats",
        rb"FLIR ATS",
        True,
        f"It is an ATS file, whose calibration only FLIR's software can read. {_SAVE_AS_SEQ}",
    ),
    Kind("aff", rb"AFF\x00", True, f"It is in Agema's older AFF format. {_SAVE_AS_SEQ}"),
    Kind("fpf", rb"FPF Public", True, f"It is an FPF picture. {_SAVE_AS_SEQ}"),
    Kind(
        "sfmov",
        rb"(?i:hdsize\s|.*\b(?:xPixls|NumDPs)\s+\d)",
        True,
        f"It is an SFMOV file, which keeps its calibration in other files. {_SAVE_AS_SEQ}",
    ),
    Kind(
        "photo",
        rb"\x89PNG|GIF8[79]a|BM....\x00{4}|RIFF....WEBP|....ftyp(?:hei|mif1|avif)",
        refusal=PLAIN_PHOTO,
    ),
    Kind("mp4", rb"....(?:ftyp|moov)", True, f"It is an MP4 or MOV video, {_USE_RADIOMETRIC}"),
    Kind(
        "video",
        rb"RIFF....AVI |\x1a\x45\xdf\xa3|\x30\x26\xb2\x75|\x00\x00\x01[\xb3\xba]",
        True,
        f"It is an ordinary video (AVI, MKV, WMV or MPEG), {_USE_RADIOMETRIC}",
    ),
    Kind(
        "archive",
        rb"PK\x03\x04|\x1f\x8b|7z\xbc\xaf|Rar!|\xd0\xcf\x11\xe0",
        refusal="It is an archive or an Office document. Unpack an archive first. Save a "
        "workbook of temperatures as CSV, and a NumPy array with numpy.save.",
    ),
    Kind("pdf", rb"%PDF-", refusal="It is a PDF document. Open the recording itself."),
)


def identify(head: bytes) -> Kind | None:
    return next((kind for kind in _KINDS if re.match(kind.pattern, head, re.DOTALL)), None)
