"""Bare skin: the warm shapes, less whatever is worn on them."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..arrays import Mask
from .hems import find_hems, hem_rows, steps_c
from .neck import Neck
from .pixels import Pixels, quantile
from .silhouette import MIN_CONTRAST_C, WARMEST, Silhouette, outlined
from .strip import STEPS, Strip

SHARP_RIM = 0.2  # share of the contrast that is lost within a pixel or two at an object's edge
SOFT_FALL = 0.5  # share of a fall that conduction allows within a tenth of the wrist's width
MIN_HAND_STEP = 0.12  # share of the contrast; the back of a hand has more relief than a wrist
MAX_SKIN_DROP_C = 1.5  # bare skin is about as warm beyond a strap as before it
# In wrist widths.
SEARCHED_HALF_WIDTH = 0.35
THIN_BAND = 0.35
CARPUS = 0.7
KNUCKLES = 1.6  # where a splint or a cast ends


def bare_skin(silhouette: Silhouette, wrists: Sequence[Neck], shape: tuple[int, ...]) -> Mask:
    """Mark bare skin on a picture of the given shape."""
    silhouette = _against_nearest_table(silhouette, wrists)
    skin = _without_tepid_shapes(silhouette, _with_cool_patches(silhouette), wrists)
    for wrist in wrists:
        strip = Strip(wrist.centre_xy, wrist.direction_xy, wrist.width_px, -5, KNUCKLES + 0.3, 1)
        strip_c = strip.read(silhouette.picture_c)
        if (chilled := _chilled(strip, strip_c, strip.cut(skin))).any():
            skin[strip.paste(chilled, skin.shape)] = 1
        if (worn := _worn(strip, strip_c, silhouette.skin_c - silhouette.table_c)).any():
            skin[strip.paste(worn, skin.shape)] = 0
    # The high threshold leaves out the rim, whose pixels mix skin and table.
    return cv2.resize(cv2.blur(skin * np.uint8(255), (3, 3)), shape[::-1]) > 200


def _against_nearest_table(silhouette: Silhouette, wrists: Sequence[Neck]) -> Silhouette:
    """Outline the limbs afresh where a tepid stretch of table beside a wrist passed for skin."""
    table_c = silhouette.table_c
    for wrist in wrists:
        strip = Strip(wrist.centre_xy, wrist.direction_xy, wrist.width_px, -0.2, 0.2, 0.8)
        warm, strip_c = strip.cut(silhouette.warm), strip.read(silhouette.picture_c)
        wrist_c = quantile(strip_c[:, np.abs(strip.aside) < 0.3])
        for edge in 0, -1:
            beside_c = quantile(strip_c[:, edge])
            if warm[:, edge].mean() > 0.5 and wrist_c - beside_c > MIN_CONTRAST_C:
                table_c = max(table_c, beside_c)
    if not silhouette.table_c < table_c < silhouette.skin_c - MIN_CONTRAST_C:
        return silhouette
    return outlined(silhouette.picture_c, table_c, silhouette.skin_c)


def _chilled(strip: Strip, strip_c: Pixels, skin: Pixels) -> Mask:
    """Mark a wrist that fades to the table's temperature with no hem: it is iced, but bare."""
    middle = np.abs(strip.aside) <= SEARCHED_HALF_WIDTH
    near = (strip.along > -1.5) & (strip.along <= 1.2)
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


def _worn(strip: Strip, strip_c: Pixels, contrast_c: float) -> Mask:
    """Mark what lies beyond a hem, toward the elbow, and is cooler than the skin before it."""
    step_c = steps_c(strip_c)
    middle = np.abs(strip.aside) <= SEARCHED_HALF_WIDTH
    worn = np.zeros(strip_c.shape, bool)
    along = strip.along[:, None]
    searched = (along < CARPUS) | ((along < KNUCKLES) & (step_c > MIN_HAND_STEP * contrast_c))
    for hem in find_hems(step_c, middle & searched):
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
