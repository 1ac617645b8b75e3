"""Turns a FORMAT statement into the list of items that the run-time routines walk. See `item_lists`."""

from machines.ibm1620.hardware import codes
from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.cpu import ADDRESS_DIGITS, FLAG
from machines.ibm1620.languages.fortran.errors import BAD_FORMAT_ITEM, RECORD_TOO_WIDE
from machines.ibm1620.languages.fortran.item_lists import SHOWN_FOR_F, SHOWN_FOR_I, WIDEST_RECORD
from machines.ibm1620.languages.fortran.library import Module
from machines.ibm1620.languages.fortran.parser import Transfer
from machines.ibm1620.languages.fortran.tables import MANTISSA_DIGITS
from machines.ibm1620.languages.sps.digits import digits_of
from museum.model.media import CARD_COLUMNS
from museum.toolchain.fortran.syntax import Format, FormatItem

WIDEST_TEXT = 49
_E_OVERHEAD = 6  # sign, point, E, and a signed exponent
_ROUTINES = {"H": "TEXT", "X": "SCAN", "/": "SLASH", "I": "NUMBER", "F": "NUMBER", "E": "NUMBER"}


def encode(statement: Format, runtime: Module) -> list[int]:
    for item in statement.items:
        _check(item)
    _widest_record(statement)
    digits = []
    for item in statement.items:
        digits += digits_of(runtime[_ROUTINES[item.kind]], ADDRESS_DIGITS) + digits_of(item.width, 2)
        for character in item.text:
            zone, digit = codes.pairs(character)
            digits += [zone | FLAG, digit]
        if _ROUTINES[item.kind] == "NUMBER":
            digits += digits_of(item.decimals, 2) + digits_of(_digits_shown(item), 2)
    return digits + digits_of(runtime["ENDFMT"], ADDRESS_DIGITS) + digits_of(0, 2)


def _digits_shown(item: FormatItem) -> int:
    if item.kind == "E":
        return max(1, min(MANTISSA_DIGITS, item.width - _E_OVERHEAD))
    return SHOWN_FOR_I if item.kind == "I" else SHOWN_FOR_F


def check_use(statement: Transfer, layout: Format) -> None:
    label = statement.format
    if statement.items and not any(item.kind in "IFE(" for item in layout.items):
        raise label.place.error(f"FORMAT {label.number} has no I, F or E item for this list.", BAD_FORMAT_ITEM)
    if statement.device in (ops.CARD_READER, ops.CARD_PUNCH) and _widest_record(layout) > CARD_COLUMNS:
        raise label.place.error(f"FORMAT {label.number} is wider than a card's 80 columns.", RECORD_TOO_WIDE)
    for item in layout.items:
        if not statement.reads and item.kind == "E" and item.width <= _E_OVERHEAD:
            raise item.place.error(f"For output, an E item is at least {_E_OVERHEAD + 1} wide.", BAD_FORMAT_ITEM)


def _widest_record(statement: Format) -> int:
    widest = width = 0
    for item in statement.items:
        width = 0 if item.kind == "/" else width + item.width
        widest = max(widest, width)
        if width > WIDEST_RECORD:
            raise item.place.error(f"This makes the record wider than {WIDEST_RECORD} characters.", RECORD_TOO_WIDE)
    return widest


def _check(item: FormatItem) -> None:
    unknown = [character for character in item.text if character not in codes.ALPHAMERIC or character in '|!}"]']
    if item.repeat is not None or item.kind not in _ROUTINES:
        fault = "1620 FORTRAN has no repeat counts, groups or scale factors; write each item out."
    elif item.kind in "HX" and item.width > WIDEST_TEXT:
        fault = f"An {item.kind} item is at most {WIDEST_TEXT} wide; use two."
    elif item.decimals > item.width:
        fault = "This item has more decimals than columns."
    elif unknown:
        fault = f"The 1620 has no character {unknown[0]!r}. It has letters, digits and . , + - * / = ( ) $ @"
    else:
        return
    raise item.place.error(fault, BAD_FORMAT_ITEM)
