"""X-ray outcomes for many cases at once, from a table."""

from pathlib import Path

from ..errors import InputError
from ..tables import read_table
from .changes import write_outcome
from .database import writing
from .listing import find_row
from .records import outcome_in


class AmendmentError(InputError):
    """A table contradicts outcomes that were entered before."""


def import_outcomes(path: Path, *, amend: bool = False) -> int:
    """Enter the outcomes in columns ``id`` and ``xray``, all or none. Counts those that changed.

    A row with no outcome leaves its case alone. Only with ``amend`` is an outcome replaced.
    """
    table = read_table(path, required=["id", "xray"])
    table.check_unique("id")
    outcomes = [(row, outcome_in(table, row)) for row in table.rows]
    changed, contradicted = 0, []
    with writing() as db:
        for row, outcome in outcomes:
            if outcome is None:
                continue
            case = find_row(db, table.text(row, "id"))
            if case is None:
                raise InputError(
                    f"{table.where(row, 'id')}: no case has the study ID "
                    f"“{table.text(row, 'id')}”. Correct or remove the row. Nothing was entered."
                )
            if case["outcome"] not in (None, outcome):
                contradicted.append(
                    f"{table.where(row, 'xray')}: “{case['study_id']}” is saved as "
                    f"{case['outcome']}, and the table says {outcome}."
                )
            changed += write_outcome(db, case, outcome)
        if contradicted and not amend:
            more = f" {len(contradicted) - 1} more differ too." if contradicted[1:] else ""
            raise AmendmentError(f"{contradicted[0]}{more} Nothing was entered.")
    return changed
