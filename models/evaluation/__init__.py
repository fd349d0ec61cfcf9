"""Judging a classifier: intervals, validation, comparison, the published experiments, plots."""
