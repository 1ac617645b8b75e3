"""The bare PDP-11/20: processor, core, Unibus and console."""

from collections.abc import Mapping
from typing import Any, ClassVar

from machines.pdp11.hardware import cpu as state
from machines.pdp11.hardware import ke11
from machines.pdp11.hardware.cartridges import DRIVES, RKWC, Cartridge, CartridgeDisc
from machines.pdp11.hardware.cpu import IO_PAGE, PC, SP, TICKS_PER_SECOND, WORD, Cpu
from machines.pdp11.hardware.device import ENABLE, GO, Device
from machines.pdp11.hardware.discs import WC, FixedHeadDisc
from machines.pdp11.hardware.idling import IN_WAIT, Idling
from machines.pdp11.hardware.paper import LPB, LPS, CardReader, LinePrinter, TapePunch, TapeReader
from machines.pdp11.hardware.processor import LOOP, NO_LINE, granted_line, new_cpu
from machines.pdp11.hardware.terminals import TKS, DialUpLines, LineClock, Teletype
from machines.pdp11.hardware.unibus import only_gathers
from museum.model import (
    Build,
    Key,
    Keyboard,
    Log,
    Machine,
    Memory,
    Metric,
    Register,
    Stop,
    Switch,
    operator,
    stops,
)

SWITCH_REGISTER, STATUS_WORD = 0o177570, 0o177776
REGISTERS = range(0o177700, 0o177710)  # the console alone can reach R0 to R7 there, at one address each
BYTES_PER_K = 2048
CORE_SIZES = (4, 8, 12, 16, 20, 24, 28)
_BOOT = (
    *(0o012700, 0),  # MOV #the disc's word count register,R0
    *(0o012710, 0o177400),  # MOV #-256.,(R0)
    *(0o012740, 0o000005),  # MOV #READ+GO,-(R0)
    0o105710,  # 1$: TSTB (R0)
    0o100376,  # BPL 1$
    0o005007,  # CLR PC
)


def core_advice(end: int) -> str:
    """A sentence on the core that would reach the address `end`."""
    enough = [size for size in CORE_SIZES if size * BYTES_PER_K >= end]
    return f"Give the machine more core: set core={enough[0]}" if enough else "No PDP-11/20 has that much core."


class Computer(Machine):
    core: Cpu

    registers = (
        Register("PC", f"core.r.{PC}", 16, "R7: address of the next instruction"),
        *(Register(f"R{number}", f"core.r.{number}", 16, "General register") for number in range(4)),
        Register("R4", "core.r.4", 16, "General register; threaded code keeps its place in it"),
        Register("R5", "core.r.5", 16, "General register; points at a subroutine's arguments"),
        Register("SP", f"core.r.{SP}", 16, "R6: the stack pointer"),
        Register("PS", "core.status", 8, "Status word: priority, T, N, Z, V, C"),
        Register("ADDRESS", "address_lights", 16, "The console's address lights"),
        Register("DATA", "data_lights", 16, "The console's data lights: R0 after a HALT"),
        Register("RUN", "run_light", 1, "The processor is running"),
        Register("AC", f"core.words.{ke11.AC}", 16, "KE11-A accumulator", on_panel=False),
        Register("MQ", f"core.words.{ke11.MQ}", 16, "KE11-A multiplier and quotient", on_panel=False),
    )
    switches = (Switch("switches", f"core.words.{SWITCH_REGISTER >> 1}", "The switch register, at 177570", bits=16),)
    keys = (
        Key("load-address", "press_load_address", "Take an address from the switches"),
        Key("examine", "press_examine", "Show the word at that address; again, the next"),
        Key("deposit", "press_deposit", "Store the switches at that address; again, at the next"),
        Key("start", "press_start", "Reset the devices and run from that address"),
        Key("continue", "press_continue", "Go on from the next instruction"),
        Key("halt", "press_halt", "Stop after this instruction"),
        Key("boot-rf", "press_boot_rf", "Read the first 256 words of the fixed-head disc to 0, and obey them"),
        Key("boot-rk", "press_boot_rk", "The same from the cartridge disc"),
    )
    metrics: ClassVar[tuple[Metric, ...]] = (
        Metric("disc_seconds", "disc_seconds", "Time for which a disc was seeking, turning or transferring"),
        Metric("compute_seconds", "compute_seconds", "Time for which the processor was not in WAIT"),
        Metric("disc_transfers", "disc_transfers", "Transfers to and from the discs"),
        Metric("cards_read", "cards.deck.position", "Cards through the reader"),
        Metric("lines_printed", "printer.lines_fed", "Lines on the line printer"),
    )
    keyboard = Keyboard("teletype", by_line=False, every_key=True)
    wiring: ClassVar[tuple[str, ...]] = ("owners", "devices", "core_bytes", "_words")

    def __init__(self, options: Mapping[str, Any], build: Build) -> None:
        super().__init__(options, build, new_cpu(options["core"] * BYTES_PER_K), TICKS_PER_SECOND)
        cpu = self.core
        self._words: list[int] = cpu.words
        self.core_bytes = memoryview(cpu.words).cast("B")[: cpu.size]
        self.add_memory(
            Memory("core", cpu.size // 2, 16, address_step=2, cells=cpu.words, doc="Words, at even addresses")
        )
        own = {SWITCH_REGISTER: state.READ_ONLY, STATUS_WORD: state.PROCESSOR_STATUS}
        for address, kind in (own | dict.fromkeys(range(ke11.BASE, ke11.BASE + 16, 2), state.ARITHMETIC)).items():
            cpu.answers[(address - IO_PAGE) >> 1] = kind
        self.sleeps: Log[tuple[int, int, int]] = Log(keep=512)  # when each WAIT began and ended, and by which line
        self.asleep_since = self.ticks_asleep = 0
        self.console_address = 0
        self.console_data = 0
        self.last_key = ""
        self.owners: dict[int, Device] = {}
        self.idling = Idling(self)
        self.teletype, self.reader, self.punch = Teletype(self), TapeReader(self), TapePunch(self)
        self.cards, self.printer = CardReader(self), LinePrinter(self)
        self.rf, self.rk = FixedHeadDisc(self), CartridgeDisc(self)
        self.cartridges = tuple(Cartridge(self, drive) for drive in range(1, DRIVES))
        self.mains = LineClock(self)
        self.lines = DialUpLines(self, build.details.get("dc11", True))  # every run that 0.1.0 saved had them
        self.devices = tuple(dict.fromkeys(self.owners.values()))
        self.reset_bus()

    def execute(self) -> Stop | None:
        cpu = self.core
        waking_line = granted_line(cpu) if cpu.waiting else NO_LINE
        if cpu.waiting and waking_line == NO_LINE:
            return self.idling.wait()
        if stop := self.idling.pass_time():
            return stop
        if cpu.waiting:
            self.sleeps.append((self.asleep_since, cpu.now, waking_line))
            self.ticks_asleep += cpu.now - self.asleep_since
            cpu.waiting = 0
        reason = LOOP(cpu)
        self.asleep_since = cpu.now if cpu.waiting else 0
        if cpu.accesses:
            self._serve_devices()
        if reason == state.RESET:
            self.reset_bus()
        elif reason == state.HALTED:
            self.console_address = (cpu.r[PC] - 2) & WORD
            self.console_data, self.last_key = cpu.r[0], ""
            return self.halt(self.console_address)
        elif reason == state.SUSPECT:
            return self.judge()
        elif reason == state.DOUBLE_ERROR:
            return stops.fault(
                f"A trap at {cpu.r[PC]:06o} could not be taken, because SP ({cpu.r[SP]:06o}) does not point into core. "
                "A program must set SP before it uses the stack."
            )
        elif cpu.waiting and not cpu.requests and self.idling.is_a_device_at_work():
            return IN_WAIT
        return None

    def _serve_devices(self) -> None:
        cpu = self.core
        count, cpu.accesses = cpu.accesses, 0
        addresses, values = cpu.access_address, cpu.access_value
        for slot in range(count):
            address, value = addresses[slot], values[slot]
            if address == LPB and only_gathers(self._words[LPS >> 1], value):  # some time ago, so it stirs nothing
                self.printer.gather(chr(value & 0o177))
                continue
            device = self.owners[address & ~1]
            # Some programs enable the keyboard afresh at every tick of the clock, and are idle all the same.
            is_routine = address == TKS and (value & (ENABLE | GO)) == (device[TKS] & ENABLE)
            device.serve(address, value)
            if device is self.mains or is_routine:
                self.idling.forget_loop()
            else:
                self.idling.stir()

    def reset_bus(self) -> None:
        self.core.requests = 0
        ke11.reset(self.core)
        for device in self.devices:
            device.reset()
        self.idling.stir()

    def halt(self, address: int) -> Stop:
        return stops.halted(f"Halted at {address:06o}, with {self.core.r[0]:06o} (R0) in the lights.")

    def judge(self) -> Stop | None:
        """The watch over threaded code has found something."""
        return None

    def read_from_disc(self, place: int, address: int, count: int) -> None:
        """The RF11 has brought `count` words from its word `place` to `address`."""

    def word(self, address: int) -> int:
        """The word at `address`, looked at without disturbing any device."""
        return self._words[(address & WORD) >> 1]

    @property
    def compute_seconds(self) -> float:
        cpu = self.core
        return ((self.asleep_since if cpu.waiting else cpu.now) - self.ticks_asleep) / TICKS_PER_SECOND

    @property
    def disc_seconds(self) -> float:
        return (self.rf.busy_ticks + self.rk.busy_ticks) / TICKS_PER_SECOND

    @property
    def disc_transfers(self) -> int:
        return self.rf.transfers + self.rk.transfers

    # The console

    @property
    def run_light(self) -> int:
        return int(self.stopped is None)

    @property
    def address_lights(self) -> int:
        return self.console_address if self.stopped else self.pc

    @property
    def data_lights(self) -> int:
        return self.console_data if self.stopped else self.core.r[0] if self.core.waiting else self.core.ir

    def operate(self, action: operator.Action) -> None:
        super().operate(action)
        self.idling.stir()

    def takes_interrupt(self) -> bool:
        """Ctrl-C is a key like any other to a system that takes its keys by interrupt."""
        return self.stopped is None and bool(self.teletype[TKS] & ENABLE)

    def press_load_address(self) -> None:
        self.console_address, self.last_key = self.word(SWITCH_REGISTER), "load-address"

    def _next_address(self, key: str) -> int:
        if self.last_key != key:
            return self.console_address
        return self.console_address + (1 if self.console_address in REGISTERS else 2)

    def press_examine(self) -> None:
        address = self._next_address("examine")
        if address in REGISTERS:
            self.console_data = self.core.r[REGISTERS.index(address)]
        else:
            (self.console_data,) = self.memory().read(address)
        self.console_address, self.last_key = address, "examine"

    def press_deposit(self) -> None:
        address = self._next_address("deposit")
        if address in REGISTERS:
            self.core.r[REGISTERS.index(address)] = self.word(SWITCH_REGISTER)
        else:
            self.memory().write(address, [self.word(SWITCH_REGISTER)])
        self.console_address, self.console_data, self.last_key = address, self.word(SWITCH_REGISTER), "deposit"

    def press_start(self) -> None:
        self.start(self.console_address)

    def press_continue(self) -> None:
        self.resume()

    def press_halt(self) -> None:
        if self.stopped is None:
            self.console_address, self.console_data, self.last_key = self.pc, self.core.r[0], ""
            self.stopped = stops.halted(f"Halted from the console at {self.pc:06o}.", outcome="waiting")

    def press_boot_rf(self) -> None:
        self._boot(WC)

    def press_boot_rk(self) -> None:
        self._boot(RKWC)

    def _boot(self, word_count: int) -> None:
        """In place of a bootstrap ROM, a few words are put near the top of core and started."""
        self.memory().write(self.core.size - 2 * len(_BOOT), [_BOOT[0], word_count, *_BOOT[2:]])
        self.start(self.core.size - 2 * len(_BOOT))

    def start(self, address: int) -> None:
        super().start(address)
        self.core.status = self.core.waiting = self.core.hold_off = 0
        self.reset_bus()

    def outputs(self) -> dict[str, str]:
        return {"teletype": "", "printer": ""} | super().outputs()
