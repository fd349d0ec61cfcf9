"""Faults in what a user gave the program, as opposed to faults in the program."""

from ..models.errors import ModelError
from ..thermal.errors import ThermalError


class InputError(ValueError):
    """A file or a choice cannot be used. The message names the cause."""


USER_ERRORS = (InputError, ModelError, ThermalError, OSError)


def describe_error(error: BaseException) -> str:
    """Word one of ``USER_ERRORS`` for the terminal, a dialog or a table cell."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
