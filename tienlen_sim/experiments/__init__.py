"""Experiments choose which blocks to play, and turn a run's totals into results."""
