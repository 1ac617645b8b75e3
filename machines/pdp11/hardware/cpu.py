"""The state of the KA11, the PDP-11/20's processor, and the layout of its bus.

A step is one instruction with any traps that it causes, or the taking of one interrupt.
"""

import ctypes

from museum.model import Core, hot

TICKS_PER_SECOND = 10_000_000
MICROSECOND, MILLISECOND = 10, 10_000

SP, PC = 6, 7
WORD, SIGN = 0o177777, 0o100000
LOW_BYTE, HIGH_BYTE, BYTE_SIGN = 0o000377, 0o177400, 0o200

# The status word
C, V, Z, N, T = 1, 2, 4, 8, 16
CODE_BITS, MODE_BITS, PRIORITY_SHIFT = 0o017, 0o360, 5
NEW_STATUS = 0o400  # in `Cpu.new_status`, so that a status of 0 can be told from none

STACK_LIMIT = 0o400
IO_PAGE = 0o160000
THREADED_JUMP = 0o000134  # JMP @(R4)+

BUS_ERROR_VECTOR, RESERVED_VECTOR, TRACE_VECTOR, IOT_VECTOR, EMT_VECTOR, TRAP_VECTOR = 4, 0o10, 0o14, 0o20, 0o30, 0o34

# Interrupt lines, nearest the processor first. Bit n of `Cpu.requests` is line n.
CLOCK, CARDS, RF11, RK11, READER, PUNCH, PRINTER, KEYBOARD, TELEPRINTER = range(9)
VECTORS = (0o100, 0o230, 0o204, 0o220, 0o70, 0o74, 0o200, 0o60, 0o64)
LEVELS = (6, 6, 5, 5, 4, 4, 4, 4, 4)

# What answers at an address of the I/O page. From STATUS on, the device is told of a write after the instruction.
ABSENT, PLAIN, READ_ONLY, ARITHMETIC, PROCESSOR_STATUS, RF_ANGLE, RK_DRIVE = range(7)
STATUS, KEYBOARD_STATUS, READER_STATUS, CARD_STATUS = range(7, 11)
BUFFER = 11  # the device is told of a read too
RF_STATUS, RF_EXTENSION, PRINTER_BUFFER = range(12, 15)  # these are written so often that the loop has short cuts
READ = -1  # in place of the value written
MOST_ACCESSES = 256

RF_WORD_TIME, RF_TRACK_WORDS = 163, 2048
RF_EXTENSION_SETTABLE = 0o477  # "hold the address", and the high bits of the place
RK_SECTOR_TIME, RK_SECTORS = 33_333, 12

# Why the loop returns to Python.
GO_ON, PROBED, DEVICES, HALTED, RESET, DOUBLE_ERROR, SUSPECT = range(7)

# Fields that last only through one step, or never change.
_SCRATCH = (
    ("pause", ctypes.c_int64),  # the inner loop runs until this time; 0 calls for attention
    ("reason", ctypes.c_int64),
    ("trap", ctypes.c_int64),
    ("overflowed", ctypes.c_int64),
    ("new_status", ctypes.c_int64),
    ("accesses", ctypes.c_int64),
    ("access_address", ctypes.c_int64 * MOST_ACCESSES),
    ("access_value", ctypes.c_int64 * MOST_ACCESSES),
    ("finding", ctypes.c_int64),  # these three are `watch`'s
    ("suspect", ctypes.c_int64),
    ("suspect_end", ctypes.c_int64),
    ("answers", ctypes.c_uint8 * 0x1000),  # for each word of the I/O page
    ("operations", ctypes.c_uint8 * 0x2000),  # for each instruction without its last octal digit
    ("times", ctypes.c_uint8 * 0x2000),
    ("branch_masks", ctypes.c_uint16 * 16),
    ("cases", ctypes.c_uint8 * 0x10000),  # these four are `quick`'s
    ("offsets", ctypes.c_int8 * 128),
    ("increments", ctypes.c_int8 * 128),
    ("deferred", ctypes.c_uint8 * 64),
)


class Cpu(Core):
    _fields_ = (
        ("r", ctypes.c_uint32 * 8),
        ("cc", ctypes.c_int64),  # the status word's N, Z, V and C
        ("mode", ctypes.c_int64),  # its priority and T
        ("ir", ctypes.c_int64),  # the instruction last begun
        ("size", ctypes.c_int64),  # bytes of core
        ("requests", ctypes.c_int64),
        ("hold_off", ctypes.c_int64),  # a handler's first instruction comes before any interrupt
        ("waiting", ctypes.c_int64),
        ("polled", ctypes.c_int64),  # a bit for each kind of register that has been read
        ("ke_flags", ctypes.c_int64),  # the bits of the KE11-A's status that AC and MQ do not show
        ("words", ctypes.c_uint16 * 0x8000),  # core, and above it the devices' registers
        *_SCRATCH,
        ("last_call", ctypes.c_int64),  # these five are `watch`'s, and no part of the real machine
        ("unset_source", ctypes.c_int64),
        ("marks", ctypes.c_uint16 * 0x8000),
        ("holds", ctypes.c_uint8 * 0x8000),
        ("notes", ctypes.c_uint16 * 0x8000),
    )
    scratch = tuple(name for name, _ in _SCRATCH)

    @property
    def status(self) -> int:
        return int(self.mode | self.cc)

    @status.setter
    def status(self, value: int) -> None:
        self.mode, self.cc = value & MODE_BITS, value & CODE_BITS


def was_polled(polled: int, kind: int) -> bool:
    """Whether, by a value of `Cpu.polled`, a register of this kind has been read."""
    return bool(polled & (1 << kind))


@hot
def signed(word: int) -> int:
    return (word ^ SIGN) - SIGN


@hot
def signed_byte(byte: int) -> int:
    return (byte ^ BYTE_SIGN) - BYTE_SIGN


@hot
def extended(byte: int) -> int:
    """A byte as a word, with its sign copied into the high half."""
    return signed_byte(byte) & WORD


@hot
def condition_codes(negative: bool, zero: bool, overflow: bool, carry: int) -> int:
    return (N if negative else 0) | (Z if zero else 0) | (V if overflow else 0) | carry


@hot
def word_index(address: int) -> int:
    """The place in `Cpu.words` of the word that holds a byte."""
    return (address >> 1) & 0x7FFF
