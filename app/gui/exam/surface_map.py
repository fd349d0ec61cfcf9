"""A score surface as colours and a threshold line. Needs no Qt, so a worker can make it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from ....models import FuzzyModel, ScoreSurface
from ....models.arrays import Floats

_SIDE_PX = 384
# A spread cannot be negative, nor a kurtosis below 1, however the training range is widened.
_LOWEST = {"std": 0.0, "iqr": 0.0, "kurtosis": 1.0}


@dataclass(frozen=True, eq=False)
class SurfaceMap:
    surface: ScoreSurface
    # (side, side), top row first: -1 at the lowest score, 0 at the threshold, 1 at the highest.
    lean: NDArray[np.float32]
    cover: NDArray[np.float32]  # the same shape: 1 where the model gives a score, fading to 0
    threshold_line: Floats  # (segments, 2 ends, x and y), in the features' units

    def rgba(
        self, below: tuple[int, ...], middle: tuple[int, ...], above: tuple[int, ...]
    ) -> bytes:
        """Colour the map, clear where there is no score."""
        ramp = [
            np.interp(np.arange(256), (0, 127.5, 255), ends)
            for ends in zip(below, middle, above, strict=True)
        ]
        table = np.column_stack(ramp).round().astype(np.uint8)
        rgb = cv2.applyColorMap((127.5 * self.lean + 128).astype(np.uint8), table[:, None])
        return np.dstack([rgb, (255 * self.cover).astype(np.uint8)]).tobytes()


def lowest_possible(model: FuzzyModel, feature: int) -> float:
    floor = _LOWEST.get(model.feature_names[feature].lower(), float("-inf"))
    return min(floor, model.feature_ranges[feature][0])


def map_surface(model: FuzzyModel, across: int, up: int, held_at: tuple[float, ...]) -> SurfaceMap:
    points = 121 if model.n_rules <= 100 else 61 if model.n_rules <= 1100 else 31
    surface = _possible_part(model, model.score_surface(across, up, held_at, points=points))
    gap = surface.scores - model.threshold
    reach = np.where(gap < 0, model.threshold, 1 - model.threshold)
    lean = np.clip(gap / np.maximum(reach, 0.05), -1, 1)
    cover = cv2.GaussianBlur(_enlarged(surface.covered), (0, 0), 0.8 * _SIDE_PX / points)
    return SurfaceMap(
        surface,
        _enlarged(lean),
        np.clip(6 * cover - 2.5, 0, 1).astype(np.float32),
        _crossings(surface, np.where(surface.covered, gap, np.nan)),
    )


def _possible_part(model: FuzzyModel, surface: ScoreSurface) -> ScoreSurface:
    col, row = (
        max(np.count_nonzero(values <= lowest_possible(model, feature)) - 1, 0)
        for feature, values in (
            (surface.x_feature, surface.x_values),
            (surface.y_feature, surface.y_values),
        )
    )
    return replace(
        surface,
        x_values=surface.x_values[col:],
        y_values=surface.y_values[row:],
        scores=surface.scores[row:, col:],
        covered=surface.covered[row:, col:],
    )


def _enlarged(grid: NDArray[np.generic]) -> NDArray[np.float32]:
    """Resample so that the outer grid points lie on the picture's edges."""
    places = (np.arange(_SIDE_PX, dtype=np.float32) + 0.5) / _SIDE_PX
    x, y = np.meshgrid(places * (grid.shape[1] - 1), places[::-1] * (grid.shape[0] - 1))
    return np.asarray(cv2.remap(grid.astype(np.float32), x, y, cv2.INTER_LINEAR), np.float32)


def _crossings(surface: ScoreSurface, gap: Floats) -> Floats:
    """Find where ``gap`` passes through 0, by marching squares."""
    nodes = np.dstack([*np.meshgrid(surface.x_values, surface.y_values), gap])
    corners = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)
    corners = corners[np.isfinite(corners).all(axis=(2, 3))]
    following = np.roll(corners, -1, axis=1)
    # Each square has two or four such sides, so the crossings pair up in order.
    crossed = (corners[..., 2] >= 0) != (following[..., 2] >= 0)
    first, second = corners[crossed], following[crossed]
    share = first[:, 2:] / (first[:, 2:] - second[:, 2:])
    return (first + share * (second - first))[:, :2].reshape(-1, 2, 2)
