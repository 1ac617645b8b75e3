"""A compiled core does what the same source does as Python."""

import importlib.util
import os
import random
import struct
import subprocess
import sys

import pytest

from museum.model import FastLoop, fastcore

HEADING = """\
import ctypes, enum, math
import numpy
from museum.model import ConstantTable, Core, bits_of_float, cold, fitted, float_of_bits, hot, load64

class Toy(Core):
    _fields_ = (
        *((name, ctypes.c_int64) for name in "abc"),
        ("x", ctypes.c_double),
        ("words", ctypes.c_int64 * 64),
        ("cells", ctypes.c_uint8 * 16),
        ("others", ctypes.c_uint8 * 16),
        ("halves", ctypes.c_int16 * 4),
    )
"""


@pytest.fixture
def core(tmp_path, monkeypatch):
    """Gives the loop `run` of a source."""
    monkeypatch.setattr(fastcore.loop, "LOOPS", [])
    monkeypatch.setenv("MUSEUM_CACHE", str(tmp_path / "cache"))

    def load(source):
        path = tmp_path / f"toy{len(list(tmp_path.glob('*.py')))}.py"
        path.write_text(HEADING + source)
        spec = importlib.util.spec_from_file_location(path.stem, path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return FastLoop(module.run, module.Toy)

    return load


def assert_engines_agree(loop, numbers):
    for a, b, c in numbers:
        results = []
        for engine in ("python", "compiled"):
            toy = loop.structure(a=a, b=b, c=c, cells=tuple(range(240, 256)))
            with fastcore.engine(engine):
                reason = loop(toy)
            results.append((reason, toy.a, toy.b, toy.c, toy.x, *toy.words, *toy.cells, *toy.others, *toy.halves))
        assert results[0] == results[1], (a, b, c)


def some_numbers(chance, count):
    return [[chance.choice((0, 1, -1, 2, chance.randint(-999, 999))) for _ in "abc"] for _ in range(count)]


FORMS = (
    *(f"({{}} {operator} {{}})" for operator in ["+", "-", "&", "|", "^", "<", "<=", "==", "!=", ">", "and", "or"]),
    *("({} % 1000 * {})", "({} // ({} or 7))", "({} % ({} or -3))", "({} // 8)", "({} % 16)", "({} // 10)"),
    *("({} << ({} & 7))", "({} >> ({} & 63))", "(-{})", "(not {})", "(~int({}))", "({} if {} else {})"),
    *("({} < {} <= {})", "({} in (0, {}, -1))", "({} not in (1, 2))", "abs({})", "min({}, {}, {})", "max({}, {})"),
    *("({}).bit_length()", "divmod({}, {} or 5)[{} & 1]", "int({} / ({} or 3))", "bool({})", "(3, -5, 7)[{} % 3 - 3]"),
    *("toy.cells[{} & 15]", "(toy.cells[{} & 15] - 250)", "toy.words[{} % 128 - 64]", "bump(toy, {})"),
    *("(bits_of_float({} / 3) >> 44)", "int(float_of_bits(({} & 1) << 63 | 1030 << 52 | ({} & 255) << 44))"),
)


def expression(chance, depth):
    if depth == 0:
        return chance.choice(("toy.a", "toy.b", "toy.c", "toy.a", "0", "1", "True", "-17"))
    form = chance.choice(FORMS)
    return form.format(*(expression(chance, chance.randrange(depth)) for _ in range(form.count("{}"))))


@pytest.mark.parametrize("seed", range(4))
def test_random_expressions(core, seed):
    """`bump` changes the core, so it shows what is worked out, and in what order."""
    chance = random.Random(seed)
    lines = "".join(f"    toy.words[{n}] = {expression(chance, 4)} % 100_003\n" for n in range(64))
    bump = "@hot\ndef bump(toy, number):\n    toy.c = (toy.c * 3 + 1) % 101\n    return number\n"
    assert_engines_agree(core(f"{bump}@cold\ndef run(toy):\n{lines}    return 0\n"), some_numbers(chance, 40))


STATEMENTS = """
WEIGHTS = (3, -5, 7, 11)
PAIRS = ((1, 2), (3, 4))
SQUARES = ConstantTable(n * n for n in range(8))
CUBES = numpy.array([n**3 for n in range(-4, 4)], numpy.int8)

class Kind(enum.IntEnum):
    ONE = 1

@fitted(len(WEIGHTS))
def weigh(case, number, scale=2):
    return WEIGHTS[case] * number * scale, case

@cold
def fill(cells, number):
    for index in range(len(cells) - 1, -1, -3):
        cells[index] += number

@hot
def kind_of(number):
    match number:
        case 0 | Kind.ONE:
            return 10
        case -1 if SQUARES[2] == 4:
            return 20
        case _:
            return 30

@cold
def run(toy):
    "A docstring."
    toy.words[0], case = weigh(toy.a & 3, toy.b, scale=toy.c)
    toy.words[1], _ = weigh(case, 5)
    toy.words[2] = load64(toy.cells, case)
    fill(toy.cells if toy.a else toy.others, toy.b)
    fill(toy.halves, toy.c * 99)
    toy.words[3] = toy.halves[-1] + kind_of(toy.a) + PAIRS[toy.b & 1][toy.c & 1] + b"AZ"[toy.a & 1]
    for count in range(toy.a, toy.b, toy.c or 1):
        if count % 5 == 4:
            continue
        if count == 17:
            break
        toy.words[4] += count
    else:
        toy.words[5] = 2**36
    for weight in WEIGHTS:
        toy.words[6] = toy.words[6] * 10 + weight + SQUARES[toy.a & 7] + int(CUBES[toy.b & 7])
    total: float = 0.0
    while (left := abs(toy.a) - toy.words[7]) > 990:
        total += left / 8
        toy.words[7] += 1
    toy.x = -abs(total - 1.5) * float(toy.b)
    toy.a, toy.b = toy.b, toy.a
    while True:
        return (1 << 64) - 1 - (2**64 - 8) + case
"""


def test_statements_calls_and_tables(core):
    assert_engines_agree(core(STATEMENTS), [*some_numbers(random.Random(1), 200), (999, -20, -7), (10, 30, 1)])


def test_what_could_trap_on_the_host_does_not(core):
    loop = core("@cold\ndef run(toy):\n    toy.c = toy.a % toy.b\n    return toy.a // toy.b\n")
    with fastcore.engine("compiled"):
        assert loop(loop.structure(a=5, b=0)) == 0
        assert loop(loop.structure(a=-(2**63), b=-1)) == -(2**63)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("toy.a = math.isqrt(toy.b)", "math.isqrt is not marked"),
        ("toy.d = 1", "no field called d"),
        ("toy.a = 0.5", "a whole number is needed, and this is a float"),
        ("total = 0; total += 0.5", "this is a float here, but a whole number elsewhere"),
        ("toy.a = run(toy)", "run calls itself"),
        ("toy.a = len([n for n in range(3)])", "no ListComp expression"),
        ("toy.a = len('text')", "a str is not a number"),
        ("raise ValueError", "no Raise statement"),
    ],
)
def test_what_cannot_be_compiled_is_refused_at_its_line(core, line, words):
    loop = core(f"@cold\ndef run(toy):\n    {line}\n    return 0\n")
    with (
        fastcore.engine("compiled"),
        pytest.raises(TypeError, match=f"toy0.py:{HEADING.count(chr(10)) + 3}: .*{words}"),
    ):
        loop(loop.structure())


def test_a_source_that_was_edited_after_loading_is_not_compiled(core, tmp_path):
    loop = core("@cold\ndef run(toy):\n    return 1\n")
    (tmp_path / "toy0.py").write_text(HEADING + "@cold\ndef run(toy):\n    return 2\n")
    loop.compile()
    assert loop(loop.structure(step_limit=1)) == 1
    assert not loop.is_cached()


@pytest.mark.parametrize(("mark", "has_table"), [("hot", True), ("fitted(8)", False)])
def test_a_fitted_function_really_has_a_copy_for_each_case(core, mark, has_table, tmp_path):
    """Only then is the table of divisors worked out by the compiler, and absent from the code."""
    divisors = (1009, 2003, 3001, 4001, 5003, 6007, 7001, 8009)
    core(f"""
DIVISORS = {divisors}
@{mark}
def divide(case, toy):
    return toy.b // DIVISORS[case]
@cold
def run(toy):
    return divide(toy.a & 7, toy)
""").compile()
    (code,) = (tmp_path / "cache").iterdir()
    assert (struct.pack("8q", *divisors) in code.read_bytes()) == has_table


def test_without_llvm_a_run_goes_on_in_python_and_says_why_once(tmp_path):
    (tmp_path / "llvmlite.py").write_text("raise ImportError('no wheel for this computer')")
    (tmp_path / "count.pal").write_text("A: MOV #2,R1\nB: INC R0\nBNE B\nDEC R1\nBNE B\nHALT\n.END A\n")
    environment = os.environ | {"MUSEUM_CACHE": str(tmp_path), "PYTHONPATH": str(tmp_path), "MUSEUM_ENGINE": ""}
    command = [sys.executable, "-m", "museum", "run", "--machine", "pdp11", "count.pal"]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stderr.count("no wheel for this computer") == 1
    assert f"{1 + 2 * (2 * 65536 + 2) + 1:,} instructions" in done.stderr
