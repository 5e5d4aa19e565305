"""Estimates and intervals, as pure functions of arrays. docs/statistics.md gives the formulas."""
