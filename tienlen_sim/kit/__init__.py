"""What a strategy sees, and how strategies are declared, found and compiled."""
