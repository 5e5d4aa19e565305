"""Loops above the engine: batches of games, one steppable game, and single positions."""
