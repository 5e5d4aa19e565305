"""Unfinished games in the data folder, and finding the one to continue."""
