import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.app import planted
from wristscan.app import report_layout
from wristscan.app.errors import InputError
from wristscan.app.exam_model import RESEARCH_USE
from wristscan.app.report import write_report
from wristscan.app.report_page import Page
from wristscan.app.scoring import examine
from wristscan.app.version import VERSION

VALIDATION = {
    "sensitivity": {"value": 0.84, "low": 0.6, "high": 0.97},
    "specificity": {"value": 0.71, "low": 0.48, "high": 0.89},
}


def text_of(path):
    (page,) = pypdf.PdfReader(path).pages
    return page.extract_text().replace("-\n", "-").replace("\n", " ")


@pytest.fixture(scope="module")
def report(qapp, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "Jane Doe.pdf"

    def write(exam, **options):
        write_report(exam, path, **options)
        return text_of(path)

    write.path = path
    return write


def test_report_holds_the_whole_exam_as_text(report):
    exam = planted.exam()
    text = report(exam, study_id="WS-0042")
    for words in (
        "WS-0042",
        "the child's LEFT",
        "LEFT · INJURED",
        "RIGHT",
        f"Demonstration score {exam.score:.2f}",
        "trained on simulated wrists",
        f"Spread {exam.spread.low:.2f} to {exam.spread.high:.2f}",
        f"Std {exam.features['std']:.3f} °C",
        f"IQR {exam.features['iqr']:.3f} °C",
        f"Kurtosis {exam.features['kurtosis']:.2f}",
        f"Injured less other +{exam.difference_c:.2f} °C",
        "Frames kept 288 of 300 297 of 300",
        "Emissivity 0.97 (file: 0.95)",
        "Planted anfis",
        exam.model.fingerprint[:16],
        f"wristscan {VERSION}",
        RESEARCH_USE,
        exam.explanation.summary,
    ):
        assert words in text
    places = [text.index(f"If {rule.text}") for rule in exam.explanation.rules[:5]]
    assert places == sorted(places)
    assert "study threshold" not in text
    page = pypdf.PdfReader(report.path).pages[0]
    assert (page.mediabox.width, page.mediabox.height) == (595, 842)
    assert (640, 480) in [image.image.size for image in page.images]


def test_nothing_but_the_page_identifies_the_child_or_the_user(report):
    report(planted.exam(), study_id="WS-0042")
    reader = pypdf.PdfReader(report.path)
    hidden = f"{reader.metadata} {reader.xmp_metadata.stream.get_data()}"
    assert not reader.metadata.author
    assert "WS-0042" not in hidden
    for secret in ("Jane", str(report.path.parent)):
        assert secret not in hidden + text_of(report.path)


def test_xray_model_gives_its_side_and_validation(report):
    text = report(planted.exam(trained_on="xray", validation=VALIDATION, threshold=0.99))
    assert "Below the study threshold of 0.99." in text
    assert "sensitivity 84% (95% interval 60% to 97%)" in text
    assert "specificity 71% (95% interval 48% to 89%)" in text
    assert "demonstration" not in text.lower()


def test_the_ends_of_the_pushes_are_never_cut_short(report):
    text = report(planted.exam(class_labels=("no fracture seen", "fracture")))
    assert "← no fracture seen" in text
    assert "fracture →" in text


def test_a_weak_or_missing_validation_is_named_beside_the_score(report):
    weak = VALIDATION | {"warnings": ["No better than chance.", "A lesser point."]}
    assert "warns: “No better than chance.”" in report(
        planted.exam(trained_on="xray", validation=weak)
    )
    assert "warns" not in report(planted.exam(trained_on="xray", validation=VALIDATION))
    assert "no validation" in report(planted.exam(trained_on="xray", validation=None))


def test_a_score_that_rounds_up_to_the_threshold_is_explained(report):
    score = planted.exam().score
    assert "just below" in report(planted.exam(threshold=score + 1e-9))
    assert "just below" not in report(planted.exam(threshold=score - 1e-9))


def test_blinded_report_does_not_depend_on_the_score(report):
    exam = planted.exam(trained_on="xray", validation=VALIDATION)
    other = replace(
        exam,
        explanation=exam.model.explain(exam.model.sample_rows[0]),
        spread=replace(exam.spread, shifts=(0.01, 0.02)),
    )
    drawn = []
    for each in (exam, other):
        text = report(each, blinded=True)
        drawn.append(pypdf.PdfReader(report.path).pages[0].get_contents().get_data())
    assert drawn[0] == drawn[1]
    assert "Blinded" in text
    assert "Frames kept" in text


@pytest.mark.parametrize("blinded", [False, True])
@pytest.mark.parametrize("fault", ["one wrist", "no wrist", "cold", "nothing measured"])
def test_no_result_gives_the_reason_and_remedy_and_no_score(report, fault, blinded):
    whole = planted.view()
    view = {
        "one wrist": planted.view("right"),
        "no wrist": replace(whole, limbs=()),
        "cold": replace(whole, picture_c=whole.picture_c - 9),
        "nothing measured": replace(whole, picture_c=whole.picture_c * float("nan")),
    }[fault]
    exam = examine([view], "left", model=planted.model())
    text = report(exam, blinded=blinded)
    assert f"No result {exam.no_result.reason} What to do: {exam.no_result.remedy}" in text
    assert "Demonstration score" not in text
    assert RESEARCH_USE in text


def test_two_files_are_each_named_and_described(report):
    still = planted.view("right", frames=1)
    export = replace(still.info, conditions_used=None, conditions_in_file=None, recorded_at=None)
    text = report(planted.exam(views=[planted.view("left"), replace(still, info=export)]))
    assert "Left wrist: average of the frames kept" in text
    assert "Right wrist: single still" in text
    assert "Frames kept 288 of 300 one still" in text
    assert "Right wrist: Temperatures as exported" in text


def test_weak_rules_are_summed_and_gwo_rules_are_labelled_by_their_cases(report):
    exam = planted.exam("gwo")
    text = report(exam)
    best = exam.explanation.rules[0]
    assert f"If {best.text} (cases lean to {best.label})" in text
    assert f"The other {64 - text.count('(cases lean')} rules together" in text


@pytest.mark.parametrize("words", ["<b>A&amp;B</b>", "(a\\b) %s {0}", "Łódź-Ж/1:2", "x" * 100])
def test_users_words_stay_as_typed(report, words):
    text = report(planted.exam(name=words), study_id=words)
    assert text.replace(" ", "").count(words.replace(" ", "")) == 2


@settings(max_examples=15)
@given(st.text(st.characters(), max_size=300))
def test_any_study_id_leaves_the_rest_of_the_page_alone(report, study_id):
    assert RESEARCH_USE in report(planted.exam(), study_id=study_id)


@pytest.mark.parametrize("kind", planted.KINDS)
def test_the_fullest_report_ends_above_its_footer(report, kind):
    long = "Wide WWW words " * 500
    warnings = [f"Warning {number}: {long}" for number in range(200)]
    views = [planted.view("left", warnings=warnings), planted.view("right", frames=1)]
    views = [
        replace(view, info=replace(view.info, camera=f"{number}{long}"))
        for number, view in enumerate(views)
    ]
    views[1] = replace(views[1], info=replace(views[1].info, conditions_used=None))
    labels = (long,) * len(planted.model(kind).feature_names)
    weak = VALIDATION | {"warnings": [long]}
    exam = planted.exam(
        kind, views, name=long, feature_labels=labels, trained_on="xray", validation=weak
    )
    text = report(exam, study_id=long)
    assert f"And {200 - text.count('Warning ')} more" in text
    plan = report_layout._fit(report_layout._Plan(exam, long, False))
    assert report_layout._write(Page(), plan) <= report_layout._FOOTER_Y - 4


def test_failure_leaves_the_earlier_report_whole(report, monkeypatch):
    before = report(planted.exam(), study_id="first")
    monkeypatch.setattr(report_layout, "_write_measurements", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        report(planted.exam(), study_id="second")
    assert text_of(report.path) == before
    assert list(report.path.parent.iterdir()) == [report.path]


def test_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        write_report(planted.exam(), tmp_path / "none" / "report.pdf")


def test_same_from_a_worker_thread_and_from_a_machine_with_no_screen_or_fonts(report, tmp_path):
    with ThreadPoolExecutor(1) as worker:
        expected = worker.submit(report, planted.exam(), study_id="WS-1").result()
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    script = """
import sys
from tests.app import planted
from wristscan.app.report import write_report
write_report(planted.exam(), sys.argv[1], study_id="WS-1")
write_report(planted.exam(), sys.argv[2], study_id="中-1")
"""
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    bare = {name: value for name, value in os.environ.items() if name not in unset}
    subprocess.run(
        [sys.executable, "-c", script, tmp_path / "a.pdf", tmp_path / "b.pdf"],
        env=bare | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")},
        cwd=Path(__file__).parents[2],
        check=True,
    )
    assert text_of(tmp_path / "a.pdf") == expected
    if sys.platform == "linux":
        assert "[U+4E2D]-1" in text_of(tmp_path / "b.pdf")
