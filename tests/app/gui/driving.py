"""Work the window as its user does: with clicks, drags, keys and drops."""

import warnings

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QMessageBox

LEFT_BUTTON = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier
PATIENCE_MS = 60_000


def press(root, text):
    """Click the one visible button that bears a text."""
    buttons = root.findChildren(QAbstractButton)
    [button] = [b for b in buttons if b.isVisible() and b.text().replace("&", "") == text]
    assert button.isEnabled(), f"{text} is disabled"
    QTest.mouseClick(button, LEFT_BUTTON)


def words_in(root):
    return "\n".join(label.text() for label in root.findChildren(QLabel) if label.isVisible())


def pressing(text):
    return lambda dialog: press(dialog, text)


def typing(text):
    """Answer a file dialog, or any other whose first field takes the text."""

    def answer(dialog):
        field = dialog.findChild(QLineEdit, "fileNameEdit") or dialog.findChild(QLineEdit)
        field.setText(str(text))
        QTest.keyClick(field, Qt.Key.Key_Return)

    return answer


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.page, self.session = window.exam_page, window.exam_page.session
        self.editor = self.page.picture.editors[0]
        self.answers = []
        self._answering = QTimer(window, interval=5)
        self._answering.timeout.connect(self._answer)
        self._answering.start()

    def will_answer(self, *answers):
        """Queue a function for each dialog that is about to block the window."""
        self.answers += answers

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def wait_for_work(self):
        QApplication.processEvents()
        commands = self.page.commands
        runners = commands.opener, commands.writer, self.session.averager
        self.wait_for(lambda: not self.answers and not any(runner.busy for runner in runners))
        QApplication.processEvents()

    def drop(self, *paths, wait=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        details = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, data, LEFT_BUTTON, NO_KEYS
        with warnings.catch_warnings(action="ignore"):  # Qt 6.11 has only the older constructor
            QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(300, 300), *details))
        QApplication.sendEvent(self.window, drop := QDropEvent(QPointF(300, 300), *details))
        assert drop.dropAction() == Qt.DropAction.CopyAction
        if wait:
            self.wait_for_work()

    def press(self, text):
        press(self.window, text)
        QApplication.processEvents()

    def keys(self, sequence):
        self.window.activateWindow()
        self.wait_for(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, sequence)

    def score(self, *paths, side="left"):
        self.drop(*paths)
        self.press(f"Child's {side}")
        self.press("Confirm")

    @property
    def sees(self):
        return words_in(self.window)

    @property
    def score_text(self):
        return self.page.result.score_view.score.text()

    def region(self, side):
        return self.session.readings[side].placement.region

    def read_message(self):
        """Wait for a message, close it, and give its words."""
        self.wait_for(lambda: isinstance(QApplication.activeModalWidget(), QMessageBox))
        box = QApplication.activeModalWidget()
        words = QTextDocumentFragment.fromHtml(box.text()).toPlainText()
        box.close()
        return words

    def at(self, xy):
        return self.editor.to_screen().map(QPointF(*xy)).toPoint()

    def click_at(self, xy):
        QTest.mouseClick(self.editor, LEFT_BUTTON, NO_KEYS, self.at(xy))

    def drag(self, start_xy, end_xy, *, let_go=True):
        start, end = self.at(start_xy), self.at(end_xy)
        QTest.mousePress(self.editor, LEFT_BUTTON, NO_KEYS, start)
        for position in ((start + end) / 2, end):
            QTest.mouseMove(self.editor, position)
            QApplication.processEvents()
        if let_go:
            self.let_go(end_xy)

    def let_go(self, xy):
        QTest.mouseRelease(self.editor, LEFT_BUTTON, NO_KEYS, self.at(xy))

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if dialog is not None and self.answers:
            answer = self.answers.pop(0)
            # On its own timer, since the answer may open a further dialog that this one must see.
            QTimer.singleShot(0, dialog, lambda: answer(dialog))
