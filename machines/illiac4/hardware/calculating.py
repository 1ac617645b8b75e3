"""AD, SB, ML, DV and their like in all 64 PEs: RGA with the operand, one part of the word at a time.

Each takes two passes: one forms the results, and the other finishes them. The host is quicker at two short loops than
at one long one.
"""

from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware import quadrant as state
from machines.illiac4.hardware import raw_sums, short_cut, watch
from machines.illiac4.hardware.arithmetic import (
    BOTH_SIGNS,
    INNER_HALF,
    OUTER_HALF,
    PARTS,
    WHOLE,
    bits_of,
    calculate,
    calculate_fixed,
    normalised,
    packed,
    unnormalised,
    unpacked,
)
from machines.illiac4.hardware.quadrant import PES, Quadrant, bit, control_bit, merged
from museum.model import cold, fitted

FIXED_KINDS, KINDS = 8, 12  # of arithmetic: the eight floating operations, then the first four in fixed point
AS_IT_IS, UNNORMALISED, NORMALISED = ENDINGS = range(3)


@fitted(KINDS * PARTS)
def _form_all(case: int, q: Quadrant, variant: int) -> None:
    """Each PE's result goes to `sign`, `exponent` and `fraction`."""
    kind, part = divmod(case, PARTS)
    signs = 0 if variant & op.ABSOLUTE else BOTH_SIGNS
    for pe in range(PES):
        left, right = unpacked(q.rga[pe], part, signs), unpacked(q.operand[pe], part, signs)
        if kind < FIXED_KINDS:
            number = calculate(kind, left, right, part)
        else:
            number, remainder = calculate_fixed(kind - FIXED_KINDS, left, right, part)
            if kind == FIXED_KINDS + op.DIVIDE:
                remainder_word, _ = packed(remainder, part)
                q.rgb[pe] = merged(q.rgb[pe], remainder_word, bits_of(part))
        q.sign[pe], q.exponent[pe], q.fraction[pe] = number


@fitted(len(ENDINGS) * PARTS)
def _finish_all(case: int, q: Quadrant, rounds: bool) -> bool:
    """The results go to RGA. Whether any PE failed; `result` shows which."""
    ending, part = divmod(case, PARTS)
    failed = 0
    for pe in range(PES):
        number = (q.sign[pe], q.exponent[pe], q.fraction[pe])
        if ending == NORMALISED:
            number = normalised(number, rounds, part)
        elif ending == UNNORMALISED:
            number = unnormalised(number, rounds, part)
        word, overflows = packed(number, part)
        enabled = q.enable[pe] & bits_of(part)
        q.result[pe] = enabled if overflows else 0
        q.rga[pe] = merged(q.rga[pe], word, enabled ^ q.result[pe])
        failed |= q.result[pe]
    return failed != 0


@cold
def _note_failures(q: Quadrant, mode_bit: int) -> None:
    for pe in range(PES):
        if q.result[pe]:
            q.fault_pes |= bit(pe)
            q.mode[mode_bit & 7] |= bit(pe)


@cold
def _calculate_part(q: Quadrant, variant: int, part: int) -> None:
    operation = variant & op.OPERATION
    if variant & op.FIXED:
        kind, ending = FIXED_KINDS + (operation & 3), AS_IT_IS
    elif variant & op.NORMALISED:
        kind, ending = operation, NORMALISED
    else:
        kind, ending = operation, UNNORMALISED if operation <= op.DIVIDE else AS_IT_IS
    _form_all(kind * PARTS + part, q, variant)
    if _finish_all(ending * PARTS + part, q, (variant & op.ROUNDED) != 0):
        _note_failures(q, state.BIT_F1 if part == INNER_HALF else state.BIT_F)


@cold
def arithmetic(q: Quadrant, variant: int) -> int:
    """AD, SB, ML, DV, ADEX, SBEX, LEX and NORM. A PE that fails keeps RGA and sets F or F1.

    RGB is left holding the operand, or a remainder. Multiplying and dividing spoil RGR.
    """
    operation = variant & op.OPERATION
    by_halves = control_bit(q, state.HALF_WORDS)
    if q.watched and operation <= op.DIVIDE:
        reason = watch.arithmetic(q, variant)
        if reason:
            return reason
    q.fault_pes = 0
    if operation != op.NORMALISE:
        for pe in range(PES):
            q.rgb[pe] = q.operand[pe]
    if op.MULTIPLY <= operation <= op.DIVIDE:
        for pe in range(PES):
            q.rgr[pe] = q.rga[pe]
    if not by_halves:
        _calculate_part(q, variant, WHOLE)
    elif not (short_cut.take(q, variant) or raw_sums.take(q, variant)):
        _calculate_part(q, variant, OUTER_HALF)
        _calculate_part(q, variant, INNER_HALF)
    if operation <= op.DIVIDE and not variant & op.FIXED:
        q.flops += q.enabled_halves if by_halves else q.enabled_halves >> 1
    return state.ARITHMETIC_FAULT if q.fault_pes and not control_bit(q, state.IGNORE_FAULTS) else state.GO_ON
