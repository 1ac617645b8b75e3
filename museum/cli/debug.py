"""`debug`: the debugger at a terminal, or fed by a script."""

import contextlib
import sys
import time
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from museum.catalogue.files import read_file
from museum.catalogue.schema import StepEntry
from museum.cli import arguments, running
from museum.cli.console import ask, complain, print_table, say, session
from museum.cli.terminal import ProgressLine, Spectator, progress_line, spectating
from museum.debugger import saved, stepping
from museum.debugger.debugger import TRACE, Debugger
from museum.drawing.text import as_text
from museum.drawing.words import duration, figure, inert
from museum.model import MuseumError, Stop, unknown
from museum.model.memory import from_radix
from museum.model.operator import Wait
from museum.plugins import blaming
from museum.runner import batch, steps
from museum.runner.report import make_report
from museum.runner.values import MOST_SHOWN
from museum.toolchain.sheets import table_as_csv

_SHORT = {"s": "step", "n": "next", "c": "continue", "b": "break", "x": "examine", "l": "list", "r": "registers"}
_SHORT |= {"p": "print", "o": "over"}
MOST_CHANGES_LISTED = 20
T = TypeVar("T")


@click.command()
@arguments.what_to_run
@running.reporting
@arguments.limits
def debug(
    targets: Sequence[str],
    machine: str | None,
    replace: Sequence[Path],
    data: Path | None,
    settings: Sequence[str],
    speed: str | None,
    max_instructions: int,
    max_seconds: float | None,
    **reporting: Any,
) -> None:
    """Step a run forward and back. It takes what `run` takes, or a saved run; `help` lists its commands."""
    wanted = running.Reporting(**reporting)
    with progress_line() as progress:
        if len(targets) == 1 and targets[0].lower().endswith(saved.SUFFIX) and not session.catalogue.knows(targets[0]):
            if replace or data or settings:
                raise MuseumError("A saved run goes on as it was: it takes no --with, --data or --set.")
            run = saved.reopen(read_file(targets[0]), session.catalogue, Debugger)
        else:
            run = Debugger(arguments.request_from(targets, machine, replace, data, settings))
        for name in wanted.dump:
            run.examine(name)
        console = Console(run, progress, batch.Limits(max_instructions, max_seconds), running.speed_factor(speed))
        with contextlib.redirect_stdout(sys.stderr if wanted.as_json else sys.stdout):
            mistakes = console.converse()
    report = make_report(run, *(run.outcome() or ("waiting", "The run is paused.")), wanted.dump)
    wanted.deliver(run, report, console.spectator.opened)
    sys.exit(2 if mistakes and not sys.stdin.isatty() else 0)


class Console:
    """Each `do_` method is a command; its docstring is its line of help."""

    def __init__(self, run: Debugger, progress: ProgressLine, limits: batch.Limits, speed: float | None) -> None:
        self.run, self.machine, self.limits, self.speed = run, run.machine, limits, speed
        self.spectator = Spectator(progress, echo=True)
        self.commands = {name[3:]: getattr(self, name) for name in vars(Console) if name.startswith("do_")}

    def converse(self) -> int:
        """Obey commands until `quit`, and give the number that were refused."""
        say("`help` lists the commands. An empty line repeats a step.", "dim")
        self.spectator.skip_to(self.run)
        self.do_where("")
        mistakes, repeated = 0, ""
        while (line := ask("debug> ")) is not None and line.strip().lower() not in ("quit", "exit", "q"):
            line = line.lstrip() or (repeated if sys.stdin.isatty() else "")
            verb, _, rest = line.partition(" ")
            verb = _SHORT.get(verb.lower(), verb.lower())
            repeated = line if verb in ("step", "next", "into", "over", "out", "back") else ""
            try:
                with blaming(self.run.request.spec):
                    self.obey(verb, rest.strip(), line)
            except MuseumError as error:
                complain(str(error))
                mistakes += 1
        return mistakes

    def obey(self, verb: str, rest: str, line: str) -> None:
        if verb in self.commands:
            self.commands[verb](rest)
        elif verb.rstrip(":") in StepEntry.key_names():
            self.run.obey(line, self.spectator.open_file)
            self.spectator.watch(self.run)
            self.spectator.end_line(always=True)
        elif verb and not verb.startswith("#"):
            raise unknown("command", verb, [*self.commands, *StepEntry.key_names(), "quit"])

    def _moved(self, stop: Stop | None = None, message: str = "") -> None:
        self.spectator.watch(self.run)
        self.spectator.end_line(always=True)
        if message := stop.message if stop and stop.probed else message:
            print(inert(message))
        self.do_where("")

    def _go(self, most: int) -> None:
        run = self.run
        if run.wait is None and run.progress.stop is None:  # the exhibit's procedure is over, but the program is not
            run.insert_wait(Wait("end"))
        seconds = None if self.limits.seconds is None else run.host_seconds + self.limits.seconds
        limits, end = batch.Limits(run.steps + min(most, self.limits.instructions), seconds), run.steps + most
        with spectating(self.spectator):
            report = batch.finish(run, limits, self.spectator, self.speed)
        arrived = report["status"] == "limit" and run.steps == end
        self._moved(message="" if arrived or run.outcome() else report["message"])

    def _rewound(self, stop: Stop | None = None) -> None:
        self.spectator.skip_to(self.run)
        self._moved(stop)

    def do_step(self, count: str) -> None:
        """step [N]: obey one instruction, or N"""
        self._go(from_radix(count or "1", 10))

    def _searched(self, search: Generator[float, None, T]) -> T:
        """The result of a long search, which shows its progress and stops at Ctrl-C."""
        shown_at = time.monotonic()
        with spectating(self.spectator), contextlib.closing(search):
            try:
                while not self.spectator.ctrl_c:
                    share = next(search)
                    if share and time.monotonic() - shown_at > 0.2:
                        self.spectator.progress.show(f"Searching: {share:.0%}. Ctrl-C stops it.")
                        shown_at = time.monotonic()
            except StopIteration as end:
                result: T = end.value
                return result
            finally:
                self.spectator.progress.show("")
        raise MuseumError("Stopped by Ctrl-C.")

    def do_next(self, _: str) -> None:
        """next, into: go on to the next source line, into any routine that is called"""
        self._moved(self._searched(stepping.to_line(self.run, "into", self.limits.instructions)))

    do_into = do_next

    def do_over(self, _: str) -> None:
        """over: go on to the next line of this routine"""
        self._moved(self._searched(stepping.to_line(self.run, "over", self.limits.instructions)))

    def do_out(self, _: str) -> None:
        """out: go on until this routine has returned"""
        self._moved(self._searched(stepping.to_line(self.run, "out", self.limits.instructions)))

    def do_continue(self, _: str) -> None:
        """continue: run to a breakpoint or a stop; Ctrl-C pauses"""
        self._go(self.limits.instructions + 1)

    def do_back(self, count: str) -> None:
        """back [N]: undo one instruction, or N"""
        self.run.back(from_radix(count or "1", 10))
        self._rewound()

    def do_reverse(self, _: str) -> None:
        """reverse: run backward to a breakpoint or watchpoint"""
        self._rewound(self._searched(stepping.back_to_breakpoint(self.run)))

    def do_seek(self, step: str) -> None:
        """seek N|end: go to the moment after N instructions, or to the furthest yet reached"""
        target = self.run.furthest if step.lower() == "end" else from_radix(step.replace(",", ""), 10)
        with spectating(self.spectator):
            while not self.run.seek(target, 0.1) and not self.spectator.ctrl_c:
                pass
        self._rewound()

    def do_break(self, where: str) -> None:
        """break [WHERE] [if TEST]: stop at an ADDRESS, LABEL, `line N`, FILE:N or `event KIND`; or list the stops"""
        points = [self.run.break_at(where)] if where else self.run.breakpoints.values()
        print(inert("\n".join(f"Breakpoint: {point.words}" for point in points)) or "There are no breakpoints.")

    def do_watch(self, where: str) -> None:
        """watch NAME | SYMBOL[:COUNT]: stop when a variable, or memory, changes"""
        print(inert(f"Breakpoint: {self.run.watch(where).name}"))

    def do_clear(self, name: str) -> None:
        """clear [NAME]: remove one breakpoint, or all"""
        self.run.clear(name)

    def do_where(self, _: str) -> None:
        """where: show the place and the time"""
        run, span = self.run, self.machine.source_line()
        status, message = run.standing()
        made = "1 step" if run.steps == 1 else f"{run.steps:,} {run.request.spec.steps_are}"
        print(inert(f"[{made}, {duration(self.machine.clock.seconds)}; {status}] {message}".strip()))
        if span:
            print(inert(f"{span.file}:{span.line}  {run.source_text(span).strip()}"))
        if library := self.machine.variable_tables().library_line():
            file, number = library
            print(inert(f"  in {file.name}:{number}  {file.lines()[number - 1].expandtabs().strip()}"))
        self._list(None, 1, with_source=False)

    def do_print(self, name: str) -> None:
        """print NAME: show a variable, such as x, a[2], M(2,3), c.balance or SUB.K"""
        found = self.run.locate(name)
        if len(found.shape) < 2:
            print(inert(f"{found.name} = {found.shown()}"))
        for row in found.rows()[:MOST_SHOWN] if len(found.shape) > 1 else found.attributes():
            print(inert(f"{row.name} = {row.absence or row.shown()}"))

    def do_explain(self, name: str) -> None:
        """explain NAME: show the cells of a variable, and what their fields mean"""
        found = self.run.locate(name)
        print_table(("", ""), [("type", found.type.name), ("value", found.shown()), *found.explained().items()])

    def do_let(self, assignment: str) -> None:
        """let NAME = VALUE: change a variable"""
        self.run.assign(assignment)

    def do_variables(self, _: str) -> None:
        """variables: show all that can be seen from here"""
        rows = [(found.name, found.declared, found.absence or found.shown()) for found in self.run.visible()]
        if not rows:
            raise MuseumError("This program has no variables here; `examine` shows its memory.")
        print_table(("", "", ""), rows)

    def do_calls(self, _: str) -> None:
        """calls: show the chain of calls, the innermost first"""
        rows = [(call.routine, f"{call.file}:{call.line}" if call.line else "") for call in self.run.calls()]
        print_table(("", ""), rows)

    def do_history(self, name: str) -> None:
        """history NAME: list the latest changes of a variable, with the steps to `seek`"""
        history = self._searched(self.run.history_search(name))
        entries = map(history.entry, range(len(history))[-MOST_CHANGES_LISTED:])
        rows = [
            (f"{step:,}", f"{span.file}:{span.line}" if span else "", history.found.show(values))
            for step, span, values in entries
        ]
        print(inert(f"Changes of {history.found.name} so far: {len(history):,}"))
        if rows:
            print_table(("Instruction", "Line", "Value"), rows)

    def do_list(self, where: str) -> None:
        """list [ADDRESS | LABEL] [N]: disassemble, beside the source"""
        place, _, count = where.partition(" ")
        self._list(place or None, min(10_000, from_radix(count or "12", 10)), with_source=True)

    def _list(self, place: str | None, count: int, with_source: bool) -> None:
        for line in self.run.disassemble(place, count):
            address = self.machine.code_memory.format_address(line.address)
            source = f"{line.line:4}  {line.source}" if with_source and line.source else ""
            mark = "=>" if line.address == self.machine.pc else ""
            print(inert(f"{mark:2} {address}  {line.label:8} {line.text:30} {source}").rstrip())

    def do_registers(self, name: str) -> None:
        """registers [NAME]: show them all, or every lane of one"""
        shown = {key.lower(): (key, value) for key, value in self.run.shown_registers().items()}
        if name:
            self.machine.register(name)
        rows = []
        for key, value in [shown[name.lower()]] if name else shown.values():
            lanes = [value] if isinstance(value, str) else value if name else [*value[:2], "..."]
            rows.append((key, " ".join(lanes)))
        print_table(("", ""), rows)

    def do_examine(self, where: str) -> None:
        """examine SYMBOL[:COUNT]: show memory; MEMORY@ADDRESS names another memory"""
        memory, address, count = steps.find_places(self.machine, where)
        cells = [memory.format_cell(cell) for cell in memory.read(address, count)]
        across = 4 if memory.bits > 40 else 8 if memory.bits > 8 else 20
        for start in range(0, len(cells), across):
            place = memory.format_address(address + start // memory.lanes * memory.address_step)
            print(
                place + (f".{start % memory.lanes:<2}" if memory.lanes > 1 else "") + ":",
                *cells[start : start + across],
            )

    def do_view(self, name: str) -> None:
        """view [NAME]: show one of the machine's pictures, or list them"""
        if not name:
            print_table(("", ""), ((spec.name, spec.title) for spec in self.machine.views))
        else:
            print(as_text(view) if (view := self.machine.view(name)) else "There is nothing to show yet.")

    def do_events(self, count: str) -> None:
        """events [N]: show the latest events"""
        events = self.machine.events.last(from_radix(count or "10", 10))
        rows = [(f"{event.step:,}", duration(event.seconds), event.words) for event in events]
        print_table(("Instruction", "Time", "Event"), rows)

    def do_status(self, _: str) -> None:
        """status: show the devices and metrics"""
        devices = [(name, device.status()) for name, device in self.machine.peripherals.items()]
        print_table(("", ""), devices + [(name, figure(value)) for name, value in self.machine.measure().items()])

    def do_output(self, _: str) -> None:
        """output: show all that has been printed up to this moment"""
        print(self.machine.output().rstrip("\n"))

    def do_input(self, _: str) -> None:
        """input: type the exhibit's prepared input"""
        if not self.run.prepared_input:
            raise MuseumError("There is no prepared input left; `type TEXT` types your own.")
        self.run.type(self.run.prepared_input)

    def do_trace(self, rest: str) -> None:
        """trace N [FILE]: make N steps and list them, or save them as CSV; -N lists the steps just made"""
        count, _, path = rest.partition(" ")
        destination = _destination(path) if path else None
        if destination:
            session.writer.check(destination, TRACE)
        direction = -1 if count.startswith("-") else 1
        rows = self.run.trace(direction * from_radix(count.removeprefix("-"), 10))
        if destination:
            session.writer.write(destination, table_as_csv(rows), TRACE)
            print(inert(f"Wrote {destination}"))
        elif rows:
            print_table(list(rows[0]), ([figure(cell) for cell in row.values()] for row in rows))
        self._moved()

    def do_save(self, path: str) -> None:
        """save FILE: keep this run, for `museum debug FILE.run`"""
        destination = _destination(path)
        if destination.suffix.lower() != saved.SUFFIX:
            destination = Path(f"{destination}{saved.SUFFIX}")
        session.writer.write(destination, saved.save(self.run), saved.KIND)
        print(inert(f"Wrote {destination}"))

    def do_record(self, path: str) -> None:
        """record FILE: write what the operator has done as a catalogue's `operator:` list"""
        destination = _destination(path)
        running.record(self.run, destination, self.spectator.opened)
        print(inert(f"Wrote {destination}"))

    def do_help(self, _: str) -> None:
        """help: show this list; `quit` ends"""
        print_table(
            ("", ""), ((method.__doc__ or "").split(": ", 1) for method in dict.fromkeys(self.commands.values()))
        )
        print("\nThe operator's steps:", *steps.ACTION_HELP.split(" | "), sep="\n ")


def _destination(typed: str) -> Path:
    if not typed.strip():
        raise MuseumError("Name the file to write.")
    return Path(typed.strip())
