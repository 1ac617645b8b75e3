"""The 1443 printer. A loop of punched paper, the carriage tape, moves with the forms and tells skips where to stop."""

from typing import NamedTuple

from machines.ibm1620.hardware import codes
from machines.ibm1620.hardware import cpu as state
from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.cpu import FLAG, GROUP_MARK, MICROSECOND, MILLISECOND, NUMERIC_BLANK, RECORD_MARK, Cpu
from machines.ibm1620.hardware.devices import Feed, FileFormats, Printing
from museum.model import File, Machine

COLUMNS = 144
TOP_OF_FORM = 1  # the channel

# What is printed for each code. A dump also shows the marks and blanks that would end or space an ordinary line.
_DIGITS = codes.CHARACTER_OF_DIGIT | {FLAG: "-"}
_MARKS = {
    NUMERIC_BLANK: "@",
    NUMERIC_BLANK | FLAG: "*",
    GROUP_MARK: "G",
    GROUP_MARK | FLAG: "X",
    RECORD_MARK | FLAG: "W",
}
TYPE_FACES = {
    ops.WA: codes.type_face(codes.CHARACTER_OF_PAIR | {0x50: "-", 0x22: "|"}),
    ops.WN: codes.type_face(_DIGITS),
    ops.DN: codes.type_face(_DIGITS | _MARKS),
}


class Motion(NamedTuple):
    """A number of lines, or a skip to a channel."""

    at_once: bool  # or else after the next line is printed
    lines: int = 0
    channel: int = 0


# By the last two digits of a K instruction (the card).
MOTIONS = {
    **{70 + channel % 10: Motion(True, channel=channel) for channel in range(1, 11)},
    33: Motion(True, channel=11),
    34: Motion(True, channel=12),
    51: Motion(True, lines=1),
    52: Motion(True, lines=2),
    53: Motion(True, lines=3),
    **{40 + channel % 10: Motion(False, channel=channel) for channel in range(1, 11)},
    3: Motion(False, channel=11),
    4: Motion(False, channel=12),
    21: Motion(False, lines=1),
    62: Motion(False, lines=2),
    63: Motion(False, lines=3),
}
SINGLE_SPACE = 21


def hole(channel: int) -> int:
    return 1 << (channel - 1)


class Printer(Feed, Printing):
    TRANSFER_TIME = 8060 * MICROSECOND
    LINE_TIME = 400 * MILLISECOND
    # These two are retro-1620's figures.
    CARRIAGE_START_TIME = 35 * MILLISECOND
    CARRIAGE_LINE_TIME = 10 * MILLISECOND

    wiring = ("formats",)

    def __init__(self, machine: Machine, cpu: Cpu, formats: FileFormats) -> None:
        super().__init__(machine, "printer", "1443 printer, 150 lines a minute; its medium is a carriage tape")
        self.cpu = cpu
        self.formats = formats
        # The holes beside each line of an 11-inch form: 60 lines are printed, and channel 12 marks the last.
        self.carriage_tape: tuple[int, ...] = (hole(TOP_OF_FORM), *[0] * 58, hole(12), *[0] * 6)
        self.line = 0  # of the carriage tape
        self.column = 0  # the end of what is printed on this line
        self.after_printing = SINGLE_SPACE
        self.lines_printed = 0

    def mount(self, file: File) -> None:
        self.carriage_tape = self.formats.read_carriage_tape(file)
        self.line = 0

    def lines_for(self, code: int) -> int | None:
        """How far this code would move the paper. None if the tape has no such hole, and the paper would run away."""
        motion, length = MOTIONS[code], len(self.carriage_tape)
        if motion.lines:
            return motion.lines
        distances = range(1, length + 1)
        return next((n for n in distances if self.carriage_tape[(self.line + n) % length] & hole(motion.channel)), None)

    def control(self, code: int) -> None:
        if MOTIONS[code].at_once:
            self._be_busy(0, self.CARRIAGE_START_TIME + self._move(code) * self.CARRIAGE_LINE_TIME)
        else:
            self.after_printing = code

    def print_line(self, text: str, spacing: bool) -> None:
        text = text[:COLUMNS].rstrip()
        if text[: self.column].strip():  # it strikes over what is there
            self.print_on_own_line("\r" + text)
        elif text:
            self.print_on_own_line(text[self.column :])
        self.column = len(text) or self.column
        self.lines_printed += 1
        lines = 0
        if spacing or self.after_printing != SINGLE_SPACE:  # a motion that K has asked for is made in any case
            lines = self._move(self.after_printing)
            self.after_printing = SINGLE_SPACE
        self._be_busy(self.TRANSFER_TIME, self.LINE_TIME + max(0, lines - 2) * self.CARRIAGE_LINE_TIME)

    def _move(self, code: int) -> int:
        lines, lamps = self.lines_for(code) or 0, self.cpu.indicators
        for _ in range(lines):
            self.line = (self.line + 1) % len(self.carriage_tape)
            holes = self.carriage_tape[self.line]
            if holes & hole(9):
                lamps[state.CHANNEL_9] = 1
            if holes & hole(12):
                lamps[state.CHANNEL_12] = 1
            if holes & hole(TOP_OF_FORM):
                lamps[state.CHANNEL_9] = lamps[state.CHANNEL_12] = 0
        new_page = MOTIONS[code].channel == TOP_OF_FORM
        self.print_on_own_line("\n\f" if new_page else "\n" * lines)
        self.column = 0
        return lines

    def _be_busy(self, transfer_time: int, moving_time: int) -> None:
        self.cpu.indicators[state.PRINTER_BUSY] = 1
        self.transferred(transfer_time, moving_time)

    def come_to_rest(self) -> None:
        super().come_to_rest()
        self.cpu.indicators[state.PRINTER_BUSY] = 0

    def status(self) -> str:
        return f"{self.lines_printed} lines printed"
