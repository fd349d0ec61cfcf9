import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest
from openpyxl import Workbook
from pypdf import PdfReader

from wristscan.app import analyse, batch, cases
from wristscan.app.batch import Batch, batch_steps
from wristscan.app.cases.settings import batch_folder
from wristscan.app.exam_model import embedded_model
from wristscan.app.region_file import save_regions
from wristscan.thermal.features import FEATURE_NAMES
from wristscan.thermal.progress import finish

from .cases.children import film, other_model, read_csv, run

pytestmark = pytest.mark.usefixtures("qapp")
HEADER = "id,recording,injured,xray\n"
TWO = f"{HEADER}A,a.seq,left,fracture\nB,b.seq,right,\n"


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    film(folder / "a.seq")
    film(folder / "b.seq", seed=8, injured="right")
    film(folder / "empty.seq", fault="empty", frames=1)
    return folder


@pytest.fixture
def study(films, tmp_path):
    return shutil.copytree(films, tmp_path / "study")


def run_batch(study, table, *options, status=0, sheet=False):
    if table is not None:
        (study / "cases.csv").write_text(table, encoding="utf-8")
    options += () if sheet else ("--no-sheet",)
    result = run("batch", study / "cases.csv", "--out", study / "out.csv", *options, status=status)
    return result.output, read_csv(study / "out.csv") if (study / "out.csv").exists() else None


def assert_row_is(row, exam):
    assert float(row["score"]) == exam.score
    assert {name: float(row[name]) for name in FEATURE_NAMES} == exam.features
    assert float(row["difference_c"]) == exam.difference_c


def test_every_row_gives_a_row_and_a_bad_file_costs_only_its_own(study):
    (study / "torn.seq").write_bytes((study / "a.seq").read_bytes()[:500])
    shutil.copy(study / "a.seq", study / "copy.seq")
    table = (
        f"{HEADER}gone,gone.seq,L,\nA,a.seq,L, Sprain\ntorn,torn.seq,R,\nempty,empty.seq,R,\n"
        "copy,copy.seq,R,\nunfilmed,,,\n=B,b.seq,Right,FRACTURE\n"
    )
    said, rows = run_batch(study, table, sheet=True)
    assert [(row["id"], row["status"], row["no_result"]) for row in rows] == [
        ("gone", "error", "error"),
        ("A", "scored", ""),
        ("torn", "error", "error"),
        ("empty", "no result", "no-wrist"),
        ("copy", "error", "error"),
        ("unfilmed", "error", "error"),
        ("'=B", "scored", ""),
    ]
    assert_row_is(rows[1], analyse(study / "a.seq", "left"))
    assert_row_is(rows[6], analyse(study / "b.seq", "right"))
    assert [rows[1][name] for name in ("xray", "score_note", "trained_on", "source")] == [
        "sprain",
        "demonstration",
        "simulated",
        "simulated",
    ]
    assert "gone.seq" in rows[0]["reason"]
    assert "row 3, “A”" in rows[4]["reason"]
    assert all(row["remedy"] and not row["std"] for row in rows if row["no_result"])
    assert "7 rows: 2 scored, 1 with no result, 4 with an error." in said
    assert cases.list_cases() == []

    [page] = PdfReader(study / "out-regions.pdf").pages
    words = " ".join(page.extract_text().split())
    assert len(page.images) == 4
    assert "=B (simulated)" in words
    assert "No wrist was found" in words
    assert f"{float(rows[1]['score']):.2f}" not in words
    assert "fracture" not in words.lower()


def test_a_fault_in_the_program_costs_only_its_row(study, monkeypatch):
    real = batch.analyse_steps
    monkeypatch.setattr(
        batch,
        "analyse_steps",
        lambda path, *a, **k: real(path, *a, **k) if "b" in path.name else 1 / 0,
    )
    _, rows = run_batch(study, TWO)
    assert [row["status"] for row in rows] == ["error", "scored"]


def test_a_table_as_people_save_it_gives_the_same_rows(study):
    _, clean = run_batch(study, TWO)
    untidy = "Wrist study\r\n\r\n ID ;Recording;INJURED;X-ray\r\nA;a.seq; L;Fracture \r\n;;;\r\n"
    (study / "cases.csv").write_text(f"{untidy}B;b.seq;r;\r\n", encoding="utf-16")
    assert run_batch(study, None)[1] == clean
    book = Workbook()
    for line in TWO.splitlines():
        book.active.append(line.split(","))
    book.save(study / "cases.csv")
    assert run_batch(study, None)[1] == clean


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        ("A,a.seq,both,\nB,b.seq,left,broken\n", ["Row 2", "“both”", "Row 3", "“broken”"]),
        ("A,a.seq,left,\na ,b.seq,left,\n", ["Row 3", "already in row 2"]),
        ("A,a.seq,,\n", ["Row 2", "injured", "empty"]),
        (",a.seq,left,\n", ["Row 2", "study ID is empty"]),
    ],
)
def test_a_fault_in_the_table_is_named_before_any_work(study, lines, named):
    said, rows = run_batch(study, HEADER + lines, status=1)
    assert rows is None
    assert [words for words in named if words not in said] == []


@pytest.mark.parametrize("name", ["cases.csv", "a.seq", "empty.seq", "out.xlsx", "absent/out.csv"])
def test_the_output_never_replaces_an_input(study, name):
    (study / "cases.csv").write_text(TWO)
    before = {path: path.read_bytes() for path in study.iterdir()}
    run("batch", study / "cases.csv", "--out", study / name, status=1)
    assert {path: path.read_bytes() for path in study.iterdir()} == before


def test_resuming_notices_every_change(study):
    _, first = run_batch(study, TWO)
    said, rows = run_batch(study, TWO)
    assert (rows, "earlier run: 2" in said) == (first, True)
    assert "earlier run" not in run_batch(study, TWO, "--fresh")[0]

    path = study / "a.seq"
    one = f"{HEADER}A,a.seq,left,\n"
    assert_row_is(run_batch(study, one.replace("left", "right"))[1][0], analyse(path, "right"))
    other_model().save(model := study / "model.json")
    assert_row_is(run_batch(study, one, "--model", model)[1][0], analyse(path, "left", model=model))
    dimmer = analyse(path, "left", emissivity=0.9)
    assert_row_is(run_batch(study, one, "--emissivity", 0.9)[1][0], dimmer)

    stamp = path.stat()
    path.write_bytes((study / "b.seq").read_bytes())
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert path.stat().st_size == stamp.st_size
    assert_row_is(run_batch(study, one)[1][0], analyse(path, "left"))
    for kept in batch_folder().iterdir():
        kept.write_bytes(kept.read_bytes()[:-9])
    assert "earlier run" not in run_batch(study, one)[0]


def test_the_papers_grid_gives_features_to_train_on_but_no_score(study):
    _, usual = run_batch(study, TWO)
    _, rows = run_batch(study, TWO, "--recipe", "single-grid")
    assert {(r["status"], r["no_result"], r["score"], r["recipe"]) for r in rows} == {
        ("features only", "", "", "single-grid")
    }
    assert 0 < abs(float(rows[0]["std"]) - float(usual[0]["std"])) < 0.1


def test_optional_columns(study):
    (study / "apart").mkdir()
    left, right = (film(study / "apart" / f"{side}.seq", hands=side) for side in ("left", "right"))
    region = analyse(study / "b.seq", "right").wrists["right"].placement.region.moved(0, 6)
    save_regions(study / "b.json", {"right": region})
    table = (
        "id;recording;other;injured;roi;sides;Age;Sex;ice\n"
        "P;apart\\left.seq;apart/right.seq;L;;;9,5;F;N\nB;b.seq;;R;b.json;;;;\nA;a.seq;;L;;swap;;;\n"
    )
    _, rows = run_batch(study, table, "--save")
    assert_row_is(rows[0], analyse(left, "left", other=right))
    assert_row_is(rows[1], analyse(study / "b.seq", "right", roi={"right": region}))
    assert_row_is(rows[2], analyse(study / "a.seq", "left", swap_sides=True))
    assert cases.get_case("P").details == cases.Details(9.5, "female", ice=False)
    assert run_batch(study, table)[1] == rows


def test_filling_the_store_twice_adds_nothing_and_replaces_no_outcome(study):
    _, rows = run_batch(study, TWO, "--save")
    [trains] = cases.training_set().rows
    assert {name: str(trains[name] or "") for name in rows[0] if name != "recording"} == {
        name: text for name, text in rows[0].items() if name != "recording"
    }
    log = cases.read_log()
    run_batch(study, TWO, "--save")
    assert cases.read_log() == log
    _, rows = run_batch(study, TWO.replace("fracture", "sprain"), "--save")
    assert "saved with the outcome fracture" in rows[0]["reason"]
    assert cases.read_log() == log
    cases.withdraw("A")
    assert not batch_folder().exists()


def test_blinding_hides_a_score_until_the_store_has_the_outcome(study):
    cases.set_blinded(True)
    _, rows = run_batch(study, TWO)
    assert {row[name] for row in rows for name in ("score", "score_low", "score_high")} == {""}
    _, rows = run_batch(study, TWO, "--save")
    assert [bool(row["score"]) for row in rows] == [True, False]
    assert rows[1]["score_note"] == "hidden until the outcome is entered"


def test_cancelling_stops_the_workers_and_keeps_the_earlier_table(study):
    (study / "cases.csv").write_text(HEADER + "".join(f"C{n},a.seq,left,\n" for n in range(60)))
    (study / "out.csv").write_text("earlier")
    threads = set(threading.enumerate())
    steps = batch_steps(Batch(study / "cases.csv", study / "out.csv", embedded_model(), jobs=2))
    assert [next(steps), next(steps)] == [0, 1 / 60]
    steps.close()
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive()
    assert (study / "out.csv").read_text() == "earlier"


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
@pytest.mark.parametrize(("blow", "status"), [("SIGKILL", -9), ("SIGINT", 1)])
def test_an_interrupted_batch_resumes_and_loses_nothing(study, blow, status):
    for seed in range(20, 26):
        film(study / f"{seed}.seq", seed=seed, frames=2)
    (study / "cases.csv").write_text(TWO + "".join(f"C{n},{n}.seq,left,\n" for n in range(20, 26)))
    words = ["batch", "cases.csv", "--out", "out.csv", "--save", "--no-sheet", "--jobs", "2"]
    # A test run in the background inherits an order to ignore Ctrl+C.
    program = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    program += "from wristscan.app.cli.main import main; main()"
    with subprocess.Popen([sys.executable, "-c", program, *words], cwd=study) as process:
        while process.poll() is None and not cases.list_cases():
            time.sleep(0.005)
        process.send_signal(getattr(signal, blow))
    assert process.returncode == status
    saved = cases.list_cases()
    assert 1 <= len(saved) < 8
    assert not (study / "out.csv").exists()

    again = Batch(study / "cases.csv", study / "out.csv", embedded_model(), save=True)
    result = finish(batch_steps(again))
    assert result.resumed >= len(saved)
    assert cases.list_cases()[-len(saved) :] == saved
    assert [len(cases.get_case(row["id"]).exams) for row in result.rows] == [1] * 8
