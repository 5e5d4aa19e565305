"""Training `champion` for a rule set, and checking what it gained."""
