"""The host's own floating point, as a tool for the PEs' arithmetic. Nothing here is part of the machine.

With AVX2, or in a browser, the host cannot count the leading zeros of several integers at once, or divide them, or even
convert them to doubles. It can add several doubles at once, and that does the converting and the counting.
"""

from museum.model import bits_of_float, float_of_bits, hot

STORED_BITS = 52  # of a double's fraction, after the leading 1 that is not stored
_EXPONENT, _EXCESS = 0x7FF, 1022  # for a fraction between 1/2 and 1
_LOW_BITS = 32
_LOW = (1 << _LOW_BITS) - 1

# The last stored bit of each of these doubles is worth 1, or 2**32.
_UNITS = 2.0**STORED_BITS
_HIGH_UNITS = 2.0 ** (STORED_BITS + _LOW_BITS)
_SIGNED_UNITS = 1.5 * _UNITS


@hot
def exactly(number: int) -> float:
    """`float(number)`, for a number of up to 52 bits."""
    return float_of_bits(bits_of_float(_UNITS) | number) - _UNITS


@hot
def cut_short(number: int) -> float:
    """`float(number)`, but never rounded up, for a number that is not negative."""
    number &= ~((number >> (STORED_BITS + 1)) & _EXPONENT)  # without its 54th bit, it cannot be rounded up
    high = float_of_bits(bits_of_float(_HIGH_UNITS) | ((number >> _LOW_BITS) & _LOW))
    low = float_of_bits(bits_of_float(_UNITS) | (number & _LOW))
    return (high - (_HIGH_UNITS + _UNITS)) + low


@hot
def nearest(number: float) -> int:
    """`round(number)`, for a number of up to 51 bits."""
    return bits_of_float(number + _SIGNED_UNITS) - bits_of_float(_SIGNED_UNITS)


@hot
def rounded(size: float, bits: int, rounds: bool) -> tuple[int, int]:
    """As `math.frexp` does: a normalised fraction of this many bits, cut short or rounded, and its exponent.

    If rounding makes 0.11...1 into 1, the carry runs on into the exponent by itself. `size` is more than zero.
    """
    dropped = STORED_BITS + 1 - bits
    pattern = bits_of_float(size) + (1 << (dropped - 1) if rounds else 0)
    leading_one = 1 << (bits - 1)
    fraction = leading_one | ((pattern >> dropped) & (leading_one - 1))
    return fraction, ((pattern >> STORED_BITS) & _EXPONENT) - _EXCESS
