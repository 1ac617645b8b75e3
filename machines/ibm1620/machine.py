"""The 1620 as the museum sees it: the hardware, with its languages, decks and views."""

import dataclasses
import functools
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from machines.ibm1620.formats.cards import read_deck, write_deck
from machines.ibm1620.formats.carriage_tapes import read_carriage_tape
from machines.ibm1620.formats.core_image import read_core_image
from machines.ibm1620.formats.packs import packs_in, read_pack, write_pack
from machines.ibm1620.formats.tapes import read_tape, write_tape
from machines.ibm1620.hardware import storage, watching
from machines.ibm1620.hardware.computer import Computer
from machines.ibm1620.hardware.cpu import INSTRUCTION_DIGITS, MODULE_DIGITS
from machines.ibm1620.hardware.devices import FileFormats
from machines.ibm1620.hardware.disassembler import disassemble
from machines.ibm1620.languages.fortran import compiler_deck, library, values
from machines.ibm1620.languages.fortran.decks import FIRST_CODE_CARD
from machines.ibm1620.languages.fortran.guards import Guards
from machines.ibm1620.languages.fortran.program import PROGRAM_SECTION
from machines.ibm1620.languages.fortran.tables import PAUSE_HALT, STOP_HALT
from machines.ibm1620.system import compiling, monitor
from machines.ibm1620.views import add_table, cards, deck_and_core, symbols
from museum.model import (
    Build,
    File,
    Inspection,
    Job,
    MuseumError,
    SourceSpan,
    Stop,
    VariableTables,
    ViewSpec,
    operator,
    stops,
)

FILE_FORMATS = FileFormats(read_deck, write_deck, read_tape, write_tape, read_pack, write_pack, read_carriage_tape)

# How much of what is in core is known: the compiler deck, our FORTRAN's routines, or these and the built program.
NOTHING, COMPILER, ROUTINES, PROGRAM = "", compiler_deck.SECTION, "routines", PROGRAM_SECTION


class Ibm1620(Computer):
    views = (
        ViewSpec("deck", "deck_view", "The deck and the core that it fills", saved=True),
        ViewSpec("cards", "cards_view", "At the reader and the punch"),
        ViewSpec("add-table", "add_table_view", "The add table, 00300 to 00399"),
        ViewSpec("symbols", "symbols_view", "The compiler's symbol table"),
    )
    wiring = ("labels", "guards", "guarding")
    deck_view, cards_view, add_table_view, symbols_view = deck_and_core, cards, add_table, symbols

    def __init__(self, options: Mapping[str, Any], build: Build) -> None:
        super().__init__(options, build, FILE_FORMATS)
        self.loaded_at = 0  # the number of cards read when a loader last halted
        self.known = NOTHING
        self.errands: tuple[operator.Action, ...] = ()  # what is still to be done at this halt
        self.switch1_at_first = 0  # the compiler borrows it for a question
        self.judged_to = 0  # how much of the printed log has been searched for the compiler's complaints
        self.guards: Guards | None = None
        self.guarding = NOTHING  # what `guards` were made for

    @classmethod
    def build(cls, job: Job) -> Build:
        from machines.ibm1620 import building

        return building.build(job)

    @classmethod
    def inspect(cls, file: File) -> Inspection | None:
        from machines.ibm1620 import inspection

        return inspection.inspect(file)

    @classmethod
    def unpack(cls, file: File) -> Iterable[File]:
        return packs_in(file)

    def load(self, file: File) -> None:
        if file.suffix != ".cmem":
            raise MuseumError(f"Only a .cmem image goes straight into core. Mount {file.name} on the reader instead.")
        image = read_core_image(file)
        if image.end > self.core.size:
            modules = (image.end + MODULE_DIGITS - 1) // MODULE_DIGITS
            raise file.error(f"This image reaches address {image.end - 1:05}. Set core={modules * MODULE_DIGITS}.")
        for address, digits in image.runs:
            self.operate(operator.Deposit(address, tuple(digits)))
        self.typewriter.tab_stops = image.tab_stops or self.typewriter.tab_stops
        self.known = NOTHING

    def press_load(self) -> None:
        super().press_load()
        self.known = NOTHING

    def clear_core(self) -> None:
        super().clear_core()
        self.known = NOTHING

    # Guards

    def execute(self) -> Stop | None:
        if self.guarding != self.known:
            self._post_guards()
        return super().execute()

    def _post_guards(self) -> None:
        self.guarding, self.guards = self.known, None
        if self.known not in (ROUTINES, PROGRAM) or not self.options["guards"]:
            watching.post(self.core, ())
            return
        tables = self.program.details if self.known == PROGRAM else {}
        self.guards = Guards(self, tables.get("watches", ()), tables.get("variables", ()))

    def watched(self) -> Stop | None:
        return self.guards.judge(self.loaded_at) if self.guards else None

    def _recognise_fortran(self) -> str:
        """It is judged by what is in core, however the deck came to the reader."""
        runtime, code = library.modules()["runtime"], self.program.details.get("code")
        if any(self.core.digits[address] != digit for address, digit in runtime.digits.items()):
            return NOTHING
        is_built = code is not None and bytes(storage.read(self.core, library.CODE_ORIGIN, len(code))) == code
        return PROGRAM if is_built else ROUTINES

    # Stops

    def explain(self, stop: Stop) -> Stop:
        details = self.program.details
        if stop.kind == "waiting" and stop.awaits == self.reader.name:
            if details.get("monitor"):
                return monitor.out_of_cards(self.output(), stop)
            if self.known == COMPILER and "objection" in details:  # such as that END is missing
                return stops.fault(
                    f"The compiler wants another card. The host's compiler says:\n{details['objection']}"
                )
        if stop.kind == "fault" and (span := self.source_line()):
            return stops.fault(f"{stop.message} It was obeying line {span.line} of {span.file}.")
        return stop

    def halt(self, address: int) -> Stop:
        """What a halt means is known, as it was to the operator, from its place and from what was typed before it."""
        typed = "".join(text for _, text in self.printed.last(1)).strip() if self.typewriter.column else ""
        digits, cards_read = storage.read(self.core, address, INSTRUCTION_DIGITS), self.reader.deck.position
        if self.program.details.get("monitor"):
            return monitor.halt(storage.read(self.core, self.pc, INSTRUCTION_DIGITS), typed)
        if digits == PAUSE_HALT:
            return stops.halted("The program has reached a PAUSE; `press start` goes on.", outcome="waiting")
        if digits == STOP_HALT:
            return stops.halted("The program has ended.")
        if "CARD OUT OF SEQUENCE" in typed:
            place = f"card {cards_read} is not the one that should come next"
            return stops.halted(f"CARD OUT OF SEQUENCE: {place}.", outcome="fault")
        last_line = "".join(text for _, text in self.printed.last(2)).strip()  # with a carriage return on one side
        if typed == compiling.READY or (self.known == COMPILER and last_line in compiling.DIALOGUE):
            return self._compiler_halt(last_line)
        if typed == "LOAD DATA":
            self.known = self._recognise_fortran()
        sps_has_loaded = address == 0 and cards_read > 1 and cards_read != self.loaded_at
        if sps_has_loaded or typed in ("LOAD DATA", "ENTER SUBROUTINES, PUSH START"):
            self.loaded_at = cards_read
            return stops.halted("Loading has halted; `press start` goes on.", remedy=operator.Press("start"))
        # A program of unknown origin may well be asking for START.
        return dataclasses.replace(super().halt(address), awaits="" if self.program.details.get("own") else "start")

    def _compiler_halt(self, typed: str) -> Stop:
        details, punched = self.program.details, len(self.punch.stacker)
        if typed == compiling.READY:
            self.known = COMPILER
            self.switch1_at_first = self.core.indicators[1]
            self.punch.object_deck = (max(0, punched - (FIRST_CODE_CARD - 1)),) * 2  # it begins with the loaders
        if typed == compiling.COMPLETE:
            self.punch.object_deck = (self.punch.object_deck[0], punched)
        complaints, self.judged_to = self.output(self.judged_to), len(self.printed)
        objection = details.get("objection", "") if typed == compiling.ASKS_ABOUT_THE_TABLE else ""
        if typed != compiling.READY and self.options["guards"] and (stop := compiling.verdict(complaints, objection)):
            return stop
        self.errands = compiling.errands(typed, details, self.switch1_at_first)
        if typed == compiling.COMPLETE:
            message = "The object deck is in the stacker. To run it, press restack, clear and load."
        else:
            message = "The compiler has halted; `press start` goes on."
        return stops.halted(message, remedy=self.errands[0] if self.errands else None)

    def operate(self, action: operator.Action) -> None:
        """Where a halt calls for several things to be done, each becomes its remedy in turn."""
        super().operate(action)
        if self.errands and action == self.errands[0]:
            self.errands = self.errands[1:]
            if self.stopped and self.errands:
                self.stopped = dataclasses.replace(self.stopped, remedy=self.errands[0])

    # Looking inside

    def resident(self) -> Collection[str]:
        return (self.known,) if self.known else ()

    def source_line(self) -> SourceSpan | None:
        """Inside a run-time routine, the statement that called it."""
        places = (self.pc, self.core.ir2 - 1, self.core.noted_address)
        return next(filter(None, (self.program.line_at(address, self.resident()) for address in places)), None)

    def variable_tables(self) -> VariableTables:
        """While the loaders are at work, what lies in the library's place is not the library."""
        tables = {NOTHING: VariableTables, COMPILER: compiler_deck.Tables}.get(self.known, values.Tables)
        return tables(self, values.TYPES)

    @functools.cached_property
    def labels(self) -> dict[bool, dict[int, str]]:
        """By whether they are the compiler's."""
        labels: dict[bool, dict[int, str]] = {False: {}, True: {}}
        for name, symbol in self.program.symbols.items():
            labels[symbol.section == COMPILER].setdefault(symbol.address, name)
        return labels

    def disassemble(self, address: int) -> tuple[str, int]:
        text, length = disassemble(
            storage.read(self.core, address, INSTRUCTION_DIGITS), self.labels[self.known == COMPILER]
        )
        return text, (address + length) % self.core.size
