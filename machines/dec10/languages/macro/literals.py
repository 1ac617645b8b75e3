"""Reading literals, and placing their pool at each LIT and at the end of the program."""

from typing import TYPE_CHECKING

from machines.dec10.formats.values import HIGH, LOW, Address, Halves, Polish, Value
from machines.dec10.formats.writer import Place
from machines.dec10.languages.macro.pool import Literal, Pool
from machines.dec10.languages.macro.scanner import Overrun
from machines.dec10.languages.macro.symbols import Definition
from museum.model import SourceError

if TYPE_CHECKING:
    from machines.dec10.languages.macro.assembler import Assembler

# Even the first pass must work out each literal, since it may share words with another. This bounds that work to about
# two seconds. The diagnostics that the tests assemble have some 3,000 at most.
MOST_STATEMENTS = 20_000


class Literals:
    def __init__(self, asm: "Assembler") -> None:
        self.asm, self.scanner = asm, asm.scanner
        self.labels: dict[str, Definition] = {}
        self._pools: list[tuple[Place, int]] = []  # where the first pass put each, and its size

    def begin_pass(self) -> None:
        self.pool = Pool()
        self.open: list[Literal] = []  # those that are being read, one within another
        self.have_moved = False
        self._pools_placed = self._statements = 0

    def count_statement(self) -> None:
        self._statements += 1
        if self._statements > MOST_STATEMENTS:
            raise Overrun(f"The literals of one program may hold at most {MOST_STATEMENTS:,} statements.")

    def read(self) -> Value:
        """literal = "[" {statement} "]", whose value is its address"""
        asm, scanner = self.asm, self.scanner
        literal, line = Literal(), asm.line
        unclosed, before = scanner.place, asm.forward_references
        scanner.advance()
        self.open.append(literal)
        try:
            while not scanner.take("]"):
                if asm.ended or not scanner.peek():
                    raise unclosed.error("This literal has no closing ']'.")
                if scanner.peek() not in ("\n", ";"):
                    self.count_statement()
                try:
                    asm.statement()
                except SourceError as error:
                    asm.complain(error)
                    if "]" in scanner.rest_of_line().partition(";")[0]:
                        break
        finally:
            self.open.pop()
            asm.line = line
        return self._pooled(literal, is_known=asm.final or asm.forward_references == before)

    def _pooled(self, literal: Literal, is_known: bool) -> Value:
        asm, pool, offset = self.asm, self.pool, 0
        literal.words = literal.words or [(0, asm.line)]
        if is_known:
            is_for_link = any(_needs_fixing_up(word) for word, _ in literal.words)
            offset = pool.add(literal, may_share=not literal.labels and not is_for_link)
        else:
            pool.unknown += len(literal.words)
            pool.labels += literal.labels
        asm.placing.check_room(asm.placing.location + pool.size)
        if not asm.final:
            asm.forward_references += 1
            return 0
        return self._pools[min(self._pools_placed, len(self._pools) - 1)][0] + offset

    def place(self, is_last: bool = False) -> None:
        """The second pass keeps to the room that the first has set aside."""
        if self.open:
            raise self.scanner.error("LIT cannot stand in a literal.")
        asm, pool, self.pool = self.asm, self.pool, Pool()
        line, here = asm.line, asm.placing.here()
        if not asm.final:
            self._pools.append((here, pool.size))
        place, room = self._pools[self._pools_placed] if self._pools_placed < len(self._pools) else (None, 0)
        self._pools_placed += 1
        if pool.size and (place != here or (pool.size > room and not is_last)) and not asm.diagnostics.found:
            raise self.scanner.error("The literals have moved since the first pass.")
        for name, offset, asm.line in pool.labels:
            self._label(name, here + offset)
        for word, asm.line in zip(pool.values, pool.lines, strict=True):
            asm.placing.store(word)
        asm.line = line
        asm.placing.step(0 if is_last and asm.final else max(room - len(pool.values), 0))

    def _label(self, name: str, value: Value) -> None:
        """Its place is known only at the end of the second pass, which may therefore have to be made again."""
        asm, symbols = self.asm, self.asm.table.own.symbols
        old = symbols.get(name)
        if old and old.label and old.met < asm.pass_number and old.line == asm.line:
            self.have_moved |= old.value != value
            del symbols[name]
        asm.table.label(name, value)
        self.labels[name] = symbols[name]


def _needs_fixing_up(value: Value) -> bool:
    """Whether DEC's MACRO leaves it to LINK, as a Polish expression."""
    if isinstance(value, Halves):
        return _needs_fixing_up(value.left) or _needs_fixing_up(value.right)
    if isinstance(value, Address):
        return value.base not in (LOW, HIGH) and value.offset != 0
    return isinstance(value, Polish)
