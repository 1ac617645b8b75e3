"""The 1620's instruction rate beside that of Debian's `i1620`, on the same decks."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import museum
from benchmarks import simh
from machines.ibm1620.formats.tapes import MOST_FRAMES, write_tape
from museum.model import File, operator

STEPS = 5_000_000
WORKLOADS = {
    "counting loop": File(
        "count.sps",
        b"""\
GO TFM N,0
LOOP AM N,1,10
 TF M,N
 CM N,50000
 BNE LOOP
 B GO
N DS 5
M DS 5
""",
    ),
    "multiply and divide": File(
        "divide.sps",
        b"""\
GO M A,B
 TF C,99
 LD 99,C
 D 91,B
 TF A,91
 SF A-7
 B GO
 DS 8
A DC 8,31415926
B DC 8,27182818
C DS 16
""",
    ),
    "indirect addresses and editing": File(
        "edit.sps",
        b"""\
GO TFM PTR,TABLE
LOOP TF N,-PTR
 MF SIGN,N
 TNF TEXT,N
 TNS TEXT,N
 MF N,SIGN
 TF -PTR,N
 AM PTR,5,10
 CM PTR,TABLE+20
 BL LOOP
 B GO
TABLE DC 5,31415
 DC 5,-27182
 DC 5,14142
 DC 5,-17320
PTR DS 5
N DS 5
SIGN DS 1
 DAS 4
TEXT DAS 1
""",
    ),
    "FORTRAN arithmetic": File(
        "series.f",
        b"""\
      DIMENSION A(100)
    1 S=0.
      DO 2 I=1,100
      X=I
      A(I)=1./(X*X)
    2 S=S+A(I)
      GO TO 1
      END
""",
    ),
}


class Equipment(NamedTuple):
    """A workload for a 1620 with more than the usual equipment, or for one of its devices."""

    source: str
    steps: int
    option: str  # that gives our machine the equipment, if it needs one
    commands: str  # that give it to SIMH


# The sum of 1/(n*n) again. SIMH's Model I has no TFL, so each number is moved as two fields.
_SERIES = """\
GO TF S,ZERO
 TF S-2,ZERO-2
 TF X,ZERO
 TF X-2,ZERO-2
 TFM N,0,9
LOOP FADD X,ONE
 TF Y,X
 TF Y-2,X-2
 FMUL Y,X
 TF T,ONE
 TF T-2,ONE-2
 FDIV T,Y
 FADD S,T
 AM N,1,10
 CM N,100,9
 BNE LOOP
 B GO
 DC 8,0
ZERO DC 2,-99
 DC 8,10000000
ONE DC 2,1
N DS 3
S DS 10
X DS 10
Y DS 10
T DS 10
"""
# These do nothing but move ten sectors, or a record of 80 characters, again and again.
_DISC = """\
GO SK FIELD
 WDN FIELD
 CDN FIELD
 RDN FIELD
 B GO
FIELD DDA ,1,200,10,10000
"""
_RECORD = """\
GO {} LINE
 B GO
LINE DAC 40,THE QUICK BROWN FOX JUMPS OVER A DOG AND
 DAC 41, THEN DOES IT ALL AGAIN, 1620 TIMES OVER@
"""
_RECORD_STEPS = 8000
EQUIPMENT = {
    "automatic floating point": Equipment(_SERIES, STEPS // 8, "floating", "set cpu fp"),
    "1311 disc": Equipment(_DISC, 20_000, "disc", "attach dp0 pack"),
    "1443 printer": Equipment(_RECORD.format("PRA"), _RECORD_STEPS, "printer", "attach lpt paper"),
    "punching tape": Equipment(_RECORD.format("WAPT"), _RECORD_STEPS, "", "attach ptp punched"),
    "reading tape": Equipment(_RECORD.format("RAPT"), _RECORD_STEPS, "", "attach ptr tape.pt"),
}

# Every guard has work to do in this one.
GUARDED = File(
    "matrices.f",
    b"""\
      DIMENSION K(10,10),A(10,10)
    1 DO 2 J=1,10
      DO 2 I=1,10
      K(I,J)=I*J+1
    2 A(I,J)=K(I,J)
      DO 3 J=2,10
      DO 3 I=1,10
      N=A(I,J-1)
      IF (K(I,J)-N) 3,3,4
    4 A(I,J)=A(I,J)+A(I,J-1)
    3 CONTINUE
      GO TO 1
      END
""",
)


def figures() -> Iterator[str]:
    """The further equipment, what the guards cost, and how long the compiler deck takes."""
    yield "| Workload | Ours, million/s | SIMH, million/s | Ratio |\n|---|---|---|---|"
    for name in EQUIPMENT:
        ours, theirs = measure_equipment(name)
        yield f"| {name} | {ours / 1e6:.3g} | {theirs / 1e6:.3g} | {ours / theirs:.2g} |"
    yield "\n| 1620 FORTRAN | Host time with guards, over that without |\n|---|---|"
    for name, source in (("arithmetic", WORKLOADS["FORTRAN arithmetic"]), ("integers and matrices", GUARDED)):
        runs = [museum.open(machine="ibm1620", files=source, guards=guards) for guards in (True, False)]
        for run in runs:
            run.step(simh.PRELUDE)
        rounds = [[simh._our_seconds(run.machine, STEPS) for run in runs] for _ in range(simh.ROUNDS)]
        guarded, bare = (min(seconds) for seconds in zip(*rounds, strict=True))
        yield f"| {name} | {guarded / bare:.2f} |"
    yield f"| nothing but reading cards of eight numbers | {_reading_seconds(True) / _reading_seconds(False):.1f} |"
    rounds_of_the_deck = [_compile_on_the_machine() for _ in range(4)][1:]  # the first fills the caches
    host, machine = min(rounds_of_the_deck)
    yield f"\n100 statements through the compiler deck: {host:.2f} s, for {machine:.0f} s of the 1620's time."


def _reading_seconds(guards: bool) -> float:
    """Each card is looked at by the host, which is slow beside the instructions that read it."""
    source = b"    1 READ 2,A,B,C,D,I,J,K,L\n    2 FORMAT(F9.2,F9.2,F9.2,F9.2,I5,I5,I5,I5)\n      GO TO 1\n      END"
    data = File("numbers.dat", (b"    12.50" * 4 + b"  123" * 4 + b"\n") * 3000)
    reports = (museum.run(machine="ibm1620", files=File("read.f", source), data=data, guards=guards) for _ in range(3))
    return float(min(report["metrics"]["host_seconds"] for report in reports))


def _compile_on_the_machine() -> tuple[float, float]:
    """The processor time of a whole `museum run`, and the machine's time."""
    statements = ["DIMENSION V(20)", "X=1.", "I=3", "V(3)=2."]
    for n in range(1, 25):
        statements += [f"{n} A{n}=SQRT(X*{n}.5+V(I))", f"V(I+1)=SIN(A{n})/(X+A{n})"]
        statements += [f"IF (A{n}) {n},{n},{n + 100}", f"{n + 100} X=X+1."]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "hundred.f")
        source.write_text("".join(f"      {statement}\n" for statement in [*statements, "END"]))
        command = [sys.executable, "-m", "museum", "run", "--machine", "ibm1620", "--set", "compiler=deck", "--json"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        report = json.loads(subprocess.run([*command, source], capture_output=True, check=True).stdout)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, report["metrics"]["machine_seconds"]


def measure(workload: str) -> tuple[float, float]:
    run = museum.open(machine="ibm1620", files=WORKLOADS[workload])
    steps = STEPS // 8 if workload == "multiply and divide" else STEPS
    return simh.rates(
        run, steps, "i1620", "attach cdr deck.txt\nboot cdr", {"deck.txt": run.machine.program.product.data}
    )


def measure_equipment(workload: str) -> tuple[float, float]:
    source, steps, option, commands = EQUIPMENT[workload]
    options: dict[str, Any] = {option: True} if option else {}
    run = museum.open(machine="ibm1620", files=File("equipment.sps", source.encode()), **options)
    files = {"deck.txt": run.machine.program.product.data}
    if "tape.pt" in commands:
        tape = write_tape("tape.pt", ["0123456789" * 8] * (MOST_FRAMES // 81))
        run.machine.operate(operator.Mount("tape-reader", tape))
        files[tape.name] = tape.data
    return simh.rates(run, steps, "i1620", f"{commands}\nattach cdr deck.txt\nboot cdr", files)
