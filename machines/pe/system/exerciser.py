"""The PE exerciser, PEX, which stands in for the control unit. It sets inputs, gives a clock and looks at the result.

One clock is: set the inputs, let every package settle, and then load the flip-flops. So afterwards a flip-flop has its
new value, and any other wire has the value that it settled to before the clock.
"""

import functools
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from machines.pe.hardware import microsteps
from machines.pe.hardware.circuit import ONE, Circuit
from machines.pe.hardware.feedback import settled_by_luck
from machines.pe.hardware.microsteps import BARE_BITS, BINARY, MOST_CASES, TEXT, Item, Microstep, gather, written
from machines.pe.hardware.simulator import MOST_ROUNDS, Rounds, Simulator, races
from machines.pe.languages import circuits
from machines.pe.system.diagnostics import faults
from machines.pe.system.diagnostics.reports import some_of, wrapped
from museum.model import Build, Machine, Memory, Stop, guards, stops

PICOSECONDS = 10**12
SEQUENCE = "sequence"


@functools.lru_cache(4)
def _simulator(circuit: Circuit, cases: int, fault_names: tuple[str, ...]) -> Simulator:
    every_case = (1 << cases) - 1
    return Simulator(circuit, cases, {faults.named(name, circuit): every_case for name in fault_names})


class Exerciser(Machine):
    wiring: ClassVar[tuple[str, ...]] = ("circuit", "microsteps", "simulator", "packing")

    def __init__(self, options: Mapping[str, Any], build: Build) -> None:
        super().__init__(options, build, ticks_per_second=PICOSECONDS)
        self.circuit = circuits.read(build.details.get("circuit") or circuits.breadboard())
        self.microsteps: Sequence[Microstep] = build.details.get("microsteps", ())
        cases = max((step.cases for step in self.microsteps), default=1)
        self.simulator = _simulator(self.circuit, cases, build.details.get("faults", ()))
        count = len(self.circuit.wire_names)
        self.packing = struct.Struct(f"{count}q")
        self.wires = self.add_memory(Memory("wires", count, MOST_CASES, radix=16, doc="A case in each bit of a wire"))
        lines = [step.line for step in self.microsteps]
        self.sequence = self.add_memory(Memory(SEQUENCE, len(lines) + 1, 24, radix=10, doc="Each microstep's line"))
        self.sequence.write(0, lines)
        self.address = 0  # of the next microstep
        self.settled = self.earlier = (0,) * count  # the wires just before the last clock, and the one before it
        self.rounds: tuple[Rounds, ...] = ()  # how each loop settled in the last clock
        self.cases = 1  # in the last clock
        self.clocks = self.races = self.mismatches = 0
        self.lucky: tuple[int, ...] = ()  # the loops that another order of packages would have settled otherwise
        self.racing = False

    @property
    def code_memory(self) -> Memory:
        return self.sequence

    def say(self, *lines: str) -> None:
        self.print("".join(f"{line}\n" for line in lines), "printer")

    def tell(self, *sentences: str) -> None:
        """Words for the operator, in short lines."""
        self.say(*(line for sentence in sentences for line in wrapped(sentence)))

    def value(self, signal: str, case: int = 0) -> int:
        return gather(self.wires.cells, self.circuit.signal(signal), case)

    def put(self, signal: str, values: Sequence[int]) -> None:
        wires, cells = self.circuit.signal(signal), self.wires.cells
        for wire, word in zip(wires, microsteps.spread(values, len(wires), self.simulator.every_case), strict=True):
            cells[wire] = word

    def give_clock(self, step: Microstep) -> None:
        cells = self.wires.cells
        was_on = cells[ONE] != 0  # at first a latch falls either way, and a sound circuit does not mind which
        for wire in self.circuit.inputs:
            cells[wire] = 0
        for setting in step.settings:
            self.put(setting.signal, setting.values)
        settled = self.simulator.settle(cells)
        self.packing.pack_into(cells, 0, *settled.wires)
        for wire, word in zip(self.circuit.flip_flops, settled.stored, strict=True):
            cells[wire] = word
        self.earlier, self.settled, self.rounds = self.settled, settled.wires, settled.loops
        self.lucky = settled_by_luck(self.simulator, settled) if was_on else ()
        self.racing = bool(self.lucky) or any(map(races, settled.loops))
        self.cases = step.cases
        self.clocks += 1
        self.clock.spend(round(self.options["clock_ns"] * 1000))

    def clear(self) -> None:
        self.packing.pack_into(self.wires.cells, 0, *[0] * self.wires.size)

    def report_race(self) -> Stop | None:
        unsettled = [number for number, rounds in enumerate(self.rounds) if races(rounds)]
        loops = (self.simulator.loops[number] for number in unsettled or self.lucky)
        names = some_of([self.circuit.packages[number].name for loop in loops for number in loop.packages])
        self.races += 1
        self.emit("race", packages=names)
        if unsettled:
            trouble = f"did not settle in {MOST_ROUNDS} rounds"
        else:
            trouble = "could settle in more than one way, as a latch does when both its inputs are released at once"
        message = f"Possible race in clock {self.clocks}: {names} {trouble}."
        if self.options["guards"]:
            unguarded = "printed this warning, and gone on with the values of the last round"
            return stops.halted(guards.explain(message, unguarded), outcome="fault")
        self.tell(message)
        return None

    def unmet(self, step: Microstep) -> Iterator[str]:
        """What is not as the step expects."""
        for expected in step.expected:
            width = len(self.circuit.signal(expected.signal))
            for case in range(step.cases):
                found, wanted = self.value(expected.signal, case), expected.in_case(case)
                if found != wanted:
                    which = f" in case {case + 1}" if step.cases > 1 else ""
                    seen = f"{expected.signal} is {written(found, width)}{which}"
                    yield f"{seen}, not {written(wanted, width)}"

    def print_lines(self, lines: Sequence[Sequence[Item]], cases: int) -> None:
        for items in lines:
            for case in range(1 if all(item.style == TEXT for item in items) else cases):
                self.say(" ".join(self._printed(item, case) for item in items))

    def _printed(self, item: Item, case: int) -> str:
        if item.style == TEXT:
            return item.text
        wires = self.circuit.signal(item.text)
        if item.style == BARE_BITS:  # the answer to a vector is taken before the clock, even from a flip-flop
            return written(gather(self.settled, wires, case), len(wires), BINARY)
        return f"{item.text}={written(self.value(item.text, case), len(wires), item.style)}"
