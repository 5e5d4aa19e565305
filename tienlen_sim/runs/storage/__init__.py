"""A run's files: what they hold, and how they are written and read."""
