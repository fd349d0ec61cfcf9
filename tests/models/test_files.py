import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models.planted import CLASSIFIERS, fitted, wrists
from wristscan.models import ModelError, interpret, load_model, model_from_json
from wristscan.models.files import MAX_BYTES

texts = st.text(' []{}",\n\\aé', max_size=8)
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


def edited(name, path, value):
    document = part = json.loads(fitted(name).to_json())
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return json.dumps(document)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_saved_model_is_the_same_model(name, tmp_path):
    model, (rows, _) = fitted(name), wrists(seed=1)
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert (loaded.score(rows) == model.score(rows)).all()
    assert loaded.explain(rows[0]) == model.explain(rows[0])
    assert (loaded.rules, loaded.fingerprint) == (model.rules, model.fingerprint)


@given(recipe=st.dictionaries(texts, values, max_size=3))
def test_a_callers_mapping_comes_back_unchanged(recipe):
    model = replace(fitted("hybrid"), recipe=recipe, validation={"notes": ["a ] b", " [ "]})
    loaded = model_from_json(model.to_json())
    assert (loaded.recipe, loaded.validation) == (recipe, {"notes": ["a ] b", " [ "]})
    assert loaded.fingerprint != fitted("hybrid").fingerprint


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens(encoding, tmp_path):
    model = fitted("shrunk")
    text = json.dumps(json.loads(model.to_json()), indent="\t", sort_keys=True, ensure_ascii=False)
    (tmp_path / "model.json").write_text(text, encoding=encoding, newline="\r\n")
    assert load_model(tmp_path / "model.json") == model
    assert model_from_json("\ufeff" + text.replace('"version": 1', '"version": 1.0')) == model


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not whole JSON"),
        (b"FFF\0\xff\xfe\x01", "not whole JSON"),
        (b'{"format": "wristscan-model", "ver', "not whole JSON"),
        (b"[1, 2]", "not a wristscan model"),
        (b"[" * 200_000, "nested too deeply"),
        (b"[" + b"[]," * 400_000 + b"0]", "over 300,000 lists"),
        (b'{"format": "wristscan-model", "version": 2}', "version 2 model.*Update"),
        (b'{"format": "wristscan-model", "version": 1}', '"features" is missing'),
    ],
    ids=range(8),
)
def test_a_foreign_file_is_refused(content, message, tmp_path):
    (tmp_path / "other.json").write_bytes(content)
    with pytest.raises(ModelError, match=f"other.json .*{message}"):
        load_model(tmp_path / "other.json")


def test_a_missing_or_huge_file_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "none.json"):
        with pytest.raises(ModelError, match="no model file"):
            load_model(path)
    with (tmp_path / "video.seq").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ModelError, match="over 16 MB"):
        load_model(tmp_path / "video.seq")


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("shrunk", ("rules", "centres", 0), [1, 2], "rules.centres.* × 3 numbers"),
        ("shrunk", ("rules", "widths", 0, 0), 0, "rules.widths"),
        ("shrunk", ("rules", "coefficients", 0, 0), float("nan"), "rules.coefficients"),
        ("shrunk", ("rules", "coefficients", 0, 0), "1.5", "rules.coefficients"),
        ("shrunk", ("rules", "coefficients", 0, 0), 10**400, "rules.coefficients"),
        ("shrunk", ("rules", "logistic"), 1, "true or false"),
        ("shrunk", ("features", "high", 0), -5, "features.high"),
        ("shrunk", ("threshold",), 50, "threshold is 50"),
        ("shrunk", ("name",), "x" * 301, "300 characters"),
        ("shrunk", ("kind",), "gwo-fnn", "rules.n_sets"),
        ("shrunk", ("recipe",), json.loads('{"a":' * 40 + "1" + "}" * 40), "levels deep"),
        ("shrunk", ("validation",), {"auc": float("inf")}, "validation"),
        ("shrunk", ("training", "n_positive"), 41, "n_positive"),
        ("or", ("rules", "sets", 0, 0), 4, "rules.sets"),
        ("or", ("rules", "sets", 0, 0), 0.5, "whole numbers"),
        ("or", ("rules", "inputs"), [0, 0, 1], "rising order"),
        ("uni", ("rules", "identities", 0), 1, "rules.identities"),
    ],
    ids=range(17),
)
def test_damage_is_named(name, path, value, message):
    with pytest.raises(ModelError, match=f"is damaged.*{message}"):
        model_from_json(edited(name, path, value))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=300)
@given(name=st.sampled_from(["logged", "uni"]), value=values | st.floats(), data=st.data())
def test_any_edit_is_refused_or_leaves_a_working_model(name, value, data):
    part, path = json.loads(fitted(name).to_json()), []
    while isinstance(part, dict | list) and (not path or data.draw(st.integers(0, 4))):
        path.append(data.draw(st.sampled_from(list(part) if isinstance(part, dict) else [0, -1])))
        part = part[path[-1]]
    try:
        model = model_from_json(edited(name, path, value))
    except ModelError as error:
        assert len(str(error)) < 400
    else:
        assert np.isfinite(model.explain([0.3, 0.4, 3]).score)
        assert np.isfinite(model.score_surface(0, 1, points=3).scores).all()
        assert np.isfinite(interpret(model).similarity).all()


def test_names_from_a_file_cannot_steer_a_terminal():
    model = model_from_json(edited("shrunk", ("features", "labels", 0), "Std\x1b[2J\n\ud800"))
    assert model.rules[0].text.isprintable()


def test_a_model_that_could_not_be_read_back_leaves_the_old_file(tmp_path):
    fitted("shrunk").save(tmp_path / "model.json")
    with pytest.raises(ModelError, match=r"not saved.*300 characters"):
        replace(fitted("or"), name="x" * 301).save(tmp_path / "model.json")
    assert load_model(tmp_path / "model.json") == fitted("shrunk")
