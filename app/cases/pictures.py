"""An averaged recording as stored, without loss: a JSON header and NumPy arrays.

Each field is named here, so that the stored form changes only when this file does.
"""

import hashlib
import io
import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...thermal.average import Average, Limb
from ...thermal.recording import Conditions, RecordingInfo
from ...thermal.region import Region
from ...thermal.wrist import Wrist

_INFO = (
    "format",
    "frames",
    "width",
    "height",
    "camera",
    "recorded_at",
    "duration_s",
    "frame_rate_hz",
    "mirrored",
    "simulated",
    "unit",
    "lost_frames",
    "warnings",
)
_CONDITION_SETS = ("conditions_used", "conditions_in_file")
_CONDITIONS = ("emissivity", "distance_m", "reflected_c", "air_c", "humidity_percent")
_WRIST = ("side", "centre_xy", "width_px", "direction_xy")


class PackedView(NamedTuple):
    header: str
    arrays: bytes

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.header.encode() + self.arrays).hexdigest()


def pack(view: Average, *, compress: bool = True) -> PackedView:
    info = _fields(view.info, _INFO)
    for name in _CONDITION_SETS:
        conditions = getattr(view.info, name)
        info[name] = conditions and _fields(conditions, _CONDITIONS)
    limbs = [
        {
            "wrist": limb.wrist and _fields(limb.wrist, _WRIST),
            "region": limb.region.vertices_xy,
            "pivot_xy": limb.pivot_xy,
            "dropped": list(limb.dropped.items()),
        }
        for limb in view.limbs
    ]
    header = {"info": info, "reference_frame": view.reference_frame, "limbs": limbs}

    arrays: dict[str, Any] = {"picture_c": view.picture_c, "skin": view.skin, "zones": view.zones}
    arrays |= {f"poses_{number}": limb.poses for number, limb in enumerate(view.limbs)}
    if view.half_gap_c is not None:
        arrays["half_gap_c"] = view.half_gap_c
    file = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(file, **arrays)
    return PackedView(json.dumps(header, default=np.generic.item), file.getvalue())


def unpack(packed: PackedView) -> Average:
    header = json.loads(packed.header)
    info = header["info"]
    for name in _CONDITION_SETS:
        info[name] = info[name] and Conditions(**info[name])
    with np.load(io.BytesIO(packed.arrays), allow_pickle=False) as arrays:
        return Average(
            picture_c=arrays["picture_c"],
            half_gap_c=arrays.get("half_gap_c"),
            skin=arrays["skin"],
            zones=arrays["zones"],
            limbs=tuple(
                Limb(
                    wrist=limb["wrist"] and Wrist(**_with_tuples(limb["wrist"])),
                    region=Region.from_points(limb["region"]),
                    pivot_xy=tuple(limb["pivot_xy"]),
                    poses=arrays[f"poses_{number}"],
                    dropped=dict(limb["dropped"]),
                )
                for number, limb in enumerate(header["limbs"])
            ),
            reference_frame=header["reference_frame"],
            info=RecordingInfo(**_with_tuples(info)),
        )


def picture_sha256(view: Average) -> str:
    """Identify a recording by its temperatures, whatever file they came in."""
    return hashlib.sha256(view.picture_c.tobytes()).hexdigest()


def recording_files(path: Path) -> list[Path]:
    """List what makes up a recording: one file, or a folder of frames."""
    return sorted(file for file in path.iterdir() if file.is_file()) if path.is_dir() else [path]


def file_sha256(path: Path) -> str | None:
    """Hash a recording as ``sha256sum`` does. None if it is gone, as on a card taken out."""
    digest = hashlib.sha256()
    try:
        for name in recording_files(path):
            with name.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
    except FileNotFoundError:
        return None
    return digest.hexdigest()


def _fields(value: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def _with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
