"""Simulated recordings of children's hands, with known truth."""

from .motion import SMEARED_PX
from .scenario import FAULTS, Scenario, ScenarioError, example_scenario
from .scene import Scene
from .truth import Truth, WristTruth

__all__ = [
    "FAULTS",
    "SMEARED_PX",
    "Scenario",
    "ScenarioError",
    "Scene",
    "Truth",
    "WristTruth",
    "example_scenario",
]
