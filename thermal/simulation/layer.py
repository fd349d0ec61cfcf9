"""A limb as a picture of its own, which can be laid on a frame at any fraction of a pixel."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Floats, Image
from .fields import blurred, ramp, turned

# Bilinear sampling blurs by an amount that depends on the phase. On a grid three times finer than
# the sensor's that error is nine times smaller.
SUPERSAMPLING = 3
_FINE_BLUR_PX = 0.5  # rounds off the corners that enlarging leaves
_DRAWING_BLUR_PX = 0.48  # what antialiasing, bending and enlarging have added already

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Sheet:
    """A limb at the sensor's scale, fingers down, before the lens has blurred it."""

    glow_c: Image  # temperature times opacity, plus the warmth that the limb throws on the table
    opacity: Image
    skin: Image  # opacity of bare skin alone
    wrist_xy: Floats
    width_px: float


class Layer:
    """A pose is (x, y, angle): the wrist's centre in the frame, and a clockwise turn in radians."""

    def __init__(self, sheet: Sheet, blur_px: float, supersampling: int = SUPERSAMPLING) -> None:
        self.sheet = sheet
        self._scale = supersampling
        self._glow_c = self._through_lens(sheet.glow_c, blur_px)
        self._opacity = self._through_lens(sheet.opacity, blur_px)
        rows, cols = sheet.opacity.shape
        self._corners_xy = np.array([[0, 0], [cols, 0], [0, rows], [cols, rows]]) - sheet.wrist_xy

    def lay_on(self, frame_c: Image, poses: Floats, flex: Floats | None = None) -> None:
        """Cover ``frame_c`` in place with the mean of the limb at each of (n, 3) ``poses``."""
        window = self._window(poses, frame_c.shape)
        behind = frame_c[window]
        if behind.size == 0:
            return
        textures = (self._glow_c, self._opacity)
        glow_c, opacity = self._sample(textures, self._scale, poses[0], window, flex)
        for pose in poses[1:]:
            more_c, more = self._sample(textures, self._scale, pose, window, flex)
            glow_c += more_c
            opacity += more
        opacity *= behind
        glow_c -= opacity
        if len(poses) > 1:
            glow_c /= len(poses)
        behind += glow_c

    def placed(
        self, image: Image, pose: Floats, shape: tuple[int, int], flex: Floats | None = None
    ) -> Image:
        """Carry one of the sheet's pictures into an empty frame."""
        return self._sample((image,), 1, pose, (slice(0, shape[0]), slice(0, shape[1])), flex)[0]

    def covers(self, points_xy: Floats, pose: Floats) -> bool:
        rows, cols = self._opacity.shape
        texels = (turned(points_xy - pose[:2], -pose[2]) + self.sheet.wrist_xy) * self._scale
        x, y = np.rint(texels).astype(int).T
        inside = (x >= 0) & (x < cols) & (y >= 0) & (y < rows)
        return bool((self._opacity[y[inside], x[inside]] > 0.01).any())

    def _through_lens(self, image: Image, blur_px: float) -> Image:
        remaining = blur_px**2 - _FINE_BLUR_PX**2 - _DRAWING_BLUR_PX**2
        if remaining > 0.5:
            image, remaining = blurred(image, math.sqrt(remaining)), 0
        fine = cv2.resize(image, None, fx=self._scale, fy=self._scale)
        sigma = self._scale * math.sqrt(_FINE_BLUR_PX**2 + max(remaining, 0))
        return np.asarray(cv2.GaussianBlur(fine, (0, 0), sigma, dst=fine), np.float32)

    def _window(self, poses: Floats, shape: tuple[int, ...]) -> Window:
        corners = turned(self._corners_xy[:, None], poses[:, 2]) + poses[:, :2]
        left, top = np.clip(corners.min(axis=(0, 1)), 0, shape[::-1]).astype(int)
        right, bottom = np.clip(corners.max(axis=(0, 1)) + 1, 0, shape[::-1]).astype(int)
        return slice(top, bottom), slice(left, right)

    def _sample(
        self,
        textures: tuple[Image, ...],
        scale: int,
        pose: Floats,
        window: Window,
        flex: Floats | None,
    ) -> list[np.ndarray]:
        rows, cols = window
        size = (cols.stop - cols.start, rows.stop - rows.start)
        cos, sin = math.cos(pose[2]), math.sin(pose[2])
        start = turned(np.array([cols.start, rows.start]) - pose[:2], -pose[2])
        wrist_texel = self.sheet.wrist_xy * scale + (scale - 1) / 2
        if flex is None:
            matrix = scale * np.array([[cos, sin, start[0]], [-sin, cos, start[1]]])
            matrix[:, 2] += wrist_texel
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return [cv2.warpAffine(texture, matrix, size, flags=flags) for texture in textures]

        col = np.arange(size[0], dtype=np.float32)
        row = np.arange(size[1], dtype=np.float32)[:, None]
        x = (cos * col + float(start[0])) + sin * row
        y = (float(start[1]) - sin * col) + cos * row
        width_px, (fan, sway, curl) = self.sheet.width_px, flex.tolist()
        beyond_knuckles = ramp(y, 1.2 * width_px, 3.4 * width_px)
        y += beyond_knuckles * (curl * width_px) * (1 + 0.6 * np.sin(x * (4 / width_px)))
        x += beyond_knuckles * (fan * x + sway * width_px)
        x, y = x * scale + float(wrist_texel[0]), y * scale + float(wrist_texel[1])
        return [cv2.remap(texture, x, y, cv2.INTER_LINEAR) for texture in textures]
