"""``wristscan analyse``: one recording to a score, on the terminal."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import PATH, check_output_kind, json_option, model_option, wrist_options
from .read_options import read_options

if TYPE_CHECKING:
    from ...thermal.recording import ReadSettings
    from ...thermal.wrist import Side

NO_RESULT_STATUS = 3


@click.command("analyse")
@click.argument("file", type=PATH)
@wrist_options
@model_option
@json_option
@click.option("--report", type=PATH, help="Write a one-page PDF.")
@click.option("--study-id", help="The study ID to print on the report.")
@click.option("--save-average", type=PATH, help="Write the averaged picture in °C, as .npy.")
@click.option("--threads", type=click.IntRange(1, 256), help="By default one for each core.")
@read_options
def command(
    file: Path,
    injured: "Side",
    other: Path | None,
    roi: Path | None,
    model: Path | None,
    swap_sides: bool | None,
    as_json: bool,
    report: Path | None,
    study_id: str | None,
    save_average: Path | None,
    threads: int | None,
    settings: "ReadSettings",
) -> None:
    """Score the injured wrist in a recording, and show the rules that fired.

    Exits with status 3 when the recording gives no result.
    """
    from ..analysis import analyse_steps
    from ..cases import active_model, is_blinded
    from ..errors import InputError
    from .exam_text import describe_exam
    from .terminal import print_json, run_with_progress

    check_output_kind(report, ".pdf", file, other, roi, model)
    check_output_kind(save_average, ".npy", file, other, roi, model)
    if report and save_average and report.resolve() == save_average.resolve():
        raise InputError(f"{report} is named for both the report and the average.")
    steps = analyse_steps(
        file,
        injured,
        other=other,
        roi=roi,
        model=model or active_model(),
        swap_sides=swap_sides,
        settings=settings,
        threads=threads,
    )
    exam = run_with_progress(steps, "Aligning frames")
    blinded = is_blinded()
    if save_average:
        from ...thermal.formats.convert import save_picture

        save_picture(exam.injured_view.picture_c, exam.injured_view.info, save_average)
    if report:
        from ..report import write_report

        write_report(exam, report, study_id=study_id, blinded=blinded)
    if as_json:
        print_json(exam.to_json(blinded=blinded))
    else:
        click.echo(describe_exam(exam, blinded=blinded))
    if exam.no_result:
        raise click.exceptions.Exit(NO_RESULT_STATUS)
