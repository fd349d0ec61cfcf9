"""Many children, as varied as a clinic's."""

from .fields import log_uniform, stream
from .scenario import Injury, Scenario, ScenarioError

MAX_CHILDREN = 10_000


def cohort(n: int, seed: int = 0, frames: int = 300) -> list[Scenario]:
    """Describe ``n`` good recordings, half of them of fractures.

    A larger cohort with the same seed begins with the same children. Nothing but the injury
    depends on the label.
    """
    if not 1 <= n <= MAX_CHILDREN:
        raise ScenarioError(f"The cohort has {n} children. Choose from 1 to {MAX_CHILDREN:,}.")
    Scenario(seed=seed, frames=frames)  # checks both
    return [_child(seed, number, frames) for number in range(n)]


def _child(seed: int, number: int, frames: int) -> Scenario:
    # Each pair holds one fracture, in either place, so that the order does not give labels away.
    fractured = stream(seed, "pair", number // 2).integers(2) == number % 2
    injury: Injury = "fracture" if fractured else "sprain"
    rng = stream(seed, "child", number)

    def one_in(count: int) -> bool:
        return bool(rng.integers(count) == 0)

    askew_deg = rng.uniform(-10, 10) + (180 if one_in(4) else 0)
    return Scenario(
        seed=int(rng.integers(2**48)),
        frames=frames,
        injured="left" if one_in(2) else "right",
        injury=injury,
        angle_deg=None if one_in(6) else askew_deg,
        motion="restless" if one_in(4) else "calm",
        touching_thumbs=one_in(8),
        sleeves=one_in(6),
        handprint=one_in(12),
        moving_fingers=one_in(8),
        hand_held=one_in(8),
        adult_hand=one_in(20),
        freezes=int(one_in(5)),
        noise_k=rng.uniform(0.02, 0.035),
        pattern_k=log_uniform(rng, 0.004, 0.025),
    )
