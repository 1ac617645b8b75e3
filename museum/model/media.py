"""What is mounted on peripherals. A medium is a copy: the user's file is never changed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from museum.model.files import File
from museum.model.state import record

CARD_COLUMNS = 80
MOST_CARDS = 100_000
CARD_ROWS = (12, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)  # top to bottom; row 12 is the highest of a column's 12 bits


def holes(*rows: int) -> int:
    """The 12-bit column with these rows punched."""
    return sum(1 << 11 - CARD_ROWS.index(row) for row in rows)


# Blank, digits and letters are punched alike on every keypunch; each machine adds its own signs.
HOLLERITH = {
    " ": 0,
    **{str(digit): holes(digit) for digit in range(10)},
    **{letter: holes(12, row) for row, letter in enumerate("ABCDEFGHI", 1)},
    **{letter: holes(11, row) for row, letter in enumerate("JKLMNOPQR", 1)},
    **{letter: holes(0, row) for row, letter in enumerate("/STUVWXYZ", 1)},
}


def check_deck_size(file: File, cards: int) -> None:
    if cards > MOST_CARDS:
        raise file.error(f"A deck may have at most {MOST_CARDS:,} cards, but this has {cards:,}.")


def text_cards(file: File, alphabet: Iterable[str]) -> list[str]:
    """A text file as cards, one a line: upper case, tabs expanded, and only characters that can be punched."""
    punchable = frozenset(alphabet)
    lines, cards = file.lines(), []
    check_deck_size(file, len(lines))
    for number, line in enumerate(lines, 1):
        card = line.expandtabs(8).rstrip(" \f").upper()
        if not punchable.issuperset(card):
            column = next(index for index, character in enumerate(card, 1) if character not in punchable)
            raise file.error(f"The character {card[column - 1]!r} cannot be punched on a card.", number, column, card)
        if len(card) > CARD_COLUMNS:
            raise file.error(f"A card has 80 columns, but this line has {len(card)}.", number, CARD_COLUMNS + 1, card)
        cards.append(card)
    return cards


@record
@dataclass
class CardDeck:
    """The cards that were put in a hopper, and how many of them have been fed."""

    cards: tuple[str, ...] = ()
    position: int = 0

    def add(self, cards: Iterable[str]) -> None:
        self.cards += tuple(cards)

    @property
    def remaining(self) -> int:
        return len(self.cards) - self.position

    def feed(self) -> str:
        """The next card, padded to 80 columns."""
        self.position += 1
        return self.cards[self.position - 1].ljust(CARD_COLUMNS)


@record
@dataclass
class PaperTape:
    """A tape in a reader, one byte a frame."""

    frames: bytes = b""
    position: int = 0

    @property
    def remaining(self) -> int:
        return len(self.frames) - self.position

    def feed(self) -> int:
        self.position += 1
        return self.frames[self.position - 1]


@record
@dataclass
class BlockStore:
    """A disc or magnetic tape: sparse blocks, shared between snapshots until written. What is unwritten reads as 0."""

    block_bytes: int = 4096
    blocks: dict[int, bytes] = field(default_factory=dict)
    length: int = 0  # the end of the highest write

    def read(self, offset: int, count: int) -> bytes:
        size = self.block_bytes
        first, skip = divmod(offset, size)
        numbers = range(first, -(-(offset + count) // size))
        blocks = [self.blocks.get(number) or bytes(size) for number in numbers]
        return b"".join(blocks)[skip : skip + count]

    def write(self, offset: int, data: bytes) -> None:
        size, end = self.block_bytes, offset + len(data)
        first, skip = divmod(offset, size)
        whole = self.read(first * size, skip) + data + self.read(end, -end % size)
        for number, start in enumerate(range(0, len(whole), size), first):
            self.blocks[number] = whole[start : start + size]
        self.length = max(self.length, end)

    def image(self) -> bytes:
        return self.read(0, self.length)
