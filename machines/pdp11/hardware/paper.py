"""The PC11 tape reader and punch, the CR11 card reader and the LP11 line printer."""

from typing import TYPE_CHECKING

from machines.pdp11.hardware import cpu as state
from machines.pdp11.hardware.cpu import MICROSECOND, MILLISECOND, TICKS_PER_SECOND
from machines.pdp11.hardware.device import BUSY, DONE, ENABLE, ERROR, GO, Device, flag
from machines.pdp11.hardware.reels import tape_frames
from museum.model import CardDeck, File, Log, PaperTape
from museum.model.media import CARD_COLUMNS, HOLLERITH, holes, text_cards

if TYPE_CHECKING:
    from machines.pdp11.hardware.computer import Computer

PRS, PRB, PPS, PPB = 0o177550, 0o177552, 0o177554, 0o177556
CRS, CRB, CRB_PACKED = 0o177160, 0o177162, 0o177164
LPS, LPB = 0o177514, 0o177516

CARD_DONE, HOPPER_EMPTY, TOO_LATE, CAME_ON_LINE, CARD_BUSY, OFF_LINE, EJECT = (
    1 << bit for bit in (14, 13, 11, 10, 9, 8, 1)
)
PICK_TIME, COLUMN_TIME = 40 * MILLISECOND, 2000 * MICROSECOND
LINE_TIME, PRINTER_COLUMNS = 200 * MILLISECOND, 132

# The signs of IBM's 029 keypunch: three single holes, then rows 8-2 to 8-7 under each zone.
CARD_CODE = {**HOLLERITH, "&": holes(12), "-": holes(11)} | {
    sign: holes(*zone, 8, row)
    for zone, signs in (((), ":#@'=\""), ((12,), "[.<(+!"), ((11,), "]$*);^"), ((0,), "\\,%_>?"))
    for row, sign in enumerate(signs, 2)
}


def packed(column: int) -> int:
    """A column in eight bits: rows 12, 11, 0, 9 and 8, then the number of the row from 1 to 7 that is punched."""
    digit = next((row for row in range(1, 8) if column & holes(row)), 0)
    zones = column >> 9
    return (zones << 5) | flag(bool(column & holes(9)), 0o20) | flag(bool(column & holes(8)), 0o10) | digit


_COLUMNS = {character: (column, packed(column)) for character, column in CARD_CODE.items()}


class TapeReader(Device):
    def __init__(self, machine: "Computer") -> None:
        doc = "PC11 paper tape reader, 300 frames a second"
        super().__init__(machine, "reader", doc, {PRS: state.READER_STATUS, PRB: state.BUFFER})
        self.tape = PaperTape()
        self.ran_out = False
        self.unasked = False  # the first frame of this tape was read to answer a request that found no tape

    def reset(self) -> None:
        self[PRS], self.ran_out = 0 if self.tape.remaining else ERROR, False
        self.cancel("frame_read")

    def mount(self, file: File) -> None:
        self.tape = PaperTape(tape_frames(file))
        self._set(self[PRS] & ~ERROR)
        self.unasked = False
        if self.ran_out and not self[PRS] & ENABLE:  # a program that polls only DONE would wait for ever
            self.written(PRS, GO)
            self.unasked = True

    def _set(self, status: int) -> None:
        self.set_status(PRS, state.READER, status, DONE | ERROR)

    def read(self, address: int) -> None:
        self.unasked = False
        self._set(self[PRS] & ~DONE)

    def written(self, address: int, word: int) -> None:
        if address == PRS:
            status = self.with_enable(PRS, word)
            if word & GO and self.unasked:  # the program had seen the error, and asks afresh
                self.tape.position, self.unasked = 0, False
            if word & GO and not status & BUSY:
                status, self.ran_out = (status & ENABLE) | BUSY, False
                self.after(TICKS_PER_SECOND // 300, "frame_read")
            self._set(status)

    def frame_read(self) -> None:
        self.ran_out = not self.tape.remaining
        self[PRB] = 0 if self.ran_out else self.tape.feed()
        self._set((self[PRS] & ENABLE) | (ERROR if self.ran_out else DONE))

    def status(self) -> str:
        return f"frame {self.tape.position:,} of {len(self.tape.frames):,}" if self.tape.frames else "no tape"


class TapePunch(Device):
    def __init__(self, machine: "Computer") -> None:
        doc = "PC11 paper tape punch, 50 frames a second"
        super().__init__(machine, "punch", doc, {PPS: state.STATUS, PPB: state.STATUS})
        self.frames: Log[int] = Log()

    def reset(self) -> None:
        self[PPS] = DONE
        self.cancel("punched")

    def written(self, address: int, word: int) -> None:
        if address == PPS:
            self.set_status(PPS, state.PUNCH, self.with_enable(PPS, word))
        else:
            self.frames.append(word & 0o377)
            self.set_status(PPS, state.PUNCH, self[PPS] & ~DONE)
            self.cancel("punched")
            self.after(TICKS_PER_SECOND // 50, "punched")

    def punched(self) -> None:
        self.set_status(PPS, state.PUNCH, self[PPS] | DONE)

    def status(self) -> str:
        return f"{len(self.frames):,} frames punched"

    def products(self) -> list[File]:
        return [File("punch.ptap", bytes(self.frames))] if len(self.frames) else []


class CardReader(Device):
    def __init__(self, machine: "Computer") -> None:
        registers = {CRS: state.CARD_STATUS, CRB: state.BUFFER, CRB_PACKED: state.BUFFER}
        super().__init__(machine, "cards", "CR11 card reader, 300 cards a minute", registers)
        self.deck = CardDeck()
        self.card = ""

    def reset(self) -> None:
        self[CRS] = self._hopper()
        self.cancel("column_passes")

    def _hopper(self) -> int:
        return 0 if self.deck.remaining else ERROR | HOPPER_EMPTY | OFF_LINE

    def _signal(self, status: int) -> None:
        self[CRS] = status
        if status & ENABLE:
            self.cpu.requests |= 1 << state.CARDS

    def mount(self, file: File) -> None:
        self.deck.add(text_cards(file, CARD_CODE))
        if self.deck.remaining and self[CRS] & OFF_LINE:
            self._signal((self[CRS] & ~(ERROR | HOPPER_EMPTY | OFF_LINE)) | CAME_ON_LINE)

    def read(self, address: int) -> None:
        self[CRS] &= ~DONE

    def written(self, address: int, word: int) -> None:
        if address != CRS:
            return
        busy = self[CRS] & CARD_BUSY
        self[CRS] = (word & (ENABLE | EJECT)) | (busy or self._hopper())
        self.cpu.requests &= ~(1 << state.CARDS)
        if word & GO and not busy:
            if not self.deck.remaining:
                self._signal(self[CRS])
                return
            self.card = self.deck.feed()
            self[CRS] |= CARD_BUSY
            self.after(PICK_TIME, "column_passes", 0)

    def column_passes(self, column: int) -> None:
        status = self[CRS]
        if column == CARD_COLUMNS:
            self._signal((status & ~(CARD_BUSY | DONE)) | CARD_DONE | self._hopper())
            return
        if not status & EJECT:
            self[CRB], self[CRB_PACKED] = _COLUMNS[self.card[column]]
            self._signal(status | (ERROR | TOO_LATE if status & DONE else DONE))
        self.after(COLUMN_TIME, "column_passes", column + 1)

    def status(self) -> str:
        return f"{self.deck.remaining} cards in the hopper"


class LinePrinter(Device):
    """Characters gather in its buffer; a carriage return, line feed or form feed prints them."""

    def __init__(self, machine: "Computer") -> None:
        doc = "LP11 line printer, 300 lines of 132 columns a minute"
        super().__init__(machine, "printer", doc, {LPS: state.STATUS, LPB: state.PRINTER_BUFFER})
        self.line = ""
        self.overprinting = False
        self.lines_fed = 0

    def reset(self) -> None:
        self[LPS] = DONE
        self.cancel("ready")

    def written(self, address: int, word: int) -> None:
        if address == LPS:
            self.set_status(LPS, state.PRINTER, self.with_enable(LPS, word))
            return
        character = chr(word & 0o177)
        if character in "\r\n\f":
            self._print_line(character)
            return
        self._be_busy()
        self.gather(character)
        self.ready()

    def gather(self, character: str) -> None:
        if len(self.line) < PRINTER_COLUMNS and (character.isprintable() or character == "\t"):
            self.line += character

    def _print_line(self, ending: str) -> None:
        self._be_busy()
        text = ("\r" if self.overprinting and self.line else "") + self.line
        self.machine.print(text + ending.strip("\r"), "printer")
        self.overprinting = ending == "\r" and (self.overprinting or bool(self.line))
        self.lines_fed += ending == "\n"
        self.cancel("ready")
        self.after(LINE_TIME * 9 // 10 if self.line else LINE_TIME // 10, "ready")
        self.line = ""

    def _be_busy(self) -> None:
        self.set_status(LPS, state.PRINTER, self[LPS] & ~DONE)

    def ready(self) -> None:
        self.set_status(LPS, state.PRINTER, self[LPS] | DONE)

    def status(self) -> str:
        return f"{self.lines_fed:,} lines printed"
