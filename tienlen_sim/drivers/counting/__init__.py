"""What a batch counts: its totals and its rows."""
