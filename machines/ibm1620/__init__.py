"""The IBM 1620 Model I, with SPS and card FORTRAN."""

from collections.abc import Callable
from pathlib import Path

from machines.ibm1620 import appearance
from museum import hookimpl
from museum.model import Fidelity, FileKind, MachineSpec, Option
from museum.model.guards import GUARDS
from museum.toolchain import colourings

SPEC = MachineSpec(
    id="ibm1620",
    name="IBM 1620",
    maker="IBM",
    year=1959,
    summary="A small decimal computer that looks up its sums in a table, and runs FORTRAN from cards",
    implementation="machines.ibm1620.machine:Ibm1620",
    builds_repeat=True,
    emblem=Path(__file__).with_name("emblem.svg"),
    story="""\
The 1620 counts in decimal, as its users did. Its core holds 20,000 separate digits, and a number is as long as you
care to make it: a *flag* over a digit marks where it ends.

It has no adder. To add two digits the processor uses them as an address, and fetches the answer from a table that the
program itself has put in core. Multiplication has a second table. Load different tables, and it does different sums.

There is no operating system either. You put a deck in the reader and press LOAD; the machine reads one card and obeys
it, and that card must read the next. A FORTRAN object deck therefore carries everything with it: loaders, both tables,
and the routines for floating point and FORMAT.
""",
    figures={
        "Word": "decimal digits, in fields of any length",
        "Memory": "20,000 to 60,000 digits",
        "Speed": "560 µs to add five digits",
        "Storage": "punched cards and paper tape",
    },
    fidelity=Fidelity(
        documented=(
            "The Model I's instructions, with divide, indirect addressing and the edit instructions, and their times.",
            "Automatic floating point, the 1311 disc and the 1443 printer, with their codes and times.",
            "Arithmetic through the tables in core, check stops, character codes and the speeds of the devices.",
            "The sections and card numbers of the FORTRAN compiler, subroutine and object decks.",
            "The values, FORMAT texts and error numbers E1 to E8, F7 and F8 of IBM's FORTRAN run-time routines.",
        ),
        reconstructed=(
            "The SPS assembler and the usual FORTRAN compiler are ours and run on the host; they punch 1620 code.",
            "The compiler deck is ours too, written in SPS to IBM's plan. No deck of IBM's own compiler was found.",
            "Its first message, error numbers 1 to 4, switches 1, 2 and 4, and its two listings are unconfirmed.",
            "The loaders and the FORTRAN run-time routines are ours, written in SPS to behave as IBM's do.",
            "The list of statements, the word that STOP types, and run-time errors E9 and F1 to F6 are unconfirmed.",
            "80 µs for an indirect address, and a tenth of a second for a carriage return or a tab, are estimates.",
            "So are the way that a seek's time grows with its distance, and the speed of the printer's carriage.",
        ),
        left_out=(
            "The Model II, the plotter, and any disc drive but the first.",
            "Parity, card jams, and the limit of 1,200 cards in a hopper.",
            "IBM's pre-compiler, and its paper tape and printer versions of FORTRAN.",
        ),
    ),
    sources=(
        "IBM 1620 FORTRAN (with FORMAT) manual, C26-5619: the make-up of the decks",
        "IBM 1620 Model 1 Reference Card, X26-5743-2: codes and times",
        "Open SIMH's 1620 simulator, as a record of the hardware's behaviour",
        "An IBM FORTRAN object deck of February 1962 (tic3d), and IBM's diagnostics CU01 and CU03",
    ),
    options=(
        Option("core", 20_000, "Digits of core", choices=(20_000, 40_000, 60_000)),
        Option("subroutines", "included", "Whether FORTRAN's are in the object deck", choices=("included", "separate")),
        Option("compiler", "host", "FORTRAN's: on the host, or a deck that runs on the 1620", choices=("host", "deck")),
        GUARDS,
        Option("floating", False, "Automatic floating point"),
        Option("disc", False, "A 1311 disc drive"),
        Option("printer", False, "A 1443 printer"),
    ),
    panel=appearance.PANEL,
    languages=(
        FileKind("FORTRAN", (".f", ".for"), "1620 FORTRAN with FORMAT", colourings.FORTRAN),
        FileKind("SPS", (".sps",), "the Symbolic Programming System, the 1620's assembly language", appearance.SPS),
    ),
    formats=(
        FileKind("text deck", (".txt", ".card"), "one card a line, in SIMH's convention"),
        FileKind("card images", (".crd",), "the holes of each column, as bitsavers keeps them"),
        FileKind("core image", (".cmem",), "addresses and digits, started at 00000"),
        FileKind("paper tape", (".pt",), "a byte to each frame"),
        FileKind("disc pack", (".pack",), "retro-1620's image of a 1316 pack, started as Monitor I"),
    ),
    containers=(FileKind("zip archive", (".zip",), "disc packs, as they are published"),),
    original_lists=(Path(__file__).with_name("originals.csv"),),
)


@hookimpl
def register_machines(register: Callable[[MachineSpec], None]) -> None:
    register(SPEC)
