"""The rules of play, compiled: a flat, copyable `State` and `step(state, move)`."""
