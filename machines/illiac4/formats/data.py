"""A job's data: numbers parted by blanks, commas or semicolons, with a decimal point, and % before a comment.

People also write commas and blanks inside numbers, and % after them. Such a file would be read as other numbers than
were meant, so with guards on it is refused.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from machines.illiac4.hardware import numbers
from museum.model import File, SourceError, guards
from museum.toolchain import SourceLine
from museum.toolchain.numbers import MOST_DIGITS

MOST_NUMBERS = 1_000_000
_ITEM = re.compile(r"[^\s,;]+")
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([ED@][-+]?[0-9]+)?", re.IGNORECASE)
_CELL_SEPARATOR = re.compile(r"[,;\t]")
_MISSING_CELL = re.compile(r"(^|[,;]) *[,;] *[-+.0-9]")
_MISSING = "A number is missing here. Write 0 for an empty cell."

_TIGHT_COMMA = re.compile(r"(?<=[0-9]),[0-9]")
_OTHER_SEPARATOR = re.compile(r";|[0-9],?\s+[-+.0-9]")
# One number, with a decimal comma or with commas between its thousands, as in the West or in India.
_NUMBER_WITH_COMMAS = re.compile(
    r"[-+]?( ([0-9]+ | [0-9]{1,3} (\.[0-9]{3})+) , [0-9]+ ([ED@][-+]?[0-9]+)?"
    r"     | [0-9]{1,3} (,[0-9]{3})+ (\.[0-9]*)?"
    r"     | [0-9]{1,2} (,[0-9]{2})+ ,[0-9]{3} (\.[0-9]*)? )",
    re.VERBOSE | re.IGNORECASE,
)
_THOUSANDS_COMMA = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")
# Nobody begins a number with 0 and two more digits, or parts numbers with a printer's thin or unbreakable blank.
_CUT_NUMBER = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}[ ,]0[0-9]{2}(?![0-9])|[0-9][\u2007\u2009\u202f][0-9]{3}(?![0-9])")
_SPACED_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}( [0-9]{3})+(\.[0-9]*)?")
_UNBREAKABLE_BLANK = re.compile(rb"[^%]*?[0-9]\xc2\xa0[0-9]{3}(?![0-9])")  # in UTF-8
_PLAINLY = "Write decimals with a point, thousands with nothing, and a blank after a comma that parts two numbers."


@dataclass(frozen=True, slots=True)
class _Line:
    source: SourceLine
    text: str  # before any %
    comment: str | None


def read_numbers(file: File, guarded: bool = True) -> list[int]:
    """The file's numbers as 64-bit floating words."""
    lines = list(_lines_with_numbers(file))
    if guarded:
        _refuse_per_cent_signs(lines)
        _refuse_marks_in_numbers(lines)
        _refuse_blanks_in_cells(lines)
        _refuse_empty_cells(lines)
        _refuse_unbreakable_blanks(file)
    return [_word(item, line.source) for line in lines for item in _ITEM.finditer(line.text)]


def _lines_with_numbers(file: File) -> Iterator[_Line]:
    """The numbers are counted before the slower work of converting them."""
    count = 0
    for number, written in enumerate(file.lines(), 1):
        text, sign, comment = written.partition("%")
        found = len(_ITEM.findall(text))
        if not found:
            continue
        source = SourceLine(file.name, number, written)
        count += found
        if count > MOST_NUMBERS:
            raise file.error(f"A data file can hold {MOST_NUMBERS:,} numbers at most.", number)
        if (comma := _TIGHT_COMMA.search(text)) and _OTHER_SEPARATOR.search(text):
            raise source.error(f"This comma could be part of a number. {_PLAINLY}", comma.start() + 1)
        if gap := _MISSING_CELL.search(text):
            raise source.error(_MISSING, gap.start() + 1)
        yield _Line(source, text, comment if sign else None)


def _word(item: re.Match[str], line: SourceLine) -> int:
    text, column = item[0], item.start() + 1
    if len(text) > MOST_DIGITS or not _NUMBER.fullmatch(text):
        raise line.error(f"'{text[:40]}' is not a number.", column)
    try:
        return numbers.real_word(numbers.parse_real(text))
    except OverflowError:
        raise line.error("This number is beyond the machine's range, about 1E4931.", column) from None


def _doubt(line: _Line, index: int, what: str, unguarded: str) -> SourceError:
    return line.source.error(guards.explain(what, unguarded), index + 1)


def _refuse_per_cent_signs(lines: list[_Line]) -> None:
    """A comment after a number stands apart from it, and has words."""
    for line in lines:
        if line.comment is None:
            continue
        has_words = re.search(r"[^\W\d_]{2}|^[^0-9%]*[^\W\d_]", line.comment)
        if line.text[-1] in "0123456789." or not has_words:
            what = "This % could mean per cent. Write 15% as 15 or 0.15, and a comment as words after a blank and a %."
            raise _doubt(line, len(line.text), what, "taken the rest of the line for a comment")


def _refuse_marks_in_numbers(lines: list[_Line]) -> None:
    """Commas with no blanks are believed to part numbers only if some line cannot be read in any other way."""
    for line in lines:
        if cut := _CUT_NUMBER.search(line.text):
            raise _doubt(line, cut.start(), f"'{cut[0]}' looks like one number. {_PLAINLY}", "read it as two")
    rows = [(line, line.text.strip().rstrip(",")) for line in lines if _TIGHT_COMMA.search(line.text)]
    if not rows:
        return
    is_table = not all(_NUMBER_WITH_COMMAS.fullmatch(row) for _, row in rows)
    widths = Counter(line.text.strip().rstrip(",").count(",") for line in lines)
    usual_width = max(widths, key=lambda width: (widths[width], width))
    for line, row in rows:
        is_too_wide = row.count(",") > usual_width and _THOUSANDS_COMMA.search(row)
        if is_too_wide or not is_table:
            what = f"A comma in '{row[:40]}' could be part of a number. {_PLAINLY}"
            raise _doubt(line, line.text.index(","), what, "begun a new number at each comma")


def _refuse_blanks_in_cells(lines: list[_Line]) -> None:
    """`1 234` is the ordinary way to give two numbers, but not in a table whose other numbers are parted otherwise."""
    doubtful = None
    for line in lines:
        cells = [cell.strip() for cell in _CELL_SEPARATOR.split(line.text) if cell.strip()]
        for cell in (cell for cell in cells if " " in cell):
            if not _SPACED_THOUSANDS.fullmatch(cell):
                return
            if len(cells) > 1 and not doubtful:
                doubtful = line, cell
    if doubtful:
        line, cell = doubtful
        raise _doubt(
            line, line.text.index(cell), f"'{cell[:40]}' looks like one number. {_PLAINLY}", "parted it at each blank"
        )


def _refuse_unbreakable_blanks(file: File) -> None:
    """They are sought in the bytes, because a file's text has plain blanks in their place."""
    for number, line in enumerate(file.data.splitlines(), 1):
        if _UNBREAKABLE_BLANK.match(line):
            what = f"Digits with an unbreakable blank between them look like one number. {_PLAINLY}"
            raise file.error(guards.explain(what, "read it as two"), number)


def _refuse_empty_cells(lines: list[_Line]) -> None:
    """A spreadsheet's row has as many cells as a full one, even if some are empty."""
    rows = [
        (line, [cell.strip() for cell in _CELL_SEPARATOR.split(line.text)]) for line in lines if line.comment is None
    ]
    full_widths = {len(cells) for _, cells in rows if all(cells)}
    for line, cells in rows:
        if len(cells) in full_widths and not all(cells):
            index = sum(len(cell) + 1 for cell in cells[: cells.index("")])
            raise _doubt(line, index, _MISSING, "moved every later number up by one")
