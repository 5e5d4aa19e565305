"""The only code that touches Numba's internals. It knows nothing of the game.

It lets the layers above be ordinary annotated Python: a function's annotations are its compiled
signature, a `Struct` is memory with named fields, and a `Value` lives in registers. None of them
is reference-counted, which is what keeps the batch loop near C.
"""
