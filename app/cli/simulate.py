"""``wristscan simulate``: write a recording, or a labelled cohort, with its truth."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ..errors import InputError
from ..outputs import check_output
from .terminal import run_with_progress

# Spelt out, since importing the simulator would slow `wristscan --help`.
FAULTS = ["defocus", "iced", "cold", "watch", "band", "splint", "saturated", "empty", "objects"]
_FOR_A_COHORT = {"out", "children", "cohort_format", "seed", "frames"}


@click.command("simulate")
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--cohort", "children", type=int, metavar="N", help="Write N varied children to OUT.")
@click.option(
    "--format",
    "cohort_format",
    type=click.Choice(["csq", "seq"], case_sensitive=False),
    help="Format of a cohort's recordings.  [default: csq]",
)
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same child.")
@click.option("--frames", default=300, show_default=True, help="At 30 a second.")
@click.option(
    "--injured",
    type=click.Choice(["left", "right"], case_sensitive=False),
    help="The child's side.",
)
@click.option(
    "--injury",
    type=click.Choice(["fracture", "sprain", "none"], case_sensitive=False),
    help="What warms that wrist.",
)
@click.option(
    "--hands",
    type=click.Choice(["both", "left", "right"], case_sensitive=False),
    help="Which are in view.  [default: both]",
)
@click.option(
    "--motion",
    type=click.Choice(["still", "calm", "restless"], case_sensitive=False),
    help="How much they move.  [default: calm]",
)
@click.option(
    "--angle", "angle_deg", type=float, help="Degrees clockwise from fingers down.  [default: 0]"
)
@click.option("--wrist-width", "wrist_width_px", type=float, help="In pixels.")
@click.option("--skin", "skin_c", type=float, help="Skin temperature in °C.")
@click.option("--table", "table_c", type=float, help="Table temperature in °C.")
@click.option("--veins", "veins_k", type=float, help="Their warmth in K; 0 is smooth skin.")
@click.option("--finger-spread", type=float, help="From 0 (together) to 1 (wide apart).")
@click.option("--cold-fingers", type=float, help="From 0 to 1 (as cold as the table).")
@click.option("--noise", "noise_k", type=float, help="Sensor noise in K.  [default: 0.03]")
@click.option("--pattern", "pattern_k", type=float, help="Fixed pattern in K.  [default: 0.01]")
@click.option("--jerks", type=int, help="Of each hand.  [default: 6 per 10 s if restless]")
@click.option("--freezes", type=int, help="Pauses for the shutter.  [default: 0]")
@click.option("--palm-up", is_flag=True, help="Turn the hands over.")
@click.option("--touching-thumbs", is_flag=True, help="Rest the hands against each other.")
@click.option("--sleeves", is_flag=True, help="Cover the forearms, short of the wrists.")
@click.option("--short-forearm", is_flag=True, help="Put the wrists near the picture's edge.")
@click.option("--handprint", is_flag=True, help="Leave a warm handprint on the table.")
@click.option("--moving-fingers", is_flag=True, help="Let the fingers fan and curl.")
@click.option("--hand-held", is_flag=True, help="Let the camera sway.")
@click.option("--adult-hand", is_flag=True, help="Pass an adult's hand over a wrist.")
@click.option(
    "--fault",
    type=click.Choice(FAULTS, case_sensitive=False),
    help="Spoil the recording, so that it should give no result.",
)
@click.pass_context
def command(
    ctx: click.Context, out: Path, children: int | None, cohort_format: str | None, **choices: Any
) -> None:
    """Write a simulated recording, or a labelled cohort.

    OUT ends in .seq or .csq, and its truth goes beside it in OUT.truth.json. A choice with no
    default is drawn from the seed. With --cohort, OUT is a folder, and also gets a cases.csv for
    `wristscan batch`. Only an earlier simulation is ever written over.
    """
    if children is None:
        if cohort_format is not None:
            raise click.UsageError("--format goes with --cohort. End OUT in .seq or .csq instead.")
        _write_one(out, {name: value for name, value in choices.items() if value is not None})
        return
    for option in ctx.command.params:
        name = str(option.name)
        if name not in _FOR_A_COHORT and ctx.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(
                f"{option.opts[0]} describes one recording, and a cohort varies it. "
                "With --cohort, choose only --seed, --frames and --format."
            )
    _write_many(out, children, choices["seed"], choices["frames"], f".{cohort_format or 'csq'}")


def _write_one(out: Path, choices: dict[str, Any]) -> None:
    from ...thermal.simulation import Scenario, Scene, is_simulated, truth_path, write_recording

    scenario = Scenario(**choices)
    if not (out.is_file() and is_simulated(out)):
        check_output(out)
    check_output(truth_path(out))
    scene = Scene(scenario)
    run_with_progress(write_recording(scene, out), "Simulating")
    truth = scene.truth
    if not truth.wrists:
        shown = "no hands"
    elif truth.injury == "none" or truth.injured not in truth.wrists:
        shown = "no injury in view"
    else:
        shown = f"a {truth.injury} of the {truth.injured} wrist"
    click.echo(f"Wrote {out}: a simulation with {shown}. Its truth is in {truth_path(out)}.")


def _write_many(folder: Path, children: int, seed: int, frames: int, suffix: str) -> None:
    from ...thermal.simulation import write_cohort

    if folder.is_file():
        raise InputError(f"{folder} is a file. With --cohort, give the name of a folder.")
    table = run_with_progress(write_cohort(folder, children, seed, frames, suffix), "Simulating")
    who = "1 simulated child" if children == 1 else f"{children} simulated children"
    click.echo(f"Wrote {who} to {folder}, listed in {table}.")
