"""A routine's executable statements as cards that can be moved into other subroutines.

Most are copied as they stand. What cannot reach from one subroutine to another is spelt out: a DO that is cut becomes a
count and a jump, and ASSIGN keeps a number for a computed GO TO.
"""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from museum.toolchain.fortran import syntax
from museum.toolchain.fortran.lifetimes import edges, loop_ranges
from museum.toolchain.fortran.scope import Scope
from museum.toolchain.fortran.syntax import Expression, Statement

COLUMNS = 66  # of a card, for its statement
LONGEST_NAME = 6


class Card(NamedTuple):
    text: str
    line: int = 0  # that it stands for in the user's source, if any


@dataclass
class Sentence:
    cards: list[Card]
    piece: int
    label: int | None = None
    names: set[str] = field(default_factory=set)
    jumps: Sequence[int] = ()
    statement: Statement | None = None


def punched(text: str, label: int | None = None, line: int = 0) -> list[Card]:
    """The cards of a statement."""
    margins = itertools.chain([f"{label or '':>5} "], itertools.repeat("     1"))
    parts = (text[first : first + COLUMNS] for first in range(0, len(text), COLUMNS))
    return [Card((margin + part).rstrip(), line) for margin, part in zip(margins, parts, strict=False)]


def copied(statement: Statement) -> list[Card]:
    assert statement.text
    return [Card(card.text, card.number) for card, _ in statement.text.pieces]


def names_in(node: object) -> set[str]:
    return {reference.name for reference in syntax.references(node)}


def written(expression: Expression) -> str:
    """A dimension, or a member of an EQUIVALENCE."""
    match expression:
        case syntax.Reference(arguments=list(arguments)):
            return f"{expression.name}({','.join(map(written, arguments))})"
        case syntax.Reference():
            return expression.name
        case syntax.Number(type=syntax.INTEGER):
            return str(expression.value)
        case syntax.Unary():
            return f"({expression.operator}{written(expression.operand)})"
        case syntax.Binary():
            return f"({written(expression.left)}{expression.operator}{written(expression.right)})"
    raise CannotBeCut


class _Count(NamedTuple):
    """Of a DO. Each parameter is a number without a sign, or the name of a variable."""

    counter: str
    first: str  # this alone may be any expression
    limit: str
    step: str


class CannotBeCut(Exception):
    pass


class Names:
    """Makes names that nothing else has."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = set(taken)
        self._tried: dict[str, int] = {}

    def new(self, stem: str, *, numbered: bool = True) -> str:
        name = "" if numbered else stem
        while not name or name in self.taken:
            self._tried[stem] = number = self._tried.get(stem, 0) + 1
            name = f"{stem[: LONGEST_NAME - len(str(number))]}{number}"
        self.taken.add(name)
        return name


class Speller:
    """`pieces` gives, for each statement of the routine's body, the number of the piece that it goes to."""

    def __init__(self, scope: Scope, pieces: Sequence[int], names: Names, long_integers: bool) -> None:
        self.scope, self.pieces, self.names = scope, pieces, names
        self.largest = 2**31 - 1 if long_integers else 2**15 - 1  # INTEGER
        used = {statement.label for statement in scope.unit.statements}
        self.labels = (label for label in itertools.count(9000) if label not in used)
        self.integers: list[str] = []  # the new variables
        self.loops = loop_ranges(scope.body)
        acting = map(syntax.acting_part, scope.body)
        self.assigned = sorted({each.targets[0].number for each in acting if isinstance(each, syntax.Assign)})

    def sentences(self) -> Iterator[Sentence]:
        scope, opened = self.scope, self._loops_to_open()
        feet: dict[int, list[Sentence]] = {}  # to follow the statement with this index
        by_number = {line.number: line for line in scope.unit.lines}
        declared = {card.line for each in scope.unit.statements if each.text for card in copied(each)}
        for index, statement in enumerate(scope.body):
            first = statement.place.line.number
            above = itertools.takewhile(lambda n: n in by_number and n not in declared, itertools.count(first - 1, -1))
            comments = [Card(by_number[n].text) for n in above if by_number[n].text[:1] in ("C", "c", "*")]
            yield Sentence(comments[::-1], self.pieces[index])
            if index in opened and isinstance(statement, syntax.Do):
                head, foot = self._opened(statement, index)
                feet[self.loops[index]] = foot + feet.get(self.loops[index], [])
                yield from head
            else:
                yield self._sentence(statement, self.pieces[index])
            yield from feet.pop(index, ())

    def _loops_to_open(self) -> Collection[int]:
        """Those that are cut or are jumped into, and those round them. A DO's limit does not outlast its overlay."""
        body, loops = self.scope.body, self.loops
        innermost: list[int | None] = []  # for each statement, the DO whose range it is in
        nest: list[int] = []
        for index in range(len(body)):
            while nest and loops[nest[-1]] < index:
                nest.pop()
            innermost.append(nest[-1] if nest else None)
            nest += [index] * (index in loops)
        opened = {first for first, last in loops.items() if self.pieces[first] != self.pieces[last]}
        for source, destination in edges(body, loops):
            first = innermost[destination] if destination < len(body) else None
            if first is not None and not first <= source <= loops[first]:
                opened.add(first)
        for first in list(opened):
            while (outer := innermost[first]) is not None and outer not in opened:
                opened.add(first := outer)
        return opened

    def _sentence(self, statement: Statement, piece: int) -> Sentence:
        acting, cards, line = syntax.acting_part(statement), copied(statement), statement.place.line.number
        jumps = [label.number for label in statement.jumps()]
        assert statement.text
        condition = statement.text.before(acting.place)
        if isinstance(acting, syntax.Assign):
            number = self.assigned.index(jumps.pop()) + 1
            cards = punched(f"{condition}{acting.variable.name}={number}", statement.label, line)
        elif isinstance(acting, syntax.AssignedGoTo):
            if not self.assigned:
                raise CannotBeCut
            jumps, places = self.assigned, ",".join(map(str, self.assigned))
            cards = punched(f"{condition}GO TO ({places}),{acting.variable.name}", statement.label, line)
        elif isinstance(acting, syntax.End):
            cards = punched("RETURN", statement.label, line)
        return Sentence(cards, piece, statement.label, names_in(statement), jumps, statement)

    def _opened(self, loop: syntax.Do, index: int) -> tuple[list[Sentence], list[Sentence]]:
        """What stands in place of a DO, and what follows its last statement."""
        first, limit, *steps = _parameters(loop)
        counter, top, line = loop.variable.name, next(self.labels), loop.place.line.number
        settings, new = [], set()

        def fixed(text: str, stem: str) -> str:
            if text.isdigit():
                return text
            self.integers.append(name := self.names.new(stem))
            settings.append(f"{name}={text}")
            new.add(name)
            return name

        step, limit = fixed(steps[0] if steps else "1", "INC"), fixed(limit, "LIM")
        settings.append(f"{counter}={first}")
        cards = [card for n, text in enumerate(settings) for card in punched(text, None if n else loop.label, line)]
        head = [
            Sentence(cards, self.pieces[index], loop.label, names_in(loop) | new),
            Sentence(punched("CONTINUE", top), self.pieces[index + 1], top),
        ]
        count = _Count(counter, first, limit, step)
        return head, self._foot(count, self.loops[index], top, {counter} | new)

    def _foot(self, count: _Count, last: int, top: int, names: set[str]) -> list[Sentence]:
        """What follows the statement `last`: it steps the counter, and goes back to `top` unless the loop is done."""
        counter, first, limit, step = count
        piece, line = self.pieces[last], self.scope.body[last].place.line.number
        # Counting down is counting up, with both sides multiplied by the step's sign.
        sign = "" if step.isdigit() else f"{step}/IABS({step})*"
        stepping = punched(f"{counter}={counter}+{step}", None, line)
        stepping += punched(f"IF ({sign}{counter}.LE.{sign}{limit}) GO TO {top}", None, line)
        is_constant = first.isdigit() and limit.isdigit() and step.isdigit()
        if is_constant and max(int(first), int(limit)) + int(step) <= self.largest:
            return [Sentence(stepping, piece, None, names, [top])]

        # A DO ends quietly if its counter would overflow, and so must this.
        done = next(self.labels)
        highest = self.largest - int(step) if step.isdigit() else f"{self.largest}-IABS({step})"
        leaving = punched(f"IF ({sign}{counter}.GT.{highest}) GO TO {done}", None, line)
        return [
            Sentence(leaving + stepping, piece, None, names, [top, done]),
            Sentence(punched("CONTINUE", done), piece, done),
        ]


def _parameters(loop: syntax.Do) -> list[str]:
    """As they were written."""
    assert loop.text
    parameters, depth = [""], 0
    for sign in re.sub(r"^[^=]*=| ", "", loop.text.characters):
        depth += (sign == "(") - (sign == ")")
        if sign == "," and not depth:
            parameters.append("")
        else:
            parameters[-1] += sign
    return parameters
