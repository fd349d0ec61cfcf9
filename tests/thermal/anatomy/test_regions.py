import numpy as np
import pytest

from wristscan.thermal.anatomy import find_anatomy, find_covering, propose_regions
from wristscan.thermal.region import Region

from .pictures import POSES, cell_counts, nearest, real_hands, simulated, viewed


def proposed(picture_c, knowns):
    """Give the skin, and the region of each known wrist."""
    anatomy = find_anatomy(picture_c)
    regions = propose_regions(anatomy.skin, anatomy.wrists)
    by_wrist = dict(zip(anatomy.wrists, regions, strict=True))
    return anatomy.skin, [by_wrist[nearest(known, anatomy.wrists)] for known in knowns]


def box(known, aside, along):
    """Draw a box between two pairs of limits, in wrist widths from a wrist's centre."""
    (dx, dy), (left, right), (first, last) = known.direction_xy, aside, along
    corners = np.array([(left, first), (right, first), (right, last), (left, last)])
    return Region.from_points(known.centre_xy + known.width_px * corners @ [[-dy, dx], [dx, dy]])


@pytest.mark.parametrize("angle_deg", [0, 45, 200])
@pytest.mark.parametrize("pose", POSES)
def test_a_proposed_region_is_on_bare_skin_and_holds_50_cells(pose, angle_deg):
    picture_c, knowns = simulated(angle_deg + len(pose), angle_deg=angle_deg, **POSES[pose])
    skin, regions = proposed(picture_c, knowns)
    for known, region in zip(knowns, regions, strict=True):
        inside = region.mask(skin.shape)
        assert inside[round(known.centre_xy[1]), round(known.centre_xy[0])]
        assert skin[inside].mean() > 0.97
        assert np.percentile(cell_counts(skin, region), 5) >= 50
        assert not find_covering(picture_c, skin, region)


def test_regions_match_on_both_sides_even_where_one_forearm_is_cut_short():
    picture_c, knowns = simulated(1, angle_deg=0, wrist_width_px=85, table_c=22)
    x, y = (round(value) for value in knowns[0].centre_xy)
    picture_c[: y - 55, max(x - 130, 0) : x + 75] = 22
    _, regions = proposed(picture_c, knowns)
    first, second = (
        (region.points_xy - known.centre_xy) @ known.direction_xy / known.width_px
        for known, region in zip(knowns, regions, strict=True)
    )
    assert first.min() > -0.65
    assert first == pytest.approx(second, abs=0.12)


def test_a_large_wrist_gets_the_distal_forearm_and_carpus_only():
    picture_c, (known,) = simulated(2, hands="left", angle_deg=0, wrist_width_px=110)
    _, (region,) = proposed(picture_c, [known])
    along = (region.points_xy - known.centre_xy) @ known.direction_xy / known.width_px
    assert (along.min(), along.max()) == pytest.approx((-0.85, 0.55), abs=0.15)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("fault", ["watch", "band", "splint"])
def test_a_covering_on_the_wrist_is_reported_and_not_dodged(fault, seed):
    picture_c, knowns = simulated(seed, fault=fault)
    skin, regions = proposed(picture_c, knowns)
    found = [find_covering(picture_c, skin, region) for region in regions]
    assert found == [known.covered for known in knowns]


@pytest.mark.parametrize("seed", range(4))
def test_a_region_dragged_over_a_cuff_is_covered(seed):
    picture_c, knowns = simulated(seed, angle_deg=0, sleeves=True, wrist_width_px=70)
    skin = find_anatomy(picture_c).skin
    assert find_covering(picture_c, skin, box(knowns[0], (-0.4, 0.4), (-2.2, -0.6)))


@pytest.mark.parametrize("aside", [(-0.9, 0.2), (-0.1, 1.0), (-0.8, 0.8), (0.9, 1.3)])
@pytest.mark.parametrize("seed", range(3))
def test_the_table_beside_the_limb_is_no_covering(seed, aside):
    picture_c, (known,) = simulated(seed, hands="left")
    skin = find_anatomy(picture_c).skin
    assert not find_covering(picture_c, skin, box(known, aside, (-0.9, 0.2)))


@pytest.mark.parametrize("seed", range(6))
def test_strong_veins_and_a_fracture_are_no_covering(seed):
    picture_c, knowns = simulated(seed, veins_k=1.5, injury="fracture")
    skin, regions = proposed(picture_c, knowns)
    assert not any(find_covering(picture_c, skin, region) for region in regions)


def test_a_faint_thread_is_found_even_where_the_skin_mask_has_missed_it():
    picture_c, (known,) = simulated(1, hands="left", angle_deg=20)
    skin, (region,) = proposed(picture_c, [known])
    thread = box(known, (-0.6, 0.6), (-0.33, -0.27)).mask(skin.shape)
    assert find_covering(picture_c - np.float32(0.7) * thread, skin, region)


@pytest.mark.parametrize(
    "corners",
    [
        [(-90, -90), (-50, -90), (-50, -40)],
        [(900, 100), (990, 100), (990, 900)],
        [(5, 470), (5, 470), (5, 470)],
        [(-9000, -9000), (9000, -9000), (0, 9000)],
    ],
)
def test_an_odd_outline_does_no_harm(corners):
    picture_c, _ = simulated(1, hands="left", angle_deg=0, finger_spread=0)
    assert not find_covering(picture_c, find_anatomy(picture_c).skin, Region.from_points(corners))


@pytest.mark.parametrize("angle_deg", [0, 45, 132, 240])
def test_real_wrists_are_scorable_unless_something_lies_on_them(samples, angle_deg):
    for name, hands in real_hands(samples).items():
        picture_c, knowns = viewed(*hands, angle_deg)
        skin, regions = proposed(picture_c, knowns)
        for known, region in zip(knowns, regions, strict=True):
            assert find_covering(picture_c, skin, region) == known.covered, name
            assert known.covered or cell_counts(skin, region).min() >= 50, name
