"""What DEC's 36-bit FORTRANs add to FORTRAN IV, and what the front end must know of the machine."""

import re
from dataclasses import dataclass
from typing import ClassVar

from machines.dec10.hardware.cpu import MAGNITUDE, PAGE, PAGES
from museum.model import suggestion
from museum.toolchain.fortran import Cursor, Text, syntax
from museum.toolchain.fortran.fortran_iv import FortranIV
from museum.toolchain.fortran.scope import Scope
from museum.toolchain.fortran.syntax import COMPLEX, DOUBLE, INTEGER, LOGICAL, REAL, Expression, FormatItem, Statement
from museum.toolchain.fortran.target import Target
from museum.toolchain.source import LAST_COLUMN

CHARACTERS_PER_WORD = 5
WORDS = {INTEGER: 1, LOGICAL: 1, REAL: 1, DOUBLE: 2, COMPLEX: 2}
TARGET = Target(
    "DECsystem-10",
    WORDS,
    characters={kind: CHARACTERS_PER_WORD * words for kind, words in WORDS.items()},
    units_in_a_word=1,
    most_storage=PAGES * PAGE,
    largest_integer=MAGNITUDE,
    truths_are_integers=True,
)
LOGIC = (".AND.", ".OR.", ".XOR.", ".EQV.")
LIST_DIRECTED = "*"  # the name that stands for the FORMAT of such a transfer
_FILE_KEYWORDS = (
    "UNIT", "FILE", "NAME", "ACCESS", "DEVICE", "MODE", "DISPOSE", "RECORDSIZE", "ASSOCIATEVARIABLE", "PROTECTION",
    "BUFFERCOUNT", "FILESIZE",
)  # fmt: skip


@dataclass
class FileStatement(Statement):
    """OPEN or CLOSE."""

    opens: bool
    keywords: list[str]
    values: list[Expression]


class _Cursor(Cursor):
    """Text keeps its small letters."""

    def hollerith(self, count: int) -> str:
        start = self._offsets[self.position - 1] + 1
        super().hollerith(count)
        typed = "".join(line.text.ljust(LAST_COLUMN)[first - 1 :] for line, first in self.statement.pieces)
        return typed[start : start + count]


class Fortran10(FortranIV):
    keywords: ClassVar[dict[str, str]] = {**FortranIV.keywords, "OPEN(": "file_statement", "CLOSE(": "file_statement"}
    binary_operators: ClassVar[tuple[tuple[str, ...], ...]] = ((".XOR.", ".EQV."), *FortranIV.binary_operators)
    terminal_unit: ClassVar[int] = -1

    def __init__(self, text: Text) -> None:
        self.cursor = _Cursor(text)

    def is_assignment(self) -> bool:
        """An equals sign in the text of a STOP, a PAUSE or an IF makes none."""
        return not self.cursor.sees("(STOP|PAUSE)'") and super().is_assignment()

    def file_statement(self) -> Statement:
        """file-statement = ('OPEN' | 'CLOSE') '(' [keyword '='] expression {',' keyword '=' expression} ')'"""
        cursor, keyword = self.cursor, self._keyword()
        cursor.take(keyword)
        statement = FileStatement(keyword == "OPEN(", [], [])
        while not statement.values or cursor.take(","):
            place, written = cursor.place, cursor.match("[A-Z]+=").rstrip("=") or "UNIT"
            if written not in _FILE_KEYWORDS:
                raise place.error(f"This FORTRAN has no {written}=.{suggestion(written, _FILE_KEYWORDS)}")
            if written in statement.keywords:
                raise place.error(f"{written}= is given twice.")
            statement.keywords.append(written)
            statement.values.append(self.expression())
        if "UNIT" not in statement.keywords:
            raise cursor.error("The number of the unit is missing: write UNIT=1.")
        cursor.expect(")", "a closing bracket")
        return statement

    def _format(self) -> syntax.Label | syntax.Reference:
        """format = '*' | label | name"""
        place = self.cursor.place
        if self.cursor.sees("'"):
            raise place.error("A format between apostrophes came with FORTRAN 77. Give the number of a FORMAT.")
        return syntax.Reference(place, LIST_DIRECTED) if self.cursor.take("*") else super()._format()

    def format_item(self) -> FormatItem:
        """format-item = '$' | ':' | [count] conversion-letter | any other format item

        A conversion without a width reads a number wherever it stands."""
        cursor, place = self.cursor, self.cursor.place
        if sign := cursor.match("[$:]"):
            return FormatItem(place, sign)
        if written := cursor.match(r"([1-9]\d*)?[IFEDGALO](?=[,/)])"):
            return FormatItem(place, written[-1], repeat=int(written[:-1] or 1))
        if cursor.sees(r"\d*G\d+[,/)]"):  # for an INTEGER or a LOGICAL
            count, width = re.split("G", cursor.match(r"\d*G\d+"))
            return FormatItem(place, "G", int(width), repeat=int(count or 1))
        return super().format_item()


class WordScope(Scope):
    """A word may be a number, a truth or some characters, and the logical operators work on all its bits."""

    def _find_type(self, expression: Expression) -> str:
        if isinstance(expression, syntax.Binary) and expression.operator in LOGIC:
            return self._logic_type(expression.left, expression.right)
        return super()._find_type(expression)

    def _logic_type(self, *operands: Expression) -> str:
        for operand in operands:
            if WORDS[self.type_of(operand)] != 1:
                raise operand.place.error("A logical operator takes one word, but this has two.")
        return LOGICAL if all(self.type_of(operand) == LOGICAL for operand in operands) else INTEGER

    def numeric_type(self, expression: Expression) -> str:
        return INTEGER if self.type_of(expression) == LOGICAL else self.type_of(expression)

    def is_typeless(self, expression: Expression) -> bool:
        """Such a value is taken as whatever type is wanted, with its bits unchanged."""
        match expression:
            case syntax.Binary(operator=operator, left=left, right=right) if operator in LOGIC:
                return any(self.type_of(each) == REAL or self._is_masked_real(each) for each in (left, right))
            case syntax.Unary(operator=".NOT.", operand=operand):
                return self.type_of(operand) == REAL or self.is_typeless(operand)
        return isinstance(expression, syntax.Hollerith | syntax.Octal)

    def _is_masked_real(self, expression: Expression) -> bool:
        return isinstance(expression, syntax.Binary) and self.is_typeless(expression)

    def require(self, expression: Expression, kind: str, what: str) -> None:
        if {kind, self.type_of(expression)} != {INTEGER, LOGICAL}:
            super().require(expression, kind, what)
