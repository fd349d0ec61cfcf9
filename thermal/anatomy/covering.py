"""Whether a watch, band, sleeve or splint lies in a region."""

import cv2
import numpy as np

from ..arrays import Floats, Image, Mask
from ..region import Region
from .hems import find_hems, steps_c
from .outline import across, unit
from .pixels import Pixels, disc, quantile, sample, without_gaps
from .strip import STEPS, Strip

SURROUNDINGS = 3.5  # the side of the square that is looked at, over the region's longer side
CROP_PX = 160  # that square is thinned to this size
MIN_SHARE = 0.03  # of the region
MIN_PART = 0.08  # of the region, for each of the two parts that a covering cuts its skin into
MOSTLY = 0.35  # of the region: more than a careless outline spills
MIN_CUFF = 0.18  # of the region, for a cuff that is as cool as the table
# A limb warms the table by up to these shares of their contrast, beside it and further off.
NEAR_HALO = 0.35
FAR_HALO = 0.15
PLASTER_SPAN = 0.25  # wrist widths
MIN_PLASTER_DIP_C = 0.8


def find_covering(picture_c: Image, skin: Mask, region: Region) -> bool:
    """Tell whether something worn lies in a region. Table beside the limb is no covering."""
    points_xy = region.points_xy
    low_xy, high_xy = points_xy.min(axis=0), points_xy.max(axis=0)
    side_px = max(SURROUNDINGS * (high_xy - low_xy).max(), min(skin.shape) / 2)
    left, top = np.maximum((low_xy + high_xy - side_px) / 2, 0).astype(int)
    right, bottom = np.maximum((low_xy + high_xy + side_px) / 2, 0).astype(int)
    window = np.s_[top:bottom, left:right]
    crop_c = picture_c[window]
    if min(crop_c.shape) < 8:
        return False
    measured = np.isfinite(crop_c)
    inside = region.moved(-left, -top).mask(crop_c.shape)
    # Saturated or dead pixels hide nothing.
    bare = skin[window] | (inside & ~measured)
    if not inside.any() or not bare.any():
        return False
    crop_c = without_gaps(crop_c)
    every = np.s_[:: 1 + max(crop_c.shape) // CROP_PX]
    small: list[Pixels] = [pixels[every, every].copy() for pixels in (crop_c, bare, inside)]
    return _hides_skin(*small) or _has_hem(crop_c, bare, inside)


def limb_width_px(skin: Mask, region: Region) -> float | None:
    """Measure the limb across the middle of a region; None where the region holds no skin."""
    bare = region.mask(skin.shape) & skin
    return _cross_section(skin, _middle_xy(bare))[2] if bare.any() else None


def _hides_skin(picture_c: Pixels, skin: Mask, inside: Mask) -> bool:
    """Tell whether the part of a region that is not skin is more than the table round the limb."""
    area = np.count_nonzero(inside)
    hidden, bare = inside & ~skin, inside & skin
    clear = cv2.dilate(skin.view(np.uint8), disc(1)) == 0  # of the blur at the limb's edge
    if not (skin.any() and clear.any()) or np.count_nonzero(hidden) <= MIN_SHARE * area:
        return False
    skin_c = quantile(picture_c[skin])
    if np.count_nonzero(bare) < MIN_PART * area:
        return _is_an_object(picture_c, clear, hidden, skin_c)

    _, _, stats, _ = cv2.connectedComponentsWithStats(bare.view(np.uint8))
    if np.count_nonzero(stats[1:, cv2.CC_STAT_AREA] > MIN_PART * area) > 1:
        return True
    radius_px = max(round(0.2 * np.count_nonzero(bare) ** 0.5), 1)
    if np.count_nonzero(hidden & _closed(bare, radius_px)) > MIN_SHARE * area:
        return True
    if np.count_nonzero(hidden) > MOSTLY * area and _is_an_object(picture_c, clear, hidden, skin_c):
        return True
    # The skin ends in the region. That is a cuff if it ends crosswise, and else the limb's side.
    nearby = cv2.dilate(skin.view(np.uint8), np.ones((2 * radius_px + 5,) * 2)) > 0
    table_c = quantile(picture_c[clear & nearby], 0.4)
    tepid = clear & (picture_c > table_c + NEAR_HALO * (skin_c - table_c))
    unlike_table = np.count_nonzero(hidden & tepid) > MIN_SHARE * area
    if not unlike_table and np.count_nonzero(hidden) < MIN_CUFF * area:
        return False
    _, _, stats, middles_xy = cv2.connectedComponentsWithStats(hidden.view(np.uint8))
    outward_xy = unit(middles_xy[1 + stats[1:, cv2.CC_STAT_AREA].argmax()] - _middle_xy(bare))
    # Closing the gaps between the fingers makes a hand longer than it is broad.
    mitten = _closed(skin, radius_px).view(np.uint8)
    ahead, behind = _reaches_px(
        mitten, _middle_xy(bare), np.array([outward_xy, across(outward_xy)])
    )
    crosswise_px, lengthwise_px = (ahead + behind)[::-1]
    return bool(lengthwise_px > crosswise_px)


def _is_an_object(picture_c: Pixels, clear: Mask, hidden: Mask, skin_c: float) -> bool:
    """A splint is warmer than the table and has edges of its own; a limb's halo has none."""
    table_c = quantile(picture_c[clear], 0.3)
    least_c = FAR_HALO * (skin_c - table_c)
    if not quantile(picture_c[hidden & clear]) > table_c + least_c:
        return False
    side_px = np.count_nonzero(hidden) ** 0.5
    around = cv2.dilate(hidden.view(np.uint8), np.ones((2 * round(side_px / 4) + 1,) * 2)) > 0
    away = cv2.erode(clear.view(np.uint8), disc(2)) > 0
    rise_c = cv2.morphologyEx(picture_c, cv2.MORPH_GRADIENT, disc(1))
    return bool(np.count_nonzero(around & away & (rise_c > 0.7 * least_c)) > 2 * side_px)


def _closed(mask: Mask, radius_px: int) -> Mask:
    """Fill narrow gaps, but not the one between a limb and the frame."""
    padded = np.pad(mask, radius_px + 1).view(np.uint8)
    inner = np.s_[radius_px + 1 : -radius_px - 1]
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, disc(radius_px))[inner, inner] > 0


def _middle_xy(mask: Mask) -> Floats:
    moments = cv2.moments(mask.view(np.uint8), True)
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


def _has_hem(picture_c: Pixels, skin: Mask, inside: Mask) -> bool:
    """Look for the edge of something nearly as warm as the skin, such as a thin bracelet."""
    area = np.count_nonzero(inside & skin)
    if not area:
        return False
    centre_xy, direction_xy, width_px = _cross_section(skin, _middle_xy(inside & skin))
    if width_px < 0.3 * area**0.5:
        return False
    strip = Strip(centre_xy, direction_xy, width_px, -2, 2, 0.8)
    strip_c = strip.read(picture_c)
    step_c = steps_c(strip_c)
    # The limb's own edge is sharp too, so keep to skin that has skin on both sides of it.
    bare = cv2.morphologyEx(strip.cut(skin).view(np.uint8), cv2.MORPH_CLOSE, np.ones((21, 1)))
    searched = cv2.erode(bare, disc(STEPS // 10)) > 0
    region = strip.cut(inside)
    # A plaster's hems are short, but unlike a hot spot's flanks they border a cool dip.
    dip_c = cv2.morphologyEx(strip_c, cv2.MORPH_BLACKHAT, np.ones((STEPS + 1, 1), np.uint8))
    by_dip = cv2.dilate(dip_c, np.ones((7, 1), np.uint8)) > MIN_PLASTER_DIP_C
    return any(
        np.count_nonzero((hem & region).any(axis=0)) >= PLASTER_SPAN * STEPS
        for sign in (1, -1)
        for hem in find_hems(sign * step_c, searched)
        + find_hems(sign * step_c, searched & by_dip, span=PLASTER_SPAN)
    )


def _cross_section(skin: Mask, point_xy: Floats) -> tuple[Floats, Floats, float]:
    """Give the middle, the normal and the length of the shortest way over the limb at a point."""
    angles = np.linspace(0, np.pi, 24, endpoint=False)
    rays_xy = np.column_stack([np.cos(angles), np.sin(angles)])
    ahead_px, behind_px = _reaches_px(skin.view(np.uint8), point_xy, rays_xy)
    chords_px = ahead_px + behind_px
    # A palm is about as wide every way, so prefer the way that is square to a long chord.
    lengths_px = np.minimum(np.roll(chords_px, len(angles) // 2), 3 * chords_px.min())
    best = int(np.argmin(chords_px - 0.2 * lengths_px))
    middle_xy = point_xy + rays_xy[best] * (ahead_px[best] - behind_px[best]) / 2
    return middle_xy, across(rays_xy[best]), float(ahead_px[best] + behind_px[best])


def _reaches_px(skin: Pixels, point_xy: Floats, rays_xy: Floats) -> Floats:
    """Measure how far the skin runs from a point along each ray, and against it: (2, rays)."""
    radii_px = np.linspace(0, max(skin.shape) / 2, 160)
    both_xy = np.concatenate([rays_xy, -rays_xy])
    on_skin = sample(skin, point_xy + both_xy[:, None] * radii_px[:, None])
    # Step over short gaps, so that a band does not pass for the limb's edge.
    on_skin = cv2.morphologyEx(on_skin, cv2.MORPH_CLOSE, np.ones((1, 11)))
    return (np.cumprod(on_skin, axis=1).sum(axis=1) * radii_px[1]).reshape(2, -1)
