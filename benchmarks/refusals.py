"""How often a good simulated recording is refused, and how often a bad one gets a score."""

import argparse
from collections import Counter
from dataclasses import replace
from typing import Any

from wristscan.app import examine
from wristscan.thermal import finish
from wristscan.thermal.parallel import map_in_order
from wristscan.thermal.simulation import FAULTS, Scenario, Scene, cohort
from wristscan.thermal.tracking import average_recording

FRAMES = 40
BAD: dict[str, dict[str, Any]] = {fault: {"fault": fault} for fault in FAULTS} | {
    "too far": {"wrist_width_px": 45},
    "too close": {"wrist_width_px": 175},
}


def outcome(scenario: Scenario) -> str:
    scene = Scene(scenario)
    average = finish(average_recording(scene.recording(), threads=1))
    exam = examine([average], scene.truth.injured)
    return exam.no_result.code if exam.no_result else "scored"


def has_too_few_frames(scenario: Scenario) -> bool:
    truth = Scene(scenario).truth
    return len(truth.sound_frames(truth.injured)) < scenario.frames / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=40_000)
    parser.add_argument("--good", type=int, default=500)
    parser.add_argument("--bad", type=int, default=40, help="of each kind")
    arguments = parser.parse_args()

    good = Counter(map_in_order(outcome, cohort(arguments.good, arguments.seed, FRAMES)))
    refused = arguments.good - good.pop("scored", 0)
    print(f"Good recordings refused: {refused} of {arguments.good} (target 2%) {dict(good)}")
    children = cohort(arguments.bad, arguments.seed + 1, FRAMES)
    for name, change in BAD.items():
        bad = Counter(map_in_order(outcome, [replace(child, **change) for child in children]))
        print(f"{name}: {bad.pop('scored', 0)} of {arguments.bad} scored {dict(bad)}", flush=True)
    shaken = [replace(child, jerks=1000, freezes=100, frames=16) for child in children]
    shaken = [child for child in shaken if has_too_few_frames(child)]
    bad = Counter(map_in_order(outcome, shaken))
    print(f"too few sound frames: {bad.pop('scored', 0)} of {len(shaken)} scored {dict(bad)}")


if __name__ == "__main__":
    main()
