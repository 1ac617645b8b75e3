"""One quadrant of the ILLIAC IV, with ASK, Glypnir and Tranquil."""

from collections.abc import Callable
from pathlib import Path

from machines.illiac4 import appearance
from museum import hookimpl
from museum.model import Fidelity, FileKind, MachineSpec, Option
from museum.model.guards import GUARDS

SPEC = MachineSpec(
    id="illiac4",
    name="ILLIAC IV",
    maker="University of Illinois and Burroughs",
    year=1972,
    summary="One control unit drives 64 processors in step: the array computer, as a reconstruction",
    implementation="machines.illiac4.machine:Illiac4",
    builds_repeat=True,
    emblem=Path(__file__).with_name("emblem.svg"),
    timing_is_estimated=True,
    story="""\
The ILLIAC IV has one program and 64 arithmetic units. A *control unit* reads each instruction once, and all 64
*processing elements* (PEs) obey it together, each on the numbers in its own memory. Today this is called SIMD.

That leaves a programmer three things to think about. A PE cannot branch: it can only be switched off by its *mode bit*
while the others work. A PE cannot see another's memory: words are *routed* round a ring, by steps of 1 and 8. And so
*where* each number is stored decides how many PEs can work at once.

Four such quadrants were planned and one was built. In 1968, before there was hardware to run them, a group at Illinois
was already writing its assembler, its compilers and its applications. Their report for that summer is the source of
these exhibits. It prints no code, so **the instruction set, the languages and every program here are a
reconstruction**: no original deck or binary would run.
""",
    figures={
        "Word": "64 bits, or two 32-bit numbers, in each of 64 PEs",
        "Memory": "2,048 words in each PE, 131,072 in all",
        "Speed": "64 multiplications in 9 clocks, at 16 MHz",
        "Storage": "a disc of 10^9 bits, with a head for every track",
    },
    fidelity=Fidelity(
        documented=(
            "A control unit with accumulators and a 64-word buffer; 64 PEs, whose 2,048 words also hold the program.",
            "Mode bits, indexing in the control unit and again in each PE, and routing by 1 and 8 round a ring.",
            "The kinds of operand, and 9 clocks to multiply and 55 to divide.",
            "At second hand: the registers' names, the look-ahead, the 64-bit format's widths, add and route times.",
            "The cards of a job deck, and the function library's methods and register rules.",
        ),
        reconstructed=(
            "Mnemonics, instruction fields, bit layouts, the queue and the disc's pages are recalled, and unchecked.",
            "The op-code numbers, most times, the rules of rounding and faults, and fixed-point products are our own.",
            "The syntax of ASK, Glypnir, Tranquil and CAT is recalled or our own.",
            "The translators and the loader run on the host.",
            "Requests to the front-end computer, and the object file, are our own.",
            "The library's coefficients and every exhibit's code are ours: the report of 1968 prints none.",
        ),
        left_out=(
            "The other three quadrants, interrupts, instruction parity and the test and maintenance unit.",
            "Whichever of the real machine's more than 260 instructions could not be recalled.",
            "The front end's own processor and the printer's speed.",
            "Glypnir's pointers, and Tranquil's complex numbers, 32-bit precision and GO TO.",
        ),
    ),
    sources=(
        "ILLIAC IV Quarterly Progress Report, July to September 1968, University of Illinois DCS Report 294",
        "Barnes and others, The ILLIAC IV Computer, 1968 (its opening)",
        "Abel and others, TRANQUIL: A Language for an Array Processing Computer, 1969 (its opening)",
        "Burroughs, US patent 3,537,074 (its abstract)",
    ),
    options=(
        Option("clock_mhz", 16.0, "Clock rate: 25 as designed, 16 as specified, about 13 as run", (), 1, 1000),
        GUARDS,
        Option("bounds", True, "Whether the guards include subscripts, ASK's blocks and the control unit's sums"),
    ),
    panel=appearance.PANEL,
    languages=(
        FileKind("ASK", (".ask",), "the assembly language", appearance.ASK),
        FileKind("Glypnir", (".gly",), "ALGOL with variables that have a value in every PE", appearance.GLYPNIR),
        FileKind("Tranquil", (".tql",), "ALGOL with sets of indices, which never mentions a PE", appearance.TRANQUIL),
    ),
    formats=(
        FileKind("job deck", (".job",), "?USER, ?COMPILE, ?DATA, ?EXECUTE and ?END cards round a source"),
        FileKind("object file", (".i4o",), "relocatable modules, as the assembler writes them"),
    ),
)


@hookimpl
def register_machines(register: Callable[[MachineSpec], None]) -> None:
    register(SPEC)
