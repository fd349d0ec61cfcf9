import json

import pytest
from pypdf import PdfReader

from wristscan.app import cases
from wristscan.app.cases.database import operator
from wristscan.models import load_model
from wristscan.thermal.progress import finish

from .children import exam, film, other_model, read_csv, run


@pytest.fixture
def two_cases():
    cases.save_exam(exam(0), "WS-10", details=cases.Details(9.8, "male", ice=False))
    cases.save_exam(exam(1, seed=8), "=WS-9")


def test_adding_editing_and_withdrawing(tmp_path):
    path = film(tmp_path / "child.seq")
    added = run("cases", "add", "WS-1", path, "--injured", "LEFT", "--age", 9, "--no-ice")
    assert "Demonstration score" in added.output
    wrong = run("cases", "add", "WS-1", path, "--injured", "right", status=1)
    assert "--correct-side" in wrong.stderr
    run("cases", "outcome", "ws-1", "No", "fracture", "seen", "--note", "Read twice")
    run("cases", "edit", "WS-1", "--new-id", "WS-2", "--sex", "Female", "--unknown", "age")
    case = json.loads(run("cases", "show", "WS-2", "--json").stdout)
    assert (case["outcome"], case["outcome_note"]) == ("no fracture seen", "Read twice")
    assert cases.Details(**case["details"]) == cases.Details(sex="female", ice=False)
    assert "(demonstration)" in run("cases").output
    assert "Study ID changed" in run("cases", "log", "WS-2").output

    run("cases", "withdraw", "WS-2", typed="n\n", status=1)
    assert cases.find_case("WS-2")
    assert "backups" in run("cases", "withdraw", "WS-2", typed="y\n").output
    assert "No case has the study ID" in run("cases", "show", "WS-2", status=1).stderr


def test_listing_sorts_and_filters(two_cases):
    def listed(*options):
        found = json.loads(run("cases", "list", "--json", *options).stdout)
        return [case["study_id"] for case in found]

    assert listed() == ["=WS-9", "WS-10"]
    assert listed("--sort", "id", "--reverse") == listed("--sort", "age") == ["WS-10", "=WS-9"]
    run("cases", "outcome", "WS-10", "not-imaged")
    assert listed("--awaiting") == listed("s-9") == ["=WS-9"]


def test_a_table_of_outcomes_is_entered_whole_or_not_at_all(two_cases, tmp_path):
    table = tmp_path / "xrays.csv"
    table.write_text("Radiology\n\nID;X-Ray\nws-10; Fracture\nWS-11;sprain\n", encoding="utf-16")
    assert "Row 5" in run("cases", "outcomes", table, status=1).stderr
    assert cases.get_case("WS-10").outcome is None
    table.write_text("id,xray\nWS-10,fracture\n=WS-9,\n")
    assert "entered: 1" in run("cases", "outcomes", table).output
    table.write_text("id,xray\n=WS-9,fracture\nWS-10,sprain\n")
    assert "--amend" in run("cases", "outcomes", table, status=1).stderr
    assert [case.outcome for case in cases.list_cases()] == [None, "fracture"]
    run("cases", "outcomes", table, "--amend")
    assert [case.outcome for case in cases.list_cases()] == ["fracture", "no fracture seen"]


def test_the_export_names_nobody_and_explains_every_column(two_cases, tmp_path):
    cases.set_outcome("WS-10", cases.FRACTURE, "A note with a name")
    run("cases", "export", out := tmp_path / "study.csv")
    text, rows = out.read_text("utf-8-sig"), {row["id"]: row for row in read_csv(out)}
    case = cases.get_case("WS-10")
    for secret in ("WS-", "A note", f",{operator()},", case.exams[0].saved_at[:10]):
        assert secret not in text
    row = rows[case.code]
    assert (row["age_years"], row["ice"], row["analgesia"]) == ("9", "no", "")
    assert (float(row["score"]), row["score_note"]) == (exam().score, "demonstration")
    assert [line["column"] for line in read_csv(tmp_path / "study-dictionary.csv")] == list(row)

    run("cases", "export", out, "--study-ids")
    assert [row["id"] for row in read_csv(out)] == ["WS-10", "'=WS-9"]


def test_blinding_hides_scores_and_rules_everywhere_until_the_outcome(tmp_path):
    cases.save_exam(exam(), "A")
    finish(cases.rescore_steps(other_model()))
    first, later = cases.get_case("A").exams[0].scores
    rule = exam().explanation.rules[0].text
    secrets = [repr(value) for value in (first.score, first.low, first.high, later.score)]
    secrets += [f"{first.score:.2f} (", f"{later.score:.2f} (", f"score {first.score:.2f}", rule]

    def leaks():
        run("cases", "export", tmp_path / "out.csv")
        shown = (tmp_path / "out.csv").read_text("utf-8-sig")
        for words in (["list"], ["show", "A"], ["reopen", "A"], ["log"]):
            shown += run("cases", *words).output + run("cases", *words, "--json").output
        return [secret for secret in secrets if secret in shown]

    def report():
        run("cases", "reopen", "A", "--report", tmp_path / "report.pdf")
        return " ".join(PdfReader(tmp_path / "report.pdf").pages[0].extract_text().split())

    run("cases", "blind", "on")
    assert leaks() == []
    assert rule not in report()
    run("cases", "blind", "off", typed="n\n", status=1)
    run("cases", "outcome", "A", "uncertain")
    assert leaks() == secrets
    assert rule in report()
    run("cases", "blind", "off", "--yes")
    assert [entry.what for entry in cases.read_log()[-3:] if "lind" in entry.what] == [
        "Outcome entered while blinded: uncertain.",
        "Blinding switched off, with 0 awaiting X-ray.",
    ]


def test_models_on_the_command_line(two_cases, tmp_path):
    other_model().save(path := tmp_path / "model.json")
    number = run("cases", "add-model", path).output.split()[-1]
    assert cases.active_model() is None
    assert "Second" in run("cases", "activate", number).output
    assert "(active)" in run("cases", "models").output
    assert "“Second”: 2" in run("cases", "rescore").output
    run("cases", "export-model", number, tmp_path / "copy.json")
    assert load_model(tmp_path / "copy.json") == other_model()
    run("cases", "go-back")
    assert cases.active_model() is None


def test_a_model_from_a_newer_version_is_refused(tmp_path, private_home):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads(other_model().to_json()) | {"version": 99}))
    assert "version" in run("cases", "activate", path, status=1).stderr
    assert not list(private_home.iterdir())


def test_backup_and_restore(two_cases, tmp_path):
    assert "Cases: 2" in run("cases", "backup", tmp_path / "backup").output
    cases.save_exam(exam(2), "LATER")
    run("cases", "restore", tmp_path / "backup", typed="n\n", status=1)
    assert "Cases: 3" in run("cases", "check").output
    assert "Cases restored: 2" in run("cases", "restore", tmp_path / "backup", "--yes").output
