"""Add, subtract, compare and multiply, a digit at a time and always through the tables in core.

Each instruction's function gives GO_ON or the reason for a stop.
"""

from machines.ibm1620.hardware.cpu import (
    ADD_TABLE,
    BAD_DIGIT,
    EQUAL_ZERO,
    FLAG,
    GO_ON,
    HIGH_PLUS,
    MULTIPLY_TABLE,
    OVERFLOW,
    PRODUCT_AREA,
    PRODUCT_UNITS,
    RECORD_MARK,
    RUNAWAY,
    UNSET,
    Cpu,
    add_flag,
    digit_of,
    down,
    fetch,
    flag_of,
    spend,
    store,
)
from museum.model import cold, hot, rarely

# No program waits for a multiplication or division of more digit cycles than this: it would take the 1620 hours.
MOST_DIGIT_CYCLES = 100_000_000


@hot
def above_nine(digit: int) -> int:
    """FLAG or 0, found without a branch."""
    return flag_of(digit + 6)


@hot
def carry_of(entry: int) -> int:
    """1 or 0. In the add table a flag means carry."""
    return entry >> 4


@hot
def table_entry(cpu: Cpu, p_digit: int, q_digit: int) -> int:
    return fetch(cpu, ADD_TABLE + 10 * p_digit + q_digit)


@hot
def table_sum(cpu: Cpu, p_digit: int, raised_q_digit: int) -> int:
    """A carry raises the Q digit before the look-up (SIMH). If that makes ten, 0 is looked up and it carries on."""
    carried = above_nine(raised_q_digit)
    return table_entry(cpu, p_digit, 0 if carried else raised_q_digit) | carried


@hot
def show_result(cpu: Cpu, minus: int, nonzero: int) -> None:
    cpu.indicators[EQUAL_ZERO] = nonzero == 0
    cpu.indicators[HIGH_PLUS] = (nonzero != 0) & (minus == 0)


@hot
def add(cpu: Cpu, p: int, q: int) -> int:
    """A and AM"""
    return _add_signed(cpu, p, q, 0)


@hot
def subtract(cpu: Cpu, p: int, q: int) -> int:
    """S and SM"""
    return _add_signed(cpu, p, q, FLAG)


@hot
def _signs_differ(cpu: Cpu, p: int, q: int) -> int:
    """FLAG or 0."""
    return flag_of(fetch(cpu, p) ^ fetch(cpu, q))


@hot
def _add_signed(cpu: Cpu, p: int, q: int, change_of_sign: int) -> int:
    """Each of the two calls is compiled for its own case, so that no digit has to ask again."""
    if _signs_differ(cpu, p, q) ^ change_of_sign:
        return _add_fields(cpu, p, q, complement=True)
    return _add_fields(cpu, p, q, complement=False)


@hot
def _add_fields(cpu: Cpu, p: int, q: int, complement: bool) -> int:
    """P's flag ends the operation. With unlike signs, the tens complement of Q is added."""
    size, units = cpu.size, p
    p_cell, q_cell = fetch(cpu, p), fetch(cpu, q)
    minus = flag_of(p_cell)
    carry = 1 if complement else 0
    nonzero, length, q_ended = 0, 0, 0
    ending_flag = 0  # a flag on the units digit is the sign, and ends nothing
    while True:
        p_digit, q_digit = digit_of(p_cell), digit_of(q_cell)
        if rarely(p_digit > 9 or q_digit > 9):
            if p_digit > 9 or q_digit != RECORD_MARK:
                return BAD_DIGIT
            q_digit = 0  # on a Model I, a record mark in Q adds as zero (SIMH)
        addend = 9 - q_digit if complement else q_digit
        entry = table_sum(cpu, p_digit, addend + carry)
        store(cpu, p, flag_of(p_cell) | digit_of(entry))
        carry = carry_of(entry)
        nonzero |= digit_of(entry)
        length += 1
        if p_cell & ending_flag:
            break
        ending_flag = FLAG
        if rarely(length > size):
            return RUNAWAY
        p = down(p, size)
        p_cell, q_cell = fetch(cpu, p), 0  # a shorter Q goes on with zeros
        if not q_ended:
            q = down(q, size)
            q_cell = fetch(cpu, q)
            q_ended = flag_of(q_cell)
    spend(cpu, 160 + 80 * length)
    if not q_ended or (carry and not complement):
        cpu.indicators[OVERFLOW] = 1
    if complement and nonzero and not carry:
        _recomplement(cpu, units, length)
        minus ^= FLAG
    show_result(cpu, minus, nonzero)
    return GO_ON


@cold
def _recomplement(cpu: Cpu, units: int, length: int) -> None:
    """Q was the larger, so P holds a complement: a second pass mends it and the sign changes."""
    address, carry = units, 1
    for _ in range(length):
        cell = fetch(cpu, address)
        nines_complement = max(0, 9 - digit_of(cell))
        entry = table_sum(cpu, 0, nines_complement + carry)
        store(cpu, address, flag_of(cell) | digit_of(entry))
        carry = carry_of(entry)
        address = down(address, cpu.size)
    store(cpu, units, fetch(cpu, units) ^ FLAG)
    spend(cpu, 80 * length)


@hot
def compare(cpu: Cpu, p: int, q: int) -> int:
    """C and CM: a subtraction that stores nothing."""
    size = cpu.size
    p_cell, q_cell = fetch(cpu, p), fetch(cpu, q)
    minus = flag_of(p_cell)
    unlike_signs = minus ^ flag_of(q_cell)
    carry, nonzero, length, q_ended = 1, 0, 0, 0
    ending_flag = 0
    while True:
        length += 1
        p_digit, q_digit = digit_of(p_cell), digit_of(q_cell)
        if unlike_signs and (p_digit or q_digit):  # settled; CU01 has a record mark beyond such a digit
            spend(cpu, 200 + 80 * length)
            show_result(cpu, minus, 1)
            return GO_ON
        if rarely(p_digit > 9 or q_digit > 9):
            if p_digit > 9 or q_digit != RECORD_MARK:
                return BAD_DIGIT
            q_digit = 0
        entry = table_sum(cpu, p_digit, 9 - q_digit + carry)
        carry = carry_of(entry)
        nonzero |= digit_of(entry)
        if p_cell & ending_flag:
            break
        ending_flag = FLAG
        if rarely(length > size):
            return RUNAWAY
        p = down(p, size)
        p_cell, q_cell = fetch(cpu, p), 0
        if not q_ended:
            q = down(q, size)
            q_cell = fetch(cpu, q)
            q_ended = flag_of(q_cell)
    spend(cpu, (200 if unlike_signs else 160) + 80 * length)
    if not q_ended:
        cpu.indicators[OVERFLOW] = 1
    show_result(cpu, minus if carry else minus ^ FLAG, nonzero)
    return GO_ON


@hot
def clear_product_area(cpu: Cpu) -> None:
    for address in range(PRODUCT_AREA, PRODUCT_UNITS + 1):
        cpu.digits[address] = 0


@hot
def _multiply_table_column(multiplier: int) -> int:
    """Where the products of this digit begin. Each multiplicand digit is ten further on, with its units digit first."""
    if multiplier < 5:
        return MULTIPLY_TABLE + 2 * multiplier
    return MULTIPLY_TABLE + 100 + 2 * (multiplier - 5)


@cold
def multiply(cpu: Cpu, p: int, q: int) -> int:
    """M and MM. Each pair of digits is looked up, and its two-digit product is added into the product area."""
    size = cpu.size
    cpu.pr1 = UNSET  # multiplying uses the register that SAVE fills (the card)
    clear_product_area(cpu)
    minus = _signs_differ(cpu, p, q)
    row_units, nonzero, q_length, cycles = PRODUCT_UNITS, 0, 0, 0
    while True:  # for each digit of the multiplier
        q_cell = fetch(cpu, q)
        if digit_of(q_cell) > 9:
            return BAD_DIGIT
        column = _multiply_table_column(digit_of(q_cell))
        address, place = p, row_units
        while True:  # for each digit of the multiplicand
            p_cell = fetch(cpu, address)
            product = column + 10 * digit_of(p_cell)
            units, old = digit_of(fetch(cpu, product)), digit_of(fetch(cpu, place))
            if above_nine(digit_of(p_cell)) | above_nine(units) | above_nine(old):
                return BAD_DIGIT
            entry = table_entry(cpu, old, units)
            store(cpu, place, digit_of(entry))
            nonzero |= entry
            place = down(place, size)
            tens, target = digit_of(fetch(cpu, product + 1)), place
            while True:  # for the tens digit, and then for as long as there is a carry
                old = digit_of(fetch(cpu, target))
                if above_nine(tens) | above_nine(old):
                    return BAD_DIGIT
                entry = table_sum(cpu, old, tens + carry_of(entry))
                store(cpu, target, digit_of(entry))
                nonzero |= entry
                if not flag_of(entry):
                    break
                tens, target = 0, down(target, size)
                if target == place:
                    return RUNAWAY
            cycles += 1
            if flag_of(p_cell) and address != p:
                break
            address = down(address, size)
            if address == p or cycles > MOST_DIGIT_CYCLES:
                return RUNAWAY
        q_length += 1
        if flag_of(q_cell) and q_length > 1:
            break
        if q_length > size:
            return RUNAWAY
        q, row_units = down(q, size), down(row_units, size)
    add_flag(cpu, place, FLAG)
    add_flag(cpu, PRODUCT_UNITS, minus)
    show_result(cpu, minus, digit_of(nonzero))
    spend(cpu, 560 + 40 * q_length + 168 * cycles)
    return GO_ON
