"""One game at a time: stepping through it, and writing it down."""
