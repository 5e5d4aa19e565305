"""The daily game, its scores and its leaderboard."""
