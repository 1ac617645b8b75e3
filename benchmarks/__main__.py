"""Prints the figures of docs/performance.md: `python -m benchmarks [SECTION...]`. It needs Linux and Debian's simh."""

import sys
from collections.abc import Iterator

import museum
from benchmarks import browser, dec10, gallery, ibm1620, illiac4, marking, pdp11, pe, simula, startup, tws, ural14d
from museum.catalogue import Catalogue
from museum.model import fastcore

EXHIBITS = ("ibm1620-table", "pdp11-dif11", "illiac4-adi", "dec10-queue", "ural14d-plan")


def _row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def _heading(*cells: str) -> str:
    return _row(*cells) + "\n" + "|---" * len(cells) + "|"


def simh() -> Iterator[str]:
    yield _heading("Machine", "Workload", "Ours, million/s", "SIMH, million/s", "Ratio")
    for module in (ibm1620, pdp11, dec10):
        for workload in module.WORKLOADS:
            ours, theirs = module.measure(workload)
            name = module.__name__.rpartition(".")[2]
            yield _row(name, workload, f"{ours / 1e6:.1f}", f"{theirs / 1e6:.1f}", f"{ours / theirs:.1f}")


def real() -> Iterator[str]:
    yield _heading("Exhibit", "Machine time, s", "Host time, s", "Times its real pace")
    catalogue = Catalogue()
    for exhibit in EXHIBITS:
        with fastcore.engine("compiled"):
            runs = [museum.run(exhibit, catalogue=catalogue).metrics for _ in range(3)]
        machine, host = runs[0]["machine_seconds"], min(run["host_seconds"] for run in runs)
        yield _row(exhibit, f"{machine:.3g}", f"{host:.2g}", f"{machine / host:,.1f}")
    yield "\n" + _heading("ILLIAC IV loop", "Times its real pace at 16 MHz")
    for workload in illiac4.WORKLOADS:
        rounds = (illiac4.measure(workload) for _ in range(3))
        yield _row(workload, f"{max(machine / host for machine, host in rounds):.1f}")
    yield "\n" + _heading("Ural-14D job", "Programs", "Host time, s")
    for workload in ural14d.WORKLOADS:
        programs, seconds = min(ural14d.measure(workload) for _ in range(3))
        yield _row(workload, f"{programs:,}", f"{seconds:.2g}")


SECTIONS = {
    "simh": simh,
    "real": real,
    "start": startup.figures,
    "ibm1620": ibm1620.figures,
    "pdp11": pdp11.figures,
    "illiac4": illiac4.figures,
    "tws": tws.figures,
    "pe": pe.figures,
    "simula": simula.figures,
    "browser": browser.figures,
    "gallery": gallery.figures,
    "marking": marking.figures,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"There is no section {min(unknown)}; the sections are {', '.join(SECTIONS)}.")
    for section in sys.argv[1:] or SECTIONS:
        for line in SECTIONS[section]():
            print(line, flush=True)
        print()
