"""The rules of the game, slow and obvious, for the engine to be tested against.

It shares no code with the package. A card is `4 * rank + suit`, a play is a sorted tuple of cards,
and `rules` is any object with the settings, as plain data, for attributes.
"""
