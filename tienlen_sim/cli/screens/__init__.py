"""How each kind of result looks in a terminal. KIND.py defines `draw(result, width)`."""
