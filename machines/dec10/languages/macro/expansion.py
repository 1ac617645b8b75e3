"""Putting text in place of the macros and conditionals that the scanner comes to."""

import re
from typing import TYPE_CHECKING

from machines.dec10.languages.macro import macros
from machines.dec10.languages.macro.macros import Macro
from machines.dec10.languages.macro.pseudo_ops import CONDITIONS
from machines.dec10.languages.macro.scanner import DEFINES, Stretch, significant

if TYPE_CHECKING:
    from machines.dec10.languages.macro.assembler import Assembler

_REPETITIONS = ("IRP", "IRPC")
EXPANDED = frozenset((*CONDITIONS, *_REPETITIONS))  # the pseudo-ops that give text, as a macro does
_CHARACTER_CODES = {"'": (64, " "), '"': (128, "\0")}  # how many there are, and the first


class Expansion:
    def __init__(self, asm: "Assembler") -> None:
        self.asm, self.scanner = asm, asm.scanner

    def begin_pass(self) -> None:
        self._created = 0
        self._waiting: list[macros.Pending] = []

    def expand(self, defining: bool = False) -> re.Match[str] | None:
        """Expand the macros and conditionals that come next, and give the symbol that then does, if one does."""
        scanner = self.scanner
        while match := scanner.symbol():
            name = significant(match[0])
            operator = self.asm.table.operator(name)
            if not isinstance(operator, Macro) and not (isinstance(operator, str) and operator in EXPANDED):
                break
            if DEFINES.match(scanner.text, match.end(), scanner.end) if defining else self.asm.table.symbol(name):
                break
            scanner.pass_over(match)
            if isinstance(operator, Macro):
                arguments = macros.read_arguments(scanner, operator, self._text_of)
                text = macros.expand(operator, arguments, self._create_symbol, self._waiting)
                scanner.push(Stretch(text, 0, len(text), name))
                continue
            if operator in _REPETITIONS:
                scanner.repeat(macros.repetitions(scanner, self._waiting))
                continue
            holds = CONDITIONS[operator](self.asm)
            if scanner.take(",") and scanner.peek() not in ("<", "\n", ";"):  # then it governs the rest of its line
                if not holds:
                    scanner.skip_comment()
                continue
            body = scanner.bracketed(f"the text of {operator}")
            if holds:
                scanner.push(body)
        return match

    def _create_symbol(self) -> str:
        self._created += 1
        letters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        return ".." + "".join(letters[self._created // 36**place % 36] for place in (3, 2, 1, 0))

    def _text_of(self, written: str) -> str:
        """After a backslash: the digits of an expression or, after ' or ", its characters in SIXBIT or ASCII."""
        base, zero = _CHARACTER_CODES.get(written[:1], (self.asm.radix, "0"))
        expression = written[1:] if written[:1] in _CHARACTER_CODES else written
        depth = self.scanner.depth
        self.scanner.push(Stretch(f"<{expression}>", 0, len(expression) + 2, self.scanner.macro or "argument"))
        expressions = self.asm.expressions
        value = expressions.absolute(expressions.in_radix(self.asm.radix), "What follows \\")
        self.scanner.unwind(depth)
        text = ""
        while value or not text:
            value, text = value // base, chr(ord(zero) + value % base) + text
        return text
