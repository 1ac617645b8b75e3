"""What ASK and Glypnir spell alike: numbers, strings, and comments that begin with %."""

import itertools
import re
from collections.abc import Sequence
from fractions import Fraction

from machines.illiac4.hardware.numbers import parse_real, real_word
from museum.toolchain import SourceLine
from museum.toolchain.cursors import Token, TokenCursor, scan
from museum.toolchain.numbers import MOST_DIGITS

REAL = r"(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[E@][-+]?[0-9]+)?|[0-9]+[E@][-+]?[0-9]+"
STRING = r'"[^"]*"'


def tokens_of(lines: Sequence[SourceLine], pattern: re.Pattern[str], most: int | None) -> list[Token]:
    """A source of more than `most` tokens is refused as soon as that is known."""
    tokens = list(itertools.islice(scan(lines, pattern, comment="%"), None if most is None else most + 1))
    if most is not None and len(tokens) > most:
        raise tokens[-1].line.error(f"A source has at most {most:,} names, numbers and signs, and this one has more.")
    return tokens


def number(token: Token) -> int | Fraction:
    """The value of an integer, which may end in a colon and a radix, or of a real."""
    digits, _, radix = token.text.partition(":")
    try:
        if len(token.text) > MOST_DIGITS:
            raise OverflowError
        if token.kind == "integer":
            return int(digits, int(radix or 10))
        value = parse_real(token.text)
        real_word(value)
        return value
    except OverflowError:
        raise token.error("This number is beyond the machine's range.") from None
    except ValueError:
        raise token.error(f"{digits} is not a number in radix {radix or 10}.") from None


class Cursor(TokenCursor):
    def expect_name(self, what: str = "a name") -> Token:
        return self.expect("name", what)

    def expected(self, what: str) -> Exception:
        if self.sees('"'):
            return self.peek().error("This string has no closing quotation mark on its line.")
        return super().expected(what)
