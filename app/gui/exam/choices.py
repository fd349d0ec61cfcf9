"""What the user has decided about an exam. Each step gives a new value, which makes undo simple."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ....thermal.region import Region
from ....thermal.wrist import Side, opposite


@dataclass(frozen=True)
class Choices:
    injured: Side | None = None
    regions: Mapping[Side, Region] = field(default_factory=dict)  # those set by hand
    swapped: bool = False
    confirmed: bool = False

    @property
    def swap_sides(self) -> bool | None:
        """As ``examine`` takes it."""
        return self.swapped if self.swapped or self.confirmed else None

    def with_injured(self, side: Side, *, views: int) -> "Choices":
        if side == self.injured:
            return self
        # With a file for each wrist the sides are named from the injured one, so they all turn.
        regions = self._renamed() if views > 1 and self.injured else self.regions
        return replace(self, injured=side, regions=regions, confirmed=False)

    def with_sides_swapped(self) -> "Choices":
        return replace(self, swapped=not self.swapped, regions=self._renamed(), confirmed=False)

    def with_regions(self, regions: Mapping[Side, Region]) -> "Choices":
        return replace(self, regions={**self.regions, **regions})

    def _renamed(self) -> dict[Side, Region]:
        """Leave each region on the same skin when that skin is given the other name."""
        return {opposite(side): region for side, region in self.regions.items()}


class History:
    """The present choices, with those that undo and redo lead to."""

    def __init__(self, start: Choices) -> None:
        self._steps = [start]
        self._place = 0

    @property
    def now(self) -> Choices:
        return self._steps[self._place]

    def push(self, choices: Choices) -> None:
        if choices != self.now:
            self._place += 1
            self._steps[self._place :] = [choices]

    def can_go(self, step: int) -> bool:
        return 0 <= self._place + step < len(self._steps)

    def go(self, step: int) -> None:
        if self.can_go(step):
            self._place += step
