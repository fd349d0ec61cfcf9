"""Regions as a small JSON file: ``{"version": 1, "left": [[x, y], ...], "right": ...}``."""

import json
from collections.abc import Mapping
from pathlib import Path

from ..thermal.errors import RegionError
from ..thermal.region import Region
from ..thermal.wrist import SIDES, Side, opposite
from .errors import InputError

FILE_VERSION = 1
MAX_FILE_BYTES = 1_000_000
_EXAMPLE = '{"left": [[x, y], [x, y], [x, y], ...], "right": [...]}'


def load_regions(path: Path, injured: Side) -> dict[Side, Region]:
    """Read one or both regions, named by side or as "injured" and "contralateral"."""
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes, too large for a region file.")
    try:
        # Pairs, because a dict would hide a name that is given twice.
        entries = json.loads(content, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}). Expected {_EXAMPLE}.") from error
    if not isinstance(entries, tuple):
        raise InputError(f"{path} does not name the side of each region. Expected {_EXAMPLE}.")

    named = [(name.strip().lower(), value) for name, value in entries]
    version = dict(named).get("version", FILE_VERSION)
    if version not in (FILE_VERSION, str(FILE_VERSION)):
        raise InputError(
            f"{path} has format version {version!r}, and this wristscan reads version "
            f"{FILE_VERSION}. Update wristscan."
        )
    sides: dict[str, Side] = {side: side for side in SIDES}
    sides |= {"injured": injured, "contralateral": opposite(injured)}
    regions: dict[Side, Region] = {}
    for name, corners in named:
        if name == "version" or corners is None:
            continue
        if name not in sides:
            raise InputError(f"{path} has an entry named {name!r}. Expected {_EXAMPLE}.")
        if sides[name] in regions:
            raise InputError(f"{path} gives the {sides[name]} wrist's region twice.")
        regions[sides[name]] = _region(path, name, corners)
    if not regions:
        raise InputError(f"{path} holds no region. Expected {_EXAMPLE}.")
    return regions


def _region(path: Path, name: str, corners: object) -> Region:
    try:
        if not isinstance(corners, list) or not all(isinstance(xy, list) for xy in corners):
            raise TypeError
        return Region.from_points(corners)
    except RegionError as error:
        raise InputError(f"{path}, {name}: {error}") from error
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{path}: {name} must be a list of [x, y] corners in pixels.") from error


def save_regions(path: Path, regions: Mapping[Side, Region]) -> None:
    from boltons.fileutils import atomic_save

    corners = {side: region.vertices_xy for side, region in regions.items()}
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(json.dumps({"version": FILE_VERSION, **corners}).encode())
