"""Bare skin: the warm shapes, less whatever is worn on them."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..arrays import Mask
from .hems import find_hems, hem_rows, steps_c
from .neck import Neck
from .pixels import Pixels, quantile
from .silhouette import WARMEST, Silhouette
from .strip import STEPS, Strip

SHARP_RIM = 0.2  # share of the contrast that is lost within a pixel or two at an object's edge
SOFT_FALL = 0.5  # share of a fall that conduction allows within a tenth of the wrist's width
MAX_SKIN_DROP_C = 1.5  # bare skin is about as warm beyond a strap as before it
# In wrist widths.
SEARCHED_HALF_WIDTH = 0.35
THIN_BAND = 0.35


def bare_skin(silhouette: Silhouette, wrists: Sequence[Neck], shape: tuple[int, ...]) -> Mask:
    """Mark bare skin on a picture of the given shape."""
    skin = _without_tepid_shapes(silhouette, _with_cool_patches(silhouette), wrists)
    for wrist in wrists:
        strip = Strip(wrist.centre_xy, wrist.direction_xy, wrist.width_px, -5, 1.2, 1)
        strip_c = strip.read(silhouette.picture_c)
        if (chilled := _chilled(strip, strip_c, strip.cut(skin))).any():
            skin[strip.paste(chilled, skin.shape)] = 1
        if (worn := _worn(strip, strip_c)).any():
            skin[strip.paste(worn, skin.shape)] = 0
    # The high threshold leaves out the rim, whose pixels mix skin and table.
    return cv2.resize(cv2.blur(skin * np.uint8(255), (3, 3)), shape[::-1]) > 200


def _chilled(strip: Strip, strip_c: Pixels, skin: Pixels) -> Mask:
    """Mark a wrist that fades to the table's temperature with no hem: it is iced, but bare."""
    middle, near = np.abs(strip.aside) <= SEARCHED_HALF_WIDTH, strip.along > -1.5
    missing = near & (skin[:, middle].mean(axis=1) < 0.97)
    if missing[np.abs(strip.along) < 0.5].any():
        near_c = strip_c[np.ix_(near, middle)]
        gap = STEPS // 10
        steepest_c = quantile(np.abs(near_c[gap:] - near_c[:-gap]).max(axis=0))
        if steepest_c < SOFT_FALL * quantile(np.ptp(near_c, axis=0)):
            return missing[:, None] & (np.abs(strip.aside) < 0.47)
    return np.zeros(skin.shape, bool)


def _with_cool_patches(silhouette: Silhouette) -> Pixels:
    """Fill the holes that have a soft rim: a cool knuckle has one, and a ring or plaster not."""
    skin = silhouette.warm.copy()
    contours, tree = cv2.findContours(skin, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    rise_c = cv2.morphologyEx(silhouette.picture_c, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    for index, contour in enumerate(contours):
        if tree[0, index, 3] >= 0:
            x, y = contour[:, 0].astype(int).T
            rim_c = rise_c[y, x].mean()
            if rim_c < SHARP_RIM * (silhouette.skin_c - silhouette.table_c):
                cv2.fillPoly(skin, [contour], (1,))
    return skin


def _without_tepid_shapes(silhouette: Silhouette, warm: Pixels, wrists: Sequence[Neck]) -> Pixels:
    """Drop handprints and scraps of sleeve: shapes that are nowhere warm and belong to no wrist."""
    count, numbered = cv2.connectedComponents(warm, connectivity=4)
    labels = numbered.astype(np.intp)
    warm_c = silhouette.table_c + WARMEST * (silhouette.skin_c - silhouette.table_c)
    kept = np.bincount(labels[silhouette.picture_c > warm_c], minlength=count) > 0
    for wrist in wrists:
        axis_xy = wrist.centre_xy + wrist.width_px * np.outer([-1, 0, 0.5, 1], wrist.direction_xy)
        x, y = np.clip(axis_xy, 0, np.array(warm.shape[::-1]) - 1).astype(int).T
        kept[labels[y, x]] = True
    return warm & kept.take(labels)


def _worn(strip: Strip, strip_c: Pixels) -> Mask:
    """Mark what lies beyond a hem, toward the elbow, and is cooler than the skin before it."""
    step_c = steps_c(strip_c)
    middle = np.abs(strip.aside) <= SEARCHED_HALF_WIDTH
    worn = np.zeros(strip_c.shape, bool)
    for hem in find_hems(step_c, middle & (strip.along < 0.7)[:, None]):
        beyond = (hem_rows(hem, step_c) - np.arange(len(hem))[:, None]) / STEPS
        crossed = np.s_[:, np.flatnonzero(hem.any(axis=0))]
        skin_c, cover_c, further_c = (
            quantile(strip_c[crossed][np.abs(beyond[crossed] - distance) <= spread])
            for distance, spread in ((-0.1, 0.05), (0.05, 0.03), (THIN_BAND, 0.1))
        )
        drop_c = skin_c - cover_c
        is_thin = further_c > max(skin_c - MAX_SKIN_DROP_C, cover_c + drop_c / 3)
        reach = THIN_BAND if is_thin else np.inf
        cooler = strip_c < skin_c - min(drop_c / 3, MAX_SKIN_DROP_C)
        worn |= cooler & (beyond > -0.08) & (beyond < reach)
    return worn
