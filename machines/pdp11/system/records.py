"""Looks at the record that the library's READ or WRITE is working on, for what would be misread or lost."""

import re
from collections.abc import Iterator, Mapping

from machines.pdp11.hardware.computer import Computer
from museum.model import Symbol
from museum.toolchain.fields import Field, Misreading, closed_up, misreading

LONGEST_RECORD = 133
MOST_ITEMS_AHEAD = 300
CARRIAGE_CONTROLS = " 01+-$\0"  # - and $ were other systems', and pass here for a blank
_ONE_NUMBER_WITH_A_COMMA = re.compile(r" *[-+]?\d+,\d+(\.\d*)?")
_ITEM = re.compile(r"(-?\d*)(?:([IFEDGALO])(\d+)(?:\.(\d+))?|T(\d+)|([(),XPH]))")


class Record:
    """A reading of the state that `format.pal` keeps. It changes nothing."""

    def __init__(self, machine: Computer, symbols: Mapping[str, Symbol]) -> None:
        self.machine, self.symbols = machine, symbols

    def __getitem__(self, name: str) -> int:
        return self.machine.word(self.symbols[name].address)

    def _text(self, address: int, count: int) -> str:
        return bytes(memoryview(self.machine.core.words).cast("B")[address : address + count]).decode("latin-1")

    @property
    def text(self) -> str:
        return self._text(self.symbols["$RECRD"].address, LONGEST_RECORD)

    @property
    def is_reading(self) -> bool:
        return bool(self["$INPUT"])

    @property
    def has_device(self) -> bool:
        """Whether the record is a card or a line, and not in a file or an array."""
        return bool(self["$UNIT"])

    @property
    def is_typed(self) -> bool:
        """Whether the unit is the Teletype."""
        return self["$UNIT"] == self.symbols["$TTYLB"].address

    @property
    def field(self) -> Field:
        """That of the latest conversion."""
        column = self["$FIELD"] - self.symbols["$RECRD"].address + 1
        return Field(chr(self["$CODE"]), column, self["$WIDTH"], self["$PLACES"])

    def misreading(self, previous_end: int, is_last: bool) -> Misreading | None:
        """Of the number just read. The conversion before it on this card ended in column `previous_end`."""
        field, card = self.field, self.text.rstrip()
        gap = field.column - 1 - previous_end
        skipped = [Field("X", previous_end + 1, gap)] if gap > 0 and self._follows_a_skip() else []
        # If the list ends here, 1,5 is more likely one number than two of which the second is not wanted.
        is_cut = is_last and field.kind != "I" and _ONE_NUMBER_WITH_A_COMMA.fullmatch(card, field.column - 1)
        fields = closed_up(card, [field] if is_cut else [field, *self._fields_ahead(field)])
        return misreading(card, field, skipped + fields, blanks_are_zeros=False, commas_end_fields=True)

    def _follows_a_skip(self) -> bool:
        """Whether an X stands before this conversion in the FORMAT. T and H leave gaps that mean something."""
        before = self._text(max(0, self["$PLACE"] - 24), 24).replace(" ", "")
        return re.search(r"X[,()\d]*(-?\d+P,?)?\d*[IFEDG][\d.]+$", before) is not None

    def _fields_ahead(self, field: Field) -> Iterator[Field]:
        """The fields that the FORMAT lays on the rest of this card, as far as they follow one another."""
        column = field.last_column + 1
        for kind, width, decimals in self._items_ahead(field):
            if column > LONGEST_RECORD:
                return
            yield Field(kind, column, width, decimals)
            column += width

    def _items_ahead(self, field: Field) -> Iterator[tuple[str, int, int]]:
        for _ in range(1, self["$REPT"] if self["$REPT"] < 0o100000 else 0):
            yield field.kind, field.width, field.decimals
        place, word = self["$PLACE"], self.machine.word
        open_groups = range(self.symbols["$NEST"].address, self["$GROUP"], 4)
        groups = [[word(entry), word(entry + 2)] for entry in open_groups]  # where each begins, and its turns to go
        for _ in range(MOST_ITEMS_AHEAD):
            text = self._text(place, 16)
            item = _ITEM.match(text.lstrip())
            if item is None:
                return
            place += len(text) - len(text.lstrip()) + item.end()
            count, letter, width, decimals, tab, sign = item.groups()
            repeat = int(count.lstrip("-") or 1)
            if letter:
                yield from [(letter, int(width), int(decimals or 0))] * min(repeat, LONGEST_RECORD)
            elif tab:  # the next columns belong to whatever the FORMAT likes
                yield "A", LONGEST_RECORD, 0
            elif sign in ("X", "H"):
                yield sign, repeat, 0
                place += repeat if sign == "H" else 0
            elif sign == "(":
                groups.append([place, repeat])
            elif sign == ")" and not groups:
                return
            elif sign == ")":
                groups[-1][1] -= 1
                place = groups[-1][0] if groups[-1][1] > 0 else place
                groups = groups if groups[-1][1] > 0 else groups[:-1]

    def lost_digit(self) -> str:
        """The number just written, if it reaches into column 1. Stars show for themselves that something is amiss."""
        field = self.field
        written = field.text(self.text)
        is_lost = field.column == 1 and field.kind != "A" and written[0] not in " *"
        return written.strip() if is_lost else ""

    def lost_text(self) -> str:
        """The start of the line about to be sent, if its first character is no carriage control."""
        line = self.text.rstrip()
        return "" if not line or line[0] in CARRIAGE_CONTROLS else line[:24]
