"""Putting a strategy in a seat, asking it for moves, and dealing with its faults."""
