import numpy as np
from scipy.ndimage import distance_transform_edt


def limb_coordinates(wrist):
    """Each pixel's place across and along a limb, in wrist widths."""
    y, x = np.mgrid[:480, :640]
    x, y = (x - wrist.centre_xy[0]) / wrist.width_px, (y - wrist.centre_xy[1]) / wrist.width_px
    dx, dy = wrist.direction_xy
    return x * dy - y * dx, x * dx + y * dy


def wrist_strip(wrist, half_width=0.4, forearm=0.9):
    across, along = limb_coordinates(wrist)
    return (np.abs(across) < half_width) & (along > -forearm) & (along < 0.5)


def wrist_skin(scene, side, index=0, inset_px=5):
    inner = distance_transform_edt(scene.skin_mask(side, index)) > inset_px
    return inner & wrist_strip(scene.truth.wrists[side].at(index), half_width=0.6)


def rms(values):
    return float(np.sqrt(np.mean(np.square(values, dtype=float))))
