"""Pictures of the signals, the levels, a loop's rounds, the test tree and the longest paths."""

import itertools
from collections.abc import Iterable, Iterator

from machines.pe.hardware.circuit import INPUTS, OUTPUTS
from machines.pe.hardware.simulator import races
from machines.pe.system.diagnostics import faults, reports
from machines.pe.system.diagnostics.delays import DelayCheck
from machines.pe.system.diagnostics.reports import counted, some_of
from machines.pe.system.diagnostics.tree import TERMINATION
from machines.pe.system.exerciser import Exerciser
from machines.pe.system.hunt import Hunt
from machines.pe.system.procedures import Procedure, Testing, TreeWalk
from museum.model.views import Graph, Grid, Region, Table, Timeline, Track, Vertex

PE_SIGNALS = ("LEFT", "OPERAND", "CARRY", "OUT", "ADDRESS")
MOST_ROWS = 32
WIDEST_ROW = 32
WIDEST_LEVEL = 48
MOST_PATHS = 8
MOST_LONE_WIRES = 96
MOST_LEVELS = 130
MOST_VERTICES = 60
MOST_TABLE_ROWS = 400
TESTS_SHOWN = 2  # in depth
NANOSECOND = 1e-9
_BIT_STATES = {"1": "high", "0": "", "": ""}  # a 0 is left blank, so that the 1s stand out


def signals(machine: Exerciser, procedure: Procedure) -> Grid:
    """As they stood just before the last clock, in its last case."""
    circuit, case = machine.circuit, machine.cases - 1
    names = machine.program.details.get("shown") or circuit.buses
    if names is circuit.buses and all(name in circuit.buses for name in PE_SIGNALS):
        names = PE_SIGNALS
    shown = {name: circuit.signal(name) for name in names}
    if isinstance(procedure, Hunt):  # a look inside would give the game away
        pins = {*circuit.inputs, *circuit.outputs}
        shown = {name: wires for name, wires in shown.items() if pins.issuperset(wires)}
    caption = f"As they settled in clock {machine.clocks:,}" if machine.clocks else "Before the first clock"
    caption += f", in the last of {machine.cases} cases." if case else "."

    def bit(wire: int) -> str:
        return str((machine.settled[wire] >> case) & 1)

    if all(len(wires) == 1 for wires in shown.values()):
        lone = dict(itertools.islice(shown.items(), MOST_LONE_WIRES))
        states = [_BIT_STATES[bit(wires[0])] for wires in lone.values()]
        labels = [f"{name} {bit(wires[0])}" for name, wires in lone.items()]
        more = f" These are the first {len(lone)} of {len(shown):,} wires." if len(lone) < len(shown) else ""
        return Grid(max(1, min(len(lone), 6)), labels, states=states, caption=caption + more)

    rows = dict(itertools.islice(_folded(shown), MOST_ROWS))
    width = max(map(len, rows.values()))
    places = range(width)[::-1]
    bits = [bit(wires[place]) if place < len(wires) else "" for wires in rows.values() for place in places]
    return Grid(
        width,
        labels=bits if width <= 16 else [""] * len(bits),
        states=[_BIT_STATES[digit] for digit in bits],
        row_names=list(rows),
        column_names=["" if place % 4 else str(place) for place in places],
        caption=f"{caption} A 1 is high, and bit 0 is on the right.",
    )


def _folded(signals: dict[str, tuple[int, ...]]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """A wide bus takes several rows, the highest first. Each says what to add to the numbers of the columns."""
    for name, wires in signals.items():
        for low in range(0, len(wires), WIDEST_ROW)[::-1]:
            yield name + (f" +{low}" if low else ""), wires[low : low + WIDEST_ROW]


def _package_states(machine: Exerciser, procedure: Procedure) -> tuple[list[str], str]:
    """The state of each package, and words for them all."""
    packages = machine.circuit.packages
    if isinstance(procedure, Testing):
        places = set(procedure.plan.places(procedure.suspects & procedure.plan.found))
        states = ["suspect" if package.name in places else "sound" for package in packages]
        return (
            states,
            f"After {counted(len(procedure.results), 'test')}: {counted(states.count('suspect'), 'suspect')}.",
        )
    changed = [any(machine.settled[wire] != machine.earlier[wire] for wire in p.outputs) for p in packages]
    states = ["changed" if moved else "still" for moved in changed]
    for place, (loop, history) in enumerate(zip(machine.simulator.loops, machine.rounds, strict=False)):
        for number in loop.packages:
            states[number] = "racing" if races(history) or place in machine.lucky else f"{states[number]}, in a loop"
    return states, f"The outputs of {counted(sum(changed), 'package')} changed in the last clock."


def _foremost(states: Iterable[str]) -> str:
    """The state of a group of packages, which is sound or still only if they all are."""
    return min(states, key=lambda state: state.startswith(("sound", "still")))


def levels(machine: Exerciser, procedure: Procedure) -> Grid | None:
    """A cell for each package or, if they are many, for those of one unit in a level."""
    packages, order = machine.circuit.packages, machine.simulator.order
    if not order:
        return None
    states, caption = _package_states(machine, procedure)
    rows: dict[int, dict[str, list[str]]] = {}
    for pseudo in (pseudo for pseudo in order if pseudo.level <= MOST_LEVELS):
        for number in pseudo.packages:
            name = packages[number].name if len(packages) <= MOST_VERTICES else packages[number].unit
            rows.setdefault(pseudo.level, {}).setdefault(name, []).append(states[number])
    widest = max(map(len, rows.values()))
    width = min(widest, WIDEST_LEVEL)
    cells = []
    for row in rows.values():
        found = [(name if width <= 12 else "", _foremost(members)) for name, members in row.items()]
        cells += (found + [("", "")] * width)[:width]
    size = f"{counted(len(packages), 'package')} in {counted(order[-1].level, 'level')}"
    cut_short = ", not all shown" if width < widest or len(rows) < order[-1].level else ""
    return Grid(
        width,
        labels=[name for name, _ in cells],
        states=[state for _, state in cells],
        row_names=[str(level) for level in rows],
        caption=f"{size}{cut_short}. {caption}",
    )


def circuit(machine: Exerciser, procedure: Procedure) -> Graph | None:
    """Only for a small circuit. A loop is one vertex."""
    packages, order = machine.circuit.packages, machine.simulator.order
    if not 0 < len(order) <= MOST_VERTICES:
        return None
    states, caption = _package_states(machine, procedure)
    ids = {number: str(pseudo.packages[0]) for pseudo in order for number in pseudo.packages}
    vertices = []
    for pseudo in order:
        label = some_of([packages[number].name for number in pseudo.packages], 4)
        state = _foremost(states[number] for number in pseudo.packages)
        vertices.append(Vertex(ids[pseudo.packages[0]], label, state))
    arcs = {(ids[tail], ids[head]) for tail, heads in machine.simulator.arcs.items() for head in heads}
    return Graph(vertices, sorted((tail, head) for tail, head in arcs if tail != head), caption=caption)


def rounds(machine: Exerciser) -> Grid | None:
    """The loop that took longest in the last clock, in the case that was the last to change."""
    simulator = machine.simulator
    if not simulator.loops:
        return None
    unclocked = [(tuple(0 for _ in simulator.wires_of(loop)),) for loop in simulator.loops if not machine.rounds]
    loop, history = max(zip(simulator.loops, machine.rounds or unclocked, strict=True), key=lambda pair: len(pair[1]))
    wires = simulator.wires_of(loop)
    changes = [old ^ new for pair in itertools.pairwise(history) for old, new in zip(*pair, strict=True) if old != new]
    case = changes[-1].bit_length() - 1 if changes else 0
    names = some_of([machine.circuit.packages[number].name for number in loop.packages], 6)
    if len(history) == 1:
        caption = f"The loop of {names}, before the first clock."
    else:
        outcome = "still changes after" if races(history) else "settled in"
        caption = f"The loop of {names} {outcome} {counted(len(history) - 1, 'round')}. Column 0 is how it began."
    rows = range(min(len(wires), MOST_ROWS))
    bits = [str((values[row] >> case) & 1) for row in rows for values in history]
    few = len(history) <= 12
    return Grid(
        len(history),
        labels=bits if few else [""] * len(bits),
        states=[_BIT_STATES[digit] for digit in bits],
        row_names=[machine.circuit.wire_names[wires[row]] for row in rows],
        column_names=[str(number) if few or number % 5 == 0 else "" for number in range(len(history))],
        caption=caption,
    )


def tree(procedure: Procedure) -> Graph | None:
    """The test in hand and those that could come next or, at the end, the last that were applied."""
    if not isinstance(procedure, TreeWalk):
        return None
    plan, taken = procedure.plan, procedure.entries
    ended = procedure.test is None
    first = max(0, len(taken) - 1 - (TESTS_SHOWN if ended else 0))
    suspects = plan.everything
    for test, passed in procedure.results[:first]:
        suspects = plan.narrowed(suspects, test, passed)
    outcomes = {
        entry: "passes" if passed else "fails" for entry, (_, passed) in zip(taken, procedure.results, strict=False)
    }
    vertices, arcs = [], []

    def add(entry: int, suspects: int, way: str, ahead: int | None) -> None:
        """`ahead` counts from the test in hand, and is None off the way to it."""
        test = plan.tree.tests[entry]
        if test != TERMINATION:
            label = plan.names[test]
        else:
            label = "no fault" if suspects & faults.NO_FAULT else some_of(plan.places(suspects), 1)
        if entry == taken[-1]:
            state, ahead = "verdict" if ended else "running", 0
        else:
            state = outcomes.get(entry) or ("skipped" if ahead is None else "possible")
        vertices.append(Vertex(str(entry), f"{way} {label}".strip(), state))
        if test != TERMINATION and (entry in outcomes or (ahead is not None and ahead < TESTS_SHOWN)):
            for passed, word in ((True, "pass:"), (False, "fail:")):
                following = plan.tree.following(entry, passed)
                arcs.append((str(entry), str(following)))
                add(following, plan.narrowed(suspects, test, passed), word, None if ahead is None else ahead + 1)

    add(taken[first], suspects, "", None)
    left = counted((procedure.suspects & ~faults.NO_FAULT).bit_count(), "fault")
    size = f"The whole tree has {len(plan.tree.tests):,} entries."
    return Graph(vertices, arcs, caption=f"After {counted(len(procedure.results), 'test')}: {left} suspected. {size}")


def tests(procedure: Procedure) -> Table | None:
    if not isinstance(procedure, Testing):
        return None
    plan, machine = procedure.plan, procedure.machine
    suspects, results = procedure.suspects & ~faults.NO_FAULT, dict(procedure.results)
    narrow = len(plan.circuit.inputs) <= 16 and len(plan.circuit.outputs) <= 16
    with_bits = narrow and all(step.settings and step.settings[0].signal == INPUTS for step in machine.microsteps)
    rows = []
    for test, name in enumerate(plan.names[:MOST_TABLE_ROWS]):
        step = machine.microsteps[plan.tests[test].start]
        bits = [
            reports.bits_of(step.settings, INPUTS, plan.circuit),
            reports.bits_of(step.expected, OUTPUTS, plan.circuit),
        ]
        failing = plan.failures[test] & suspects
        split = f"{failing.bit_count():,} : {(suspects ^ failing).bit_count():,}"
        result = split if test not in results else "passed" if results[test] else "FAILED"
        rows.append([name, *(bits if with_bits else ()), result])
    latest = procedure.results[-1][0] if procedure.results else None
    current = latest if procedure.test is None else procedure.test
    return Table(
        ["Test", *(("In", "Out") if with_bits else ()), "Fail : pass"],
        rows,
        current if current is not None and current < len(rows) else None,
        caption=f"Of {counted(suspects.bit_count(), 'suspected fault')}, how many would fail each test or pass.",
    )


def delays(check: DelayCheck, clock_ns: float) -> Timeline | None:
    paths = {path.end.partition("[")[0]: path for path in reversed(check.paths)}
    longest = sorted(paths.values(), key=lambda path: -path.nanoseconds)[:MOST_PATHS]
    tracks = []
    for path in longest:
        regions, start = [], 0.0
        for name, arrival in check.route(path)[:MOST_TABLE_ROWS]:
            state = "too late" if arrival > clock_ns else "in time"
            if arrival > start:
                regions.append(Region(start * NANOSECOND, arrival * NANOSECOND, name.partition("[")[0], state))
            start = arrival
        tracks.append(Track(path.end.removeprefix("output "), regions))
    if not tracks:
        return None
    slow = f"{len(check.too_long(clock_ns)):,} of {counted(len(check.paths), 'path')}"
    caption = f"Too long for a clock of {clock_ns:g} ns: {slow}. Here is the longest into each bus."
    return Timeline(tracks, 0, max(clock_ns, longest[0].nanoseconds) * NANOSECOND, caption=caption)
