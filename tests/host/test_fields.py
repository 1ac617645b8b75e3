"""Cards punched to their FORMAT pass, and numbers that stray from their columns are named."""

import random
import re

import pytest

from museum.toolchain.fields import Field, closed_up, misreading


def laid_out(items):
    fields, column = [], 1
    for item in items.split(","):
        kind, width, decimals = re.fullmatch(r"([A-Z])(\d+)\.?(\d*)", item).groups()
        fields.append(Field(kind, column, int(width), int(decimals or 0)))
        column += int(width)
    return fields


def first_fault(items, card, **rules):
    record = closed_up(card, laid_out(items)) if rules.get("commas_end_fields") else laid_out(items)
    found = (misreading(card, field, record, **rules) for field in record if field.is_numeric)
    return next((" ".join(fault) for fault in found if fault), None)


@pytest.mark.parametrize(
    ("items", "card"),
    [
        ("I3,F10.0", "  4       1.5"), ("F10.0,F10.0", "1.5       -2.25"), ("F6.2", " 12345"), ("F4.2", "15"),
        ("I3,I3", "123456"), ("I1,I1", "32"), ("F4.2,F4.2", "1.502.50"), ("F6.2,F6.2", " 12.50-13.25"),
        ("I5,F10.0", "    32.5"), ("I4,F8.2", ""), ("I4,I4", "       7"), ("I4", "0"), ("I4", "-  7"),
        ("E14.8", " .10000000E 01"), ("E6.0", "1.5+02"), ("E9.0", "  2.5e-03"), ("E9.0", "1.5E0"),
        ("X2,I2,X4", "19620401"), ("A4,I2,A2", "AB12345K"), ("I3", "  4 POINTS"), ("I3", " " * 77 + "001"),
        ("X68,I4", " " * 70 + "1200000010"), ("I3", "    END OF DATA"),
    ],
)  # fmt: skip
def test_cards_punched_to_the_format_pass(items, card):
    assert first_fault(items, card) is None


@pytest.mark.parametrize(
    ("items", "card", "words"),
    [
        ("F10.0,F10.0", "        1.0        2.5", "1.0 is in columns 9-11, but F10.0 reads columns 1-10"),
        ("F10.0,F10.0", "1.0 2.5", "reads columns 1-10 and finds '1.0 2.5'"),
        ("I5,F10.2,F10.2", "    1       1.5      -2.25", "read -2.2 and lost the 5"),
        ("F5.0,F3.0", "    -2.5", "-2.5 is in columns 5-8"), ("E6.0,F6.0", "   1.5E+02", "1.5E\\+02 is in"),
        ("I3", "4", "ends in column 1.*read 400"), ("F10.2", "15", "Give it a point. read 15000000.00"),
        ("E8.0", "1.5E2", "read 1.5E2000"), ("I3", "1234", "lost the 4"), ("I3,I3", "  12 3", "12 is in columns 3-4"),
        ("I3", "     4", "4 is in column 6.*read a zero"), ("X1,F5.1", "-123.4", "skipped the -"),
        ("F4.1,X2,I2", "12.25  3", "skipped the 5"), ("F8.0", "     1,5", "comma"), ("F8.0", "15%", "not a number"),
        ("I4", " 2.0", "whole number"), ("I5", "1 2 3", "Blanks do not separate"),
    ],
)  # fmt: skip
def test_a_number_that_would_be_misread_is_named(items, card, words):
    assert re.search(words, first_fault(items, card))


def test_where_blanks_are_ignored_only_the_implied_point_can_mislead():
    assert first_fault("I5,F5.0", "4    15", blanks_are_zeros=False) is None
    assert first_fault("F10.2", "15", blanks_are_zeros=False).endswith("read .15")


def test_commas_that_end_fields():
    assert first_fault("I5,F10.2,F10.2", "1,15.,2.5", commas_end_fields=True) is None
    assert first_fault("I5,F10.2,F10.2", "1,15,2", commas_end_fields=True).endswith("read .15")
    assert first_fault("F10.0", "1,5", commas_end_fields=True).endswith("read 1 and lost the rest")


def test_whatever_passes_is_read_as_it_was_typed():
    """Numbers with points are dropped anywhere on a card, and read by Python from the columns."""
    chance, passed = random.Random(1), 0
    for _ in range(3000):
        typed = [f"{chance.uniform(-999, 999):.{chance.randint(1, 3)}f}" for _ in range(2)]
        card = "".join(" " * chance.randint(1, 8) + number for number in typed)
        if first_fault("F10.0,F10.0", card) is None:
            passed += 1
            read = [float(card[start : start + 10].strip().replace(" ", "0") or 0) for start in (0, 10)]
            assert read == [float(number) for number in typed], card
    assert passed > 300
