"""Floating point on singles, worked in integers. Each instruction gives the reason for a trap, if any.

A single has a sign, an exponent in excess 128 and a 27-bit fraction; a negative number is the two's complement of the
whole word. The KA10's "long" format adds a second word with an exponent of its own, 27 less. A result out of range
keeps the low eight bits of its exponent.
"""

from machines.dec10.hardware import opcodes as ops
from machines.dec10.hardware.addressing import (
    deliver,
)
from machines.dec10.hardware.cpu import (
    FLOATING_OVERFLOW,
    FLOATING_UNDERFLOW,
    GO_ON,
    NO_DIVIDE,
    SIGN,
    WORD,
    Cpu,
    after,
    negated_if,
    overflow,
    sign_of,
    size_of,
)
from machines.dec10.hardware.logic import shift_count
from museum.model import cold, hot, rarely

FRACTION_BITS = 27
ONE = 1 << FRACTION_BITS  # as a fraction
FRACTION = ONE - 1
EXPONENT = 0o377
EXCESS = 0o200
GUARD_BITS = 34  # kept to the right of a fraction while it is worked on
GUARD = 1 << GUARD_BITS  # a fraction times this has its guard bits
_BEYOND_ADDER = 0o77  # the adder is two fractions and one bit wide, so it lacks the last six of them
_ROUNDS = 0o4  # the bit that makes FAD into FADR


@hot
def floating_point(cpu: Cpu, family: int, mode: int, ac: int, address: int) -> int:
    if family == ops.FLTR or (family >= ops.FAD and family & _ROUNDS):
        return _rounding(cpu, family, mode, ac, address)
    return _rarer(cpu, family, mode, ac, address)


@hot
def _ones_complemented(word: int) -> int:
    """If it is negative."""
    return word ^ -sign_of(word)


@hot
def exponent_of(word: int) -> int:
    return (_ones_complemented(word) >> FRACTION_BITS) & EXPONENT


@hot
def _fraction_size(word: int) -> int:
    """Without its sign."""
    return (_ones_complemented(word) & FRACTION) + sign_of(word)


@hot
def fraction_of(word: int) -> int:
    """With its sign."""
    return (word & FRACTION) - ONE * sign_of(word)


@hot
def _packed(fraction: int, exponent: int) -> int:
    if fraction == 0:
        return 0
    if fraction < 0:
        return SIGN | ((~exponent & EXPONENT) << FRACTION_BITS) | (fraction & FRACTION)
    return ((exponent & EXPONENT) << FRACTION_BITS) | (fraction & FRACTION)


@hot
def range_check(cpu: Cpu, exponent: int) -> int:
    if rarely(exponent & ~EXPONENT):
        return overflow(cpu, FLOATING_OVERFLOW | (FLOATING_UNDERFLOW if exponent < 0 else 0))
    return GO_ON


@hot
def _from_adder(value: int, exponent: int) -> tuple[int, int]:
    if abs(value) >= ONE * GUARD:
        value >>= 1
        exponent += 1
    return value & ~_BEYOND_ADDER, exponent


@hot
def _places_to_normalise(size: int) -> int:
    return max(FRACTION_BITS + GUARD_BITS - size.bit_length(), 0)


@hot
def _aligned(word: int, places: int) -> int:
    """Its fraction with guard bits, shifted right. One that has far to go is lost altogether (Cornwell)."""
    return 0 if rarely(places > 63) else (fraction_of(word) * GUARD) >> places


@hot
def _sum(one: int, other: int) -> tuple[int, int]:
    """Its fraction with guard bits, and its exponent."""
    apart = exponent_of(one) - exponent_of(other)
    if apart < 0:
        return _aligned(one, -apart) + _aligned(other, 0), exponent_of(other)
    return _aligned(one, 0) + _aligned(other, apart), exponent_of(one)


@hot
def _product(one: int, other: int) -> tuple[int, int]:
    """Its magnitude with guard bits, and its exponent."""
    size = _fraction_size(one) * _fraction_size(other) * (GUARD // ONE)
    return size, exponent_of(one) + exponent_of(other) - EXCESS


@hot
def _quotient(word: int, operand: int) -> tuple[int, int]:
    """Its magnitude, to 28 bits and with guard bits, and its exponent. The magnitude is -1 if it cannot be had."""
    dividend, divisor = _fraction_size(word), _fraction_size(operand)
    if rarely(dividend >= 2 * divisor):
        return -1, 0
    exponent = exponent_of(word) - exponent_of(operand) + EXCESS
    if dividend >= divisor:
        divisor *= 2
        exponent += 1
    quotient = (dividend << (FRACTION_BITS + 1)) // divisor
    return quotient << (GUARD_BITS - 1), exponent


@hot
def _rounding(cpu: Cpu, family: int, mode: int, ac: int, address: int) -> int:
    """FADR, FSBR, FMPR, FDVR and FLTR: what compiled programs mostly use."""
    word = cpu.words[ac]
    operand = address << 18 if mode == ops.IMMEDIATE_MODE else cpu.words[address]
    negative = sign_of(word) ^ sign_of(operand)
    if family == ops.FDVR:
        size, exponent = _quotient(word, operand)
        if rarely(size < 0):
            return overflow(cpu, FLOATING_OVERFLOW | NO_DIVIDE)
    elif family == ops.FMPR:
        size, exponent = _product(word, operand)
    elif family == ops.FLTR:  # an integer is a fraction of 35 bits
        negative, mode = sign_of(operand), ops.BASIC_MODE
        size = size_of(operand) << (FRACTION_BITS + GUARD_BITS - 35)
        exponent = EXCESS + 35
    else:
        value, exponent = _sum(word, operand if family == ops.FADR else -operand & WORD)
        value, exponent = _from_adder(value, exponent)
        negative, size = value < 0, abs(value)
    reason, result = _rounded(cpu, negative, size, exponent)
    deliver(cpu, mode, ac, address, result)
    return reason


@hot
def _rounded(cpu: Cpu, negative: int, size: int, exponent: int) -> tuple[int, int]:
    """From a magnitude with its guard bits: the reason for a trap, and the result. A half goes away from zero."""
    if rarely(size == 0):
        return GO_ON, 0
    # It is normalised with one guard bit more, so that even a magnitude of exactly one goes to the left.
    places = FRACTION_BITS + GUARD_BITS + 1 - size.bit_length()
    fraction = ((size << places) + GUARD) >> (GUARD_BITS + 1)
    exponent += 1 - places
    if rarely(fraction == ONE):
        fraction = ONE // 2
        exponent += 1
    word = ((exponent & EXPONENT) << FRACTION_BITS) | fraction
    return range_check(cpu, exponent), negated_if(negative, word)


@cold
def _rarer(cpu: Cpu, family: int, mode: int, ac: int, address: int) -> int:
    word, operand = cpu.words[ac], cpu.words[address]
    if family == ops.FIX or family == ops.FIXR:
        return _fix(cpu, ac, operand, family == ops.FIXR)
    if family == ops.UFA:
        return _ufa(cpu, ac, operand)
    if family == ops.DFN:  # the word at E keeps its exponent
        cpu.words[address] = (operand & ~FRACTION) | (-operand & FRACTION)
        cpu.words[ac] = (~word + (0 if operand & FRACTION else 1)) & WORD
        return GO_ON
    if family == ops.FDV and mode == ops.LONG_MODE:
        return _fdvl(cpu, ac, operand)
    if family == ops.FDV:
        size, exponent = _quotient(word, operand)
        if rarely(size < 0):
            return overflow(cpu, FLOATING_OVERFLOW | NO_DIVIDE)
        size &= ~(GUARD - 1)  # it is cut before it is negated; the KS10 gives a one's complement (DSKCB)
        value = -size if (word ^ operand) & SIGN else size
    elif family == ops.FMP:
        size, exponent = _product(word, operand)
        value = -size if (word ^ operand) & SIGN else size
    elif family == ops.FSC:
        value, mode = fraction_of(word) * GUARD, ops.BASIC_MODE
        # The sum has nine bits, so a gross overflow reads as an underflow, and the other way round (Cornwell).
        exponent = ((exponent_of(word) + shift_count(address) + EXCESS) & 0o777) - EXCESS
    else:
        value, exponent = _sum(word, operand if family == ops.FAD else -operand & WORD)
    reason, result, rest = _unrounded(cpu, value, exponent)
    deliver(cpu, mode, ac, address, result)
    if mode == ops.LONG_MODE:
        cpu.words[after(ac)] = rest
    return reason


@hot
def _unrounded(cpu: Cpu, value: int, exponent: int) -> tuple[int, int, int]:
    """From a fraction with its guard bits: the reason for a trap, the result, and its second word in long mode.

    The result is cut downwards, and not towards zero (Cornwell).
    """
    value, exponent = _from_adder(value, exponent)
    if value == 0:
        return GO_ON, 0, 0
    places = _places_to_normalise(abs(value))
    value *= 1 << places
    exponent -= places
    fraction = value >> GUARD_BITS
    rest = (value >> (GUARD_BITS - FRACTION_BITS)) & FRACTION
    if fraction == -ONE:
        fraction >>= 1
        rest >>= 1
        exponent += 1
    lower_exponent = exponent - FRACTION_BITS
    second = _packed(rest, lower_exponent) if 0 <= lower_exponent <= EXPONENT else 0
    return range_check(cpu, exponent), _packed(fraction, exponent), second


@hot
def _ufa(cpu: Cpu, ac: int, operand: int) -> int:
    """The sum goes to AC+1, and is shifted only if it has grown too large."""
    value, exponent = _sum(cpu.words[ac], operand)
    fraction = value >> GUARD_BITS
    if fraction >= ONE or fraction < -ONE:
        fraction >>= 1
        exponent += 1
    cpu.words[after(ac)] = _packed(fraction, exponent)
    return range_check(cpu, exponent)


@hot
def _fdvl(cpu: Cpu, ac: int, operand: int) -> int:
    """Divide the long in AC and AC+1, and leave the quotient in AC and the remainder in AC+1."""
    word, second = cpu.words[ac], after(ac)
    dividend = abs(fraction_of(word) * ONE + (cpu.words[second] & FRACTION))
    divisor = abs(fraction_of(operand))
    if dividend >= 2 * divisor * ONE:
        return overflow(cpu, FLOATING_OVERFLOW | NO_DIVIDE)
    exponent = exponent_of(word)
    if dividend >= divisor * ONE:
        dividend >>= 1
        exponent += 1
    quotient, remainder = dividend // divisor, dividend % divisor
    if (word ^ operand) & SIGN:
        quotient = -quotient
    if word & SIGN:
        remainder = -remainder
    reason, cpu.words[ac], _ = _unrounded(cpu, quotient * GUARD, exponent - exponent_of(operand) + EXCESS)
    cpu.words[second] = _packed(remainder, exponent - FRACTION_BITS) if exponent >= FRACTION_BITS else 0
    return reason


@hot
def _fix(cpu: Cpu, ac: int, operand: int, rounds: bool) -> int:
    """FIX cuts towards zero. FIXR adds a half, and cuts downwards."""
    fraction = fraction_of(operand)
    places = exponent_of(operand) - EXCESS - FRACTION_BITS  # to the left
    if places > 35 - FRACTION_BITS:
        return overflow(cpu, 0)
    if places >= 0:
        whole = fraction * (1 << places)
    elif rounds:
        halves = fraction >> min(-places - 1, 36)
        whole = (halves + 1) >> 1
    else:
        size = abs(fraction) >> min(-places, 36)
        whole = -size if fraction < 0 else size
    cpu.words[ac] = whole & WORD
    return GO_ON
