"""Simulated children for the tests of the store, the batch and the Cases page."""

import csv
from dataclasses import replace
from functools import cache

from click.testing import CliRunner

from wristscan.app import examine
from wristscan.app.cli.main import main
from wristscan.app.exam_model import embedded_model
from wristscan.thermal.progress import finish
from wristscan.thermal.simulation import Scene, example_scenario, write_recording
from wristscan.thermal.tracking import average_recording


def scene(**changes):
    return Scene(replace(example_scenario(), **{"frames": 4, "jerks": 0, "freezes": 0} | changes))


def film(path, **changes):
    finish(write_recording(scene(**changes), path))
    return path


@cache
def view(**changes):
    return finish(average_recording(scene(**changes).recording()))


@cache
def exam(child=0, injured="left", **changes):
    """Each child is the same scene with a warmer corner, which is quick and tells them apart."""
    picture_c = view(**changes).picture_c.copy()
    picture_c[0, 0] = 20 + child / 100
    return examine([replace(view(**changes), picture_c=picture_c)], injured)


def other_model(name="Second"):
    """The embedded model with its inputs exchanged, so that it scores differently."""
    return replace(embedded_model(), name=name, feature_names=("iqr", "std", "kurtosis"))


def run(*words, status=0, typed=None):
    result = CliRunner().invoke(main, list(map(str, words)), typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def bytes_under(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
