"""The DEC PDP-11/20, with PAL-11, FORTRAN IV and disc overlays."""

from collections.abc import Callable
from pathlib import Path

from machines.pdp11 import appearance
from machines.pdp11.formats import suffixes
from museum import hookimpl
from museum.model import Fidelity, FileKind, MachineSpec, Option
from museum.model.guards import GUARDS
from museum.toolchain import colourings

SPEC = MachineSpec(
    id="pdp11",
    name="PDP-11/20",
    maker="Digital Equipment Corporation",
    year=1970,
    summary="A minicomputer that runs programs larger than its core by fetching them from disc, a piece at a time",
    implementation="machines.pdp11.machine:Pdp11",
    builds_repeat=True,
    emblem=Path(__file__).with_name("emblem.svg"),
    timing_is_estimated=True,
    story="""\
The first PDP-11 was small enough for one department to own. Processor, core and devices all hang on one bus, and a
device's registers are just addresses: the instruction that moves a word also starts the disc or prints a letter.

It cannot multiply without an extra box, and it has no floating point at all. Its FORTRAN therefore compiles to
*threaded code*, a list of the addresses of library routines, which is slow but very compact.

Even so, a serious numerical program would not fit. In 1973 Roy Leonard Brown, at the University of Illinois, cut
Gear's solver for stiff differential equations into *overlays* that take turns in one patch of core. It worked, and the
price was paid in turns of the disc. Here you can measure that price.
""",
    figures={
        "Word": "16 bits, addressed by the byte",
        "Memory": "4K to 28K words of core",
        "Speed": "2.3 µs to add two registers",
        "Storage": "a 256K-word fixed-head disc, a cartridge disc, paper tape and cards",
    },
    fidelity=Fidelity(
        documented=(
            "The 11/20's instructions, traps and quirks, checked by DEC's own instruction and trap tests.",
            "The KE11-A, including what a failed division leaves behind, checked by DEC's two diagnostics for it.",
            "The devices' registers and vectors, the absolute loader's tapes, and the RF11's speed.",
            "The F and D floating formats, the conventions of threaded code, and calls through R5.",
            "The layout of a DOS directory, and Brown's partition of DIF11 with its COMMON and its JLNK transfers.",
        ),
        reconstructed=(
            "The assembler, linker and compiler are ours and run on the host; what they make is PDP-11 code.",
            "The FORTRAN library is ours, in PAL-11. It rounds correctly; DEC's was sometimes out in the last bit.",
            "DOS is a stand-in: a small monitor of our own. What DEC's remembered between look-ups is unknown.",
            "DIF11 is written afresh from the thesis and descendants of Gear's DIFSUB. Cards and printout are ours.",
            "LINK reads an overlay in one transfer, and directory blocks are well spaced: the best case for DEC's way.",
            "Most base instruction times, and the speeds of the devices other than the RF11, are unconfirmed.",
            "Blanks after a number on a card are ignored and those inside it refused, unless blanks=zero is set.",
            "The partitioner is ours. It follows the advice of Brown's chapters 4 and 5, with a loader of its own.",
            "The layout of records in data files is ours, and so are the library's ASSIGN, CLOSE and RAN.",
            "The guards are the museum's own. Keeping overlays' locals in core and whole words in INTEGERs is theirs.",
        ),
        left_out=(
            "NAMELIST, formatted direct access, and DOS's keyboard commands.",
            "DECtape, power failure, parity, and any traffic on the DC11's lines.",
        ),
    ),
    sources=(
        "R. L. Brown, Numerical Systems on a Minicomputer, UIUCDCS-R-73-555, University of Illinois, 1973",
        "SIMH's PDP-11 simulator and Angelo Papenhoff's KA11 and KE11 models, as records of the hardware's behaviour",
        "DEC's diagnostics MAINDEC-11-D0AA to D0NC, ZKEB and ZKEC",
    ),
    options=(
        Option("core", 16, "Core, in units of 1,024 words", choices=(4, 8, 12, 16, 20, 24, 28)),
        Option(
            "overlays",
            "link",
            "How overlays are loaded: as DEC's LINK did, by Brown's CONCTM, looking each up only once, only when it "
            "is not in core already, or not at all",
            choices=("link", "conctm", "cached", "checked", "none"),
        ),
        Option(
            "partition",
            "needed",
            "Cut a FORTRAN program into overlays: if it is too large and has no description, in any case, or never",
            choices=("needed", "auto", "off"),
        ),
        Option("spare", 0, "Words of core that the partitioner must leave free", minimum=0, maximum=27_000),
        Option("bootstrap", False, "A short PAL-11 program is punched for the bootstrap and comes through the reader"),
        Option("capitals", False, "The Teletype sends capitals for lower-case keys, as a Model 33 did"),
        Option("integers", 16, "Bits in an INTEGER. A program that declares INTEGER*4 has 32 anyway", choices=(16, 32)),
        Option(
            "blanks",
            "ignored",
            "Blanks after a number on a card or in a file are ignored, or count as zeros, by the rule of 1966",
            choices=("ignored", "zero"),
        ),
        Option(
            "dc11",
            "needed",
            "Eight idle DC11 lines at 174000. They are needed by UNIX, and so come with an RF11 disc that is not ours",
            choices=("needed", "fitted", "absent"),
        ),
        GUARDS,
    ),
    panel=appearance.PANEL,
    languages=(
        FileKind("FORTRAN IV", suffixes.FORTRAN, "compiled to threaded code", colourings.FORTRAN),
        FileKind("PAL-11", suffixes.PAL, "assembly language; .stb is a saved symbol table", appearance.PAL),
        FileKind("overlay description", suffixes.OVERLAYS, "a line for each overlay, naming its subroutines"),
    ),
    formats=(
        FileKind("paper tape", suffixes.TAPES, "in the absolute loader's format"),
        FileKind("disc image", suffixes.DISCS, "an RF11 or RK11 disc in SIMH's layout"),
        FileKind("data file", suffixes.DATA, "put on the disc, where a FORTRAN program reads it by name"),
    ),
    containers=(
        FileKind("PCjs tape", (".json",), "a tape as a list of numbers"),
        FileKind("XXDP disc", (".dsk",), "a disc of DEC's diagnostics"),
    ),
    original_lists=(Path(__file__).with_name("originals.csv"),),
)


@hookimpl
def register_machines(register: Callable[[MachineSpec], None]) -> None:
    register(SPEC)
