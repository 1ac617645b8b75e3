"""The state of the processor, and the meanings of its digits, addresses and indicators."""

import ctypes

from museum.model import Core, hot, rarely

# A cell of core is a digit and a flag.
FLAG = 0x10
DIGIT = 0x0F
RECORD_MARK = 0x0A  # any digit with both its 8 and 2 bits ends a record
NUMERIC_BLANK = 0x0C
GROUP_MARK = 0x0F

PRODUCT_AREA = 80
PRODUCT_UNITS = 99
MULTIPLY_TABLE = 100
ADD_TABLE = 300
INSTRUCTION_DIGITS = 12
ADDRESS_DIGITS = 5
MODULE_DIGITS = 20_000
ADDRESS_MASK = 0xFFFF
UNSET = -1

# The indicators, by their numbers on the card. 1 to 4 are the program switches.
READ_CHECK = 6
WRITE_CHECK = 7
LAST_CARD = 9
HIGH_PLUS = 11
EQUAL_ZERO = 12
HIGH_OR_EQUAL = 13
OVERFLOW = 14
EXPONENT_CHECK = 15
ANY_CHECK = 19
PRINTER_CHECK = 25
CHANNEL_9 = 33
CHANNEL_12 = 34
PRINTER_BUSY = 35
ADDRESS_CHECK = 36
WRONG_LENGTH = 37  # or a read-back check
CYLINDER_OVERFLOW = 38
ANY_DISC_CHECK = 39

MICROSECOND = 1000  # clock ticks
MILLISECOND = 1000 * MICROSECOND
SECOND = 1000 * MILLISECOND

# Why the loop returns to Python. With the first few the instruction is done.
GO_ON = 0
PROBED = 1
HALT = 2
OVERFLOW_STOP = 3
RUNAWAY = 4
# From here on it is not done, and IR-1 still points at it.
NOT_DONE = 5
INPUT_OUTPUT = 5
FLOATING = 6
WATCHED = 7
# These are check stops.
BAD_OP = 8
ODD_INSTRUCTION = 9
BAD_ADDRESS = 10
BEYOND_CORE = 11
ENDLESS_INDIRECT = 12
BAD_DIGIT = 13
NO_RETURN = 14
EVEN_ALPHAMERIC = 15
BAD_INDICATOR = 16
NOT_FLOATING = 17
UNEQUAL_MANTISSAS = 18

MOST_TESTS = 16_384
TEST_WORDS = 6


class Cpu(Core):
    _fields_ = (
        ("size", ctypes.c_int64),
        ("ir1", ctypes.c_int64),  # the next instruction
        ("ir2", ctypes.c_int64),  # where BB returns to
        ("pr1", ctypes.c_int64),  # the address kept by the SAVE key
        ("op", ctypes.c_int64),
        ("or1", ctypes.c_int64),  # the Q address
        ("or2", ctypes.c_int64),  # the P address
        ("stop_on_overflow", ctypes.c_int64),
        ("indicators", ctypes.c_uint8 * 128),
        # Longer than any core, so that a masked address is always safe, even for an eight-digit fetch.
        ("digits", ctypes.c_uint8 * (ADDRESS_MASK + 17)),
        # The rest is no part of a 1620. See `decoding` and `watching`.
        ("decoded", ctypes.c_int64 * (2 * (ADDRESS_MASK + 1))),  # four words for each even address
        ("first_test", ctypes.c_uint16 * (ADDRESS_MASK + 1)),
        ("tests", ctypes.c_int32 * (TEST_WORDS * MOST_TESTS)),
        ("excused_step", ctypes.c_int64),
        ("noted_address", ctypes.c_int64),
        ("is_vouched_for", ctypes.c_int64),
    )
    scratch = ("decoded", "first_test", "tests")


@hot
def fetch(cpu: Cpu, address: int) -> int:
    return cpu.digits[address & ADDRESS_MASK]


@hot
def store(cpu: Cpu, address: int, cell: int) -> None:
    cpu.digits[address & ADDRESS_MASK] = cell


@hot
def digit_of(cell: int) -> int:
    return cell & DIGIT


@hot
def flag_of(cell: int) -> int:
    """FLAG or 0. Signs are kept in this form, so that they can be joined to digits and to each other."""
    return cell & FLAG


@hot
def ends_record(cell: int) -> bool:
    return (cell & RECORD_MARK) == RECORD_MARK


@hot
def store_digit(cpu: Cpu, address: int, digit: int) -> None:
    """The flag that is there stays."""
    store(cpu, address, flag_of(fetch(cpu, address)) | digit)


@hot
def store_flag(cpu: Cpu, address: int, flag: int) -> None:
    """The digit that is there stays."""
    store(cpu, address, digit_of(fetch(cpu, address)) | flag)


@hot
def add_flag(cpu: Cpu, address: int, flag: int) -> None:
    store(cpu, address, fetch(cpu, address) | flag)


@hot
def down(address: int, size: int) -> int:
    """The next lower address. Stepping through a field or record wraps round the ends of core."""
    if rarely(address == 0):
        address = size
    return address - 1


@hot
def up(address: int, distance: int, size: int) -> int:
    address += distance
    return address - size if rarely(address >= size) else address


@hot
def spend(cpu: Cpu, microseconds: int) -> None:
    cpu.now += microseconds * MICROSECOND
