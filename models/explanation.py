"""What a model says about its rules, and about one case."""

from dataclasses import dataclass

from .arrays import Flags, Floats


@dataclass(frozen=True)
class Condition:
    """One clause of a rule, such as "Std is high"."""

    feature: int  # its place in the model's feature_names
    label: str
    word: str
    centre: float  # in the feature's own units
    weight: float  # the feature's say in the rule, up to 1; always 1 in an ANFIS


@dataclass(frozen=True)
class Rule:
    """A rule, apart from any case."""

    index: int  # from 0; people see index + 1
    text: str
    conditions: tuple[Condition, ...]
    label: str | None  # the class that is commoner under this rule than overall; None if neither
    positive_share: float  # of the training cases, each weighted by the rule's activation
    cases: float  # the training cases shared out by firing; sums to the model's n_cases
    impact: float  # its part of all the pushes on the training cases; sums to 1
    output: float  # an ANFIS rule's output at its centre, or a GWO-FNN rule's weight


@dataclass(frozen=True)
class FiredRule:
    """A rule's part in one score."""

    index: int
    text: str
    label: str | None
    firing: float  # normalised: sums to 1 over the rules
    strength: float  # raw, from 0 to 1
    output: float
    contribution: float  # the push toward the positive class; negative pushes away from it
    memberships: tuple[float, ...]  # one for each of the rule's conditions


@dataclass(frozen=True)
class Explanation:
    """One score and its reasons. ``baseline`` plus every contribution equals ``output``.

    ``score`` is the sigmoid of ``output`` or, for an ANFIS trained as published, ``output`` itself.
    Show no score unless ``covered``.
    """

    values: tuple[float, ...]  # the case, in the order of the model's feature_names
    score: float
    threshold: float  # on the scale of score
    covered: bool
    why_uncovered: str | None
    baseline: float
    output: float
    output_threshold: float  # on the scale of output
    summary: str
    rules: tuple[FiredRule, ...]  # the strongest first

    @property
    def is_positive(self) -> bool:
        return self.score >= self.threshold


@dataclass(frozen=True, eq=False)
class MembershipCurve:
    """One condition's fuzzy set, drawn over its feature's own units."""

    condition: Condition
    values: Floats
    memberships: Floats


@dataclass(frozen=True, eq=False)
class ScoreSurface:
    """The score over two features. ``scores`` and ``covered`` are indexed [y, x]."""

    x_feature: int
    y_feature: int
    x_values: Floats
    y_values: Floats
    held_at: tuple[float, ...]  # a whole row; its other features stay fixed
    scores: Floats
    covered: Flags
