import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from wristscan.app import analyse, cases
from wristscan.app.cli.main import COMMAND_MODULES, main
from wristscan.thermal import finish, open_recording
from wristscan.thermal.formats.convert import save_picture
from wristscan.thermal.simulation import Scenario, Scene, write_recording


def run(*arguments):
    return CliRunner().invoke(main, [str(word) for word in arguments], catch_exceptions=False)


@pytest.fixture(scope="module")
def child(tmp_path_factory):
    path = tmp_path_factory.mktemp("child") / "child.seq"
    finish(write_recording(Scene(Scenario(seed=11, frames=10)), path))
    return path


@pytest.fixture(scope="module")
def exam(child):
    return analyse(child, injured="left")


def test_json_is_the_apis_exam(child, exam):
    result = run("analyse", child, "--injured", "LEFT", "--json")
    assert result.exit_code == 0
    printed = json.loads(result.stdout)
    assert printed == json.loads(json.dumps(exam.to_json()))
    assert printed["model"]["trained_on"] == "simulated"
    wanted = {"side", "centre_xy", "width_px", "roi", "mean_c", "dropped_frames"}
    assert all(wanted <= set(wrist) for wrist in printed["wrists"].values())


def test_the_terminal_shows_a_demonstration_score_with_every_rule(child, exam):
    shown = run("analyse", child, "--injured", "left").stdout
    assert f"Demonstration score {exam.score:.2f}" in shown
    assert all(rule.text in shown for rule in exam.explanation.rules)


def test_a_models_warning_stands_beside_its_score(child, exam, tmp_path):
    validation = {
        "sensitivity": {"value": 0.96, "low": 0.8, "high": 0.998},
        "specificity": "unknown",
        "warnings": ["No better than chance."],
    }
    replace(exam.model, trained_on="xray", validation=validation).save(tmp_path / "own.json")
    assert "No better than chance" in run("cases", "activate", tmp_path / "own.json").stdout
    shown = " ".join(run("analyse", child, "--injured", "left").stdout.split())
    assert "sensitivity 96% (95% interval 80% to >99%)" in shown
    assert "No better than chance" in shown
    printed = json.loads(run("analyse", child, "--injured", "left", "--json").stdout)
    assert "No better than chance" in printed["cautions"]


def test_the_average_is_saved_whole(child, exam, tmp_path):
    run("analyse", child, "--injured", "left", "--save-average", tmp_path / "average.npy")
    assert np.array_equal(np.load(tmp_path / "average.npy"), exam.views[0].picture_c)


@pytest.mark.parametrize("option", ["--save-average", "--report"])
def test_no_output_replaces_a_recording(child, tmp_path, option):
    before, sibling = child.read_bytes(), tmp_path / "sibling.seq"
    sibling.write_bytes(before)
    for target in (child, sibling):
        assert run("analyse", child, "--injured", "left", option, target).exit_code == 1
        assert target.read_bytes() == before


def test_a_saved_average_remembers_that_it_is_simulated_and_mirrored(child, exam, tmp_path):
    run("analyse", child, "--injured", "left", "--save-average", tmp_path / "average.npy")
    with open_recording(tmp_path / "average.npy") as recording:
        assert (recording.info.simulated, recording.info.mirrored) == (True, False)
    view = exam.injured_view
    save_picture(view.picture_c, replace(view.info, mirrored=True), tmp_path / "mirror.npy")
    assert run("analyse", tmp_path / "mirror.npy", "--injured", "left").exit_code == 3


@pytest.mark.parametrize(
    "command",
    [
        "analyse a.seq --injured left --report",
        "analyse a.seq --injured left --save-average",
        "batch cases.csv --out",
        "train cases.csv --out",
        "train cases.csv --report",
        "cases export",
        "cases export-model 1",
    ],
)
def test_no_output_replaces_a_file_of_another_kind(command, tmp_path):
    backup = tmp_path / "backup.sqlite"
    backup.write_text("precious")
    result = run(*command.split(), backup)
    assert (result.exit_code, backup.read_text()) == (1, "precious")
    assert "is not written over" in result.stderr


def test_a_message_cannot_steer_the_terminal():
    assert "\x07" not in run("info", "no\x07such.seq").stderr


def test_no_output_replaces_the_case_store(child, private_home):
    cases.set_blinded(True)
    store = private_home / "cases.sqlite"
    assert run("analyse", child, "--injured", "left", "--save-average", store).exit_code == 1
    assert cases.is_blinded()


def test_exit_statuses(child, tmp_path):
    assert run("analyse", child).exit_code == 2
    finish(write_recording(Scene(Scenario(frames=2, fault="empty")), tmp_path / "table.seq"))
    result = run("analyse", tmp_path / "table.seq", "--injured", "left", "--json")
    assert result.exit_code == 3
    assert json.loads(result.stdout)["no_result"]["code"] == "no-wrist"


@pytest.mark.parametrize("content", [None, b"", b"%PDF-1.7 a letter"])
def test_a_missing_empty_or_foreign_file_gets_one_message(tmp_path, content):
    path = tmp_path / "child.seq"
    if content is not None:
        path.write_bytes(content)
    result = run("analyse", path, "--injured", "left", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert len(result.stderr.splitlines()) == 1
    assert "child.seq" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["left", " Left", "injured"])
def test_a_region_file_replaces_the_proposed_region(child, exam, tmp_path, encoding, name):
    region = exam.wrists["left"].placement.region.moved(0, 8)
    (tmp_path / "roi.json").write_text(json.dumps({name: region.vertices_xy}), encoding)
    result = run("analyse", child, "--injured", "left", "--roi", tmp_path / "roi.json", "--json")
    printed = json.loads(result.stdout)
    assert printed["wrists"]["injured"]["roi"] == region.points_xy.tolist()
    assert printed["score"] not in (None, exam.score)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("left: 1", "not JSON"),
        ("[" * 100_000, "not JSON"),
        (" " * 1_000_001, "too large"),
        ("[[1, 2], [3, 4], [5, 1]]", "side of each region"),
        ("{}", "no region"),
        ('{"version": 2}', "Update wristscan"),
        ('{"lft": []}', "'lft'"),
        ('{"left": [[1, 2], [3, 4]]}', "3 to 1000 corners"),
        ('{"left": [1, 2, 3]}', "[x, y] corners"),
        ('{"left": [[1, 2], [3, 4], [NaN, 1]]}', "must be numbers"),
        ('{"left": [[1, 2], [3, 4], [5, 1]], "injured": [[1, 2], [3, 4], [5, 1]]}', "twice"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_region_file_names_its_fault(child, tmp_path, content, message):
    (tmp_path / "roi.json").write_text(content)
    result = run("analyse", child, "--injured", "left", "--roi", tmp_path / "roi.json")
    assert result.exit_code == 1
    assert message in result.stderr


def test_blinded_mode_hides_the_score_and_rules(child, exam):
    cases.set_blinded(True)
    printed = json.loads(run("analyse", child, "--injured", "left", "--json").stdout)
    assert printed["blinded"]
    assert not any(printed[key] for key in ("score", "spread", "summary", "rules", "baseline"))
    shown = run("analyse", child, "--injured", "left").stdout
    assert "Blinded" in shown
    assert exam.explanation.rules[0].text not in shown


def test_the_demo_runs_in_the_terminal_without_a_screen():
    result = run("demo")
    assert result.exit_code == 0
    assert "Demonstration score" in result.stdout
    assert "of 300 frames kept" in result.stdout


def test_every_command_has_help():
    for name in COMMAND_MODULES:
        assert f" {name} " in run("--help").stdout
        assert run(name, "--help").exit_code == 0


def test_a_score_needs_no_heavy_library_or_outside_program(child, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as on Windows, when output is redirected
    program = (
        "import sys; from wristscan.app.cli.main import main;"
        f"main(['analyse', {str(child)!r}, '--injured', 'left'], standalone_mode=False);"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert "Demonstration score" in done.stdout
    assert "“Std is" in done.stdout
    loaded = {name.split(".")[0] for name in done.stderr.split()}
    assert not loaded & {"scipy", "sklearn", "matplotlib", "PySide6", "rich", "joblib"}
