"""Chooses the picture on the screen, and decodes video off the interface thread."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from ....thermal.arrays import Image
from ....thermal.average import Average
from ....thermal.errors import DamagedFrameError
from ....thermal.recording import Recording
from ...picture import ColourScale, colourise, frame_scale, skin_scale
from ...picture_painting import to_qimage
from ..jobs import JobRunner, one_step
from .session import Session

Showing: TypeAlias = Literal["average", "steadied", "recorded"]
USUAL_RATE_HZ = 30.0


@dataclass(frozen=True, eq=False)
class Picture:
    degrees_c: Image
    image: QImage
    showing: Showing
    frame: int | None  # None for an average


def _picture(degrees_c: Image, scale: ColourScale, showing: Showing, frame: int | None) -> Picture:
    image = to_qimage(colourise(degrees_c, scale)).convertToFormat(QImage.Format.Format_RGB32)
    return Picture(degrees_c, image, showing, frame)


def _render(
    recordings: Sequence[Recording],
    views: Sequence[Average],
    index: int,
    showing: Showing,
    scale: ColourScale,
) -> list[Picture]:
    pictures = []
    for recording, view in zip(recordings, views, strict=True):
        frame = min(index, len(recording) - 1)
        try:
            frame_c = recording[frame]
        except DamagedFrameError:
            frame_c = np.full_like(view.picture_c, np.nan)
        if showing == "steadied":
            frame_c = view.steady(frame_c, frame)
        pictures.append(_picture(frame_c, scale, showing, frame))
    return pictures


class Player(QObject):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.pictures: list[Picture] = []
        self.scale = ColourScale()
        self.showing: Showing = "average"
        self.index = 0
        self._stills: list[Picture] = []
        self._video: Showing = "steadied"  # what playing shows; the one last chosen
        self._zero_s = 0.0  # when frame 0 would have been due
        self._decoder = JobRunner(self)
        self._clock = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=8)
        self._clock.timeout.connect(self._tick)
        session.pictures_changed.connect(self._reload)

    @property
    def frames(self) -> int:
        return max((view.info.frames for view in self._session.views), default=0)

    @property
    def rate_hz(self) -> float:
        rates = [view.info.frame_rate_hz for view in self._session.views]
        return next(filter(None, rates), USUAL_RATE_HZ)

    @property
    def has_video(self) -> bool:
        return self._session.files is not None and self.frames > 1

    @property
    def is_playing(self) -> bool:
        return self._clock.isActive()

    def show(self, showing: Showing) -> None:
        if showing == "average" or not self.has_video:
            self._clock.stop()
            self._decoder.abandon()
            self.showing, self.pictures = "average", self._stills
        else:
            self.showing = self._video = showing
            self._decode()
        self.changed.emit()

    def seek(self, index: int) -> None:
        self._clock.stop()
        self.index = max(min(index, self.frames - 1), 0)
        self.show(self._video)

    def toggle_playing(self) -> None:
        if self.is_playing:
            self._clock.stop()
        elif self.has_video:
            self._zero_s = time.monotonic() - self.index / self.rate_hz
            self._clock.start()
        self.show(self._video)

    def _reload(self) -> None:
        views, files = self._session.views, self._session.files
        if views:
            self.scale = skin_scale(views)
            self._stills = [_picture(view.picture_c, self.scale, "average", None) for view in views]
        else:
            frames_c = files.first_frames_c if files else ()
            self.scale = frame_scale(*frames_c)
            self._stills = [_picture(frame_c, self.scale, "recorded", 0) for frame_c in frames_c]
        self.index = 0
        self.show("average")

    def _tick(self) -> None:
        due = int((time.monotonic() - self._zero_s) * self.rate_hz) % self.frames
        if due != self.index:
            self.index = due
            self._decode()

    def _decode(self) -> None:
        """Decode one frame at a time, and afterwards whichever is wanted by then."""
        files, wanted = self._session.files, (self.index, self.showing)
        if self._decoder.busy or files is None:
            return

        def take(pictures: list[Picture]) -> None:
            self.pictures = pictures
            if wanted != (self.index, self.showing):
                self._decode()
            self.changed.emit()

        steps = one_step(_render, files.recordings, self._session.views, *wanted, self.scale)
        self._decoder.start(steps, take, self._fail)

    def _fail(self, error: Exception) -> None:
        self.show("average")
        self.failed.emit(error)
