"""The 1620's characters: as written in deck files (SIMH's convention), as holes, and as digits in core.

In a file `]` is a flagged 0 and J to R are flagged 1 to 9; `|` and `}` are the record and group marks, and `!` and
`"` the same with flags. An alphameric character takes two digits, written here as two hexadecimal digits.
"""

from collections.abc import Iterable, Mapping, Sequence

from machines.ibm1620.hardware.cpu import FLAG, GROUP_MARK, NUMERIC_BLANK, RECORD_MARK, digit_of, flag_of
from museum.model.media import HOLLERITH, holes

_SIGNS = (  # character, rows, alphameric pair
    (".", (12, 3, 8), 0x03),
    (")", (12, 4, 8), 0x04),
    ("+", (12,), 0x10),
    ("$", (11, 3, 8), 0x13),
    ("*", (11, 4, 8), 0x14),
    ("-", (11,), 0x20),
    (",", (0, 3, 8), 0x23),
    ("(", (0, 4, 8), 0x24),
    ("=", (3, 8), 0x33),
    ("@", (4, 8), 0x34),
    ("]", (11, 0), 0x50),
    ("|", (0, 2, 8), 0x0A),
    ("!", (11, 2, 8), 0x5A),
    ("}", (0, 7, 8), 0x0F),
    ('"', (12, 7, 8), 0x5F),
)
MARKS = {"|": RECORD_MARK, "!": RECORD_MARK | FLAG, "}": GROUP_MARK, '"': GROUP_MARK | FLAG}

HOLES = HOLLERITH | {character: holes(*rows) for character, rows, _ in _SIGNS}
CHARACTER_OF_HOLES = {column: character for character, column in HOLES.items()} | {holes(12, 0): "0"}

ALPHAMERIC = {
    " ": 0x00,
    "/": 0x21,
    **{letter: 0x41 + index for index, letter in enumerate("ABCDEFGHI")},
    **{letter: 0x51 + index for index, letter in enumerate("JKLMNOPQR")},
    **{letter: 0x62 + index for index, letter in enumerate("STUVWXYZ")},
    **{str(digit): 0x70 + digit for digit in range(10)},
    **{character: pair for character, _, pair in _SIGNS},
}
CHARACTER_OF_PAIR = {pair: character for character, pair in ALPHAMERIC.items()} | {0x61: "/"}


def _read_numerically(character: str) -> int:
    """The digit rows are ORed together, and row 11 is the flag."""
    if character in MARKS:
        return MARKS[character]
    digit = sum(row for row in range(1, 10) if HOLES[character] & holes(row))
    return digit | FLAG if HOLES[character] & holes(11) else digit


NUMERIC = {character: _read_numerically(character) for character in HOLES}
CHARACTER_OF_DIGIT = {
    **{NUMERIC[character]: character for character in '0123456789]JKLMNOPQR|!}"'},
    NUMERIC_BLANK: " ",
    NUMERIC_BLANK | FLAG: " ",
}
OVERBAR = "\u0305"
NO_CHARACTER = "\0"


def type_face(characters: Mapping[int, str], otherwise: str = NO_CHARACTER) -> bytes:
    """A table for `bytes.translate`, from codes to their characters."""
    return "".join(characters.get(code, otherwise) for code in range(256)).encode()


ALPHAMERIC_FACE, NUMERIC_FACE = type_face(CHARACTER_OF_PAIR), type_face(CHARACTER_OF_DIGIT)
_HEXADECIMAL = b"0123456789abcdef"
_CELLS_AS_HEXADECIMAL = _HEXADECIMAL * 16
_HEXADECIMAL_AS_CELLS = bytes.maketrans(_HEXADECIMAL, bytes(range(16)))
_PAIRS, _DIGITS = str.maketrans(ALPHAMERIC), str.maketrans(NUMERIC)


def as_punched(digits: Iterable[int]) -> str:
    """Digits in the notation of deck files."""
    return "".join("@" if digit == NUMERIC_BLANK else CHARACTER_OF_DIGIT.get(digit, "?") for digit in digits)


def as_typed(cell: int) -> str:
    """The typewriter shows a flag as a bar over the digit."""
    return as_punched([digit_of(cell)]) + (OVERBAR if flag_of(cell) else "")


def hexadecimal(cells: Sequence[int]) -> str:
    """The digits without their flags. Those above nine are letters."""
    return bytes(cells).translate(_CELLS_AS_HEXADECIMAL).decode()


def numeric_cells(text: str) -> bytes:
    """The digits that `text` leaves when it is read numerically."""
    return text.translate(_DIGITS).encode()


def alphameric_cells(text: str) -> bytes:
    """The digits that hold `text` alphamerically."""
    return text.translate(_PAIRS).encode().hex().encode().translate(_HEXADECIMAL_AS_CELLS)


def pairs(text: str) -> list[int]:
    return list(alphameric_cells(text))


def pair_codes(cells: Sequence[int]) -> bytes:
    """The other way: each two digits as one code, without their flags."""
    return bytes.fromhex(hexadecimal(cells))
