"""Faults in what a user gave us. Each message names the cause and what to do next."""


class ThermalError(ValueError):
    """Base of every error that bad input causes in this package."""


class RecordingError(ThermalError):
    """A file cannot be read as temperatures."""


class UnitNeededError(RecordingError):
    """An export does not say what its numbers are; the user has to."""


class DamagedFrameError(RecordingError):
    """One frame cannot be decoded. The others may be sound."""


class RegionError(ThermalError):
    """An outline is not a usable region."""
