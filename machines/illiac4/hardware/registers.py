"""The PEs' registers and memory, as far as their mode bits let them be changed.

A disabled PE keeps RGA, RGS, RGX and its memory. RGB, RGR and the mode bits change in every PE, which is how a
disabled PE still passes routed words on. E guards the outer half of a word and RGX, and E1 the inner half.

Words pass through `operand`, which has one for each PE.
"""

from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware import quadrant as state
from machines.illiac4.hardware.quadrant import (
    BIT_E,
    BIT_E1,
    INNER,
    OUTER,
    OWN_BITS,
    PES,
    ROWS,
    Quadrant,
    bit,
    bit_of,
    control_bit,
    merged,
    signed_16,
)
from museum.model import cold, hot


@cold
def follow_mode(q: Quadrant) -> None:
    """Credit the work done under the old E and E1 patterns, and take up the new."""
    outer, inner = q.mode[BIT_E], q.mode[BIT_E1]
    clocks = q.busy_unshared
    halves = 0
    for pe in range(PES):
        was = q.enable[pe]
        q.busy[pe] += (clocks if was & OUTER else 0) + (clocks if was & INNER else 0)
        in_outer, in_inner = (outer & OWN_BITS[pe]) != 0, (inner & OWN_BITS[pe]) != 0
        q.enable[pe] = (OUTER if in_outer else 0) | (INNER if in_inner else 0)
        halves += in_outer + in_inner
    q.enable_e, q.enable_e1 = outer, inner
    q.enabled_halves = halves
    q.busy_unshared = 0


@hot
def mode_byte(q: Quadrant, pe: int) -> int:
    """RGD as one PE sees it: E, E1, F, F1, I, G, J, H, from the left."""
    byte = 0
    for number in range(8):
        byte = (byte << 1) | bit_of(q.mode[number], pe)
    return byte


@hot
def _row_start(row: int) -> int:
    return (row & (ROWS - 1)) * PES


@cold
def read(q: Quadrant, register: int) -> None:
    """`operand` := the register."""
    if register == state.RGA:
        for pe in range(PES):
            q.operand[pe] = q.rga[pe]
    elif register == state.RGB:
        for pe in range(PES):
            q.operand[pe] = q.rgb[pe]
    elif register == state.RGR:
        for pe in range(PES):
            q.operand[pe] = q.rgr[pe]
    elif register == state.RGS:
        for pe in range(PES):
            q.operand[pe] = q.rgs[pe]
    elif register == state.RGX:
        for pe in range(PES):
            q.operand[pe] = q.rgx[pe]
    else:
        for pe in range(PES):
            q.operand[pe] = mode_byte(q, pe)


@cold
def broadcast(q: Quadrant, word: int) -> None:
    for pe in range(PES):
        q.operand[pe] = word


@cold
def index_locally(q: Quadrant, use: int, address: int) -> None:
    """`left` := the address as each PE indexes it."""
    for pe in range(PES):
        index = q.rgx[pe] if use == op.USE_ROW_RGX else q.rgs[pe]
        q.left[pe] = address + (0 if use == op.USE_ROW else signed_16(index))


@cold
def any_outside(q: Quadrant, lowest: int, end: int) -> bool:
    """Whether an enabled PE's row in `left` is outside these. If so, it notes the PEs and the first such row."""
    wrong = 0
    for pe in range(PES):
        wrong |= q.enable[pe] if (q.left[pe] < lowest) | (q.left[pe] >= end) else 0
    if wrong == 0:
        return False
    q.fault_pes = 0
    for pe in range(PES - 1, -1, -1):
        if q.enable[pe] and not lowest <= q.left[pe] < end:
            q.fault_pes |= bit(pe)
            q.fault_address = q.left[pe]
    return True


@hot
def refuse_rows(q: Quadrant, lowest: int) -> int:
    """The reason, if an enabled PE's row in `left` is out of its reach."""
    if not any_outside(q, lowest, ROWS):
        return state.GO_ON
    return state.PROTECTED if 0 <= q.fault_address < ROWS else state.BAD_ROW


@cold
def fetch(q: Quadrant, use: int, row: int) -> int:
    """`operand` := the row."""
    if use == op.USE_ROW and 0 <= row < ROWS:
        first = _row_start(row)
        for pe in range(PES):
            q.operand[pe] = q.words[first + pe]
        return state.GO_ON
    index_locally(q, use, row)
    for pe in range(PES):
        q.operand[pe] = q.words[_row_start(q.left[pe]) + pe]
    return refuse_rows(q, 0)


@cold
def store(q: Quadrant, use: int, row: int) -> int:
    """The row := `operand`."""
    lowest = state.PROTECTED_ROWS if control_bit(q, state.WRITE_PROTECT) else 0
    if use == op.USE_ROW and lowest <= row < ROWS:
        first = _row_start(row)
        for pe in range(PES):
            q.words[first + pe] = merged(q.words[first + pe], q.operand[pe], q.enable[pe])
        return state.GO_ON
    index_locally(q, use, row)
    reason = refuse_rows(q, lowest)
    if reason == state.GO_ON:
        for pe in range(PES):
            place = _row_start(q.left[pe]) + pe
            q.words[place] = merged(q.words[place], q.operand[pe], q.enable[pe])
    return reason


@cold
def load(q: Quadrant, register: int) -> None:
    """The register := `operand`."""
    if register == state.RGA:
        for pe in range(PES):
            q.rga[pe] = merged(q.rga[pe], q.operand[pe], q.enable[pe])
    elif register == state.RGB:
        for pe in range(PES):
            q.rgb[pe] = q.operand[pe]
    elif register == state.RGR:
        for pe in range(PES):
            q.rgr[pe] = q.operand[pe]
    elif register == state.RGS:
        for pe in range(PES):
            q.rgs[pe] = merged(q.rgs[pe], q.operand[pe], q.enable[pe])
    elif register == state.RGX:
        for pe in range(PES):
            q.rgx[pe] = merged(q.rgx[pe], q.operand[pe], q.enable[pe] & state.RGX_BITS)
    else:
        for number in range(8):
            q.mode[number] = 0
            for pe in range(PES):
                value = (q.operand[pe] >> (7 - number)) & 1
                q.mode[number] |= value << (63 - pe)
