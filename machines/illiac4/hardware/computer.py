"""The bare ILLIAC IV: one quadrant, its disc and its front end, with their registers and counters."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from machines.illiac4.hardware import numbers, syllables, timing
from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware import quadrant as state
from machines.illiac4.hardware.arithmetic import exponent_of
from machines.illiac4.hardware.control_unit import LOOP
from machines.illiac4.hardware.disassembler import disassemble
from machines.illiac4.hardware.disc import Disc
from machines.illiac4.hardware.front_end import FrontEnd, Refused
from machines.illiac4.hardware.instructions import BY_CODE
from machines.illiac4.hardware.quadrant import PES, ROWS, SYLLABLES, WORDS, Quadrant, merged, pes_in
from machines.illiac4.hardware.registers import mode_byte
from museum.model import (
    Build,
    EventKind,
    File,
    Key,
    Machine,
    Memory,
    Metric,
    MuseumError,
    Register,
    Stop,
    guards,
    stops,
)


def _shift_of(address: int) -> int:
    return 0 if address % 2 else 32


class Syllables(Memory):
    """PE memory as the instruction counter sees it: the left half of each word, then the right."""

    def read(self, address: int, count: int = 1) -> list[int]:
        start = self.index(address, count)
        return [(self.cells[n // 2] >> _shift_of(n)) & syllables.WHOLE for n in range(start, start + count)]

    def write(self, address: int, cells: Sequence[int]) -> None:
        start = self.index(address, len(cells))
        if not all(0 <= cell <= syllables.WHOLE for cell in cells):
            raise MuseumError("A syllable holds only 32 bits.")
        for place, cell in enumerate(cells, start):
            shift = _shift_of(place)
            self.cells[place // 2] = merged(self.cells[place // 2], cell << shift, syllables.WHOLE << shift)

    def array(self) -> Any:
        import numpy

        return numpy.frombuffer(numpy.ctypeslib.as_array(self.cells).astype(">i8").tobytes(), ">u4")


def name_pes(pattern: int) -> str:
    """Such as "PEs 0, 1 and 8-15"."""
    pes = pes_in(pattern)
    parts = []
    for _, group in itertools.groupby(enumerate(pes), lambda pair: pair[1] - pair[0]):
        run = [str(pe) for _, pe in group]
        parts += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
    return f"PE {listed}" if len(pes) == 1 else f"PEs {listed}"


def _describe_wrong_number(reason: int, word: int, where: str) -> str:
    """What the museum's watch has found."""
    number = numbers.word_text(word)
    remedy = "Write a real with a decimal point, as in 1.0."
    if reason == state.FIXED_AS_REAL:
        what = f"Floating arithmetic is given the fixed-point number {number}, {where}. {remedy}"
        return guards.explain(what, "taken it as all but zero")
    if reason == state.REAL_AS_FIXED:
        what = f"Fixed-point arithmetic is given the real {number}, {where}. ADRN and its like are for reals."
        return guards.explain(what, "taken its fraction for a whole number")
    if exponent_of(word):
        what = f"The real {number} is compared before it is normalised, {where}. Use NORM, or the suffix N."
    else:
        what = f"The fixed-point number {number} is compared with a real, {where}. {remedy}"
    return guards.explain(what, "gone by the exponents alone")


class Computer(Machine):
    core: Quadrant

    radix = 16
    registers = (
        Register("ICR", "core.icr", 24, "Syllable address of the next instruction"),
        *(Register(f"ACAR{n}", f"core.local.{state.ACAR0 + n}", 64, "An accumulator of the CU") for n in range(4)),
        Register("ACR", f"core.local.{state.ACR}", 16, "Control bits: 1 test, 2 ignore faults, 400 32-bit mode"),
        *(
            Register(name, f"core.mode.{number}", 64, f"Mode bit {name} of every PE, PE 0 leftmost", name in "EFIJ")
            for number, name in enumerate(state.MODE_BITS)
        ),
        Register("RGA", "core.rga", 64, "Each PE's accumulator", on_panel=False),
        Register("RGB", "core.rgb", 64, "Each PE's second operand", on_panel=False),
        Register("RGR", "core.rgr", 64, "Each PE's routing register", on_panel=False),
        Register("RGS", "core.rgs", 64, "Each PE's scratch register", on_panel=False),
        Register("RGX", "core.rgx", 16, "Each PE's index register", on_panel=False),
        Register("RGD", "mode_bytes", 8, "Each PE's mode bits: E, E1, F, F1, I, G, J, H", on_panel=False),
    )
    keys = (Key("start", "resume", "Go on from the next instruction"),)
    metrics = (
        Metric("clocks", "clocks", "Clocks since the start, waits for the disc included"),
        Metric("computing_clocks", "computing_clocks", "Clocks without the waits for the disc"),
        Metric("pe_instructions", "core.queued", "Instructions passed through the queue to the PEs"),
        Metric("stall_queue_full", "core.stall_queue_full", "Clocks that ADVAST waited for a place in the queue"),
        Metric("stall_drain", "core.stall_drain", "Clocks that ADVAST waited for the PEs to finish"),
        Metric("stall_fetch", "core.stall_fetch", "Clocks that ADVAST waited for instructions"),
        Metric("stall_memory", "core.stall_memory", "Clocks that ADVAST waited for its own loads and stores"),
        Metric("stall_operand", "core.stall_operand", "Clocks that FINST waited for an operand from PE memory"),
        Metric("stall_disc", "core.stall_disc", "Clocks that the whole machine waited for the disc"),
        Metric("pe_utilisation", "pe_utilisation", "Share of the computing clocks that a PE was enabled and at work"),
        Metric("routing_share", "routing_share", "Share of the computing clocks spent routing"),
        Metric("flops", "core.flops", "Floating-point operations in enabled PEs"),
        Metric("mflops", "mflops", "Millions of those for each second of computing"),
    )
    event_kinds = (EventKind("disc", "Words went to or from the disc"),)

    def __init__(self, options: Mapping[str, Any], build: Build, read_data: Callable[[File], list[int]]) -> None:
        super().__init__(options, build, Quadrant(block=-1), round(options["clock_mhz"] * 1_000_000))
        q = self.core
        q.mode[state.BIT_E] = q.mode[state.BIT_E1] = -1
        q.watched = options["guards"]
        q.block_held[:] = [-1] * state.LOOK_AHEAD_BLOCKS
        self.add_memory(Memory("rows", ROWS, 64, radix=16, lanes=PES, cells=q.words, doc="PE memory, a word a PE"))
        self.add_memory(Memory("words", WORDS, 64, radix=16, cells=q.words, doc="PE memory by the CU's addresses"))
        self.add_memory(Syllables("code", SYLLABLES, 32, radix=16, cells=q.words, doc="PE memory in syllables"))
        self.add_memory(Memory("adb", state.ACAR0, 64, radix=16, cells=q.local, doc="The CU's local data buffer"))
        self.probes.loop_memories = ("", "adb")
        self.disc = Disc(self, read_data)
        self.front_end = FrontEnd(self, q, self.disc)

    @property
    def code_memory(self) -> Memory:
        return self.memories["code"]

    def execute(self) -> Stop | None:
        q = self.core
        reason = LOOP(q)
        if reason <= state.PROBED:
            return None
        if reason == state.REQUEST:
            stop = self.serve()
            if stop is None:
                return None
        elif reason == state.HALTED:
            stop = stops.halted(f"Halted at {self.place(q.current)}.")
        else:
            stop = stops.fault(self.describe_fault(reason))
        timing.drain(q)
        self.front_end.finish()
        return stop

    def serve(self) -> Stop | None:
        """Answer an INR."""
        try:
            self.front_end.serve()
        except Refused as refusal:
            pes = f" in {name_pes(refusal.pes)}" if refusal.pes else ""
            what = f"{refusal}{pes}, at {self.place(self.core.current)}."
            return guards.tripped(what, refusal.unguarded) if refusal.unguarded else stops.fault(what)
        return None

    def place(self, address: int) -> str:
        return f"syllable {self.code_memory.format_address(address)}"

    def at_instruction(self) -> str:
        return f"at {self.place(self.core.current)} ({self.disassemble(self.core.current)[0]})"

    def describe_fault(self, reason: int) -> str:
        q = self.core
        where = self.at_instruction()
        pes = name_pes(q.fault_pes)
        if reason >= state.FIXED_AS_REAL:
            return _describe_wrong_number(reason, q.fault_address, f"in {pes} {where}")
        syllable = syllables.syllable_at(q, q.current)
        match reason:
            case state.ARITHMETIC_FAULT:
                instruction = BY_CODE[syllables.op_code(syllable)]
                dividing = instruction.action == op.ARITHMETIC and (instruction.variant & op.OPERATION) == op.DIVIDE
                cause = "division by zero or by an unnormalised number, or overflow" if dividing else "overflow"
                return f"Arithmetic fault in {pes} {where}: {cause}."
            case state.BAD_ROW:
                return f"Row {q.fault_address} is outside PE memory (rows 0 to {ROWS - 1}), in {pes} {where}."
            case state.BAD_WORD:
                return f"Word {q.fault_address} is outside PE memory (words 0 to {WORDS - 1}), {where}."
            case state.BAD_SYLLABLE:
                return f"The program went to syllable {q.fault_address:X}, outside PE memory, after being {where}."
            case state.PROTECTED:
                return f"Row {q.fault_address} is write-protected, in {pes} {where}."
        hint = "" if syllable else " The program has run into empty memory: is a HALT missing?"
        return f"Illegal instruction {where}.{hint}"

    def disassemble(self, address: int) -> tuple[str, int]:
        text, length = disassemble(self.code_memory.read(address, max(1, min(3, SYLLABLES - address))))
        return text, address + length

    def outputs(self) -> dict[str, str]:
        return {"printer": ""} | super().outputs()

    @property
    def mode_bytes(self) -> tuple[int, ...]:
        return tuple(mode_byte(self.core, pe) for pe in range(PES))

    def clocks(self) -> int:
        return max(self.core.now, self.core.finst_free)

    def computing_clocks(self) -> int:
        return self.clocks() - self.core.stall_disc

    def activity(self) -> list[float]:
        """The share of the computing clocks for which each PE was enabled and at work."""
        q, whole = self.core, 2 * max(self.computing_clocks(), 1)
        halves = (bool(mask & state.OUTER) + bool(mask & state.INNER) for mask in q.enable)
        return [(busy + q.busy_unshared * count) / whole for busy, count in zip(q.busy, halves, strict=True)]

    def pe_utilisation(self) -> float:
        return sum(self.activity()) / PES

    def routing_share(self) -> float:
        return self.core.routing_clocks / max(self.computing_clocks(), 1)

    def mflops(self) -> float:
        return self.core.flops * self.clock.ticks_per_second / max(self.computing_clocks(), 1) / 1e6
