"""Quick tests of core, made before chosen instructions. They are the museum's, and cost no machine time.

A test that fails only makes the loop leave with the reason WATCHED. What that means is for whoever posted it to say.
"""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

from machines.ibm1620.hardware.cpu import ADDRESS_MASK, MOST_TESTS, TEST_WORDS, Cpu, digit_of, fetch, flag_of
from machines.ibm1620.hardware.decoding import address_value, digits_from, forget_decoding
from museum.model import cold, hot

# What a test asks of the field at its address.
NOTHING_PASSES = 0
NOTE_THE_PLACE = 1  # it always passes, and the instruction's address is kept in `noted_address`
HAS_ITS_FLAG = 2  # its highest digit is flagged, as it is once something has been stored there
IS_WITHIN = 3  # its value is from `low` to `high`
IS_NARROWER = 4  # it has fewer significant digits than the two-digit field at `high` says
IS_VOUCHED_FOR = 5  # it passes for as long as the host has set `is_vouched_for`

_KIND, _ADDRESS, _LENGTH, _LOW, _HIGH, _NEXT = range(TEST_WORDS)


class Test(NamedTuple):
    site: int  # the instruction before which it is made
    kind: int
    address: int = 0  # negative if it is indirect
    length: int = 0
    low: int = 0
    high: int = 0


def post(cpu: Cpu, tests: Sequence[Test]) -> None:
    """Make these the only tests. They are numbered from 1, and those at one site are made in order."""
    assert len(tests) < MOST_TESTS
    ctypes.memset(cpu.first_test, 0, ctypes.sizeof(cpu.first_test))
    for number, test in reversed(list(enumerate(tests, 1))):
        start = TEST_WORDS * number
        cpu.tests[start : start + TEST_WORDS] = (*test[1:], cpu.first_test[test.site])
        cpu.first_test[test.site] = number
    forget_decoding(cpu)


@hot
def field_address(cpu: Cpu, address: int) -> int:
    return address if address >= 0 else address_value(digits_from(cpu, -address - 4))


@hot
def field_value(cpu: Cpu, units: int, length: int) -> int:
    value = 0
    for address in range(units - length + 1, units + 1):
        value = 10 * value + digit_of(fetch(cpu, address))
    return -value if flag_of(fetch(cpu, units)) else value


@hot
def _significant_digits(value: int) -> int:
    count, rest = 0, abs(value)
    while rest:
        count, rest = count + 1, rest // 10
    return count


@hot
def _passes(cpu: Cpu, test: int, site: int) -> bool:
    kind, length = cpu.tests[test + _KIND], cpu.tests[test + _LENGTH]
    if kind == IS_VOUCHED_FOR:
        return cpu.is_vouched_for != 0
    units = field_address(cpu, cpu.tests[test + _ADDRESS] + 0)
    if kind == HAS_ITS_FLAG:
        return flag_of(fetch(cpu, units - length + 1)) != 0
    if kind == NOTE_THE_PLACE:
        cpu.noted_address = site
        return True
    value = field_value(cpu, units, length + 0)
    if kind == IS_WITHIN:
        return cpu.tests[test + _LOW] <= value <= cpu.tests[test + _HIGH]
    return kind == IS_NARROWER and _significant_digits(value) < field_value(cpu, cpu.tests[test + _HIGH] + 0, 2)


@cold
def failed_test(cpu: Cpu, site: int) -> int:
    """The number of the first test that fails at `site`, or 0."""
    number = cpu.first_test[site & ADDRESS_MASK] + 0
    while number and _passes(cpu, TEST_WORDS * number, site):
        number = cpu.tests[TEST_WORDS * number + _NEXT] + 0
    return number
