"""What a house rule changes: the base rules and each variant on the same shuffles."""
