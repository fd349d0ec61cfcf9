"""What the numbers of an export can be."""

from typing import NamedTuple

from ..errors import RecordingError


class Scale(NamedTuple):
    """Degrees Celsius are ``number * factor + offset_c``."""

    label: str
    factor: float
    offset_c: float


SCALES = {
    "celsius": Scale("degrees Celsius", 1, 0),
    "fahrenheit": Scale("degrees Fahrenheit", 5 / 9, -160 / 9),
    "kelvin": Scale("kelvin", 1, -273.15),
    "0.01K": Scale("0.01 kelvin per count", 0.01, -273.15),
    "0.04K": Scale("0.04 kelvin per count", 0.04, -273.15),
    "0.1K": Scale("0.1 kelvin per count", 0.1, -273.15),
    "0.4K": Scale("0.4 kelvin per count", 0.4, -273.15),
}
UNITS = tuple(SCALES)
_SPELLINGS = {unit.lower(): unit for unit in UNITS} | {unit[0]: unit for unit in UNITS[:3]}


def unit_named(name: str) -> str:
    """Give the member of ``UNITS`` that a name such as "C", "°F" or "Kelvin" means."""
    unit = _SPELLINGS.get(str(name).lower().replace(" ", "").removeprefix("°").removeprefix("deg"))
    if unit is None:
        raise RecordingError(f"The unit must be one of {', '.join(UNITS)}, not {name!r}.")
    return unit
