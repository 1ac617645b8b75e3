"""The input and output instructions: moving characters between core and a device."""

import re
from collections.abc import Mapping
from typing import Any

from machines.ibm1620.hardware import codes, devices, disc, printer, storage
from machines.ibm1620.hardware import cpu as state
from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.cpu import FLAG, MODULE_DIGITS, Cpu, digit_of, ends_record, flag_of
from museum.model import Machine, Part, Stop, stops
from museum.model.media import CARD_COLUMNS

_READS = (ops.RN, ops.RA)
_WRITES = (ops.DN, ops.WN, ops.WA)
_OPTIONS = {ops.DISC: "disc", ops.PRINTER: "printer"}
_FLAGS_ALONE = bytes(flag_of(cell) for cell in range(256))
_ENDING_CELLS = bytes(cell for cell in range(2 * FLAG) if ends_record(cell))
_END_OF_RECORD = re.compile(b"[%s]" % re.escape(_ENDING_CELLS))
_USUAL_RECORD = 200  # characters; only the end of a longer one is looked for in the rest of core


class InputOutput(Part):
    """Each method gives None when the transfer is done, or else the stop."""

    def __init__(self, machine: Machine, cpu: Cpu, options: Mapping[str, Any], formats: devices.FileFormats) -> None:
        self.cpu = cpu
        self.typewriter = devices.Typewriter(machine)
        self.reader = devices.CardReader(machine, formats)
        self.punch = devices.CardPunch(machine, formats)
        self.tape_reader = devices.TapeReader(machine, formats)
        self.tape_punch = devices.TapePunch(machine, formats)
        self.disc = disc.Disc(machine, cpu, formats) if options["disc"] else None
        self.printer = printer.Printer(machine, cpu, formats) if options["printer"] else None
        # Switches
        self.stop_on_check = 1
        self.stop_on_disc_check = 1
        self.write_address = 0
        self.compare_disable = 0
        self.last_record_length = 0  # of what was read from the typewriter or from tape, which has no fixed length

    def obey(self) -> Stop | None:
        """Carry out the instruction at IR-1, whose op and P address the processor has formed."""
        op, address = self.cpu.op, self.cpu.or2
        q8, q9, q10, q11 = map(digit_of, storage.read_bytes(self.cpu, self.cpu.ir1 + 8, 4))
        device = 10 * q8 + q9 if q9 <= 9 else None
        match device:
            case ops.TYPEWRITER if op == ops.K and q11 in (ops.SPACE, ops.CARRIAGE_RETURN, ops.TABULATE):
                self._control_typewriter(q11)
                return None
            case ops.TYPEWRITER if op in _READS:
                return self.read_typing(address, op == ops.RA)
            case ops.TYPEWRITER | ops.TAPE_PUNCH if op in _WRITES:
                return self._write_record(op, address, device)
            case ops.TAPE_READER if op in _READS:
                return self._read_tape(address, op == ops.RA)
            case ops.CARD_READER if op in _READS:
                return self.read_card(address, op == ops.RA)
            case ops.CARD_PUNCH if op in _WRITES:
                return self._punch_cards(op, address)
            case ops.DISC if self.disc and _is_disc_function(op, q11):
                return self._use_disc(self.disc, op, address, q11)
            case ops.PRINTER if self.printer and op == ops.K and 10 * q10 + q11 in printer.MOTIONS:
                return self._move_carriage(self.printer, 10 * q10 + q11)
            case ops.PRINTER if self.printer and op in _WRITES:
                return self._print_line(self.printer, op, address, spacing=not q11 & ops.NO_SPACING)
        if device in _OPTIONS and getattr(self, _OPTIONS[device]) is None:
            return self._check_stop(f"this 1620 has no {_OPTIONS[device]}. Set {_OPTIONS[device]}=on to give it one")
        what = f"function {q11} of device" if op == ops.K else f"{ops.OPERATIONS[op].mnemonic} on device"
        return self._check_stop(f"this 1620 has no {what} {q8:X}{q9:X}")

    def _check_stop(self, cause: str) -> Stop:
        return stops.fault(f"Check stop at {self.cpu.ir1:05}: {cause}.")

    # Reading

    def _store(self, address: int, alphameric: bool, text: str) -> None:
        """Reading numerically overwrites flags; reading alphamerically leaves them as they were (SIMH)."""
        if alphameric:
            digits = codes.alphameric_cells(text.replace(devices.FLAG_KEY, ""))
            flags = storage.read_bytes(self.cpu, address - 1, len(digits)).translate(_FLAGS_ALONE)
            cells = int.from_bytes(digits) | int.from_bytes(flags)  # all of them at once
            storage.write(self.cpu, address - 1, cells.to_bytes(len(digits)))
        else:
            first, *flagged = map(codes.numeric_cells, text.split(devices.FLAG_KEY))
            rest = [bytes([part[0] | FLAG]) + part[1:] for part in flagged if part]
            storage.write(self.cpu, address, b"".join([first, *rest]))

    def read_card(self, address: int, alphameric: bool) -> Stop | None:
        reader = self.reader
        if not reader.deck.remaining:
            read = f"after {reader.deck.position} cards" if reader.deck.position else "and no deck has been put in"
            return stops.waiting(f"The 1620 wants a card, but the reader's hopper is empty {read}.", reader.name)
        if reader.moving:
            return stops.idle("The reader is feeding a card.")
        self._store(address, alphameric, reader.read())
        self.cpu.indicators[state.LAST_CARD] = not reader.deck.remaining
        self.last_record_length = CARD_COLUMNS
        return None

    def _read_tape(self, address: int, alphameric: bool) -> Stop | None:
        reader = self.tape_reader
        if reader.position == len(reader.records):
            return stops.waiting("The 1620 wants a record of paper tape, but the tape-reader has none.", reader.name)
        punched = reader.read()
        record = punched.replace(devices.BAD_FRAME, " ")
        # On tape, a plus is another way to punch a flagged zero (the card).
        self._store(address, alphameric, record if alphameric else record.replace("+", "-"))
        self.last_record_length = len(record) - 1
        if record == punched:
            return None
        self.cpu.indicators[state.READ_CHECK] = 1
        place = f"frame {punched.index(devices.BAD_FRAME) + 1} of record {reader.position} of the tape"
        message = f"Read check at {self.cpu.ir1:05}: {place} is no 1620 character."
        return stops.halted(message, outcome="fault") if self.stop_on_check else None

    def read_typing(self, address: int, alphameric: bool, most: int | None = None) -> Stop | None:
        entry = self.typewriter.take_entry()
        if entry is None:
            return stops.waiting("The 1620 is waiting for a line to be typed.", stops.TYPING)
        text, started = entry
        if not alphameric:
            text = text.replace(" ", "")  # the space bar stores nothing in numeric shift
        keys = [index for index, key in enumerate(text) if key != devices.FLAG_KEY]
        if most is not None and len(keys) > most:
            text = text[: keys[most]]
        self._store(address, alphameric, text)
        self.last_record_length = len(keys)
        self.typewriter.strike(text.replace(devices.FLAG_KEY, "") if alphameric else _flags_as_bars(text))
        return None if started else stops.halted("RELEASE was pressed; START goes on.", outcome="waiting")

    # Writing

    def _codes(self, op: int, address: int, count: int) -> bytes:
        """Those of so many characters."""
        if op == ops.WA:
            return codes.pair_codes(storage.read_bytes(self.cpu, address - 1, 2 * count))
        return storage.read_bytes(self.cpu, address, count)

    def _text(self, op: int, address: int, count: int, type_face: bytes | None = None) -> str | Stop:
        """A code that is no character is a write check, and is written as a blank."""
        type_face = type_face or (codes.ALPHAMERIC_FACE if op == ops.WA else codes.NUMERIC_FACE)
        text = self._codes(op, address, count).translate(type_face).decode()
        if codes.NO_CHARACTER in text:
            self.cpu.indicators[state.WRITE_CHECK] = 1
            if self.stop_on_check:
                place = f"character {text.index(codes.NO_CHARACTER) + 1} of the record at {address:05}"
                return stops.fault(f"Write check at {self.cpu.ir1:05}: {place} is not in the 1620's code.")
        return text.replace(codes.NO_CHARACTER, " ")

    def _length_to_mark(self, op: int, address: int, most: int) -> int | None:
        """In characters."""
        stride = 2 if op == ops.WA else 1
        for count in (min(most, _USUAL_RECORD), most):
            if mark := _END_OF_RECORD.search(storage.read_bytes(self.cpu, address, stride * count)[::stride]):
                return mark.start()
        return None

    def _punch_cards(self, op: int, address: int) -> Stop | None:
        """Cards always take 80 columns, record marks or no."""
        punch = self.punch
        if punch.moving:
            return stops.idle("The punch is feeding a card.")
        if len(punch.stacker) >= punch.MOST_CARDS:
            return stops.fault(f"The program has punched the limit of {punch.MOST_CARDS:,} cards.")
        starts = range(0, _length_of_dump(address) if op == ops.DN else 1, CARD_COLUMNS)
        text = self._text(op, address, len(starts) * CARD_COLUMNS)
        if isinstance(text, Stop):
            return text
        for start in starts:
            punch.clock.spend(punch.CARD_TIME if start else 0)
            card = text[start : start + CARD_COLUMNS]
            punch.punch(card.replace("]", "-") if op == ops.DN else card)  # as SIMH dumps a flagged zero
        return None

    def _control_typewriter(self, function: int) -> None:
        if function == ops.TABULATE:
            self.typewriter.tabulate()
        else:
            self.typewriter.strike(" " if function == ops.SPACE else "\n")

    def _write_record(self, op: int, address: int, device: int) -> Stop | None:
        whole_core = self.cpu.size // 2 if op == ops.WA else self.cpu.size
        length = _length_of_dump(address) if op == ops.DN else self._length_to_mark(op, address, whole_core)
        if length is None:
            return stops.fault(f"The record written at {self.cpu.ir1:05} has no record mark anywhere in core.")
        if device == ops.TYPEWRITER and op != ops.WA:
            self.typewriter.strike("".join(map(codes.as_typed, self._codes(op, address, length))))
            return None
        text = self._text(op, address, length)
        if isinstance(text, Stop):
            return text
        if device == ops.TYPEWRITER:
            self.typewriter.strike(text.replace("]", "-"))
        elif self.tape_punch.characters > self.tape_punch.MOST_CHARACTERS:
            return stops.fault(f"The program has punched the limit of {self.tape_punch.MOST_CHARACTERS:,} characters.")
        else:
            self.tape_punch.punch(text)
        return None

    # The printer and the disc

    def _move_carriage(self, unit: printer.Printer, code: int) -> Stop | None:
        if unit.moving:
            return stops.idle("The printer is busy.")
        if unit.lines_for(code) is None:
            channel = printer.MOTIONS[code].channel
            return self._check_stop(f"the carriage tape has no hole in channel {channel}, so the paper would run away")
        unit.control(code)
        return None

    def _print_line(self, unit: printer.Printer, op: int, address: int, spacing: bool) -> Stop | None:
        if unit.moving:
            return stops.idle("The printer is busy.")
        length = None if op == ops.DN else self._length_to_mark(op, address, printer.COLUMNS)
        text = self._text(op, address, printer.COLUMNS if length is None else length, printer.TYPE_FACES[op])
        if isinstance(text, Stop):
            return text
        unit.print_line(text, spacing)
        return None

    def _use_disc(self, drive: disc.Disc, op: int, address: int, function: int) -> Stop | None:
        control = disc.control_field(self.cpu, address, seeking=op == ops.K)
        if control is None:
            return self._check_stop(f"the disc control field at {address:05} is not decimal, or points beyond core")
        if control.drive != 0:
            return self._check_stop(f"the control field names disc drive {control.drive}, but there is only drive 0")
        if op == ops.WN and (function & ops.WHOLE_TRACK) and not self.write_address:
            return self._check_stop("writing a whole track, with its addresses, needs the switch write_address")
        for indicator in disc.ERRORS:
            self.cpu.indicators[indicator] = 0
        if op == ops.K:
            drive.seek(control)
        elif error := drive.transfer(control, op == ops.WN, function, comparing=not self.compare_disable):
            self.cpu.indicators[error] = 1
            if self.stop_on_disc_check:
                message = f"Disc check at {self.cpu.ir1:05}, sector {control.sector:05}: {disc.ERRORS[error]}."
                return stops.halted(message, outcome="fault")
        return None


def _is_disc_function(op: int, function: int) -> bool:
    if op == ops.K:
        return function == ops.SEEK
    return function <= 7 and (op == ops.RN or (op == ops.WN and not function & ops.READ_BACK))


def _length_of_dump(address: int) -> int:
    """A dump goes through record marks to the end of its module of core."""
    return MODULE_DIGITS - address % MODULE_DIGITS


def _flags_as_bars(text: str) -> str:
    first, *flagged = text.split(devices.FLAG_KEY)
    return first + "".join(part[:1] + codes.OVERBAR + part[1:] for part in flagged if part)
