"""Reads 1620 FORTRAN: one free-form statement to a card, with its own input, output and sense switch statements."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.languages.fortran.errors import (
    BAD_DIMENSION,
    BAD_FORMAT,
    BAD_FORMAT_ITEM,
    BAD_IF,
    COMMA_IN_DO,
    LONG_NAME,
    NO_FORMAT,
)
from museum.model import File, guards
from museum.toolchain import Diagnostics, SourceLine, fortran, source_lines
from museum.toolchain.fortran import syntax
from museum.toolchain.fortran.cards import has_sequence_number
from museum.toolchain.fortran.syntax import Label, Reference, Statement
from museum.toolchain.fortran.text import whole_card
from museum.toolchain.source import LAST_COLUMN

# The period rule is a C and two blanks. Any other line that starts with a C and cannot be a statement is one too.
_COMMENT = re.compile(r"C($|  |[^A-Z0-9=( ]| (?![=(]))|\*", re.IGNORECASE)
_LATER_STATEMENTS = re.compile("WRITE|SUBROUTINE|FUNCTION|CALL|RETURN|COMMON|EQUIVALENCE|DATA|REAL|INTEGER|PROGRAM")
_MISSPELT_FORMAT = re.compile(r"F[A-Z]*M[A-Z]*\(")

# No larger program could fit in the largest core.
MOST_STATEMENTS = 6500
MOST_CHARACTERS = 100_000


@dataclass
class SenseSwitchIf(syntax.Branch):
    """The targets are for on and off."""

    switch: int


@dataclass
class Transfer(Statement):
    reads: bool
    device: int
    format: Label
    items: list[Reference]

    def formats(self) -> list[Label]:
        return [self.format]


class Parser(fortran.Parser):
    keywords: ClassVar = {
        **fortran.Parser.keywords,
        **dict.fromkeys(("READ", "ACCEPT", "ACCEPTTAPE", "PUNCH", "PUNCHTAPE", "TYPE", "PRINT"), "transfer"),
        "IF(SENSESWITCH": "sense_switch",
    }
    devices: ClassVar = {
        "READ": ops.CARD_READER,
        "ACCEPT": ops.TYPEWRITER,
        "ACCEPTTAPE": ops.TAPE_READER,
        "PUNCH": ops.CARD_PUNCH,
        "PUNCHTAPE": ops.TAPE_PUNCH,
    }
    longest_name = 5
    largest_label = 9999
    codes: ClassVar = {
        "name": LONG_NAME,
        "if_statement": BAD_IF,
        "sense_switch": BAD_IF,
        "do_comma": COMMA_IN_DO,
        "dimension": BAD_DIMENSION,
        "format": BAD_FORMAT_ITEM,
    }

    def card(self) -> Statement:
        """card = [label] statement"""
        statement = self.parse(self.label().number if self.cursor.sees(r"\d") else None)
        if isinstance(statement, syntax.Format) and statement.label is None:
            raise statement.place.error("A FORMAT needs a statement number.", BAD_FORMAT)
        return statement

    def unknown(self) -> Statement:
        cursor = self.cursor
        if later := cursor.sees(_LATER_STATEMENTS):
            instead = " Use PRINT, TYPE or PUNCH." if later[0] == "WRITE" else ""
            raise cursor.error(f"1620 FORTRAN has no {later[0]} statement.{instead}")
        cursor.code = BAD_FORMAT if cursor.sees(_MISSPELT_FORMAT) else ""
        return super().unknown()

    def sense_switch(self) -> Statement:
        """sense-switch = "IF" "(" "SENSE SWITCH" digit ")" label "," label"""
        place, switch = self.cursor.place, self.integer("the switch's number")
        self.cursor.expect(")")
        targets = self.listed(self.label)
        if not 1 <= switch <= 4 or len(targets) != 2:
            raise place.error("Name a switch from 1 to 4, then two statements: for on and for off.", self.cursor.code)
        return SenseSwitchIf(targets, switch)

    def transfer(self) -> Statement:
        """transfer = keyword label ["," [item {"," item}]]"""
        cursor = self.cursor
        keyword = cursor.text[: cursor.position].lstrip("0123456789")
        if not cursor.sees(r"\d"):
            raise cursor.error(f"The number of a FORMAT must come first, as in {keyword[:6]} 10,X.", NO_FORMAT)
        label = self.label()
        items = self.listed(self.list_item) if cursor.take(",") and cursor.rest else []
        return Transfer(keyword.startswith(("READ", "ACCEPT")), self.devices.get(keyword, ops.TYPEWRITER), label, items)

    def list_item(self) -> Reference:
        """item = variable | element"""
        if self.cursor.sees(r"\("):
            raise self.cursor.error("1620 FORTRAN has no implied DO; put the statement in a DO loop.")
        return self.reference()


def is_comment(card: SourceLine) -> bool:
    return not card.text or _COMMENT.match(card.text) is not None


def _check_last_columns(lines: Sequence[SourceLine], index: int) -> None:
    line = lines[index]
    text = whole_card(line.text)
    if len(text) > LAST_COLUMN and not has_sequence_number(lines, index):
        what = f"This statement runs past column {LAST_COLUMN}. There are no continuation cards, so make it two."
        unguarded = f"taken '{text[LAST_COLUMN:].strip()[:40]}' for a sequence number, and ignored it"
        raise SourceLine(line.file, line.number, text).error(guards.explain(what, unguarded), LAST_COLUMN + 1)


def parse(file: File, diagnostics: Diagnostics, guarded: bool) -> list[Statement]:
    """If `guarded`, a statement that is cut at column 72 is a fault."""
    lines = source_lines(file)
    cards = [card for card in map(fortran.card_image, lines) if not is_comment(card)]
    characters = sum(len(card.text) - card.text.count(" ") for card in cards)
    if len(cards) > MOST_STATEMENTS or characters > MOST_CHARACTERS:
        size = f"{len(cards):,} statements and {characters:,} characters"
        raise file.error(f"OVERLAP. With {size}, this program is too large for any 1620. Divide it.")
    statements = []
    for card in cards:
        with diagnostics.recovering(card):
            if guarded:
                _check_last_columns(lines, card.number - 1)
            statements.append(Parser(fortran.Text([(card, 1)])).card())
    return statements
