"""Plays the blocks of a plan and stores them. Knows no statistics."""
