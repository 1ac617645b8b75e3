"""The museum's watch over the PEs' numbers and rows. It is no part of the machine, and changes nothing in it.

A word does not say whether it is floating or fixed-point, so the PEs take the one for the other without complaint.
Each function here looks at RGA and the operand before an instruction is obeyed. If an enabled PE has the wrong kind of
number, it gives the reason, with the PEs in `fault_pes` and the first such word in `fault_address`. `strays` looks
for a row that is outside the block that the program named.
"""

from machines.illiac4.hardware import instructions, registers
from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware import quadrant as state
from machines.illiac4.hardware.arithmetic import (
    EXPONENT,
    FRACTION,
    HALF_BITS,
    TOP_BIT,
    UNITS_EXPONENT,
    exponent_of,
)
from machines.illiac4.hardware.quadrant import PES, QUEUE_PLACES, SIGN, Quadrant, bit, control_bit, signed_16
from machines.illiac4.hardware.syllables import ADDRESS, syllable_at
from museum.model import cold, hot

# A normalised real has one of these bits, however small it is. In 32-bit mode the outer number's top bit counts too.
_MARKS_OF_A_REAL = ~SIGN & ~(TOP_BIT - 1)
_OUTER_TOP_BIT = TOP_BIT >> HALF_BITS
_REACH_BITS = 16  # for each number in `reach`


@hot
def _if_fixed(word: int, marks: int) -> int:
    """The word if it is a fixed-point number other than zero, and otherwise 0."""
    return word if ((word & marks) == 0) & ((word & FRACTION) != 0) else 0


@hot
def _if_real(word: int) -> int:
    """The word if it is a real. The two exponents with which a real is made whole are let pass."""
    exponent = exponent_of(word)
    return word if (exponent != 0) & (exponent != UNITS_EXPONENT) & (exponent != EXPONENT) else 0


@hot
def _rga_is_surely_real(q: Quadrant) -> bool:
    """Whether a normalised result was put there, with at most a route since."""
    for back in range(1, min(q.queued, 2) + 1):
        address = q.queue_address[(q.queued - back) & (QUEUE_PLACES - 1)]
        row = instructions.row_for(syllable_at(q, address))
        action = instructions.column(row, instructions.ACTION)
        if action != op.ROUTE:
            return action == op.ARITHMETIC and (instructions.column(row, instructions.VARIANT) & op.NORMALISED) != 0
    return False


@cold
def _blame(q: Quadrant, reason: int) -> int:
    """`result` has each PE's wrong word, or 0."""
    pes = 0
    for pe in range(PES - 1, -1, -1):
        if q.result[pe] and q.enable[pe]:
            pes |= bit(pe)
            q.fault_address = q.result[pe]
    if pes == 0:
        return state.GO_ON
    q.fault_pes = pes
    return reason


@hot
def arithmetic(q: Quadrant, variant: int) -> int:
    """Before an addition, subtraction, multiplication or division."""
    by_halves = control_bit(q, state.HALF_WORDS)
    if variant & op.FIXED:
        return state.GO_ON if by_halves else _fixed_arithmetic(q)
    marks = (_MARKS_OF_A_REAL | _OUTER_TOP_BIT) if by_halves else _MARKS_OF_A_REAL
    # This runs before most instructions, so it first makes a rough search, which leaves out the mode.
    unmarked = 0
    for pe in range(PES):
        unmarked |= q.operand[pe] if (q.operand[pe] & marks) == 0 else 0
    if not _rga_is_surely_real(q):
        for pe in range(PES):
            unmarked |= q.rga[pe] if (q.rga[pe] & marks) == 0 else 0
    return _floating_arithmetic(q, variant, marks) if unmarked else state.GO_ON


@cold
def _floating_arithmetic(q: Quadrant, variant: int, marks: int) -> int:
    # An addition that does not normalise is right for two fixed-point numbers.
    adds_raw = (variant & op.OPERATION) <= op.SUBTRACT and not variant & op.NORMALISED
    for pe in range(PES):
        left, right = q.rga[pe], q.operand[pe]
        wrong = _if_fixed(right, marks) or _if_fixed(left, marks)
        q.result[pe] = 0 if adds_raw and exponent_of(left | right) == 0 else wrong
    return _blame(q, state.FIXED_AS_REAL)


@cold
def _fixed_arithmetic(q: Quadrant) -> int:
    exponents = 0
    for pe in range(PES):
        exponents |= q.rga[pe] | q.operand[pe]
    if exponent_of(exponents) == 0:
        return state.GO_ON
    for pe in range(PES):
        q.result[pe] = _if_real(q.operand[pe]) or _if_real(q.rga[pe])
    return _blame(q, state.REAL_AS_FIXED)


@cold
def comparison(q: Quadrant) -> int:
    """Before IAG or its like, which goes by the exponents wherever they differ. It looks in 64-bit mode only."""
    exponents = 0
    for pe in range(PES):
        exponents |= q.rga[pe] ^ q.operand[pe]
    if exponent_of(exponents) == 0 or control_bit(q, state.HALF_WORDS):
        return state.GO_ON
    found = 0
    for pe in range(PES):
        left, right = q.rga[pe], q.operand[pe]
        by_exponents = (exponent_of(left ^ right) != 0) & ((left & FRACTION) != 0) & ((right & FRACTION) != 0)
        unnormalised = right if (right & TOP_BIT) == 0 else (left if (left & TOP_BIT) == 0 else 0)
        q.result[pe] = unnormalised if by_exponents else 0
        found |= q.result[pe]
    return _blame(q, state.UNLIKE_COMPARED) if found else state.GO_ON


def packed_reach(field: int, lowest: int, end: int) -> int:
    """An instruction with this address field may use the rows from `lowest`, up to but not including `end`."""
    return (field << (2 * _REACH_BITS)) | (lowest << _REACH_BITS) | end


@cold
def strays(q: Quadrant, reach: int, use: int, field: int, index: int) -> bool:
    """Before a fetch or a store. A program that has changed the instruction's address field is left to itself."""
    lowest, end = (reach >> _REACH_BITS) & ADDRESS, reach & ADDRESS
    row = signed_16(field) + index
    if reach >> (2 * _REACH_BITS) != field or not q.has_blocks or (use == op.USE_ROW and lowest <= row < end):
        return False
    registers.index_locally(q, use, row)
    return registers.any_outside(q, lowest, end)
