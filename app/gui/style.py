"""The look of Qt's own widgets, in a theme's colours."""

from dataclasses import asdict
from string import Template
from typing import TYPE_CHECKING

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from ...resources import FOLDER

if TYPE_CHECKING:
    from .theme import Colours

_ROLES = {
    "Window": "window",
    "WindowText": "text",
    "Base": "card",
    "AlternateBase": "sunken",
    "Text": "text",
    "Button": "card",
    "ButtonText": "text",
    "PlaceholderText": "faint",
    "Highlight": "accent",
    "Accent": "accent",
    "HighlightedText": "on_accent",
    "Link": "accent",
    "ToolTipBase": "card",
    "ToolTipText": "text",
    "Mid": "border",
}

_SHEET = Template("""
QToolTip { background: $card; color: $text; border: 1px solid $border; padding: 5px; }
QLabel[role="title"] { font-size: 23px; font-weight: 600; }
QLabel[role="heading"] { font-size: 15px; font-weight: 600; }
QLabel[role="strong"] { font-weight: 600; }
QLabel[role="figure"] { font-size: 17px; font-weight: 600; }
QLabel[role="score"] { font-size: 38px; font-weight: 600; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="caption"], QLabel[role="footnote"] { color: $muted; font-size: 12px; }
QLabel[role="footnote"] { border-top: 1px solid $border; padding: 4px 9px 7px 9px; }
QLabel[role="info"], QLabel[role="warning"], QLabel[role="danger"] {
    border-radius: 6px; padding: 6px 8px; }
QLabel[role="info"] { background: $accent_soft; color: $text; }
QLabel[role="warning"] { background: $warning_soft; color: $warning; }
QLabel[role="danger"] { background: $danger_soft; color: $danger; }
QLabel[role="badge"] { background: $warning_soft; color: $warning; font-weight: 600;
    border-radius: 4px; padding: 1px 8px; }
QLabel[role^="step"] { border-radius: 11px; font-weight: 600; }
QLabel[role="step-now"] { background: $accent; color: $on_accent; }
QLabel[role="step-done"] { background: $accent_soft; color: $accent; }
QLabel[role="step-later"] { background: $sunken; color: $faint; }
QFrame[role="card"] { background: $card; border: 1px solid $border; border-radius: 8px; }
QFrame[role="rail"] { background: $card; border: none; border-right: 1px solid $border; }
QFrame[role="tile"] { background: $sunken; border: none; border-radius: 6px; }
QFrame[role="target"] { background: $card; border: 2px dashed $faint; border-radius: 12px; }
QFrame[role="divider"] { background: $border; border: none; }

QPushButton { background: $card; color: $text; border: 1px solid $border; border-radius: 6px;
    padding: 6px 12px; outline: none; }
QPushButton:hover { border-color: $accent; }
QPushButton:pressed, QPushButton:checked { background: $accent_soft; border-color: $accent; }
QPushButton:focus { border: 2px solid $accent; padding: 5px 11px; }
QPushButton[role="primary"] { background: $accent; color: $on_accent; border-color: $accent;
    font-weight: 600; }
QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton[role="danger"] { color: $danger; }
QPushButton[role="quiet"] { background: transparent; color: $accent; border-color: transparent; }
QPushButton[role="quiet"]:hover { background: $accent_soft; }
QPushButton[role="quiet"]:focus { border-color: $accent; }
QPushButton[role="choice"] { font-size: 15px; font-weight: 600; }
QPushButton[role="choice"]:checked { background: $accent; color: $on_accent; }
QPushButton:disabled { color: $faint; background: $sunken; border-color: $border; }
QPushButton[role="quiet"]:disabled { background: transparent; border-color: transparent; }
QToolButton { background: transparent; color: $text; border: 1px solid transparent;
    border-radius: 6px; padding: 4px; }
QToolButton:hover, QToolButton:checked, QToolButton:pressed { background: $accent_soft; }
QToolButton::menu-indicator { image: none; }
QToolButton:focus { border-color: $accent; }
QToolButton:disabled { color: $faint; }

QLineEdit, QPlainTextEdit, QTextEdit { background: $card; border: 1px solid $border;
    border-radius: 6px; padding: 5px; }
QLineEdit:focus, QPlainTextEdit:focus, QTextEdit:focus { border-color: $accent; }
QComboBox, QAbstractSpinBox { background: $card; border: 1px solid $border; border-radius: 6px;
    padding: 5px 4px 5px 7px; }
QAbstractSpinBox { padding: 3px 4px 3px 7px; }
QComboBox:focus, QAbstractSpinBox:focus { border-color: $accent; }
QLineEdit:disabled, QComboBox:disabled, QAbstractSpinBox:disabled { background: $sunken; }
QComboBox { combobox-popup: 0; }
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {
    border: none; width: 22px; }
QComboBox::down-arrow, QAbstractSpinBox::down-arrow { image: url("$folder/down.svg");
    width: 11px; height: 11px; }
QAbstractSpinBox::up-arrow { image: url("$folder/up.svg"); width: 11px; height: 11px; }
QAbstractSpinBox QLineEdit, QComboBox QLineEdit { border: none; padding: 0; }
QCheckBox::indicator, QRadioButton::indicator:unchecked { width: 12px; height: 12px;
    background: $card; border: 1px solid $muted; border-radius: 2px; }
QCheckBox::indicator:checked { background: #2f6fd0; border-color: #2f6fd0;
    image: url("$folder/tick.svg"); }
QRadioButton::indicator:unchecked { border-radius: 7px; }
QRadioButton::indicator:checked { width: 6px; height: 6px; background: #ffffff;
    border: 4px solid #2f6fd0; border-radius: 7px; }
QCheckBox::indicator:unchecked:disabled, QRadioButton::indicator:unchecked:disabled {
    border-color: $faint; }
QCheckBox::indicator:checked:disabled { background: $faint; border-color: $faint; }
QRadioButton::indicator:checked:disabled { border-color: $faint; }
QSlider { min-height: 18px; }
QSlider::groove:horizontal { background: $border; height: 4px; border-radius: 2px; }
QSlider::handle:horizontal { background: $accent; width: 14px; margin: -5px 0; border-radius: 7px; }
QSlider::handle:horizontal:focus { background: $text; }
QProgressBar { background: $border; border: none; border-radius: 3px; max-height: 6px;
    min-height: 6px; color: transparent; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }

QTabWidget::pane { border: none; }
QTabBar { outline: none; qproperty-drawBase: 0; }
QTabBar::tab { background: transparent; color: $muted; padding: 8px 14px; font-weight: 600;
    border: none; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $accent; border-bottom-color: $accent; }
QTabBar::tab:selected:focus { background: $accent_soft; }
QTabBar::tab:disabled { color: $faint; }

QTableView, QListView, QTreeView { border: 1px solid $border; gridline-color: $border;
    selection-background-color: $accent_soft; selection-color: $text; }
QHeaderView::section { background: $sunken; color: $muted; font-weight: 600; padding: 5px 8px;
    border: none; border-bottom: 1px solid $border; }
QScrollArea { border: none; background: transparent; }
QScrollArea > QWidget > QWidget#content { background: transparent; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $faint; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
QSplitter::handle { background: transparent; }

QMenuBar { background: $card; color: $text; border-bottom: 1px solid $border; }
QMenuBar::item { background: transparent; padding: 4px 9px; }
QMenuBar::item:selected { background: $accent_soft; }
QMenu { background: $card; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 5px 24px 5px 10px; border-radius: 4px; }
QMenu::item:selected { background: $accent_soft; color: $text; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $border; margin: 4px 6px; }
QStatusBar { background: $card; color: $text; border-top: 1px solid $border; }
QStatusBar::item { border: none; }
QMessageBox QLabel#qt_msgbox_label { padding: 6px 16px 10px 0; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
""")


def apply_style(colours: "Colours") -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    tokens = asdict(colours)
    if not application.styleSheet():
        application.setStyle("Fusion")
    palette = QPalette(QColor(colours.card), QColor(colours.window))
    for role, token in _ROLES.items():
        palette.setColor(QPalette.ColorRole[role], QColor(tokens[token]))
    for role in ("WindowText", "Text", "ButtonText"):
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colours.faint)
    application.setPalette(palette)
    application.setStyleSheet(_SHEET.substitute(tokens, folder=FOLDER.as_posix()))
