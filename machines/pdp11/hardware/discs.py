"""What discs have in common, and the RF11 fixed-head disc. A transfer waits for its place to come round.

An image is the disc's words in order, low byte first, as SIMH keeps it. What lies past its end reads as zero.
"""

from typing import TYPE_CHECKING, Protocol

from machines.pdp11.hardware import cpu as state
from machines.pdp11.hardware.cpu import RF_TRACK_WORDS, RF_WORD_TIME, WORD
from machines.pdp11.hardware.device import DONE, ENABLE, ERROR, GO, Device, merged
from museum.model import BlockStore, File, Log

if TYPE_CHECKING:
    from machines.pdp11.hardware.computer import Computer

WRITE, READ, WRITE_CHECK = 1, 2, 3
EXTENSION_BITS = 0o60  # of a status register: bits 17 and 16 of the core address

DCS, WC, CMA, DAR, DAE, DBR, MAINTENANCE, ADS = range(0o177460, 0o177500, 2)
PLATTER_WORDS, MOST_PLATTERS = 128 * RF_TRACK_WORDS, 8
RF_FUNCTION_BITS, HIGH_PLACE_BITS = 0o6, 0o77
DISC_CLEAR, NO_SUCH_DISC, RF_COMPARE_ERROR, FREEZE = 1 << 8, 1 << 11, 1 << 13, 1 << 14
HOLD_ADDRESS, RF_NO_SUCH_MEMORY = 1 << 8, 1 << 10

FOOTER_BYTES = 512  # SIMH 4 ends an image with a description of it


def core_address(status: int, address: int) -> int:
    return ((status & EXTENSION_BITS) << 12) | (address & ~1)


def without_footer(image: bytes) -> bytes:
    return image[:-FOOTER_BYTES] if image[-FOOTER_BYTES:].startswith(b"simh") else image


def stored_image(file: File, drive: str, most_words: int) -> BlockStore:
    image, store = without_footer(file.data), BlockStore(block_bytes=16384)
    if len(image) > 2 * most_words:
        raise file.error(f"This image has {len(image):,} bytes; the {drive} holds {2 * most_words:,}.")
    store.write(0, image)
    return store


class Medium(Protocol):
    store: BlockStore
    changed: bool


class Disc(Device):
    def __init__(self, machine: "Computer", name: str, doc: str, registers: dict[int, int], most_words: int) -> None:
        super().__init__(machine, name, doc, registers)
        self.most_words = most_words
        self.store = BlockStore(block_bytes=16384)
        self.changed = False
        self.transfers = 0
        self.ticks_begun = 0
        self.spells: Log[tuple[int, int, int]] = Log(keep=512)  # when asked, when found and when done

    def mount(self, file: File) -> None:
        self.store, self.changed = stored_image(file, self.name, self.most_words), False

    @property
    def medium(self) -> Medium:
        """What a transfer works on."""
        return self

    def begin(self, wait: int, moving: int, *arguments: int) -> None:
        now = self.cpu.now
        self.transfers += 1
        self.ticks_begun += wait + moving
        self.spells.append((now, now + wait, now + wait + moving))
        self.after(wait + moving, "finish", *arguments)

    @property
    def busy_ticks(self) -> int:
        return self.ticks_begun - sum(max(0, done - self.clock.now) for _, _, done in self.spells.last(1))

    def move(self, function: int, place: int, address: int, count: int, hold: bool) -> tuple[int, bool]:
        """Transfer up to `count` words, stopping at the end of core. Gives how many, and whether they matched."""
        core = self.machine.core_bytes
        count = 0 if address >= len(core) else count if hold else min(count, (len(core) - address) // 2)
        window = core[address : address + 2 * (min(count, 1) if hold else count)]
        if function == READ:
            window[:] = self.medium.store.read(2 * (place + count) - len(window), len(window))
            return count, True
        data = bytes(window) * (count if hold else 1)
        if function == WRITE and data:
            self.medium.store.write(2 * place, data)
            self.medium.changed = True
        return count, function != WRITE_CHECK or data == self.medium.store.read(2 * place, len(data))

    def status(self) -> str:
        return f"{self.transfers:,} transfers"

    def products(self) -> list[File]:
        return [File(f"{self.name}.dsk", self.store.image())] if self.changed else []


class FixedHeadDisc(Disc):
    def __init__(self, machine: "Computer") -> None:
        registers = dict.fromkeys((WC, CMA, DAR, DBR, MAINTENANCE), state.PLAIN)
        registers |= {DCS: state.RF_STATUS, DAE: state.RF_EXTENSION, ADS: state.RF_ANGLE}
        doc = "RF11 fixed-head disc: 256K words a platter, 17 ms mean wait, 16 µs a word"
        super().__init__(machine, "rf", doc, registers, MOST_PLATTERS * PLATTER_WORDS)

    @property
    def words(self) -> int:
        """There are as many platters as the mounted image needs."""
        return max(1, -(-self.store.length // (2 * PLATTER_WORDS))) * PLATTER_WORDS

    @property
    def place(self) -> int:
        return ((self[DAE] & HIGH_PLACE_BITS) << 16) | self[DAR]

    @property
    def in_progress(self) -> int:
        """How many words are on their way, if any."""
        return 0 if self[DCS] & DONE else WORD + 1 - self[WC]

    @property
    def angle(self) -> int:
        return self.clock.now // RF_WORD_TIME % RF_TRACK_WORDS

    def reset(self) -> None:
        for register in (WC, CMA, DAR, DAE, DBR, MAINTENANCE):
            self[register] = 0
        self.set_status(DCS, state.RF11, DONE)
        self.cancel("finish")

    def serve(self, address: int, value: int) -> None:
        if value & DISC_CLEAR:
            self.reset()
        elif address == DCS:
            self._command(value)

    def _command(self, word: int) -> None:
        settable = ENABLE | EXTENSION_BITS | RF_FUNCTION_BITS
        function = (word & RF_FUNCTION_BITS) >> 1
        status = merged(self[DCS], word, settable)
        if word & GO and function and status & DONE:
            status &= settable
            self[DAE] &= ~RF_NO_SUCH_MEMORY
            place, count = self.place, WORD + 1 - self[WC]
            wait = (place * RF_WORD_TIME - self.cpu.now) % (RF_TRACK_WORDS * RF_WORD_TIME)
            self.begin(wait, count * RF_WORD_TIME, function, place, count)
        self.set_status(DCS, state.RF11, status)

    def finish(self, function: int, place: int, count: int) -> None:
        status, extension = self[DCS], self[DAE]
        start, hold = core_address(status, self[CMA]), bool(extension & HOLD_ADDRESS)
        on_disc = max(0, min(count, self.words - place))
        moved, matched = self.move(function, place, start, on_disc, hold)
        left_core = moved < on_disc
        errors = 0 if matched else RF_COMPARE_ERROR
        if moved < count:
            errors |= FREEZE if left_core else NO_SUCH_DISC
        next_address, next_place = start if hold else start + 2 * moved, place + moved
        self[WC] = (moved - count) & WORD
        self[CMA] = next_address & WORD
        self[DAR] = next_place & WORD
        high_place = (next_place >> 16) & HIGH_PLACE_BITS
        self[DAE] = (extension & HOLD_ADDRESS) | high_place | (RF_NO_SUCH_MEMORY if left_core else 0)
        self.set_status(DCS, state.RF11, status | DONE | errors | (ERROR if errors else 0))
        if function == READ:
            self.machine.read_from_disc(place, start, moved)
