"""Our degrees against FLIR's own CSV exports, and our stills against flirimageextractor.

WRISTSCAN_SAMPLES names the folder of real files. The cross-check needs the ``peers`` group.
"""

import json
import os
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wristscan.thermal import open_recording

# FLIR's software works in single precision, which is this coarse at room temperature in kelvin.
SINGLE_PRECISION_K = float(np.spacing(np.float32(300)))


class Comparison(NamedTuple):
    name: str
    printed_step_c: float
    largest_error_c: float
    pixels: int
    clamped_pixels: int

    @property
    def allowed_c(self) -> float:
        return self.printed_step_c / 2 + SINGLE_PRECISION_K / 2


def compare_with_flir(folder: Path) -> list[Comparison]:
    comparisons = []
    for name, facts in json.loads((folder / "expected.json").read_text())["files"].items():
        if facts.get("unit") != "degC":
            continue
        # Read apart from our own CSV reader, so that the two sides share nothing.
        flir_c = np.loadtxt(folder / name, delimiter=facts["delimiter"], encoding="utf-8-sig")
        decimals = next(n for n in range(9) if np.allclose(flir_c, flir_c.round(n), 0, 1e-9))
        changed = facts["overrides"]
        with open_recording(
            folder / facts["export_of"], emissivity=changed.get("emissivity")
        ) as ours:
            ours_c = ours[0]
            if window := changed.get("window_transmission"):
                calibration = replace(ours.calibration(0), window_transmission=window)
                ours_c = calibration.celsius(ours.counts(0))
        clamped = np.isnan(ours_c)
        if clamped.any() and np.ptp(flir_c[clamped]) > 0.011:
            raise AssertionError(f"{name}: we mark pixels that FLIR does not clamp")
        error_c = float(abs(ours_c - flir_c)[~clamped].max())
        comparisons.append(
            Comparison(name, 10.0**-decimals, error_c, flir_c.size, int(clamped.sum()))
        )
    return comparisons


def cross_check(folder: Path) -> bool:
    from flirimageextractor import ThermalImage

    print(f"\n{'Still':<24}{'counts':<10}{'largest difference':>20}{'as two half layers':>20}")
    all_equal = True
    for path in sorted(folder.glob("*.jpg")):
        theirs = ThermalImage(str(path), camera_manufacturer="FLIR")
        with open_recording(path, emissivity=None) as ours:
            counts, calibration, ours_c = ours.counts(0), ours.calibration(0), ours[0]
        half = replace(calibration.conditions, distance_m=calibration.conditions.distance_m / 2)
        layered = replace(
            calibration, air_transmission=calibration.atmosphere.transmission(half) ** 2
        )
        equal = np.array_equal(theirs.raw_sensor_np, counts)
        all_equal &= equal
        plain_c, layered_c = (
            abs(theirs.thermal_np - picture_c)[np.isfinite(ours_c)].max()
            for picture_c in (ours_c, layered.celsius(counts))
        )
        verdict = "equal" if equal else "DIFFER"
        print(f"{path.name:<24}{verdict:<10}{plain_c:>17.3f} °C{layered_c:>17.3f} °C")
    return all_equal


def main() -> None:
    if "WRISTSCAN_SAMPLES" not in os.environ:
        sys.exit("Set WRISTSCAN_SAMPLES to the folder of real sample files.")
    folder = Path(os.environ["WRISTSCAN_SAMPLES"]) / "flir"
    print("Target: within half of FLIR's last printed digit, plus its single-precision rounding.")
    print(f"{'Export':<32}{'last digit':>11}{'largest error':>15}{'pixels':>9}{'clamped':>9}")
    met = True
    for each in compare_with_flir(folder):
        within = each.largest_error_c <= each.allowed_c
        met &= within
        print(
            f"{each.name:<32}{each.printed_step_c:>11g}{each.largest_error_c:>15.6f}"
            f"{each.pixels:>9}{each.clamped_pixels:>9}  {'met' if within else 'MISSED'}"
        )
    if find_spec("flirimageextractor"):
        met &= cross_check(folder)
    else:
        print("\nflirimageextractor is not installed, so the cross-check was not run.")
    sys.exit(not met)


if __name__ == "__main__":
    main()
