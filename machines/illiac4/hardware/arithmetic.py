"""The PEs' arithmetic, in integers: a sign, a 15-bit exponent in excess 16384, and a 48-bit fraction.

A result is the exact one with its magnitude cut short, after adding half a last place if it is rounded. Underflow
gives zero. Overflow, or a divisor that is zero or not normalised, is a failure. These rules are ours.

A 32-bit number has a 7-bit exponent in excess 64. It is unpacked to a 48-bit fraction whose last 24 bits are unused.
Adding, multiplying and dividing give a fraction with guard bits, which `normalised` or `unnormalised` then finishes.
The functions choose between values rather than between paths, so that the compiler can do several PEs at a time.
"""

from machines.illiac4.hardware import doubles
from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware.quadrant import INNER, OUTER, SIGN
from museum.model import hot

FRACTION_BITS = 48
FRACTION = (1 << FRACTION_BITS) - 1
TOP_BIT = 1 << (FRACTION_BITS - 1)  # set in a normalised fraction
EXPONENT, EXCESS = 0x7FFF, 16384
UNITS_EXPONENT = EXCESS + FRACTION_BITS  # with it, the fraction's last bit is worth 1

HALF_BITS = 24
HALF_FRACTION = (1 << HALF_BITS) - 1
HALF_EXPONENT, HALF_EXCESS = 0x7F, 64
INNER_SIGN = 1 << 55
BOTH_SIGNS = SIGN | INNER_SIGN
INNER_FRACTION = HALF_FRACTION << HALF_BITS
OUTER_EXPONENT_SHIFT = 56

GUARD = 12  # bits kept below the fraction while a result is formed
_WORKING_BITS = 1 + FRACTION_BITS + GUARD  # with a carry above it
_WORKING = (1 << _WORKING_BITS) - 1
_DIGIT_BITS, _DIGITS = 12, 5  # of a quotient
_DIGIT = (4 << _DIGIT_BITS) - 1  # with room to make good the digit before
_JUST_UNDER_ONE = 1 - 2**-40

PARTS = 3
OUTER_HALF, INNER_HALF, WHOLE = range(PARTS)  # the part of a word that holds a number

Number = tuple[int, int, int]  # its sign bit where that stands in the word, its exponent with the excess, its fraction
FAILURE = (0, 4 * EXCESS, FRACTION)  # too large, however it is finished


@hot
def exponent_of(word: int) -> int:
    return (word >> FRACTION_BITS) & EXPONENT


@hot
def excess_of(part: int) -> int:
    return EXCESS if part == WHOLE else HALF_EXCESS


@hot
def spare_bits(part: int) -> int:
    """How many of an unpacked fraction's last bits are unused."""
    return 0 if part == WHOLE else HALF_BITS


@hot
def sign_of(part: int) -> int:
    return INNER_SIGN if part == INNER_HALF else SIGN


@hot
def bits_of(part: int) -> int:
    return -1 if part == WHOLE else (INNER if part == INNER_HALF else OUTER)


@hot
def unpacked(word: int, part: int, signs: int = BOTH_SIGNS) -> Number:
    """Only the sign bits that are in `signs` are heeded."""
    sign = word & sign_of(part) & signs
    if part == WHOLE:
        return sign, exponent_of(word), word & FRACTION
    if part == INNER_HALF:
        return sign, (word >> FRACTION_BITS) & HALF_EXPONENT, word & INNER_FRACTION
    return sign, (word >> OUTER_EXPONENT_SHIFT) & HALF_EXPONENT, (word & HALF_FRACTION) << HALF_BITS


@hot
def placed(sign: int, exponent: int, fraction: int, part: int) -> int:
    if part == WHOLE:
        return sign | ((exponent & EXPONENT) << FRACTION_BITS) | fraction
    if part == INNER_HALF:
        return sign | ((exponent & HALF_EXPONENT) << FRACTION_BITS) | (fraction & INNER_FRACTION)
    short_fraction = (fraction >> HALF_BITS) & HALF_FRACTION
    return sign | ((exponent & HALF_EXPONENT) << OUTER_EXPONENT_SHIFT) | short_fraction


@hot
def packed(number: Number, part: int) -> tuple[int, bool]:
    """A result in its own bits of a word, and whether it is too large for them."""
    sign, exponent, fraction = number
    vanishes = (fraction == 0) | (exponent < 0)
    overflows = (fraction != 0) & (exponent >= 2 * excess_of(part))
    word = 0 if vanishes else placed(sign, exponent, fraction, part)
    return word, overflows


@hot
def widen(word: int, half: int) -> int:
    """A 32-bit number in the 64-bit layout."""
    sign, exponent, fraction = unpacked(word, half)
    return placed(SIGN if sign else 0, exponent + EXCESS - HALF_EXCESS, fraction, WHOLE)


@hot
def narrow(word: int, half: int) -> int:
    """A widened number, back in a half of the word."""
    sign, exponent, fraction = unpacked(word, WHOLE)
    return placed(sign_of(half) if sign else 0, max(exponent - EXCESS + HALF_EXCESS, 0), fraction, half)


@hot
def normalised(number: Number, rounds: bool, part: int) -> Number:
    """Finish a result that still has its guard bits, and perhaps a carry."""
    sign, exponent, fraction = number
    kept, length = doubles.rounded(doubles.cut_short(fraction), FRACTION_BITS - spare_bits(part), rounds)
    leading_zeros = FRACTION_BITS + GUARD - length
    return sign, exponent - leading_zeros, (kept << spare_bits(part)) if fraction else 0


@hot
def unnormalised(number: Number, rounds: bool, part: int) -> Number:
    """The same, but the fraction moves only to take in a carry."""
    sign, exponent, fraction = number
    fraction &= _WORKING  # it is never negative, but AVX2 shifts quickly only what is known not to be
    half_a_place = 1 << (GUARD - 1 + spare_bits(part)) if rounds else 0
    carry = fraction >> (FRACTION_BITS + GUARD)
    kept = ((fraction >> carry) + half_a_place) >> GUARD
    second_carry = kept >> FRACTION_BITS if rounds else 0  # rounding has made 0.11...1 into 1
    return sign, exponent + carry + second_carry, (kept >> second_carry) & (-1 << spare_bits(part))


@hot
def add(left: Number, right: Number, part: int) -> Number:
    left_sign, left_exponent, left_fraction = left
    right_sign, right_exponent, right_fraction = right
    right_is_higher = left_exponent < right_exponent
    sign, _, higher = right if right_is_higher else left
    lower = (left_fraction if right_is_higher else right_fraction) << GUARD
    exponent = max(left_exponent, right_exponent)

    gap = exponent - min(left_exponent, right_exponent)
    aligned = lower >> gap if gap < 64 else 0
    restored = aligned << gap if gap < 64 else 0
    lost = 1 if restored != lower else 0  # bits have fallen off, so a difference is a little less
    addend = -aligned - lost if left_sign ^ right_sign else aligned
    total = (higher << GUARD) + addend
    size = -total - lost if total < 0 else total
    return sign ^ (sign_of(part) if total < 0 else 0), exponent, size


@hot
def _partial_products(left: int, right: int) -> tuple[int, int, int]:
    """From the halves of two fractions. Their product is `(high << 48) + (middle << 24) + low`."""
    left_high, left_low = (left >> HALF_BITS) & HALF_FRACTION, left & HALF_FRACTION
    right_high, right_low = (right >> HALF_BITS) & HALF_FRACTION, right & HALF_FRACTION
    return left_high * right_high, left_high * right_low + left_low * right_high, left_low * right_low


@hot
def product(left: int, right: int) -> tuple[int, int]:
    """The upper and lower 48 bits of the product of two fractions."""
    high, middle, low = _partial_products(left, right)
    low += (middle & HALF_FRACTION) << HALF_BITS
    high += (middle >> HALF_BITS) + (low >> FRACTION_BITS)
    return high, low & FRACTION


@hot
def multiply(left: Number, right: Number, part: int) -> Number:
    left_sign, left_exponent, left_fraction = left
    right_sign, right_exponent, right_fraction = right
    high, middle, low = _partial_products(left_fraction, right_fraction)
    fraction = (high << GUARD) + ((middle + (low >> HALF_BITS)) >> (HALF_BITS - GUARD))
    exponent = left_exponent + right_exponent - excess_of(part)
    return left_sign ^ right_sign, exponent, fraction


@hot
def _quotient(dividend: int, divisor: int) -> int:
    """`(dividend << 60) // divisor`, for a normalised divisor. No host divides several integers at a time.

    Each 12-bit digit is guessed in floating point, never too high and at most one too low, which the next makes good.
    """
    reciprocal = (1 << _DIGIT_BITS) * _JUST_UNDER_ONE / doubles.exactly(divisor)
    remainder = dividend
    quotient = 0
    for _ in range(_DIGITS):
        digit = doubles.nearest(doubles.exactly(remainder) * reciprocal - 0.5) & _DIGIT
        remainder = (remainder << _DIGIT_BITS) - digit * divisor
        quotient = (quotient << _DIGIT_BITS) + digit
    return quotient + 1 if remainder >= divisor else quotient


@hot
def divide(left: Number, right: Number, part: int) -> Number:
    left_sign, left_exponent, dividend = left
    right_sign, right_exponent, divisor = right
    quotient = _quotient(dividend, divisor | TOP_BIT)
    exponent = left_exponent - right_exponent + excess_of(part)
    result = (left_sign ^ right_sign, exponent, quotient)
    return result if divisor & TOP_BIT else FAILURE


@hot
def calculate(operation: int, left: Number, right: Number, part: int) -> Number:
    """In floating point. Only a change of exponent is finished already."""
    sign, exponent, fraction = left
    right_sign, right_exponent, right_fraction = right
    if operation <= op.SUBTRACT:
        addend = (right_sign ^ (sign_of(part) if operation == op.SUBTRACT else 0), right_exponent, right_fraction)
        return add(left, addend, part)
    if operation == op.MULTIPLY:
        return multiply(left, right, part)
    if operation == op.DIVIDE:
        return divide(left, right, part)
    if operation == op.NORMALISE:
        return sign, exponent, fraction << GUARD
    if operation == op.LOAD_EXPONENT:
        return sign, right_exponent, fraction
    change = right_exponent - excess_of(part)
    return sign, exponent + (change if operation == op.ADD_EXPONENT else -change), fraction


@hot
def calculate_fixed(operation: int, left: Number, right: Number, part: int) -> tuple[Number, Number]:
    """On whole numbers: the result, and a division's remainder, which has the dividend's sign."""
    left_sign, _, left_size = left
    right_sign, _, right_size = right
    remainder = 0
    if operation <= op.SUBTRACT:
        takes_away = (left_sign != right_sign) != (operation == op.SUBTRACT)
        total = left_size + (-right_size if takes_away else right_size)
        sign = left_sign ^ (sign_of(part) if total < 0 else 0)
        size = abs(total)
        fails = total > FRACTION
    elif operation == op.MULTIPLY:
        high, size = product(left_size, right_size >> spare_bits(part))
        sign = left_sign ^ right_sign
        fails = high != 0
    else:
        quotient, remainder = divmod(left_size, max(right_size, 1))
        sign = left_sign ^ right_sign
        size = quotient << spare_bits(part)
        fails = right_size == 0
    result = FAILURE if fails else (sign, 0, size)
    return result, (left_sign, 0, remainder)
