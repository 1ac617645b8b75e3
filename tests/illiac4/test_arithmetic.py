"""The PEs' arithmetic against exact fractions and integers."""

import operator
import random
from fractions import Fraction

import pytest

from machines.illiac4.hardware import raw_sums, short_cut
from museum.model import fastcore
from tests.illiac4.support import ALL, ask, finished, fixed, integer, nested, packed, program, unnested, value

OPERATIONS = {"AD": operator.add, "SB": operator.sub, "ML": operator.mul, "DV": operator.truediv}
ROWS = 12


def awkward_pair(chance, bits, exponent_bits):
    """Normalised numbers that crowd the edges: cancellation, ties, carries and both ends of the range."""
    top, limit = 1 << bits - 1, (1 << exponent_bits) - 1

    def number(exponent):
        sparse = top | 1 << chance.randrange(bits)
        fraction = chance.choice([top, top + 1, 2 * top - 1, sparse, *(top | chance.getrandbits(bits) for _ in "abc")])
        word = (chance.getrandbits(1) << exponent_bits | min(max(exponent, 0), limit)) << bits | fraction
        return 0 if chance.random() < 0.04 else word

    middle = limit // 2
    exponent = chance.choice([0, 1, limit, *(middle + chance.randint(-9, 9) for _ in range(5))])
    gap = chance.choice([0, 0, 1, -1, bits, bits + 1, -bits - 1, chance.randint(-70, 70), middle - exponent])
    return number(exponent), number(exponent + gap)


def results(mnemonic, lefts, rights, prepare="", **options):
    code = f"""{prepare} CACRB 1,1; LIT(0) 1,{len(lefts) // 64 - 1},0;
        NEXT: SETF E.AND.-E; SETF1 E.AND.-E; LDA L(0); {mnemonic} R(0); STA L(0); LDA $D; STA R(0); TXLTM(0) ,NEXT;"""
    run = finished(program(code, L=lefts, R=rights), **options)
    return run.dump("L"), run.dump("R")


def expected(stem, left, right, rounded, *layout):
    if stem == "DV" and not right:
        return None
    return packed(OPERATIONS[stem](value(left, *layout), value(right, *layout)), rounded, *layout)


def test_the_documented_bit_patterns():
    run = ask("LDA =1.0; STA X; LDA =-0.75; STA X+1; LDA =10.0; STA X+2;", X=[0] * 192)
    assert run.dump("X")[::64] == [0x4001800000000000, 0xC000C00000000000, 0x4004A00000000000]


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("suffix", ["N", "RN"])
@pytest.mark.parametrize("stem", OPERATIONS)
def test_64_bit_results_are_the_exact_ones_cut_or_rounded(stem, suffix, engine):
    chance = random.Random(stem + suffix + engine)
    lefts, rights = zip(*(awkward_pair(chance, 48, 15) for _ in range(64 * ROWS)), strict=True)
    with fastcore.engine(engine):
        words, modes = results(stem + suffix, lefts, rights)
    for left, right, word, mode in zip(lefts, rights, words, modes, strict=True):
        wanted = expected(stem, left, right, suffix == "RN", 48, 15)
        assert (word, bool(mode & 0x20)) == (left if wanted is None else wanted, wanted is None), (
            hex(left),
            hex(right),
        )


@pytest.mark.parametrize("suffix", ["N", "RN"])
@pytest.mark.parametrize("stem", OPERATIONS)
def test_32_bit_halves_are_worked_separately(stem, suffix):
    chance = random.Random(stem + suffix)
    pairs = [(awkward_pair(chance, 24, 7), awkward_pair(chance, 24, 7)) for _ in range(64 * ROWS)]
    lefts, rights = ([nested(outer[side], inner[side]) for outer, inner in pairs] for side in (0, 1))
    words, modes = results(stem + suffix, lefts, rights, "MODE32;")
    for halves, word, mode in zip(pairs, words, modes, strict=True):
        for (left, right), half, fault_bit in zip(halves, unnested(word), (0x20, 0x10), strict=True):
            wanted = expected(stem, left, right, suffix == "RN", 24, 7)
            assert (half, bool(mode & fault_bit)) == (left if wanted is None else wanted, wanted is None)


@pytest.mark.parametrize(
    "way, mnemonics, rows_taken",
    [
        (short_cut, ("ADN", "ADRN", "SBN", "SBRN", "SBNA", "MLN", "MLRN"), [True, True, False, False, False, True]),
        (raw_sums, ("AD", "ADR", "ADA", "SB", "SBR", "SBRA"), [True, True, True, False, True, True]),
    ],
)
def test_a_short_cut_for_32_bit_mode_agrees_with_the_long_way(monkeypatch, way, mnemonics, rows_taken):
    """With unnormalised numbers, and with the rare cases that it must leave alone."""
    chance = random.Random(32)

    def half(lowest, highest):
        fraction = chance.choice([1, 1 << 23, 0xFFFFFF, chance.getrandbits(24) | 1, chance.getrandbits(9) | 1])
        return chance.getrandbits(1) << 31 | chance.randint(lowest, highest) << 24 | fraction

    def row(lowest, highest):
        return [nested(half(lowest, highest), half(lowest, highest)) for _ in range(64)]

    odd_zeros = [nested(100 << 24, 0)] * 64
    lefts = [*row(50, 54), *row(50, 126), *row(0, 2), *row(126, 127), *odd_zeros, *[0] * 64]
    rights = [*row(50, 54), *row(50, 126), *row(0, 2), *row(126, 127), *row(40, 70), *row(40, 70)]
    take, taken = way.take, []

    def noted(quadrant, variant):
        taken.append(take(quadrant, variant))
        return taken[-1]

    for mnemonic in mnemonics:
        with fastcore.engine("compiled"):
            compiled = results(mnemonic, lefts, rights, "MODE32;", guards=False)
        with fastcore.engine("python"), monkeypatch.context() as patch:
            patch.setattr(way, "take", noted)
            assert results(mnemonic, lefts, rights, "MODE32;", guards=False) == compiled
            patch.setattr(way, "take", lambda *_: False)
            assert results(mnemonic, lefts, rights, "MODE32;", guards=False) == compiled
    assert taken[:6] == rows_taken


@pytest.mark.parametrize("suffix", ["N", "RN"])
@pytest.mark.parametrize("stem", ["AD", "SB", "ML"])
def test_32_bit_results_in_mid_range_are_the_exact_ones_cut_or_rounded(stem, suffix):
    chance = random.Random(stem + suffix)
    pairs = (awkward_pair(chance, 24, 7) for _ in range(256 * ROWS))
    pairs = [pair for pair in pairs if all(32 < word >> 24 & 127 < 96 for word in pair)][:384]
    lefts, rights = ([nested(pair[side], pair[side]) for pair in pairs] for side in (0, 1))
    words, _ = results(stem + suffix, lefts, rights, "MODE32;")
    wanted = [expected(stem, left, right, suffix == "RN", 24, 7) for left, right in pairs]
    assert words == [nested(half, half) for half in wanted]


def test_without_n_a_sum_keeps_the_larger_exponent():
    numbers = [Fraction(n, 8) - Fraction(1, 2**30) * (n % 3) for n in range(-32, 32)]
    words, _ = results("AD", [packed(n) for n in numbers], [0x4030000000000000] * 64)
    assert [integer(word) for word in words] == [int(n) for n in numbers]


def test_unnormalised_factors_are_multiplied_but_a_divisor_is_refused():
    small = [0x4030000000000000 | n << 24 for n in range(1, 65)]
    words, _ = results("MLN", small, [packed(Fraction(3))] * 64)
    assert [value(word) for word in words] == [3 * n << 24 for n in range(1, 65)]
    assert all(mode & 0x20 for mode in results("DVN", words, small)[1])


@pytest.mark.parametrize("stem", OPERATIONS)
def test_fixed_point_is_integer_arithmetic(stem):
    chance = random.Random(stem)
    lefts, rights = (
        [chance.choice([-1, 1]) * chance.getrandbits(chance.choice([1, 8, 24, 25, 48])) for _ in range(256)]
        for _ in "lr"
    )
    words, modes = results(stem + "M", [*map(fixed, lefts)], [*map(fixed, rights)])
    for left, right, word, mode in zip(lefts, rights, words, modes, strict=True):
        wanted = int(OPERATIONS[stem](Fraction(left), right)) if right or stem != "DV" else 1 << 48
        failed = abs(wanted) >= 1 << 48
        assert (word, bool(mode & 0x20)) == (fixed(left if failed else wanted), failed)


def bytewise(operation):
    return lambda a, b: int.from_bytes(
        bytes(operation(x, y) % 256 for x, y in zip(a.to_bytes(8), b.to_bytes(8), strict=True))
    )


WHOLE_WORDS = {
    "ADD": operator.add,
    "SUB": operator.sub,
    "ADB": bytewise(operator.add),
    "SBB": bytewise(operator.sub),
    "AND": operator.and_,
    "OR": operator.or_,
    "EOR": operator.xor,
    "EQV": lambda a, b: ~(a ^ b),
    "NAND": lambda a, b: ~(a & b),
    "NOR": lambda a, b: ~(a | b),
    "ANDN": lambda a, b: a & ~b,
    "ORN": lambda a, b: a | ~b,
}


@pytest.mark.parametrize("mnemonic", WHOLE_WORDS)
def test_unsigned_byte_and_logical_operations(mnemonic):
    chance = random.Random(mnemonic)
    lefts, rights = ([chance.choice([0, ALL, 1 << 63, chance.getrandbits(64)]) for _ in range(128)] for _ in "lr")
    assert results(mnemonic, lefts, rights)[0] == [word & ALL for word in map(WHOLE_WORDS[mnemonic], lefts, rights)]


FRACTION = (1 << 48) - 1
SHIFTS = {
    "SHAL": lambda a, b, n: a << n,
    "SHAR": lambda a, b, n: a >> n,
    "RTAL": lambda a, b, n: a << n | a >> 64 - n,
    "RTAR": lambda a, b, n: a >> n | a << 64 - n,
    "SHAML": lambda a, b, n: a & ~FRACTION | a << n & FRACTION,
    "SHAMR": lambda a, b, n: a & ~FRACTION | (a & FRACTION) >> n,
    "SHABL": lambda a, b, n: (a << 64 | b) << n >> 64,
    "SHABR": lambda a, b, n: a >> n,
    "SAB": lambda a, b, n: a | 1 << 63 - n,
    "RAB": lambda a, b, n: a & ~(1 << 63 - n),
    "CAB": lambda a, b, n: a ^ 1 << 63 - n,
}


@pytest.mark.parametrize("mnemonic", SHIFTS)
def test_each_pe_can_shift_by_its_own_count(mnemonic):
    chance = random.Random(mnemonic)
    a, b = ([chance.getrandbits(64) for _ in range(64)] for _ in "ab")
    run = ask(f"LDA A; LDB B; LDX N; {mnemonic} *0;", A=a, B=b, N=range(64))
    assert run.registers["RGA"] == [word & ALL for word in map(SHIFTS[mnemonic], a, b, range(64))]


TESTS = {
    "AG A2": lambda a, b: value(a) > value(b),
    "AL A2": lambda a, b: value(a) < value(b),
    "LE A2": operator.eq,
    "LG A2": operator.gt,
    "LL A2": operator.lt,
    "MG A2": lambda a, b: a & FRACTION > b & FRACTION,
    "XL A2": lambda a, b: a & 0xFFFF < b & 0xFFFF,
    "LZ": lambda a, b: a == 0,
    "SN": lambda a, b: a >> 63,
    "B 17": lambda a, b: a >> 46 & 1,
}


@pytest.mark.parametrize("test", TESTS)
def test_tests_set_one_mode_bit_in_each_pe(test):
    chance = random.Random(test)
    a, b = zip(*(awkward_pair(chance, 48, 15) for _ in range(60)), *[(0, 0), (ALL, ALL)] * 2, strict=True)
    registers = ask(f"LDA A1; LDX A1; I{test}; J{test};", A1=a, A2=b).registers
    assert registers["I"] == registers["J"] == int("".join(str(int(holds)) for holds in map(TESTS[test], a, b)), 2)


def test_in_32_bit_mode_a_test_sets_i_and_g():
    registers = ask("MODE32; LDA =PAIR(1.0,-2.0); IAG =0; SWAPA; JAG =0;").registers
    assert [registers[name] for name in "IGJH"] == [ALL, 0, 0, ALL]
