"""``wristscan experiments``: the ANFIS paper's protocol, on any labelled cases."""

from pathlib import Path
from typing import Any

import click

from ..training_options import SEED, Job, table_options
from .options import PATH
from .terminal import run_with_progress

_STARTS = ("random", "kmeans", "fcm")


@click.command()
@table_options
@click.option(
    "--method",
    type=click.Choice(["gradient", "hybrid", "shrunk"]),
    default="gradient",
    show_default=True,
    help="The paper describes the first two; its curves are those of gradient training.",
)
@click.option(
    "--layout", type=click.Choice(["scatter", "grid"]), default="scatter", show_default=True
)
@click.option(
    "--widths",
    type=click.Choice(["paper", "validated", "half-gap"]),
    default="paper",
    show_default=True,
    help="The paper validates the width for random centres, and takes half the gap for clusters.",
)
@click.option(
    "--epochs", "max_epochs", type=click.IntRange(min=1), help="The most epochs.  [default: 4000]"
)
@click.option("--seed", type=SEED, default=42, show_default=True)
@click.option(
    "--models",
    "folder",
    type=PATH,
    metavar="FOLDER",
    help="Write random.json, kmeans.json and fcm.json into this existing folder.",
)
def command(job: Job, folder: Path | None, **options: Any) -> None:
    """Run the ANFIS paper's three experiments, with its tables and plots.

    Each follows its Algorithm 1 from random, k-means or fuzzy c-means centres: set a fifth of the
    cases aside, choose the rule count and width on the rest, refit, and test once.
    """
    paths = [folder / f"{start}.json" for start in _STARTS] if folder else []
    job.check_outputs(*paths)
    cases = job.read_cases()

    from ..training import run_protocol
    from ..training_protocol_report import protocol_json, protocol_report

    protocol = run_with_progress(run_protocol(cases, **options), "Training")
    for path, model in zip(paths, protocol.models, strict=False):
        model.save(path)
    job.present(protocol_report(protocol), lambda: protocol_json(protocol))
    if folder and not job.as_json:
        click.echo(f"Wrote the three models to {folder}.")
