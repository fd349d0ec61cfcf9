import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.app import planted
from wristscan.app.pushes import add_up, figure, share_text


@pytest.mark.parametrize("kind", ["anfis", "published", "gwo", "gwo-1024"])
@given(case=st.integers(0, 79), most_rows=st.sampled_from([4, 10, None]))
def test_pushes_add_up_to_the_score_and_keep_their_proportions(kind, case, most_rows):
    model = planted.model(kind)
    explanation = model.explain(model.sample_rows[case])
    pushes = add_up(model, explanation, most_rows)
    steps = np.diff(pushes.totals)

    contributions = [rule.contribution for rule in explanation.rules]
    shown = len(pushes.rules)
    expected = np.array(contributions[:shown] + [sum(contributions[shown:])] * bool(pushes.others))
    factor = steps @ expected / (expected @ expected)
    assert factor > 0
    np.testing.assert_allclose(steps, factor * expected, atol=1e-9)

    printed = [float(pushes.push_text(row).replace("−", "-")) for row in range(pushes.rows)]
    total = round(pushes.start, pushes.decimals) + sum(printed)
    assert total == pytest.approx(round(explanation.score, pushes.decimals))
    np.testing.assert_allclose(printed[:shown], steps[:shown], atol=10.0**-pushes.decimals)
    assert (steps * printed >= 0)[:shown].all()
    assert sum(map(pushes.firing, range(pushes.rows))) == pytest.approx(1)
    assert all(0 <= pushes.along(total) <= 1 for total in pushes.totals)


@given(case=st.integers(0, 79))
def test_a_rule_reads_the_same_in_a_short_list_and_a_long_one(case):
    explanation = planted.model().explain(planted.model().sample_rows[case])
    short, long = (add_up(planted.model(), explanation, rows) for rows in (5, 10))
    assert [short.push_text(row) for row in range(4)] == [long.push_text(row) for row in range(4)]


def test_an_anfis_starts_at_its_threshold():
    exam = planted.exam(threshold=0.3)
    assert add_up(exam.model, exam.explanation).start == pytest.approx(0.3)


def test_numbers_as_written():
    assert [figure(value) for value in (-0.001, -0.126, 1)] == ["0.00", "−0.13", "1.00"]
    shares = (0.344, 0.0031, 0.00042, 1e-9)
    assert [share_text(share) for share in shares] == ["0.34", "0.003", "0.0004", "0"]
