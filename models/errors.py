"""Faults in what a user gave the models."""


class ModelError(ValueError):
    """A model file or a table cannot be used. The message names the cause."""
