"""`design`: a search for the house rules that a table wants."""
