"""Nothing that was saved is lost, and nothing that was erased remains."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from wristscan.app import InputError, cases
from wristscan.app.cases.database import StoreError, writing
from wristscan.app.cases.pictures import pack
from wristscan.app.cases.settings import store_path
from wristscan.app.folders import recent_files_path

from .children import bytes_under, exam, other_model

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")

SAVER = """
import sys
from tests.app.cases.children import exam
from wristscan.app import InputError, cases

first, last, room = map(int, sys.argv[1:])
exam()
if room:
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
for child in range(first, last):
    try:
        cases.save_exam(exam(child), f"C{child}")
    except InputError as error:
        sys.exit(str(error))
    print(f"C{child}", flush=True)
"""


def start_saving(first, last, room_bytes=0):
    return subprocess.Popen(
        [sys.executable, "-c", SAVER, str(first), str(last), str(room_bytes)],
        cwd=Path(__file__).parents[3],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def saved_ids():
    return sorted(case.study_id for case in cases.list_cases())


def assert_whole(ids):
    assert cases.check_store() == len(saved_ids())
    for study_id in ids:
        assert cases.open_exam(cases.get_case(study_id).exam_number).score == exam().score


@posix_only
def test_a_kill_in_the_middle_of_a_save_loses_nothing_saved():
    journal = store_path().with_name("cases.sqlite-journal")
    with start_saving(0, 300) as saver:
        told = [saver.stdout.readline().strip() for _ in range(2)]
        size = store_path().stat().st_size
        while saver.poll() is None and not (
            journal.exists() and store_path().stat().st_size > size
        ):
            time.sleep(0)
        saver.kill()
        told += saver.stdout.read().split()
    assert saver.returncode < 0
    assert set(told) <= set(saved_ids())
    assert_whole(saved_ids())


@posix_only
def test_a_full_disk_loses_nothing_saved():
    told, complaint = start_saving(0, 9, int(2.6 * len(pack(exam().views[0]).arrays))).communicate()
    assert "The disk is full" in complaint
    assert "Traceback" not in complaint
    assert saved_ids() == told.split() == ["C0", "C1"]
    assert_whole(saved_ids())


@posix_only
def test_a_full_disk_spares_the_earlier_backup(tmp_path):
    cases.save_exam(exam(), "A")
    (backup := tmp_path / "backup").write_text("earlier")
    program = (
        "import resource; from wristscan.app.cli.main import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)); main()"
    )
    words = [sys.executable, "-c", program, "cases", "backup", backup, "--overwrite"]
    assert "Free some space" in subprocess.run(words, capture_output=True, text=True).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"backup": "earlier"}


def test_two_programs_create_and_fill_one_store_at_once():
    savers = [start_saving(0, 4), start_saving(4, 8)]
    assert [saver.communicate()[1] for saver in savers] == ["", ""]
    assert saved_ids() == [f"C{child}" for child in range(8)]
    assert cases.check_store() == 8


def test_a_newer_store_is_refused_untouched(tmp_path):
    cases.save_exam(exam(), "A")
    cases.back_up(tmp_path / "backup")
    with closing(sqlite3.connect(store_path())) as db:
        db.execute("PRAGMA user_version = 2")
    before = store_path().read_bytes()
    for attempt in (
        cases.list_cases,
        cases.is_blinded,
        cases.active_model,
        cases.check_store,
        lambda: cases.save_exam(exam(1), "B"),
        lambda: cases.withdraw("A"),
        lambda: cases.back_up(tmp_path / "second"),
        lambda: cases.restore(tmp_path / "backup"),
    ):
        with pytest.raises(StoreError, match=r"version 2.*Update wristscan"):
            attempt()
    assert store_path().read_bytes() == before


def test_a_withdrawn_child_leaves_no_trace(tmp_path, private_home):
    cases.save_exam(exam(1, seed=8), "STAYS")
    secret = exam(2)
    cases.save_exam(secret, "MISTYPED-ID", details=cases.Details(age_years=7.125))
    cases.edit_case("MISTYPED-ID", new_id="LEAVES-77")
    # Enough changes to split pages, which leaves stale copies of rows behind.
    with writing() as db:
        rows = [(1 + n % 2, "LEAVES-77 note" if n % 2 else "other") for n in range(2000)]
        db.executemany("INSERT INTO log (case_id, at, who, what) VALUES (?, '', '', ?)", rows)
    cases.set_outcome("LEAVES-77", cases.FRACTURE, "greenstick")
    cases.back_up(tmp_path / "backup")
    cases.restore(tmp_path / "backup")  # which sets a copy of the store aside
    recent_files_path().write_text("recent_files=/card/LEAVES-77.seq")
    arrays = pack(secret.views[0]).arrays
    traces = [b"LEAVES-77", b"leaves-77", b"MISTYPED", b"greenstick", b"7.125", arrays[9000:9040]]
    traces.append(repr(secret.features["std"]).encode())
    assert all(trace in bytes_under(private_home) for trace in traces)

    assert cases.withdraw("leaves-77") == []
    remaining = bytes_under(private_home)
    assert [trace for trace in traces if trace in remaining] == []
    assert cases.read_log()[-1].what == "A child was withdrawn, and their data erased."

    restored = cases.restore(tmp_path / "backup")
    assert (restored.cases, restored.withdrawn, saved_ids()) == (1, 1, ["STAYS"])
    remaining = bytes_under(private_home)
    assert [trace for trace in traces if trace in remaining] == []


def test_a_restore_brings_back_everything_and_keeps_what_it_replaces(tmp_path):
    number = cases.save_exam(exam(0), "A", outcome=cases.FRACTURE)
    cases.activate_model(cases.add_model(other_model()))
    case = cases.get_case("A")
    backup = tmp_path / "backup"
    assert cases.back_up(backup) == 1
    content = backup.read_bytes()
    cases.save_exam(exam(1), "LATER")
    cases.go_back()
    cases.set_blinded(True)

    aside = cases.restore(backup).set_aside
    assert (saved_ids(), cases.get_case("A"), cases.active_model()) == (["A"], case, other_model())
    assert cases.open_exam(number).to_json() == exam().to_json()
    assert cases.is_blinded()
    assert backup.read_bytes() == content
    cases.restore(aside)
    assert saved_ids() == ["A", "LATER"]
    if os.name == "posix":
        assert {path.stat().st_mode & 0o777 for path in (backup, aside, store_path())} == {0o600}


def test_a_backup_restores_onto_a_new_machine_and_over_a_damaged_store(tmp_path):
    cases.save_exam(exam(), "A")
    cases.back_up(tmp_path / "backup")
    store_path().unlink()
    assert cases.restore(tmp_path / "backup").set_aside is None
    store_path().write_bytes(b"torn" * 1000)
    with pytest.raises(StoreError, match="Restore a sound backup"):
        cases.list_cases()
    assert cases.restore(tmp_path / "backup").set_aside.read_bytes() == b"torn" * 1000
    assert_whole(["A"])
    [warning] = cases.withdraw("A")
    assert "could not be cleared" in warning


def flip_a_picture_byte(content):
    place = content.index(pack(exam().views[0]).arrays[9000:9040])
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


@pytest.mark.parametrize(
    "spoil",
    [lambda _: b"", lambda _: b"id,xray\n" * 99, lambda c: c[:200_000], flip_a_picture_byte],
)
def test_a_bad_backup_is_refused_and_the_store_is_untouched(tmp_path, private_home, spoil):
    cases.save_exam(exam(), "A")
    cases.back_up(backup := tmp_path / "backup")
    backup.write_bytes(spoil(backup.read_bytes()))
    before = bytes_under(private_home)
    with pytest.raises(InputError, match=r"backup (is damaged|is missing or empty)"):
        cases.restore(backup)
    assert bytes_under(private_home) == before


def test_a_damaged_picture_gives_no_score():
    number = cases.save_exam(exam(), "A")
    store_path().write_bytes(flip_a_picture_byte(store_path().read_bytes()))
    with pytest.raises(StoreError, match="damaged"):
        cases.open_exam(number)


def test_a_backup_replaces_neither_an_earlier_one_nor_the_store(tmp_path):
    cases.save_exam(exam(), "A")
    cases.back_up(tmp_path / "backup")
    with pytest.raises(InputError, match="exists"):
        cases.back_up(tmp_path / "backup")
    with pytest.raises(InputError):
        cases.back_up(store_path(), overwrite=True)
    with pytest.raises(InputError):
        cases.export_cases(store_path())
    assert saved_ids() == ["A"]
