"""A live game: who sits at the table, its moves, its clock, and what each seat may see."""
