"""``wristscan convert``: a recording's degrees, for other programs."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import PATH
from .read_options import read_options

if TYPE_CHECKING:
    from ...thermal.recording import ReadSettings


@click.command("convert", short_help="Write a recording's degrees as NumPy, TIFF or CSV.")
@click.argument("file", type=PATH)
@click.argument("out", type=PATH)
@read_options
def command(file: Path, out: Path, settings: "ReadSettings") -> None:
    """Write every sound frame of FILE to OUT in degrees Celsius.

    OUT ends in .npy, .tiff or .csv. A pixel with no temperature is NaN. The camera's photo,
    position, notes and serial number are never copied.
    """
    from dataclasses import asdict

    from ...thermal.formats import open_recording
    from ...thermal.formats.convert import convert
    from ...thermal.formats.wording import count_of, undecodable_warning
    from ..outputs import check_output
    from .terminal import run_with_progress

    check_output(out, file)
    with open_recording(file, **asdict(settings)) as recording:
        converted = run_with_progress(convert(recording, out), "Converting")
    info = recording.info
    warnings = list(info.warnings)
    if converted.damaged_frames:
        warnings.append(undecodable_warning(converted.damaged_frames))
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    used = info.conditions_used
    click.echo(
        f"Wrote {count_of(converted.frames, 'frame')} of {info.width} × {info.height} pixels to "
        f"{click.format_filename(out)}, in °C"
        + (f" at emissivity {used.emissivity:g}." if used else ".")
    )
