"""A deal as text: reading it, playing it again on the engine, and writing it."""
