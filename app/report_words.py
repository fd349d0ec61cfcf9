"""What the report says of an exam's score, measurements and settings."""

from dataclasses import asdict
from datetime import datetime

from ..thermal.average import Average
from ..thermal.features import (
    CELL_PX,
    DEFAULT_FEATURES,
    FEATURE_LABELS,
    FEATURE_UNITS,
    WARMEST_CELLS,
)
from ..thermal.wrist import Side, opposite
from .exam import Exam
from .pushes import figure

_NONE = "–"
_CONDITIONS = {
    "emissivity": "emissivity {:.2f}",
    "distance_m": "distance {:.2f} m",
    "reflected_c": "reflected {:.1f} °C",
    "air_c": "air {:.1f} °C",
    "humidity_percent": "humidity {:.0f}%",
}


def recorded(exam: Exam) -> str:
    if not (moment := exam.injured_view.info.recorded_at):
        return "Time of recording unknown"
    return f"Recorded {datetime.fromisoformat(moment):%Y-%m-%d %H:%M} by the camera's clock"


def spread(exam: Exam) -> str:
    assert exam.spread
    cause = "when the region shifts a few pixels"
    if exam.spread.halves:
        cause += " or half of the video is used"
    return f"Spread {figure(exam.spread.low)} to {figure(exam.spread.high)} {cause}."


def feature_rows(exam: Exam) -> list[tuple[str, str, str]]:
    """List the study's three features and any others that the model reads, with their ranges."""
    model = exam.model
    ranges = dict(zip(map(str.lower, model.feature_names), model.feature_ranges, strict=True))
    rows = []
    for name in dict.fromkeys([*DEFAULT_FEATURES, *map(str.lower, model.used_features)]):
        value, unit = (exam.features or {}).get(name), FEATURE_UNITS[name]
        decimals = 3 if unit else 2
        rows.append(
            (
                FEATURE_LABELS[name][0].upper() + FEATURE_LABELS[name][1:],
                _NONE if value is None else f"{figure(value, decimals)} {unit}".rstrip(),
                " to ".join(figure(end, decimals) for end in ranges.get(name, ())) or "not used",
            )
        )
    return rows


def wrist_rows(exam: Exam) -> list[tuple[str, ...]]:
    names = ("Mean temperature", "Frames kept", "Usable cells", "Region")
    sides = (_wrist(exam, side) for side in (exam.injured, opposite(exam.injured)))
    rows: list[tuple[str, ...]] = list(zip(names, *sides, strict=True))
    difference = _NONE if exam.difference_c is None else f"{exam.difference_c:+z.2f} °C"
    rows.insert(1, ("Injured less other", difference.replace("-", "−"), ""))
    return rows


def _wrist(exam: Exam, side: Side) -> tuple[str, ...]:
    if (reading := exam.wrists.get(side)) is None:
        return (_NONE, _NONE, _NONE, "not placed")
    place = reading.placement
    view = exam.views[place.view]
    frames = f"{place.limb.frames_used} of {view.info.frames}" if place.limb else "not tracked"
    return (
        _NONE if reading.mean_c is None else f"{figure(reading.mean_c)} °C",
        "one still" if view.is_still else frames,
        str(reading.cells.count),
        "set by hand" if place.by_hand else "as proposed",
    )


def view_name(exam: Exam, view: int) -> str:
    """Name one of two recordings by the side that was measured in it."""
    sides = [side for side, reading in exam.wrists.items() if reading.placement.view == view]
    return f"{sides[0].capitalize()} wrist" if sides else f"Recording {view + 1}"


def record_rows(exam: Exam) -> list[tuple[str, str]]:
    """List what someone would need to make this exam again."""
    rows = []
    for name, describe in (("Recording", _recording), ("Settings", _settings)):
        texts = [describe(view) for view in exam.views]
        if len(set(texts)) == 1:
            rows.append((name, texts[0] if len(texts) == 1 else f"Both files: {texts[0]}"))
        else:
            rows += [(name, f"{view_name(exam, n)}: {text}") for n, text in enumerate(texts)]
    sides = {True: "swapped by the user", False: "confirmed by the user", None: "as found"}
    model = exam.model
    return [
        *rows,
        (
            "Method",
            f"The {WARMEST_CELLS} warmest cells of {CELL_PX} × {CELL_PX} pixels "
            f"({exam.recipe.name}); sides {sides[exam.swap_sides]}",
        ),
        ("Model", model.name),
        (
            "",
            f"{model.kind.upper()}, {model.n_rules:,} rules, {model.n_cases:,} training cases; "
            f"fingerprint {model.fingerprint[:16]}",
        ),
    ]


def _recording(view: Average) -> str:
    info = view.info
    length = "one still" if view.is_still else f"{info.frames:,} frames"
    if info.frame_rate_hz and not view.is_still:
        length += f" at {info.frame_rate_hz:.3g} a second"
    parts = (info.camera, info.format, f"{info.width} × {info.height} pixels", length)
    return ", ".join(filter(None, parts))


def _settings(view: Average) -> str:
    used, stored = view.info.conditions_used, view.info.conditions_in_file
    if used is None:
        return "Temperatures as exported, with no correction applied"
    parts = []
    for name, value in asdict(used).items():
        words = _CONDITIONS[name].format(value)
        in_file = _CONDITIONS[name].format(getattr(stored or used, name))
        parts.append(words if words == in_file else f"{words} (file: {in_file.partition(' ')[2]})")
    return "E" + ", ".join(parts)[1:]
