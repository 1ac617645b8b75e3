"""What a build remembers of a FORTRAN program, for the guards and the debugger."""

import enum
import math
from dataclasses import dataclass

from machines.ibm1620.hardware import codes
from museum.model import record

ENTRY_DIGITS = 10
FIXED_DIGITS = 4
MANTISSA_DIGITS = 8
EXPONENT_DIGITS = 2
LARGEST_FIXED = 9999

# A halt's own P and Q spell why it halted, for the operator at the console.
PAUSE_HALT = [4, 8, *codes.pairs("PAUSE")]
STOP_HALT = [4, 8, *codes.pairs("STOP ")]


def is_fixed_name(name: str) -> bool:
    return name[0] in "IJKLMN"


@record
@dataclass(frozen=True)
class Variable:
    """Each number has ten digits. An array is stored by columns, toward lower addresses."""

    name: str
    type: str  # "integer" or "real"
    shape: tuple[int, ...]
    address: int  # of the last digit; for an array, of its first element

    @property
    def elements(self) -> int:
        return math.prod(self.shape)

    def name_of(self, address: int) -> str | None:
        """The variable or element that ends there, if it is one of these."""
        index, between = divmod(self.address - address, ENTRY_DIGITS)
        if between or not 0 <= index < self.elements:
            return None
        if not self.shape:
            return self.name
        column, row = divmod(index, self.shape[0])
        return f"{self.name}({row + 1})" if len(self.shape) == 1 else f"{self.name}({row + 1},{column + 1})"


@record
class Concern(enum.Enum):
    """What could be wrong just before an instruction."""

    # In compiled code
    UNSET_FIXED = enum.auto()
    SUBSCRIPT = enum.auto()
    GO_TO_INDEX = enum.auto()
    DO_STEP = enum.auto()
    POWER_OF_ZERO = enum.auto()
    LONG_CALL = enum.auto()  # nothing is wrong, but the routine will lose IR-2, and with it the statement
    # In the run-time routines
    UNSET_FLOATING = enum.auto()
    ERROR_NUMBER = enum.auto()
    WRAPPED_RESULT = enum.auto()
    WRAPPED_CONVERSION = enum.auto()
    DIGITS_DROPPED = enum.auto()
    RECORD_READ = enum.auto()
    FIELD_READ = enum.auto()


@record
@dataclass(frozen=True)
class Watch:
    site: int  # the instruction's address
    concern: Concern
    address: int = 0  # of the number that it concerns; negative if it is indirect
    low: int = 0  # the values that it may have
    high: int = 0
    array: str = ""
