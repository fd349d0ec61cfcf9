"""Follow each limb through a recording, drop the frames that moved too much, average the rest."""

from .run import average_recording

__all__ = ["average_recording"]
