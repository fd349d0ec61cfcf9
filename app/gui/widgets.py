"""The small parts that every page is made of. Text is always shown as plain text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from .jobs import JobRunner
from .theme import colours, follow_theme

GAP_PX = 8
MARGIN_PX = 12


def tooltip(text: str) -> str:
    """Escape text for ``setToolTip``, which also makes it wrap."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def set_role(widget: QWidget, role: str) -> None:
    """Change which of the style sheet's looks a widget has."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QCoreApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))  # for the new padding


def label(text: str = "", role: str = "", *, wrap: bool = False, tip: str = "") -> QLabel:
    """Roles: title, heading, strong, figure, score, muted, caption, info, warning, danger."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    made.setToolTip(tooltip(tip))
    return made


def themed_icon(name: str, token: str = "text") -> QIcon:
    """Draw a Material Design icon, such as "folder-open-outline", in the present theme."""
    import qtawesome

    colour = getattr(colours(), token)
    return qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=colours().faint)


def set_icon(target: QAbstractButton | QAction, name: str, token: str = "text") -> None:
    follow_theme(target, lambda: target.setIcon(themed_icon(name, token)))


def button(
    text: str,
    on_click: Callable[[], object] | None = None,
    role: str = "",
    *,
    icon: str = "",
    tip: str = "",
) -> QPushButton:
    """Roles: primary (the next step; one on a screen), quiet, danger, choice."""
    made = QPushButton(text)
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        tokens = {"primary": "on_accent", "quiet": "accent", "danger": "danger"}
        set_icon(made, icon, tokens.get(role, "text"))
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def _fill(layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], gap_px: int) -> None:
    layout.setSpacing(gap_px)
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: QWidget | QLayout | None, gap_px: int = GAP_PX) -> QHBoxLayout:
    """Lay parts side by side. None takes up the spare room."""
    layout = QHBoxLayout()
    _fill(layout, parts, gap_px)
    return layout


def column(*parts: QWidget | QLayout | None, gap_px: int = GAP_PX) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, gap_px)
    return layout


def holder(layout: QLayout) -> QWidget:
    """Wrap a layout, so that it can be shown and hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    content = holder(layout)
    content.setObjectName("content")
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def turn_to(stack: QStackedWidget, page: QWidget) -> None:
    """Show a page. Qt would hand the focus to its first button, which then looks suggested."""
    if stack.currentWidget() is not page:
        if stack.isVisible():
            stack.setFocus()
        stack.setCurrentWidget(page)


class Card(QFrame):
    """A panel with an optional heading. Add its parts to ``body``."""

    def __init__(self, title: str = "", *parts: QWidget | QLayout | None) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.body = column(*([label(title, "heading")] if title else []), *parts)
        self.body.setContentsMargins(MARGIN_PX, MARGIN_PX, MARGIN_PX, MARGIN_PX)
        self.setLayout(self.body)


class JobProgress(QWidget):
    """A caption, a bar and Cancel, shown while a runner is busy."""

    _STEPS = 1000

    def __init__(self, runner: JobRunner, text: str = "") -> None:
        super().__init__()
        self.caption = label(text, wrap=True)
        self.bar = QProgressBar()
        self.bar.setRange(0, self._STEPS)
        self.cancel_button = button("Cancel", runner.cancel)
        self.setLayout(
            row(column(None, self.caption, self.bar, None, gap_px=4), self.cancel_button)
        )
        self.setHidden(True)
        runner.busy_changed.connect(self._show_busy)
        runner.progressed.connect(self._show_progress)

    def _show_busy(self, busy: bool) -> None:
        self.bar.setValue(0)
        self.setVisible(busy)

    def _show_progress(self, fraction: object) -> None:
        if isinstance(fraction, int | float):
            self.bar.setValue(round(fraction * self._STEPS))
