"""Judges whether a FORMAT would read a number as it was typed.

A FORMAT reads columns, and people type numbers. A card that was punched to its FORMAT passes, with its implied
points, blank fields and fields that touch. A number that strays from its columns does not.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from museum.toolchain.source import LAST_COLUMN

_MANTISSA = r"(?:\d+\.?\d*|\.\d+)"
# As a person writes one number.
_TYPED = re.compile(rf"[-+]?{_MANTISSA}(?:[ED][-+]?\d+)?", re.ASCII)
# As a field may hold one. Blanks may follow a sign, and an exponent may lack its letter or its plus.
_PUNCHED = re.compile(rf"[-+]? *(?P<mantissa>{_MANTISSA})(?: *(?:[ED][-+]? *|[-+])(?P<exponent>\d+))?", re.ASCII)
_FIELD_OF_ZEROS = re.compile(r"[-+]?[0. ]*")


@dataclass(frozen=True)
class Field:
    """The columns that one FORMAT item covers. `kind` is its letter: I, F, E, D and G read numbers, and X skips."""

    kind: str
    column: int  # the first, counting from 1
    width: int
    decimals: int = 0

    @property
    def last_column(self) -> int:
        return self.column + self.width - 1

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("I", "F", "E", "D", "G")

    @property
    def item(self) -> str:
        """As it is written in the FORMAT."""
        return f"I{self.width}" if self.kind == "I" else f"{self.kind}{self.width}.{self.decimals}"

    @property
    def columns(self) -> str:
        return _columns(self.column, self.last_column)

    def text(self, card: str) -> str:
        return card[self.column - 1 : self.last_column].ljust(self.width)


class Misreading(NamedTuple):
    """The two arguments of `guards.explain`."""

    what: str  # whole sentences, which name the columns
    unguarded: str  # completes "the real machine would have ..."


def misreading(
    card: str,
    field: Field,
    record: Sequence[Field] = (),
    *,
    blanks_are_zeros: bool = True,
    commas_end_fields: bool = False,
) -> Misreading | None:
    """How the numeric `field` of `card` would be read otherwise than it was typed, or None if all is well.

    `record` holds the fields that the FORMAT lays on this card, with X and text, whether or not the READ reaches them.
    Where `commas_end_fields`, give each field the column at which it really begins. `closed_up` finds those.
    """
    card = card.upper()
    before = next((other for other in record if other.last_column == field.column - 1), None)
    later = [other for other in record if other.column > field.column]
    text = field.text(card)
    if commas_end_fields and card[field.column - 2 : field.column - 1] == ",":
        before = None
    if commas_end_fields and "," in text:
        return _across_the_left_edge(card, before, field) or _ended_by_a_comma(card, field, is_last=not later)
    after = next((other for other in later if other.column == field.last_column + 1), None)
    return (
        _across_the_left_edge(card, before, field)
        or _across_the_right_edge(card, field, after)
        or _beyond_the_format(card, field, later)
        or _not_one_number(text.strip(), field)
        or _short_of_the_edge(text, field, blanks_are_zeros)
    )


def closed_up(card: str, record: Sequence[Field]) -> list[Field]:
    """The fields where they really begin, if a comma ends a numeric field early and the next begins after it."""
    fields, saved = [], 0
    for nominal in record:
        field = Field(nominal.kind, nominal.column - saved, nominal.width, nominal.decimals)
        fields.append(field)
        text = field.text(card)
        if field.is_numeric and "," in text:
            saved += field.width - (text.index(",") + 1)
    return fields


def _columns(first: int, last: int) -> str:
    return f"column {first}" if first == last else f"columns {first}-{last}"


def _at_the_edge(left: str, right: str) -> tuple[str, str] | None:
    """The characters on each side of an edge, if together they look like one number."""
    head, tail = re.split("[ ,]", left)[-1], re.split("[ ,]", right)[0]
    return (head, tail) if head and tail and _TYPED.fullmatch(head + tail) else None


def _merely_touch(head: str, tail: str, left: Field, right: Field) -> bool:
    """Whether the two parts are numbers in their own fields, although they could be read as one."""
    if not (_TYPED.fullmatch(head) and _TYPED.fullmatch(tail)):
        return False
    # A number with a point may begin its field, and an integer before it must end its own.
    return len(tail) == right.width or (left.kind == "I" and right.kind != "I" and "." in tail)


def _straddling(head: str, tail: str, edge: int, field: Field, unguarded: str) -> Misreading:
    """`edge` is the last column of `head`."""
    place = _columns(edge - len(head) + 1, edge + len(tail))
    return Misreading(f"The number {head}{tail} is in {place}, but {field.item} reads {field.columns}.", unguarded)


def _across_the_left_edge(card: str, before: Field | None, field: Field) -> Misreading | None:
    """A numeric field to the left has already answered for this edge."""
    if before is None or before.kind != "X":
        return None
    parts = _at_the_edge(before.text(card), field.text(card))
    if parts is None:
        return None
    head, tail = parts
    if head.isdigit() and len(head) == before.width and "." not in tail:
        return None  # a full field that this FORMAT chooses to skip
    return _straddling(head, tail, before.last_column, field, f"skipped the {head} and read {tail}")


def _across_the_right_edge(card: str, field: Field, after: Field | None) -> Misreading | None:
    if after is None and field.last_column >= LAST_COLUMN:
        return None  # a sequence number may follow
    if after is not None and not after.is_numeric and after.kind != "X":
        return None  # text may begin with anything
    parts = _at_the_edge(field.text(card), after.text(card) if after else card[field.last_column :])
    if parts is None:
        return None
    head, tail = parts
    if after is None:
        return _straddling(head, tail, field.last_column, field, f"read {head} and lost the {tail}")
    if after.kind == "X":
        skips_a_full_field = len(tail) == after.width and (head + tail).lstrip("+-").isdigit()
        unguarded = f"read {head} and skipped the {tail}"
        return None if skips_a_full_field else _straddling(head, tail, field.last_column, field, unguarded)
    if _merely_touch(head, tail, field, after):
        return None
    return _straddling(head, tail, field.last_column, field, f"read {head}, and given the {tail} to the next field")


def _beyond_the_format(card: str, field: Field, later: Sequence[Field]) -> Misreading | None:
    """A blank field is a zero, unless its number seems to stand to the right of all that the FORMAT reads."""
    end = max(other.last_column for other in (field, *later))
    stray = re.compile(r" *(\S+)").match(card, field.column - 1)
    if stray is None or not end <= stray.start(1) < LAST_COLUMN or not _TYPED.fullmatch(stray[1]):
        return None
    place = _columns(stray.start(1) + 1, stray.end(1))
    what = f"The number {stray[1]} is in {place}, but {field.item} reads {field.columns} and finds nothing there."
    return Misreading(what, "read a zero")


def _not_one_number(typed: str, field: Field) -> Misreading | None:
    reads = f"{field.item} reads {field.columns} and finds '{typed}'"
    number = _PUNCHED.fullmatch(typed)
    if number and field.kind == "I" and ("." in typed or number["exponent"]):
        return Misreading(f"{reads}, but an I field holds a whole number, with no point.", "read another number")
    if number or _FIELD_OF_ZEROS.fullmatch(typed):
        return None
    if "," in typed:
        advice = "A comma neither separates numbers nor marks decimals or thousands."
        return Misreading(f"{reads}. {advice}", "read another number")
    if all(map(_TYPED.fullmatch, typed.split())):
        advice = "Blanks do not separate numbers: each must stand in its own columns."
        return Misreading(f"{reads}. {advice}", "run them together as one number")
    return Misreading(f"{reads}, which is not a number.", "made what it could of it")


def _short_of_the_edge(text: str, field: Field, blanks_are_zeros: bool) -> Misreading | None:
    """Blanks after a number are harmless only after its point."""
    typed, blanks = text.strip(), len(text) - len(text.rstrip())
    number = _PUNCHED.fullmatch(typed)
    if number is None or not blanks or not int(number["mantissa"].replace(".", "")):
        return None
    place = f"The number {typed} ends in column {field.last_column - blanks}, but {field.item} reads {field.columns}"
    if blanks_are_zeros and int(number["exponent"] or 0):
        what = f"{place}, and blanks count as zeros. End it in column {field.last_column}."
        return Misreading(what, f"read {typed}{'0' * blanks}")
    zeros = blanks if blanks_are_zeros and not number["exponent"] else 0
    if "." in typed or zeros == field.decimals:
        return None
    if not zeros:
        return _without_a_point(typed, field)
    remedy = f"End it in column {field.last_column}." if field.kind == "I" else "Give it a point."
    value = _with_implied_point(typed + "0" * zeros, field.decimals)
    return Misreading(f"{place}, and blanks count as zeros. {remedy}", f"read {value}")


def _ended_by_a_comma(card: str, field: Field, is_last: bool) -> Misreading | None:
    text = field.text(card)
    typed, rest = text.partition(",")[0].strip(), card[field.column + text.index(",") :]
    if is_last and typed and rest[:1].isdigit():
        what = f"{field.item} reads {field.columns} and finds '{text.strip()}'. A comma ends a number."
        return Misreading(what, f"read {typed} and lost the rest")
    number = _PUNCHED.fullmatch(typed)
    if number and field.decimals and "." not in typed and int(number["mantissa"]):
        return _without_a_point(typed, field)
    return _not_one_number(typed, field)


def _without_a_point(typed: str, field: Field) -> Misreading:
    what = (
        f"The number {typed} has no point, so {field.item}, which reads {field.columns}, "
        f"puts one {field.decimals} from its end. Give it a point."
    )
    return Misreading(what, f"read {_with_implied_point(typed, field.decimals)}")


def _with_implied_point(typed: str, decimals: int) -> str:
    def pointed(digits: re.Match[str]) -> str:
        padded = digits[0].zfill(decimals)
        return f"{padded[:-decimals]}.{padded[-decimals:]}"

    return re.sub(r"\d+", pointed, typed, count=1) if decimals else typed
