"""Expressions and whole words.

From the tightest binding: unary operators; the shifts B and _; the logical operators & ! and ^!; * and /; + and -.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from machines.dec10.formats.values import Value, combine, halves, left_half, right_half, unary
from machines.dec10.formats.words import float_words, sixbit
from machines.dec10.hardware.cpu import WORD, signed
from machines.dec10.languages.macro.symbols import Opcode
from museum.toolchain.precedence import Operators, climb

if TYPE_CHECKING:
    from machines.dec10.languages.macro.assembler import Assembler

MOST_OPERATORS = 60  # in one expression that LINK must work out
ENDS_WORD = frozenset(("\n", ";", "]", ">", ")", ""))
_OPERATORS = Operators(["+", "-"], ["*", "/"], ["&", "!", "^!"], ["_"])
_INDIRECT = 0o20  # in a left half
_AC_SHIFT, _DEVICE_SHIFT = 23, 24
_RADIXES = {"D": 10, "O": 8, "B": 2}
_FLOAT = re.compile(r"([0-9]{1,40}\.[0-9]{0,40}|\.[0-9]{1,40})(E[-+]?[0-9]{1,3})?", re.IGNORECASE)
_INTEGER = re.compile(r"([0-9]{1,40})([KMG]?)", re.IGNORECASE)
_LONE_NUMERAL = re.compile(r"[0-7]{1,10}(?=[,\])>\n])")  # it fits a word in any radix from 8 to 10
_STRINGS = {'"': re.compile(r'"((?:[^"\n]|"")*)"'), "'": re.compile(r"'((?:[^'\n]|'')*)'")}
_Reading = Callable[[], Value]


class Expressions:
    def __init__(self, assembler: "Assembler") -> None:
        self.assembler, self.scanner = assembler, assembler.scanner
        self._modified = False
        self._high_bits: Value = 0  # what an index has displaced from the left half of an address

    def word(self) -> Value:
        """word = [opcode | expression] address ["," address | ",," address]"""
        scanner = self.scanner
        opcode = self.assembler.opcode()
        is_numeral = scanner.peek().isdigit()
        first = self._address()
        if opcode is None and not self._modified and self._begins_address():  # any value can serve as an opcode
            opcode, is_numeral = Opcode(first), scanner.peek().isdigit()
            first = self._address()
        if not scanner.take(","):
            if opcode is None:
                return halves(combine("+", left_half(first), self._high_bits), first) if self._high_bits else first
            return self._joined(opcode.code, first)
        if scanner.here() == ",":
            scanner.advance()
            return self.with_left_half(first if opcode is None else self._joined(opcode.code, first))
        if opcode and opcode.takes_device:
            device = self.absolute(first, "A device code") & 0o777
            return self._joined(combine("+", opcode.code, device << _DEVICE_SHIFT), self._address())
        return self._joined(self._with_accumulator(opcode.code if opcode else 0, first, is_numeral), self._address())

    def _begins_address(self) -> bool:
        character = self.scanner.peek()
        return character.isalnum() or (character != "" and character in ".$%@[<^\"'")

    def _with_accumulator(self, code: Value, ac: Value, is_numeral: bool) -> Value:
        """DEC's programs count on AC+1 wrapping round after 17, so only a numeral can be too large."""
        number = self.absolute(ac, "An accumulator")
        if number > 0o17 and is_numeral and self.assembler.final:
            raise self.scanner.error(f"There is no accumulator {number:o}; the last is 17.", 2)
        left = left_half(code)
        before = (left >> (_AC_SHIFT - 18)) & 0o17 if isinstance(left, int) else 0  # one that OPDEF has put there
        return combine("+", code, (((before + number) & 0o17) - before) << _AC_SHIFT)

    def _joined(self, code: Value, operand: Value) -> Value:
        """The operand's index is added to the code's left half, and its indirect bit set there. Right halves add."""
        left = left_half(code)
        if self._modified:
            modifiers = left_half(operand)
            indirect = modifiers & _INDIRECT if isinstance(modifiers, int) else 0
            left = combine("!", combine("+", left, combine("-", modifiers, indirect)), indirect)
        return halves(left, combine("+", right_half(code), right_half(operand)))

    def with_left_half(self, left: Value) -> Value:
        """The address that comes next, as a right half. As in an instruction, its @ and index go to the left one."""
        return self._joined(halves(left, 0), self._address())

    def _address(self) -> Value:
        """address = ["@"] [expression] ["(" word ")"]

        `_modified` then says whether it had more than the expression.
        """
        scanner, left = self.scanner, 0
        self.assembler.expansion.expand()
        if scanner.take("@"):
            left = _INDIRECT
            self.assembler.expansion.expand()
        character = scanner.peek()
        value = 0 if character in ENDS_WORD or character in ",(" else self.expression()
        if scanner.take("("):
            inner = self.word()
            scanner.expect(")", "')' after the index")
            self._high_bits = left_half(value)
            value = halves(combine("!", right_half(inner), left), combine("+", right_half(value), left_half(inner)))
            self._modified = True
            return value
        self._modified, self._high_bits = bool(left), 0
        return halves(left, value) if left else value

    def address(self) -> Value:
        """The same in 23 bits, as a byte pointer holds it."""
        return self._joined(0, self._address())

    def item(self) -> Value:
        """item = address, in a list whose commas follow no accumulator"""
        value = self._address()
        if self.scanner.here(2) == ",,":
            raise self.scanner.error("In a list, DEC's MACRO reads A,,B as three words. For one word, write <A,,B>.")
        return value

    def datum(self) -> Value:
        """datum = address [",," address]"""
        value = self._address()
        return self.with_left_half(value) if self.scanner.take(",,") else value

    def absolute(self, value: Value, what: str) -> int:
        if not isinstance(value, int):
            raise self.scanner.error(f"{what} must be a plain number, not a relocatable or external value.", 1)
        return value

    def known(self, what: str) -> Value:
        """An expression on which the layout of the program depends."""
        before = self.assembler.forward_references
        value = self.datum()
        if self.assembler.forward_references != before:
            raise self.scanner.error(f"{what} uses a symbol that has not been defined yet.", 1)
        return value

    def number(self, what: str, radix: int = 0) -> int:
        return signed(self.absolute(self.in_radix(radix or self.assembler.radix, whole=True), what))

    def in_radix(self, radix: int, whole: bool = False) -> Value:
        usual, self.assembler.radix = self.assembler.radix, radix
        try:
            return self.expression() if whole else self._primary()
        finally:
            self.assembler.radix = usual

    def expression(self) -> Value:
        """expression = shifted {operator shifted}"""
        scanner, for_link = self.scanner, 0
        if self.assembler.radix >= 8 and (numeral := scanner.sees(_LONE_NUMERAL)):  # tables are full of these
            scanner.count_operand()
            scanner.pass_over(numeral)
            return int(numeral[0], self.assembler.radix)

        def operation(operator: str, left: Value, read_right: _Reading) -> Value:
            nonlocal for_link
            scanner.advance(len(operator))
            right = read_right()
            if operator == "/" and right == 0 and self.assembler.final:
                raise scanner.error("This divides by zero.", 1)
            value = combine(operator, left, right)
            for_link += not isinstance(value, int)
            if for_link > MOST_OPERATORS:
                raise scanner.error(f"An expression for LINK may have at most {MOST_OPERATORS} operators.")
            return value

        return climb(_OPERATORS, self._next_operator, self._shifted, operation)

    def _next_operator(self) -> str:
        character = self.scanner.peek()
        return self.scanner.here(2) if character == "^" else character

    def _shifted(self, tighter_than: int) -> Value:
        """shifted = primary ["B" bit number]"""
        value = self._primary()
        if self.scanner.here() in ("B", "b") and self.scanner.text[self.scanner.position - 1] not in " \t":
            self.scanner.advance()
            return combine("_", value, 35 - signed(self.absolute(self.in_radix(10), "A bit number")))
        return value

    def _primary(self) -> Value:
        """primary = symbol | numeral | characters | "[" literal "]" | "<" word ">"
        | ("+" | "-" | "@" | "^-" | "^L" | "^D" | "^O" | "^B") primary
        """
        scanner, assembler = self.scanner, self.assembler
        scanner.count_operand()
        if match := assembler.expansion.expand():
            scanner.pass_over(match)
            return assembler.table.value_of(match[0])
        character = scanner.peek()
        if "0" <= character <= "9" or character == ".":
            return self._numeral()
        if character in _STRINGS:
            return self._characters(character)
        if character == "[":
            return assembler.literals.read()
        if character in (">", ")") and scanner.macro:  # an argument that was left empty
            return 0
        if character not in ("<", "-", "+", "^", "@"):
            found = "is missing here" if character in ENDS_WORD else f"cannot begin with {character!r}"
            raise scanner.error(f"A number or a symbol {found}.")
        scanner.advance()
        if character == "<":
            value = assembler.bracketed_value()
            scanner.expect(">", "'>' after the expression")
            return value
        if character == "@":
            return halves(_INDIRECT, self._primary())
        if character != "^":
            return self._primary() if character == "+" else unary("negate", self._primary())
        letter = scanner.here().upper()
        if letter not in (*_RADIXES, "-", "L"):
            raise scanner.error("After ^ comes D, O or B for a radix, - for the complement, L or !.")
        scanner.advance()
        if letter in _RADIXES:
            return self.in_radix(_RADIXES[letter])
        return unary("not" if letter == "-" else "^L", self._primary())

    def _numeral(self) -> int:
        """numeral = digits ["K" | "M" | "G"] | [digits] "." [digits] ["E" [sign] digits]"""
        scanner = self.scanner
        if match := scanner.sees(_FLOAT):
            scanner.pass_over(match)
            try:
                return float_words(Fraction(match[0]))[0]
            except OverflowError:
                raise scanner.error("Floating-point numbers run from 1.5E-39 to 1.7E38.", len(match[0])) from None
        match = scanner.sees(_INTEGER)
        assert match
        scanner.pass_over(match)
        digits, radix = match[1], self.assembler.radix
        digits += "000" * " KMG".index(match[2].upper() or " ")
        if len(digits.lstrip("0")) > 1 and int(max(digits)) >= radix:
            message = f"{match[0]} is not a number in radix {radix}. For decimal, write ^D{match[0]}."
            raise scanner.error(message, len(match[0]))
        value = int(digits, radix if int(max(digits)) < radix else 10)  # a single digit always means itself
        if value > WORD:
            raise scanner.error("This number does not fit in 36 bits.", len(match[0]))
        return value

    def _characters(self, quote: str) -> int:
        """characters = ASCII in double quotes | SIXBIT in single ones. They stand at the right of the word."""
        scanner = self.scanner
        match = scanner.sees(_STRINGS[quote])
        if match is None:
            raise scanner.error(f"The closing {quote} is missing.")
        scanner.pass_over(match)
        text, most = match[1].replace(quote * 2, quote), 5 if quote == '"' else 6
        self.check_text(text, quote == "'")
        if len(text) > most:
            raise scanner.error(f"A word holds only {most} of these characters.", len(match[0]))
        if quote == "'":
            return sixbit(text) >> (6 * (6 - len(text)))
        return sum(ord(letter) << (7 * place) for place, letter in enumerate(reversed(text)))

    def check_text(self, text: str, is_sixbit: bool) -> None:
        """`text` has just been read, with one character after it."""
        for place, letter in enumerate(text):
            if not letter.isascii() or (is_sixbit and not " " <= letter.upper() <= "_"):
                code = "SIXBIT" if is_sixbit else "ASCII"
                raise self.scanner.error(f"The character {letter!r} is not in {code}.", len(text) - place + 1)
