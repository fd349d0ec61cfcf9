"""The rules of one case as a list. Only the rows in view are painted, however many there are."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QToolTip,
    QWidget,
)

from ...pushes import USUAL_ROWS, Pushes, add_up, rule_sentence, share_text
from ..theme import colours, follow_theme
from ..widgets import column, tooltip
from .rule_case import RuleCase, faded
from .rule_painting import RulePainter

Index = QModelIndex | QPersistentModelIndex
MOST_ROWS = USUAL_ROWS  # until all are asked for
_SCROLL_BAR_PX = 10

RULE_TIP = (
    "Each curve shows which values count as “low”, “high” and so on in that rule. The pin stands "
    "at the measured value: the taller it is, the better the condition fits."
)
FIRING_TIP = "How well a rule fits, as a share among all the rules. The shares add up to 1."
PUSH_TIP = (
    "How far a rule moves the score. Each arrow starts where the one above ended, so the last "
    "ends at the score. The dotted line is the threshold."
)
SUM_TIP = "The starting score plus every rule's push is the score. It is not a chance of fracture."
GWO_TIP = (
    "In a GWO-FNN one rule's push can change from one training to the next. The way its "
    "training cases lean is the steadier guide."
)


class RuleList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.case: RuleCase | None = None
        self.pushes: Pushes | None = None
        self._all = False
        self._painter: RulePainter | None = None
        self.rows = _Rows(self)
        self.table = table = _Table()
        table.setModel(self.rows)
        table.setItemDelegate(_RowDelegate(self))
        table.setAccessibleName("Rules, strongest first")
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setStyleSheet("QTableView { border: none; background: transparent; }")
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setMinimumHeight(50)
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().hide()
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().hide()
        self.heading = _Strip(self, RulePainter.paint_heading, self._heading_tip)
        self.sum = _Strip(self, RulePainter.paint_sum, self._sum_tip)
        self.setLayout(column(self.heading, table, self.sum, gap_px=0))
        follow_theme(self, self._lay_out)

    def show_case(self, case: RuleCase | None) -> None:
        new_model = not (case and self.case and case.model is self.case.model)
        self.case = case
        most_rows = None if self._all else MOST_ROWS
        self.pushes = add_up(case.model, case.shown, most_rows) if case else None
        self.rows.set_count(self.pushes.rows if self.pushes else 0)
        if new_model:
            self._lay_out()
        if case and self.pushes:
            self.sum.setAccessibleName(case.score_text)
            self.sum.setAccessibleDescription(case.shown.why_uncovered or self.pushes.sum_text)
        for part in (self.heading, self.table.viewport(), self.sum):
            part.update()

    def show_all(self, wanted: bool) -> None:
        self._all = wanted
        self.show_case(self.case)

    def describe(self, row: int) -> str:
        """Say all that a row shows, for its tooltip and for a screen reader."""
        case, pushes = self.case, self.pushes
        if case is None or pushes is None:
            return ""
        if row == len(pushes.rules):
            lines = [f"{pushes.others_text}."]
        else:
            fired = pushes.rules[row]
            rule = case.model.rules[fired.index]
            lines = [f"Rule {fired.index + 1}. {rule_sentence(case.model, fired)}."]
            lines += [
                f"{case.feature_text(condition.feature)} fits “{condition.word}” by {fit:.2f}."
                for condition, fit in zip(rule.conditions, fired.memberships, strict=True)
            ]
            firing = f"; firing {share_text(fired.firing)}" if case.shown.covered else ""
            lines.append(f"Strength {share_text(fired.strength)} of 1{firing}.")
            if fired.label:
                lines.append(f"The training cases under it lean to {fired.label}.")
        if case.shown.covered:
            push = pushes.rounded[row]
            toward = f" toward {case.model.class_labels[int(push > 0)]}" if push else ""
            lines.append(f"Push {pushes.push_text(row)}{toward}.")
        return "\n".join(lines)

    def paint_with(self, painter: QPainter, part: Callable[..., None], *arguments: int) -> None:
        if self._painter and self.case:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            part(self._painter, painter, self.case, self.pushes, *arguments)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.DevicePixelRatioChange):
            self._lay_out()
        return super().event(event)

    def _lay_out(self) -> None:
        self._painter = None
        if self.case:
            # The scroll bar's room is always left, so that the columns never jump.
            width_px = max(self.width(), 400) - _SCROLL_BAR_PX
            self._painter = made = RulePainter(
                self.case.model, width_px, self.font(), self.devicePixelRatioF()
            )
            self.table.verticalHeader().setDefaultSectionSize(made.row_px)
            self.table.verticalScrollBar().setSingleStep(made.line_px)
            self.heading.setFixedHeight(made.heading_px)
            self.sum.setFixedHeight(made.sum_px)
        self.update()

    def _sum_tip(self, x: int) -> str:
        return (self.case and self.case.shown.why_uncovered) or SUM_TIP

    def _heading_tip(self, x: int) -> str:
        if not (self._painter and self.case) or x < self._painter.firing_x:
            return RULE_TIP
        if x < self._painter.axis_x:
            return FIRING_TIP
        return PUSH_TIP if self.case.model.kind == "anfis" else f"{PUSH_TIP}\n{GWO_TIP}"


class _Table(QTableView):
    """A QListView would lay out each of thousands of rows whenever its width changed."""

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        if action == QTableView.CursorAction.MoveHome:
            return self.model().index(0, 0)
        if action == QTableView.CursorAction.MoveEnd:
            return self.model().index(self.model().rowCount() - 1, 0)
        return super().moveCursor(action, modifiers)


class _Rows(QAbstractListModel):
    def __init__(self, owner: RuleList) -> None:
        super().__init__(owner)
        self._owner, self._count = owner, 0

    def set_count(self, count: int) -> None:
        # A reset at every step of a drag would lose the reader's place.
        if count != self._count:
            self.beginResetModel()
            self._count = count
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self._owner.describe(index.row()))
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self._owner.describe(index.row())
        return None


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, owner: RuleList) -> None:
        super().__init__(owner)
        self._owner = owner

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect, faded(colours().accent_soft, 0.7))
        painter.translate(option.rect.topLeft())
        self._owner.paint_with(painter, RulePainter.paint_row, index.row())
        painter.restore()


class _Strip(QWidget):
    """A part that stays in view while the rows scroll."""

    def __init__(
        self, owner: RuleList, part: Callable[..., None], tip_at: Callable[[int], str]
    ) -> None:
        super().__init__()
        self._owner, self._part, self._tip_at = owner, part, tip_at

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._owner.paint_with(painter, self._part)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self._tip_at(event.pos().x())), self)
            return True
        return super().event(event)
