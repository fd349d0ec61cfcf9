"""A backup is a whole case store in one file."""

import sqlite3
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from boltons.fileutils import AtomicSaver

from ..errors import InputError
from ..folders import make_data_folder
from ..outputs import check_output
from .changes import write_blinded
from .database import (
    DamagedStoreError,
    Database,
    StoreError,
    blinded,
    check_version,
    connected,
    create_file,
    log,
    reading,
    writing,
)
from .erasing import SET_ASIDE, STAGING, erase, rebuild
from .pictures import PackedView
from .settings import store_path


class Restored(NamedTuple):
    cases: int
    withdrawn: int  # children in the backup who have since withdrawn, and were left out
    set_aside: Path | None  # the store as it was before
    was_damaged: bool = False

    def describe(self) -> str:
        words = f"Cases restored: {self.cases}."
        if self.withdrawn:
            words += f" Left out because they have since withdrawn: {self.withdrawn}."
        if self.set_aside:
            words += f" The store as it was before is kept as {self.set_aside}."
        if self.was_damaged:
            words += " It was damaged, so check that children who have withdrawn are not back."
        return words


def back_up(path: Path, *, overwrite: bool = False) -> int:
    """Copy the store, even while it is in use, for this user alone. Counts its cases."""
    check_output(path)
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Choose a new name, so that no earlier backup is lost.")
    _require(store_path(), "There is no case store yet, so there is nothing to back up.")
    with connected(store_path()) as db:
        _copy(db, path)
    with reading(path) as db:
        cases = _count(db)
    # A full disk is just when a backup is wanted, and must not make a sound one look failed.
    with suppress(StoreError), writing() as db:
        log(db, f"Backup made. Cases in it: {cases}.")
    return cases


def count_cases(backup: Path) -> int:
    """Refuse a file that is no case store; else say how many cases it holds."""
    _require(backup, f"{backup} is missing or empty, so it is not a backup.")
    with reading(backup) as db:
        return _count(db)


def restore(backup: Path) -> Restored:
    """Replace the store by a backup, keeping the old store beside it.

    Children who have withdrawn stay erased, and blinding that is on stays on.
    """
    count_cases(backup)
    if store_path().exists() and backup.samefile(store_path()):
        raise InputError(f"{backup} is the store itself. Choose a backup of it.")
    with tempfile.TemporaryDirectory(prefix=STAGING, dir=make_data_folder()) as folder:
        staged = Path(folder, "cases.sqlite")
        with connected(backup) as db:
            _verify(db, backup)
            _copy(db, staged)
        aside = store_path().with_name(f"{SET_ASIDE}{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite")
        try:
            return _replace_store(staged, aside)
        except DamagedStoreError:
            with writing(staged) as db:
                log(db, "The store was damaged, so later withdrawals may need repeating.")
            store_path().rename(aside)
            return _replace_store(staged, aside)._replace(set_aside=aside, was_damaged=True)


def check_store() -> int:
    """Test every page and picture, and rebuild the file. Counts the cases."""
    _require(store_path(), "There is no case store yet, so there is nothing to check.")
    with reading() as db:
        _verify(db, store_path())
        cases = _count(db)
    rebuild(store_path())
    return cases


def _replace_store(staged: Path, aside: Path) -> Restored:
    with connected(create_file()) as live:
        # Held to the end, so that nothing is saved between the copy and the replacement.
        live.execute("PRAGMA locking_mode = EXCLUSIVE")
        live.execute("BEGIN EXCLUSIVE")
        in_use = check_version(live, store_path())
        live.execute("COMMIT")
        withdrawn = 0
        if in_use:
            withdrawn = _carry_over(live, staged)
            _copy(live, aside)
        with writing(staged) as db:
            cases = _count(db)
            log(db, f"Restored from a backup. Cases in it: {cases}.")
        with connected(staged) as db:
            db.backup(live)
    return Restored(cases, withdrawn, aside if in_use else None)


def _carry_over(live: Database, staged: Path) -> int:
    tokens = [row[0] for row in live.execute("SELECT token FROM withdrawn")]
    with writing(staged) as db:
        withdrawn = erase(db, tokens)
    if withdrawn:
        rebuild(staged)
    if blinded(live):
        with writing(staged) as db:
            write_blinded(db, True)
    return withdrawn


def _copy(db: Database, path: Path) -> None:
    saver = AtomicSaver(str(path), overwrite_part=True, file_perms=0o600)
    with saver:
        try:
            db.execute("VACUUM INTO ?", (saver.part_path,))
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise
            raise StoreError(
                f"{path} could not be written ({error}). Free some space there and try again. "
                "The case store is unchanged."
            ) from error
        finally:
            Path(f"{saver.part_path}-journal").unlink(missing_ok=True)


def _verify(db: Database, path: Path) -> None:
    sound = db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok" and all(
        PackedView(header, arrays).sha256 == sha256
        for header, arrays, sha256 in db.execute("SELECT header, arrays, content_sha256 FROM views")
    )
    if not sound:
        raise DamagedStoreError(f"{path} is damaged. Restore a sound backup.")


def _require(path: Path, message: str) -> None:
    if path.is_file():
        with connected(path) as db:
            if check_version(db, path):
                return
    raise InputError(message)


def _count(db: Database) -> int:
    return db.execute("SELECT count(*) FROM cases").fetchone()[0]
