"""What a move is worth: hints, the review after a game, and `advise`."""
