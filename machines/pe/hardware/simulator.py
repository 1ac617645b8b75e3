"""Generates the simulator's body from the wire list, as the report's programs generated it in ALGOL.

The body is one Python function, with the packages' equations in the order of their levels and a program loop round
each set of looped packages. A value is an integer that holds one case in each bit, so one `&` is a gate in every case.

Nothing that a user wrote reaches the generated text. It is made of fixed words, three operators and node numbers.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from machines.pe.hardware import levels
from machines.pe.hardware.circuit import AND, ONE, OR, XOR, ZERO, Circuit
from machines.pe.hardware.network import Fault, Network

MOST_ROUNDS = 30  # then "a message will be printed out to indicate a possible race condition"
_OPERATORS = {AND: " & ", OR: " | ", XOR: " ^ "}
# Python's compiler recurses on each term and bracket, so a statement is kept short.
_TERMS_IN_A_LINE = 16
_LONGEST_TERM = 80

Rounds = tuple[tuple[int, ...], ...]  # a loop's wires before its first round, and after each


class Settled(NamedTuple):
    wires: tuple[int, ...]  # just before the clock
    stored: tuple[int, ...]  # what the clock puts into each flip-flop
    loops: tuple[Rounds, ...]


def races(rounds: Rounds) -> bool:
    return rounds[-1] != rounds[-2]


class Simulator:
    """`faults` gives, for each fault, the cases that have it."""

    def __init__(self, circuit: Circuit, cases: int = 1, faults: Mapping[Fault, int] | None = None) -> None:
        faults = faults or {}
        self.circuit = circuit
        self.every_case = (1 << cases) - 1
        self.network = Network(circuit, {fault.site for fault in faults})
        self.arcs = levels.arc_list(circuit)
        self.order = levels.assign_levels(self.arcs)
        self.loops = [pseudo for pseudo in self.order if pseudo.looped]
        self._masks: list[int] = []
        self._sticking: dict[int, list[str]] = {}  # for a node, the operations that put its faults in
        self._faults_at: dict[int, list[tuple[int, int]]] = {}  # and those faults' values and cases
        for fault, having in faults.items():
            self._faults_at.setdefault(self.network.node(fault.site), []).append((fault.stuck_at, having))
            operation = f"{'|' if fault.stuck_at else '&'} masks[{len(self._masks):d}]"
            self._masks.append(having if fault.stuck_at else self.every_case ^ having)
            self._sticking.setdefault(self.network.node(fault.site), []).append(operation)
        self._body = self._compile()

    def settle(self, wires: Sequence[int]) -> Settled:
        """Of the wires as they stand, only the inputs, the flip-flops and those of loops matter."""
        return Settled(*self._body(wires, self.every_case, self._masks))

    def wires_of(self, loop: levels.PseudoPackage) -> list[int]:
        packages = (self.circuit.packages[number] for number in loop.packages)
        return [wire for package in packages for wire in package.outputs if wire in self.network.gate_of]

    def with_faults(self, node: int, value: int) -> int:
        for stuck_at, having in self._faults_at.get(node, ()):
            value = value | having if stuck_at else value & ~having
        return value

    def _compile(self) -> Callable[..., Any]:
        text = "def body(wires, every_case, masks):\n" + "".join(f" {line}\n" for line in self._statements())
        made: dict[str, Any] = {"__builtins__": {}, "range": range}
        exec(compile(text, "<simulator body>", "exec"), made)
        body: Callable[..., Any] = made["body"]
        return body

    def _statements(self) -> Iterator[str]:
        circuit = self.circuit
        yield f"n{ZERO} = 0; n{ONE} = every_case; loops = []"
        for wire in (*circuit.inputs, *circuit.flip_flops):
            yield f"n{wire:d} = " + self._stuck(wire, f"wires[{wire:d}]")
        named = self._nodes_to_name()
        for pseudo in self.order:
            equations = (line for package in pseudo.packages for line in self._equations(package, named))
            yield from self._repeated(equations, self.wires_of(pseudo)) if pseudo.looped else equations
        stored = "".join(self._stuck(wire, f"n{source:d}") + "," for wire, source in self.network.stores)
        yield f"return {_tuple(range(len(circuit.wire_names)))}, ({stored}), (*loops,)"

    @staticmethod
    def _repeated(equations: Iterable[str], wires: Sequence[int]) -> Iterator[str]:
        for wire in wires:
            yield f"n{wire:d} = wires[{wire:d}]"
        yield f"rounds = [{_tuple(wires)}]"
        yield f"for _ in range({MOST_ROUNDS}):"
        yield from (f" {line}" for line in equations)
        yield f" rounds.append({_tuple(wires)})"
        yield " if rounds[-1] == rounds[-2]: break"
        yield "loops.append((*rounds,))"

    def _nodes_to_name(self) -> set[int]:
        """Any other node is read just once, inside its package. It is quicker to write its value in that place."""
        reads = Counter(node for gates in self.network.gates for gate in gates for node in gate.inputs)
        shared = (node for node, count in reads.items() if count > 1)
        return {*range(len(self.circuit.wire_names)), *(source for _, source in self.network.stores), *shared}

    def _equations(self, package: int, named: Collection[int]) -> Iterator[str]:
        unnamed: dict[int, str] = {}
        for gate in self.network.gates[package]:
            operator = _OPERATORS[gate.kind]
            output = f"n{gate.output:d}"
            terms = [unnamed.pop(node, f"n{node:d}") for node in gate.inputs]
            while len(terms) > _TERMS_IN_A_LINE:
                yield f"part{output} = " + operator.join(terms[-_TERMS_IN_A_LINE:])
                terms[-_TERMS_IN_A_LINE:] = [f"part{output}"]
            value = operator.join(terms)
            value = self._stuck(gate.output, f"({value}) ^ every_case" if gate.inverted else value)
            if gate.output in named or len(value) > _LONGEST_TERM:
                yield f"{output} = {value}"
            else:
                unnamed[gate.output] = f"({value})"

    def _stuck(self, node: int, value: str) -> str:
        for operation in self._sticking.get(node, ()):
            value = f"({value}) {operation}"
        return value


def _tuple(nodes: Iterable[int]) -> str:
    return "(" + "".join(f"n{node:d}," for node in nodes) + ")"
