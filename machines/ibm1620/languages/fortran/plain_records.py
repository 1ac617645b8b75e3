"""A quick look at a whole record of data, which spares most records the guards' long look at each field.

A plain record is sure to be read as it was typed. One that is not plain may still be right.
"""

import itertools
import re
from collections.abc import Sequence

from museum.toolchain.fields import Field
from museum.toolchain.source import LAST_COLUMN

# Only a number with a point, and no exponent, may end short of its field.
_INTEGER = re.compile(r" *(?:[-+]?0*\d{1,4})?")
_FLOATING = re.compile(r" *(?:[-+]?(?:\d+\.\d*|\.\d+)(?: *|E[-+]?\d\d?)|[-+]?\d+)?")
_NUMBERS = {"I": _INTEGER, "F": _FLOATING, "E": _FLOATING}


def is_plain(text: str, record: Sequence[Field]) -> bool:
    """`text` is padded with blanks to beyond the last field."""
    ends_blank, edge = False, 0
    for field, after in itertools.zip_longest(record, record[1:]):
        first, edge = edge, edge + field.width
        if field.kind in _NUMBERS:
            if not _NUMBERS[field.kind].fullmatch(text, first, edge):
                return False
            ends_blank = text[first:edge].isspace()
        if " " not in text[edge - 1 : edge + 1] and not _may_touch(text, field, after):
            return False
    return not (ends_blank and text[edge:LAST_COLUMN].strip())  # that may be the number which is missing


def _may_touch(text: str, field: Field, after: Field | None) -> bool:
    """Two numbers are clearly two if the second has a sign or fills its field."""
    if after is None or not (field.is_numeric and after.is_numeric):
        return False
    following = after.text(text)
    return following[0] in "+-" or " " not in following
