"""The options that `train`, `compare` and `experiments` share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .cli.options import PATH, check_output_kind

if TYPE_CHECKING:
    from .training_blocks import Report
    from .training_data import TrainingSet

SEED = click.IntRange(0, 2**31 - 1)
_CHOICES = ("target", "positive", "negative", "features", "group", "recipe")
_OPTIONS = (
    click.argument("table", type=PATH, required=False),
    click.option("--store", is_flag=True, help="Use the saved cases in place of a TABLE."),
    click.option("--target", metavar="COLUMN", help="The outcome.  [default: xray]"),
    click.option(
        "--positive", metavar="VALUE", help="The outcome to find.  [default: fracture, yes or 1]"
    ),
    click.option(
        "--negative",
        metavar="A,B|rest",
        help="The other outcomes, where there are several and some are rare.",
    ),
    click.option(
        "--features",
        metavar="A,B,C",
        callback=lambda _context, _option, text: [
            name.strip() for name in (text or "").split(",") if name.strip()
        ],
        help="The columns to learn from.  [default: std,iqr,kurtosis if the table has them, "
        "otherwise every column of numbers that is not an ID or a score]",
    ),
    click.option(
        "--group",
        metavar="COLUMN",
        help="Names each row's child, whose rows then stay on one side of every split.  "
        "[default: a column called child, patient, subject or participant]",
    ),
    click.option(
        "--recipe",
        type=click.Choice(["averaged-grid", "single-grid"]),
        help="Keep only the exams whose features were measured this way.",
    ),
    click.option(
        "--report", type=PATH, metavar="OUT.html", help="Write every table and plot to one file."
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON."),
)


@dataclass(frozen=True)
class Job:
    """Where the cases come from, and where the results go."""

    table: Path | None
    choices: dict[str, Any]
    report: Path | None
    as_json: bool

    def check_outputs(self, *models: Path | None) -> None:
        from .errors import InputError

        if self.report:
            is_short = self.report.suffix.lower() == ".htm"
            check_output_kind(self.report, ".htm" if is_short else ".html", self.table)
        for path in models:
            check_output_kind(path, ".json", self.table)
        paths = [path for path in (self.report, *models) if path is not None]
        if len({path.resolve() for path in paths}) < len(paths):
            raise InputError("The report and the model need different file names.")
        if self.report and self.report.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"The report is a web page. Name it {self.report.stem}.html.")

    def read_cases(self) -> "TrainingSet":
        from .training_data import Choices, open_store, open_table, prepare

        choices = Choices(**self.choices)
        return prepare(open_table(self.table, choices) if self.table else open_store(), choices)

    def present(
        self, report: "Report", figures: Callable[[], object], sections: int | None = None
    ) -> None:
        """Write the report if one was asked for, then print its first sections or the JSON."""
        from .cli.terminal import print_json, run_with_progress

        if self.report:
            from .training_html import write_report

            run_with_progress(write_report(report, self.report), "Drawing")
        if self.as_json:
            print_json(figures())
            return
        from .training_terminal import print_report

        print_report(report, sections)
        hint = "Add --report OUT.html for the plots and every table."
        click.echo(f"\nWrote the report to {self.report}." if self.report else f"\n{hint}")


def table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options to a command, which gets them as its first argument, a `Job`."""

    @wraps(command)
    def with_job(
        table: Path | None, store: bool, report: Path | None, as_json: bool, **options: Any
    ) -> Any:
        if store == (table is not None):
            raise click.UsageError("Give either a TABLE or --store.")
        choices = {name: options.pop(name) for name in _CHOICES}
        return command(Job(table, choices, report, as_json), **options)

    for option in reversed(_OPTIONS):
        with_job = option(with_job)
    return with_job
