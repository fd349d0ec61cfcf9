import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats

from wristscan.thermal import ThermalError
from wristscan.thermal.features import LEVEL_FEATURES, Recipe, cell_statistics, cut_cells

SINGLE = Recipe("single-grid")


def skin_picture(seed, shape=(170, 120)):
    noise = np.random.default_rng(seed).standard_normal(shape)
    return (32 + 8 * ndimage.gaussian_filter(noise, 7)).astype(np.float32)


def box(top, left, height, width, shape=(170, 120)):
    mask = np.zeros(shape, bool)
    mask[top : top + height, left : left + width] = True
    return mask


def by_the_book(picture_c, usable, top, left, reference_c):
    """The paper's steps as plain loops, with SciPy's statistics."""
    means = [
        picture_c[y : y + 10, x : x + 10].mean(dtype=float) - reference_c
        for y in range(top, picture_c.shape[0] - 9, 10)
        for x in range(left, picture_c.shape[1] - 9, 10)
        if usable[y : y + 10, x : x + 10].all()
    ]
    warmest = np.sort(means)[-50:]
    low, high = np.percentile(warmest, [25, 75], method="hazen")
    return {
        "max": warmest.max(),
        "min": warmest.min(),
        "mean": warmest.mean(),
        "median": np.median(warmest),
        "mode": stats.mode(warmest.round(1)).mode,
        "std": warmest.std(ddof=1),
        "skewness": stats.skew(warmest),
        "kurtosis": stats.kurtosis(warmest, fisher=False),
        "iqr": high - low,
    }


@given(seed=st.integers(0, 10**6), top=st.integers(0, 25), left=st.integers(0, 25))
def test_single_grid_is_the_papers_method(seed, top, left):
    picture_c, usable = skin_picture(seed), box(top, left, 133, 87)
    usable[70:73, 50:52] = False
    found = cell_statistics(cut_cells(picture_c, usable, recipe=SINGLE), reference_c=31.4)
    assert found == pytest.approx(by_the_book(picture_c, usable, top, left, 31.4), abs=1e-7)


def test_default_is_the_mean_over_all_100_placements():
    picture_c, usable = skin_picture(1), box(12, 9, 140, 95)
    each = [by_the_book(picture_c, usable, y, x, 31.0) for y in range(10) for x in range(10)]
    expected = {name: np.mean([one[name] for one in each]) for name in each[0]}
    found = cell_statistics(cut_cells(picture_c, usable, recipe=Recipe()), reference_c=31.0)
    assert found == pytest.approx(expected, abs=1e-7)


def test_averaging_the_grid_steadies_iqr_under_small_slides():
    def variation(recipe, seed):
        regions = [box(15 + dy, 12 + dx, 130, 90) for dy in range(4) for dx in range(4)]
        cells = [cut_cells(skin_picture(seed), region, recipe=recipe) for region in regions]
        return stats.variation([cell_statistics(one, reference_c=0)["iqr"] for one in cells])

    averaged, single = ([variation(r, seed) for seed in range(6)] for r in (Recipe(), SINGLE))
    assert np.mean(averaged) < np.mean(single) / 2


@given(reference_c=st.floats(20, 40))
def test_the_other_wrist_changes_only_the_level_features(reference_c):
    cells = cut_cells(skin_picture(2), box(10, 10, 130, 90), recipe=Recipe())
    alone, compared = (cell_statistics(cells, reference_c=r) for r in (None, reference_c))
    assert set(compared) - set(alone) == LEVEL_FEATURES
    assert {name: compared[name] for name in alone} == pytest.approx(alone)


def test_a_pixel_without_a_temperature_costs_its_cell():
    picture_c = skin_picture(3)
    picture_c[25, 35] = np.nan
    cells = cut_cells(picture_c, box(10, 10, 100, 60), recipe=SINGLE)
    assert cells.count == 59
    assert [30, 20] not in cells.corners_xy.tolist()
    for (x, y), mean_c in zip(cells.corners_xy, cells.means_c, strict=True):
        assert mean_c == pytest.approx(picture_c[y : y + 10, x : x + 10].mean(dtype=float))


@pytest.mark.parametrize(("height", "width", "count"), [(70, 70, 49), (9, 100, 0), (0, 0, 0)])
def test_fewer_than_50_cells_give_no_statistics(height, width, count):
    cells = cut_cells(skin_picture(4), box(5, 5, height, width), recipe=SINGLE)
    assert cells.count == count
    assert cell_statistics(cells, reference_c=30) is None


def test_identical_cells_have_no_kurtosis():
    cells = cut_cells(np.full((170, 120), 32.1, np.float32), box(0, 0, 150, 100), recipe=Recipe())
    assert cell_statistics(cells, reference_c=None) is None


def test_a_recipe_survives_storage_and_a_foreign_one_is_refused():
    recipe = Recipe("single-grid", 88.5)
    assert Recipe.from_json(recipe.to_json()) == recipe
    for change in ({"cell_px": 8}, {"version": 2}, {"name": "hexagons"}, {"wrist_width_px": "9"}):
        with pytest.raises(ThermalError):
            Recipe.from_json(recipe.to_json() | change)
