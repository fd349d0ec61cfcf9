import json

import pytest
from click.testing import CliRunner

from wristscan.app.cli import simulate
from wristscan.app.cli.main import main
from wristscan.thermal import open_recording
from wristscan.thermal.simulation import FAULTS, Scenario


def run(out, options=""):
    return CliRunner().invoke(main, ["simulate", str(out), "--frames", "2", *options.split()])


def test_options_reach_the_recording_and_its_truth(tmp_path):
    result = run(tmp_path / "a.csq", "--injured Left --injury sprain --wrist-width 70 --sleeves")
    assert result.exit_code == 0
    assert "a sprain of the left wrist" in result.output
    stored = json.loads((tmp_path / "a.csq.truth.json").read_text())["scenario"]
    assert Scenario(**stored) == Scenario(
        frames=2, injured="left", injury="sprain", wrist_width_px=70, sleeves=True
    )
    with open_recording(tmp_path / "a.csq") as recording:
        assert (len(recording), recording.info.width, recording.info.height) == (2, 640, 480)


def test_every_option_and_fault_is_the_simulators():
    names = {option.name for option in simulate.command.params}
    assert names - set(vars(Scenario())) == {"out", "children", "cohort_format"}
    assert tuple(simulate.FAULTS) == FAULTS


def test_a_simulation_is_replaced_and_the_same_seed_gives_the_same_bytes(tmp_path):
    path, contents = tmp_path / "a.seq", []
    for seed in (1, 2, 1):
        assert run(path, f"--seed {seed}").exit_code == 0
        contents.append(path.read_bytes())
    assert contents[0] == contents[2] != contents[1]


@pytest.mark.parametrize("cohort", [False, True])
@pytest.mark.parametrize("kind", ["camera", "damaged", "foreign"])
def test_nothing_else_is_written_over(tmp_path, kind, cohort):
    path = tmp_path / "sim0-0001.csq"
    run(path)
    unmarked = path.read_bytes().replace(b"wristscan sim", b"ResearchIR\0\0\0")
    content = {"camera": unmarked, "damaged": unmarked[:100], "foreign": b"notes"}[kind]
    path.write_bytes(content)
    result = run(tmp_path, "--cohort 1") if cohort else run(path)
    assert result.exit_code == 1
    assert "never written over" in result.output
    assert path.read_bytes() == content


def test_a_cohort_fills_a_new_folder(tmp_path):
    assert run(tmp_path / "site", "--cohort 2 --format seq --seed 5").exit_code == 0
    assert sorted(path.name for path in (tmp_path / "site").glob("*[qv]")) == [
        "cases.csv",
        "sim5-0001.seq",
        "sim5-0002.seq",
    ]


@pytest.mark.parametrize(
    ("name", "options", "status", "words"),
    [
        ("a.mp4", "", 1, ".seq or .csq"),
        ("missing/a.seq", "", 1, "does not exist"),
        ("a.seq", "--frames 0", 1, "frames is 0"),
        ("a.seq", "--angle nan", 1, "angle_deg is nan"),
        ("a.seq", "--format csq", 2, "goes with --cohort"),
        ("site", "--cohort 0", 1, "0 children"),
        ("site", "--cohort 2 --sleeves", 2, "--sleeves describes one recording"),
    ],
)
def test_a_bad_request_gets_one_message_and_writes_nothing(tmp_path, name, options, status, words):
    result = run(tmp_path / name, options)
    assert (result.exit_code, words in result.output) == (status, True)
    assert not any(tmp_path.iterdir())
