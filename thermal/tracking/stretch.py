"""A run of frames that one thread follows by itself."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..arrays import Image
from .reference import Reference
from .sums import Box, Sum
from .template import Match
from .tracker import UNMOVED, VERDICT_REACH


class Stretch:
    """Each limb's matches, dropped frames and sum.

    A frame's verdict needs its neighbours on both sides, so it waits for them, and the two ends
    wait for ``join_ends``.
    """

    def __init__(self, reference: Reference, boxes: Sequence[Box], span: range) -> None:
        self.span = span
        self.sums = [Sum(box, np.float32) for box in boxes]
        self.matches: list[dict[int, Match]] = [{} for _ in boxes]
        self.dropped: list[dict[int, str]] = [{} for _ in boxes]
        self._reference = reference
        self._last_poses = [reference.start_pose(n, span.start) for n in range(len(boxes))]
        self._waiting_c: dict[int, Image] = {}

    def add(self, frame: int, frame_c: Image | str) -> None:
        """Follow each limb into the next frame, or note the reason why it cannot be used."""
        if isinstance(frame_c, str):
            for dropped in self.dropped:
                dropped[frame] = frame_c
        else:
            self._waiting_c[frame] = frame_c
            for number, tracker in enumerate(self._reference.trackers):
                is_reference = frame == self._reference.frame
                last = self._last_poses[number]
                if match := UNMOVED if is_reference else tracker.follow(frame_c, last):
                    self.matches[number][frame] = match
                    self._last_poses[number] = match.pose
        due = frame - VERDICT_REACH
        if due >= self.span.start + VERDICT_REACH and due in self._waiting_c:
            self._settle(due)

    def settle_ends(self, neighbours: Iterable["Stretch"]) -> None:
        beside = range(self.span.start - VERDICT_REACH, self.span.stop + VERDICT_REACH)
        for neighbour in neighbours:
            for ours, theirs in zip(self.matches, neighbour.matches, strict=True):
                ours |= {f: theirs[f] for f in beside if f in theirs}
        for frame in list(self._waiting_c):
            self._settle(frame)

    def _settle(self, frame: int) -> None:
        frame_c = self._waiting_c.pop(frame)
        for number, tracker in enumerate(self._reference.trackers):
            matches = self.matches[number]
            if fault := tracker.fault(matches, frame):
                self.dropped[number][frame] = fault
            else:
                self.sums[number].add_frame(frame_c, matches[frame], tracker.target.pivot_xy)


def join_ends(stretches: Iterator[Stretch]) -> Iterator[Stretch]:
    """Yield each stretch once its neighbours have settled its first and last frames."""
    before, current = None, next(stretches, None)
    while current:
        after = next(stretches, None)
        current.settle_ends(filter(None, (before, after)))
        yield current
        before, current = current, after
