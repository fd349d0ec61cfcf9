"""What a user chooses about the model. Light to import, unlike the training itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .. import models

if TYPE_CHECKING:
    from ..models.arrays import Flags
    from ..models.estimator import FuzzyClassifier
    from ..models.evaluation.validation import OperatingPoint, Validation

DEFAULT_SENSITIVITY = 0.95
MAX_NAME_CHARACTERS = 100


@dataclass(frozen=True)
class Settings:
    kind: str = "anfis"  # or "gwo-fnn"
    parameters: Mapping[str, Any] = field(default_factory=dict)  # the classifier's own
    sensitivity: float = DEFAULT_SENSITIVITY
    threshold: float | None = None  # fixed beforehand, in place of a target sensitivity
    repeats: int | None = None
    seed: int = 0
    name: str | None = None

    def classifier(self) -> "FuzzyClassifier":
        make = models.AnfisClassifier if self.kind == "anfis" else models.GwoFnnClassifier
        return make(**self.parameters, random_state=self.seed)

    def judge(self, validation: "Validation", among: "Flags | None" = None) -> "OperatingPoint":
        if self.threshold is None:
            return validation.at_sensitivity(self.sensitivity, among)
        return validation.at_threshold(self.threshold, among)
