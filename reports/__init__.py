"""The published studies, and the code that makes them again: `python -m reports`."""
