"""The conditions that ResearchIR appends to a video when its user overrides the camera's."""

import math
import re
from dataclasses import replace

from ..errors import RecordingError
from ..radiometry import ZERO_C_K, Calibration
from .fff import Record, percent
from .source import Source

_MOST_BYTES = 4 << 20
_ELEMENT = re.compile(rb"<objectParameters\s[^<>]{0,4096}")
_ATTRIBUTE = re.compile(rb"""\s(\w+)\s*=\s*["']([^"']*)["']""")
_DAMAGED = "The settings that ResearchIR saved in it are damaged. Save it again from ResearchIR."


def read_override(source: Source, record: Record) -> dict[str, float]:
    """Give the overriding values by ResearchIR's names, or nothing if the camera's stand."""
    element = _ELEMENT.search(source.read(record.offset, _MOST_BYTES))
    attributes = dict(_ATTRIBUTE.findall(element.group())) if element else {}
    if attributes.pop(b"override", b"").lower() != b"true":
        return {}
    values = {}
    for name, text in attributes.items():
        try:
            values[name.decode()] = float(text.replace(b",", b"."))
        except ValueError:
            values[name.decode()] = math.nan
    return values


def apply_override(camera: Calibration, override: dict[str, float]) -> Calibration:
    def value(name: str, otherwise: float) -> float:
        number = override.get(name, otherwise)
        if not math.isfinite(number):
            raise RecordingError(_DAMAGED)
        return number

    def celsius(name: str, otherwise_c: float) -> float:
        return value(name, otherwise_c + ZERO_C_K) - ZERO_C_K

    conditions = camera.conditions
    window = value("extOpticsTransmission", camera.window_transmission)
    air = value("estAtmosphericTransmission", camera.air_transmission or 0)
    if not (0 < window <= 1 and air <= 1):
        raise RecordingError(_DAMAGED)
    return replace(
        camera,
        conditions=replace(
            conditions,
            emissivity=value("emissivity", conditions.emissivity),
            distance_m=value("distance", conditions.distance_m),
            reflected_c=celsius("reflectedTemp", conditions.reflected_c),
            air_c=celsius("atmosphereTemp", conditions.air_c),
            humidity_percent=percent(value("relativeHumidity", conditions.humidity_percent / 100)),
        ),
        window_c=celsius("extOpticsTemp", camera.window_c),
        window_transmission=window,
        air_transmission=air if air > 0 else None,
    )
