"""The breadboard PE as the museum sees it: its registers, metrics, events, views and report. A step is one clock."""

from collections.abc import Mapping
from typing import Any

from machines.pe import building, inspection, views
from machines.pe.hardware.microsteps import Setting
from machines.pe.languages import circuits
from machines.pe.system.diagnostics import delays, reports
from machines.pe.system.diagnostics.plan import Plan
from machines.pe.system.exerciser import Exerciser
from machines.pe.system.hunt import Hunt, Typewriter
from machines.pe.system.procedures import Procedure, Straight, Testing, TreeWalk
from museum.model import (
    Build,
    EventKind,
    File,
    Inspection,
    Job,
    Key,
    Keyboard,
    Metric,
    MuseumError,
    Register,
    Stop,
    ViewSpec,
)
from museum.model.views import View


def _bus(name: str) -> property:
    """A register of the PE, in the first case. In a circuit that has no such signal it is 0."""

    def read(machine: Exerciser) -> int:
        return machine.value(name) if name in machine.circuit.buses else 0

    def write(machine: Exerciser, value: int) -> None:
        wires = machine.circuit.buses.get(name, ())
        if not wires or value >> len(wires) or not set(wires) <= set(machine.circuit.flip_flops):
            raise MuseumError(f"This circuit has no register {name} to hold that.")
        machine.put(name, [value])

    return property(read, write)


class BreadboardPE(Exerciser):
    radix = 10
    rga, rgb, rgr, rgs, rgx, f = map(_bus, ("RGA", "RGB", "RGR", "RGS", "RGX", "F"))
    registers = (
        Register("STEP", "address", 17, "The exerciser's next microstep"),
        Register("RGA", "rga", 64, "The accumulator", radix=16),
        Register("RGB", "rgb", 64, "The second operand, and the multiplier", radix=16),
        Register("RGR", "rgr", 64, "The routing register; in a multiply, three times RGA", on_panel=False, radix=16),
        Register("RGS", "rgs", 64, "The scratch register", on_panel=False, radix=16),
        Register("RGX", "rgx", 16, "The index", radix=16),
        Register("F", "f", 1, "The last product needed more than 48 bits"),
        Register("RACE", "racing", 1, "A loop raced in the last clock"),
        Register("FAIL", "procedure.failed", 1, "The latest test has had a wrong response"),
    )
    keys = (Key("start", "resume", "Set the exerciser going"),)
    keyboard = Keyboard("typewriter")
    metrics = (
        Metric("clocks", "clocks", "Clocks given to the circuit"),
        Metric("packages", "circuit.packages.__len__", "Packages in the circuit"),
        Metric("levels", "level_count", "Levels, with each loop as one pseudo-package"),
        Metric("loops", "simulator.loops.__len__", "Sets of looped packages"),
        Metric("races", "races", "Clocks in which a loop did not settle, or could have settled otherwise"),
        Metric("mismatches", "mismatches", "Responses that were not as expected"),
        Metric("tests_applied", "procedure.results.__len__", "Tests that have been applied"),
        Metric("tests", "test_count", "Tests that were graded"),
        Metric("faults", "fault_count", "Classes of stuck-at fault that they were graded on"),
        Metric("fault_coverage", "fault_coverage", "The share of those that they find, from 0 to 1"),
        Metric("longest_path_ns", "longest_path_ns", "The longest path to a flip-flop or an output"),
        Metric("slow_paths", "slow_paths", "Flip-flops and outputs with a path too long for the clock"),
    )
    event_kinds = (
        EventKind("race", "A loop has not settled in thirty rounds, or could have settled otherwise"),
        EventKind("mismatch", "A response is not as expected"),
        EventKind("test", "A test has passed or failed"),
        EventKind("located", "The fault has been located"),
    )
    views = (
        ViewSpec("signals", "signals_view", "The signals", saved=True),
        ViewSpec("levels", "levels_view", "The packages by level", saved=True),
        ViewSpec("circuit", "circuit_view", "The packages and their arcs"),
        ViewSpec("rounds", "rounds_view", "How a loop settles"),
        ViewSpec("tree", "tree_view", "The test tree", saved=True),
        ViewSpec("tests", "tests_view", "The tests"),
        ViewSpec("delays", "delays_view", "The longest paths"),
    )
    wiring = ("plan",)

    def __init__(self, options: Mapping[str, Any], build: Build) -> None:
        super().__init__(options, build)
        typewriter = Typewriter(self)
        grading = build.details.get("grading")
        self.plan = Plan(self.circuit, self.microsteps, grading) if grading else None
        self.procedure: Procedure
        if self.plan is None:
            self.procedure = Straight(self)
        elif build.details["task"] == "hunt":
            self.procedure = Hunt(self, self.plan, typewriter)
        else:
            self.procedure = TreeWalk(self, self.plan)

    @classmethod
    def build(cls, job: Job) -> Build:
        return building.build(job)

    @classmethod
    def inspect(cls, file: File) -> Inspection | None:
        return inspection.inspect(file)

    def step(self) -> Stop | None:
        return self.procedure.step()

    def disassemble(self, address: int) -> tuple[str, int]:
        self.sequence.index(address)
        if address == len(self.microsteps):
            return "(end)", address + 1

        def text(setting: Setting) -> str:
            if setting.values == (1,) and len(self.circuit.signal(setting.signal)) == 1:
                return setting.signal
            values = ", ".join(f"0x{value:X}" for value in setting.values)
            return f"{setting.signal}=" + (f"({values})" if len(setting.values) > 1 else values)

        return ("CLOCK " + ", ".join(map(text, self.microsteps[address].settings))).rstrip(), address + 1

    def details(self) -> dict[str, Any]:
        procedure = self.procedure
        if not isinstance(procedure, Testing):
            return {}
        return {
            "applied": [[procedure.plan.names[test], passed] for test, passed in procedure.results],
            "located": list(procedure.located),
            "suspects": procedure.plan.fault_names(procedure.suspects) if procedure.located else [],
        }

    def timed_subject(self) -> str:
        if self.program.details.get("circuit") in (None, circuits.breadboard()):
            return ""
        return f"The circuit {self.circuit.name}, with a clock of {self.options['clock_ns']:g} ns,"

    def products(self) -> list[File]:
        return [reports.level_file(self.simulator), *(reports.tree_files(self.plan) if self.plan else ())]

    @property
    def delay_check(self) -> delays.DelayCheck:
        return delays.check(self.circuit, self.options["wire_ns"])

    def level_count(self) -> int:
        return max((pseudo.level for pseudo in self.simulator.order), default=0)

    def test_count(self) -> int:
        return len(self.plan.tests) if self.plan else 0

    def fault_count(self) -> int:
        return self.plan.fault_count if self.plan else 0

    def fault_coverage(self) -> float:
        return self.plan.coverage if self.plan else 0.0

    def longest_path_ns(self) -> float:
        return max((path.nanoseconds for path in self.delay_check.paths), default=0.0)

    def slow_paths(self) -> int:
        return len(self.delay_check.too_long(self.options["clock_ns"]))

    def signals_view(self) -> View:
        return views.signals(self, self.procedure)

    def levels_view(self) -> View | None:
        return views.levels(self, self.procedure)

    def circuit_view(self) -> View | None:
        return views.circuit(self, self.procedure)

    def rounds_view(self) -> View | None:
        return views.rounds(self)

    def tree_view(self) -> View | None:
        return views.tree(self.procedure)

    def tests_view(self) -> View | None:
        return views.tests(self.procedure)

    def delays_view(self) -> View | None:
        return views.delays(self.delay_check, self.options["clock_ns"])
