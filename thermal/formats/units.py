"""What the numbers of an export can be, and when that is plain without asking."""

from typing import NamedTuple

import numpy as np

from ..errors import RecordingError, UnitNeededError


class Scale(NamedTuple):
    """Degrees Celsius are ``number * factor + offset_c``."""

    label: str
    factor: float
    offset_c: float

    def celsius(self, number: float) -> float:
        return number * self.factor + self.offset_c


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
COUNTS = "counts"  # what a file may state, though no scale turns them into degrees
POSSIBLE_C = (-273.15, 5000.0)  # anything else is a program's mark for a missing value

_ROOM_SCENE_C = (5, 50)
_ANY_SCENE_C = (-100, 2000)
_COUNT_SCALES = UNITS[3:]
_SPELLINGS = {unit.lower(): unit for unit in UNITS} | {unit[0]: unit for unit in UNITS[:3]}


def unit_named(name: str) -> str:
    """Give the member of ``UNITS`` that a name such as "C", "°F" or "Kelvin" means."""
    unit = _SPELLINGS.get(str(name).lower().replace(" ", "").removeprefix("°").removeprefix("deg"))
    if unit is None:
        raise RecordingError(f"The unit must be one of {', '.join(UNITS)}, not {name!r}.")
    return unit


def choose_unit(
    numbers: np.ndarray, *, stated: str | None, hint: str | None, given: str | None
) -> str:
    """Settle the unit from a sample of the numbers, what the file says and what the user says."""
    finite = _finite_sample(numbers)
    if not finite.size:
        raise RecordingError("It holds no numbers, only missing values.")
    if stated is not None and stated != COUNTS:
        return stated
    typical = float(np.median(finite))
    if given is None and stated is None:
        if hint and _within(SCALES[hint].celsius(typical), _ROOM_SCENE_C):
            return hint
        if hint in (None, "celsius") and is_plainly_celsius(numbers):
            return "celsius"
    if given is None or (stated == COUNTS and given not in _COUNT_SCALES):
        raise UnitNeededError(_question(finite, typical, counts=stated == COUNTS))
    if not _within(SCALES[given].celsius(typical), _ANY_SCENE_C):
        raise UnitNeededError(
            f"Read as {SCALES[given].label}, its typical number, {typical:g}, would be "
            f"{SCALES[given].celsius(typical):.0f} °C. {_advice(typical, UNITS)}"
        )
    return given


def doubt_about_unit(numbers: np.ndarray, unit: str) -> str | None:
    typical_c = SCALES[unit].celsius(float(np.median(_finite_sample(numbers))))
    if _within(typical_c, _ROOM_SCENE_C):
        return None
    return f"Read as {SCALES[unit].label}, the scene is about {typical_c:.0f} °C. Check the unit."


def is_plainly_celsius(numbers: np.ndarray) -> bool:
    """Say whether no other reading of these numbers could show living skin in a room."""
    finite = _finite_sample(numbers)
    if numbers.dtype.kind != "f" or not finite.size:
        return False
    finite.sort()
    lowest, typical, warmest, highest = finite[
        np.array([0, 50, 99, 100]) * (finite.size - 1) // 100
    ]
    if (finite == finite.round()).all():  # grey levels and counts spread wider than this
        return bool(lowest >= 10 and highest <= 50)
    if lowest >= 0 and highest <= 1:  # scaled for display, or radiance
        return False
    # In Fahrenheit, the room would be freezing or the warmest skin under 16 °C.
    return bool(typical > -60 and (typical < 32 or warmest < 60))


def _finite_sample(numbers: np.ndarray) -> np.ndarray:
    finite = numbers[
        np.isfinite(numbers) & (numbers > np.float64(-999)) & (numbers < np.float64(1e12))
    ]
    return finite.astype(np.float64)


def _within(celsius: float, limits_c: tuple[float, float]) -> bool:
    return limits_c[0] <= celsius <= limits_c[1]


def _question(finite: np.ndarray, typical: float, *, counts: bool) -> str:
    span = f"from {finite.min():g} to {finite.max():g}"
    if not counts and typical < 500:
        advice = _advice(typical, UNITS)
        return f"It does not state the unit of its numbers, which run {span}. {advice}"
    return (
        f"Its numbers, {span}, {'are' if counts else 'look like'} raw counts. Without the camera's "
        "calibration those cannot become degrees: open the original SEQ, CSQ or JPEG, or export "
        "it again as temperatures. Only if they are temperatures on a linear scale can they be "
        f"read as they are. {_advice(typical, _COUNT_SCALES)}"
    )


def _advice(typical: float, units: tuple[str, ...]) -> str:
    readings = ", ".join(
        f"{unit} would make the scene about {SCALES[unit].celsius(typical):.0f} °C"
        for unit in units
        if _within(SCALES[unit].celsius(typical), _ROOM_SCENE_C)
    )
    choice = f"Choose the unit (--unit) from {', '.join(units)}"
    return f"{choice}: {readings}." if readings else f"{choice}; none gives a room's temperatures."
