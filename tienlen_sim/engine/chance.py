"""Random numbers: SplitMix64 (Steele, Lea and Flood, 2014). Stored seeds depend on this file."""

from tienlen_sim.engine.native.functions import inlined
from tienlen_sim.engine.native.machine import shift_unsigned, wrapping_add, wrapping_multiply

_STEP = 0x9E3779B97F4A7C15 - 2**64
_FIRST_FACTOR = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_FACTOR = 0x94D049BB133111EB - 2**64


@inlined
def advance(stream: int) -> int:
    return wrapping_add(stream, _STEP)


@inlined
def scramble(stream: int) -> int:
    """The 64 random bits at this point of a stream."""
    bits = wrapping_multiply(stream ^ shift_unsigned(stream, 30), _FIRST_FACTOR)
    bits = wrapping_multiply(bits ^ shift_unsigned(bits, 27), _SECOND_FACTOR)
    return bits ^ shift_unsigned(bits, 31)


@inlined
def branch(stream: int, label: int) -> int:
    """A new stream, unrelated to the one that it comes from and to those with other labels."""
    return scramble(wrapping_add(scramble(advance(stream)), wrapping_multiply(label, _STEP)))


@inlined
def below(bits: int, limit: int) -> int:
    """A number from 0 to `limit` - 1, made from the high half of random bits."""
    return shift_unsigned(bits, 32) * limit >> 32


@inlined
def fraction(bits: int) -> float:
    return shift_unsigned(bits, 11) * 2.0**-53
