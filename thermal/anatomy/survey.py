"""Skin, wrists and limbs from one look at a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Image, Mask
from ..errors import ThermalError
from ..wrist import Wrist
from .limbs import share_skin
from .neck import Neck
from .search import search
from .sides import tell_sides
from .silhouette import Silhouette, silhouettes, working_copy
from .skin import bare_skin
from .strip import Strip

MIN_SIDE_PX = 16
MIN_MARGIN = 0.15  # wrist widths from a wrist's centre to the frame


@dataclass(frozen=True, eq=False)
class Anatomy:
    """What one picture shows of a child's hands."""

    skin: Mask
    wrists: list[Wrist]  # none, one or two; the child's right comes first where sides are known

    @cached_property
    def limbs(self) -> list[Mask]:
        """The skin of each wrist's hand and forearm. No pixel is in two of them."""
        return share_skin(self.skin, self.wrists)


def find_anatomy(picture_c: Image) -> Anatomy:
    """Find the bare skin, the wrists and their limbs.

    Parameters
    ----------
    picture_c : (rows, cols) array
        One frame or an average, in degrees Celsius; NaN where nothing was measured.
    """
    picture_c = _checked(picture_c)
    large_enough = min(picture_c.shape) >= MIN_SIDE_PX
    silhouette, hands = search(working_copy(picture_c)) if large_enough else (None, [])
    if silhouette is None:
        return Anatomy(np.zeros(picture_c.shape, bool), [])
    size_px = np.array(picture_c.shape[::-1])
    scale = size_px / silhouette.warm.shape[::-1]
    wrists = []
    for hand, side in zip(hands, tell_sides(hands), strict=True):
        centre_xy = (hand.wrist.centre_xy + 0.5) * scale - 0.5
        width_px = float(hand.wrist.width_px * scale.mean())
        if min(*centre_xy, *(size_px - 1 - centre_xy)) >= MIN_MARGIN * width_px:
            (x, y), (dx, dy) = centre_xy.tolist(), hand.wrist.direction_xy.tolist()
            wrists.append(Wrist(side, (x, y), width_px, (dx, dy)))
    if len(wrists) == 1:
        wrists = [Wrist(None, wrists[0].centre_xy, wrists[0].width_px, wrists[0].direction_xy)]
    skin = bare_skin(silhouette, [hand.wrist for hand in hands], picture_c.shape)
    wrists = sorted(wrists[:2], key=lambda wrist: (wrist.side == "left", wrist.centre_xy))
    return Anatomy(skin & np.isfinite(picture_c), wrists)


def find_wrists(picture_c: Image) -> list[Wrist]:
    """Find up to two wrists in a (rows, cols) picture in degrees Celsius.

    Sides come from the direction of the forearms, and are None unless they are beyond doubt.
    """
    return find_anatomy(picture_c).wrists


def skin_mask(picture_c: Image, wrists: Sequence[Wrist] = ()) -> Mask:
    """Mark the pixels of bare skin. No wrist need be in view.

    Sleeves are told from skin by where the wrists are. Passing them saves looking for them again.
    """
    picture_c = _checked(picture_c)
    if wrists and min(picture_c.shape) >= MIN_SIDE_PX:
        small_c = working_copy(picture_c)
        scale = np.divide(picture_c.shape, small_c.shape)[::-1]
        necks = [
            Neck(
                np.add(wrist.centre_xy, 0.5) / scale - 0.5,
                wrist.width_px / scale.mean(),
                np.array(wrist.direction_xy),
            )
            for wrist in wrists
        ]
        for silhouette in silhouettes(small_c):
            if silhouette.bare and any(_stands_out(silhouette, neck) for neck in necks):
                return bare_skin(silhouette, necks, picture_c.shape) & np.isfinite(picture_c)
    return find_anatomy(picture_c).skin


def limb_masks(picture_c: Image, wrists: Sequence[Wrist]) -> list[Mask]:
    """Mark the skin of each wrist's hand and forearm. No pixel is in two of the masks."""
    return share_skin(skin_mask(picture_c, wrists), wrists)


def _stands_out(silhouette: Silhouette, wrist: Neck) -> bool:
    """Tell whether a silhouette holds a wrist, and not the mat beside it too."""
    strip = Strip(wrist.centre_xy, wrist.direction_xy, wrist.width_px, -0.2, 0.2, 0.9)
    warm = strip.cut(silhouette.warm).mean(axis=0)
    return bool(warm[np.abs(strip.aside) < 0.3].mean() > 0.7 and min(warm[0], warm[-1]) < 0.3)


def _checked(picture_c: Image) -> Image:
    picture_c = np.asarray(picture_c, np.float32)
    if picture_c.ndim != 2:
        raise ThermalError(
            f"This array has the shape {picture_c.shape}, and a picture has rows and columns "
            "only. Pass one frame in degrees Celsius, such as recording[0]."
        )
    return picture_c
