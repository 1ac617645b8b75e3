"""Source lines that know where they came from, and a collector of the faults found in them."""

import contextlib
import string
from collections.abc import Iterator
from dataclasses import dataclass

from museum.model import Diagnostic, File, SourceError
from museum.model.files import SAVE_AS_UTF8, UNDECODABLE

LAST_COLUMN = 72  # of a card's text; the rest is for its sequence number
MOST_DIAGNOSTICS = 50
MOST_SOURCE_LINES = 100_000
MOST_SOURCE_CHARACTERS = 4_000_000
_CAPITALS = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)


@dataclass(frozen=True)
class SourceLine:
    file: str
    number: int
    text: str

    def diagnostic(self, message: str, column: int = 1, code: str = "") -> Diagnostic:
        """A fault at `column`. If an undecodable byte stands there, that is named as the cause."""
        if self.text[column - 1 : column] == UNDECODABLE:
            message, code = SAVE_AS_UTF8, ""
        return Diagnostic(self.file, self.number, column, message, self.text, code)

    def error(self, message: str, column: int = 1, code: str = "") -> SourceError:
        """The same, to be raised."""
        return SourceError([self.diagnostic(message, column, code)])


@dataclass(frozen=True)
class Place:
    line: SourceLine
    column: int

    def error(self, message: str, code: str = "") -> SourceError:
        return self.line.error(message, self.column, code)


def source_lines(file: File) -> list[SourceLine]:
    """The file's lines without trailing blanks. Case and tabs are left for each language to read its own way."""
    lines = [line.rstrip() for line in file.lines()]
    if len(lines) > MOST_SOURCE_LINES or sum(map(len, lines)) > MOST_SOURCE_CHARACTERS:
        most = f"{MOST_SOURCE_LINES:,} lines and {MOST_SOURCE_CHARACTERS:,} characters"
        raise file.error(f"A source may have at most {most}.")
    return [SourceLine(file.name, number, text) for number, text in enumerate(lines, 1)]


def capitals(text: str) -> str:
    """Only a to z are changed. `str.upper` would move the columns, by making SS of one letter."""
    return text.translate(_CAPITALS)


class Diagnostics:
    """Lets a translator go on after a fault, so that one run reports them all."""

    def __init__(self) -> None:
        self.found: list[Diagnostic] = []

    def add(self, diagnostic: Diagnostic) -> None:
        if diagnostic not in self.found:
            self.found.append(diagnostic)
        if len(self.found) >= MOST_DIAGNOSTICS:
            self.check()

    @contextlib.contextmanager
    def recovering(self, line: SourceLine) -> Iterator[None]:
        """Note a `SourceError` raised while translating `line`, and carry on after the block."""
        try:
            yield
        except SourceError as error:
            for diagnostic in error.diagnostics:
                self.add(diagnostic)
        except RecursionError:
            self.add(line.diagnostic("This is nested too deeply."))

    def check(self) -> None:
        """Raise what has been found, if anything."""
        if self.found:
            raise SourceError(sorted(self.found, key=lambda found: (found.file, found.line, found.column)))
