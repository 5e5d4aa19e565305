"""The self-taught player: its features and networks, its search, and how it is trained."""
