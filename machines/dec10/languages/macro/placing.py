"""The location counter, and the words and variables that are stored by it."""

from typing import TYPE_CHECKING

from machines.dec10.formats.values import HIGH, LOW, Address, Value
from machines.dec10.formats.words import sixbit
from machines.dec10.formats.writer import Place
from machines.dec10.hardware.cpu import HALF, signed
from machines.dec10.languages.macro import listing
from machines.dec10.languages.macro.scanner import Overrun

if TYPE_CHECKING:
    from machines.dec10.languages.macro.assembler import Assembler


class Placing:
    def __init__(self, asm: "Assembler") -> None:
        self.asm, self.scanner = asm, asm.scanner
        self._variable_pools: list[dict[str, int]] = []  # those that the first pass has placed

    def begin_pass(self) -> None:
        self.two_segments, self.segment, self.twoseg_went_high = False, LOW, False
        self.location: Place = Address(LOW)
        self.before_org: Place = self.location
        self.left_off: dict[str, Place] = {LOW: Address(LOW), HIGH: Address(HIGH), "": 0}
        self.phased: Place | None = None
        self.variables: dict[str, int] = {}
        self.rows: dict[int, list[listing.Row]] = {}  # of the listing, by line
        self._pool_count = 0
        self._literal_blocks = 0  # the words that BLOCK has put in literals

    def here(self) -> Place:
        return self.location if self.phased is None else self.phased

    def add_row(self, place: Place | None, word: Value | None) -> None:
        if self.asm.final:
            self.rows.setdefault(self.asm.line, []).append((place, word))

    def store(self, word: Value) -> None:
        if self.asm.literals.open:
            self.asm.literals.open[-1].words.append((word, self.asm.line))
            return
        if self.asm.final:
            self.asm.writer.put(self.location, word, (self.scanner.lines[0].file, self.asm.line))
            self.add_row(self.location, word)
        self.step(1)

    def advance(self, count: int) -> None:
        """BLOCK"""
        if self.asm.literals.open:
            self._literal_blocks += count
            if self._literal_blocks > HALF:
                raise Overrun("The program runs past address 777777.")
            self.asm.literals.open[-1].words += [(0, self.asm.line)] * count
        else:
            self.add_row(self.location, None)
            self.step(count)

    def step(self, count: int) -> None:
        self.location = end = self.location + count
        self.phased = None if self.phased is None else self.phased + count
        self.asm.writer.reserve(end)
        self.check_room(end)

    def check_room(self, end: Place) -> None:
        if isinstance(end, Address):
            end = end.offset + (self.asm.writer.high_origin if end.base == HIGH else 0)
        if end > HALF + 1:
            raise Overrun("The program runs past address 777777.")

    def move_to(self, place: Place) -> None:
        self.left_off[self.location.base if isinstance(self.location, Address) else ""] = self.location
        self.location = place
        if isinstance(place, Address):
            self.segment = place.base

    def place_variables(self) -> None:
        if not self.asm.final:
            self._variable_pools.append(self.variables)
        pool = self._variable_pools[self._pool_count] if self._pool_count < len(self._variable_pools) else {}
        self.variables, self._pool_count = {}, self._pool_count + 1
        for name, size in sorted(pool.items(), key=lambda variable: signed(sixbit(variable[0]))):  # as in its table
            self.asm.table.label(name, self.asm.table.value_of("."))
            self.advance(size)

    def place_the_rest(self) -> None:
        """The variables and then the literals. Unlike DEC's, ours puts the variables where they can be written."""
        goes_low = self.two_segments and self.segment == HIGH
        if goes_low:
            self.move_to(self.left_off[LOW])
        self.place_variables()
        if goes_low:
            self.move_to(self.left_off[HIGH])
        self.asm.literals.place(is_last=True)
