"""The base of every machine: its declarations, its run loop, its console and its snapshots."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar, cast, final

from museum.errors import MuseumError, unknown
from museum.model import operator, stops
from museum.model.changes import Tracker
from museum.model.clock import NANOSECONDS, Clock
from museum.model.declarations import (
    EventKind,
    Key,
    Keyboard,
    Metric,
    Register,
    Switch,
    ViewSpec,
    read_field,
    write_field,
)
from museum.model.fastcore.core import Core
from museum.model.files import File
from museum.model.memory import Memory, in_radix
from museum.model.peripheral import Peripheral
from museum.model.probes import Probes
from museum.model.program import Build, Inspection, Job, SourceSpan
from museum.model.state import Log, Part, capture, record, restore
from museum.model.stops import Stop
from museum.model.variables import ValueType, VariableTables
from museum.model.views import View

EVENTS_KEPT = 20_000
MOST_IDLE_ALARMS = 1_000_000
T = TypeVar("T")
D = TypeVar("D", Register, Switch, Key, ViewSpec, EventKind)


@record
@dataclass(frozen=True)
class Event:
    """Something worth showing a visitor, such as an overlay arriving."""

    kind: str
    seconds: float
    step: int
    details: dict[str, Any]

    @property
    def words(self) -> str:
        return " ".join([self.kind, *(f"{name}={value}" for name, value in self.details.items())])


def declared(kind: str, name: str, declarations: Sequence[D]) -> D:
    """The declaration called `name`, in either case."""
    for declaration in declarations:
        if declaration.name.lower() == name.lower():
            return declaration
    raise unknown(kind, name, [declaration.name for declaration in declarations])


class _Default(Generic[T]):
    """A property that gives way to an attribute of the same name."""

    def __init__(self, getter: Callable[[Any], T]) -> None:
        self.getter = getter

    def __get__(self, machine: Any, owner: type) -> T:
        return self.getter(machine) if machine is not None else cast(T, self)


class Machine(Part):
    """A computer. It never prints, opens a user's file or reads the wall clock.

    A subclass takes `(options, build)`, makes its memories and peripherals, and overrides `step` or, with a fast
    core, `execute`. It begins halted. Every attribute that it sets is state (see `museum.model.state`).
    """

    radix: ClassVar[int] = 8
    registers: ClassVar[tuple[Register, ...]] = ()  # the first is the program counter
    switches: ClassVar[tuple[Switch, ...]] = ()
    keys: ClassVar[tuple[Key, ...]] = ()
    metrics: ClassVar[tuple[Metric, ...]] = ()
    event_kinds: ClassVar[tuple[EventKind, ...]] = ()
    views: ClassVar[tuple[ViewSpec, ...]] = ()
    keyboard: ClassVar[Keyboard | None] = None
    value_types: ClassVar[tuple[ValueType, ...]] = ()

    # The host's private names begin with two underscores, so that Python keeps them apart from a subclass's.
    wiring: ClassVar[tuple[str, ...]] = (
        "options",
        "program",
        "probes",
        "_Machine__stop_on_print",
        "_Machine__stop_events",
        "_Machine__noticed",
    )

    def __init__(
        self,
        options: Mapping[str, Any],
        build: Build,
        core: Core | None = None,
        ticks_per_second: int = NANOSECONDS,
    ) -> None:
        self.options = options
        self.program = build
        self.core = Core() if core is None else core
        self.clock = Clock(self.core, ticks_per_second)
        self.stopped: Stop | None = stops.halted("The machine has not been started.")
        self.printed: Log[tuple[tuple[str, ...], str]] = Log()  # the outputs that each piece of text went to
        self.printed_characters = 0
        self.events: Log[Event] = Log(keep=EVENTS_KEPT)
        self.memories: dict[str, Memory] = {}  # the first is the main memory
        self.peripherals: dict[str, Peripheral] = {}
        self.probes = Probes(self)
        self.__stop_on_print = False
        self.__stop_events: Collection[str] = ()
        self.__noticed: Stop | None = None

    # Programs. These need no running machine.

    @classmethod
    def build(cls, job: Job) -> Build:
        """Translate and link the job's files, and say how to load and start the result."""
        raise MuseumError("This machine has no languages or media formats to build from.")

    @classmethod
    def companions(cls, file: File) -> Iterable[str]:
        """The other files that `file` names. The host adds those that it finds beside it to the job."""
        return ()

    @classmethod
    def inspect(cls, file: File) -> Inspection | None:
        """What `file` is, if it is for this machine."""
        return None

    @classmethod
    def unpack(cls, file: File) -> Iterable[File]:
        """The media inside one of the spec's `containers`."""
        return ()

    @classmethod
    def extend(cls, extension: object) -> None:
        """Take what another plugin registered for this machine with `register_extensions`."""
        raise MuseumError("This machine takes no extensions.")

    # Running

    def step(self) -> Stop | None:
        """Obey one instruction and spend its time. A step that must wait changes nothing and is not counted."""
        raise NotImplementedError

    def execute(self) -> Stop | None:
        """Make whole steps, counting them in `core.steps`, until the core's step limit or deadline, a stop, or a
        suspected probe. It may return earlier, between steps."""
        core = self.core
        while core.steps < core.step_limit and core.now < core.deadline:
            stop = self.step()
            if stop is None or stop.kind == "halted":
                core.steps += 1
            if stop or core.probing:
                return stop
        return None

    @final
    def run(self, budget: int, *, until_printed: bool = False, until_events: Collection[str] = ()) -> Stop:
        """Make at most `budget` steps. The result never depends on how a run is cut into budgets."""
        core, clock, probes = self.core, self.clock, self.probes
        end, idle_alarms = core.steps + budget, 0
        self.__stop_on_print, self.__stop_events, self.__noticed = until_printed, {*until_events, *probes.events}, None
        probes.arm()
        while self.stopped is None and core.steps < end:
            while clock.alarms and clock.alarms[0][0] <= core.now:
                _, method, arguments = clock.alarms.pop(0)
                read_field(self, method)(*arguments)
            if self.stopped:
                break
            # What an alarm did is reported after the next step, so that a step count alone names every stop.
            before = core.steps
            core.step_limit = before + 1 if self.__noticed or probes.single_step else end
            core.deadline = clock.next_alarm
            stop = self.__execute_tracked(probes.tracker) if probes.tracker else self.execute()
            if stop and stop.kind in ("halted", "fault"):
                self.stopped = stop
            elif probes.sentries and core.steps > before and (tripped := self.__ask_guards()):
                self.stopped = tripped
            elif core.steps > before and (reason := (core.probing and probes.hit()) or self.__noticed):
                return reason
            elif stop and core.steps < end:
                if stop.kind == "waiting" or not clock.alarms:
                    return dataclasses.replace(stop, kind="waiting")
                core.now = max(core.now, clock.next_alarm)
                idle_alarms = idle_alarms + 1 if core.steps == before else 0
                if idle_alarms > MOST_IDLE_ALARMS:
                    self.stopped = stops.fault(f"{stop.message} Nothing that is going on can wake it.")
        return self.stopped or stops.BUDGET

    def __execute_tracked(self, tracker: Tracker) -> Stop | None:
        tracker.catch_up()
        stop = self.execute()
        tracker.catch_up()
        return stop

    def __ask_guards(self) -> Stop | None:
        return None if self.probes.sentries.isdisjoint(self.positions()) else self.guard()

    def guard(self) -> Stop | None:
        """A step has brought the machine to one of `probes.sentries`. Give a fault if the program has gone wrong."""
        return None

    def resume(self) -> None:
        """Go on after a halt or a fault."""
        self.stopped = None

    @final
    def print(self, text: str, *outputs: str) -> None:
        """Record printed text under the names of the report's `outputs`, the printing device first."""
        if text:
            self.printed.append((outputs, text))
            self.printed_characters += len(text)
            if self.__stop_on_print:
                self.__notice(Stop("printed"))

    @final
    def emit(self, kind: str, /, **details: Any) -> None:
        """Record an event of a declared kind. Its details are JSON values."""
        event = Event(kind, self.clock.seconds, self.core.steps, details)
        self.events.append(event)
        if kind in self.__stop_events:
            self.__notice(Stop("event", event.words))

    def __notice(self, stop: Stop) -> None:
        if self.__noticed is None or stop.kind == "event":
            self.__noticed = stop
        self.core.step_limit = 0

    # The console

    def operate(self, action: operator.Action) -> None:
        """Do what an operator did. If it cannot be done, raise `MuseumError` and change nothing."""
        match action:
            case operator.Mount(device, file):
                self.peripheral(device).mount(file)
            case operator.Load(file):
                self.load(file)
            case operator.SetSwitch(name, value):
                self.__set(declared("switch", name, self.switches), value)
            case operator.SetRegister(name, value):
                self.__set(declared("register", name, self.registers), value)
            case operator.Deposit(address, cells, memory):
                self.memory(memory).write(address, cells)
            case operator.Press(key):
                read_field(self, declared("console key", key, self.keys).field)()
            case operator.Start(address):
                self.start(address)
            case operator.Type(text):
                if self.keyboard is None:
                    raise MuseumError("This machine has no keyboard.")
                self.peripheral(self.keyboard.device).type(text)

    def __set(self, target: Register | Switch, value: int) -> None:
        if not 0 <= value < 1 << target.bits:
            raise MuseumError(f"{in_radix(value, self.radix)} does not fit in {target.name}.")
        current = read_field(self, target.field)
        try:
            if isinstance(current, int):
                write_field(self, target.field, value)
            else:
                current[:] = [value] * len(current)
        except (AttributeError, TypeError):
            raise MuseumError(f"{target.name} cannot be set from the console.") from None

    def load(self, file: File) -> None:
        """Put an image straight into memory, without starting it."""
        raise MuseumError(f"This machine cannot load {file.name} straight into memory.")

    def start(self, address: int) -> None:
        self.code_memory.index(address)
        write_field(self, self.registers[0].field, address)
        self.resume()

    def takes_interrupt(self) -> bool:
        """Whether Ctrl-C at a terminal should now be typed to the machine, instead of stopping the run."""
        return False

    # Looking inside. None of these changes any state.

    @final
    def add_memory(self, memory: Memory) -> Memory:
        if memory.name in self.memories:
            raise ValueError(f"Two memories are called '{memory.name}'.")
        self.memories[memory.name] = memory
        return memory

    @final
    def memory(self, name: str = "") -> Memory:
        if name and name not in self.memories:
            raise unknown("memory", name, self.memories)
        return self.memories[name] if name else next(iter(self.memories.values()))

    @_Default
    def code_memory(self) -> Memory:
        """The memory whose addresses the program counter, breakpoints and line maps use."""
        return self.memory()

    @final
    def peripheral(self, name: str) -> Peripheral:
        for device in self.peripherals.values():
            if device.name.lower() == name.lower():
                return device
        raise unknown("device", name, self.peripherals)

    @final
    def register(self, name: str) -> int | list[int]:
        register = declared("register", name, self.registers)
        value, mask = read_field(self, register.field), (1 << register.bits) - 1
        return value & mask if isinstance(value, int) else [int(lane) & mask for lane in value]

    @_Default
    def pc(self) -> int:
        """The address of the next instruction."""
        return int(read_field(self, self.registers[0].field))

    def positions(self) -> tuple[int, ...]:
        """The code addresses that are just about to be obeyed. Threaded code has a second, in its list."""
        return (self.pc,)

    def resident(self) -> Collection[str]:
        """The overlays or segments that are in memory now."""
        return ()

    def source_line(self) -> SourceSpan | None:
        """The line of the user's program that is being obeyed."""
        return self.program.line_at(self.pc, self.resident())

    def variable_tables(self) -> VariableTables:
        """How to find the program's calls and variables."""
        return VariableTables(self, self.value_types)

    def disassemble(self, address: int) -> tuple[str, int]:
        """The instruction at `address` as its assembler would take it, and the address of the next."""
        memory = self.code_memory
        return memory.format_cell(memory.read(address)[0]), address + memory.address_step

    @final
    def view(self, name: str) -> View | None:
        view: View | None = read_field(self, declared("view", name, self.views).field)()
        return view

    def measure(self) -> dict[str, int | float]:
        values = {metric.name: read_field(self, metric.field) for metric in self.metrics}
        own = {name: value() if callable(value) else value for name, value in values.items()}
        return {"instructions": self.core.steps, "machine_seconds": self.clock.seconds, **own}

    def details(self) -> dict[str, Any]:
        """JSON for the report's `details`."""
        return {}

    @final
    def output(self, since: int = 0) -> str:
        """All that was printed, from the entry `since` of `printed` on."""
        return "".join(text for _, text in self.printed.since(since))

    def outputs(self) -> dict[str, str]:
        pieces: dict[str, list[str]] = {}
        for names, text in self.printed:
            for name in names:
                pieces.setdefault(name, []).append(text)
        return {name: "".join(texts) for name, texts in pieces.items()}

    def products(self) -> list[File]:
        """The media and files that the run has written."""
        return [file for peripheral in self.peripherals.values() for file in peripheral.products()]

    def timed_subject(self) -> str:
        """What the closing summary says would have taken the machine's time, if that is not the real machine."""
        return ""

    def snapshot(self) -> Any:
        return capture(self)

    def restore(self, snapshot: Any) -> None:
        restore(snapshot, self)
