"""Assembly-time arithmetic. A label becomes rows, words or syllables to suit its use, before anything is added."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from machines.illiac4.formats.objects import FOR_THE_CU, LOCAL
from machines.illiac4.hardware import numbers
from machines.illiac4.hardware.disassembler import LOCAL_NAMES
from machines.illiac4.hardware.quadrant import ROW, SYLLABLE, WORD
from machines.illiac4.languages.scanning import Cursor, number
from museum.toolchain.cursors import END, Token
from museum.toolchain.precedence import Operators, climb

AS_DEFINED = -2  # leave a label in its own unit
MOST_BITS = 40_000
_CONVERSIONS = {"ROWOF": ROW, "WORDOF": WORD, "SYLOF": SYLLABLE}
_OPERATORS = Operators(("=", "<>", "<", ">", "<=", ">="), ("+", "-"), ("*", "/", "MOD"))
_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "MOD": operator.mod,
}
_LOCAL_ADDRESSES = {name: address for address, name in enumerate(LOCAL_NAMES)}


class Value(NamedTuple):
    number: int | Fraction  # a Fraction is a real, even if it is whole
    base: str | None = None  # what the loader adds: "" for the module's beginning, or an external
    unit: int = FOR_THE_CU
    label: str = ""  # the one from which an address is reckoned

    @property
    def is_plain(self) -> bool:
        """It is a number, and not an address."""
        return self.base is None and self.unit != LOCAL


class Evaluator:
    """`look_up` gives the value of a name or a string."""

    def __init__(self, cursor: Cursor, look_up: Callable[[Token], Value]) -> None:
        self.cursor = cursor
        self.look_up = look_up
        self.has_cut_a_quotient = False
        self.bits_worked = 0  # the lengths of its results, which can be far more than a word's

    def value(self, unit: int) -> Value:
        """expression = operand {operator operand}"""
        if self.cursor.peek(1).kind == END:  # as most are, it is one operand alone
            return self._operand(unit)
        return climb(_OPERATORS, lambda: self.cursor.peek().text, lambda _: self._operand(unit), self._operation)

    def integer(self, what: str, lowest: int, highest: int) -> int:
        first = self.cursor.peek()
        value = self.value(FOR_THE_CU)
        if not value.is_plain:
            raise first.error(f"{what} must be a plain number, not an address.")
        return whole(value, first, what, lowest, highest)

    def finish(self) -> None:
        self.cursor.expect(END, "';'")

    def _operation(self, symbol: str, left: Value, read_right: Callable[[], Value]) -> Value:
        sign = self.cursor.advance()
        right = read_right()
        result = _combine(left, sign, right)
        self.bits_worked += _length(result.number)
        if symbol == "/" and isinstance(result.number, int) and result.number * right.number != left.number:
            self.has_cut_a_quotient = True
        return result

    def _operand(self, unit: int) -> Value:
        """operand = ("+" | "-") operand | "(" expression ")" | number | cu-register | string | name
        | ("ROWOF" | "WORDOF" | "SYLOF") "(" expression ")" | "PAIR" "(" expression "," expression ")"
        """
        cursor = self.cursor
        token = cursor.peek()
        if cursor.take("integer", "real"):
            return Value(number(token))
        if cursor.take("-", "+"):
            return _combine(Value(0), token, self._operand(unit))
        if cursor.take("("):
            return self._value_before(")", unit)
        if token.text in _LOCAL_ADDRESSES:
            cursor.advance()
            return Value(_LOCAL_ADDRESSES[token.text], unit=LOCAL)
        if not cursor.take("name", "string"):
            raise cursor.expected("another operand" if token.kind == "register" else "a number, a name or a register")
        if token.text in _CONVERSIONS and cursor.take("("):
            return self._value_before(")", _CONVERSIONS[token.text])
        if token.text == "PAIR" and cursor.take("("):
            outer = real(self._value_before(",", unit), token, half=True)
            inner = real(self._value_before(")", unit), token, half=True)
            return Value(numbers.pair_word(outer, inner))
        return _converted(self.look_up(token), unit, token)

    def _value_before(self, closing: str, unit: int) -> Value:
        value = self.value(unit)
        self.cursor.expect(closing)
        return value


def whole(value: Value, token: Token, what: str, lowest: int, highest: int) -> int:
    if not isinstance(value.number, int) or not lowest <= value.number <= highest:
        raise token.error(f"{what} must be a whole number from {lowest} to {highest}.")
    return value.number


def real(value: Value, token: Token, half: bool = False) -> int:
    try:
        return numbers.real_word(Fraction(value.number), half)
    except OverflowError:
        raise token.error(f"This number is beyond the range of the {32 if half else 64}-bit format.") from None


def _converted(value: Value, unit: int, token: Token) -> Value:
    if value.base is None or unit == AS_DEFINED or unit == value.unit:
        return value
    if value.unit == FOR_THE_CU:  # an external, whose unit only the loader knows
        return value._replace(unit=unit)
    unit = unit or min(value.unit, WORD)
    address, rest = divmod(int(value.number) * value.unit, unit)
    if rest:
        raise token.error(
            f"{token.text} does not begin a {'row' if unit == ROW else 'word'}, so it cannot be used here."
        )
    return Value(address, value.base, unit, value.label)


def _length(number: int | Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _combine(left: Value, sign: Token, right: Value) -> Value:
    operation = _OPERATIONS[sign.text]
    plain_left, plain_right = left.is_plain, right.is_plain
    if sign.text in ("+", "-") and plain_right:
        kind = left
    elif sign.text == "+" and plain_left:
        kind = right
    elif (plain_left and plain_right) or (sign.text == "-" and (left.base, left.unit) == (right.base, right.unit)):
        kind = Value(0)
    else:
        raise sign.error("An address can only have a number added or taken away, or be taken from one like it.")
    if sign.text in ("/", "MOD") and not right.number:
        raise sign.error("This divides by zero.")
    if isinstance(left.number, int) and isinstance(right.number, int):
        exact = Fraction(left.number) if sign.text == "/" else left.number
        result: int | Fraction = int(operation(exact, right.number))
    elif plain_left and plain_right:
        result = operation(left.number, right.number)
    else:
        raise sign.error("An address must be a whole number.")
    if _length(result) > MOST_BITS:
        raise sign.error("This number is beyond the machine's range.")
    return Value(result, kind.base, kind.unit, kind.label)
