"""``wristscan cases``: the site's saved cases."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import cases
from .analyse import NO_RESULT_STATUS
from .cases_store import COMMANDS as STORE_COMMANDS
from .options import PATH, check_output_kind, json_option, wrist_options
from .read_options import read_options

if TYPE_CHECKING:
    from ...thermal.recording import ReadSettings
    from ...thermal.wrist import Side

_SORT_FIELDS = {
    "saved": "saved_at",
    "id": "study_id",
    "injured": "injured",
    "outcome": "outcome",
    "score": "score",
    "age": "age_years",
}


def _detail_options(command: Callable[..., Any]) -> Callable[..., Any]:
    sexes = click.Choice(["female", "male", "other"], case_sensitive=False)
    for option in (
        click.option("--room", "room_c", type=float, help="Room temperature in °C."),
        click.option("--analgesia/--no-analgesia", default=None, help="Whether any was given."),
        click.option("--ice/--no-ice", default=None, help="Whether any was applied."),
        click.option("--hours-since-injury", type=float, help="At the time of the recording."),
        click.option("--sex", type=sexes),
        click.option("--age", "age_years", type=float, help="In years."),
    ):
        command = option(command)
    return command


@click.group("cases", invoke_without_command=True)
@click.pass_context
def command(ctx: click.Context) -> None:
    """Keep cases, enter X-ray outcomes, and choose the model. With no command, lists the cases."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_cases)


for store_command in STORE_COMMANDS:
    command.add_command(store_command)


@command.command("list")
@click.argument("search", default="")
@click.option("--awaiting", is_flag=True, help="Only those awaiting an X-ray outcome.")
@click.option("--sort", type=click.Choice(list(_SORT_FIELDS)), help="[default: newest first]")
@click.option("--reverse", is_flag=True, help="Turn the order round.")
@json_option
def list_cases(search: str, awaiting: bool, sort: str | None, reverse: bool, as_json: bool) -> None:
    """List the cases, or those whose study ID contains SEARCH."""
    from ..cases.records import sort_cases
    from .cases_text import describe_cases
    from .terminal import print_json

    found = cases.list_cases(search, awaiting=awaiting)
    if sort:
        found = sort_cases(found, _SORT_FIELDS[sort], reverse=reverse)
    elif reverse:
        found.reverse()
    if as_json:
        print_json([case._asdict() for case in found])
    elif found:
        click.echo(describe_cases(found))
    elif search or awaiting:
        click.echo("No case matches.")
    else:
        click.echo("No cases are saved. Add some with 'wristscan cases add' or 'batch --save'.")


@command.command()
@click.argument("study_id")
@click.argument("file", type=PATH)
@wrist_options
@click.option("--correct-side", is_flag=True, help="The case was saved with the wrong side.")
@_detail_options
@read_options
def add(
    study_id: str,
    file: Path,
    injured: "Side",
    other: Path | None,
    roi: Path | None,
    swap_sides: bool | None,
    correct_side: bool,
    settings: "ReadSettings",
    **details: Any,
) -> None:
    """Analyse a recording with the active model, and save the exam."""
    from ..analysis import analyse_steps
    from ..cases.records import check_study_id
    from ..cases.saving import OtherSideError
    from .exam_text import describe_exam
    from .terminal import run_with_progress

    study_id, known = check_study_id(study_id), cases.Details(**details)
    steps = analyse_steps(
        file,
        injured,
        other=other,
        roi=roi,
        model=cases.active_model(),
        swap_sides=swap_sides,
        settings=settings,
    )
    exam = run_with_progress(steps, "Aligning frames")
    files = [file, other] if other else [file]
    try:
        number = cases.save_exam(exam, study_id, files, details=known, correct_side=correct_side)
    except OtherSideError as error:
        raise OtherSideError(f"{error} If the saved side is wrong, add --correct-side.") from error
    click.echo(describe_exam(exam, blinded=cases.score_is_hidden(study_id)))
    click.echo(f"\nSaved as exam {number} of “{study_id}”.")
    if exam.no_result:
        raise click.exceptions.Exit(NO_RESULT_STATUS)


@command.command()
@click.argument("study_id")
@json_option
def show(study_id: str, as_json: bool) -> None:
    """Show a case, with every exam and score as it was given."""
    from dataclasses import asdict

    from .cases_text import describe_case
    from .terminal import print_json

    case = cases.get_case(study_id)
    if as_json:
        print_json(asdict(case))
    else:
        click.echo(describe_case(case))


@command.command()
@click.argument("study_id")
@click.option("--exam", "number", type=int, help="Which of the child's.  [default: the one in use]")
@click.option("--report", type=PATH, help="Write a one-page PDF.")
@json_option
def reopen(study_id: str, number: int | None, report: Path | None, as_json: bool) -> None:
    """Work out a saved exam again, and show its rules. The recording is not needed."""
    from ..errors import InputError
    from .exam_text import describe_exam
    from .terminal import print_json

    case = cases.get_case(study_id)
    if number is not None and number not in {exam.number for exam in case.exams}:
        numbers = ", ".join(str(exam.number) for exam in case.exams)
        raise InputError(f"“{case.study_id}” has no exam {number}. Choose from: {numbers}.")
    exam = cases.open_exam(number or case.exam_number)
    if report:
        from ..report import write_report

        check_output_kind(report, ".pdf")
        write_report(exam, report, study_id=case.study_id, blinded=case.hidden)
    if as_json:
        print_json(exam.to_json(blinded=case.hidden))
    else:
        click.echo(describe_exam(exam, blinded=case.hidden))
    if exam.no_result:
        raise click.exceptions.Exit(NO_RESULT_STATUS)


@command.command()
@click.argument("study_id")
@click.argument("words", metavar="OUTCOME", nargs=-1, required=True)
@click.option("--note", help="Such as the bone, the reader, or why the outcome changed.")
def outcome(study_id: str, words: tuple[str, ...], note: str | None) -> None:
    """Enter or amend an X-ray outcome.

    OUTCOME is fracture, no fracture seen, uncertain or not imaged, or pending to take one back.
    """
    from ..cases.records import AWAITING, parse_outcome

    if not "".join(words).strip():
        raise click.BadParameter("It is empty.", param_hint="OUTCOME")
    cases.set_outcome(study_id, parse_outcome(" ".join(words)), note)
    case = cases.get_case(study_id)
    click.echo(f"{case.study_id}: {case.outcome or AWAITING}.")


@command.command()
@click.argument("table", type=PATH)
@click.option("--amend", is_flag=True, help="Let the table replace outcomes already entered.")
def outcomes(table: Path, amend: bool) -> None:
    """Enter the outcomes in a table with the columns id and xray."""
    from ..cases.outcome_table import AmendmentError

    try:
        click.echo(f"Outcomes entered: {cases.import_outcomes(table, amend=amend)}.")
    except AmendmentError as error:
        raise AmendmentError(f"{error} If the table is right, add --amend.") from error


@command.command()
@click.argument("study_id")
@click.option("--new-id", help="Correct the study ID.")
@click.option("--use-exam", type=int, help="The exam to list, export and train on.")
@click.option(
    "--unknown",
    multiple=True,
    type=click.Choice(["age", "sex", "hours-since-injury", "ice", "analgesia", "room"]),
    help="Clear a detail.",
)
@_detail_options
def edit(
    study_id: str, new_id: str | None, use_exam: int | None, unknown: tuple[str, ...], **given: Any
) -> None:
    """Change a case's details or study ID."""
    from .cases_text import describe_case

    names = {"age": "age_years", "room": "room_c", "hours-since-injury": "hours_since_injury"}
    changes = dict.fromkeys(names.get(name, name) for name in unknown)
    changes |= cases.Details(**given).known()
    cases.edit_case(study_id, changes, new_id=new_id, exam_number=use_exam)
    click.echo(describe_case(cases.get_case(new_id or study_id)))


@command.command()
@click.argument("study_id")
@click.option("--yes", is_flag=True, help="Do not ask.")
def withdraw(study_id: str, yes: bool) -> None:
    """Erase a child's case, pictures, scores and history for good."""
    from ..cases.erasing import WHAT_REMAINS

    case = cases.get_case(study_id)
    if not yes:
        click.confirm(f"Erase everything saved for “{case.study_id}”, for good?", abort=True)
    for warning in cases.withdraw(study_id):
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"“{case.study_id}” is erased. {WHAT_REMAINS}")


@command.command()
@click.argument("study_id", required=False)
@json_option
def log(study_id: str | None, as_json: bool) -> None:
    """Show who changed what and when, in one case or the whole store."""
    from .cases_text import describe_log
    from .terminal import print_json

    entries = cases.read_log(study_id)
    if as_json:
        print_json([entry._asdict() for entry in entries])
    else:
        click.echo(describe_log(entries) if entries else "The log is empty.")
