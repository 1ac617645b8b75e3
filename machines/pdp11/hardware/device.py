"""What the Unibus devices have in common: registers in the I/O page, and a status word that asks for interrupts."""

from typing import TYPE_CHECKING, Any

from machines.pdp11.hardware.cpu import IO_PAGE, READ, Cpu
from museum.model import Peripheral, hot

if TYPE_CHECKING:
    from machines.pdp11.hardware.computer import Computer

ERROR, BUSY, DONE, ENABLE, GO = 0o100000, 0o4000, 0o200, 0o100, 1


@hot
def merged(old: int, new: int, bits: int) -> int:
    """`old`, with these bits taken from `new`."""
    return (old & ~bits) | (new & bits)


@hot
def change_status(cpu: Cpu, index: int, line: int, word: int, ready: int) -> None:
    """An interrupt is asked for when "enabled and ready" becomes true, and withdrawn when it becomes false."""
    old = cpu.words[index] + 0
    cpu.words[index] = word
    if not (word & ENABLE and word & ready):
        cpu.requests &= ~(1 << line)
    elif not (old & ENABLE and old & ready):
        cpu.requests |= 1 << line


def flag(condition: bool, bits: int) -> int:
    return bits if condition else 0


class Device(Peripheral):
    """`device[address]` is one of its registers. Its alarms are its own methods."""

    machine: "Computer"
    wiring = ("_words",)

    def __init__(self, machine: "Computer", name: str, doc: str, registers: dict[int, int]) -> None:
        super().__init__(machine, name, doc)
        self.cpu = machine.core
        self._words: list[int] = machine.core.words
        for address, kind in registers.items():
            self.cpu.answers[(address - IO_PAGE) >> 1] = kind
            machine.owners[address] = self

    def __getitem__(self, address: int) -> int:
        return self._words[address >> 1]

    def __setitem__(self, address: int, word: int) -> None:
        self._words[address >> 1] = word

    def serve(self, address: int, value: int) -> None:
        """Act on what the last instruction did. No device here has anything to do for a write to a high byte."""
        if value == READ:
            self.read(address)
        elif not address & 1:
            self.written(address, value)

    def read(self, address: int) -> None:
        """A buffer register has been read."""

    def written(self, address: int, word: int) -> None:
        """A status or buffer register is to take `word`."""

    def reset(self) -> None:
        """The bus's INIT signal."""

    def after(self, ticks: int, method: str, *arguments: Any) -> None:
        self.clock.at(self.cpu.now + ticks, f"{self.name}.{method}", *arguments)

    def cancel(self, method: str) -> None:
        self.clock.cancel(f"{self.name}.{method}")

    def set_status(self, address: int, line: int, word: int, ready: int = DONE) -> None:
        change_status(self.cpu, address >> 1, line, word, ready)

    def with_enable(self, address: int, word: int) -> int:
        """The status register with the interrupt enable bit of `word`."""
        return merged(self[address], word, ENABLE)
