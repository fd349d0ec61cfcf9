import numpy as np
import pytest
from scipy import stats

from wristscan.thermal.features import Recipe, cell_statistics, cut_cells
from wristscan.thermal.simulation import ScenarioError, Scene, cohort

from .pictures import wrist_strip


def test_a_cohort_is_balanced_and_a_larger_one_extends_it():
    children = cohort(40, seed=3)
    assert sum(child.injury == "fracture" for child in children) == 20
    assert cohort(10, seed=3) == children[:10]
    assert len({child.seed for child in children + cohort(40, seed=4)}) == 80


def test_an_empty_cohort_is_refused():
    with pytest.raises(ScenarioError, match="0 children"):
        cohort(0)


def test_a_cohort_covers_real_skin_and_its_injuries_overlap():
    children, rows = cohort(200, seed=0, frames=1), []
    for child in children:
        scene = Scene(child)
        strip = wrist_strip(scene.truth.wrists[child.injured], half_width=0.44, forearm=1.15)
        cells = cut_cells(scene.clean_c(0), strip & scene.skin_mask(child.injured), recipe=Recipe())
        assert cells.count >= 50
        features = cell_statistics(cells, reference_c=None)
        rows.append([features[name] for name in ("std", "iqr", "kurtosis")])
    rows = np.array(rows)
    assert (rows.min(axis=0) < (0.06, 0.08, 1.9)).all()
    assert (rows.max(axis=0) > (0.6, 0.9, 7)).all()
    fractured = np.array([child.injury == "fracture" for child in children])
    auc = stats.mannwhitneyu(rows[fractured, 0], rows[~fractured, 0]).statistic / 100**2
    assert 0.7 < auc < 0.85
