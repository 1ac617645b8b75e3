"""Object modules, and the text file that holds them. A module is assembled as if it began at row 0."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from machines.illiac4.hardware.quadrant import ROW, SYLLABLE, SYLLABLES, WORD
from museum.model import File, SourceSpan

HEADING = "ILLIAC IV OBJECT 1"
LOCAL = -1  # the unit of a name for a register of the CU
FOR_THE_CU = 0  # a syllable address if the label is on code, and otherwise a word address
_CARD_SYLLABLES = 8


@dataclass(frozen=True)
class Label:
    address: int  # in syllables
    unit: int  # ROW, WORD, SYLLABLE or LOCAL, by what it labels
    length: int = 1  # in that unit
    exported: bool = False


class Relocation(NamedTuple):
    """The loader adds an address to `width` bits, `shift` from the right of the `span` syllables at `address`."""

    address: int
    span: int
    shift: int
    width: int
    unit: int
    external: str  # or "" for the module's own beginning


@dataclass
class Module:
    name: str
    size: int = 0
    start: int | None = None
    syllables: dict[int, int] = field(default_factory=dict)
    labels: dict[str, Label] = field(default_factory=dict)
    relocations: list[Relocation] = field(default_factory=list)
    lines: list[SourceSpan] = field(default_factory=list)
    # For the guards: each block of storage as a range of syllables, and the block that each instruction's row names.
    blocks: dict[str, range] = field(default_factory=dict)
    reaches: dict[int, str] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return -(-self.size // ROW)

    @property
    def entries(self) -> list[str]:
        return [name for name, label in self.labels.items() if label.exported]

    @property
    def externals(self) -> list[str]:
        """In the order of their first use."""
        return list(dict.fromkeys(relocation.external for relocation in self.relocations if relocation.external))

    def runs(self, longest: int = SYLLABLES) -> list[tuple[int, list[int]]]:
        """The syllables that were given values, as stretches of neighbours."""
        runs: list[tuple[int, list[int]]] = []
        for address, syllable in sorted(self.syllables.items()):
            if not runs or runs[-1][0] + len(runs[-1][1]) != address or len(runs[-1][1]) == longest:
                runs.append((address, []))
            runs[-1][1].append(syllable)
        return runs


_UNITS = {"ROW": ROW, "WORD": WORD, "SYLLABLE": SYLLABLE, "LOCAL": LOCAL, "CU": FOR_THE_CU}
_UNIT_NAMES = {unit: name for name, unit in _UNITS.items()}
_HEX = "[0-9A-F]{1,5}"
_CARDS = {
    "MODULE": rf"({_HEX}) (.+)",
    "START": f"({_HEX})",
    "LABEL": rf"(\S+) ({_HEX}) (ROW|WORD|SYLLABLE|LOCAL) ({_HEX})( ENTRY)?",
    "TEXT": rf"({_HEX})((?: [0-9A-F]{{8}})+)",
    "RELOCATE": rf"({_HEX}) ([12]) (0|24) (16|24) (ROW|WORD|SYLLABLE|CU)(?: (\S+))?",
    "BLOCK": rf"(\S+) ({_HEX}) ({_HEX})",
    "REACH": rf"({_HEX}) (\S+)",
    "END": "([0-9]{1,9})",
}


def write_modules(name: str, modules: list[Module]) -> File:
    """Each module's last card counts the others, so that a lost card is noticed."""
    deck = [HEADING]
    for module in modules:
        cards = [f"MODULE {module.size:X} {module.name}"]
        cards += [] if module.start is None else [f"START {module.start:X}"]
        for key, label in module.labels.items():
            entry = " ENTRY" if label.exported else ""
            cards.append(f"LABEL {key} {label.address:X} {_UNIT_NAMES[label.unit]} {label.length:X}{entry}")
        for address, run in module.runs(_CARD_SYLLABLES):
            cards.append(f"TEXT {address:X} " + " ".join(f"{syllable:08X}" for syllable in run))
        for r in module.relocations:
            cards.append(f"RELOCATE {r.address:X} {r.span} {r.shift} {r.width} {_UNIT_NAMES[r.unit]} {r.external}")
        cards += (f"BLOCK {key} {block.start:X} {block.stop:X}" for key, block in module.blocks.items())
        cards += (f"REACH {address:X} {key}" for address, key in module.reaches.items())
        deck += [*cards, f"END {len(cards)}"]
    return File(name, "".join(card.rstrip() + "\n" for card in deck).encode())


def is_object_file(file: File) -> bool:
    return file.text().lstrip().upper().startswith(HEADING)


def read_modules(file: File) -> list[Module]:
    cards = [(number, " ".join(line.upper().split())) for number, line in enumerate(file.lines(), 1) if line.strip()]
    if not cards or cards[0][1] != HEADING:
        raise file.error(f"An object file begins with the line '{HEADING}'.", 1)
    modules: list[Module] = []
    count = 0  # cards of the module being read
    for number, card in cards[1:]:
        kind, _, rest = card.partition(" ")
        match = re.fullmatch(_CARDS[kind], rest) if kind in _CARDS else None
        if not match:
            raise file.error("This card of the object file is damaged.", number, 1, card)
        if (kind == "MODULE") != (count == 0):
            raise file.error("This card is out of order: a module runs from MODULE to END.", number, 1, card)
        if kind == "END" and int(match[1]) != count:
            raise file.error(f"This module should have {match[1]} cards before END, not {count}.", number, 1, card)
        if kind == "MODULE":
            modules.append(Module(match[2], int(match[1], 16)))
        if not _add_card(modules[-1], kind, match):
            raise file.error("This card has an address outside its module.", number, 1, card)
        count = 0 if kind == "END" else count + 1
    if count or not modules:
        raise file.error("The object file stops before the END card of a module.", cards[-1][0])
    return modules


def _add_card(module: Module, kind: str, match: re.Match[str]) -> bool:
    """False if the card reaches outside the module."""
    if kind == "START":
        module.start = int(match[1], 16)
        return module.start < module.size
    if kind == "LABEL":
        module.labels[match[1]] = Label(int(match[2], 16), _UNITS[match[3]], int(match[4], 16), bool(match[5]))
    elif kind == "TEXT":
        address, run = int(match[1], 16), match[2].split()
        module.syllables.update(enumerate((int(syllable, 16) for syllable in run), address))
        return address + len(run) <= module.size
    elif kind == "BLOCK":
        block = module.blocks[match[1]] = range(int(match[2], 16), int(match[3], 16))
        return block.start < block.stop <= module.rows * ROW
    elif kind == "REACH":
        module.reaches[int(match[1], 16)] = match[2]
        return int(match[1], 16) < module.size
    elif kind == "RELOCATE":
        address, span, shift, width = int(match[1], 16), int(match[2]), int(match[3]), int(match[4])
        module.relocations.append(Relocation(address, span, shift, width, _UNITS[match[5]], match[6] or ""))
        return address + span <= module.size and shift + width <= 32 * span
    return True
