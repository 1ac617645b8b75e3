"""Automatic floating point, a special feature. It has a loop of its own, so only a machine that has it compiles it.

A number is a mantissa of 2 to 100 digits, with its point at the left, followed by an exponent of two. Each is a field
with its own sign, and the number is addressed at the exponent. The mantissas are added, multiplied and divided by the
fixed-point circuits, and so through the tables. Results are truncated.

The cases are those of the diagnostic FP01, and the results those of IBM's own floating-point subroutines for SPS.
"""

from machines.ibm1620.hardware import arithmetic, division, processor, transmit
from machines.ibm1620.hardware import cpu as state
from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.arithmetic import above_nine, carry_of, show_result, table_sum
from machines.ibm1620.hardware.cpu import (
    FLAG,
    GO_ON,
    PRODUCT_UNITS,
    Cpu,
    digit_of,
    fetch,
    flag_of,
    spend,
    store,
    store_digit,
    store_flag,
    up,
)
from museum.model import FastLoop, cold, hot, probe

LONGEST_MANTISSA = 100
LARGEST_EXPONENT = 99


@hot
def _mantissa(number: int) -> int:
    """The address of its units digit."""
    return number - 2


@hot
def _sign(cpu: Cpu, number: int) -> int:
    return flag_of(fetch(cpu, _mantissa(number)))


@hot
def _exponent(cpu: Cpu, number: int) -> int:
    magnitude = 10 * digit_of(fetch(cpu, number - 1)) + digit_of(fetch(cpu, number))
    return -magnitude if flag_of(fetch(cpu, number)) else magnitude


@cold
def _field_length(cpu: Cpu, units: int) -> int:
    """0 if no flag ends it within the length of a mantissa, or above the bottom of core."""
    for length in range(2, min(LONGEST_MANTISSA, units + 1) + 1):
        if flag_of(fetch(cpu, units - length + 1)):
            return length
    return 0


@cold
def _is_zero(cpu: Cpu, number: int, length: int) -> bool:
    digits = 0
    for place in range(length):
        digits |= digit_of(fetch(cpu, _mantissa(number) - place))
    return digits == 0


@cold
def _checked_length(cpu: Cpu, number: int) -> int:
    """The length of the mantissa, or minus the reason for a stop."""
    length = _field_length(cpu, _mantissa(number))
    if length == 0 or not flag_of(fetch(cpu, number - 1)):
        return -state.NOT_FLOATING
    for place in range(length + 2):
        if above_nine(digit_of(fetch(cpu, number - place))):
            return -state.BAD_DIGIT
    return length


@cold
def _fill(cpu: Cpu, number: int, length: int, digit: int) -> None:
    for place in range(length):
        store_digit(cpu, _mantissa(number) - place, digit)


@hot
def _store_exponent(cpu: Cpu, number: int, exponent: int) -> None:
    tens, units = divmod(abs(exponent), 10)
    store(cpu, number - 1, tens | FLAG)
    store(cpu, number, units | FLAG if exponent < 0 else units)


@cold
def _make_zero(cpu: Cpu, number: int, length: int) -> None:
    """Machine zero is positive, and has the lowest exponent."""
    _fill(cpu, number, length, 0)
    store_flag(cpu, _mantissa(number), 0)
    _store_exponent(cpu, number, -LARGEST_EXPONENT)
    show_result(cpu, 0, 0)


@cold
def _finish(cpu: Cpu, number: int, length: int, minus: int, exponent: int) -> None:
    """Give the mantissa its sign and exponent. Beyond the range it becomes zero or all nines."""
    if abs(exponent) > LARGEST_EXPONENT:
        cpu.indicators[state.EXPONENT_CHECK] = 1
    if exponent < -LARGEST_EXPONENT:
        _make_zero(cpu, number, length)
        return
    if exponent > LARGEST_EXPONENT:
        _fill(cpu, number, length, 9)
    store_flag(cpu, _mantissa(number), minus)
    _store_exponent(cpu, number, min(exponent, LARGEST_EXPONENT))
    show_result(cpu, minus, 1)


@hot
def _shifted_digit(cpu: Cpu, number: int, length: int, place: int) -> int:
    """The digit `place` up from the mantissa's units digit. Outside the mantissa it is zero."""
    return digit_of(fetch(cpu, _mantissa(number) - place)) if 0 <= place < length else 0


@cold
def _shift_right(cpu: Cpu, number: int, length: int, distance: int) -> None:
    for place in range(length):
        store_digit(cpu, _mantissa(number) - place, _shifted_digit(cpu, number, length, place + distance))


@cold
def _normalise(cpu: Cpu, number: int, length: int) -> int:
    """Shift a mantissa that is not zero to the left until it begins with a digit. Gives the distance."""
    distance = 0
    while distance < length and _shifted_digit(cpu, number, length, length - 1 - distance) == 0:
        distance += 1
    for place in range(length - 1, -1, -1):
        store_digit(cpu, _mantissa(number) - place, _shifted_digit(cpu, number, length, place - distance))
    return distance


@cold
def _add_mantissas(cpu: Cpu, p: int, q: int, length: int, q_shift: int, complement: int) -> int:
    """Q is shifted by reading it from further left. Gives the carry out."""
    carry = 1 if complement else 0
    for place in range(length):
        q_digit = _shifted_digit(cpu, q, length, place + q_shift)
        addend = 9 - q_digit if complement else q_digit
        entry = table_sum(cpu, _shifted_digit(cpu, p, length, place), addend + carry)
        store_digit(cpu, _mantissa(p) - place, digit_of(entry))
        carry = carry_of(entry)
    return carry


@cold
def _recomplement(cpu: Cpu, number: int, length: int) -> None:
    carry = 1
    for place in range(length):
        nines_complement = max(0, 9 - _shifted_digit(cpu, number, length, place))
        entry = table_sum(cpu, 0, nines_complement + carry)
        store_digit(cpu, _mantissa(number) - place, digit_of(entry))
        carry = carry_of(entry)
    spend(cpu, 80 * length)


@cold
def floating_add(cpu: Cpu, p: int, q: int, length: int, change_of_sign: int) -> None:
    """FADD, and FSUB with Q's sign changed. The smaller number is shifted right first, with no guard digit."""
    spend(cpu, 400 + 100 * length)
    minus, q_minus = _sign(cpu, p), _sign(cpu, q) ^ change_of_sign
    p_exponent, q_exponent = _exponent(cpu, p), _exponent(cpu, q)
    exponent = max(p_exponent, q_exponent)
    _shift_right(cpu, p, length, exponent - p_exponent)
    complement = minus ^ q_minus
    carry = _add_mantissas(cpu, p, q, length, exponent - q_exponent, complement)
    if complement and not carry:
        _recomplement(cpu, p, length)
        minus = q_minus
    if carry and not complement:
        _shift_right(cpu, p, length, 1)
        store_digit(cpu, _mantissa(p) - length + 1, 1)
        _finish(cpu, p, length, minus, exponent + 1)
    elif _is_zero(cpu, p, length):
        _make_zero(cpu, p, length)
    else:
        _finish(cpu, p, length, minus, exponent - _normalise(cpu, p, length))


@hot
def _clear_below_the_product_area(cpu: Cpu, length: int) -> None:
    """Long mantissas need more than its twenty digits."""
    for address in range(PRODUCT_UNITS + 1 - 2 * length, state.PRODUCT_AREA):
        store(cpu, address % cpu.size, 0)


@cold
def _take_mantissa(cpu: Cpu, number: int, length: int, units: int) -> None:
    for place in range(length):
        store_digit(cpu, _mantissa(number) - place, digit_of(fetch(cpu, (units - place) % cpu.size)))


@cold
def floating_multiply(cpu: Cpu, p: int, q: int, length: int) -> int:
    """FMUL"""
    minus, exponent = _sign(cpu, p) ^ _sign(cpu, q), _exponent(cpu, p) + _exponent(cpu, q)
    began, reason = cpu.now, GO_ON
    if _is_zero(cpu, p, length) or _is_zero(cpu, q, length):
        _make_zero(cpu, p, length)
    else:
        _clear_below_the_product_area(cpu, length)
        reason = arithmetic.multiply(cpu, _mantissa(p), _mantissa(q))
        highest = (PRODUCT_UNITS + 1 - 2 * length) % cpu.size
        leading_zeros = 0 if digit_of(fetch(cpu, highest)) else 1
        _take_mantissa(cpu, p, length, PRODUCT_UNITS - length + leading_zeros)
        _finish(cpu, p, length, minus, exponent - leading_zeros)
    cpu.now = began
    spend(cpu, 1120 + 80 * length + 168 * length * length)
    return reason


@cold
def _is_smaller(cpu: Cpu, p: int, q: int, length: int) -> bool:
    for place in range(length - 1, -1, -1):
        difference = _shifted_digit(cpu, p, length, place) - _shifted_digit(cpu, q, length, place)
        if difference:
            return difference < 0
    return False


@cold
def floating_divide(cpu: Cpu, p: int, q: int, length: int) -> int:
    """FDIV. A zero divisor turns the overflow indicator on, and changes nothing else (SIMH)."""
    minus, exponent = _sign(cpu, p) ^ _sign(cpu, q), _exponent(cpu, p) - _exponent(cpu, q)
    began, reason = cpu.now, GO_ON
    if _is_zero(cpu, q, length):
        cpu.indicators[state.OVERFLOW] = 1
    elif _is_zero(cpu, p, length):
        _make_zero(cpu, p, length)
    else:
        # The dividend is placed so that the quotient's first digit is not zero.
        whole_digits = 0 if _is_smaller(cpu, p, q, length) else 1
        quotient_units = (PRODUCT_UNITS - length) % cpu.size
        _clear_below_the_product_area(cpu, length)
        division.load_dividend(cpu, up(quotient_units, whole_digits, cpu.size), _mantissa(p))
        reason = division.divide(cpu, up(quotient_units, 1, cpu.size), _mantissa(q))
        _take_mantissa(cpu, p, length, quotient_units)
        _finish(cpu, p, length, minus, exponent + whole_digits)
    cpu.now = began
    spend(cpu, 880 + 940 * length + 520 * length * length)
    return reason


@cold
def floating_shift_right(cpu: Cpu, p: int, q: int) -> int:
    """FSR shortens a mantissa: the digits from Q leftward move to end at P, whose sign stays. The rest is cleared."""
    length = _field_length(cpu, q)
    if length == 0:
        return state.NOT_FLOATING
    spend(cpu, 200 + 40 * length)
    store_digit(cpu, p, digit_of(fetch(cpu, q)))
    for place in range(1, length):
        store(cpu, p - place, fetch(cpu, q - place))
    for address in range(q - length + 1, p - length + 1):
        store(cpu, address, 0)
    return GO_ON


@cold
def floating_shift_left(cpu: Cpu, p: int, q: int) -> int:
    """FSL lengthens the mantissa at Q: it moves left to begin at P, and zeros follow it. The sign stays at Q."""
    length, minus = _field_length(cpu, q), flag_of(fetch(cpu, q))
    if length == 0:
        return state.NOT_FLOATING
    highest = q - length + 1
    spend(cpu, 200 + 40 * length + 40 * max(0, highest - p))
    store(cpu, p, fetch(cpu, highest))
    for place in range(1, length):
        store(cpu, p + place, digit_of(fetch(cpu, highest + place)))
    for address in range(p + length, q + 1):
        store(cpu, address, 0)
    store_flag(cpu, q, minus)
    return GO_ON


@cold
def transmit_floating(cpu: Cpu, p: int, q: int) -> int:
    """TFL, and the move of BTFL. The flags of the exponent and of the sign do not end it."""
    size = cpu.size
    store(cpu, p, fetch(cpu, q))
    store(cpu, (p - 1) % size, fetch(cpu, (q - 1) % size))
    return transmit.copy_field(cpu, _mantissa(p) % size, _mantissa(q) % size, 240)


@hot
def _obey_arithmetic(cpu: Cpu, op: int, p: int, q: int) -> int:
    length, q_length = _checked_length(cpu, p), _checked_length(cpu, q)
    if length < 0 or q_length < 0:
        return -min(length, q_length)
    if length != q_length:
        return state.UNEQUAL_MANTISSAS
    reason = GO_ON
    if op == ops.FMUL:
        reason = floating_multiply(cpu, p, q, length)
    elif op == ops.FDIV:
        reason = processor.overflow_check(cpu, floating_divide(cpu, p, q, length))
    else:
        floating_add(cpu, p, q, length, FLAG if op == ops.FSUB else 0)
    if cpu.stop_on_overflow and cpu.indicators[state.EXPONENT_CHECK] and reason == GO_ON:
        return state.OVERFLOW_STOP
    return reason


@hot
def _obey(cpu: Cpu, following: int) -> tuple[int, int]:
    """Gives GO_ON or the reason for a stop, and the address of the next instruction."""
    op, p, q = cpu.op, cpu.or2, cpu.or1
    if op == ops.TFL:
        return transmit_floating(cpu, p, q), following
    if op == ops.BTFL:
        cpu.ir2 = following
        return transmit_floating(cpu, state.down(p, cpu.size), q), p
    if op == ops.FSR:
        return floating_shift_right(cpu, p, q), following
    if op == ops.FSL:
        return floating_shift_left(cpu, p, q), following
    return _obey_arithmetic(cpu, op, p, q), following


@cold
def run(cpu: Cpu) -> int:
    """The processor's own loop, with the floating instructions that it leaves undone."""
    turn_ends = cpu.now + processor.LONGEST_TURN
    while True:
        reason = processor.run(cpu)
        if reason != state.FLOATING:
            return reason
        began = cpu.now
        reason, following = _obey(cpu, up(cpu.ir1, state.INSTRUCTION_DIGITS, cpu.size))
        if reason >= state.NOT_DONE:
            cpu.now = began
            return reason
        cpu.ir1 = following
        cpu.steps += 1
        if reason:
            return reason
        if cpu.probing and probe(cpu, following, cpu.digits):
            return state.PROBED
        if cpu.now >= turn_ends:
            return GO_ON


LOOP = FastLoop(run, Cpu, optional=True)
