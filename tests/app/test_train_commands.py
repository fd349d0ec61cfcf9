import base64
import json
import re

import numpy as np
import pytest
from click.testing import CliRunner

from wristscan.app import cases
from wristscan.app.cli.main import main
from wristscan.app.exam_model import check_exam_model
from wristscan.models import load_model

from .test_train_cases import exam_rows, save


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def figures(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def drawings(page):
    return [base64.b64decode(data).decode() for data in re.findall(r'base64,([^"]+)"', page)]


def test_a_batch_table_becomes_a_validated_exam_model(tmp_path):
    out = tmp_path / "model.json"
    words = run("train", save(tmp_path, exam_rows()), "--out", out, "--keep", "--repeats", 2).stdout
    model = load_model(out)
    assert (model.trained_on, check_exam_model(model).wrist_width_px) == ("xray", 99.5)
    assert model.class_labels == ("no fracture seen", "fracture")
    assert model.predict([[1.3, 1, 1], [0.9, 1, 1]]).tolist() == [1, 0]
    validation = model.validation
    assert (validation["cases"], validation["positives"]) == (40, 20)
    assert 0.5 < validation["auc"]["low"] < 0.96 < validation["auc"]["high"]  # planted: 0.96
    for name in ("sensitivity", "specificity"):
        assert validation[name]["low"] < validation[name]["value"] <= validation[name]["high"]
    assert [words.split(":")[0] for words in validation["warnings"]] == ["Too few cases to rely on"]
    assert "WS-" not in out.read_text()
    for phrase in ("X-rays avoided", "Fractures missed", "Logistic regression", "Too few cases"):
        assert phrase in words
    assert (cases.get_model(1), cases.active_model()) == (model, None)


def test_shuffled_outcomes_are_reported_as_chance(tmp_path):
    rows, rng, found = exam_rows(), np.random.default_rng(0), []
    for _ in range(16):
        labels = rng.permutation([row["xray"] for row in rows])
        shuffled = [row | {"xray": str(label)} for row, label in zip(rows, labels, strict=True)]
        found.append(figures("train", save(tmp_path, shuffled), "--repeats", 1)["validation"])
    assert np.mean([each["auc"]["value"] for each in found]) == pytest.approx(0.5, abs=0.08)
    assert sum("no better than chance" in each["warnings"][0] for each in found) >= 15


def test_the_target_sensitivity_moves_the_threshold(tmp_path):
    table = save(tmp_path, exam_rows(300, gap=1.2))
    low, high = (
        figures("train", table, "--sensitivity", target, "--repeats", 1) for target in ("70%", 0.95)
    )
    assert low["threshold"] > high["threshold"]
    assert low["validation"]["sensitivity"]["value"] == pytest.approx(0.7, abs=0.04)
    assert high["validation"]["sensitivity"]["value"] == pytest.approx(0.95, abs=0.03)
    assert high["validation"]["warnings"] == []


@pytest.mark.parametrize(
    "options",
    [
        "--method hybrid --epochs 3 --sigma half-gap --threshold 0.5",
        "--model gwo-fnn --neuron uni --epochs 10 --rules 16 --balanced",
        "--model gwo-fnn --method penalised --sets 2 --log-skewed",
    ],
)
def test_simulated_cases_give_a_demonstration_however_it_is_trained(tmp_path, options):
    table, out = save(tmp_path, exam_rows(source="simulated")), tmp_path / "model.json"
    words = run("train", table, "--out", out, "--repeats", 1, *options.split()).stdout
    assert load_model(out).is_demonstration
    assert "the model is a demonstration" in words
    assert ("kept only: Std" in words) == ("--rules 16" in options)


def test_the_smallest_table_that_is_allowed_trains(tmp_path):
    found = figures("train", save(tmp_path, exam_rows(10)), "--repeats", 1)["validation"]
    assert any("takes at least 19 fractures" in words for words in found["warnings"])


def test_the_report_stands_alone_and_users_text_stays_text(tmp_path):
    name, label = "<b>$x_{$ 腕", "[/red]<i>&"
    rows = [
        {name: row["std"], "b": row["iqr"], "y": label if row["score"] else "_other"}
        for row in exam_rows()
    ]
    report = tmp_path / "report.html"
    options = "--target", "y", "--positive", label, "--name", "<script>", "--repeats", 1
    words = run("train", save(tmp_path, rows), *options, "--report", report).stdout
    page = report.read_text(encoding="utf-8")
    assert label in words
    assert "&lt;b&gt;$x_{$ 腕" in page
    assert not re.search(r"<script|<i>|<b>\$|https?:", page)
    assert not re.search("(?i)fracture|x-ray", page + words)
    assert len(drawings(page)) == 14
    assert all("</svg>" in drawing for drawing in drawings(page))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("train", 2, "either a TABLE or --store"),
        ("train --store", 1, "Too few cases: 0"),
        ("train missing.csv", 1, "No such file"),
        ("train cases.csv --out cases.csv", 1, "one of the inputs"),
        ("train cases.csv --out a.html --report a.html", 1, "different file names"),
        ("train cases.csv --report a.pdf", 1, "Name it a.html"),
        ("train cases.csv --neuron or", 2, "does not apply"),
        ("train cases.csv --method gwo", 2, "takes --method shrunk"),
        ("train cases.csv --sensitivity 100%", 2, "not including, 100%"),
        ("train cases.csv --rules 0", 2, "'--rules': 0"),
        ("train cases.csv --features wrist_width_px --keep --out a.json", 1, "does not measure"),
        ("compare cases.csv --models tree", 1, "no model “tree”"),
        ("experiments cases.csv --models nowhere", 1, "does not exist"),
    ],
)
def test_refusals_write_nothing(tmp_path, monkeypatch, arguments, status, message):
    before = save(tmp_path, exam_rows()).read_bytes()
    monkeypatch.chdir(tmp_path)
    assert message in run(*arguments.split(), status=status).stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_compare_gives_every_metric_and_the_tests(tmp_path):
    table, report = save(tmp_path, exam_rows(gap=1.5)), tmp_path / "report.html"
    options = "--models", "ANFIS, logistic,svm", "--splits", 4, "--jobs", 1, "--report", report
    found = figures("compare", table, *options)
    assert list(found["models"]) == ["ANFIS", "Logistic regression", "Linear SVM"]
    assert all(model["auc"]["mean"] > 0.7 for model in found["models"].values())
    assert [effect["degrees_of_freedom"] for effect in found["significance"]["anova"]] == [2, 9]
    assert len(found["significance"]["tukey"]) == 3
    page = report.read_text(encoding="utf-8")
    assert all(word in page for word in ("Shapiro-Wilk", "Levene", "Tukey", "Balanced accuracy"))


def test_experiments_give_the_papers_tables_plots_and_models(tmp_path):
    table, report = save(tmp_path, exam_rows(gap=6)), tmp_path / "report.html"
    options = "--method", "hybrid", "--epochs", 5, "--report", report, "--models", tmp_path
    found = figures("experiments", table, *options)
    assert [each["start"] for each in found["experiments"]] == ["random", "kmeans", "fcm"]
    assert (found["screening"][0]["name"], len(found["screening"])) == ("std", 9)
    assert any("bootstrap interval of the AUC is [1, 1]" in words for words in found["warnings"])
    assert len(drawings(report.read_text(encoding="utf-8"))) == 14
    model = load_model(tmp_path / "kmeans.json")
    assert (model.n_cases, model.validation["cases"], model.threshold) == (32, 8, 0.5)


def test_real_tables_train_as_the_baselines_measure(samples):
    table = samples / "tables" / "mammographic_masses.csv"
    found = figures("train", table, "--target", "severity", "--repeats", 1)["validation"]
    assert (found["cases"], found["left_out"]) == (830, {"missing a value": 131})
    assert found["auc"]["value"] == pytest.approx(0.9, abs=0.02)
    assert found["logistic_regression"]["auc"]["value"] == pytest.approx(0.9, abs=0.02)
