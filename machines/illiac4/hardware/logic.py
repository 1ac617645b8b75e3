"""Logic and shifts on one word, which the CU and the PEs do alike."""

from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware.arithmetic import FRACTION
from machines.illiac4.hardware.quadrant import SIGN, merged
from museum.model import hot


@hot
def _spread(table: int, entry: int) -> int:
    """An entry of a truth table, in every bit of a word."""
    return -((table >> entry) & 1)


@hot
def logic(table: int, left: int, right: int) -> int:
    where_left_is_0 = merged(_spread(table, 0b00), _spread(table, 0b01), right)
    where_left_is_1 = merged(_spread(table, 0b10), _spread(table, 0b11), right)
    return merged(where_left_is_0, where_left_is_1, left)


@hot
def shift_right(word: int, count: int) -> int:
    """Without copying the sign. `count` is 0 to 63."""
    halved = (word >> 1) & ~SIGN
    return word if count == 0 else halved >> ((count - 1) & 63)


@hot
def rotate_left(word: int, count: int) -> int:
    """Like any left shift, the result is whole only once it is stored."""
    return word if count == 0 else (word << count) | shift_right(word, (64 - count) & 63)


@hot
def shifted(kind: int, word: int, count: int) -> int:
    if kind == op.LEFT:
        return word << count
    if kind == op.RIGHT:
        return shift_right(word, count)
    if kind <= op.ROTATE_RIGHT:
        return rotate_left(word, count if kind == op.ROTATE_LEFT else (-count) & 63)
    fraction = (word << count) if kind == op.FRACTION_LEFT else (word & FRACTION) >> count
    return merged(word, fraction, FRACTION)


@hot
def shifted_pair(kind: int, high: int, low: int, count: int) -> tuple[int, int]:
    """Two words shifted as one."""
    if count == 0:
        return high, low
    if kind == op.DOUBLE_LEFT:
        return (high << count) | shift_right(low, 64 - count), low << count
    return shift_right(high, count), shift_right(low, count) | (high << (64 - count))
