"""The game as reinforcement learning sees it: observations, actions and an environment."""
