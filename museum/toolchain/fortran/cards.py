"""FORTRAN IV's cards: a statement number in columns 1 to 5, a continuation mark in 6, and the statement in 7 to 72.

Columns 73 to 80 are for a sequence number, by which a dropped deck could be sorted. The compiler never reads them.
"""

import re
from collections.abc import Iterator, Sequence

from museum.model import guards
from museum.toolchain.fortran.text import whole_card
from museum.toolchain.source import LAST_COLUMN, Diagnostics, SourceLine

MOST_CONTINUATIONS = 99
SEQUENCE_COLUMNS = 8
NEIGHBOURS = 3  # cards on each side that show whether a deck is numbered
_NUMBERED = re.compile(r"[A-Z0-9 ]*\d", re.ASCII | re.IGNORECASE)
_ARITHMETIC = re.compile(r"[(),=+*']")


def statement_cards(lines: Sequence[SourceLine], diagnostics: Diagnostics, guarded: bool) -> Iterator[list[SourceLine]]:
    """The cards of each statement, cut at column 72. If `guarded`, a statement that is cut there is a fault."""
    cards: list[SourceLine] = []
    for index, line in enumerate(lines):
        text = _columns(line)
        if _is_comment(text):
            continue
        card = SourceLine(line.file, line.number, text[:LAST_COLUMN].rstrip())
        if guarded and len(text) > LAST_COLUMN and not has_sequence_number(lines, index):
            whole = SourceLine(line.file, line.number, text)
            diagnostics.add(whole.diagnostic(_spilled(text[LAST_COLUMN:].strip()), LAST_COLUMN + 1))
        if not card.text:
            continue
        if stray := re.search(r"[^0-9 ]", text[:5]):
            message = "Columns 1 to 5 hold only a statement number; the statement begins in column 7."
            diagnostics.add(card.diagnostic(message, stray.end()))
        elif text[5:6] in ("", " ", "0"):
            if cards:
                yield cards
            cards = [card]
        elif text[:5].strip() or not cards:
            message = "A character in column 6 marks a continuation card; a statement begins in column 7."
            diagnostics.add(card.diagnostic(message, 6))
        elif len(cards) > MOST_CONTINUATIONS:
            raise card.error(f"A statement has at most {MOST_CONTINUATIONS} continuation cards.", 6)
        else:
            cards.append(card)
    if cards:
        yield cards


def _columns(line: SourceLine) -> str:
    # DEC's way at a Teletype: a tab and then a digit begins a continuation line.
    return whole_card(re.sub(r"^\t(?=[1-9])", "     ", line.text.lstrip("\f")))


def _is_comment(text: str) -> bool:
    return not text or text[0] in "Cc*" or text[:5].lstrip().startswith("!")


def _spilled(lost: str) -> str:
    what = (
        f"This statement runs past column {LAST_COLUMN}. Break it sooner, and go on with a card that has a mark in "
        "column 6."
    )
    return guards.explain(what, f"taken '{lost[:40]}' for a sequence number, and ignored it")


def has_sequence_number(lines: Sequence[SourceLine], index: int) -> bool:
    """Whether what a card has beyond column 72 identifies it, and is no part of its statement."""
    text = _columns(lines[index])
    statement, tail = text[:LAST_COLUMN], text[LAST_COLUMN:]
    if len(tail.strip()) > SEQUENCE_COLUMNS or _ARITHMETIC.search(tail):
        return False
    is_parted = statement.endswith(" ") or tail.startswith(" ")
    if len(tail) == SEQUENCE_COLUMNS and _NUMBERED.fullmatch(tail):
        # The digits of a long constant can end in column 80 too, but only by touching the rest of it.
        continues_a_number = tail.isdigit() and not tail.startswith("00") and statement[-1] in "0123456789."
        if not continues_a_number:
            return True
    # In a numbered deck even short statements have something there, and the cards near by have nearly the same.
    for other in map(_columns, lines[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]):
        is_alike = len(other) == len(text) == LAST_COLUMN + SEQUENCE_COLUMNS and other[LAST_COLUMN:][:2] == tail[:2]
        if other[LAST_COLUMN:] != tail and (is_alike or _is_numbered_apart(other)):
            return True
    return is_parted and _is_numbered_apart(text)


def _is_numbered_apart(text: str) -> bool:
    """Whether a gap lies between the card's last columns and a statement that seems not to need them."""
    statement, tail = text[:LAST_COLUMN], text[LAST_COLUMN:].strip()
    if not 0 < len(tail) <= SEQUENCE_COLUMNS or _ARITHMETIC.search(tail) or not statement.endswith("   "):
        return False
    return len(text) >= LAST_COLUMN + SEQUENCE_COLUMNS or not statement.rstrip().endswith(tuple("+-*/,=("))
