"""How does this table do? Places, points and bombs."""
