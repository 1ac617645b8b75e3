"""The relocating loader: it gives each module its rows, fetches library routines, and fills in addresses."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from machines.illiac4.formats.objects import FOR_THE_CU, LOCAL, Label, Module, Relocation
from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware.quadrant import ACAR0, ROW, ROWS, SYLLABLE, WORD, merged, signed_16
from machines.illiac4.hardware.syllables import ADDRESS, INDEXED, address_use
from museum.model import MuseumError, SourceSpan, Symbol, operator, suggestion

_MEMORIES = {ROW: "", WORD: "words", SYLLABLE: "code"}

# An instruction's address and its address field; a block's name, first row and rows; the rows that it may use.
Reach = tuple[int, int, str, int, int, int, int]
# A block's name, its first word and the word after its last, and the word after its last neighbour.
Storage = tuple[str, int, int, int]


class _Block(NamedTuple):
    """In syllables, once it is loaded."""

    own: range
    with_neighbours: range


@dataclass
class Image:
    start: int
    deposits: list[operator.Deposit] = field(default_factory=list)
    symbols: dict[str, Symbol] = field(default_factory=dict)
    lines: list[SourceSpan] = field(default_factory=list)
    placed: list[tuple[str, int, int, bool]] = field(default_factory=list)  # name, first row, rows, from the library
    reaches: list[Reach] = field(default_factory=list)
    storage: list[Storage] = field(default_factory=list)  # in order of address

    def load_map(self) -> str:
        rows = (f"{name:24} {first:9} {count:5}{'  library' * lent}\n" for name, first, count, lent in self.placed)
        return f"{'MODULE':24} FIRST ROW  ROWS\n{''.join(rows)}\nSTART AT SYLLABLE {self.start:05X}\n"


def link(own: Sequence[Module], library: Mapping[str, Module]) -> Image:
    """`library` gives the module for each of its entries. The first module that names a start is the program."""
    main = next((module for module in own if module.start is not None), own[0])
    modules = [main, *(module for module in own if module is not main)]
    exporters = _exporters(modules)
    _fetch_routines(modules, exporters, library)
    bases = {}
    row = 0
    for module in modules:
        bases[id(module)] = row * ROW
        row += module.rows
    if row > ROWS:
        raise MuseumError(f"The program and its data need {row} rows, but PE memory has {ROWS}.")
    start = main.start if main.start is not None else min((span.address for span in main.lines), default=None)
    if start is None:
        raise MuseumError(f"{main.name} has no place to start. Name one in its last statement, as in 'END GO.'")
    entries = {
        name: dataclasses.replace(module.labels[name], address=module.labels[name].address + bases[id(module)])
        for name, module in exporters.items()
    }
    image = Image(start)
    blocks = {id(module): _blocks(module, bases[id(module)]) for module in modules}
    exported = {name: blocks[id(module)][name] for name, module in exporters.items() if name in module.blocks}
    for number, module in enumerate(modules):
        syllables = _relocated(module, bases[id(module)], entries)
        _place(image, module, syllables, bases[id(module)], from_library=number >= len(own))
        if number < len(own):
            _note_bounds(image, module, syllables, bases[id(module)], blocks[id(module)], exported)
    return image


def _exporters(modules: Sequence[Module]) -> dict[str, Module]:
    exporters: dict[str, Module] = {}
    for module in modules:
        for name in module.entries:
            if exporters.setdefault(name, module) is not module:
                raise MuseumError(f"{name} is an entry of both {exporters[name].name} and {module.name}.")
    return exporters


def _fetch_routines(modules: list[Module], exporters: dict[str, Module], library: Mapping[str, Module]) -> None:
    for module in modules:  # the list grows as routines are fetched
        for name in module.externals:
            if name in exporters:
                continue
            if name not in library:
                hint = suggestion(name, [*exporters, *library])
                raise MuseumError(f"{module.name}: the external {name} is an ENTRY of no module.{hint}")
            exporters[name] = library[name]
            if not any(library[name] is known for known in modules):
                modules.append(library[name])


def _add_to_field(syllables: dict[int, int], relocation: Relocation, amount: int) -> None:
    places = range(relocation.address, relocation.address + relocation.span)
    bits = 0
    for place in places:
        bits = (bits << 32) | syllables.get(place, 0)
    mask = ((1 << relocation.width) - 1) << relocation.shift
    bits = merged(bits, bits + (amount << relocation.shift), mask)
    for place in reversed(places):
        bits, syllables[place] = divmod(bits, 1 << 32)


def _relocated(module: Module, base: int, entries: Mapping[str, Label]) -> dict[int, int]:
    syllables = dict(module.syllables)
    for relocation in module.relocations:
        target = entries[relocation.external] if relocation.external else Label(base, SYLLABLE)
        unit = min(target.unit, WORD) if relocation.unit == FOR_THE_CU else relocation.unit
        if target.unit == LOCAL or target.address % unit:
            raise MuseumError(f"{module.name} uses {relocation.external} as a row or word, but it does not begin one.")
        _add_to_field(syllables, relocation, target.address // unit)
    return syllables


def _place(image: Image, module: Module, syllables: dict[int, int], base: int, from_library: bool) -> None:
    for address, run in dataclasses.replace(module, syllables=syllables).runs():
        image.deposits.append(operator.Deposit(base + address, tuple(run), "code"))
    for name, label in module.labels.items():
        if label.unit == LOCAL:
            if label.address < ACAR0:
                image.symbols.setdefault(name, Symbol(label.address, memory="adb"))
        elif label.exported or not from_library:
            symbol = Symbol((base + label.address) // label.unit, label.length, memory=_MEMORIES[label.unit])
            image.symbols.setdefault(name, symbol)
    if not from_library:
        image.lines += (dataclasses.replace(s, address=s.address + base, end=s.end + base) for s in module.lines)
    image.placed.append((module.name, base // ROW, module.rows, from_library))


def _rows(syllables: range) -> range:
    return range(syllables.start // ROW, -(-syllables.stop // ROW))


def _blocks(module: Module, base: int) -> dict[str, _Block]:
    """Blocks are neighbours if no more than the end of a row lies between them."""
    groups: list[dict[str, range]] = []
    next_row = -1
    for name, block in sorted(module.blocks.items(), key=lambda named: (named[1].start, named[1].stop)):
        if block.start > next_row * ROW:
            groups.append({})
        groups[-1][name] = range(base + block.start, base + block.stop)
        next_row = max(next_row, _rows(block).stop)
    blocks: dict[str, _Block] = {}
    for group in groups:
        whole = range(min(own.start for own in group.values()), max(own.stop for own in group.values()))
        blocks |= {name: _Block(own, whole) for name, own in group.items()}
    return blocks


def _note_bounds(
    image: Image,
    module: Module,
    syllables: Mapping[int, int],
    base: int,
    blocks: Mapping[str, _Block],
    exported: Mapping[str, _Block],
) -> None:
    """What the guards need. They are not told of a constant row that is in order."""
    for name, (own, whole) in blocks.items():
        image.storage.append((name, own.start // WORD, own.stop // WORD, whole.stop // WORD))
    for address, name in module.reaches.items():
        block = blocks.get(name) or exported.get(name)
        if block is None:
            continue
        syllable, rows = syllables.get(address, 0), _rows(block.own)
        is_indexed = syllable & INDEXED or address_use(syllable) != op.USE_ROW
        allowed = rows if is_indexed else _rows(block.with_neighbours)
        if is_indexed or signed_16(syllable) not in allowed:
            reach = (base + address, syllable & ADDRESS, name, rows.start, len(rows), allowed.start, allowed.stop)
            image.reaches.append(reach)
