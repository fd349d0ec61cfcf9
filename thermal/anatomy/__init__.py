"""Skin, wrists, sides, proposed regions and coverings, from one picture."""

from .covering import find_covering
from .regions import propose_regions
from .survey import Anatomy, find_anatomy, find_wrists, limb_masks, skin_mask

__all__ = [
    "Anatomy",
    "find_anatomy",
    "find_covering",
    "find_wrists",
    "limb_masks",
    "propose_regions",
    "skin_mask",
]
