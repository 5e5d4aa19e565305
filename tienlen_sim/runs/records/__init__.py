"""Hands and moves as tables. A run stores neither: they come from playing its games again."""
