"""The commands of ``wristscan cases`` that concern the whole store and its models."""

from pathlib import Path

import click

from .. import cases
from .options import PATH, check_output_kind, json_option, model_option

_NUMBER = click.IntRange(1, 10**9)


@click.command()
@click.argument("state", required=False, type=click.Choice(["on", "off"], case_sensitive=False))
@click.option("--yes", is_flag=True, help="Do not ask before switching it off.")
def blind(state: str | None, yes: bool) -> None:
    """Hide each child's score and rules until their outcome is entered."""
    if state == "off" and cases.is_blinded() and not yes:
        click.confirm("Show the scores of children awaiting X-ray? This is logged.", abort=True)
    if state:
        cases.set_blinded(state == "on")
    click.echo(f"Blinding is {'on' if cases.is_blinded() else 'off'}.")


@click.command()
@click.argument("out", type=PATH)
@click.option("--study-ids", is_flag=True, help="Keep the study IDs, in place of random codes.")
def export(out: Path, study_ids: bool) -> None:
    """Write the cases as de-identified CSV, with a data dictionary."""
    from ..cases.export import dictionary_path

    check_output_kind(out, ".csv")
    count = cases.export_cases(out, study_ids=study_ids)
    click.echo(f"Wrote {out} and {dictionary_path(out)}. Cases: {count}.")


@click.command()
@click.argument("out", type=PATH)
@click.option("--overwrite", is_flag=True, help="Replace a file of that name.")
def backup(out: Path, overwrite: bool) -> None:
    """Copy the whole store to one file. It is neither de-identified nor encrypted."""
    click.echo(f"Wrote {out}. Cases: {cases.back_up(out, overwrite=overwrite)}.")


@click.command()
@click.argument("file", type=PATH)
@click.option("--yes", is_flag=True, help="Do not ask.")
def restore(file: Path, yes: bool) -> None:
    """Replace the store by a backup. The present store is kept beside it."""
    from ..cases.backups import count_cases
    from ..cases.settings import store_path

    count = count_cases(file)
    if store_path().exists() and not yes:
        click.confirm(f"Cases in the backup: {count}. Replace the present store?", abort=True)
    click.echo(cases.restore(file).describe())


@click.command()
def check() -> None:
    """Test the store for damage, and rebuild it."""
    from ..cases.settings import store_path

    count = cases.check_store()
    click.echo(f"{store_path()} is sound. Cases: {count}.")


@click.command()
@click.argument("study_ids", metavar="[STUDY_ID]...", nargs=-1)
@model_option
def rescore(study_ids: tuple[str, ...], model: Path | None) -> None:
    """Score saved cases with a later model. Their earlier scores stay."""
    from ...models import load_model
    from ..exam_model import embedded_model
    from .terminal import run_with_progress

    scorer = load_model(model) if model else cases.active_model() or embedded_model()
    count = run_with_progress(cases.rescore_steps(scorer, study_ids or None), "Scoring")
    click.echo(f"Cases newly scored with “{scorer.name}”: {count}. See 'wristscan cases show'.")


@click.command()
@json_option
def models(as_json: bool) -> None:
    """List the stored models, and when each was activated."""
    from ..cases.records import local_time
    from .cases_text import columns
    from .terminal import print_json

    stored, history = cases.list_models(), cases.activation_history()
    if as_json:
        changes_json = [change._asdict() for change in history]
        print_json({"models": [model._asdict() for model in stored], "activations": changes_json})
        return
    if stored:
        rows = (
            (
                f"{model.number}{' (active)' if model.active else ''}",
                local_time(model.added_at),
                "simulated (demonstration)" if model.demonstration else model.trained_on,
                model.name,
            )
            for model in stored
        )
        click.echo(columns(("Number", "Added", "Trained on", "Name"), rows) + "\n")
    if history:
        changes = ((local_time(change.at), change.who, change.name) for change in history)
        click.echo(columns(("Activated", "By", "Model"), changes) + "\n")
    _say_active()


@click.command("add-model")
@click.argument("file", type=PATH)
def add_model(file: Path) -> None:
    """Keep a model file in the store, without activating it."""
    from ...models import load_model

    number = cases.add_model(load_model(file))
    click.echo(f"Stored as model {number}. To use it: wristscan cases activate {number}")


@click.command()
@click.argument("model")
def activate(model: str) -> None:
    """Score new exams with MODEL: a stored model's number, a file, or 'embedded'."""
    from ...models import load_model

    if model.lower() == "embedded":
        cases.activate_model(None)
    elif model.isdecimal():
        cases.activate_model(_NUMBER(model))
    else:
        cases.activate_model(cases.add_model(load_model(model)))
    _say_active()


@click.command("go-back")
def go_back() -> None:
    """Return to the model that was active before."""
    cases.go_back()
    _say_active()


@click.command("export-model")
@click.argument("number", type=_NUMBER)
@click.argument("out", type=PATH)
def export_model(number: int, out: Path) -> None:
    """Write a stored model to a file."""
    check_output_kind(out, ".json")
    cases.get_model(number).save(out)
    click.echo(f"Wrote {out}.")


@click.command("remove-model")
@click.argument("number", type=_NUMBER)
def remove_model(number: int) -> None:
    """Remove a stored model that is not active."""
    cases.remove_model(number)
    click.echo(f"Model {number} is removed.")


def _say_active() -> None:
    from ..exam_model import describe_doubt, describe_training, embedded_model

    model = cases.active_model() or embedded_model()
    click.echo(f"New exams are scored with “{model.name}”. {describe_training(model)}")
    if doubt := describe_doubt(model):
        click.echo(doubt)


COMMANDS = (
    *(blind, export, backup, restore, check, rescore),
    *(models, add_model, activate, go_back, export_model, remove_model),
)
