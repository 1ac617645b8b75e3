"""Punches the object deck and the subroutine deck, with the sections and card numbers of IBM's manual."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.codes import as_punched
from machines.ibm1620.hardware.cpu import ADD_TABLE, ADDRESS_DIGITS, MODULE_DIGITS, RECORD_MARK
from machines.ibm1620.languages.fortran import library
from machines.ibm1620.languages.fortran.library import CODE_ORIGIN, FUNCTION_NAMES, FUNCTIONS, Function, Module
from machines.ibm1620.languages.fortran.program import Program
from machines.ibm1620.languages.fortran.tables import ENTRY_DIGITS
from machines.ibm1620.languages.sps import deck
from machines.ibm1620.languages.sps.deck import Section
from machines.ibm1620.languages.sps.digits import digits_of

T = TypeVar("T")

ADDRESS_COLUMN = 62
BOOTSTRAP_CARDS, PROGRAM_LOADER_CARDS = 8, 46
FIRST_CODE_CARD = BOOTSTRAP_CARDS + PROGRAM_LOADER_CARDS + 1
PLAIN_CODE, END_RECORD = "]0]0", "]0]09990|"
CODE_ON_A_CARD = 64
ENTRIES_ON_A_CARD = 6
_FUNCTION_FIELD_DIGITS = 50

# The subroutine deck: the first card of each section, and the kinds of card that the relocator reads.
SUBROUTINE_LOADER, RELOCATOR, TRAILER, ARITHMETIC = 4001, 4010, 26000, 30000
_HEADER, _DIGITS, _FIXUPS, _ENTRY, _FUNCTION_END, _TRAILER = range(1, 7)
_KIND_COLUMN = 72
_FIXUPS_ON_A_CARD = 12
_NUMBER_DIGITS = 4  # as many of a card's number as the loader checks


def _in_batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _fields(*values: int, length: int = ADDRESS_DIGITS) -> str:
    return "".join(as_punched(digits_of(value, length)) for value in values)


def _number_field(card_number: int) -> str:
    return _fields(card_number % 10**_NUMBER_DIGITS, length=_NUMBER_DIGITS)


# Cards for the short loader


def absolute_cards(digits: Mapping[int, int], core: int = MODULE_DIGITS) -> list[str]:
    return [deck.absolute_card(address, run, ADDRESS_COLUMN, core) for address, run in deck.runs(digits)]


def spread_cards(digits: Mapping[int, int], count: int) -> list[str]:
    """Exactly `count` cards, so that the next section has the number that the manual gives it."""
    runs = deck.runs(digits)
    while len(runs) < count:
        longest = max(range(len(runs)), key=lambda index: len(runs[index][1]))
        address, run = runs[longest]
        half = len(run) // 2
        runs[longest : longest + 1] = [(address, run[:half]), (address + half, run[half:])]
    assert len(runs) == count
    return [deck.absolute_card(address, run, ADDRESS_COLUMN) for address, run in runs]


def _loading_over(address: int, *instructions: deck.Instruction) -> str:
    """A card that ends a loader's loop, by loading other instructions over part of it."""
    digits = deck.code(*instructions)[:-ADDRESS_DIGITS]  # the last is a branch, which needs no Q
    return deck.absolute_card(address, digits, ADDRESS_COLUMN)


def leaving(loader: Module, address: int) -> str:
    """A card that makes the short loader go there."""
    return _loading_over(loader["AGAIN"], (ops.B, address, 0))


def bootstrap(loader: Module, first_number: int, count: int) -> list[str]:
    """Loads the add table and the short loader, which checks the number of every card after these."""
    add_table = {address: digit for address, digit in deck.tables().items() if address >= ADD_TABLE}
    number = dict(enumerate(digits_of(first_number + count, _NUMBER_DIGITS), loader["NUMBER"] - _NUMBER_DIGITS + 1))
    # Two digits below the loader take what BTM brings. If the table lies just below that, all is one run.
    room = dict.fromkeys(range(min(loader.addresses) - 3, loader.end), 0)
    cards = spread_cards(room | add_table | loader.digits | number, count - 2)
    return [deck.loader_card(ADDRESS_COLUMN), *cards, _loading_over(deck.LOADER_READ, (ops.B, loader["LOAD"], 0))]


def _closing_sections() -> list[Section]:
    loader, runtime = library.modules()["loader"], library.modules()["runtime"]
    last_card = _loading_over(
        loader["AGAIN"],
        (ops.WA, runtime["LOADED"], ops.selecting(ops.TYPEWRITER)),
        (ops.H, 0, 0),
        (ops.B, CODE_ORIGIN, 0),
    )
    return [
        ("arithmetic and input/output routines", absolute_cards(runtime.digits)),
        ("multiply and add tables", absolute_cards(deck.tables())),
        ("LOAD DATA halt", [last_card]),
    ]


def _entries(function: Function) -> list[tuple[int, int]]:
    """For both spellings of each name: how far below the top of core its entry is, and where it is entered."""
    module = library.modules()[function.module]
    spellings = [(name + final, module[name]) for name in function.names for final in ("", "F")]
    return [(ENTRY_DIGITS * FUNCTION_NAMES.index(spelling), entered) for spelling, entered in spellings]


# The object deck


def loader_sections() -> list[Section]:
    loader, program_loader = library.modules()["loader"], library.modules()["program_loader"]
    cards = spread_cards(program_loader.digits, PROGRAM_LOADER_CARDS - 1)
    return [
        ("bootstrap, add table and short loader", bootstrap(loader, 1, BOOTSTRAP_CARDS)),
        ("program loader", [*cards, leaving(loader, program_loader["PLOAD"])]),
    ]


def code_cards(digits: Sequence[int]) -> list[str]:
    return [
        PLAIN_CODE + _fields(len(some), length=3) + as_punched([*some, RECORD_MARK])
        for some in _in_batches(digits, CODE_ON_A_CARD)
    ]


def _communication_card(program: Program, with_subroutines: bool) -> str:
    """The end of the code, of the expanded table and of the table as punched; the functions used; the top of core."""
    table, bases = program.table, dict(program.functions)
    ends = _fields(program.code_end, table.next, table.top - ENTRY_DIGITS * len(table.punched()))
    used = "".join("1" if function.module in bases else "0" for function in FUNCTIONS)
    functions = used.ljust(_FUNCTION_FIELD_DIGITS - 1, "0") + ("1" if with_subroutines else "0")
    return ends + _fields(int(functions), length=_FUNCTION_FIELD_DIGITS) + _fields(table.top) + "|"


def _symbol_card(entries: Sequence[list[int]]) -> str:
    """As they lie in core, so that the first is at the right."""
    digits = as_punched(digit for entry in reversed(entries) for digit in entry)
    return digits.zfill(ENTRIES_ON_A_CARD * ENTRY_DIGITS) + "|"


def _relocated_cards(function: Function, base: int, top: int) -> list[str]:
    cards = absolute_cards(library.modules()[function.module].relocated(base), top + 1)
    for below, entered in _entries(function):
        field = digits_of(base + entered, ADDRESS_DIGITS)
        cards.append(deck.absolute_card(top - below - ADDRESS_DIGITS + 1, field, ADDRESS_COLUMN, top + 1))
    return cards


def object_sections(program: Program, with_subroutines: bool) -> list[Section]:
    sections = [
        *loader_sections(),
        ("compiled code", [card for piece in program.pieces for card in code_cards(piece.digits)]),
        ("end record", [END_RECORD]),
        ("communication card", [_communication_card(program, with_subroutines)]),
        ("symbol table", [_symbol_card(some) for some in _in_batches(program.table.punched(), ENTRIES_ON_A_CARD)]),
    ]
    if not with_subroutines:
        return sections
    bases = dict(program.functions)
    for function in FUNCTIONS:
        if function.module in bases:
            sections.append((function.title, _relocated_cards(function, bases[function.module], program.table.top)))
    return sections + _closing_sections()


# The subroutine deck


def _of_kind(kind: int, card: str) -> str:
    return card.ljust(_KIND_COLUMN - 1) + _fields(kind, length=2)


def _relocatable_cards(function: Function, next_number: int) -> list[str]:
    module = library.modules()[function.module]
    return [
        _of_kind(_HEADER, _fields(FUNCTIONS.index(function))),
        *(_of_kind(_DIGITS, card) for card in absolute_cards(module.digits)),
        *(_of_kind(_FIXUPS, _fields(*some) + "|") for some in _in_batches(module.fixups, _FIXUPS_ON_A_CARD)),
        *(_of_kind(_ENTRY, _fields(below, entered)) for below, entered in _entries(function)),
        _of_kind(_FUNCTION_END, _number_field(next_number) + _fields(module.even_length)),
    ]


def _relocator_cards() -> list[str]:
    """The last is read by the relocator itself, and names the first function's card."""
    loader, relocator = library.modules()["loader"], library.modules()["relocator"]
    first = _of_kind(_FUNCTION_END, _number_field(FUNCTIONS[0].first_card) + _fields(0))
    return [*absolute_cards(relocator.digits), leaving(loader, relocator["RELOC"]), first]


def subroutine_sections() -> list[Section]:
    """Numbered, since each section has its own first number. It loads after an object deck that was punched without."""
    loading = bootstrap(library.modules()["loader"], SUBROUTINE_LOADER, RELOCATOR - SUBROUTINE_LOADER)
    following = [*(function.first_card for function in FUNCTIONS[1:]), TRAILER]
    parts = [
        ("loading routine", SUBROUTINE_LOADER, loading),
        ("relocator and its loader", RELOCATOR, _relocator_cards()),
        *(
            (function.title, function.first_card, _relocatable_cards(function, next_number))
            for function, next_number in zip(FUNCTIONS, following, strict=True)
        ),
        ("trailer", TRAILER, [_of_kind(_TRAILER, _number_field(ARITHMETIC))]),
        ("arithmetic and input/output routines", ARITHMETIC, deck.cards_of(_closing_sections())),
    ]
    return [(name, deck.numbered(cards, number, 5)) for name, number, cards in parts]
