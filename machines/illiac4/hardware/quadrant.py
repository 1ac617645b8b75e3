"""The state of one quadrant: a control unit (CU) and the 64 processing elements (PEs) that it drives.

Each PE has 2048 words of its own. A *row* is the same place in all 64, a *word* address is 64 x row + PE, and a
*syllable* address is 2 x word + half. Instructions are syllables in that same memory.

Bit 0 is the leftmost, and bit i of a mode pattern belongs to PE i. Words are held as signed 64-bit numbers.
"""

import ctypes

from museum.model import ConstantTable, Core, hot

PES = 64
ROWS = 2048
WORDS = ROWS * PES
SYLLABLES = 2 * WORDS
ROW, WORD, SYLLABLE = 2 * PES, 2, 1  # the three units of address, in syllables
PROTECTED_ROWS = 128
QUEUE_PLACES = 8
LOOK_AHEAD_BLOCKS = 8

SIGN = -(1 << 63)
ALL_BITS = (1 << 64) - 1  # for Python only: compiled code cannot hold it
OWN_BITS = ConstantTable([SIGN, *(1 << (63 - pe) for pe in range(1, PES))])  # each PE's bit of a mode pattern
RGX_BITS = 0xFFFF
INNER = 0x00FF_FFFF_FF00_0000  # the bits of the inner 32-bit number, which E1 guards
OUTER = ~INNER

# An ACAR as a loop counter.
INDEX, INDEX_SIGN = (1 << 24) - 1, 1 << 23
LIMIT_SHIFT = 24
STEP, STEP_SHIFT, STEP_DOWN = 0x3FFF, 48, 1 << 62

PE_REGISTERS = ("A", "B", "R", "S", "X", "D")
RGA, RGB, RGR, RGS, RGX, RGD = range(6)
MODE_BITS = ("E", "E1", "F", "F1", "I", "G", "J", "H")
BIT_E, BIT_E1, BIT_F, BIT_F1, BIT_I, BIT_G, BIT_J, BIT_H = range(8)

# Local addresses of the CU's registers; the ADB is 0 to 63.
ACAR0, ICR, ACR = 64, 68, 69
LOCALS = 128
# Bits of the ACR, by the numbers that CACRB takes.
TEST_FLIP_FLOP, IGNORE_FAULTS, HALF_WORDS, WRITE_PROTECT = 0, 1, 10, 13

# Why the loop returns to Python. From ILLEGAL on, the instruction has not been obeyed.
GO_ON, PROBED, HALTED, ARITHMETIC_FAULT, REQUEST = range(5)
ILLEGAL, BAD_ROW, BAD_WORD, BAD_SYLLABLE, PROTECTED = range(5, 10)
FIXED_AS_REAL, REAL_AS_FIXED, UNLIKE_COMPARED, OUT_OF_BLOCK = range(10, 14)  # found by the museum's watch

_Lanes = ctypes.c_int64 * PES
_WORKING_LANES = ("operand", "left", "right", "result", "sign", "exponent", "fraction")
_SCALARS = (
    "watched",  # the option guards
    "has_blocks",  # `reach` describes the program that is in memory
    "icr",
    "current",  # the address of the instruction last begun
    "fault_address",
    "fault_pes",
    "request",
    "request_acar",
    "enable_e",  # the E and E1 patterns that `enable` and `enabled_halves` were made from
    "enable_e1",
    "enabled_halves",
    "block",  # the block of instructions that ADVAST is in
    "prefetched",
    "oldest_block",
    "queued",  # PE instructions so far
    "finst_free",
    "finst_began",
    "memory_free",
    "index_ready",
    "route_distance",
    "route_queued",
    "busy_unshared",  # FINST clocks not yet added to `busy`
    "routing_clocks",
    "flops",
    "stall_queue_full",
    "stall_drain",
    "stall_fetch",
    "stall_memory",
    "stall_operand",
    "stall_disc",
)


class Quadrant(Core):
    """`now` is ADVAST's clock. FINST runs ahead of it in time, to `finst_free`."""

    _fields_ = (
        *((name, ctypes.c_int64) for name in _SCALARS),
        ("local", ctypes.c_int64 * LOCALS),  # the ADB, the ACARs and the ACR, by local address
        ("mode", ctypes.c_int64 * 8),
        ("block_held", ctypes.c_int64 * LOOK_AHEAD_BLOCKS),
        ("block_ready", ctypes.c_int64 * LOOK_AHEAD_BLOCKS),
        ("queue_address", ctypes.c_int64 * QUEUE_PLACES),
        ("queue_start", ctypes.c_int64 * QUEUE_PLACES),
        ("queue_end", ctypes.c_int64 * QUEUE_PLACES),
        *((name, _Lanes) for name in ("rga", "rgb", "rgr", "rgs", "rgx")),
        ("enable", _Lanes),  # the bits of a word that each PE may change
        ("busy", _Lanes),  # clocks of work, counted once for each enabled half
        *((name, _Lanes) for name in _WORKING_LANES),
        ("words", ctypes.c_int64 * WORDS),
        ("reach", ctypes.c_int64 * SYLLABLES),  # for the watch: the rows that each instruction may use, or 0
    )
    scratch = ("watched", "reach", *_WORKING_LANES)


@hot
def bit(number: int) -> int:
    """The word with only this bit, counted from the left."""
    return SIGN if number == 0 else 1 << ((63 - number) & 63)


@hot
def bit_of(word: int, number: int) -> int:
    """0 or 1."""
    return (word >> (63 - number)) & 1


@hot
def merged(old: int, new: int, mask: int) -> int:
    """`new` in the bits of the mask, and `old` in the rest."""
    return old ^ ((old ^ new) & mask)


@hot
def signed_index(word: int) -> int:
    return ((word & INDEX) ^ INDEX_SIGN) - INDEX_SIGN


@hot
def signed_16(word: int) -> int:
    return ((word & 0xFFFF) ^ 0x8000) - 0x8000


@hot
def control_bit(quadrant: Quadrant, number: int) -> bool:
    return (quadrant.local[ACR] & (1 << number)) != 0


def counter_fields(word: int) -> tuple[int, int, int]:
    """The step, limit and index of an ACAR, without their signs."""
    return (word >> STEP_SHIFT) & STEP, (word >> LIMIT_SHIFT) & INDEX, word & INDEX


def pes_in(pattern: int) -> list[int]:
    return [pe for pe in range(PES) if bit_of(pattern, pe)]
