"""Which models can score an exam, and the words that go beside their scores."""

from functools import cache
from textwrap import shorten

from ..models import load_model
from ..models.model import FuzzyModel
from ..models.wording import one_line
from ..resources import EMBEDDED_MODEL
from ..thermal.features import FEATURE_NAMES, Recipe
from .errors import InputError
from .pushes import percent

RESEARCH_USE = (
    "For research use only; not a medical device. This score cannot rule out a fracture, and must "
    "not decide whether a child has an X-ray."
)
_ESTIMATE = ("value", "low", "high")
_LONGEST_WARNING = 200


@cache
def embedded_model() -> FuzzyModel:
    return load_model(EMBEDDED_MODEL)


def check_exam_model(model: FuzzyModel) -> Recipe:
    """Refuse a model whose features an exam cannot supply; else give the recipe for them."""
    foreign = [name for name in model.feature_names if name.lower() not in FEATURE_NAMES]
    if foreign:
        raise InputError(
            f"The model needs {', '.join(foreign)}, which an exam does not measure. Train it on "
            f"some of: {', '.join(FEATURE_NAMES)}."
        )
    return Recipe() if model.recipe is None else Recipe.from_json(model.recipe)


def describe_training(model: FuzzyModel) -> str:
    """Say what the model learned from. This goes wherever its score does."""
    if model.is_demonstration:
        return (
            "Demonstration model, trained on simulated wrists. Its score has no clinical meaning."
        )
    if model.trained_on == "xray":
        return "Research model, trained on X-ray outcomes."
    return "Research model, trained on a table whose outcomes are not known to come from X-rays."


def describe_threshold(model: FuzzyModel, score: float) -> str | None:
    """Place a score against the threshold, for a model trained on X-ray outcomes alone."""
    if model.trained_on != "xray":
        return None
    place = "At or above" if score >= model.threshold else "Below"
    words = f"{place} the study threshold of {model.threshold:.2f}."
    validation = model.validation or {}
    for name in ("sensitivity", "specificity"):
        stored = validation.get(name)
        shares = [stored.get(key) for key in _ESTIMATE] if isinstance(stored, dict) else []
        known = [percent(share) for share in shares if isinstance(share, int | float)]
        if len(known) == len(_ESTIMATE):
            words += " Validated {} {} (95% interval {} to {}).".format(name, *known)
    return words


def describe_doubt(model: FuzzyModel) -> str | None:
    """Give the gravest reason not to trust a model that is no demonstration."""
    if model.is_demonstration:
        return None
    if not model.validation:
        return "This model has no validation, so nothing is known of its accuracy."
    warnings = model.validation.get("warnings")
    if not (isinstance(warnings, list) and warnings):
        return None
    gravest = shorten(one_line(str(warnings[0])), _LONGEST_WARNING, placeholder="…")
    return f"The model's validation warns: “{gravest}”"
