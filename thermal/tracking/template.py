"""Inverse-compositional Lucas-Kanade on a few telling pixels of one limb."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Floats, Image, Mask, Point
from ..average import pose_matrix

POSE_PIXELS = 2000
BLUR_PIXELS = 1000
WATCH_STEP_PX = 6  # spacing of the pixels that watch for something passing in front
SKIN_TOLERANCE_C = 0.3
TABLE_TOLERANCE_C = 2.5  # the table slides past a moving limb, so only a warm body counts
TABLE_TO_NOISE = 30  # a limb slides over a table uneven by about 1 K, thirty times the noise
OUTLINE_BLUR_PX = 2.0
SETTLED_PX = 0.03
MAX_STEPS = 10
MIN_VISIBLE_SHARE = 0.6
# The limb is lost when the misfit is this share of its contrast, or more than a pixel's slip.
LOST_SHARE = 0.6
LOST_PX = 1.0


@dataclass(frozen=True, eq=False)
class Match:
    """How one frame compares with the template, once aligned."""

    pose: Floats  # as in ``Limb.poses``
    level_c: float  # how much warmer the frame is
    misfit_c: float  # RMS of what no shift, turn, level step or blur explains
    blur_px2: (
        Floats  # (xx, xy, yy) covariance of the blur that the frame has and the template lacks
    )
    changed_share: float  # of the watching pixels


class Template:
    """The pixels of the reference that pin a limb's pose, prepared once.

    ``area`` is where they may be taken from. ``skin`` and ``table`` mark the pixels that watch.
    """

    def __init__(
        self, picture_c: Image, pivot_xy: Point, area: Mask, skin: Mask, table: Mask
    ) -> None:
        self.pivot_xy = pivot_xy
        left, top, width, height = cv2.boundingRect((area | table).view(np.uint8))
        margin = 6
        left, top = max(left - margin, 0), max(top - margin, 0)
        box = np.s_[top : top + height + 2 * margin, left : left + width + 2 * margin]
        crop_c = picture_c[box]
        smooth_c = cv2.GaussianBlur(crop_c, (9, 9), 1.4)
        slope_x, slope_y = (cv2.Sobel(smooth_c, -1, *d, scale=1 / 8) for d in ((1, 0), (0, 1)))
        sound = np.isfinite(slope_x + slope_y)
        sound[:3], sound[-3:], sound[:, :3], sound[:, -3:] = False, False, False, False
        grid = np.zeros_like(sound)
        grid[::WATCH_STEP_PX, ::WATCH_STEP_PX] = True

        # The outline's pixels are partly table, which does not move along. They get little say in
        # the pose, but show a smear best.
        table_share = 1 - cv2.GaussianBlur(skin[box].astype(np.float32), (0, 0), OUTLINE_BLUR_PX)
        trust = 1 / np.sqrt(1 + (TABLE_TO_NOISE * table_share) ** 2)
        allowed = area[box] & sound
        for_pose = _telling_pixels(slope_x * trust, slope_y * trust, allowed, POSE_PIXELS)
        for_blur = _telling_pixels(slope_x, slope_y, allowed & ~for_pose, BLUR_PIXELS)
        telling = np.flatnonzero(for_pose | for_blur)
        inner_skin = cv2.erode(skin[box].view(np.uint8), np.ones((11, 11), np.uint8)).view(bool)
        on_skin = np.flatnonzero(inner_skin & area[box] & sound & grid)
        on_table = np.flatnonzero(table[box] & sound & grid)
        pixels = np.concatenate([telling, on_skin, on_table])
        self._watch_from, self._fitted = len(telling), len(telling) + len(on_skin)
        rows, cols = np.divmod(pixels, crop_c.shape[1])
        points_xy = np.column_stack([cols + left, rows + top])
        self._points_xy = points_xy.astype(np.float32)[None]
        self._values_c = crop_c[rows, cols]
        slope = np.hypot(slope_x[rows, cols], slope_y[rows, cols])
        self._tolerance_c = np.concatenate(
            [
                SKIN_TOLERANCE_C + slope[self._watch_from : self._fitted],
                np.full(len(on_table), TABLE_TOLERANCE_C, np.float32),
            ]
        )

        fitted = np.s_[: self._fitted]
        self.reach_px = self.slope_c_per_px = 0.0
        self.is_trackable = self._fitted >= 50 and bool(slope[fitted].max() > 0)
        if not self.is_trackable:
            return
        arms_xy = points_xy[fitted] - pivot_xy
        self.reach_px = float(np.sqrt((arms_xy**2).sum(axis=1).mean()))
        limb_share = np.maximum(1 - table_share[rows[fitted], cols[fitted]], 0.1)
        self._misfit_weights = limb_share**4 / (limb_share**4).sum()
        self.slope_c_per_px = math.sqrt(slope[fitted] ** 2 @ self._misfit_weights)
        self._lost_c = min(
            LOST_SHARE * float(smooth_c[area[box] & sound].std()),
            SKIN_TOLERANCE_C + LOST_PX * self.slope_c_per_px,
        )
        # The smoothed picture weighs the pixels, so noise and the sensor's fixed pattern pull
        # little; the sharp one sizes the step, so it does not overshoot.
        effects = _effects(crop_c, rows[fitted], cols[fitted], arms_xy)
        weights = _effects(smooth_c, rows[fitted], cols[fitted], arms_xy)
        self._pose_solver = _solver(weights * trust[rows[fitted], cols[fitted]] ** 2, effects)
        sliding = table_share[rows[fitted], cols[fitted]] * np.vstack([effects[3], arms_xy.T / 100])
        self._blur_solver = _solver(np.vstack([weights, sliding]), np.vstack([effects, sliding]))[
            4:7
        ]
        self._effects = effects.astype(np.float32)
        self._blur_effects_xy = self._effects[[4, 6]].T.copy()
        # The inverse covariance of the blur that noise of 1 K would fake.
        self.blur_precision = np.linalg.pinv(self._blur_solver @ self._blur_solver.T)

    def align(self, frame_c: Image, start: Floats) -> Match | None:
        """Refine a pose that is within a few pixels. None if the limb is not there."""
        if not self.is_trackable:
            return None
        dx, dy, turn_deg = start.tolist()
        level_c = 0.0
        for _ in range(MAX_STEPS):
            matrix = pose_matrix((dx, dy, turn_deg), self.pivot_xy)
            at_xy = cv2.transform(self._points_xy, matrix)
            change_c = cv2.remap(frame_c, at_xy, None, cv2.INTER_LINEAR, borderValue=(math.nan,))[0]
            change_c -= self._values_c
            change_c -= level_c
            unseen = np.isnan(change_c)
            change_c[unseen] = 0
            step = self._pose_solver[:4] @ change_c[: self._fitted]
            step_x, step_y, step_rad, step_c = step.tolist()
            cos, sin = matrix[:, 0].tolist()
            dx -= cos * step_x - sin * step_y
            dy -= sin * step_x + cos * step_y
            turn_deg -= math.degrees(step_rad)
            level_c += step_c
            step_px = math.hypot(step_x, step_y, step_rad * self.reach_px)
            if step_px < SETTLED_PX:
                break
        seen = self._fitted - np.count_nonzero(unseen[: self._fitted])
        if not step_px < 10 * SETTLED_PX or seen < MIN_VISIBLE_SHARE * self._fitted:
            return None
        fitted_c = change_c[: self._fitted]
        # Sampling between pixels blurs too, and differently at each point of a turned limb.
        sampling_c = sampling_blur_px2(at_xy[0, : self._fitted]) * self._blur_effects_xy
        fitted_c -= sampling_c[:, 0] + sampling_c[:, 1]
        change_c[unseen] = 0
        blur_px2 = self._blur_solver @ fitted_c
        fitted_c -= (self._pose_solver @ fitted_c) @ self._effects
        change_c[unseen] = 0
        misfit_c = math.sqrt(fitted_c**2 @ self._misfit_weights * self._fitted / seen)
        if not misfit_c < self._lost_c:
            return None
        changed = np.count_nonzero(np.abs(change_c[self._watch_from :]) > self._tolerance_c)
        changed_share = changed / max(len(self._tolerance_c), 1)
        return Match(np.array([dx, dy, turn_deg]), level_c, misfit_c, blur_px2, changed_share)


def sampling_blur_px2(points_xy: np.ndarray) -> np.ndarray:
    """Give the variance, along x and y, of the blur that linear sampling adds at each point."""
    phase = points_xy - np.floor(points_xy)
    return phase * (1 - phase)


def _telling_pixels(slope_x: np.ndarray, slope_y: np.ndarray, allowed: Mask, count: int) -> Mask:
    """Pick steep pixels, favouring the rare direction: a forearm's edges all run one way."""
    pixels = np.flatnonzero(allowed)
    if len(pixels) <= count:
        return allowed
    x, y = slope_x.ravel()[pixels], slope_y.ravel()[pixels]
    leverage = (y * y).sum() * x * x - 2 * (x * y).sum() * x * y + (x * x).sum() * y * y
    picked = np.zeros(allowed.shape, bool)
    picked.flat[pixels[np.argpartition(leverage, -count)[-count:]]] = True
    return picked


def _solver(weights: Floats, effects: Floats) -> np.ndarray:
    """Give the matrix that turns the pixels' changes into the amount of each effect."""
    return (np.linalg.pinv(weights @ effects.T) @ weights).astype(np.float32)


def _effects(picture_c: np.ndarray, rows: np.ndarray, cols: np.ndarray, arms_xy: Floats) -> Floats:
    """Give each pixel's change for a unit of: shift x, shift y, turn, level, blur xx, xy, yy."""

    def at(right: int, down: int) -> Floats:
        return picture_c[rows + down, cols + right].astype(np.float64)

    here, east, west, south, north = at(0, 0), at(1, 0), at(-1, 0), at(0, 1), at(0, -1)
    slope_x, slope_y = (east - west) / 2, (south - north) / 2
    return np.stack(
        [
            slope_x,
            slope_y,
            slope_y * arms_xy[:, 0] - slope_x * arms_xy[:, 1],
            np.ones_like(here),
            (east + west) / 2 - here,
            (at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 4,
            (south + north) / 2 - here,
        ]
    )
