"""A second short cut for 32-bit mode: sums and differences that are not normalised.

A 24-bit fraction leaves so much room in a word that no bit need be lost in aligning it.
`arithmetic` remains the definition. This gives the same words, and leaves it the rare case of an overflow.
"""

from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware.arithmetic import (
    BOTH_SIGNS,
    GUARD,
    HALF_EXPONENT,
    INNER_HALF,
    OUTER_HALF,
    placed,
    sign_of,
    unnormalised,
    unpacked,
)
from machines.illiac4.hardware.quadrant import PES, Quadrant, merged
from museum.model import cold, fitted, hot

_WIDEST_GAP = 31  # a number that is moved so far counts only as "a little", and need be moved no further


@hot
def _aligned(fraction: int, gap: int) -> int:
    return (fraction << GUARD) >> min(gap, _WIDEST_GAP)


@hot
def _in_half(left: int, right: int, rounds: bool, half: int) -> tuple[int, int]:
    """The sum, and its exponent."""
    left_sign, left_exponent, left_fraction = unpacked(left, half)
    right_sign, right_exponent, right_fraction = unpacked(right, half)
    exponent = max(left_exponent, right_exponent)
    one = _aligned(left_fraction, exponent - left_exponent)
    other = _aligned(right_fraction, exponent - right_exponent)
    total = one + (other if left_sign == right_sign else -other)
    sign = left_sign ^ (sign_of(half) if total < 0 else 0)
    sign, exponent, fraction = unnormalised((sign, exponent, abs(total)), rounds, half)
    return placed(sign, exponent, fraction, half) if fraction else 0, exponent


@fitted(2)
def _work_out_all(rounds: int, q: Quadrant, heeded: int, negation: int) -> bool:
    """The sums go to `result`. False if one may have overflowed."""
    exponents = 0
    for pe in range(PES):
        left = q.rga[pe] & heeded
        right = (q.operand[pe] & heeded) ^ negation
        outer, outer_exponent = _in_half(left, right, rounds != 0, OUTER_HALF)
        inner, inner_exponent = _in_half(left, right, rounds != 0, INNER_HALF)
        q.result[pe] = outer | inner
        exponents |= outer_exponent | inner_exponent
    return exponents <= HALF_EXPONENT


@cold
def take(q: Quadrant, variant: int) -> bool:
    """Obey the instruction in this way if it can be, and say whether it was."""
    operation = variant & op.OPERATION
    if operation > op.SUBTRACT or variant & (op.NORMALISED | op.FIXED):
        return False
    heeded = ~BOTH_SIGNS if variant & op.ABSOLUTE else -1
    negation = BOTH_SIGNS if operation == op.SUBTRACT else 0
    if not _work_out_all(1 if variant & op.ROUNDED else 0, q, heeded, negation):
        return False
    for pe in range(PES):
        q.rga[pe] = merged(q.rga[pe], q.result[pe], q.enable[pe])
    return True
