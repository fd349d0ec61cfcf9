"""``wristscan info``: what a file holds, and whether all of it is sound."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import PATH, json_option
from .read_options import read_options

if TYPE_CHECKING:
    from ...thermal.formats.survey import Survey
    from ...thermal.recording import ReadSettings, RecordingInfo


@click.command("info", short_help="Describe a recording and check its frames.")
@click.argument("file", type=PATH)
@json_option
@read_options
def command(file: Path, as_json: bool, settings: "ReadSettings") -> None:
    """Describe FILE, and check every frame for damage, freezes and gaps in time.

    FILE is a FLIR SEQ, CSQ, FFF or radiometric JPEG, an export (CSV, TIFF, MATLAB or NumPy), or a
    folder of exported frames.
    """
    from dataclasses import asdict

    from ...thermal.errors import RecordingError
    from ...thermal.formats import open_recording
    from ...thermal.formats.survey import survey
    from .terminal import print_json, run_with_progress

    with open_recording(file, **asdict(settings)) as recording:
        found = run_with_progress(survey(recording), "Checking frames")
    info = recording.info
    if len(found.damaged_frames) == info.frames:
        raise RecordingError(f"No frame of {file} can be decoded. Copy it from the camera again.")
    warnings = [*info.warnings, *found.warnings]
    if as_json:
        print_json(asdict(info) | asdict(found) | {"warnings": warnings})
        return
    rows = _rows(info, found)
    width = max(map(len, rows)) + 2
    for name, value in rows.items():
        click.echo(f"{name:<{width}}{value}")
    if warnings:
        click.echo()
    for warning in warnings:
        click.echo(f"{click.style('Warning:', fg='yellow')} {warning}")


def _rows(info: "RecordingInfo", found: "Survey") -> dict[str, str]:
    from datetime import datetime

    from ...thermal.formats.settings import CONDITION_RANGES
    from ...thermal.formats.units import SCALES

    rows = {"Format": info.format}
    if info.camera:
        rows["Camera"] = info.camera
    if info.simulated:
        rows["Origin"] = "simulated; no real person"
    if info.recorded_at:
        rows["Recorded"] = f"{datetime.fromisoformat(info.recorded_at):%Y-%m-%d %H:%M:%S}"
    rows["Size"] = f"{info.width} × {info.height} pixels"
    faults = {
        "frozen": found.frozen_frames,
        "damaged": found.damaged_frames,
        "more lost": info.lost_frames,
    }
    notes = ", ".join(f"{len(frames)} {fault}" for fault, frames in faults.items() if frames)
    rows["Frames"] = f"{info.frames} ({notes})" if notes else str(info.frames)
    if info.duration_s and (rate_hz := info.frame_rate_hz):
        pace = (
            f"{rate_hz:.1f} frames a second"
            if rate_hz >= 1
            else f"a frame every {1 / rate_hz:.1f} s"
        )
        rows["Duration"] = f"{info.duration_s:.2f} s, {pace}"
    if found.coldest_c is not None:
        rows["Temperatures"] = f"{found.coldest_c:.2f} to {found.warmest_c:.2f} °C"
    if info.unit:
        rows["Numbers read as"] = SCALES[info.unit].label
    if info.conditions_used:
        for field, allowed in CONDITION_RANGES.items():
            used, stored = (
                f"{round(getattr(conditions, field), 3):g}{allowed.unit}"
                for conditions in (info.conditions_used, info.conditions_in_file)
            )
            rows[allowed.name.capitalize()] = (
                used if used == stored else f"{used} (the file says {stored})"
            )
    return rows
