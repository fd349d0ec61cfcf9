"""Simulated recordings of children's hands, with known truth."""

from .children import cohort
from .files import is_simulated, truth_path, write_cohort, write_recording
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
    "cohort",
    "example_scenario",
    "is_simulated",
    "truth_path",
    "write_cohort",
    "write_recording",
]
