"""The characters of a statement, and a cursor that reads them as FORTRAN does: blanks mean nothing."""

import bisect
import itertools
import re
from collections.abc import Iterable

from museum.model import SourceError
from museum.toolchain.cursors import Pattern, TextCursor
from museum.toolchain.numbers import MOST_DIGITS
from museum.toolchain.source import LAST_COLUMN, Place, SourceLine, capitals


def whole_card(text: str) -> str:
    """A line in its columns. A tab in the label field goes to column 7, as it did on a Teletype."""
    label, tab, rest = text.partition("\t")
    if tab and len(label) <= 6:
        text = label.ljust(6) + rest
    return text.expandtabs(8).rstrip()


def card_image(line: SourceLine) -> SourceLine:
    """Columns 1 to 72."""
    return SourceLine(line.file, line.number, whole_card(line.text)[:LAST_COLUMN].rstrip())


class Text:
    """One statement in upper case, from the given column of each of its cards to column 72."""

    def __init__(self, pieces: Iterable[tuple[SourceLine, int]]) -> None:
        self.pieces = list(pieces)
        texts = [line.text.ljust(LAST_COLUMN)[first - 1 :] for line, first in self.pieces]
        self.characters = capitals("".join(texts))
        self._starts = list(itertools.accumulate(map(len, texts), initial=0))

    def place(self, offset: int) -> Place:
        index = bisect.bisect_right(self._starts, offset) - 1
        line, first = self.pieces[index]
        return Place(line, first + offset - self._starts[index])

    def before(self, place: Place) -> str:
        """The characters that come before a place in the statement."""
        index = next(index for index, (line, _) in enumerate(self.pieces) if line is place.line)
        return self.characters[: self._starts[index] + place.column - self.pieces[index][1]]


class Cursor(TextCursor):
    """Reads a statement without its blanks. `code` is the dialect's message number for a fault found at present."""

    ending = "the end of the statement"

    def __init__(self, statement: Text) -> None:
        first_card = statement.pieces[0][0]
        super().__init__(SourceLine(first_card.file, first_card.number, statement.characters.replace(" ", "")))
        self.statement = statement
        self._offsets = [
            offset for offset, character in enumerate(statement.characters.rstrip(" ")) if character != " "
        ]
        self.code = ""

    @property
    def place(self) -> Place:
        """Of the next character, or just after the last."""
        if self.position < len(self._offsets):
            return self.statement.place(self._offsets[self.position])
        last = self.statement.place(self._offsets[-1] if self._offsets else 0)
        return Place(last.line, last.column + 1)

    def match(self, pattern: Pattern) -> str:
        found = super().match(pattern)
        if len(found) > MOST_DIGITS:
            self.position -= len(found)
            raise self.error(f"A number or a name has at most {MOST_DIGITS} characters.")
        return found

    def error(self, message: str, code: str = "") -> SourceError:
        return self.place.error(message, code or self.code)

    def hollerith(self, count: int) -> str:
        """The next `count` characters as they were punched, blanks included."""
        start = self._offsets[self.position - 1] + 1
        characters = self.statement.characters[start : start + count]
        if len(characters) < count:
            raise self.error(f"This text is shorter than its count of {count}.")
        for offset, character in enumerate(characters, start):
            if not (character.isascii() and character.isprintable()):
                raise self.statement.place(offset).error(f"The character {character!r} cannot be punched.", self.code)
        self.position += count - characters.count(" ")
        return characters

    def quoted(self) -> str:
        """The text between apostrophes, with the cursor at the first. Two together stand for one."""
        found = re.compile("'((?:[^']|'')*)'").match(self.statement.characters, self._offsets[self.position])
        if not found:
            raise self.error("This text has no closing apostrophe.")
        self.position += 1
        return self.hollerith(len(found[1]) + 1)[:-1].replace("''", "'")
