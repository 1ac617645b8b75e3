"""The assembler's input: a source file, with the bodies of conditionals and the expansions of macros stacked on it."""

import bisect
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass

from museum.model import File, SourceError
from museum.toolchain import SourceLine, source_lines
from museum.toolchain.cursors import TextCursor
from museum.toolchain.source import Place

DEEPEST_EXPANSION = 200
# These bound the work of one pass to about two seconds.
# The diagnostics that the tests assemble have 18,000 lines at most.
MOST_EXPANSIONS = 100_000
MOST_EXPANDED_LINES = 100_000
MOST_EXPANDED_OPERANDS = 200_000
MOST_EXPANDED_CHARACTERS = 5_000_000
IRP_MARK = "\x01"  # it stands round the number of an IRP that has not been expanded yet

SYMBOL = re.compile(r"(?:[A-Za-z$%]|\.(?![0-9]))[A-Za-z0-9.$%]*")
DEFINES = re.compile(r"[ \t]*(::?!?|==?[:!]{0,2})")  # what follows a name in its definition
_BEGINS_SYMBOL = frozenset(string.ascii_letters + "$%.")
_BRACKET = re.compile("[<>]")


class Overrun(Exception):
    """A limit was passed, so there is no use in going on."""


def significant(name: str) -> str:
    return name[:6].upper()


def closing_bracket(text: str, opening: int, end: int) -> int:
    """Where the angle bracket at `opening` is closed, or -1. As in DEC's MACRO, those in comments count too."""
    depth = 0
    for match in _BRACKET.finditer(text, opening, end):
        depth += 1 if match[0] == "<" else -1
        if not depth:
            return match.start()
    return -1


@dataclass(frozen=True, slots=True)
class Stretch:
    """Some of a text. One of the source file keeps its place there, for messages and the line map."""

    text: str
    begin: int
    end: int
    macro: str  # whose expansion this is, or ""
    times: int = 1  # how often each line of it will be met, because REPEATs hold it with no condition between

    def __str__(self) -> str:
        return self.text[self.begin : self.end]


class Scanner(TextCursor):
    """No symbol or number runs on from one stretch into the next."""

    blanks = " \t\f\v"

    def __init__(self, file: File) -> None:
        self.lines = source_lines(file) or [SourceLine(file.name, 1, "")]
        super().__init__(self.lines[0])
        self.source = "".join(line + "\n" for line in file.lines() or [""])  # in a text, blanks at the end count
        self._starts = [0, *(match.end() for match in re.finditer("\n", self.source))]
        self.rewind(0)

    def rewind(self, position: int) -> None:
        self.text, self.position, self.end, self.macro = self.source, position, len(self.source), ""
        self.times = 1
        self._outer: list[tuple[str, int, int, str, int]] = []
        self._expansions = self._expanded = self._expanded_lines = self._operands = 0
        self._repeating: list[tuple[int, Iterator[str]]] = []  # for each IRP: its depth, and the texts that are to come

    def count_line(self) -> None:
        self._expanded_lines += bool(self.macro)
        self.foresee(self._expanded_lines)

    def foresee(self, lines: int) -> None:
        """Give up if there are going to be so many."""
        if lines > MOST_EXPANDED_LINES:
            raise Overrun(f"The macros and REPEATs make more than {MOST_EXPANDED_LINES:,} lines.")

    def count_operand(self) -> None:
        self._operands += bool(self.macro)
        if self._operands > MOST_EXPANDED_OPERANDS:
            raise Overrun(f"The macros and REPEATs make more than {MOST_EXPANDED_OPERANDS:,} operands.")

    def push(self, stretch: Stretch) -> None:
        if stretch.macro:
            self._expansions += 1
            self._expanded += stretch.end - stretch.begin
        if len(self._outer) >= DEEPEST_EXPANSION:
            raise Overrun(f"Macros and conditionals are nested more than {DEEPEST_EXPANSION} deep.")
        if self._expansions > MOST_EXPANSIONS or self._expanded > MOST_EXPANDED_CHARACTERS:
            raise Overrun(f"The limit is {MOST_EXPANSIONS:,} expansions, of {MOST_EXPANDED_CHARACTERS:,} characters.")
        self._outer.append((self.text, self.position, self.end, self.macro, self.times))
        self.times = stretch.times
        self.text, self.position, self.end, self.macro = stretch.text, stretch.begin, stretch.end, stretch.macro

    @property
    def depth(self) -> int:
        return len(self._outer)

    def unwind(self, depth: int) -> None:
        """Leave the stretches that have been pushed since the scanner had this depth."""
        while len(self._outer) > depth:
            self.text, self.position, self.end, self.macro, self.times = self._outer.pop()

    @property
    def source_position(self) -> int:
        """In the source file; inside an expansion, the end of the outermost call."""
        if not self.macro:
            return self.position
        return next(position for _, position, _, macro, _ in reversed(self._outer) if not macro)

    @property
    def line_number(self) -> int:
        return min(bisect.bisect_right(self._starts, self.source_position), len(self.lines))

    @property
    def place(self) -> Place:
        line = self.lines[self.line_number - 1]
        return Place(line, min(self.source_position - self._starts[line.number - 1], len(line.text)) + 1)

    def error(self, message: str, back: int = 0) -> SourceError:
        """A fault `back` characters before this point."""
        line, column = self.place.line, self.place.column
        if self.macro:
            first = self.text.rfind("\n", 0, self.position) + 1
            expanded = " ".join(self.text[first : first + 80].partition("\n")[0].split())
            return line.error(
                f"{message} (In the macro {self.macro}: {expanded})", len(line.text) - len(line.text.lstrip()) + 1
            )
        return line.error(message, max(1, column - back))

    def peek(self) -> str:
        """The next character that is not a blank, or "" at the end of the file."""
        if self.position < self.end and (character := self.text[self.position]) > " ":
            return character  # the usual case: no blank
        while True:
            text, position, end = self.text, self.position, self.end
            while position < end and text[position] in self.blanks:
                position += 1
            self.position = position
            if position < end:
                return text[position]
            if not self._outer:
                return ""
            self.text, self.position, self.end, self.macro, self.times = self._outer.pop()
            if self._repeating and self._repeating[-1][0] >= len(self._outer):
                self.repeat(self._repeating.pop()[1])

    def repeat(self, texts: Iterator[str]) -> None:
        """Read these one after another."""
        if (text := next(texts, None)) is not None:
            self._repeating.append((len(self._outer), texts))
            self.push(Stretch(text, 0, len(text), self.macro or "IRP"))

    def stop_repeating(self) -> None:
        """STOPI: the text that is being read is the last."""
        if self._repeating:
            self._repeating[-1] = self._repeating[-1][0], iter(())

    def expected(self, what: str) -> SourceError:
        return (
            self.error(f"Expected {what}, but found {self.ending}.") if self.peek() == "\n" else super().expected(what)
        )

    def symbol(self) -> re.Match[str] | None:
        """`sees(SYMBOL)`, by a shorter way: it is asked several times for each operand."""
        return SYMBOL.match(self.text, self.position, self.end) if self.peek() in _BEGINS_SYMBOL else None

    def pass_over(self, match: re.Match[str]) -> None:
        """Move past what `sees` has found."""
        self.position = match.end()

    def directly(self, pattern: re.Pattern[str]) -> None:
        """Move over what the pattern matches at this very place, without leaving the stretch."""
        if found := pattern.match(self.text, self.position, self.end):
            self.pass_over(found)

    def rest_of_line(self) -> str:
        end = self.text.find("\n", self.position, self.end)
        rest = self.text[self.position : self.end if end < 0 else end]
        self.position += len(rest)
        return rest

    def skip_comment(self) -> None:
        """It runs to the end of the line, even if that lies beyond the end of a macro."""
        while self.peek() not in ("\n", ""):
            self.rest_of_line()

    def bracketed(self, what: str) -> Stretch:
        """What stands in the next angle brackets, which may begin on a later line."""
        while (character := self.peek()) in (",", "\n", ";"):
            self.position += 1
            if character == ";":
                self.skip_comment()
        if character != "<":
            raise self.error(f"'<' is missing before {what}.")
        close = closing_bracket(self.text, self.position, self.end)
        if close < 0:
            error = self.error(f"The '<' before {what} is never closed. Angle brackets in comments count too.")
            self.position = self.end
            raise error
        stretch = Stretch(self.text, self.position + 1, close, self.macro)
        self.position = close + 1
        return stretch

    def delimited(self) -> str:
        """The text between the next character and its second appearance, which may come after the end of a macro."""
        delimiter = self.peek()
        levels = [*self._outer, (self.text, self.position + 1, self.end, self.macro, self.times)]
        pieces = []
        while levels and delimiter not in ("", "\n"):
            text, position, end, macro, times = levels.pop()
            close = text.find(delimiter, position, end)
            pieces.append(text[position : end if close < 0 else close])
            if close >= 0:
                self.text, self.position, self.end, self.macro, self.times = text, close + 1, end, macro, times
                self._outer = levels
                return "".join(pieces)
        raise self.error("This text must begin and end with the same character.")
