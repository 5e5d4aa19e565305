"""Questions about one position: what is legal, what a hand holds, what a move is worth."""
