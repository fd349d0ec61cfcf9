"""Small operations on pictures and masks."""

from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, Image

Pixels: TypeAlias = NDArray[Any]  # (rows, cols), of whichever type OpenCV returned


def quantile(values: ArrayLike, share: float = 0.5) -> float:
    """Give the median, or another quantile. NumPy's own import numpy.ma, which slows the start."""
    flat = np.ravel(values)
    if not flat.size:
        return np.nan
    rank = round(share * (flat.size - 1))
    return float(np.partition(flat, rank)[rank])


def disc(radius_px: int) -> Pixels:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius_px + 1,) * 2)


def sample(pixels: Pixels, points_xy: Floats) -> Pixels:
    """Interpolate a picture at (n, 2) or (rows, cols, 2) points; its border repeats."""
    where = np.atleast_2d(points_xy).astype(np.float32)
    values = cv2.remap(
        pixels,
        where if where.ndim == 3 else where[None],
        None,
        cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return values.reshape(points_xy.shape[:-1])


def without_gaps(picture_c: Image) -> Pixels:
    """Fill each unmeasured patch from its rim: skin where it saturated, table in a blank corner."""
    measured = np.isfinite(picture_c)
    if measured.all():
        return picture_c
    if not measured.any():
        return np.zeros_like(picture_c)
    known_c = np.where(measured, picture_c, np.float32(-273))
    nearby_c = cv2.dilate(known_c, np.ones((3, 3), np.uint8))
    count, labels = cv2.connectedComponents((~measured).view(np.uint8))
    rim = ~measured & (nearby_c > -273)
    rim_labels, rim_c = labels[rim], nearby_c[rim]
    sizes = np.bincount(rim_labels, minlength=count)
    medians_c = rim_c[np.lexsort((rim_c, rim_labels))][
        np.cumsum(sizes) - (sizes + 1) // 2 - (sizes == 0)
    ]
    return np.where(measured, picture_c, medians_c[labels])
