"""The conditions that a user may override, and how they combine with a file's own."""

from dataclasses import replace
from numbers import Real
from typing import NamedTuple

from ..errors import RecordingError
from ..radiometry import Calibration
from ..recording import SKIN_EMISSIVITY, ReadSettings
from .units import unit_named


class Allowed(NamedTuple):
    name: str
    unit: str
    lowest: float
    highest: float
    usual: float  # stands in for a stored value that cannot be true


# The temperatures stop short of a room's in kelvin, which is the common slip.
CONDITION_RANGES = {
    "emissivity": Allowed("emissivity", "", 0.01, 1, SKIN_EMISSIVITY),
    "distance_m": Allowed("distance", " m", 0, 10_000, 1),
    "reflected_c": Allowed("reflected temperature", " °C", -100, 200, 20),
    "air_c": Allowed("air temperature", " °C", -100, 100, 20),
    "humidity_percent": Allowed("humidity", "%", 0, 100, 50),
}
_AIR_PATH = {"distance_m", "air_c", "humidity_percent"}


def check_settings(settings: ReadSettings) -> ReadSettings:
    """Refuse a value out of range, and give the settings with the unit under its own name."""
    overrides(settings)
    return settings if settings.unit is None else replace(settings, unit=unit_named(settings.unit))


def overrides(settings: ReadSettings) -> dict[str, float]:
    """Give the conditions that the user set, having checked each."""
    given = {}
    for field, allowed in CONDITION_RANGES.items():
        value = getattr(settings, field)
        if value is None:
            continue
        if not (isinstance(value, Real) and allowed.lowest <= float(value) <= allowed.highest):
            raise RecordingError(
                f"The {allowed.name} must be a number from {allowed.lowest:g} to "
                f"{allowed.highest:g}{allowed.unit}, not {value!r}."
            )
        given[field] = float(value)
    if 0 < given.get("humidity_percent", 0) < 1:
        raise RecordingError(
            f"The humidity {settings.humidity_percent} looks like a fraction. It must be in "
            "percent, such as 50."
        )
    return given


def apply_overrides(stored: Calibration, given: dict[str, float]) -> tuple[Calibration, list[str]]:
    """Give the calibration to use, and a warning for each stored value that had to be set aside."""
    changes, warnings = dict(given), []
    for field, (name, unit, lowest, highest, usual) in CONDITION_RANGES.items():
        value = getattr(stored.conditions, field)
        if field not in given and not lowest <= round(value, 4) <= highest:
            changes[field] = usual
            warnings.append(
                f"The file gives the {name} as {value:.4g}{unit}, which cannot be right, so "
                f"{usual:g}{unit} was used. Give the true {name} if you know it."
            )
        elif field not in given:
            changes[field] = min(max(value, lowest), highest)
    used = replace(stored, conditions=replace(stored.conditions, **changes))
    if _AIR_PATH & given.keys():
        used = replace(used, air_transmission=None)  # or the override would do nothing
    return used, warnings
