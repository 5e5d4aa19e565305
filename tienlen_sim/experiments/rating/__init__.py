"""Who is best, from a club's score sheet."""
