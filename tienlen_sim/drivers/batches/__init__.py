"""Playing many games at one table, in a compiled loop."""
