"""The list of cases and the log, as tables that draw only the rows in view."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from ...cases.records import (
    FRACTURE,
    NO_FRACTURE,
    CaseSummary,
    LogEntry,
    describe_outcome,
    local_time,
    sort_cases,
)
from ...tables import label_key
from ..theme import colours
from ..widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
_WIDEST_ID_PX = 220
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class _Rows(QAbstractTableModel):
    headings: tuple[str, ...]

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: Sequence[Any] = ()

    def set_rows(self, rows: Sequence[Any]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, way: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        level = way == Qt.Orientation.Horizontal
        return self.headings[section] if level and role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return self.text(self.rows[index.row()], index.column())
        if role == _Role.ToolTipRole:
            return tooltip(self.text(self.rows[index.row()], index.column()))
        if role == _Role.ForegroundRole:
            return QColor(self.colour(self.rows[index.row()], index.column()))
        return None

    def text(self, row: Any, column: int) -> str:
        raise NotImplementedError

    def colour(self, row: Any, column: int) -> str:
        return colours().text


class _CaseRows(_Rows):
    headings = ("Study ID", "Saved", "Injured", "Age", "X-ray outcome", "First score", "Model")
    fields = ("study_id", "saved_at", "injured", "age_years", "outcome", "score", "model")

    def text(self, row: CaseSummary, column: int) -> str:
        match self.fields[column]:
            case "saved_at":
                return local_time(row.saved_at)
            case "injured":
                return row.injured.capitalize()
            case "age_years":
                return "" if row.age_years is None else f"{row.age_years:.3g}"
            case "outcome":
                return describe_outcome(row.outcome)
            case "score":
                return row.result.capitalize()
            case field:
                return getattr(row, field)

    def colour(self, row: CaseSummary, column: int) -> str:
        tokens, field = colours(), self.fields[column]
        if field == "outcome":
            marked = {FRACTURE: tokens.fracture, NO_FRACTURE: tokens.sprain}
            return marked.get(row.outcome, tokens.text) if row.outcome else tokens.muted
        faded = field in ("saved_at", "model") or (field == "score" and row.score is None)
        return tokens.muted if faded else tokens.text


class _LogRows(_Rows):
    headings = ("When", "Who", "Study ID", "What")

    def text(self, row: LogEntry, column: int) -> str:
        return local_time(row.at) if column == 0 else row[column] or ""


class _Table(QTableView):
    def __init__(self, kind: type[_Rows], widths_px: Sequence[int]) -> None:
        super().__init__()
        self.rows = kind(self)
        self.setModel(self.rows)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setStyleSheet("QTableView::item { padding-left: 5px; }")  # under the headings
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        for column, width_px in enumerate(widths_px):
            header.resizeSection(column, width_px)


class LogTable(_Table):
    def __init__(self, entries: Sequence[LogEntry]) -> None:
        super().__init__(_LogRows, (145, 100, 130))
        self.setAccessibleName("Log")
        self.rows.set_rows(entries[::-1])


class CaseTable(_Table):
    """Sorts and filters in Python: Qt's proxy would call back for each of the comparisons."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(_CaseRows, (125, 145, 75, 55, 130, 160, 60))
        self.setAccessibleName("Cases")
        self.cases: Sequence[CaseSummary] = ()
        self._sorted: list[tuple[str, CaseSummary]] = []
        self._search, self._awaiting = "", False
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(_CaseRows.fields.index("saved_at"), Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        self.selectionModel().selectionChanged.connect(self.chosen)

    @property
    def study_id(self) -> str | None:
        selected = self.selectionModel().selectedRows()
        return self.rows.rows[selected[0].row()].study_id if selected else None

    def set_cases(self, cases: Sequence[CaseSummary]) -> None:
        if cases != self.cases:
            self.cases = cases
            longest = max((case.study_id for case in cases), key=len, default="")
            wanted_px = min(self.fontMetrics().horizontalAdvance(longest) + 24, _WIDEST_ID_PX)
            self.setColumnWidth(0, max(self.columnWidth(0), wanted_px))
            self._sort()

    def set_filter(self, search: str, *, awaiting: bool) -> None:
        self._search, self._awaiting = label_key(search), awaiting
        self._filter()

    def choose(self, study_id: str | None) -> bool:
        for number, case in enumerate(self.rows.rows if study_id else ()):
            if case.study_id == study_id:
                self.selectRow(number)
                return True
        return False

    def _sort(self) -> None:
        header = self.horizontalHeader()
        field = _CaseRows.fields[header.sortIndicatorSection()]
        reverse = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        ordered = sort_cases(self.cases, field, reverse=reverse)
        self._sorted = [(label_key(case.study_id), case) for case in ordered]
        self._filter()

    def _filter(self) -> None:
        before = self.study_id
        self.rows.set_rows(
            [
                case
                for key, case in self._sorted
                if self._search in key and not (self._awaiting and case.outcome)
            ]
        )
        if self.choose(before):
            return
        if self.rows.rows:
            self.selectRow(0)
        else:
            self.chosen.emit()
