"""What every analysis must ask the store. With no store, this costs one look at the disk."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..folders import data_folder

if TYPE_CHECKING:
    from ...models import FuzzyModel

BLINDED_NOTICE = "Blinded study: the score stays hidden until this child's outcome is entered."


def store_path() -> Path:
    return data_folder() / "cases.sqlite"


def batch_folder() -> Path:
    """Name where a batch keeps the pictures that it has finished, so that it can resume."""
    return data_folder() / "batch-progress"


def is_blinded() -> bool:
    if not store_path().exists():
        return False
    from .database import blinded, reading

    with reading() as db:
        return blinded(db)


def active_model() -> "FuzzyModel | None":
    """Give the model that was activated, or None where the embedded demonstration is in use."""
    if not store_path().exists():
        return None
    from .database import reading
    from .stored_models import active_number, read_model

    with reading() as db:
        number = active_number(db)
        return None if number is None else read_model(db, number)
