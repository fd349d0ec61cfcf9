"""What the rule viewer's parts show: this child, or made-up values beside this child's."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QFont

from ....models import Explanation, FuzzyModel
from ....thermal.features import FEATURE_UNITS
from ...pushes import figure, score_name
from ..theme import colours


@dataclass(frozen=True, eq=False)
class RuleCase:
    model: FuzzyModel
    child: Explanation
    what_if: Explanation | None = None

    @property
    def shown(self) -> Explanation:
        return self.what_if or self.child

    @property
    def used(self) -> list[int]:
        """The places of the features that the rules read."""
        return self.model.rule_base.inputs.tolist()

    @property
    def mark_colour(self) -> QColor:
        return QColor(colours().warning if self.what_if else colours().text)

    @property
    def score_name(self) -> str:
        name = score_name(self.model)
        return f"What-if {name.lower()}" if self.what_if else name

    @property
    def score_text(self) -> str:
        if not self.shown.covered:
            return "No score"
        return f"{self.score_name} {figure(self.shown.score)}"

    def feature_text(self, feature: int, value: float | None = None) -> str:
        """Write "Std 0.12 °C", by default for the values shown."""
        value = self.shown.values[feature] if value is None else value
        label, unit = self.model.feature_labels[feature], self.model.feature_units[feature]
        name = self.model.feature_names[feature].lower()
        return f"{label} {figure(value, 3 if FEATURE_UNITS[name] else 2)} {unit}".rstrip()


def push_colour(push: float) -> QColor:
    return QColor(colours().fracture if push > 0 else colours().sprain)


def faded(colour: str | QColor, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def resized(font: QFont, factor: float, *, bold: bool = False) -> QFont:
    made = QFont(font)
    if font.pixelSize() > 0:
        made.setPixelSize(round(font.pixelSize() * factor))
    else:
        made.setPointSizeF(font.pointSizeF() * factor)
    made.setBold(bold)
    return made
