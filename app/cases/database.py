"""Transactions on the store's file. A change is saved whole or not at all."""

import getpass
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeAlias

from ..errors import InputError
from ..folders import make_data_folder
from . import schema
from .settings import store_path

Database: TypeAlias = sqlite3.Connection
BUSY_WAIT_S = 30


class StoreError(InputError):
    """The store as a whole cannot be used just now, whichever case is asked for."""


class DamagedStoreError(StoreError):
    """The file is not a sound case store."""


@contextmanager
def connected(path: Path) -> Iterator[Database]:
    """Open a file that exists, outside any transaction, and put SQLite's faults into words."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    try:
        with closing(
            sqlite3.connect(address, timeout=BUSY_WAIT_S, isolation_level=None, uri=True)
        ) as db:
            db.row_factory = sqlite3.Row
            # The default rollback journal is kept: a write-ahead log would hold on to erased
            # pages, and does not work in a home folder on a network.
            for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA"):
                db.execute(f"PRAGMA {pragma}")
            yield db
    except sqlite3.DatabaseError as error:
        if known := _explain(error, path):
            raise known from error
        raise


@contextmanager
def reading(path: Path | None = None) -> Iterator[Database]:
    """See the store as it is at one moment. One that does not exist yet looks empty."""
    path = path or store_path()
    if path.exists():
        with connected(path) as db:
            db.execute("BEGIN")
            if check_version(db, path):
                yield db
                return
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = sqlite3.Row
        _create(db)
        yield db


@contextmanager
def writing(path: Path | None = None) -> Iterator[Database]:
    """Change the store, creating it if need be. An exception leaves it as it was."""
    path = path or create_file()
    with connected(path) as db:
        db.execute("BEGIN IMMEDIATE")
        if not check_version(db, path):
            _create(db)
        yield db
        db.execute("COMMIT")


def create_file() -> Path:
    """Make sure that the file exists, for this user alone. Its journal inherits the mode."""
    make_data_folder()
    # touch() opens no file that exists, which would drop the locks that other threads hold on it.
    if not store_path().exists():
        store_path().touch(0o600)
    return store_path()


def check_version(db: Database, path: Path) -> bool:
    """Refuse a foreign or newer file. False for one that is still empty."""
    kind = db.execute("PRAGMA application_id").fetchone()[0]
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if not (kind or version or db.execute("SELECT 1 FROM sqlite_master").fetchone()):
        return False
    if kind != schema.APPLICATION_ID:
        raise DamagedStoreError(f"{path} is a database, but not a wristscan case store.")
    if version != schema.VERSION:
        raise StoreError(
            f"{path} is a case store of version {version}, and this wristscan reads version "
            f"{schema.VERSION}. It has not been changed. Update wristscan."
        )
    return True


def _create(db: Database) -> None:
    for statement in schema.TABLES:
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {schema.VERSION}")


def _explain(error: sqlite3.DatabaseError, path: Path) -> StoreError | None:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return StoreError(
                f"The disk is full or failing, so {path} could not be used ({error}). What was "
                "saved before is safe. Free some space and try again."
            )
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return StoreError(
                f"Another window or command has kept {path} busy for {BUSY_WAIT_S} seconds. "
                "Let it finish and try again."
            )
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            return StoreError(f"{path} cannot be used ({error}). Check who may read and write it.")
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return DamagedStoreError(
                f"{path} is damaged or is not a case store ({error}). Restore a sound backup."
            )
    return None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def operator() -> str:
    """Name who is at work: ``WRISTSCAN_OPERATOR`` on a shared account, otherwise the login."""
    try:
        return os.environ.get("WRISTSCAN_OPERATOR") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def log(db: Database, what: str, case_id: int | None = None) -> None:
    """Record a change. ``what`` never holds a score, and names a child only with ``case_id``."""
    db.execute(
        "INSERT INTO log (case_id, at, who, what) VALUES (?, ?, ?, ?)",
        (case_id, now(), operator(), what),
    )


def insert(db: Database, table: str, **values: object) -> int:
    """Add a row and give its number."""
    columns, places = ", ".join(values), ", ".join("?" * len(values))
    statement = f"INSERT INTO {table} ({columns}) VALUES ({places})"
    return db.execute(statement, tuple(values.values())).lastrowid or 0


def blinded(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM settings WHERE name = 'blinded' AND value").fetchone())
