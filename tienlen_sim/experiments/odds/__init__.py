"""How often a hand, or a table, is dealt a dragon, a bomb or an instant win."""
