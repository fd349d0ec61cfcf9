"""How close the averaged picture comes to the simulator's truth, and which frames are dropped."""

import argparse
from dataclasses import dataclass, replace

import numpy as np

from wristscan.thermal import finish
from wristscan.thermal.average import Average, Limb
from wristscan.thermal.simulation import Scenario, Scene
from wristscan.thermal.tracking import average_recording

TARGET_MK = 2.5
SCENES = {
    "calm": Scenario(),
    "restless": Scenario(motion="restless"),
    "restless, first frame smeared, two shutter pauses": Scenario(
        motion="restless", smeared_start=True, freezes=2
    ),
    "hand-held camera, moving fingers": Scenario(hand_held=True, moving_fingers=True),
    "an adult's hand passes": Scenario(adult_hand=True),
}


@dataclass(frozen=True)
class Outcome:
    error_mk: float
    smeared_kept: int
    smeared: int
    sound_kept_share: float


def judge(scene: Scene, average: Average, limb: Limb) -> Outcome:
    """Compare one wrist's region with the noise-free picture. A level step is no error."""
    assert limb.wrist and limb.wrist.side
    side, frame = limb.wrist.side, average.reference_frame
    skin = limb.region.mask(average.skin.shape) & scene.skin_mask(side, frame)
    smeared, sound = scene.truth.wrists[side].smeared_frames, scene.truth.sound_frames(side)
    return Outcome(
        1000 * float((average.picture_c - scene.clean_c(frame))[skin].std()),
        sum(index not in limb.dropped for index in smeared),
        len(smeared),
        float(np.mean([index not in limb.dropped for index in sound])),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=9000)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--patterns", type=float, nargs="+", default=(0.0, 0.01), help="in K")
    arguments = parser.parse_args()
    print(f"Targets: {TARGET_MK} mK, no smeared frame kept, 95% of sound frames kept")
    print(
        "scene | pattern mK | wrists | error mK, median / worst | smeared kept | sound kept, worst"
    )
    for name, scenario in SCENES.items():
        for pattern_k in arguments.patterns:
            outcomes = []
            for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
                scene = Scene(replace(scenario, seed=seed, angle_deg=None, pattern_k=pattern_k))
                average = finish(average_recording(scene.recording()))
                limbs = [limb for limb in average.limbs if limb.wrist and limb.wrist.side]
                outcomes += [judge(scene, average, limb) for limb in limbs]
            errors_mk = [outcome.error_mk for outcome in outcomes]
            print(
                f"{name} | {1000 * pattern_k:.0f} | {len(outcomes)} of {2 * arguments.seeds} | "
                f"{np.median(errors_mk):.1f} / {max(errors_mk):.1f} | "
                f"{sum(o.smeared_kept for o in outcomes)} of {sum(o.smeared for o in outcomes)} | "
                f"{min(o.sound_kept_share for o in outcomes):.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
