"""A short cut for the commonest work of 32-bit mode: normalised sums, differences and products.

The host's doubles hold 32-bit numbers exactly, so it can work on them as they are, in half the time. `arithmetic`
remains the definition. The short cut gives the same words, and leaves it the rare cases: a result that is out of range,
and a zero with an exponent, with which `arithmetic.add` would align the other number.

A double is a sign, 11 bits of exponent, and 52 of fraction after a leading 1. Here its exponent is 1024 more than the
machine's, or else the whole double is zero.
"""

from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware.arithmetic import (
    BOTH_SIGNS,
    FRACTION_BITS,
    HALF_BITS,
    HALF_EXCESS,
    HALF_EXPONENT,
    HALF_FRACTION,
    INNER_FRACTION,
    INNER_HALF,
    INNER_SIGN,
    OUTER_EXPONENT_SHIFT,
    OUTER_HALF,
    placed,
)
from machines.illiac4.hardware.doubles import STORED_BITS
from machines.illiac4.hardware.quadrant import PES, SIGN, Quadrant, merged
from museum.model import bits_of_float, cold, fitted, float_of_bits, hot

# Parts of a double.
_EXPONENT = HALF_EXPONENT << STORED_BITS
_EXCESS_BIT = 62
_OUT_OF_RANGE = (HALF_EXPONENT + 1) << STORED_BITS  # set in an exponent just above the machine's range, or below it
_DROPPED_BITS = STORED_BITS + 1 - HALF_BITS
_HALF_A_PLACE = 1 << (_DROPPED_BITS - 1)

_SIGNS_APART = 8  # the inner sign from the outer
_OPERATIONS = op.MULTIPLY + 1
_SCALE = 2.0 ** (HALF_EXCESS + 2)  # each double is so many times the number that it stands for


@hot
def _as_double(word: int, signs: int, half: int) -> tuple[float, int]:
    """The number, and its sign and exponent if it is zero."""
    if half == OUTER_HALF:
        heading = (word >> (OUTER_EXPONENT_SHIFT - STORED_BITS)) & ((signs & SIGN) | _EXPONENT)
        fraction, width = word & HALF_FRACTION, HALF_BITS
    else:
        sign = (word & signs & INNER_SIGN) << _SIGNS_APART
        heading = sign | ((word << (STORED_BITS - FRACTION_BITS)) & _EXPONENT)
        fraction, width = word & INNER_FRACTION, FRACTION_BITS
    leading_one = heading + (1 << _EXCESS_BIT) + ((STORED_BITS + 1 - width) << STORED_BITS)
    number = float_of_bits(leading_one | fraction) - float_of_bits(leading_one)
    return number, heading if number == 0 else 0


@hot
def _as_half(double: int, half: int) -> int:
    """The bits of a double, cut short, in a half of the word."""
    sign = double & SIGN if half == OUTER_HALF else (double >> _SIGNS_APART) & INNER_SIGN
    leading_one = (double >> _EXCESS_BIT) & 1
    fraction = (leading_one << (HALF_BITS - 1)) | ((double >> _DROPPED_BITS) & (HALF_FRACTION >> 1))
    return placed(sign, double >> STORED_BITS, fraction << HALF_BITS, half)


@hot
def _result(operation: int, rounds: int, one: float, other: float) -> int:
    """The bits of a double that is ready to be cut short."""
    if operation == op.MULTIPLY:
        result = one * other / _SCALE + 0.0  # which makes minus zero into zero
        is_too_high = False
    else:
        addend = -other if operation == op.SUBTRACT else other
        result = one + addend
        # A number that is too small to show in the sum must still lower it, if it has the other sign.
        is_too_high = (result - one) * (result - addend) > one * addend
    return bits_of_float(result) + (_HALF_A_PLACE if rounds else -is_too_high)


@hot
def _in_half(case: int, left: int, right: int, signs: int, half: int) -> tuple[int, int]:
    """The result, and the exponents of any zeros."""
    operation, rounds = divmod(case, 2)
    one, left_zero = _as_double(left, signs, half)
    other, right_zero = _as_double(right, signs, half)
    return _result(operation, rounds, one, other), left_zero | right_zero


@fitted(2 * _OPERATIONS)
def _work_out_all(case: int, q: Quadrant, signs: int) -> bool:
    """The outer results go to `left`, and the inner to `right`. False if there is a rare case among them."""
    zeros = results = 0
    for pe in range(PES):
        q.left[pe], outer_zeros = _in_half(case, q.rga[pe], q.operand[pe], signs, OUTER_HALF)
        q.right[pe], inner_zeros = _in_half(case, q.rga[pe], q.operand[pe], signs, INNER_HALF)
        zeros |= outer_zeros | inner_zeros
        results |= q.left[pe] | q.right[pe]
    return not (zeros & _EXPONENT or results & _OUT_OF_RANGE)


@cold
def take(q: Quadrant, variant: int) -> bool:
    """Obey the instruction in this way if it can be, and say whether it was."""
    operation = variant & op.OPERATION
    if operation >= _OPERATIONS or not variant & op.NORMALISED:
        return False
    case = 2 * operation + (1 if variant & op.ROUNDED else 0)
    if not _work_out_all(case, q, 0 if variant & op.ABSOLUTE else BOTH_SIGNS):
        return False
    for pe in range(PES):
        word = _as_half(q.left[pe], OUTER_HALF) | _as_half(q.right[pe], INNER_HALF)
        q.rga[pe] = merged(q.rga[pe], word, q.enable[pe])
    return True
