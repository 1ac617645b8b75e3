"""Finds a loop that has settled only by the luck of its packages' order, as a latch does when both inputs let go.

The loop is settled again, one wire at a time, as if each change ran its whole course before any other began. That is
done with the first waiting wire as the quickest, and then with the last. If either ends otherwise, it is a race.
"""

import functools
import operator
from collections.abc import Sequence

from machines.pe.hardware import levels
from machines.pe.hardware.circuit import AND, OR, XOR, Gate
from machines.pe.hardware.simulator import MOST_ROUNDS, Rounds, Settled, Simulator, races

_OPERATIONS = {AND: operator.and_, OR: operator.or_, XOR: operator.xor}


class Feedback:
    """A loop of packages, with an equation for each of its wires."""

    def __init__(self, simulator: Simulator, loop: levels.PseudoPackage) -> None:
        self.simulator = simulator
        self.wires = simulator.wires_of(loop)
        self.equations = {wire: self._gates_for(wire) for wire in self.wires}
        self.readers: dict[int, list[int]] = {wire: [] for wire in self.wires}
        for wire, gates in self.equations.items():
            for read in {node for gate in gates for node in gate.inputs} & self.readers.keys():
                self.readers[read].append(wire)

    def _gates_for(self, wire: int) -> list[Gate]:
        """Those between the wire and the other wires of its package, in order."""
        circuit = self.simulator.circuit
        needed, gates = {wire}, []
        for gate in reversed(self.simulator.network.gates[circuit.drivers[wire]]):
            if gate.output in needed:
                gates.append(gate)
                needed.update(node for node in gate.inputs if node >= len(circuit.wire_names))
        return gates[::-1]

    @property
    def is_real(self) -> bool:
        """Whether some signal comes back to itself."""
        return len(levels.ascending(self.readers)) < len(self.wires)

    def depends_on_order(self, rounds: Rounds, settled: Settled) -> bool:
        before, found = rounds[0], rounds[-1]
        if before == rounds[1] or races(rounds):
            return False
        outcomes = (self._settle(before, settled, direction) for direction in (1, -1))
        return any(outcome not in (None, found) for outcome in outcomes)

    def _settle(self, before: Sequence[int], settled: Settled, direction: int) -> tuple[int, ...] | None:
        """None if it goes on changing, which proves nothing: a wire that is kept waiting might have stopped it."""
        values = dict(zip(self.wires, before, strict=True))
        waiting = self.wires[::direction]
        changes = 0
        while waiting and changes <= MOST_ROUNDS * len(self.wires):
            wire = waiting.pop()
            value = self._worked_out(wire, values, settled.wires)
            if value != values[wire]:
                values[wire] = value
                waiting += self.readers[wire][::direction]
                changes += 1
        return None if waiting else tuple(values.values())

    def _worked_out(self, wire: int, values: dict[int, int], outside: Sequence[int]) -> int:
        made: dict[int, int] = {}
        for gate in self.equations[wire]:
            terms = (made[n] if n in made else values[n] if n in values else outside[n] for n in gate.inputs)
            value = functools.reduce(_OPERATIONS[gate.kind], terms)
            value ^= self.simulator.every_case if gate.inverted else 0
            made[gate.output] = self.simulator.with_faults(gate.output, value)
        return made[wire]


@functools.lru_cache(4)
def _feedback(simulator: Simulator) -> dict[int, Feedback]:
    loops = enumerate(Feedback(simulator, loop) for loop in simulator.loops)
    return {number: loop for number, loop in loops if loop.is_real}


def settled_by_luck(simulator: Simulator, settled: Settled) -> tuple[int, ...]:
    """The numbers of the loops that did so in this clock."""
    loops = _feedback(simulator).items()
    return tuple(number for number, loop in loops if loop.depends_on_order(settled.loops[number], settled))
