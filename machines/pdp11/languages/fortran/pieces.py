"""Rewrites a routine that is too long as several subroutines and a driver, by the method of Brown's section 4.4.

One overlay cannot jump into another. So a piece sets JLNK to the number of the place that it wants, and returns; the
driver's computed GO TO calls the piece that has that place; and that piece's own computed GO TO goes there. JLNK is 1
while a piece is running, and 1 means that the routine is done, so a RETURN needs no change.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from machines.pdp11.languages.fortran.declaring import DRIVER, Declarations
from machines.pdp11.languages.fortran.sentences import CannotBeCut, Card, Names, Sentence, Speller, copied, punched
from machines.pdp11.languages.fortran.settings import format_items, read_formats
from museum.toolchain.fortran import syntax
from museum.toolchain.fortran.scope import Scope
from museum.toolchain.fortran.storage import Area
from museum.toolchain.fortran.syntax import TYPE_NAMES

DONE = 1


class Written(NamedTuple):
    name: str
    cards: list[Card]


def cut(scope: Scope, areas: Sequence[Area], pieces: Sequence[int], names: Names, long_integers: bool) -> list[Written]:
    """The driver, and then each piece. `pieces` has the piece of each statement. It may raise CannotBeCut."""
    return _Cutter(scope, areas, pieces, names, long_integers).units()


class _Cutter:
    def __init__(
        self, scope: Scope, areas: Sequence[Area], pieces: Sequence[int], names: Names, long_integers: bool
    ) -> None:
        self.scope, self.long_integers = scope, long_integers
        self.piece_names = [names.new(scope.name.rstrip(".")) for _ in range(pieces[-1] + 1)]
        own_names = Names([*scope.variables, *scope.own_routines, *self.piece_names])
        self.link, self.choice = own_names.new("JLNK", numbered=False), own_names.new("JGO", numbered=False)
        speller = Speller(scope, pieces, own_names, long_integers)
        self.labels = speller.labels
        self.pieces: list[list[Sentence]] = [[] for _ in self.piece_names]
        for sentence in speller.sentences():
            self.pieces[sentence.piece].append(sentence)
        self._find_ways_in()
        used = {n: {self.link}.union(*(each.names for each in piece)) for n, piece in enumerate(self.pieces)}
        used[DRIVER] = {self.link, scope.name} if scope.unit.heading.kind == "function" else {self.link}
        self.declarations = Declarations(scope, areas, used, [self.link, *speller.integers], own_names, names)
        self.formats = {each.label: each for each in scope.unit.statements if isinstance(each, syntax.Format)}
        self._check_formats()

    def _find_ways_in(self) -> None:
        """Each piece is entered at its start, and at each label that another piece jumps to."""
        homes = {each.label: each.piece for piece in self.pieces for each in piece if each.label}
        self.exits = [
            sorted({label for each in piece for label in each.jumps if homes[label] != number})
            for number, piece in enumerate(self.pieces)
        ]
        wanted = set().union(*self.exits)
        self.ways_in: list[list[int]] = []
        for number, piece in enumerate(self.pieces):
            first = next((each for each in piece if each.statement or each.label or each.names), None)
            start = first.label if first else None
            if start is None:
                start = next(self.labels)
                piece.insert(0, Sentence(punched("CONTINUE", start), number, start))
            self.ways_in.append(
                [start, *(each.label for each in piece if each.label in wanted - {start} and each.label)]
            )
        self.numbers = {label: number for number, label in enumerate(itertools.chain(*self.ways_in), DONE + 1)}

    def _formats_of(self, number: int) -> list[int]:
        statements = (each.statement for each in self.pieces[number] if each.statement)
        return sorted({label.number for statement in statements for label in statement.formats()})

    def _check_formats(self) -> None:
        """Each piece has its own copy of a FORMAT, which will not do if a READ changes its text."""
        for layout in read_formats(self.scope.body):
            if isinstance(layout, syntax.Label):
                has_text = any(item.kind == "H" for item in format_items(self.formats[layout.number].items))
                if has_text and sum(layout.number in self._formats_of(n) for n in range(len(self.pieces))) > 1:
                    raise CannotBeCut

    def units(self) -> list[Written]:
        pieces = (Written(name, self._piece(number)) for number, name in enumerate(self.piece_names))
        return [Written(self.scope.name, self._driver()), *pieces]

    def _stars(self, number: int) -> int:
        """A piece that makes an alternate return has the same ones as the routine."""
        acting = (syntax.acting_part(each.statement) for each in self.pieces[number] if each.statement)
        return self.scope.most_returns * any(isinstance(each, syntax.Return) and bool(each.index) for each in acting)

    def _driver(self) -> list[Card]:
        scope, heading, link = self.scope, self.scope.unit.heading, self.link
        title = scope.name.rstrip(".")
        cards = [Card(f"C     {title} HAS BEEN CUT INTO {len(self.pieces)} PIECES. {link} SAYS WHERE TO GO NEXT.")]
        dummies = _bracketed([*(dummy.name for dummy in heading.dummies), *"*" * heading.returns])
        if heading.kind == "function":
            kind = TYPE_NAMES[scope.type_of_variable(scope.variables[scope.name])]
            cards += punched(f"{kind} FUNCTION {title}{dummies or '()'}", line=heading.place.line.number)
        elif heading.text:
            cards += punched(f"{heading.kind.upper()} {title}{dummies}", line=heading.place.line.number)
        cards += self.declarations.cards(DRIVER, self.long_integers)
        for bound, name in self.declarations.dimensions.items():
            cards += punched(f"{name}={bound}")
        choose, done, first_return = 1, 2, 3
        first_call = first_return + heading.returns
        calls = (str(first_call + number) for number, ways in enumerate(self.ways_in) for _ in ways)
        cards += punched(f"{link}={DONE + 1}") + punched(f"GO TO ({done},{','.join(calls)}),{link}", choose)
        for number, name in enumerate(self.piece_names):
            returns = [f"&{first_return + index}" for index in range(self._stars(number))]
            cards += punched(
                f"CALL {name}{_bracketed(self.declarations.arguments(number) + returns)}", first_call + number
            )
            cards += punched(f"GO TO {choose}")
        for index in range(heading.returns):
            cards += punched(f"RETURN {index + 1}", first_return + index)
        return cards + punched("CONTINUE", done) + punched("END")

    def _piece(self, number: int) -> list[Card]:
        link, ways_in = self.link, self.ways_in[number]
        dummies = _bracketed([*self.declarations.arguments(number), *"*" * self._stars(number)])
        cards = [Card("C"), *punched(f"SUBROUTINE {self.piece_names[number]}{dummies}")]
        cards += self.declarations.cards(number, self.long_integers)
        if len(ways_in) > 1:
            cards += punched(f"{self.choice}={link}-{self.numbers[ways_in[0]] - 1}")
        cards += punched(f"{link}={DONE}")
        if len(ways_in) > 1:
            cards += punched(f"GO TO ({','.join(map(str, ways_in))}),{self.choice}")
        cards += [card for sentence in self.pieces[number] for card in sentence.cards]
        exits = list(self.exits[number])
        if number + 1 < len(self.pieces):  # it runs on into the next
            onward = self.ways_in[number + 1][0]
            cards += punched(f"{link}={self.numbers[onward]}", onward if onward in exits else None) + punched("RETURN")
            exits = [label for label in exits if label != onward]
        for label in exits:
            cards += punched(f"{link}={self.numbers[label]}", label) + punched("RETURN")
        cards += [card for label in self._formats_of(number) for card in copied(self.formats[label])]
        return cards + punched("END")


def _bracketed(items: Sequence[str]) -> str:
    return f"({','.join(items)})" if items else ""
