"""How close the averaged picture comes to the simulator's truth, and which frames are dropped."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from wristscan.app.analysis import read_view
from wristscan.thermal import finish
from wristscan.thermal.average import Average, Limb
from wristscan.thermal.features import Recipe, cut_cells
from wristscan.thermal.simulation import Scenario, Scene, write_recording
from wristscan.thermal.tracking import average_recording

TARGET_MK = 2.5
CALM = Scenario(pattern_k=0)
RESTLESS = replace(CALM, motion="restless")
SCENES = {
    "Calm": CALM,
    "Restless": RESTLESS,
    "Restless, a smeared start, two pauses": replace(RESTLESS, smeared_start=True, freezes=2),
    "Hand-held camera, moving fingers": replace(CALM, hand_held=True, moving_fingers=True),
    "An adult's hand passes": replace(CALM, adult_hand=True),
    "Restless, as CSQ": RESTLESS,
    "Calm, 10 mK sensor pattern": replace(CALM, pattern_k=0.01),
    "Restless, 10 mK sensor pattern": replace(RESTLESS, pattern_k=0.01),
}


@dataclass(frozen=True)
class Outcome:
    error_mk: float
    cell_error_mk: float
    smeared_kept: int
    smeared: int
    sound_kept_share: float


def judge(scene: Scene, average: Average, limb: Limb) -> Outcome:
    """Compare one wrist's region with the noise-free picture. A level step is no error."""
    assert limb.wrist and limb.wrist.side
    side, frame = limb.wrist.side, average.reference_frame
    skin = limb.region.mask(average.skin.shape) & scene.skin_mask(side, frame)
    smeared, sound = scene.truth.wrists[side].smeared_frames, scene.truth.sound_frames(side)
    error_c = average.picture_c - scene.clean_c(frame)
    return Outcome(
        1000 * float(error_c[skin].std()),
        1000 * float(cut_cells(error_c, skin, recipe=Recipe()).means_c.std()),
        sum(index not in limb.dropped for index in smeared),
        len(smeared),
        float(np.mean([index not in limb.dropped for index in sound])),
    )


def judge_scene(scenario: Scenario, suffix: str | None) -> list[Outcome]:
    scene = Scene(scenario)
    if suffix is None:
        average = finish(average_recording(scene.recording()))
    else:
        with TemporaryDirectory() as folder:
            finish(write_recording(scene, path := Path(folder, f"child{suffix}")))
            average = finish(read_view(path))
    return [judge(scene, average, limb) for limb in average.limbs if limb.wrist and limb.wrist.side]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=40_000)
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    print(f"Targets: {TARGET_MK} mK, no smeared frame kept, 95% of sound frames kept")
    print("scene | wrists | pixel mK, median / worst | cell mK | smeared kept | sound, all / worst")
    for name, scenario in SCENES.items():
        suffix = ".csq" if "CSQ" in name else None
        scenarios = [replace(scenario, seed=seed, angle_deg=None) for seed in seeds]
        outcomes = [outcome for each in scenarios for outcome in judge_scene(each, suffix)]
        errors_mk = [outcome.error_mk for outcome in outcomes]
        kept = [outcome.sound_kept_share for outcome in outcomes]
        print(
            f"{name} | {len(outcomes)} of {2 * len(seeds)} | "
            f"{np.median(errors_mk):.1f} / {max(errors_mk):.1f} | "
            f"{max(o.cell_error_mk for o in outcomes):.1f} | "
            f"{sum(o.smeared_kept for o in outcomes)} of {sum(o.smeared for o in outcomes)} | "
            f"{np.mean(kept):.1%} / {min(kept):.1%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
