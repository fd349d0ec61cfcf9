"""``wristscan batch``: a table of recordings to a table of features and scores."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import PATH, check_output_kind, model_option
from .read_options import read_options

if TYPE_CHECKING:
    from ...thermal.features import RecipeName
    from ...thermal.recording import ReadSettings

MAX_PROBLEMS_SHOWN = 20


@click.command("batch")
@click.argument("table", type=PATH)
@click.option("--out", required=True, type=PATH, help="The CSV file to write.")
@click.option("--save", is_flag=True, help="Also put each exam and outcome in the case store.")
@click.option("--sheet", type=PATH, help="The contact sheet.  [default: OUT-regions.pdf]")
@click.option("--no-sheet", is_flag=True, help="Write no contact sheet.")
@model_option
@click.option(
    "--recipe",
    type=click.Choice(["averaged-grid", "single-grid"], case_sensitive=False),
    help="How to lay out the cells; single-grid is the paper's.  [default: the model's]",
)
@click.option("--jobs", type=click.IntRange(1, 256), help="By default one for each core.")
@click.option("--fresh", is_flag=True, help="Read every recording again, and do not resume.")
@read_options
def command(
    table: Path,
    out: Path,
    save: bool,
    sheet: Path | None,
    no_sheet: bool,
    model: Path | None,
    recipe: "RecipeName | None",
    jobs: int | None,
    fresh: bool,
    settings: "ReadSettings",
) -> None:
    """Measure and score every recording in a table.

    TABLE is CSV or XLSX, with the columns id, recording (relative to the table) and injured (left
    or right), and optionally other (the other wrist's recording) and xray. Every row gives a row
    out, and a bad file costs only its own. After an interruption, run it again to resume.
    """
    from ...models import load_model
    from ...thermal.features import Recipe
    from ..batch import Batch, batch_steps, sheet_path
    from ..cases import active_model
    from ..cases.rows import ERROR, HIDDEN_NOTE
    from ..errors import InputError
    from ..exam_model import RESEARCH_USE, describe_training, embedded_model
    from ..qt_start import start_without_screen
    from .terminal import printable, run_with_progress

    if sheet and no_sheet:
        raise click.UsageError("Give --sheet or --no-sheet, not both.")
    check_output_kind(out, ".csv", table, model)
    scorer = load_model(model) if model else active_model() or embedded_model()
    if not no_sheet:
        try:
            start_without_screen()
            sheet = sheet or sheet_path(out)
        except InputError as error:
            if sheet:
                raise
            click.echo(f"There will be no contact sheet. {error}", err=True)

    chosen = Recipe(recipe) if recipe else None
    batch = Batch(table, out, scorer, sheet, save, settings, chosen, jobs, fresh)
    try:
        result = run_with_progress(batch_steps(batch), "Analysing")
    except KeyboardInterrupt:
        click.echo("\nStopped. Run the same command again to resume.", err=True)
        raise

    problems = [row for row in result.rows if row["no_result"]]
    for row in problems[:MAX_PROBLEMS_SHOWN]:
        click.echo(printable(f"{row['id']}: {row['reason']}"), err=True)
    if more := len(problems[MAX_PROBLEMS_SHOWN:]):
        click.echo(f"The table gives the reasons for {more} more.", err=True)
    click.echo(f"{result.describe()}\nWrote {out}.")
    if sheet:
        click.echo(f"Check the regions in {sheet}.")
    errors = sum(row["status"] == ERROR for row in result.rows)
    if errors == len(result.rows):
        raise InputError("No row could be analysed.")
    if save:
        click.echo(f"Exams in the case store from this table: {len(result.rows) - errors}.")
    if any(row.get("score_note") == HIDDEN_NOTE for row in result.rows):
        click.echo("Blinded study: each score is hidden until that child's outcome is entered.")
    click.echo(f"{describe_training(scorer)}\n{RESEARCH_USE}")
