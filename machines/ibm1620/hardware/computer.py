"""The bare 1620: processor, core, devices and console."""

from collections.abc import Mapping
from typing import Any, ClassVar

from machines.ibm1620.hardware import cpu as state
from machines.ibm1620.hardware import floating, processor, storage
from machines.ibm1620.hardware.codes import as_punched
from machines.ibm1620.hardware.cpu import UNSET, Cpu
from machines.ibm1620.hardware.devices import RELEASE, FileFormats
from machines.ibm1620.hardware.input_output import InputOutput
from museum.model import (
    Build,
    EventKind,
    Key,
    Keyboard,
    Machine,
    Memory,
    Metric,
    Register,
    Stop,
    Switch,
    stops,
)

INSERT_DIGITS = 100
_CHECK_STOPS = {
    state.BAD_OP: "it has no such operation",
    state.ODD_INSTRUCTION: "an instruction must begin at an even address",
    state.BAD_ADDRESS: "an address has a digit that is not decimal",
    state.BEYOND_CORE: "an address is beyond the {size:,} digits of core",
    state.ENDLESS_INDIRECT: "an indirect address leads back to itself",
    state.BAD_DIGIT: "a field has a digit that is not decimal, such as a record mark",
    state.NO_RETURN: "BB has no address to return to",
    state.EVEN_ALPHAMERIC: "an alphameric field needs an odd address",
    state.BAD_INDICATOR: "the indicator's number is not decimal",
    state.FLOATING: "this 1620 has no floating-point hardware. Set floating=on to give it that",
    state.NOT_FLOATING: "a floating number needs flags on its exponent and on a mantissa of at most 100 digits",
    state.UNEQUAL_MANTISSAS: "the two mantissas are of different lengths",
}


class Computer(Machine):
    core: Cpu

    radix = 10
    registers = (
        Register("IR-1", "core.ir1", 16, "Address of the next instruction"),
        Register("IR-2", "return_address", 16, "Where BB returns to"),
        Register("OP", "core.op", 7, "The operation last begun"),
        Register("OR-2", "core.or2", 16, "Its P address"),
        Register("OR-1", "core.or1", 16, "Its Q address"),
        Register("H/P", f"core.indicators.{state.HIGH_PLUS}", 1, "High or plus"),
        Register("E/Z", f"core.indicators.{state.EQUAL_ZERO}", 1, "Equal or zero"),
        Register("O'FLOW", f"core.indicators.{state.OVERFLOW}", 1, "Overflow"),
        Register("EXP-CHK", f"core.indicators.{state.EXPONENT_CHECK}", 1, "A floating result was beyond the range"),
        Register("LAST-CARD", f"core.indicators.{state.LAST_CARD}", 1, "The hopper's last card has been read"),
        Register("WR-CHK", f"core.indicators.{state.WRITE_CHECK}", 1, "A code that is no character was written"),
    )
    switches = (
        *(Switch(f"switch{number}", f"core.indicators.{number}", f"Program switch {number}") for number in range(1, 5)),
        Switch("overflow_stop", "core.stop_on_overflow", "O'FLOW check switch: stop, instead of telling the program"),
        Switch("io_stop", "io.stop_on_check", "I/O check switch: stop on a write check; on at first"),
        Switch("disc_stop", "io.stop_on_disc_check", "DISK check switch: stop on a disc error; on at first"),
        Switch("write_address", "io.write_address", "On the disc drive: allow whole tracks to be written"),
        Switch("compare_disable", "io.compare_disable", "On the disc drive: write a track whatever its addresses"),
    )
    keys = (
        Key("load", "press_load", "Read one card into 00000-00079 and obey it"),
        Key("start", "press_start", "Go on from the next instruction"),
        Key("insert", "press_insert", "Take up to 100 typed digits into 00000 upward"),
        Key("release", "press_release", "End the typed entry"),
        Key("save", "press_save", "Keep the next instruction's address for BB"),
        Key("reset", "press_reset", "Clear the indicators and return addresses"),
        Key("restack", "restack", "Not a key: empty the hopper, and carry the punched cards over to it"),
        Key("clear", "clear_core", "Not a key: fill core with zeros, as operators did with a typed instruction"),
    )
    metrics = (
        Metric("cards_read", "reader.deck.position", "Cards through the reader"),
        Metric("cards_punched", "punch.stacker.__len__", "Cards punched"),
        Metric("characters_typed", "typewriter.characters", "Strokes of the typewriter, a tenth of a second each"),
    )
    event_kinds = (EventKind("card_read", "A card was read"), EventKind("card_punched", "A card was punched"))
    keyboard = Keyboard("typewriter")
    wiring: ClassVar[tuple[str, ...]] = ("loop",)

    def __init__(self, options: Mapping[str, Any], build: Build, formats: FileFormats) -> None:
        super().__init__(options, build, Cpu(size=options["core"], ir2=UNSET, pr1=UNSET, excused_step=UNSET))
        doc = "Decimal digits; 16 is added to one that has a flag, and 10 is a record mark"
        self.add_memory(Memory("core", self.core.size, 5, radix=10, cells=self.core.digits, doc=doc))
        self.io = InputOutput(self, self.core, options, formats)
        self.typewriter, self.reader, self.punch = self.io.typewriter, self.io.reader, self.io.punch
        self.printer = self.io.printer  # alarms find a device by its name
        self.loop = floating.LOOP if options["floating"] else processor.LOOP
        self.console_entry = ""  # "load" or "insert", while that key's transfer is still to be made

    @property
    def return_address(self) -> int:
        return max(self.core.ir2, 0)

    def execute(self) -> Stop | None:
        cpu = self.core
        if self.console_entry:
            return self._finish_console_entry()
        if cpu.ir1 >= cpu.size:  # only the console can put it there
            return self._check_stop(state.BEYOND_CORE)
        reason = self.loop(cpu)
        if reason == state.WATCHED:
            cpu.excused_step = cpu.steps  # so that the instruction is obeyed next time
            return self.watched()
        stop = self._serve(reason)
        return stop and self.explain(stop)

    def _serve(self, reason: int) -> Stop | None:
        cpu = self.core
        if reason == state.INPUT_OUTPUT:
            return self._finish_input_output()
        last = (cpu.ir1 - state.INSTRUCTION_DIGITS) % cpu.size
        if reason == state.HALT:
            return self.halt(last)
        if reason == state.OVERFLOW_STOP:
            return stops.fault(f"Overflow at {last:05}, with the O'FLOW switch at stop.")
        if reason == state.RUNAWAY:
            message = "An instruction went right round core without meeting a flag or record mark, and was stopped."
            return stops.halted(message, outcome="fault")
        return self._check_stop(reason) if reason in _CHECK_STOPS else None

    def halt(self, address: int) -> Stop:
        return stops.halted(f"Halted at {address:05}.")

    def explain(self, stop: Stop) -> Stop:
        """The stop, with whatever is known of the program that made it."""
        return stop

    def watched(self) -> Stop | None:
        """A test of `watching` has failed before the instruction at IR-1."""
        return None

    def _check_stop(self, reason: int) -> Stop:
        cpu = self.core
        digits = as_punched(storage.read(cpu, cpu.ir1, state.INSTRUCTION_DIGITS))
        cause = _CHECK_STOPS[reason].format(size=cpu.size)
        return stops.fault(f"Check stop at {cpu.ir1:05} ({digits[:2]} {digits[2:7]} {digits[7:]}): {cause}.")

    def _finish_input_output(self) -> Stop | None:
        cpu, stop = self.core, self.io.obey()
        if stop is None or stop.kind == "halted":
            cpu.ir1 = (cpu.ir1 + state.INSTRUCTION_DIGITS) % cpu.size
            cpu.steps += 1
        return stop

    def _finish_console_entry(self) -> Stop | None:
        """LOAD and INSERT each force one read into 00000, which counts as a step."""
        loading = self.console_entry == "load"
        stop = self.io.read_card(0, False) if loading else self.io.read_typing(0, False, INSERT_DIGITS)
        if stop is None or stop.kind == "halted":
            self.console_entry = ""
            self.core.steps += 1
        return stop

    def press_load(self) -> None:
        self.start(0)
        self.console_entry = "load"

    def press_insert(self) -> None:
        self.start(0)
        self.console_entry = "insert"

    def press_release(self) -> None:
        self.typewriter.typed += RELEASE

    def press_start(self) -> None:
        typed = self.typewriter.typed
        self.typewriter.typed = typed[:-1] + "\n" if typed.endswith(RELEASE) else typed
        self.resume()

    def press_save(self) -> None:
        self.core.pr1 = self.core.ir1 % self.core.size

    def press_reset(self) -> None:
        for number in range(state.READ_CHECK, len(self.core.indicators)):
            if number != state.PRINTER_BUSY:
                self.core.indicators[number] = 0
        self.core.ir2 = self.core.pr1 = UNSET

    def restack(self) -> None:
        deck = self.reader.deck
        deck.cards = (*deck.cards[: deck.position], *self.punch.stacker.since(self.punch.taken))
        self.punch.taken = len(self.punch.stacker)

    def clear_core(self) -> None:
        storage.write(self.core, 0, bytes(self.core.size))

    def start(self, address: int) -> None:
        super().start(address)
        self.console_entry = ""

    def outputs(self) -> dict[str, str]:
        media = [*self.punch.products(), *self.io.tape_punch.products()]
        punched = {file.stem: file.data.decode() for file in media if file.suffix == ".txt"}
        return {"typewriter": ""} | super().outputs() | punched
