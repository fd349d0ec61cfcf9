"""``wristscan demo``: simulate a child and analyse the recording."""

import click


@click.command("demo")
@click.option("--terminal", is_flag=True, help="Stay in the terminal even where there is a screen.")
def command(terminal: bool) -> None:
    """Simulate a recording and analyse it, in the window if there is a screen."""
    from ..qt_start import has_screen

    if not terminal and has_screen():
        from ..gui.launch import run_window

        raise click.exceptions.Exit(run_window(example=True))

    from pathlib import Path
    from tempfile import TemporaryDirectory

    from ...thermal.simulation import Scene, example_scenario, write_recording
    from ..analysis import analyse_steps
    from .exam_text import describe_exam
    from .terminal import run_with_progress

    scene = Scene(example_scenario())
    injured = scene.truth.injured
    click.echo(f"Simulating ten seconds of video of a child whose {injured} wrist is hurt.\n")
    with TemporaryDirectory() as folder:
        path = Path(folder, "example.seq")
        run_with_progress(write_recording(scene, path), "Filming")
        exam = run_with_progress(analyse_steps(path, injured), "Aligning frames")
    click.echo(describe_exam(exam))
