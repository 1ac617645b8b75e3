"""Notices that a program is only marking time, so as to skip the time or to stop for the operator.

When the devices have been quiet for a while, a copy of the processor is run ahead. If it soon comes back to exactly
the state that it started from, every further turn of that loop will do the same until a device acts, and whole turns
can be counted without being made.
"""

import ctypes
import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from machines.pdp11.hardware import cpu as state
from machines.pdp11.hardware.cpu import MILLISECOND, PC, TICKS_PER_SECOND, Cpu, was_polled
from machines.pdp11.hardware.device import BUSY, ENABLE
from machines.pdp11.hardware.paper import CRS, HOPPER_EMPTY
from machines.pdp11.hardware.processor import LOOP
from machines.pdp11.hardware.terminals import TKS
from museum.model import Part, Stop, record, stops
from museum.model.fastcore.core import BREAK_FILTER_SIZE, NEVER

if TYPE_CHECKING:
    from machines.pdp11.hardware.computer import Computer

FIRST_LOOK, LONGEST_INTERVAL = 20 * MILLISECOND, 4 * TICKS_PER_SECOND
LONGEST_LOOP = 256  # RT-11 goes through an EMT, and 113 instructions, each time that it looks for a key
MOST_VISITS = 6  # to the same instruction in one turn, as when that is in a subroutine
CLOCKED_PATIENCE = 10 * TICKS_PER_SECOND  # how long only the line clock must have acted before a program is waiting
_TURNING = (1 << state.RF_ANGLE) | (1 << state.RK_DRIVE)
IN_WAIT = stops.idle("The processor is in WAIT, and no device is at work.")
# The parts of a `Cpu` that are neither the debugger's nor the watch's.
_COPIED = ((0, Cpu.probing.offset), (Cpu.r.offset, Cpu.last_call.offset))
_BACKGROUND = ("mains.tick", "teletype.offer")


@record
@dataclass(frozen=True)
class Loop:
    steps: int
    ticks: int
    polled: int


def _registers(cpu: Cpu) -> tuple[int, ...]:
    return (*cpu.r[:], cpu.cc, cpu.mode, cpu.ke_flags, cpu.requests, cpu.hold_off)


class Idling(Part):
    wiring = ("_twin",)

    def __init__(self, machine: "Computer") -> None:
        self.machine, self.cpu = machine, machine.core
        self.last_activity = 0
        self.next_look = FIRST_LOOK
        self._twin = Cpu()
        self.loop: Loop | None = None
        self.loop_ends = 0

    def stir(self) -> None:
        """The program or the operator has done something to a device."""
        self.last_activity, self.next_look = self.cpu.now, self.cpu.now + FIRST_LOOK
        self.forget_loop()

    def forget_loop(self) -> None:
        self.loop = None

    @property
    def quiet_time(self) -> int:
        return self.cpu.now - self.last_activity

    def is_idle(self) -> bool:
        if any(method not in _BACKGROUND for _, method, _ in self.machine.clock.alarms):
            return False
        return bool(self.cpu.waiting) or self._find_loop(counting=True) is not None

    def wait(self) -> Stop:
        """The processor is in WAIT, with no interrupt to grant."""
        return self._need(0, waiting=True) or IN_WAIT

    def pass_time(self) -> Stop | None:
        """Look at the program if that is due, and skip what can be. Gives a stop if only the operator can help."""
        cpu = self.cpu
        if cpu.now >= self.next_look:
            loop = None if cpu.waiting else self._find_loop(counting=not self.is_a_device_at_work())
            if loop and (stop := self._need(loop.polled)):
                return stop
            self.loop, self.loop_ends = loop, cpu.deadline
            self.next_look = cpu.now + min(max(self.quiet_time, FIRST_LOOK), LONGEST_INTERVAL)
        if cpu.deadline > self.next_look:
            cpu.deadline = self.next_look
        if self.loop and cpu.now < self.loop_ends and not cpu.probing:
            loop = self.loop
            # Two turns are left to be made, so that all the registers end as they would have.
            turns = min((cpu.step_limit - cpu.steps) // loop.steps, (cpu.deadline - cpu.now) // loop.ticks) - 2
            if turns > 0:
                cpu.steps += turns * loop.steps
                cpu.now += turns * loop.ticks
        return None

    def is_a_device_at_work(self) -> bool:
        alarms = self.machine.clock.alarms
        if self.quiet_time < CLOCKED_PATIENCE:
            return bool(alarms)
        return any(method != "mains.tick" for _, method, _ in alarms)

    def _need(self, polled: int, waiting: bool = False) -> Stop | None:
        """What an idle program that reads these kinds of register wants from the operator, if anything."""
        machine = self.machine
        if self.is_a_device_at_work():
            return None
        if was_polled(polled, state.READER_STATUS) and not machine.reader.tape.remaining:
            return stops.waiting("The program is waiting for more paper tape in the reader.", "reader")
        if machine.cards[CRS] & HOPPER_EMPTY and (
            was_polled(polled, state.CARD_STATUS) or (waiting and machine.cards[CRS] & ENABLE)
        ):
            return stops.waiting(
                "The program is waiting for a card, and the hopper is empty. Give it a deck as its data.", "cards"
            )
        if was_polled(polled, state.KEYBOARD_STATUS) or machine.teletype[TKS] & ENABLE:
            if machine.teletype[TKS] & BUSY and machine.teletype.tape.frames:
                return stops.waiting("The program is waiting for more paper tape in the Teletype.", "teletype")
            return stops.waiting("The program is waiting for typing.", stops.TYPING)
        return None

    def _find_loop(self, counting: bool) -> Loop | None:
        """The loop that the program is in, if it changes nothing. With `counting` it may count in one word, as a
        program does that makes a random number out of the time that its user takes."""
        cpu, twin = self.cpu, self._twin
        for start, end in _COPIED:
            ctypes.memmove(ctypes.addressof(twin) + start, ctypes.addressof(cpu) + start, end - start)
        ctypes.memset(twin.break_filter, 0, BREAK_FILTER_SIZE)
        twin.break_filter[cpu.r[PC] % BREAK_FILTER_SIZE] = 1
        twin.probing, twin.polled = 1, 0
        twin.step_limit, twin.deadline = cpu.steps + LONGEST_LOOP, NEVER
        registers = cpu.r[:]
        for _ in range(MOST_VISITS):
            if LOOP(twin) != state.PROBED or twin.r[PC] != registers[PC]:
                return None
            changed = sum(map(operator.ne, registers, twin.r[:]))
            listening = twin.polled or self.machine.teletype[TKS] & ENABLE
            is_counting = counting and listening and changed <= 1 and changed + self._words_changed() == 1
            if is_counting or not changed:
                break
        if is_counting:
            twin.probing, twin.step_limit = 0, cpu.steps + (twin.steps - cpu.steps) * 0x10000
            if LOOP(twin) != state.GO_ON:
                return None
        if twin.polled & _TURNING or _registers(twin) != _registers(cpu) or bytes(twin.words) != bytes(cpu.words):
            return None
        return Loop(twin.steps - cpu.steps, twin.now - cpu.now, twin.polled)

    def _words_changed(self) -> int:
        """How many words of core differ in the copy: 0, 1, or 2 for more."""
        difference = int.from_bytes(bytes(self.cpu.words), "little") ^ int.from_bytes(bytes(self._twin.words), "little")
        if not difference:
            return 0
        lowest_bit = (difference & -difference).bit_length() - 1
        highest_bit = difference.bit_length() - 1
        return 1 if lowest_bit // 16 == highest_bit // 16 else 2
