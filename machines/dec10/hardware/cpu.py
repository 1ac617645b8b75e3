"""The processor's state, and the fields of a word.

Each page of 512 words is absent, readable or writable, as the monitor has mapped it. The processor leaves its loop for
a monitor call, a fault or an enabled trap.
"""

import ctypes

from museum.model import Core, hot, rarely

WORD = (1 << 36) - 1
SIGN = 1 << 35
MAGNITUDE = SIGN - 1
HALF = (1 << 18) - 1
LEFT = HALF << 18
HALF_SIGN = 1 << 17
INDIRECT = 1 << 22  # bit 13
OPCODE_AND_AC = 0o777740 << 18
PAGE_BITS = 9
PAGE = 1 << PAGE_BITS
PAGES = 512
MICROSECOND = 1000
MEMORY_CYCLE = MICROSECOND

OVERFLOW = 0o400000
CARRY_0 = 0o200000
CARRY_1 = 0o100000
FLOATING_OVERFLOW = 0o40000
FIRST_PART_DONE = 0o20000
USER = 0o10000
FLOATING_UNDERFLOW = 0o100
NO_DIVIDE = 0o40
PROGRAM_FLAGS = OVERFLOW | CARRY_0 | CARRY_1 | FLOATING_OVERFLOW | FIRST_PART_DONE | FLOATING_UNDERFLOW | NO_DIVIDE

READ, WRITE = 1, 2

# Why the loop ends. Up to PUSHDOWN_OVERFLOW the instruction has been done; from MONITOR_CALL on, it has not.
GO_ON, PROBED, ARITHMETIC_TRAP, PUSHDOWN_OVERFLOW, MONITOR_CALL, ILLEGAL, BAD_ADDRESS, ENDLESS = range(8)
UNRESOLVED = ENDLESS + 1  # an XCT or a LUUO, which the loop serves itself


class Cpu(Core):
    _fields_ = (
        ("pc", ctypes.c_int64),
        ("flags", ctypes.c_int64),
        ("trapping", ctypes.c_int64),  # the overflow flags whose setting ends the loop
        ("instruction", ctypes.c_int64),  # the monitor call or illegal instruction, with its effective address
        ("bad_address", ctypes.c_int64),
        ("access", ctypes.c_uint8 * PAGES),
        ("words", ctypes.c_int64 * (PAGES * PAGE)),
    )

    pc: int
    flags: int


@hot
def signed(word: int) -> int:
    return (word ^ SIGN) - SIGN


@hot
def sign_of(word: int) -> int:
    """1 or 0."""
    return (word >> 35) & 1


@hot
def negated_if(negative: int, number: int) -> int:
    """As a word. `negative` is 1 or 0."""
    return ((number ^ -negative) + negative) & WORD


@hot
def size_of(word: int) -> int:
    """Its absolute value."""
    return negated_if(sign_of(word), word)


@hot
def swapped(word: int) -> int:
    return (word >> 18) | ((word & HALF) << 18)


@hot
def opcode_of(word: int) -> int:
    return (word >> 27) & 0o777


@hot
def ac_of(word: int) -> int:
    return (word >> 23) & 0o17


@hot
def index_of(word: int) -> int:
    return (word >> 18) & 0o17


@hot
def after(ac: int) -> int:
    """AC+1. After 17 comes 0."""
    return (ac + 1) & 0o17


@hot
def step_halves(word: int, by: int) -> int:
    """Add to both halves. The KA10 carries from the right half into the left (DAKAD, DAKAG); the KI10 does not."""
    left = (word + by * (1 << 18)) & LEFT
    right = (word + by) & HALF
    return left | right


@hot
def overflow(cpu: Cpu, others: int) -> int:
    """Set overflow and the `others` among the flags, and give the reason for leaving the loop, if any."""
    cpu.flags |= OVERFLOW | others
    return ARITHMETIC_TRAP if cpu.trapping & (OVERFLOW | others) else GO_ON


@hot
def refuses(cpu: Cpu, address: int, access: int) -> bool:
    """Whether the page map forbids this use of `address`."""
    if rarely((cpu.access[address >> PAGE_BITS] & access) != access):
        cpu.bad_address = address
        return True
    return False
