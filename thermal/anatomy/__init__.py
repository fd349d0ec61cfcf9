"""Skin, wrists, sides, proposed regions and coverings, from one picture."""

from .company import has_other_limb
from .covering import find_covering, limb_width_px
from .regions import propose_regions, shows_wrist
from .survey import Anatomy, find_anatomy, find_wrists, limb_masks, skin_mask

__all__ = [
    "Anatomy",
    "find_anatomy",
    "find_covering",
    "find_wrists",
    "has_other_limb",
    "limb_masks",
    "limb_width_px",
    "propose_regions",
    "shows_wrist",
    "skin_mask",
]
