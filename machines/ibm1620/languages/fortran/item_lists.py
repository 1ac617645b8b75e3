"""A FORMAT as it lies in core: the list of items that the run-time routines walk.

An item is its routine's address (5) and its width (2). Text follows for H. For a number there follow the decimals (2),
and the digits to show (2), which are -1 for I and 0 for F.
"""

from collections.abc import Callable

from machines.ibm1620.hardware.cpu import ADDRESS_DIGITS
from machines.ibm1620.languages.fortran.library import Module
from museum.toolchain.fields import Field

WIDEST_RECORD = 87
SHOWN_FOR_I, SHOWN_FOR_F = -1, 0


def decode(value_at: Callable[[int, int], int], before: int, runtime: Module) -> dict[int, tuple[Field, list[Field]]]:
    """Each item and its record, by the address of its last digit. `value_at` takes a field's address and length."""
    kinds = {runtime["TEXT"]: "H", runtime["SCAN"]: "X", runtime["SLASH"]: "/", runtime["NUMBER"]: "E"}
    found, last = {}, before
    record: list[Field] = []
    while kind := kinds.get(value_at(last + ADDRESS_DIGITS, ADDRESS_DIGITS)):
        last += ADDRESS_DIGITS + 2
        width, decimals = value_at(last, 2), 0
        if kind == "/":
            record = []
            continue
        if kind == "H":
            last += 2 * width
        elif kind == "E":
            last += 4
            decimals = value_at(last - 2, 2)
            kind = {SHOWN_FOR_I: "I", SHOWN_FOR_F: "F"}.get(value_at(last, 2), "E")
        record.append(Field(kind, record[-1].last_column + 1 if record else 1, width, decimals))
        found[last] = record[-1], record
    return found
