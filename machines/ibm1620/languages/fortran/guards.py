"""Watches a running FORTRAN program for the mistakes that the 1620 let pass. The program itself is not changed.

The compiler says where its code should be watched, and `_library_watches` does the same for the run-time routines.
Each watch becomes a quick test in the fast core, and only one that fails comes here to be judged and put into words.
"""

import functools
import re
from collections.abc import Sequence
from decimal import Decimal

from machines.ibm1620.hardware import codes, storage, watching
from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.computer import Computer
from machines.ibm1620.hardware.cpu import PRODUCT_UNITS, digit_of, fetch
from machines.ibm1620.hardware.watching import Test, field_address, field_value
from machines.ibm1620.languages.fortran import item_lists, library
from machines.ibm1620.languages.fortran.item_lists import WIDEST_RECORD
from machines.ibm1620.languages.fortran.plain_records import is_plain
from machines.ibm1620.languages.fortran.tables import (
    EXPONENT_DIGITS,
    FIXED_DIGITS,
    MANTISSA_DIGITS,
    Concern,
    Variable,
    Watch,
)
from museum.model import Stop, guards
from museum.toolchain.fields import Field, misreading

Finding = tuple[str, str]  # what has happened, and what the real machine would have done

# A record mark ends a record of tape.
_AS_READ = codes.type_face(codes.CHARACTER_OF_PAIR, otherwise="?").replace(b"|", b" ")

_LARGEST, _SMALLEST = ".99999999E+99", ".1E-99"
_TOO_LARGE = f"is too large: numbers end at {_LARGEST}"
_TOO_SMALL = f"is too small: below {_SMALLEST} there is only zero"
# What each error number means, and the value with which the run would go on.
RUN_TIME_ERRORS = {
    "E1": (f"A sum or difference {_TOO_LARGE}", "the largest number"),
    "E2": (f"A sum or difference {_TOO_SMALL}", "zero"),
    "E3": (f"A product {_TOO_LARGE}", "the largest number"),
    "E4": (f"A product {_TOO_SMALL}", "zero"),
    "E5": (f"A quotient {_TOO_LARGE}", "the largest number"),
    "E6": (f"A quotient {_TOO_SMALL}", "zero"),
    "E7": ("A number is divided by zero", "the largest number"),
    "E8": ("An integer is divided by zero", "9999"),
    "E9": (f"A number that was read is not between {_SMALLEST} and {_LARGEST}", "zero or the largest number"),
    "F1": ("An angle is so large that its eight digits do not fix its sine or cosine", "zero"),
    "F2": ("Zero has no logarithm", "the most negative number"),
    "F3": ("A negative number has no logarithm, nor a floating power: write X**2 and not X**2.", "its sign dropped"),
    "F4": (f"The result of EXP or of a power {_TOO_LARGE}", "the largest number"),
    "F5": (f"The result of EXP or of a power {_TOO_SMALL}", "zero"),
    "F6": ("A negative number has no square root", "its sign dropped"),
    "F7": ("A field that was read has a character that is no part of a number", "a zero in its place"),
}


def _library_watches(runtime: library.Module) -> list[Watch]:
    def operands(concern: Concern, *routines: str) -> list[Watch]:
        return [Watch(runtime[routine], concern, address=-(runtime[routine] - 1)) for routine in routines]

    return [
        *operands(Concern.UNSET_FLOATING, "FLOAD", "FADD", "FSUB", "FMUL", "FDIV", "PUTFLO"),
        *operands(Concern.UNSET_FIXED, "IADD", "ISUB", "IMUL", "IDIV", "PUTFIX"),
        Watch(runtime["ERROR"], Concern.ERROR_NUMBER),
        Watch(runtime["LOW4"], Concern.WRAPPED_RESULT),
        Watch(runtime["FIX"], Concern.WRAPPED_CONVERSION),
        Watch(runtime["PUTI"], Concern.DIGITS_DROPPED),
        Watch(runtime["WASRED"], Concern.RECORD_READ),
        Watch(runtime["GET"], Concern.FIELD_READ),
    ]


def _test(watch: Watch, runtime: library.Module) -> Test:
    site = watch.site
    match watch.concern:
        # Core begins without flags, and the loader stores nothing for a variable.
        case Concern.UNSET_FIXED:
            return Test(site, watching.HAS_ITS_FLAG, watch.address, FIXED_DIGITS)
        case Concern.UNSET_FLOATING:
            return Test(site, watching.HAS_ITS_FLAG, watch.address, EXPONENT_DIGITS)
        case Concern.SUBSCRIPT | Concern.GO_TO_INDEX | Concern.DO_STEP:
            return Test(site, watching.IS_WITHIN, watch.address, FIXED_DIGITS, watch.low, watch.high)
        case Concern.POWER_OF_ZERO:
            return Test(site, watching.IS_WITHIN, runtime["AM"], MANTISSA_DIGITS, 1, 10**MANTISSA_DIGITS)
        case Concern.WRAPPED_RESULT:
            return Test(site, watching.IS_WITHIN, PRODUCT_UNITS - FIXED_DIGITS, FIXED_DIGITS, 0, 0)
        case Concern.WRAPPED_CONVERSION:
            return Test(site, watching.IS_WITHIN, runtime["AE"], EXPONENT_DIGITS, -99, FIXED_DIGITS)
        case Concern.DIGITS_DROPPED:
            return Test(site, watching.IS_NARROWER, runtime["AM"], FIXED_DIGITS, high=runtime["WIDTH"])
        case Concern.LONG_CALL:
            return Test(site, watching.NOTE_THE_PLACE)
        case Concern.FIELD_READ:
            return Test(site, watching.IS_VOUCHED_FOR)
    return Test(site, watching.NOTHING_PASSES)


class Guards:
    """Making one posts its tests. It has no state of its own, so it is simply made again when a run is rewound."""

    def __init__(self, computer: Computer, watches: Sequence[Watch], variables: Sequence[Variable]) -> None:
        self.computer, self.cpu, self.variables = computer, computer.core, variables
        self.runtime = library.modules()["runtime"]
        self.watches = [*_library_watches(self.runtime), *watches]
        self._format_at = functools.cache(lambda before: item_lists.decode(self._value, before, self.runtime))
        self._record_after = functools.cache(self._find_record)
        watching.post(self.cpu, [_test(watch, self.runtime) for watch in self.watches])

    def judge(self, deck_length: int) -> Stop | None:
        """A test has failed. `deck_length` is how many cards were read before the data."""
        if self.cpu.ir1 == self.runtime["WASRED"]:
            finding = self._record_read()
        elif self.cpu.ir1 == self.runtime["GET"]:
            finding = self._field_read(deck_length)
        else:
            finding = self._finding(self.watches[watching.failed_test(self.cpu, self.cpu.ir1) - 1])
        if finding is None:
            return None
        what, unguarded = finding
        span = self.computer.source_line()
        return guards.tripped(f"Line {span.line} of {span.file}: {what}" if span else what, unguarded)

    def _finding(self, watch: Watch) -> Finding | None:
        address = field_address(self.cpu, watch.address)
        match watch.concern:
            case Concern.UNSET_FIXED | Concern.UNSET_FLOATING:
                what = f"{self._name(address)} is used before it has been given a value."
                return what, "used whatever digits were lying in core"
            case Concern.SUBSCRIPT:
                return self._subscript(watch)
            case Concern.GO_TO_INDEX:
                what = f"{self._is(address)}, but this GO TO has a statement number only for 1 to {watch.high}."
                return what, "gone on to the next statement"
            case Concern.DO_STEP:
                return f"{self._is(address)}, but the step of a DO must be above zero.", "looped until it wrapped round"
            case Concern.POWER_OF_ZERO:
                exponent = self._floating(address)
                if self._floating(self.runtime["AE"]) or exponent > 0:
                    return None
                return f"Zero cannot be raised to the power {exponent}.", "given zero"
            case Concern.WRAPPED_RESULT:
                return _wrapped(self._value(PRODUCT_UNITS, 2 * FIXED_DIGITS))
            case Concern.WRAPPED_CONVERSION:
                return _wrapped(int(self._floating(self.runtime["AE"])))
            case Concern.DIGITS_DROPPED:
                return self._digits_dropped()
        return self._error_number()

    # Looking at core

    def _value(self, units: int, length: int = FIXED_DIGITS) -> int:
        return field_value(self.cpu, units, length)

    def _floating(self, address: int) -> Decimal:
        mantissa, exponent = self._value(address - EXPONENT_DIGITS, MANTISSA_DIGITS), self._value(address, 2)
        value = Decimal(mantissa).scaleb(exponent - MANTISSA_DIGITS).normalize()
        return value + 0 if abs(exponent) <= MANTISSA_DIGITS else value  # the sum drops a needless exponent

    def _name(self, address: int) -> str:
        names = (variable.name_of(address) for variable in self.variables)
        return next(filter(None, names), f"The variable at {address:05}")

    def _is(self, address: int) -> str:
        return f"{self._name(address)} is {self._value(address)}"

    def _place_in_format(self) -> tuple[int, int]:
        """The address before the FORMAT in use, and that of the last of its digits which has been used."""
        return self._value(self.runtime["IO"] - 1, 5), self._value(self.runtime["FP"], 5)

    def _field(self) -> tuple[Field, list[Field]] | None:
        """The FORMAT item in use, and its record."""
        before, used = self._place_in_format()
        return self._format_at(before).get(used)

    def _find_record(self, before: int, used: int) -> list[Field]:
        """The fields of the record that begins after the digit `used` of a FORMAT."""
        return next((record for last, (_, record) in self._format_at(before).items() if last > used), [])

    def _record_text(self) -> str:
        cells = storage.read_bytes(self.cpu, self.runtime["LINE"] - 1, 2 * (WIDEST_RECORD + 1))
        return codes.pair_codes(cells).translate(_AS_READ).decode()

    # Findings

    def _subscript(self, watch: Watch) -> Finding:
        array = next(variable for variable in self.variables if variable.name == watch.array)
        constant = 1 - watch.low
        written = self._name(watch.address) + (f"{constant:+}" if constant else "")
        subscript = self._value(watch.address) + constant
        size = " by ".join(map(str, array.shape))
        what = f"The subscript {written} of {array.name} is {subscript}, but {array.name} has {size} elements."
        return what, "used another place in core, and perhaps spoilt what was there"

    def _digits_dropped(self) -> Finding | None:
        value, width = self._value(self.runtime["AM"]), self._value(self.runtime["WIDTH"], 2)
        if width == 1 and 0 <= value <= 9:
            return None  # the last digit is always written
        name = self._name(self._value(self.runtime["PUTFIX"] - 1, 5))
        needed = len(str(abs(value))) + 1
        what = f"{name} is {value}, which needs I{needed} and not I{width}: a column is always kept for the sign."
        return what, "dropped what does not fit"

    def _error_number(self) -> Finding:
        pairs = codes.pair_codes(storage.read(self.cpu, self.runtime["CODE"] - 3, 4))
        number = "".join(codes.CHARACTER_OF_PAIR[pair] for pair in pairs)
        if number == "F8":
            return self._unfit_item(), "typed ERROR F8 and gone on"
        meaning, result = RUN_TIME_ERRORS[number]
        return meaning.removesuffix(".") + ".", f"typed ERROR {number} and gone on with {result}"

    def _unfit_item(self) -> str:
        runtime, found = self.runtime, self._field()
        item = found[0].item if found else "its FORMAT item"
        is_fixed, is_input = (digit_of(fetch(self.cpu, runtime[name])) for name in ("MODE", "INPUT"))
        operand = self._value(runtime["PUTFIX"] - 1, 5) if is_fixed else self._value(runtime["PUTFLO"] - 1, 5) + 2
        name = "The variable being read" if is_input else self._name(operand)
        if is_fixed:
            return f"{name} is an integer, so it needs an I item and not {item}."
        if item.startswith("I"):
            return f"{name} is floating, so it needs an F or E item and not {item}."
        return f"{name} is {self._floating(runtime['AE'])}, which does not fit {item}. A column is kept for the sign."

    def _record_read(self) -> Finding | None:
        """The host vouches for a plain record, so that it need not be asked again about each field."""
        record = self._record_after(*self._place_in_format())
        self.cpu.is_vouched_for = is_plain(self._record_text(), record)
        length = self.computer.io.last_record_length
        if length <= WIDEST_RECORD + 1:
            return None
        what = f"A record has at most {WIDEST_RECORD} characters, but the one that was read has {length}."
        return what, "read it over its own routines"

    def _field_read(self, deck_length: int) -> Finding | None:
        found = self._field()
        if found is None:
            return None
        field, record = found
        text = self._record_text().rstrip()
        finding = misreading(text, field, record) or _too_many_digits(text, field)
        if finding is None:
            return None
        device = self._value(self.runtime["DEVICE"], 2)
        places = {ops.TYPEWRITER: "The typed line", ops.TAPE_READER: "The record of tape"}
        place = places.get(device, f"Data card {self.computer.reader.deck.position - deck_length}")
        return f"{place} does not fit its FORMAT. {finding[0]}", finding[1]


def _wrapped(value: int) -> Finding:
    kept = int(str(abs(value))[-FIXED_DIGITS:]) * (1 if value > 0 else -1)
    return f"An integer has at most four digits, but this one would be {value}.", f"kept the last four, giving {kept}"


def _too_many_digits(card: str, field: Field) -> Finding | None:
    """An integer, and an exponent too, keeps only its last four."""
    long_part = r"[1-9]\d{4}" if field.kind == "I" else r"[\d.][-+E]+ *0*[1-9]\d{4}"
    if not re.search(long_part, field.text(card)):
        return None
    what = f"{field.item} finds {field.text(card).strip()} in {field.columns}, but an integer has at most four digits."
    return what, "kept the last four"
