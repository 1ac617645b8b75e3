"""How fast the simulated ILLIAC IV runs against the real one at 16 MHz."""

import time
from collections.abc import Iterator

import museum
from museum.api import LiveRun
from museum.catalogue import Catalogue
from museum.model import File, fastcore
from museum.runner.preparing import prepare

_LOOP = """\
       EXTERNAL PEN;
X:     DATA ({x})64;
Y:     DATA ({y})64;
GO:    {prepare}
       LIT(0) 1,{passes},1;
AGAIN: {body}
       TXLTM(0) ,AGAIN;
       HALT;
       END GO.
"""


def _loop(body: str, passes: int, prepare: str = "LDA X;", x: str = "0.999", y: str = "0.37") -> File:
    return File("loop.ask", _LOOP.format(body=body, passes=passes, prepare=prepare, x=x, y=y).encode())


_SPREAD = "LDA PEN; LEX =4030000000000000:16; NORM; SBRN =31.3; STA Y;"
_PAIRS = ("MODE32; LDA X;", "PAIR(0.99,0.9)", "PAIR(1.3,-7.0)")
WORKLOADS = {
    "floating-point": _loop("MLRN X; ADRN Y;", 1_000_000, _SPREAD),
    "floating-point, 32-bit": _loop("MLRN X; ADRN Y;", 600_000, "MODE32; LDA X;", "PAIR(0.99,0.9)", "PAIR(0.3,-7.0)"),
    "division": _loop("ADRN X; DVRN Y;", 200_000, y="1.7"),
    "division, 32-bit": _loop("ADRN X; DVRN Y;", 100_000, *_PAIRS),
    "sums": _loop("ADRN X; SBRN Y;", 800_000, _SPREAD),
    "sums, not rounded": _loop("ADN X; SBN Y;", 800_000, _SPREAD),
    "sums, 32-bit": _loop("ADRN X; SBRN Y;", 600_000, *_PAIRS),
    "sums, 32-bit, not rounded": _loop("ADN X; SBN Y;", 600_000, *_PAIRS),
    "sums, 32-bit, not normalised": _loop("AD X; SB Y;", 600_000, *_PAIRS),
    "sums, 32-bit, rounded but not normalised": _loop("ADR X; SBR Y;", 600_000, *_PAIRS),
    "maximum": _loop("RTL $A,1; IAL $R; SETE I.AND.E; SETE1 E.AND.E; LDA $R; ENABLEALL;", 400_000, _SPREAD),
    "tests, 32-bit": _loop("ADRN X; IAG Y; SETE I.AND.E; SETE1 G.AND.E1; LDA X; ENABLEALL;", 400_000, *_PAIRS),
    "routing": _loop("RTL $A,8; ADRN $R; RTL $A,-1; SBRN $R; ADRN Y; MLRN X;", 400_000, _SPREAD, x="0.2"),
    "mode and logic": _loop("EOR Y; RTAL 7; ISN; SETE I.AND.E; SETE1 E.AND.E; STA X; ENABLEALL;", 400_000),
    "control unit": _loop("LDL(1) $D0; CADD(1) $C0; CROTL(1) 3; STL(1) $D0;", 2_000_000),
    "Glypnir": File(
        "heat.gly",
        b"BEGIN PE REAL T; T := PEN * PEN; THRU 150000 DO"
        b" IF PEN > 0 AND PEN < 63 THEN T := (RTL(1,,T) + RTR(1,,T)) / 2 END",
    ),
}


def measure(workload: str) -> tuple[float, float]:
    """Machine seconds simulated, and the host's CPU seconds that they took."""
    with fastcore.engine("compiled"):
        run = museum.open(machine="illiac4", files=WORKLOADS[workload])
        run.step(1)  # loads the compiled core
        began = time.process_time()
        report = run.run()
        took = time.process_time() - began
    assert report["status"] == "finished", report["message"]
    return report["metrics"]["machine_seconds"], took


_COUNTING = b"BEGIN CU INTEGER K; PE REAL T; THRU 8000000 DO BEGIN K := K + 1; T := T + 1 END END"


def _history_seconds(name: str) -> tuple[int, float]:
    run = museum.open(machine="illiac4", files=File("count.gly", _COUNTING))
    run.step(50_000_000)
    began = time.process_time()
    return len(run.history(name)), time.process_time() - began


def _exhibit_seconds(exhibit: str) -> float:
    request = prepare(exhibit)
    began = time.process_time()
    assert LiveRun(request, request.build()).run().passed  # and not a build from the cache
    return time.process_time() - began


def figures() -> Iterator[str]:
    """What Tranquil costs, and how long a variable's history takes."""
    yield "| Program | Tranquil's computing clocks | The other's | Ratio |\n|---|---|---|---|"
    for name in ("cholesky", "sor", "kalman"):
        ours, other = (museum.run(f"illiac4-{name}{end}").metrics["computing_clocks"] for end in ("-tranquil", ""))
        yield f"| {name} | {ours:,} | {other:,} | {ours / other:.2f} |"
    for order in ("ANYORDER", ""):
        metrics = museum.run("illiac4-files", order=order).metrics
        yield f"illiac4-files, order={order}: {metrics['machine_seconds']:.2f} s"
    with fastcore.engine("compiled"):
        exhibits = [exhibit.id for exhibit in Catalogue().search(machine="illiac4") if "tranquil" in exhibit.entry.tags]
        seconds, slowest = max((min(_exhibit_seconds(exhibit) for _ in range(3)), exhibit) for exhibit in exhibits)
        yield f"The slowest Tranquil exhibit to compile and run is {slowest}: {seconds:.2f} s"
        for name in ("K", "T[5]"):
            changes, seconds = min(_history_seconds(name) for _ in range(3))
            yield f"The history of {name} over 50 million instructions, {changes:,} changes: {seconds:.2f} s"
