"""A person at the engine's table: live games, the daily game, the leaderboard and advice."""
