"""Searching for the best values of a strategy's parameters."""
