"""What can be done with a model, from either half of the page."""

import re
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ....models import FuzzyModel
from ... import cases
from ...exam_model import check_exam_model, describe_training, embedded_model
from ...outputs import check_output
from ...training_rules_report import stored_figures, stored_warnings
from ...training_warnings import DEMONSTRATION
from ..context import Context
from ..dialogs import choose_output, confirm, reporting_errors

MODEL_KINDS = "wristscan models (*.json)"
_MAX_WARNINGS_ASKED = 5


def file_name(title: str, suffix: str) -> str:
    return (re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "model") + suffix


def activate(parent: QWidget, context: Context, model: FuzzyModel) -> None:
    """Ask first, with the model's figures and warnings in the question."""
    with reporting_errors(parent, "The model could not be activated."):
        check_exam_model(model)
        figures = ", ".join(f"{t.name} {t.value} ({t.detail})" for t in stored_figures(model))
        warnings = [words for words in stored_warnings(model) if words != DEMONSTRATION]
        paragraphs = [
            describe_training(model),
            figures and not model.is_demonstration and f"Validated: {figures}.",
            *warnings[:_MAX_WARNINGS_ASKED],
            "Saved scores stay as they are, and you can go back.",
        ]
        question = f"Score new exams with “{model.name}”?"
        if confirm(parent, question, "\n\n".join(text for text in paragraphs if text), "Activate"):
            cases.activate_model(None if model == embedded_model() else cases.add_model(model))
            context.refresh()
            context.announced.emit(f"New exams are now scored with “{model.name}”.")


def export(parent: QWidget, context: Context, model: FuzzyModel, table: Path | None = None) -> None:
    path = choose_output(parent, "Export the model", file_name(model.name, ".json"), MODEL_KINDS)
    if path:
        with reporting_errors(parent, "The model could not be exported."):
            check_output(path, table)
            model.save(path)
            context.announced.emit(f"Exported the model to {path.name}.")
