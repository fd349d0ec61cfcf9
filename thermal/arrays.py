"""Names for the arrays and coordinates that pass between stages."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.float32]  # (rows, cols), °C, NaN where nothing was measured
Mask: TypeAlias = NDArray[np.bool_]  # (rows, cols)
Floats: TypeAlias = NDArray[np.float64]
Point: TypeAlias = tuple[float, float]  # (x, y) in pixels; (0, 0) is the top left pixel's centre
