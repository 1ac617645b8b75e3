"""The general kinds of picture that a machine can describe. A view is JSON; the host draws it.

A `state` is a word or two for the visitor, such as "running" or "resident". The host gives each state a colour and
a pattern and puts it in a legend. Keep a view to some thousands of items: it is sent again after every step.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(kw_only=True)
class View:
    caption: str = ""  # what is happening now, in a sentence

    def to_json(self) -> dict[str, Any]:
        return {"kind": type(self).__name__.lower(), **plain(self)}


def plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and value - value != 0 else value  # JSON has no infinity or NaN


@dataclass
class Table(View):
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | float]]
    current: int | None = None  # the row to point at


@dataclass
class Region:
    start: float
    end: float
    label: str = ""
    state: str = ""


def regions_in_use(cells: bytes, grain: int) -> list[Region]:
    """For a program that came with no map: the stretches that are not all zeros, to the nearest `grain` bytes."""
    regions: list[Region] = []
    for start in range(0, len(cells), grain):
        if any(cells[start : start + grain]):
            joins = bool(regions) and regions[-1].end == start
            regions.append(Region(regions.pop().start if joins else start, start + grain, state="in use"))
    return regions


@dataclass
class Strip:
    """A memory, tape or disc from 0 to `size`."""

    name: str
    size: int
    regions: Sequence[Region]
    pointer: float | None = None  # the program counter, or the place under the head
    radix: int = 10
    round: bool = False  # one turn of a disc


@dataclass
class Map(View):
    strips: Sequence[Strip]


@dataclass
class Grid(View):
    """Cells by rows. With `values` it is a heat map; `labels` are written in the cells."""

    columns: int
    labels: Sequence[str] = ()
    values: Sequence[float] = ()
    states: Sequence[str] = ()
    arrows: Sequence[tuple[int, int]] = ()  # from one cell to another
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()


@dataclass
class Vertex:
    id: str
    label: str
    state: str = ""
    group: str = ""  # vertices of one group are boxed together


@dataclass
class Graph(View):
    """A directed graph without cycles. An arc joins two vertices, or two groups."""

    vertices: Sequence[Vertex]
    arcs: Sequence[tuple[str, str]]


@dataclass
class Track:
    name: str
    regions: Sequence[Region]  # in seconds of machine time


@dataclass
class Timeline(View):
    tracks: Sequence[Track]
    start: float
    end: float


@dataclass
class Series:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "points", "steps", "circles"] = "line"
    radii: Sequence[float] = ()  # for circles, which also make the two scales equal


@dataclass
class Plot(View):
    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""
    log_x: bool = False
    log_y: bool = False
    x_names: Sequence[str] = ()  # words to stand at x = 0, 1, 2 ... instead of numbers


@dataclass
class Card:
    text: str
    columns: Sequence[int]  # 12 bits each, as `museum.model.media.holes` makes them
    label: str = ""


@dataclass
class Cards(View):
    cards: Sequence[Card]
