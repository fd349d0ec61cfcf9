"""Each term on the Exam page, explained once for its tooltip and for the glossary."""

from ....thermal.features import CELL_PX, WARMEST_CELLS
from ...scoring import SPREAD_SHIFT_PX

TERMS = {
    "Score": "Higher when the wrist is more like the fractures that the model learned from, and "
    "lower when it is more like the sprains. It is not a chance of fracture.",
    "Threshold": "The score that divided fractures from sprains when the model was trained.",
    "Spread": f"The lowest and highest score when the region is shifted by {SPREAD_SHIFT_PX} "
    "pixels each way, or when each half of the video is used alone. A wide spread means a "
    "fragile score.",
    "Region": "The patch of skin that is measured on each wrist.",
    "Cells": f"Squares of {CELL_PX} × {CELL_PX} pixels that lie wholly on skin inside a region. "
    f"The injured wrist needs {WARMEST_CELLS}.",
    "Warmest cells": f"The {WARMEST_CELLS} warmest cells of the injured wrist, dotted on the "
    "picture. The features come from these alone.",
    "Std": "Standard deviation: how much the warmest cells differ from each other.",
    "IQR": "Interquartile range: the span of the middle half of the warmest cells.",
    "Kurtosis": "High when a few of the warmest cells stand far out from the rest, as over a small "
    "hot spot. A bell curve gives 3.",
    "Difference": "The injured region's mean temperature less the other wrist's. It cannot change "
    "Std, IQR or kurtosis.",
    "Rule": "A pattern of features that the model learned. Several rules apply to each wrist.",
    "Firing": "A rule's share of the say in this score. The shares add up to 1.",
    "Push": "How far a rule moves the score: up toward fracture, or down toward sprain.",
    "Average": "The mean of the kept frames, with each wrist held still. It is what is measured.",
    "Steadied": "The video with each wrist's movement taken out.",
    "As recorded": "The video as the camera saw it.",
    "Emissivity": "How well a surface gives off heat radiation, from 0 to 1. Skin is 0.97.",
    "Blinded": "For a validation study: the score and rules stay hidden, in reports too, until the "
    "child's X-ray outcome is entered on the Cases page.",
}


def explain_feature(name: str) -> str:
    known = {term.lower(): words for term, words in TERMS.items()}
    if name == "skewness":
        return "Positive when a few of the warmest cells are much warmer than the rest."
    return known.get(name, f"The {name} of the warmest cells, less the other wrist's mean.")
