"""The pool of literals, which is filled as DEC's MACRO fills it, so that a program has the same words.

A literal takes the place of any run of equal words that is in the pool already. The first pass cannot compare those
whose values it does not know yet, so it may set aside more room than the second uses.
"""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from machines.dec10.formats.values import Value

MOST_TRIED = 1000  # of the places where a literal may be already


@dataclass
class Literal:
    words: list[tuple[Value, int]] = field(default_factory=list)  # each with its line
    labels: list[tuple[str, int, int]] = field(default_factory=list)  # each with its offset and its line


class Pool:
    def __init__(self) -> None:
        self.values: list[Value] = []
        self.lines: list[int] = []
        self.unknown = 0  # words that the first pass has only counted
        self.labels: list[tuple[str, int, int]] = []
        self._places: dict[Value, list[int]] = {}

    @property
    def size(self) -> int:
        return len(self.values) + self.unknown

    def add(self, literal: Literal, may_share: bool) -> int:
        """It gives the literal's offset. A run at the end of the pool will do for its beginning."""
        values = [value for value, _ in literal.words]
        offset = self._find(values) if may_share else len(self.values)
        for value, line in literal.words[len(self.values) - offset :]:
            self._places.setdefault(value, []).append(len(self.values))
            self.values.append(value)
            self.lines.append(line)
        self.labels += [(name, offset + within, line) for name, within, line in literal.labels]
        return offset

    def _find(self, values: Sequence[Value]) -> int:
        for offset in itertools.islice(self._likely_offsets(values), MOST_TRIED):
            there = self.values[offset : offset + len(values)]
            if there == values[: len(there)]:
                return offset
        return len(self.values)

    def _likely_offsets(self, values: Sequence[Value]) -> Iterator[int]:
        """In order: those that put the rarest of the values in its place, and those that run off the end."""
        places = [self._places.get(value, []) for value in values]
        rarest = min(range(len(values)), key=lambda index: len(places[index]))
        last_whole = len(self.values) - len(values)
        yield from (place - rarest for place in places[rarest] if 0 <= place - rarest <= last_whole)
        yield from places[0][bisect.bisect_right(places[0], last_whole) :]
