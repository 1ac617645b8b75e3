"""A live run: a machine, the procedure that it is being taken through, and the log of all that the operator did."""

import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from museum.model import Build, Log, Stop, fastcore, operator, record, state, stops
from museum.model.operator import Action, Step, Wait
from museum.plugins import PluginError, blaming
from museum.runner.request import Request
from museum.runner.steps import script_for

MOST_OUTPUT_CHARACTERS = 4_000_000


@record
@dataclass(frozen=True)
class Input:
    """One entry of the input log."""

    step: int
    action: Action
    at_stop: str = ""  # the kind of stop, if the machine had run on past the bare end of that step until it stopped
    scripted: bool = False  # the procedure did it, and will do it again on a replay
    routine: bool = False  # it was the remedy for a routine halt


@record
@dataclass
class Progress:
    """How far the procedure has got. It is rewound with the machine."""

    steps: tuple[Step, ...]
    attended: bool  # the host started the program, so it also sees to routine halts
    done: int = 0
    wait_began: int = 0  # the step count when the previous wait ended
    printed_read: int = 0  # entries of the printed log that have been moved to `unmatched`
    unmatched: str = ""  # output that no wait has used yet
    events_read: int = 0
    stop: Stop | None = None  # why the machine needs the operator, if it does


@dataclass(frozen=True)
class Snapshot:
    step: int
    state: Any


class Run:
    def __init__(self, request: Request, build: Build | None = None, script: Progress | None = None) -> None:
        self.request = request
        build = request.remembered_build() if build is None else build
        self.machine = request.make_machine(build)
        self.progress = script or Progress(*script_for(request, self.machine))
        self.inputs: Log[Input] = Log()
        self.host_seconds = 0.0
        self.failure: PluginError | None = None
        self._replay: deque[tuple[int, Input]] = deque()
        self._follow_script(None)

    @property
    def steps(self) -> int:
        return self.machine.core.steps

    @property
    def wait(self) -> Wait | None:
        """What the procedure is waiting for, or None once its last step is done."""
        progress = self.progress
        step = progress.steps[progress.done] if progress.done < len(progress.steps) else None
        return step if isinstance(step, Wait) else None

    @property
    def prepared_input(self) -> str:
        """What the exhibit has for when nobody is at the keyboard, unless somebody has typed already."""
        exhibit = self.request.exhibit
        typed = any(isinstance(entry.action, operator.Type) and not entry.scripted for entry in self.inputs)
        return "" if typed or exhibit is None else self.request.fill_in(exhibit.entry.input)

    @property
    def changed(self) -> bool:
        """From the exhibit as catalogued: by an edit, an option, or anything that the operator did of their own."""
        exhibit = self.request.exhibit
        prepared = operator.Type(self.request.fill_in(exhibit.entry.input)) if exhibit else None
        return self.request.changed or any(not entry.scripted and entry.action != prepared for entry in self.inputs)

    def advance(self, budget: int) -> Stop:
        """Make at most `budget` steps, doing the procedure's steps as they fall due.

        It returns early when the procedure ends, the machine needs the operator, or a probe is hit.
        """
        began, setup = time.perf_counter(), fastcore.setup_seconds()
        try:
            with blaming(self.request.spec):
                return self._advance(self.steps + budget)
        except PluginError as error:
            self.failure = error
            self.machine.stopped = self.progress.stop = stop = stops.fault(str(error))
            return stop
        finally:
            self.host_seconds += time.perf_counter() - began - (fastcore.setup_seconds() - setup)

    def _advance(self, end: int) -> Stop:
        machine, progress = self.machine, self.progress
        while True:
            while self._replay and self._replay_is_due():
                self._operate(self._replay.popleft()[1].action)
            if self.steps >= end:
                return progress.stop or stops.BUDGET
            wait, limit = self.wait, end
            if wait and wait.until == "instructions":
                limit = min(limit, progress.wait_began + wait.count)
            if self._replay:  # an input made at a stop is reached by trying for the next step
                entry = self._replay[0][1]
                limit = min(limit, max(entry.step, self.steps + 1))
            stop = machine.run(
                limit - self.steps,
                until_printed=bool(wait and wait.until == "text"),
                until_events=(wait.text,) if wait and wait.until == "event" else (),
            )
            progress.stop = stop if stop.needs_operator else None
            logged = len(self.inputs)
            moved = self._follow_script(stop)
            if stop.kind in ("breakpoint", "watchpoint"):
                return stop
            if stop.kind == "event" and stop.message.split()[0] in machine.probes.events:
                return stop
            if len(self.inputs) > logged and progress.stop is None and (reached := machine.probes.reached()):
                return reached
            if self._replay and self._replay_is_due():
                continue
            if moved and self.wait is None:
                return progress.stop or stops.BUDGET
            if progress.stop and not moved:
                return progress.stop

    def _replay_is_due(self) -> bool:
        index, entry = self._replay[0]
        return (
            entry.step == self.steps and index == len(self.inputs) and bool(entry.at_stop) <= bool(self.progress.stop)
        )

    def _follow_script(self, stop: Stop | None) -> bool:
        """Do every step of the procedure that is due after `stop`, and say whether there was any."""
        progress, moved = self.progress, False
        if stop and stop.remedy and progress.attended:
            self._operate(stop.remedy, scripted=True, routine=True)
            stop, moved = None, True
        while progress.done < len(progress.steps):
            step = progress.steps[progress.done]
            if not isinstance(step, Wait):
                self._operate(step, scripted=True)
                stop = None
            elif self._is_over(step, stop):
                progress.wait_began, progress.events_read = self.steps, len(self.machine.events)
                if step.until != "text":
                    progress.printed_read, progress.unmatched = len(self.machine.printed), ""
            else:
                break
            progress.done += 1
            moved = True
        return moved

    def _is_over(self, wait: Wait, stop: Stop | None) -> bool:
        machine, progress = self.machine, self.progress
        match wait.until:
            case "halt":
                return stop is not None and stop.kind == "halted"
            case "end":
                return stop is not None and stop.kind == "halted" and stop.outcome == "finished"
            case "input":
                return stop is not None and stop.kind == "waiting"
            case "instructions":
                return self.steps >= progress.wait_began + wait.count
            case "event":
                events, progress.events_read = machine.events.since(progress.events_read), len(machine.events)
                return any(event.kind == wait.text for event in events)
        text = progress.unmatched + machine.output(progress.printed_read)
        _, found, rest = text.partition(wait.text)
        progress.printed_read, progress.unmatched = len(machine.printed), rest if found else text[-len(wait.text) :]
        return bool(found)

    def operate(self, action: Action) -> None:
        """Act as the operator. Inputs that a rewind left ahead of this moment are forgotten."""
        self._operate(action)
        self._replay.clear()

    def _operate(self, action: Action, scripted: bool = False, routine: bool = False) -> None:
        progress = self.progress
        with blaming(self.request.spec):
            self.machine.operate(action)
        self.inputs.append(Input(self.steps, action, progress.stop.kind if progress.stop else "", scripted, routine))
        progress.stop = self.machine.stopped if progress.stop else None

    def insert_wait(self, wait: Wait) -> None:
        """Add a wait of the user's own to the procedure, to be served before what it was waiting for."""
        progress = self.progress
        progress.steps = (*progress.steps[: progress.done], wait, *progress.steps[progress.done :])
        progress.wait_began = self.steps

    def type(self, text: str) -> None:
        self.operate(operator.Type(text))

    def snapshot(self) -> Snapshot:
        return Snapshot(self.steps, state.capture((self.machine, self.progress, self.inputs)))

    def restore(self, snapshot: Snapshot, replay: Iterable[Input] = ()) -> None:
        """Go back to `snapshot`. Given a later input log of the same run, its inputs are made again on the way on."""
        log = list(enumerate(replay))
        _, self.progress, self.inputs = state.restore(snapshot.state, (self.machine,))
        self._replay = deque((index, entry) for index, entry in log[len(self.inputs) :] if not entry.scripted)

    def outcome(self) -> tuple[stops.Status, str] | None:
        """The status and message, if the run can go no further by itself."""
        stop, wait = self.progress.stop, self.wait
        if stop and stop.kind == "fault":
            return "fault", stop.message
        if self.machine.printed_characters > MOST_OUTPUT_CHARACTERS:
            return "limit", f"The program printed more than the limit of {MOST_OUTPUT_CHARACTERS:,} characters."
        if wait is None:
            return "finished", ""
        if stop is None:
            return None
        if stop.kind == "waiting" or wait.until == "end":
            return stop.outcome, stop.message
        awaited = {
            "text": f"it printed {wait.text!r}",
            "event": f"any {wait.text} event",
            "input": "it asked for input",
        }
        before = awaited.get(wait.until, f"{wait.count:,} instructions were done")
        return "fault", f"The machine halted before {before}. {stop.message}".strip()
