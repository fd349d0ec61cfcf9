"""The Grey Wolf Optimizer, which moves and scores the whole pack at once."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.float32]  # a random search needs no more precision, and this is faster
_STEPS = 65_535


def hunt(
    loss: Callable[[Positions], NDArray[np.floating]],
    n_dimensions: int,
    *,
    bound: float,
    n_wolves: int,
    n_steps: int,
    greedy: bool,
    rng: np.random.Generator,
) -> Iterator[tuple[Positions, float]]:
    """Minimise within ±``bound``, giving the best position and loss so far after each step.

    ``loss`` maps (wolves, dimensions) to (wolves,). If ``greedy``, a wolf keeps a move only when
    it lowers that wolf's loss.
    """
    pack = rng.uniform(-bound, bound, (n_wolves, n_dimensions)).astype(np.float32)
    losses = loss(pack)
    leaders, leader_losses = _best_three(pack, losses)
    for step in range(n_steps):
        reach = 2 - 2 * step / n_steps
        stride, aim = _uniform_steps(rng, (2, 3, n_wolves, n_dimensions))
        # Each leader suggests leader - reach (2 r1 - 1) |2 r2 leader - wolf|; done in place.
        aim *= 2 / _STEPS * leaders[:, None]
        aim -= pack
        stride -= _STEPS / 2
        stride *= np.abs(aim, out=aim)
        moved = (leaders.sum(axis=0) - 2 / _STEPS * reach * stride.sum(axis=0)) / 3
        np.clip(moved, -bound, bound, out=moved)
        moved_losses = loss(moved)
        leaders, leader_losses = _best_three(
            np.concatenate([leaders, moved]), np.concatenate([leader_losses, moved_losses])
        )
        kept = moved_losses < losses if greedy else slice(None)
        pack[kept], losses[kept] = moved[kept], moved_losses[kept]
        yield leaders[0], float(leader_losses[0])


def _uniform_steps(rng: np.random.Generator, shape: tuple[int, ...]) -> Positions:
    """Whole numbers from 0 to _STEPS, four from each raw draw: drawing was most of the work."""
    count = math.prod(shape)
    draws = rng.bit_generator.random_raw(-(-count // 4)).view(np.uint16)
    return draws[:count].astype(np.float32).reshape(shape)


def _best_three(
    positions: Positions, losses: NDArray[np.floating]
) -> tuple[Positions, NDArray[np.floating]]:
    best = losses.argsort(kind="stable")[:3]
    return positions[best], losses[best]
