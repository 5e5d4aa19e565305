"""The full-screen table, on Textual. It draws only what the player's seat may see."""
