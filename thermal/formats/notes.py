"""What an export says about its numbers, in FLIR's headers or in the line that we write."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import RecordingError
from ..recording import RecordingInfo
from .source import Source
from .units import COUNTS

VERSION = 1

_OWN_LINE = re.compile(
    rb"wristscan export (\d{1,9}): (?:degrees Celsius; simulated (yes|no); mirrored (yes|no); "
    rb"shutter closed in frames([\d ]*); times in ms([\d ]*))?"
)
_UNIT_LINE = re.compile(rb"(?im)^[\W_]{0,8}(?:temp\w* |data )?units?\b\W{0,8}(.{0,60})")
_FILE_LINE = re.compile(rb"(?im)^\W{0,8}(?:file|source|path).*")
# A degree sign is any bytes outside ASCII, so that the header's encoding does not matter.
_SYMBOL = rb"(?:[(\[] ?(?:deg\w* ?|[\x80-\xff]{0,3})|\xb0 ?|\xba|\xa1|\bdeg\w* ?)%s\b"
_UNIT_WORDS = {
    "celsius": re.compile(rb"(?i)celsius|centigrade|\xe2\x84\x83|" + _SYMBOL % b"c"),
    "fahrenheit": re.compile(rb"(?i)fahrenheit|\xe2\x84\x89|" + _SYMBOL % b"f"),
    "kelvin": re.compile(rb"(?i)\bkelvin|" + _SYMBOL % b"k"),
}
_COUNTS = re.compile(rb"(?i)count|\braw\b|signal|\badu\b")
_OTHER_QUANTITY = re.compile(rb"(?i)radian|rankine|\(r\)|w/|photon")
# ResearchIR writes the day of the year first; other programs a date, which is passed over.
_TIME = re.compile(
    rb"(?im)^\W{0,8}time\b.{0,40}?(?:(\d{1,3}):)?(\d\d?):(\d\d):(\d\d(?:[.,]\d{1,9})?)(?![\d:])"
)


@dataclass(frozen=True)
class Notes:
    unit: str | None = None  # stated outright; may be ``COUNTS``
    unit_hint: str | None = None  # only mentioned, as beside the reflected temperature
    stamps_s: Sequence[float] = ()
    shutter_frames: frozenset[int] = frozenset()
    mirrored: bool = False
    simulated: bool = False


def notes_from_header(header: bytes) -> Notes:
    header = _FILE_LINE.sub(b"", header)
    if line := _UNIT_LINE.search(header):
        stated = line.group(1)
        if _OTHER_QUANTITY.search(stated):
            raise RecordingError(
                f"Its unit is {stated.strip().decode('latin-1')!a}. "
                "Export it again as temperatures in degrees Celsius."
            )
        if _COUNTS.search(stated):
            return Notes(unit=COUNTS)
        # Brackets let a lone letter count as a unit.
        if unit := _sole_unit(b"(" + stated):
            return Notes(unit=unit)
    return Notes(unit_hint=_sole_unit(header))


def _sole_unit(text: bytes) -> str | None:
    named = [unit for unit, pattern in _UNIT_WORDS.items() if pattern.search(text)]
    return named[0] if len(named) == 1 else None


def time_from_header(header: bytes) -> float:
    """Give a frame's time in seconds from any origin, or NaN."""
    if not (match := _TIME.search(header)):
        return math.nan
    days, hours, minutes, seconds = (float(part.replace(b",", b".")) for part in match.groups(b"0"))
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds


def own_line(
    info: RecordingInfo, *, shutter_frames: Sequence[int], times_s: Sequence[float]
) -> str:
    """Word what a converted file must not forget. It has no comma, to survive a spreadsheet."""
    shutter = "".join(f" {index}" for index in shutter_frames)
    times = "".join(f" {round(1000 * time_s)}" for time_s in times_s)
    return (
        f"wristscan export {VERSION}: degrees Celsius; "
        f"simulated {'yes' if info.simulated else 'no'}; "
        f"mirrored {'yes' if info.mirrored else 'no'}; "
        f"shutter closed in frames{shutter}; times in ms{times}"
    )


def with_own_line(notes: Notes, text: bytes) -> Notes:
    if not (line := _OWN_LINE.search(text)):
        return notes
    version, simulated, mirrored, shutter, times = line.groups()
    if int(version) > VERSION:
        raise RecordingError("A newer version of wristscan wrote it. Update wristscan to read it.")
    if mirrored is None:
        raise RecordingError("Its closing line is damaged. Convert the recording again.")
    return replace(
        notes,
        unit="celsius",
        stamps_s=[int(time_ms[:15]) / 1000 for time_ms in times.split()],
        shutter_frames=frozenset(int(index[:9]) for index in shutter.split()),
        mirrored=mirrored == b"yes",
        simulated=simulated == b"yes",
    )


def closing_bytes(source: Source, frames: int) -> bytes:
    """Read as much of a file's end as our own line could fill."""
    length = 8192 + 20 * frames
    return source.read(max(0, source.size - length), length)
