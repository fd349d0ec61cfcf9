"""Withdrawing a child, so that nothing of theirs stays in the data folder."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ..folders import data_folder, recent_files_path
from .database import Database, StoreError, connected, log, reading, writing
from .listing import case_row
from .settings import batch_folder, store_path

SET_ASIDE = "before-restore-"  # begins the name of each store that a restore replaced
STAGING = "restoring-"  # and of the folder that a restore works in, which a crash leaves behind
WHAT_REMAINS = (
    "Recordings, backups, exports, reports and the tables of a batch are not touched: remove the "
    "child from those yourself. A model already trained on this child may keep their features and "
    "outcome, with no ID, in its sample of training rows. Train again to leave them out."
)


def withdraw(study_id: str) -> list[str]:
    """Erase a child's case, exams, scores and log. Gives a warning for each thing left undone."""
    with reading() as db:
        case = case_row(db, study_id)
    tokens, warnings = {case["token"]}, []
    # The case itself goes last, so that an interrupted withdrawal can be repeated.
    for folder in (batch_folder(), *data_folder().glob(f"{STAGING}*")):
        if folder.exists():
            shutil.rmtree(folder)
    recent_files_path().unlink(missing_ok=True)
    for unfinished in data_folder().glob(f"{SET_ASIDE}*.part*"):
        unfinished.unlink()
    for copy in sorted(data_folder().glob(f"{SET_ASIDE}*.sqlite")):
        try:
            with writing(copy) as db:
                same = "SELECT token FROM cases WHERE study_key = ?"
                tokens.update(row[0] for row in db.execute(same, (case["study_key"],)))
                erase(db, tokens)
            rebuild(copy)
        except StoreError:
            warnings.append(f"The earlier store {copy} could not be cleared. Delete it.")
    with writing() as db:
        erase(db, tokens)
        log(db, "A child was withdrawn, and their data erased.")
    try:
        rebuild(store_path())
    except StoreError as error:
        warnings.append(
            "The records are overwritten, but fragments may remain until the store is rebuilt. "
            f"{error} Then check the store, which rebuilds it."
        )
    return warnings


def erase(db: Database, tokens: Iterable[str]) -> int:
    """Delete cases and all that hangs on them, and remember only their random tokens."""
    db.executemany("INSERT OR IGNORE INTO withdrawn VALUES (?)", ((token,) for token in tokens))
    return db.execute("DELETE FROM cases WHERE token IN withdrawn").rowcount


def rebuild(path: Path) -> None:
    """Rewrite the file. ``secure_delete`` misses the stale copies left when rows changed page."""
    with connected(path) as db:
        db.execute("VACUUM")
