"""Reading and writing over the Unibus. A failed access gives a negative number and leaves a trap pending.

The devices keep their registers in the top of `Cpu.words`, so a read never has to leave the fast loop. Whatever a
device must act upon is noted, and Python serves it as soon as the instruction is over. Leaving the loop costs
as much as two thousand instructions, so the commonest writes do without it.
"""

from machines.pdp11.hardware import cpu as state
from machines.pdp11.hardware import ke11
from machines.pdp11.hardware.cpu import HIGH_BYTE, IO_PAGE, LOW_BYTE, Cpu, word_index
from machines.pdp11.hardware.device import DONE, ENABLE, change_status, merged
from machines.pdp11.hardware.instructions import BUS_TIMEOUT, ODD_BYTE_TIME
from museum.model import cold, hot

FAILED = -1
SPACE = 0o40


@hot
def attend(cpu: Cpu) -> None:
    """Leave the inner loop after this instruction."""
    cpu.pause = 0


@hot
def trap(cpu: Cpu, vector: int) -> None:
    cpu.trap = vector
    attend(cpu)


@cold
def _no_answer(cpu: Cpu, address: int) -> int:
    cpu.now += 0 if address & 1 else BUS_TIMEOUT
    trap(cpu, state.BUS_ERROR_VECTOR)
    return FAILED


@hot
def _answer(cpu: Cpu, address: int) -> int:
    return cpu.answers[word_index(address) & 0xFFF] + 0 if address >= IO_PAGE else state.ABSENT


@hot
def _note_for_later(cpu: Cpu, address: int, value: int) -> None:
    """The device is told when the loop is next left."""
    slot = cpu.accesses & (state.MOST_ACCESSES - 1)
    cpu.access_address[slot], cpu.access_value[slot], cpu.accesses = address, value, slot + 1
    if slot > state.MOST_ACCESSES // 2:
        attend(cpu)


@hot
def _note(cpu: Cpu, address: int, value: int) -> None:
    _note_for_later(cpu, address, value)
    attend(cpu)


@hot
def only_gathers(printer_status: int, character: int) -> bool:
    """Whether the line printer takes the character into its buffer, and nothing else comes of it."""
    return printer_status == DONE and (character & 0o177) >= SPACE


@cold
def _read_device(cpu: Cpu, address: int) -> int:
    kind = _answer(cpu, address)
    if kind == state.ABSENT or address & 1:
        return _no_answer(cpu, address)
    if kind == state.ARITHMETIC:
        return ke11.read(cpu, word_index(address))
    if kind == state.PROCESSOR_STATUS:
        return cpu.mode | cpu.cc
    cpu.polled |= 1 << kind
    word = cpu.words[word_index(address)] + 0
    if kind == state.RF_ANGLE:
        return (cpu.now // state.RF_WORD_TIME) % state.RF_TRACK_WORDS
    if kind == state.RK_DRIVE:
        return word | ((cpu.now // state.RK_SECTOR_TIME) % state.RK_SECTORS)
    if kind == state.BUFFER:
        _note(cpu, address, state.READ)
    return word


@hot
def _with_byte(word: int, address: int, value: int) -> int:
    return (word & LOW_BYTE) | (value << 8) if address & 1 else (word & HIGH_BYTE) | value


@cold
def _write_device(cpu: Cpu, address: int, value: int, byte: bool) -> int:
    kind = _answer(cpu, address)
    if kind == state.ABSENT or (address & 1 and not byte):
        return _no_answer(cpu, address)
    index = word_index(address)
    word = _with_byte(cpu.words[index] + 0, address, value) if byte else value
    if kind == state.ARITHMETIC:
        cpu.now += ke11.write_byte(cpu, index, value, (address & 1) != 0) if byte else ke11.write(cpu, index, value)
    elif kind == state.PROCESSOR_STATUS and not address & 1:
        cpu.new_status = state.NEW_STATUS | (value & LOW_BYTE)  # it prevails over the instruction's own codes
        attend(cpu)
    elif kind == state.PLAIN:
        cpu.words[index] = word
    elif kind == state.RF_EXTENSION:
        cpu.words[index] = merged(cpu.words[index] + 0, word, state.RF_EXTENSION_SETTABLE)
    elif kind == state.RF_STATUS and (word | ENABLE) == (cpu.words[index] | ENABLE):
        change_status(cpu, index, state.RF11, word, DONE)
        attend(cpu)
    elif kind == state.PRINTER_BUFFER and not address & 1 and only_gathers(cpu.words[index - 1] + 0, word):
        _note_for_later(cpu, address, word)
    elif kind >= state.STATUS:
        _note(cpu, address, word)
    return 0


@hot
def read_word(cpu: Cpu, address: int) -> int:
    if address < cpu.size and not address & 1:
        return cpu.words[word_index(address)] + 0
    return _read_device(cpu, address)


@hot
def write_word(cpu: Cpu, address: int, value: int) -> int:
    if address < cpu.size and not address & 1:
        cpu.words[word_index(address)] = value
        return 0
    return _write_device(cpu, address, value, False)


@hot
def read(cpu: Cpu, address: int, byte: bool) -> int:
    if not byte:
        return read_word(cpu, address)
    word = read_word(cpu, address & ~1)
    return FAILED if word < 0 else (word >> (8 * (address & 1))) & LOW_BYTE


@hot
def write(cpu: Cpu, address: int, value: int, byte: bool) -> None:
    if not byte:
        write_word(cpu, address, value)
    elif address < cpu.size:
        index = word_index(address)
        cpu.words[index] = _with_byte(cpu.words[index] + 0, address, value)
    else:
        _write_device(cpu, address, value, True)


@hot
def spend_on_odd_byte(cpu: Cpu, address: int, byte: bool) -> None:
    if byte:
        cpu.now += ODD_BYTE_TIME * (address & 1)
