"""Fixed-point arithmetic. Each instruction gives the reason for a trap, if any.

A double integer has 70 bits and a sign, which its second word repeats. The host has only 64, so it is worked in parts.
"""

from machines.dec10.hardware import opcodes as ops
from machines.dec10.hardware.addressing import (
    deliver,
)
from machines.dec10.hardware.cpu import (
    GO_ON,
    HALF,
    MAGNITUDE,
    NO_DIVIDE,
    SIGN,
    WORD,
    Cpu,
    after,
    negated_if,
    overflow,
    sign_of,
    signed,
    size_of,
)
from museum.model import hot

CARRIES_SHIFT = 15  # from two bits to the flags carry 0 and carry 1


@hot
def fixed_point(cpu: Cpu, family: int, mode: int, ac: int, address: int, operand: int) -> int:
    if family == ops.IMUL or family == ops.MUL:
        return _multiply(cpu, family, mode, ac, address, operand)
    if family == ops.IDIV or family == ops.DIV:
        return _divide(cpu, family, mode, ac, address, operand)
    if family == ops.ADD:
        reason, result = add(cpu, cpu.words[ac], operand, 0)
    else:  # SUB adds the complement, and a carry
        reason, result = add(cpu, cpu.words[ac], operand ^ WORD, 1)
    deliver(cpu, mode, ac, address, result)
    return reason


@hot
def add(cpu: Cpu, one: int, other: int, carry: int) -> tuple[int, int]:
    """The reason for a trap, and the sum. It overflows if there is a carry out of bit 0 or of bit 1, but not both."""
    total = one + other + carry
    carries = (total ^ one ^ other) >> 35
    cpu.flags |= carries << CARRIES_SHIFT
    if (carries + 1) & 0b10:  # they are 01 or 10
        return overflow(cpu, 0), total & WORD
    return GO_ON, total & WORD


@hot
def negate_double(high: int, low: int) -> tuple[int, int]:
    """The low word has 35 bits."""
    low = -low & MAGNITUDE
    carry = 1 if low == 0 else 0
    return (~high + carry) & WORD, low


@hot
def _multiply(cpu: Cpu, family: int, mode: int, ac: int, address: int, operand: int) -> int:
    """IMUL keeps the product's low word, and MUL both."""
    one, other = signed(cpu.words[ac]), signed(operand)
    lower = one * (other & HALF)
    upper = one * (other >> 18) + (lower >> 18)  # the product without its last 18 bits
    high = upper >> 17
    low = ((upper & (HALF >> 1)) << 18) | (lower & HALF)
    too_large = high == SIGN  # only -2^35 times itself
    low |= high & SIGN
    if family == ops.IMUL:
        deliver(cpu, mode, ac, address, low)
        return GO_ON if high == 0 or high == -1 else overflow(cpu, 0)
    deliver(cpu, mode, ac, address, high & WORD)
    if mode != ops.MEMORY_MODE:
        cpu.words[after(ac)] = low
    return overflow(cpu, 0) if too_large else GO_ON


@hot
def _divide(cpu: Cpu, family: int, mode: int, ac: int, address: int, operand: int) -> int:
    """IDIV divides AC, and DIV both AC and AC+1. The remainder, in AC+1, has the sign of the dividend."""
    high, divisor = cpu.words[ac], size_of(operand)
    negative = sign_of(high)
    if family == ops.IDIV:
        if divisor == 0 or (high == SIGN and divisor == 1):  # even -2^35 by +1 is refused (Cornwell)
            return overflow(cpu, NO_DIVIDE)
        quotient, remainder = divmod(size_of(high), divisor)
    else:
        low = cpu.words[after(ac)] & MAGNITUDE
        if negative:
            high, low = negate_double(high, low)
        if high >= divisor:
            return overflow(cpu, NO_DIVIDE)
        upper = (high << 17) | (low >> 18)  # the dividend without its last 18 bits
        lower = ((upper % divisor) << 18) | (low & HALF)
        quotient = ((upper // divisor) << 18) | (lower // divisor)
        remainder = lower % divisor
    deliver(cpu, mode, ac, address, negated_if(negative ^ sign_of(operand), quotient))
    if mode != ops.MEMORY_MODE:
        cpu.words[after(ac)] = negated_if(negative, remainder)
    return GO_ON
