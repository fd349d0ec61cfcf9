"""How well wrists, sides, regions and coverings are found: ``python -m benchmarks.wrists``.

The real pictures are read from the folder that WRISTSCAN_SAMPLES names.
"""

import os
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tests.thermal.anatomy import drawn, pictures
from wristscan.app import examine
from wristscan.thermal.anatomy import find_anatomy, find_covering, find_wrists, propose_regions

FIRST_SEED = 50_000  # far from the seeds of the tests
SCENES = 50
ANGLES_DEG = range(0, 360, 7)
COLUMNS = "wrists", "found", "wrong side", "median off", "worst off", "50 cells", "covered"


def row(name: str, *cells: object) -> None:
    print(f"{name:<22}" + "".join(f"{cell:>12}" for cell in cells))


def judge(name: str, cases: Iterable[Any]) -> None:
    """Print one row. ``covered`` counts regions reported as covered, over those that are."""
    total = found = wrong = enough = reported = covered = 0
    errors = []
    for picture_c, knowns in cases:
        anatomy = find_anatomy(picture_c)
        regions = propose_regions(anatomy.skin, anatomy.wrists)
        for known in knowns:
            total += 1
            covered += known.covered
            found += pictures.is_found(known, anatomy.wrists)
            wrist = pictures.nearest(known, anatomy.wrists)
            if wrist is None or pictures.error(known, wrist) > 1.2:
                continue
            errors.append(pictures.error(known, wrist))
            wrong += wrist.side not in (None, known.side)
            region = regions[anatomy.wrists.index(wrist)]
            enough += np.percentile(pictures.cell_counts(anatomy.skin, region), 5) >= 50
            reported += find_covering(picture_c, anatomy.skin, region)
    off = f"{np.median(errors):.2f}", f"{max(errors):.2f}"
    row(name, total, f"{found / total:.1%}", wrong, *off, enough, f"{reported}/{covered}")


def count_false(name: str, pictures_c: Iterable[Any]) -> None:
    false = [bool(find_wrists(picture_c)) for picture_c in pictures_c]
    print(f"{name}: a wrist in {sum(false)} of {len(false)} pictures (target 0)")


def real(samples: Path) -> None:
    hands = pictures.real_hands(samples).values()
    for scale, mirror in (1, False), (1, True), (1.5, False), (0.5, False), (0.25, True):
        judge(
            f"real ×{scale}" + ", mirrored" * mirror,
            (
                pictures.viewed(*each, angle_deg, scale=scale, mirror=mirror)
                for each in hands
                for angle_deg in ANGLES_DEG
            ),
        )
    count_false(
        "Real pictures without wrists",
        (
            pictures.viewed(picture_c, [], angle_deg, mirror=bool(angle_deg % 2))[0]
            for picture_c in pictures.real_others(samples).values()
            for angle_deg in ANGLES_DEG
        ),
    )


def simulated() -> None:
    faults = {fault: {"fault": fault} for fault in ("watch", "band", "splint", "iced")}
    for number, (name, choices) in enumerate((pictures.POSES | faults).items()):
        first = FIRST_SEED + number * SCENES
        judge(name, (pictures.simulated(first + index, **choices) for index in range(SCENES)))
    seeds = range(FIRST_SEED, FIRST_SEED + 300)
    count_false("Warm blobs, bottles and bars", map(pictures.clutter, seeds))


def drawn_hands() -> None:
    """Take hands that are not the simulator's all the way to a score or a refusal."""
    outcomes: dict[str, Counter[str]] = {name: Counter() for name in ("sound", *drawn.FAULT_CODES)}
    for number, seed in enumerate(range(FIRST_SEED, FIRST_SEED + 3 * SCENES)):
        drawing = drawn.draw_hands(seed, drawn.STYLES[seed % 3])
        view = drawn.still(drawing.picture_c)
        trials = [("sound", view, known) for known in drawing.knowns]
        known = drawing.knowns[seed % 2]
        for fault in drawn.FAULT_CODES if number < SCENES else ():
            trials.append(
                (fault, drawn.still(drawn.with_fault(drawing, known, fault, seed)), known)
            )
        for name, view, known in trials:
            exam = examine([view], known.side)
            if exam.no_result:
                outcomes[name][exam.no_result.code] += 1
            else:
                placed = pictures.is_found(known, [exam.wrists[known.side].placement.wrist])
                outcomes[name]["scored" if placed else "scored off the wrist"] += 1
    print("Drawn hands. Target: 2% of sound wrists refused at most, and no fault scored.")
    for name, counts in outcomes.items():
        print(f"{name:<22}" + ", ".join(f"{code} {n}" for code, n in counts.most_common()))


def steadiness_and_time() -> None:
    moved_px, turned_deg, spent_s = [], [], []
    for seed in range(FIRST_SEED, FIRST_SEED + SCENES):
        picture_c, _ = pictures.simulated(seed)
        start_s = time.process_time()
        anatomy = find_anatomy(picture_c)
        for region in propose_regions(anatomy.skin, anatomy.wrists):
            find_covering(picture_c, anatomy.skin, region)
        _ = anatomy.limbs
        spent_s.append(time.process_time() - start_s)
        quiet = find_wrists(pictures.simulated(seed, noise_k=0)[0])
        for first, second in zip(anatomy.wrists, quiet, strict=True):
            moved_px.append(np.hypot(*np.subtract(first.centre_xy, second.centre_xy)))
            cos = min(np.dot(first.direction_xy, second.direction_xy), 1)
            turned_deg.append(np.degrees(np.arccos(cos)))
    print(f"Noise of 30 mK moves a wrist by at most {max(moved_px):.2f} px, {max(turned_deg):.2f}°")
    print(f"Skin, wrists, limbs, regions and coverings: {1000 * np.median(spent_s):.0f} ms of CPU")


def main() -> None:
    cv2.setNumThreads(1)
    print("Target: 95% found, within 0.3 wrist widths and on the right side.")
    row("", *COLUMNS)
    if folder := os.environ.get("WRISTSCAN_SAMPLES"):
        real(Path(folder))
    else:
        print("WRISTSCAN_SAMPLES is not set, so the real pictures are left out.")
    simulated()
    drawn_hands()
    steadiness_and_time()


if __name__ == "__main__":
    main()
