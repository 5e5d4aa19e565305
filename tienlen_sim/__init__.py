"""Tiến Lên, simulated."""
