"""A scenario made visible, frame by frame."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Image, Mask
from ..formats.wording import REPEATED
from ..recording import Recording, RecordingInfo
from ..wrist import Side
from .adult import draw_adult
from .layer import Layer
from .layout import Resting, forearm_needed_px, lay_out
from .motion import (
    EXPOSURE_FRAMES,
    SMEARED_PX,
    Path,
    Sway,
    camera_shake,
    carried,
    finger_motion,
    hand_path,
)
from .painting import paint_limb
from .scenario import COLS, FRAME_RATE_HZ, ROWS, Scenario, draw
from .sensor import Sensor
from .table import paint_table, shaken
from .truth import Truth, WristTruth

# The part of a limb, in wrist widths, by which a frame is judged smeared or occluded.
_WRIST_STRIP = np.stack(np.meshgrid(np.linspace(-0.5, 0.5, 13), np.linspace(-1.2, 0.5, 21)), -1)
_STRIP_CORNERS = _WRIST_STRIP[[0, 0, -1, -1], [0, -1, 0, -1]]
_NEGLIGIBLE_SMEAR_PX = 0.3
_SMEAR_STEP_PX = 0.7


@dataclass(frozen=True)
class _Hand:
    layer: Layer
    path: Path
    fingers: Sway | None
    poses: Floats  # (frames, 3)
    smear_px: Floats

    def flex(self, index: int) -> Floats | None:
        return None if self.fingers is None else self.fingers.at(np.array([float(index)]))[0]

    def poses_while_exposed(self, index: int) -> Floats:
        if self.smear_px[index] < _NEGLIGIBLE_SMEAR_PX:
            return self.poses[index, None]
        count = 1 + math.ceil(self.smear_px[index] / _SMEAR_STEP_PX)
        return self.path.at(index + EXPOSURE_FRAMES * ((np.arange(count) + 0.5) / count - 0.5))


class Scene:
    """Renders any frame on demand, always the same. Several threads may render at once."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._drawn = drawn = draw(scenario)
        self._sensor = Sensor(scenario)
        self._camera = camera_shake(scenario)
        resting = lay_out(scenario, drawn)
        self._hands = {side: self._build_hand(side, rest) for side, rest in resting.items()}
        at_rest = [(hand.layer, hand.path.rest) for hand in self._hands.values()]
        self._table_c = paint_table(scenario, drawn, at_rest)
        wrist_poses = [pose for _, pose in at_rest]
        self._adult = draw_adult(scenario, drawn, wrist_poses) if scenario.adult_hand else None
        self._ceiling_c = self._low_ceiling_c() if scenario.fault == "saturated" else None

    def __len__(self) -> int:
        return self.scenario.frames

    def frame_c(self, index: int) -> Image:
        """What the camera records: a new (480, 640) array in °C, NaN where saturated."""
        index = self._exposed_at(index)
        picture_c = self._table_at(index)
        for hand in self._hands.values():
            hand.layer.lay_on(picture_c, hand.poses_while_exposed(index), hand.flex(index))
        if self._adult is not None and index in self._adult.frames:
            self._adult.layer.lay_on(picture_c, self._adult.pose(index)[None])
        self._sensor.spoil(picture_c, index)
        if self._ceiling_c is not None:
            picture_c[picture_c > self._ceiling_c] = np.nan
        return picture_c

    def clean_c(self, index: int) -> Image:
        """What a perfect average in this frame's pose would be.

        It has the lens's blur, but no noise, pattern, smear, level step, saturation or adult.
        """
        index = self._exposed_at(index)
        picture_c = self._table_at(index)
        for hand in self._hands.values():
            hand.layer.lay_on(picture_c, hand.poses[index, None], hand.flex(index))
        return picture_c

    def skin_mask(self, side: Side, index: int = 0) -> Mask:
        """Mark the pixels that are mostly this limb's bare skin in ``clean_c(index)``."""
        index = self._exposed_at(index)
        shown = np.zeros((ROWS, COLS), np.float32)
        for other, hand in self._hands.items():
            sheet, pose, flex = hand.layer.sheet, hand.poses[index], hand.flex(index)
            if other == side:
                shown = hand.layer.placed(sheet.skin, pose, (ROWS, COLS), flex)
            else:
                shown *= 1 - hand.layer.placed(sheet.opacity, pose, (ROWS, COLS), flex)
        return shown > 0.5

    @cached_property
    def truth(self) -> Truth:
        repeats = self._sensor.exposed_at != np.arange(len(self))
        return Truth(
            self.scenario,
            self._drawn,
            {side: self._wrist_truth(side) for side in self._hands},
            frozen_frames=tuple(np.flatnonzero(repeats).tolist()),
            level_k=tuple(self._sensor.level_k.tolist()),
            ceiling_c=self._ceiling_c,
        )

    def recording(self) -> Recording:
        """Offer the frames as a recording, without a file."""
        return _SceneRecording(self)

    def _build_hand(self, side: Side, rest: Resting) -> _Hand:
        path = hand_path(self.scenario, side, rest.pose, self._camera)
        times = np.arange(len(self), dtype=float)
        poses = path.at(times)
        sheet = paint_limb(
            self.scenario,
            self._drawn,
            side,
            rest.limb,
            width_px=rest.width_px,
            forearm_length=forearm_needed_px(poses, rest.width_px) / rest.width_px,
        )
        return _Hand(
            Layer(sheet, self._drawn.blur_px),
            path,
            finger_motion(self.scenario, side),
            poses,
            path.smear_px(times, _STRIP_CORNERS * rest.width_px),
        )

    def _exposed_at(self, index: int) -> int:
        return int(self._sensor.exposed_at[index])

    def _table_at(self, index: int) -> Image:
        if self._camera is None:
            return self._table_c.copy()
        return shaken(self._table_c, self._camera.at(np.array([float(index)]))[0])

    def _strip_xy(self, side: Side, index: int) -> Floats:
        hand = self._hands[side]
        return carried(_WRIST_STRIP.reshape(-1, 2) * hand.layer.sheet.width_px, hand.poses[index])

    def _low_ceiling_c(self) -> float:
        """A temperature that a quarter or more of each wrist exceeds."""
        picture_c, quartiles_c = self.clean_c(0), []
        for side in self._hands:
            x, y = self._strip_xy(side, 0).clip(0, (COLS - 1, ROWS - 1)).astype(int).T
            quartiles_c.append(float(np.quantile(picture_c[y, x], 0.75)))
        return min(quartiles_c)

    def _wrist_truth(self, side: Side) -> WristTruth:
        hand, shown, adult = self._hands[side], self._sensor.exposed_at, self._adult
        poses, smear_px = hand.poses[shown], hand.smear_px[shown]
        x, y, angle = poses[0].tolist()
        occluded = [
            index
            for index, exposed in enumerate(shown.tolist())
            if adult is not None
            and exposed in adult.frames
            and adult.layer.covers(self._strip_xy(side, exposed), adult.pose(exposed))
        ]
        return WristTruth(
            side,
            centre_xy=(x, y),
            width_px=hand.layer.sheet.width_px,
            direction_xy=(-math.sin(angle), math.cos(angle)),
            poses=tuple((x, y, math.degrees(angle)) for x, y, angle in poses.tolist()),
            smear_px=tuple(smear_px.tolist()),
            smeared_frames=tuple(np.flatnonzero(smear_px >= SMEARED_PX).tolist()),
            occluded_frames=tuple(occluded),
        )


class _SceneRecording(Recording):
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._frozen = frozenset(scene.truth.frozen_frames)
        self.times_s = np.arange(len(scene)) / FRAME_RATE_HZ
        self.info = RecordingInfo(
            "simulation",
            len(scene),
            COLS,
            ROWS,
            duration_s=(len(scene) - 1) / FRAME_RATE_HZ,
            frame_rate_hz=FRAME_RATE_HZ,
            simulated=True,
        )

    def __getitem__(self, index: int) -> Image:
        return self._scene.frame_c(index)

    def skip_reason(self, index: int) -> str | None:
        return REPEATED if index in self._frozen else None

    def close(self) -> None:
        """There is no file to close."""
