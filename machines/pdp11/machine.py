"""The PDP-11/20 as the museum sees it: the hardware, with its languages, overlays and views."""

import functools
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from machines.pdp11.formats import tables, tapes
from machines.pdp11.formats.directory import BLOCK_WORDS, written_files
from machines.pdp11.formats.numbers import from_radix50
from machines.pdp11.hardware.computer import Computer, core_advice
from machines.pdp11.hardware.cpu import PC, SP, THREADED_JUMP, WORD
from machines.pdp11.hardware.disassembler import disassemble
from machines.pdp11.hardware.discs import CMA
from machines.pdp11.system import errors, values
from machines.pdp11.system.calls import Tables, called_from, routine_at
from machines.pdp11.system.guards import Guards
from machines.pdp11.views.core_map import core_map, overlay_table
from machines.pdp11.views.cut import cut
from machines.pdp11.views.solution import solution
from machines.pdp11.views.threads import threaded_code
from machines.pdp11.views.timeline import timeline
from museum.model import (
    Build,
    EventKind,
    File,
    Inspection,
    Job,
    Metric,
    SourceSpan,
    Stop,
    Variable,
    ViewSpec,
    operator,
    stops,
)

STACK_SEARCHED = 32  # words


class Pdp11(Computer):
    metrics = (
        Metric("overlay_loads", "overlay_loads", "Overlays read from the disc"),
        Metric(
            "core_words",
            "core_words",
            "Core taken by the monitor, the program, the overlay buffers and allotted arrays",
        ),
        *Computer.metrics,
    )
    event_kinds = (EventKind("overlay_loaded", "An overlay has arrived in the buffer"),)
    views = (
        ViewSpec("core", "core_view", "The core, and the overlays on the disc", saved=True),
        ViewSpec("timeline", "timeline_view", "Computing against waiting", saved=True),
        ViewSpec("solution", "solution_view", "The printed solution", saved=True),
        ViewSpec("overlays", "overlays_view", "Each overlay's size and loads"),
        ViewSpec("cut", "cut_view", "The calls, the cut, and the loads that each call has caused"),
        ViewSpec("threads", "threads_view", "Threaded code"),
    )
    core_view, overlays_view, timeline_view = core_map, overlay_table, timeline
    solution_view, threads_view, cut_view = solution, threaded_code, cut
    value_types = values.TYPES
    wiring = ("overlays", "_overlay_places", "_labels", "_ways_in", "variables_by_unit")

    def __init__(self, options: Mapping[str, Any], build: Build) -> None:
        super().__init__(options, build)
        self.overlays: dict[str, dict[str, int]] = build.details.get("overlays", {})
        self._overlay_places = {overlay["block"] * BLOCK_WORDS: name for name, overlay in self.overlays.items()}
        self.loads: dict[str, int] = {}
        self.loads_by_call: dict[str, int] = {}  # under the names of the two routines, with a blank between them
        self.loaded = ""  # the latest
        self.loaded_extent = (0, 0)
        self.in_other_buffers: dict[str, tuple[int, int]] = {}
        self.guards = Guards(self)

    @classmethod
    def build(cls, job: Job) -> Build:
        from machines.pdp11 import building

        return building.build(job, cls)

    @classmethod
    def inspect(cls, file: File) -> Inspection | None:
        from machines.pdp11 import inspection

        return inspection.inspect(file)

    @classmethod
    def unpack(cls, file: File) -> Iterable[File]:
        if file.suffix == ".json":
            return [File(f"{file.stem}.ptap", tapes.tape_frames(file))]
        members = tapes.xxdp_files(file.data)
        return [File(f"{from_radix50(name[:2])}.{from_radix50(name[2:])}", data) for name, data in members]

    def load(self, file: File) -> None:
        """Do at once what the absolute loader would, short of starting the program."""
        blocks = tapes.read_tape(file)
        end = max((block.address + len(block.data) for block in blocks if block.data), default=0)
        if end > self.core.size:
            raise file.error(f"This tape reaches address {end - 1:06o}, beyond the core. {core_advice(end)}")
        for block in blocks:
            self.core_bytes[block.address : block.address + len(block.data)] = block.data
            if not block.data and not block.address & 1:
                self.core.r[PC] = self.console_address = block.address

    # Overlays. The handlers are the guest's own; the host only watches what the disc delivers.

    def overlay_at(self, place: int) -> str:
        return self._overlay_places.get(place, "")

    def read_from_disc(self, place: int, address: int, count: int) -> None:
        name = self.overlay_at(place)
        self.guards.overwritten(address, count, name)
        if name:
            self._count_by_call()
            self.in_other_buffers = self._beside(address + 2 * count)
            self.loaded, self.loaded_extent = name, (address, address + 2 * count)
            self.loads[name] = self.loads.get(name, 0) + 1
            self.emit("overlay_loaded", name=name, address=address, words=count)

    def _count_by_call(self) -> None:
        if "$FROM" not in self.program.symbols:  # a disc comes without its symbols
            return
        back = self.word(self.program.symbols["$FROM"].address)
        caller, callee = routine_at(self, back - 2, self.in_buffers), self._ways_in.get(called_from(self, back) or 0)
        if caller and callee:
            call = f"{caller.name} {callee}"
            self.loads_by_call[call] = self.loads_by_call.get(call, 0) + 1

    @functools.cached_property
    def _ways_in(self) -> dict[int, str]:
        """The routine that each stub stands for."""
        routines, (_, top) = self.program.details["routines"], self.program.details["buffer"]
        return {address: routine.name for routine in routines for address in routine.ways_in if address >= top}

    @property
    def in_buffers(self) -> dict[str, tuple[int, int]]:
        """Each overlay that has been read and not yet read over, with its extent."""
        return self.in_other_buffers | {self.loaded: self.loaded_extent} if self.loaded else {}

    def _beside(self, top: int) -> dict[str, tuple[int, int]]:
        """The same, without the one in the buffer that ends here."""
        return {name: extent for name, extent in self.in_buffers.items() if extent[1] != top}

    def resident(self) -> Collection[str]:
        count = self.rf.in_progress
        is_loading = count and self.overlay_at(self.rf.place)
        return tuple(self._beside(self.rf[CMA] + 2 * count) if is_loading else self.in_buffers)

    @property
    def overlay_loads(self) -> int:
        return sum(self.loads.values())

    @property
    def core_words(self) -> int:
        floor, roof = self.allotted
        return int(self.program.details.get("core_words", 0)) + (roof - floor) // 2

    def details(self) -> dict[str, Any]:
        overlays = {
            name: {"words": overlay["words"], "loads": self.loads.get(name, 0)}
            for name, overlay in self.overlays.items()
        }
        files = {name: len(data) for name, data in self._written_files().items()}
        return {key: value for key, value in (("overlays", overlays), ("files", files)) if value}

    def products(self) -> list[File]:
        return [*super().products(), *(File(name, data) for name, data in self._written_files().items())]

    def _written_files(self) -> dict[str, bytes]:
        return written_files(self.rf.store.image()) if self.rf.changed and self.has_stand_in else {}

    # Guards

    def judge(self) -> Stop | None:
        return self.guards.judge()

    def operate(self, action: operator.Action) -> None:
        super().operate(action)
        if isinstance(action, operator.Deposit):
            self.guards.deposited(action.address, len(action.cells))

    # The stand-in for DOS

    @property
    def has_stand_in(self) -> bool:
        return self.memory().read(errors.SIGNATURE_ADDRESS, 2) == errors.SIGNATURE

    @property
    def allotted(self) -> tuple[int, int]:
        """The bottom and the top of the arrays that the program has allotted at run time."""
        floor, roof = self.word(errors.FLOOR_ADDRESS), self.word(errors.ROOF_ADDRESS)
        return (floor, roof) if self.has_stand_in and floor < roof <= self.core.size else (0, 0)

    def takes_interrupt(self) -> bool:
        return not self.has_stand_in and super().takes_interrupt()

    def halt(self, address: int) -> Stop:
        if not self.has_stand_in:
            return super().halt(address)
        ending, span = self.word(errors.ENDING_ADDRESS), self.source_line()
        where = f", at line {span.line} of {span.file}" if span else ""
        if ending == errors.EXIT:
            return stops.halted()
        if ending:
            return stops.halted(f"F{ending:03o}{where}: {self._cause(ending)}", outcome="fault")
        if self.word(address + 2) == THREADED_JUMP:
            return stops.halted(f"PAUSE{where}. Press continue to go on.", outcome="waiting")
        return super().halt(address)

    def _cause(self, ending: int) -> str:
        cause = errors.ERRORS.get(ending, "The program ended itself with this error number")
        if ending == errors.BAD_SUBSCRIPT and self.guards.subscript_fault:
            return f"{cause}: there is no {self.guards.subscript_fault}."
        if ending == errors.BAD_DATA:
            return cause + self.guards.bad_field()
        if ending in errors.OF_A_FILE and (file := self.guards.file_in_use(is_formatted=False)):
            return f"{cause} ({file})."
        return f"{cause}."

    # Source lines and names

    def positions(self) -> tuple[int, ...]:
        return (self.pc, self.core.r[4] - 2) if self.core.ir == THREADED_JUMP else (self.pc,)

    def own_place(self) -> int:
        """Where the user's own code stands, or 0. From the library, that is found by R4, by R5 or on the stack."""
        cpu, places, resident = self.core, [self.pc], self.resident()
        if "buffer" in self.program.details:
            stack = range(cpu.r[SP] & ~1, self.program.details["buffer"][0], 2)[:STACK_SEARCHED]
            places += [cpu.r[4] - 2, cpu.r[5] - 2, *(self.word(address) - 2 for address in stack)]
        if self.program.details.get("routines"):  # what the partitioner has added to a routine has no line
            return next((place for place in places if routine_at(self, place, resident)), 0)
        return next((place for place in places if self.program.line_at(place, resident)), 0)

    def source_line(self) -> SourceSpan | None:
        return self.program.line_at(self.own_place() or self.pc, self.resident())

    def variable_tables(self) -> Tables:
        return Tables(self, self.value_types)

    @functools.cached_property
    def variables_by_unit(self) -> dict[str, list[tuple[tables.Variable, Variable]]]:
        """Each as the build recorded it, and as the debugger sees it between calls."""
        units: dict[str, list[tuple[tables.Variable, Variable]]] = {}
        for variable in self.guards.variables:
            units.setdefault(variable.unit, []).append((variable, values.between_calls(variable)))
        return units

    @functools.cached_property
    def _labels(self) -> dict[tuple[int, str], str]:
        symbols = sorted(self.program.symbols.items(), key=lambda item: -len(item[0]))
        return {(symbol.address, symbol.section): name for name, symbol in symbols if symbol.address >= 0o400}

    def label(self, address: int) -> str | None:
        return next(filter(None, (self._labels.get((address, each)) for each in (*self.resident(), ""))), None)

    def disassemble(self, address: int) -> tuple[str, int]:
        self.memory().index(address)
        word = self.word(address)
        name = self.label(word)
        if name and name.startswith("$") and self.program.line_at(address, self.resident()):
            return f".WORD {name}", address + 2
        text, length = disassemble(address, [self.word(address + 2 * n) for n in range(3)], self.label)
        return text, (address + 2 * length) & WORD
