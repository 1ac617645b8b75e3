"""What the 64 PEs do with one instruction. Most find their second operand in `operand`, with a word for each PE."""

from machines.illiac4.hardware import calculating, registers, syllables, watch
from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware import quadrant as state
from machines.illiac4.hardware.arithmetic import (
    BOTH_SIGNS,
    FRACTION,
    INNER_HALF,
    OUTER_HALF,
    PARTS,
    WHOLE,
    narrow,
    sign_of,
    widen,
)
from machines.illiac4.hardware.logic import logic, shifted, shifted_pair
from machines.illiac4.hardware.quadrant import (
    BIT_E,
    BIT_E1,
    GO_ON,
    OWN_BITS,
    PES,
    SIGN,
    Quadrant,
    control_bit,
    merged,
    signed_16,
)
from machines.illiac4.hardware.syllables import COUNT
from museum.model import cold, fitted, hot

_FIELDS = 4  # that a test can look at
LOW_SEVENS = 0x7F7F_7F7F_7F7F_7F7F  # each byte without its top bit


# Moving words


@cold
def _send(q: Quadrant, distance: int) -> None:
    distance &= PES - 1
    for pe in range(PES - distance):
        q.rgr[pe + distance] = q.operand[pe]
    for pe in range(distance):
        q.rgr[pe] = q.operand[pe + PES - distance]


@hot
def route(q: Quadrant, field: int, index: int) -> int:
    """RTL: a register of PE i goes to RGR of PE i + distance, round the ring."""
    register = field >> syllables.ROUTED_SHIFT
    if register > state.RGD:
        return state.ILLEGAL
    q.route_distance = (field + index) & (PES - 1)
    q.route_queued = q.queued + 1
    registers.read(q, register)
    _send(q, q.route_distance)
    return GO_ON


# Setting mode bits


@hot
def _ordered(part: int, word: int) -> int:
    """A signed number that sorts as this part of the word does."""
    if part == op.SIGNED_VALUE:
        magnitude = (word & ~SIGN) if word & FRACTION else 0
        return -magnitude if word < 0 else magnitude
    if part == op.WHOLE_WORD:
        return word ^ SIGN
    return word & (FRACTION if part == op.FRACTION_FIELD else state.RGX_BITS)


@hot
def _tested(word: int, half: int) -> int:
    return word if half == WHOLE else widen(word, half)


@fitted(_FIELDS * PARTS)
def _pattern_where(case: int, q: Quadrant, relation: int) -> int:
    """The PEs in which a field of the register has this relation to that of the operand."""
    field, half = case // PARTS * op.SIGNED_VALUE, case % PARTS
    greater = less = 0
    for pe in range(PES):
        word = q.rgx[pe] if field == op.INDEX_REGISTER else q.rga[pe]
        left, right = _ordered(field, _tested(word, half)), _ordered(field, _tested(q.operand[pe], half))
        greater |= OWN_BITS[pe] if left > right else 0
        less |= OWN_BITS[pe] if left < right else 0
    if relation == op.GREATER:
        return greater
    return less if relation == op.LESS else ~(greater | less)


@cold
def _test(q: Quadrant, variant: int, half: int) -> int:
    relation, field = variant & op.RELATION, variant & op.PART
    if relation != op.ONE_BIT:
        return _pattern_where(field // op.SIGNED_VALUE * PARTS + half, q, relation)
    if field == op.SIGNED_VALUE:
        registers.broadcast(q, sign_of(half))
    pattern = 0
    for pe in range(PES):
        pattern |= OWN_BITS[pe] if q.rga[pe] & q.operand[pe] else 0
    return pattern


@cold
def compare(q: Quadrant, variant: int) -> int:
    """Set I or J. In 32-bit mode a test of values or fractions is made again on the inner half, into G or H."""
    relation, part = variant & op.RELATION, variant & op.PART
    if q.watched and part == op.SIGNED_VALUE and relation >= op.GREATER:
        reason = watch.comparison(q)
        if reason:
            return reason
    target = state.BIT_J if variant & op.INTO_J else state.BIT_I
    if op.ZEROS <= relation <= op.ONES:
        registers.broadcast(q, 0 if relation == op.ZEROS else -1)
    if control_bit(q, state.HALF_WORDS) and op.SIGNED_VALUE <= part <= op.FRACTION_FIELD:
        q.mode[target] = _test(q, variant, OUTER_HALF)
        q.mode[target + 1] = _test(q, variant, INNER_HALF)
    else:
        q.mode[target] = _test(q, variant, WHOLE)
    return GO_ON


@cold
def load_mode(q: Quadrant, which: int) -> None:
    """LDE and its like: each PE takes its own bit of the operand."""
    pattern = 0
    for pe in range(PES):
        pattern |= q.operand[pe] & OWN_BITS[pe]
    for number in range(8):
        if which & (1 << number):
            q.mode[number] = pattern


@hot
def set_mode(q: Quadrant, target: int, field: int) -> None:
    """SETE and its like: any mode bit AND or OR E or E1, each perhaps negated."""
    first = q.mode[field & syllables.FIRST_MODE_BIT]
    second = q.mode[BIT_E1 if field & syllables.WITH_E1 else BIT_E]
    if field & syllables.NOT_FIRST:
        first = ~first
    if field & syllables.NOT_SECOND:
        second = ~second
    q.mode[target & 7] = (first | second) if field & syllables.EITHER else (first & second)


# Changing the bits of a register


@cold
def combine(q: Quadrant, table: int) -> None:
    """AND and the other logic."""
    for pe in range(PES):
        q.rga[pe] = merged(q.rga[pe], logic(table, q.rga[pe], q.operand[pe]), q.enable[pe])


@fitted(op.DOUBLE_RIGHT + 1)
def shift(kind: int, q: Quadrant) -> None:
    """SHAL and the other shifts. Each PE's count is in `left`."""
    for pe in range(PES):
        count = q.left[pe] & COUNT
        if kind < op.DOUBLE_LEFT:
            word = shifted(kind, q.rga[pe], count)
        else:
            word, q.rgb[pe] = shifted_pair(kind, q.rga[pe], q.rgb[pe], count)
        q.rga[pe] = merged(q.rga[pe], word, q.enable[pe])


@cold
def add_unsigned(q: Quadrant, variant: int) -> None:
    """ADD and SUB on whole words; ADB and SBB on eight bytes, with no carry from one to the next."""
    registers.load(q, state.RGB)
    low_bits = LOW_SEVENS if variant & op.BYTES else ~SIGN
    # a - b is the complement of (the complement of a) + b.
    flip = -1 if (variant & op.OPERATION) == op.SUBTRACT else 0
    for pe in range(PES):
        left, right = q.rga[pe] ^ flip, q.operand[pe]
        low_sum = (left & low_bits) + (right & low_bits)
        top_bits = (left ^ right) & ~low_bits  # added apart, so that they carry nowhere
        q.rga[pe] = merged(q.rga[pe], low_sum ^ top_bits ^ flip, q.enable[pe])


@cold
def swap(q: Quadrant, variant: int) -> None:
    """SWAP and SWAPA."""
    for pe in range(PES):
        word = q.rga[pe]
        if variant == op.HALVES:
            outer, inner = widen(word, OUTER_HALF), widen(word, INNER_HALF)
            q.operand[pe] = narrow(outer, INNER_HALF) | narrow(inner, OUTER_HALF)
        else:
            q.operand[pe], q.rgb[pe] = q.rgb[pe], word
    registers.load(q, state.RGA)


@hot
def change_index(q: Quadrant, operation: int) -> None:
    """XI and XD."""
    for pe in range(PES):
        change = q.operand[pe] & state.RGX_BITS
        q.operand[pe] = q.rgx[pe] + (change if operation == op.ADD else -change)
    registers.load(q, state.RGX)


@hot
def _change_bits(q: Quadrant, action: int, variant: int) -> None:
    if action == op.LOGIC:
        combine(q, variant)
    elif action == op.SIGNS:
        registers.broadcast(q, BOTH_SIGNS if control_bit(q, state.HALF_WORDS) else SIGN)
        combine(q, variant)
    elif action == op.SHIFT:
        shift(variant, q)
    elif action == op.UNSIGNED:
        add_unsigned(q, variant)
    elif action == op.SWAP:
        swap(q, variant)
    else:
        change_index(q, variant)


# One instruction


@hot
def _take_operand(q: Quadrant, use: int, field: int, index: int) -> int:
    if use <= op.USE_ROW_RGS:
        return registers.fetch(q, use, signed_16(field) + index)
    if use == op.USE_LITERAL:
        registers.broadcast(q, (field + index) & syllables.ADDRESS)
    elif use == op.USE_REGISTER and field <= state.RGD:
        registers.read(q, field)
    elif use == op.USE_ACAR:
        registers.broadcast(q, q.local[state.ACAR0 + (field & 3)])
    else:
        return state.ILLEGAL
    return GO_ON


@hot
def _take_count(q: Quadrant, action: int, use: int, count: int) -> None:
    """Each PE's count goes to `left`, for a shift, and the bit of that number to `operand`, for logic or a test."""
    registers.index_locally(q, use, count)
    if action == op.SHIFT:
        return
    for pe in range(PES):
        q.operand[pe] = 1 << (63 - (q.left[pe] & COUNT))


@hot
def obey(q: Quadrant, action: int, form: int, variant: int, use: int, field: int, index: int) -> int:
    """Carry out a PE instruction whose address field is to be indexed by `index` from the CU."""
    if q.mode[BIT_E] != q.enable_e or q.mode[BIT_E1] != q.enable_e1:
        registers.follow_mode(q)
    reach = q.reach[q.current & (state.SYLLABLES - 1)]
    if reach and q.watched and use <= op.USE_ROW_RGS and watch.strays(q, reach, use, field, index):
        return state.OUT_OF_BLOCK
    if form == op.PE_OPERAND:
        reason = _take_operand(q, use, field, index)
        if reason:
            return reason
    elif op.PE_ROW <= form <= op.PE_COUNT and use > op.USE_ROW_RGS:
        return state.ILLEGAL
    elif form == op.PE_COUNT:
        _take_count(q, action, use, field + index)

    if action == op.ARITHMETIC:
        return calculating.arithmetic(q, variant)
    if action == op.STORE:
        registers.read(q, variant)
        return registers.store(q, use, signed_16(field) + index)
    if action == op.ROUTE:
        return route(q, field, index)
    if action == op.TEST:
        return compare(q, variant)
    if action == op.LOAD:
        registers.load(q, variant)
    elif action == op.SET_MODE:
        set_mode(q, variant, field)
    elif action == op.LOAD_MODE:
        load_mode(q, variant)
    else:
        _change_bits(q, action, variant)
    return GO_ON
