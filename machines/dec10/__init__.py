"""The DECsystem-10: one TOPS-10 job on a KI10, with MACRO-10, LINK, SIMULA and FORTRAN."""

from collections.abc import Callable
from pathlib import Path

from machines.dec10 import appearance
from machines.dec10.originals import ORIGINALS
from museum import hookimpl
from museum.model import Fidelity, FileKind, MachineSpec, Option
from museum.model.guards import GUARDS
from museum.toolchain import colourings

SPEC = MachineSpec(
    id="dec10",
    name="DECsystem-10",
    maker="Digital Equipment Corporation",
    year=1972,
    summary="A 36-bit time-sharing computer, on which a job swaps its shared code to keep its bill down",
    implementation="machines.dec10.machine:Dec10",
    builds_repeat=True,
    emblem=Path(__file__).with_name("emblem.svg"),
    timing_is_estimated=True,
    story="""\
Many people used a DECsystem-10 at once, each at a terminal and each with a *job*. A job has two segments of core.
The low one is its own. The high one holds code that cannot be written on, so every job that runs the same compiler
can share one copy.

Core was scarce, and users paid for it by the page and the second. Large programs were therefore cut into several high
segments that replace each other, and asked for more core only as they needed it. The SIMULA system written for the
Stockholm Data Centre in 1974 and 1975 did both, and timed its garbage collections to keep the bill small.

Here you have one job to yourself. Your files are on its disc, and the monitor's dot is waiting: run the machine with no
files and type `HELP`.
""",
    figures={
        "Word": "36 bits",
        "Memory": "256K words for a job, in pages of 512",
        "Speed": "about 1.5 µs to add",
        "Storage": "disc files, in blocks of 128 words",
    },
    fidelity=Fidelity(
        documented=(
            "The KI10's user-mode instructions and flags, with single and double floating point.",
            "The numbers and arguments of the TOPS-10 monitor calls, the job data area, and the EXE and REL formats.",
            "4 ms for a CORE call, and the accounting formula behind the metric `cost`.",
        ),
        reconstructed=(
            "All instruction times are approximate: no KI10 timing table was found.",
            "These are estimates: 100 µs for a monitor call, 250 µs for a disc block, 10 ms for GETSEG and 20 ms for a "
            "page fault.",
            "The monitor, its batch system, the compilers, MACRO-10 and LINK are ours, and run on the host.",
            "The job is always number 7, in the directory [10,100], on 2 March 1978.",
        ),
        left_out=(
            "Executive mode, interrupts, I/O instructions, other jobs and waiting for the disc.",
            "Tapes, sub-directories and file protection; and MACRO's and LINK's program sections and overlays.",
        ),
    ),
    sources=(
        "DECsystem-10 SIMULA Technical Documentation, chapter I (DECUS tape 10-LIB-5)",
        "DEC's sources of LINK, and its instruction diagnostics for the KA10 and the KS10",
        "Richard Cornwell's KI10 simulator, as a record of the hardware's behaviour",
    ),
    options=(
        Option(
            "command",
            "execute",
            "What to do with the files: run them, start them in their language's debugger, or wait at the monitor",
            choices=("execute", "debug", "monitor"),
        ),
        Option("system", "ours", "Whose SIMULA; the original needs its media", choices=("ours", "original")),
        Option("link", "ours", "Whose LINK; the original needs its media", choices=("ours", "original")),
        Option("core", 512, "The most pages of 512 words that the job may have", minimum=1, maximum=512),
        Option(
            "real_core", 512, "The most of them that are in core at once; the rest are paged", minimum=8, maximum=512
        ),
        Option("hour", 9, "The hour of the day at which the job logs in", minimum=0, maximum=23),
        Option(
            "dialect",
            "auto",
            "SIMULA as DEC-10 had it, the standard of 1986, or the first of these that the program is written in",
            choices=("auto", "dec10", "standard"),
        ),
        Option(
            "rts",
            "swapping",
            "SIMULA's run-time system: two high segments that swap, or all of it loaded with the program",
            choices=("swapping", "single"),
        ),
        Option(
            "gc",
            "cost",
            "When SIMULA collects garbage: for the least cost, the same but blind to paging, at a fixed limit, "
            "at twice the live data, or always",
            choices=("cost", "blind", "fixed", "double", "always"),
        ),
        Option("pool", 4, "The limit of SIMULA's pool, in pages, with gc=fixed", minimum=1, maximum=480),
        GUARDS,
    ),
    languages=(
        FileKind("MACRO-10", (".mac",), "the assembly language", appearance.MACRO),
        FileKind("SIMULA", (".sim", ".cim"), "SIMULA 67", appearance.SIMULA),
        FileKind("FORTRAN", (".for", ".f"), "FORTRAN IV, with much of DEC's dialect", colourings.FORTRAN),
        FileKind("batch job", (".job",), "a deck of cards, from $JOB to $EOJ"),
    ),
    formats=(
        FileKind("relocatable binary", (".rel",), "modules for LINK"),
        FileKind("core image", (".exe", ".sav"), "a saved program"),
    ),
    originals=ORIGINALS,
    original_lists=(Path(__file__).with_name("originals.csv"),),
)


@hookimpl
def register_machines(register: Callable[[MachineSpec], None]) -> None:
    register(SPEC)
