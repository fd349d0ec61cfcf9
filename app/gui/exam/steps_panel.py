"""The two decisions between a recording and its score: the side, and the regions."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from ....thermal.wrist import SIDES, opposite
from ..widgets import Card, button, column, holder, label, row, set_role
from .session import Session
from .sources import short_name


def step_number(number: int, role: str = "step-done") -> QLabel:
    made = label(str(number), role)
    made.setFixedSize(22, 22)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


class StepsPanel(Card):
    def __init__(self, session: Session) -> None:
        self._numbers = step_number(1), step_number(2)
        self.side_buttons = {
            side: button(
                f"Child's {side}",
                partial(session.choose_side, side),
                "choice",
                tip=f"The child's own {side} wrist is injured (Ctrl+{side[0].upper()})",
            )
            for side in SIDES
        }
        for side_button in self.side_buttons.values():
            side_button.setCheckable(True)
        self.side_hint = label("", "muted", wrap=True)
        self.check_title = label("", "strong")
        self.check_words = label("", wrap=True)
        self.confirm_button = button(
            "Confirm",
            session.confirm,
            "primary",
            tip="The regions and sides are right (Ctrl+Enter)",
        )
        self.swap_button = button(
            "Swap sides", session.swap_sides, tip="LEFT and RIGHT are the wrong way round."
        )
        buttons = row(self.confirm_button, self.swap_button)
        buttons.setStretch(0, 1)
        self._check = holder(column(self.check_words, buttons))
        super().__init__(
            "",
            row(self._numbers[0], label("Which wrist is injured?", "strong"), None),
            row(*self.side_buttons.values()),
            self.side_hint,
            row(self._numbers[1], self.check_title, None),
            self._check,
        )
        self._session = session
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        session = self._session
        choices = session.choices
        for side, side_button in self.side_buttons.items():
            side_button.setChecked(side == choices.injured)
        set_role(self._numbers[0], "step-done" if choices.injured else "step-now")
        waiting = "step-now" if session.can_confirm else "step-later"
        set_role(self._numbers[1], "step-done" if choices.confirmed else waiting)
        set_role(
            self.check_title, "strong" if session.can_confirm or choices.confirmed else "muted"
        )
        settled = "as saved" if session.is_saved and not session.files else "confirmed"
        self.check_title.setText(
            f"Regions and sides {settled}" if choices.confirmed else "Check the regions and sides"
        )
        set_role(self.confirm_button, "" if session.no_result else "primary")
        self.side_hint.setText(self._side_hint())
        self.side_hint.setVisible(choices.injured is None)
        self._check.setVisible(session.can_confirm)
        if session.can_confirm:
            self.check_words.setText(self._check_words())
            mirrored = any(view.info.mirrored for view in session.views)
            set_role(self.check_words, "warning" if mirrored else "")

    def _side_hint(self) -> str:
        files = self._session.files
        if files and (side := files.sources.example_side):
            return f"In this simulation, the child's {side} wrist is hurt."
        return "The child's own left or right, not the side of the screen."

    def _check_words(self) -> str:
        session, injured = self._session, self._session.choices.injured
        assert injured
        if session.view_count > 1:
            names = [short_name(path) for path in session.paths] or [
                "the first picture",
                "the second",
            ]
            hurt, other = names[session.view_of(injured)], names[session.view_of(opposite(injured))]
            sides = (
                f"Is {hurt} the injured {injured} wrist, and {other} the {opposite(injured)}? "
                "If not, swap them."
            )
        else:
            sides = f"Is the wrist marked INJURED the child's own {injured}?"
        if any(view.info.mirrored for view in session.views):
            sides = f"The camera was set to mirror its picture, so take care. {sides}"
        return f"{sides} Drag a region if it is not on the wrist."
