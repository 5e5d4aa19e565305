"""What decisions cost: a strategy's in a stored run, and a player's in a written deal."""
