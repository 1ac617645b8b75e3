"""The instructions whose operand is two words. Each gives the reason for a trap or a fault, if any.

A double is a single with 35 more bits of fraction in a second word. Here it is worked on as a sign, an exponent and a
magnitude of 62 bits, with 35 guard bits in a number of their own.
"""

from machines.dec10.hardware import opcodes as ops
from machines.dec10.hardware.arithmetic import negate_double
from machines.dec10.hardware.cpu import (
    BAD_ADDRESS,
    FIRST_PART_DONE,
    FLOATING_OVERFLOW,
    GO_ON,
    HALF,
    MAGNITUDE,
    NO_DIVIDE,
    READ,
    SIGN,
    WRITE,
    Cpu,
    after,
    overflow,
    refuses,
    sign_of,
)
from machines.dec10.hardware.floating import EXCESS, EXPONENT, FRACTION, FRACTION_BITS, exponent_of, range_check
from museum.model import hot, rarely

BITS = 62
ONE = 1 << BITS  # as a magnitude
_ALL_THE_WAY = BITS + 35  # shifts that will normalise anything
_PART = (1 << 31) - 1  # half of a magnitude

Unpacked = tuple[int, int, int]  # whether it is negative, its exponent and its magnitude


@hot
def double(cpu: Cpu, family: int, ac: int, address: int) -> int:
    if family == ops.DMOVEM or family == ops.DMOVNM:
        return _store(cpu, family == ops.DMOVNM, ac, address)
    following = (address + 1) & HALF
    if refuses(cpu, following, READ):
        return BAD_ADDRESS
    high, low = cpu.words[address], cpu.words[following]
    if family <= ops.DFDV:
        return _arithmetic(cpu, family, ac, high, low)
    if family == ops.DMOVN:  # it sets no flags, as the KS10's does (DSKCC)
        high, low = negate_double(high, low)
    cpu.words[ac], cpu.words[after(ac)] = high, low
    return GO_ON


@hot
def _store(cpu: Cpu, negates: bool, ac: int, address: int) -> int:
    """The KI10 does this in two parts, and reads AC+1 again for the second. DSKCC tests that, as its case 14004."""
    following, second = (address + 1) & HALF, after(ac)
    if not cpu.flags & FIRST_PART_DONE:
        cpu.words[address] = negate_double(cpu.words[ac], cpu.words[second])[0] if negates else cpu.words[ac]
    if refuses(cpu, following, WRITE):
        cpu.flags |= FIRST_PART_DONE
        return BAD_ADDRESS
    cpu.flags &= ~FIRST_PART_DONE
    cpu.words[following] = -cpu.words[second] & MAGNITUDE if negates else cpu.words[second]
    return GO_ON


@hot
def _unpacked(high: int, low: int) -> Unpacked:
    size = ((high & FRACTION) << 35) | (low & MAGNITUDE)
    exponent = high >> FRACTION_BITS
    if high & SIGN:
        exponent, size = exponent_of(high), ONE - size
        if rarely(size == ONE):
            size >>= 1
            exponent += 1
    return sign_of(high), exponent, size


@hot
def _arithmetic(cpu: Cpu, family: int, ac: int, high: int, low: int) -> int:
    negative, exponent, size = _unpacked(cpu.words[ac], cpu.words[after(ac)])
    other_negative, other_exponent, other = _unpacked(high, low)
    most_shifts = _ALL_THE_WAY
    if family == ops.DFMP:
        negative = negative ^ other_negative
        exponent += other_exponent - EXCESS
        size, guard = _dfmp(size, other)
        # The KI10 shifts by only one bit, after a whole word if that is empty (Cornwell).
        most_shifts = 1 if size >> FRACTION_BITS else 36
    elif family == ops.DFDV:
        if rarely(size >= 2 * other):
            return overflow(cpu, FLOATING_OVERFLOW | NO_DIVIDE)
        negative = negative ^ other_negative
        exponent += EXCESS + 1 - other_exponent
        if size < other:
            size <<= 1
            exponent -= 1
        size, guard = _dfdv(size, other), 0  # it is not rounded, as the KS10's is (DSKCE)
    else:
        if family == ops.DFSB:
            other_negative = other_negative ^ 1
        negative, exponent, size, guard = _dfad((negative, exponent, size), (other_negative, other_exponent, other))
    return _deliver(cpu, ac, negative, exponent, size, guard, most_shifts)


@hot
def _dfad(first: Unpacked, second: Unpacked) -> tuple[int, int, int, int]:
    """The sum, and its guard bits."""
    if first[1] < second[1]:
        first, second = second, first
    negative, exponent, size = first
    other_negative, other_exponent, other = second
    apart = exponent - other_exponent
    if rarely(apart > 35):
        other, apart = _shifted_far(other, apart - 35), 35
    guard = (other & ((1 << apart) - 1)) << (35 - apart)
    other >>= apart
    if negative == other_negative:
        return negative, exponent, size + other, guard
    if size > other:
        borrow = 1 if guard else 0
        return negative, exponent, size - other - borrow, -guard & MAGNITUDE
    return other_negative, exponent, other - size, guard


@hot
def _shifted_far(size: int, places: int) -> int:
    """Its last bit is set if any are lost, so that a near tie is no tie."""
    places = min(places, BITS)
    lost = size & ((1 << places) - 1)
    return (size >> places) | (1 if lost else 0)


@hot
def _dfmp(one: int, other: int) -> tuple[int, int]:
    """The product of two magnitudes, from those of their halves, and its guard bits."""
    one_high, one_low = one >> 31, one & _PART
    other_high, other_low = other >> 31, other & _PART
    lowest = one_low * other_low
    middle = one_high * other_low + one_low * other_high + (lowest >> 31)
    size = one_high * other_high + (middle >> 31)
    guard = ((middle & _PART) << 4) | ((lowest & _PART) >> 27)
    return size, guard


@hot
def _dfdv(remainder: int, divisor: int) -> int:
    """Long division, a bit at a time."""
    quotient = 0
    for _ in range(BITS):
        goes = 1 if remainder >= divisor else 0
        quotient = (quotient << 1) | goes
        remainder = (remainder - divisor * goes) << 1
    return quotient


@hot
def _deliver(cpu: Cpu, ac: int, negative: int, exponent: int, size: int, guard: int, most_shifts: int) -> int:
    """Normalise and round the result, and put it in AC and AC+1."""
    if rarely(size == 0) and guard == 0:
        cpu.words[ac] = cpu.words[after(ac)] = 0
        return GO_ON
    if size >= ONE:
        guard = ((size & 1) << 34) | (guard >> 1)
        size >>= 1
        exponent += 1
    while size < ONE // 2 and most_shifts:
        size = (size << 1) | (guard >> 34)
        guard = (guard << 1) & MAGNITUDE
        exponent -= 1
        most_shifts -= 1
    size += guard >> 34
    if rarely(size == ONE):
        size >>= 1
        exponent += 1
    high = ((exponent & EXPONENT) << FRACTION_BITS) | (size >> 35)
    low = size & MAGNITUDE
    if negative:
        high, low = negate_double(high, low)
    cpu.words[ac], cpu.words[after(ac)] = high, low
    return range_check(cpu, exponent)
