import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tests.models.planted import fitted
from wristscan.app.cli.main import main
from wristscan.models import load_model, to_fis
from wristscan.resources import EMBEDDED_MODEL


def rules(*arguments):
    return CliRunner().invoke(main, ["rules", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def saved(tmp_path):
    def save(name, **changes):
        replace(fitted(name), **changes).save(tmp_path / "model.json")
        return tmp_path / "model.json"

    return save


def test_with_no_file_the_embedded_model_is_shown_as_a_demonstration():
    result = rules()
    assert "This is a demonstration" in result.stdout
    for rule in load_model(EMBEDDED_MODEL).rules:
        assert f"Rule {rule.index + 1}: {rule.text}\n" in result.stdout


def test_a_sites_model_is_no_demonstration(saved):
    output = rules(saved("shrunk", trained_on="xray")).stdout
    assert "40 cases with X-ray outcomes" in output
    assert "demonstration" not in output and "%" not in output


def test_a_long_list_is_cut_unless_all_is_asked_for(saved):
    path = saved("or")
    assert rules(path).stdout.count("\nRule ") == 30
    assert "--all" in rules(path).stdout
    assert rules(path, "--all").stdout.count("\nRule ") == 64


def test_features_lost_to_the_cap_are_named(saved):
    assert "Left out to keep the rules few: IQR." in rules(saved("and")).stdout


def test_json_is_alone_on_standard_output(saved, tmp_path):
    result = rules(saved("shrunk"), "--json", "--fis", tmp_path / "out.fis")
    document = json.loads(result.stdout)
    assert [rule["text"] for rule in document["rules"]] == [
        rule.text for rule in fitted("shrunk").rules
    ]
    assert document["model"]["fingerprint"] == fitted("shrunk").fingerprint
    assert 0 < document["interpretability"]["similarity"] < 1
    assert "log-odds" in result.stderr
    assert (tmp_path / "out.fis").read_text() == to_fis(fitted("shrunk"))


@pytest.mark.parametrize(
    ("name", "out", "message"),
    [
        ("or", "out.fis", "GWO-FNN cannot"),
        ("shrunk", "model.json", "one of the inputs"),
        ("shrunk", "other.json", "does not end in .fis"),
        ("shrunk", "none/out.fis", "does not exist"),
    ],
)
def test_a_bad_export_writes_nothing(saved, tmp_path, name, out, message):
    path = saved(name)
    result = rules(path, "--fis", tmp_path / out)
    assert result.exit_code == 1 and message in result.stderr
    assert list(tmp_path.iterdir()) == [path] and load_model(path) == fitted(name)


def test_a_bad_file_gets_one_line(tmp_path):
    (tmp_path / "table.csv").write_text("id,std\n")
    for name in ("table.csv", "none.json"):
        result = rules(tmp_path / name)
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
        assert name in result.stderr
