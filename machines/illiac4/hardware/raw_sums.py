"""A second short cut for 32-bit mode: sums and differences that are not normalised.

A 24-bit fraction leaves so much room in a word that no bit need be lost in aligning it. `arithmetic` remains the
definition. This gives the same words, and leaves it the rare cases: an overflow, and rounding that carries.
"""

from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware.arithmetic import (
    BOTH_SIGNS,
    FRACTION_BITS,
    GUARD,
    HALF_BITS,
    HALF_EXPONENT,
    INNER_HALF,
    OUTER_HALF,
    placed,
    sign_of,
    unpacked,
)
from machines.illiac4.hardware.quadrant import PES, Quadrant, merged
from museum.model import cold, fitted, hot

_WIDEST_GAP = 31  # a number that is moved so far counts only as "a little", and need be moved no further
_CARRY = FRACTION_BITS + GUARD  # the place of a carry out of an aligned sum
_HALF_A_PLACE = 1 << (GUARD + HALF_BITS - 1)


@hot
def _aligned(fraction: int, gap: int) -> int:
    return (fraction << GUARD) >> min(gap, _WIDEST_GAP)


@hot
def _in_half(left: int, right: int, rounds: int, half: int) -> tuple[int, int, int]:
    """The sum in its half of a word; and its exponent and its size, to show the rare cases."""
    left_sign, left_exponent, left_fraction = unpacked(left, half)
    right_sign, right_exponent, right_fraction = unpacked(right, half)
    exponent = max(left_exponent, right_exponent)
    one = _aligned(left_fraction, exponent - left_exponent)
    other = _aligned(right_fraction, exponent - right_exponent)
    total = one + (other if left_sign == right_sign else -other)
    sign = left_sign ^ (sign_of(half) if total < 0 else 0)
    carry = abs(total) >> _CARRY
    size = (abs(total) >> carry) + (_HALF_A_PLACE if rounds else 0)
    word = placed(sign, exponent + carry, size >> GUARD, half) if size >= 2 * _HALF_A_PLACE else 0
    return word, exponent + carry, size if rounds else 0


@fitted(4)
def _work_out_all(case: int, q: Quadrant, negation: int) -> bool:
    """The sums go to RGA, and what it held to `left`. False if there is a rare case among them."""
    is_absolute, rounds = divmod(case, 2)
    heeded = ~BOTH_SIGNS if is_absolute else -1
    exponents = sizes = 0
    for pe in range(PES):
        left = q.rga[pe] & heeded
        right = (q.operand[pe] & heeded) ^ negation
        outer, outer_exponent, outer_size = _in_half(left, right, rounds, OUTER_HALF)
        inner, inner_exponent, inner_size = _in_half(left, right, rounds, INNER_HALF)
        q.left[pe] = q.rga[pe]
        q.rga[pe] = merged(q.rga[pe], outer | inner, q.enable[pe])
        exponents |= outer_exponent | inner_exponent
        sizes |= outer_size | inner_size
    return exponents <= HALF_EXPONENT and sizes >> _CARRY == 0


@cold
def take(q: Quadrant, variant: int) -> bool:
    """Obey the instruction in this way if it can be, and say whether it was."""
    operation = variant & op.OPERATION
    if operation > op.SUBTRACT or variant & (op.NORMALISED | op.FIXED):
        return False
    case = (2 if variant & op.ABSOLUTE else 0) + (1 if variant & op.ROUNDED else 0)
    if _work_out_all(case, q, BOTH_SIGNS if operation == op.SUBTRACT else 0):
        return True
    for pe in range(PES):
        q.rga[pe] = q.left[pe]
    return False
