"""The site's models, and which of them scores new exams."""

from typing import NamedTuple

from ...models import FuzzyModel, model_from_json
from ..errors import InputError
from ..exam_model import check_exam_model
from .database import Database, insert, log, now, operator, reading, writing

EMBEDDED = "the embedded demonstration model"


class StoredModel(NamedTuple):
    number: int
    name: str
    trained_on: str
    fingerprint: str
    added_at: str
    added_by: str
    demonstration: bool
    active: bool


class Activation(NamedTuple):
    at: str
    who: str
    number: int | None  # None is the embedded demonstration
    name: str


def add_model(model: FuzzyModel) -> int:
    """Keep a model, without activating it, and give its number. Adding it twice is harmless."""
    check_exam_model(model)
    with writing() as db:
        number = keep_model(db, model)
        if db.execute(
            "UPDATE models SET listed = 1 WHERE id = ? AND NOT listed", (number,)
        ).rowcount:
            log(db, f"Added {_describe(db, number)}.")
        return number


def get_model(number: int) -> FuzzyModel:
    with reading() as db:
        return read_model(db, number)


def list_models() -> list[StoredModel]:
    """List the models that were added, newest first."""
    with reading() as db:
        rows = db.execute(
            "SELECT id, name, trained_on, fingerprint, added_at, added_by, demonstration "
            "FROM models WHERE listed ORDER BY id DESC"
        )
        active = active_number(db)
        return [StoredModel._make((*row[:-1], bool(row[-1]), row["id"] == active)) for row in rows]


def remove_model(number: int) -> None:
    """Take a model off the list. Its content stays only where a score or activation needs it."""
    with writing() as db:
        name = _describe(db, number)
        if number == active_number(db):
            raise InputError(f"Model {number} is active. Activate another before removing it.")
        db.execute("UPDATE models SET listed = 0 WHERE id = ?", (number,))
        db.execute(
            "DELETE FROM models WHERE id = :n AND NOT EXISTS (SELECT 1 FROM scores WHERE "
            "model_id = :n) AND NOT EXISTS (SELECT 1 FROM activations WHERE model_id = :n)",
            {"n": number},
        )
        log(db, f"Removed {name}.")


def activate_model(number: int | None) -> None:
    """Score new exams with a stored model, or with the embedded one. Old scores stay."""
    with writing() as db:
        if number != active_number(db):
            latest = db.execute("SELECT max(id) FROM activations").fetchone()[0]
            _activate(db, number, latest, "Activated")


def go_back() -> int | None:
    """Return to the model that was active before this one, and give its number."""
    with writing() as db:
        latest = db.execute("SELECT * FROM activations ORDER BY id DESC LIMIT 1").fetchone()
        if latest is None or (latest["model_id"] is None and latest["previous_id"] is None):
            raise InputError("There is no earlier model to go back to.")
        number, previous = db.execute(
            "SELECT model_id, previous_id FROM activations WHERE id = ?", (latest["previous_id"],)
        ).fetchone() or (None, None)
        _activate(db, number, previous, "Went back to")
        return number


def activation_history() -> list[Activation]:
    """List each change of model, newest first."""
    with reading() as db:
        rows = db.execute(
            "SELECT at, who, model_id, coalesce(name, ?) FROM activations "
            "LEFT JOIN models ON models.id = model_id ORDER BY activations.id DESC",
            (EMBEDDED,),
        )
        return [Activation._make(row) for row in rows]


def active_number(db: Database) -> int | None:
    row = db.execute("SELECT model_id FROM activations ORDER BY id DESC LIMIT 1").fetchone()
    return row[0] if row else None


def keep_model(db: Database, model: FuzzyModel) -> int:
    kept = db.execute("SELECT id FROM models WHERE fingerprint = ?", (model.fingerprint,))
    if row := kept.fetchone():
        return row[0]
    return insert(
        db,
        "models",
        name=model.name,
        trained_on=model.trained_on,
        demonstration=model.is_demonstration,
        fingerprint=model.fingerprint,
        added_at=now(),
        added_by=operator(),
        content=model.to_json(),
    )


def read_model(db: Database, number: int) -> FuzzyModel:
    return model_from_json(_column(db, number, "content"))


def _activate(db: Database, number: int | None, previous: int | None, verb: str) -> None:
    if number is not None:
        check_exam_model(read_model(db, number))
        db.execute("UPDATE models SET listed = 1 WHERE id = ?", (number,))
    insert(db, "activations", model_id=number, at=now(), who=operator(), previous_id=previous)
    log(db, f"{verb} {_describe(db, number)}.")


def _describe(db: Database, number: int | None) -> str:
    return EMBEDDED if number is None else f"model {number}, “{_column(db, number, 'name')}”"


def _column(db: Database, number: int, column: str) -> str:
    row = db.execute(f"SELECT {column} FROM models WHERE id = ?", (number,)).fetchone()
    if row is None:
        raise InputError(f"There is no stored model number {number}.")
    return row[0]
