"""The sixteen channels, through which a program reads and writes by rings of buffers or in dump mode.

Each call takes the channel's number and the effective address, and says whether the program skips an instruction.

    a ring's header   the current buffer; a byte pointer into it; the bytes that are left
    a buffer          the status; its size,,the next buffer (a buffer's address is this word's); its count; the data
    a short block     name; extension,,error or date; protection, time and date; directory, or size
    a long block      how many words follow; directory; name; extension; protection, time and date; size;
                      three words that are 0 here; the blocks allotted; four more such words; the disc unit
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from machines.dec10.formats import jobdat
from machines.dec10.formats.exe import whole_pages
from machines.dec10.formats.names import is_name
from machines.dec10.formats.words import (
    WORD_BYTES,
    ascii_text,
    ascii_words,
    both_halves,
    halves_of,
    iowd_extent,
    pack,
    sixbit,
    sixbit_text,
    unpack,
)
from machines.dec10.hardware.cpu import HALF, HALF_SIGN, LEFT, SIGN
from machines.dec10.system.disc import BLOCK_BYTES, BLOCK_WORDS, MOST_BLOCKS, Directory, DiscFile
from machines.dec10.system.job import JobFault
from machines.dec10.system.terminal import END_OF_FILE as CONTROL_Z
from museum.model import BlockStore, Part, record

if TYPE_CHECKING:
    from machines.dec10.system.tops10 import System

# A channel's status
IMPROPER_MODE, TOO_LARGE, END_OF_FILE, ERRORS = 0o400000, 0o40000, 0o20000, 0o740000
USER_COUNTS = 0o20  # the program puts the count of words in each buffer itself
MODE, LAST_TEXT_MODE, FIRST_DUMP_MODE = 0o17, 0o1, 0o15
# The bits of CLOSE's address
_LEAVES_OUTPUT, _LEAVES_INPUT, _DISCARDS_FILE = 0o1, 0o2, 0o40
# The codes with which LOOKUP, ENTER, RENAME, RUN and GETSEG fail
NOT_FOUND, NO_DIRECTORY, PROTECTED, EXISTS, WRONG_ORDER = 0, 1, 2, 4, 5
NOT_SAVED, NO_CORE, NO_DEVICE, NO_ROOM = 0o7, 0o10, 0o12, 0o14

_UNUSED_RING = SIGN  # in a header's first word: no buffer has been handed to the program yet
_COUNT = 0o377777  # in the left half of a buffer's link
_ARGUMENTS = 0o37777  # in the first word of a long block, below its flags
_SIZE_SHIFT = 24  # of the size in a byte pointer
_BYTE_SIZE = 0o77 << _SIZE_SHIFT
_PROTECTION, _MINUTE_WRITTEN = 0o057, 9 * 60  # of every file

USER_PPN, SYSTEM_PPN = both_halves(0o10, 0o100), both_halves(1, 4)
_OWNERS = {USER_PPN: "DSK", SYSTEM_PPN: "SYS"}
TODAY = ((1978 - 1964) * 12 + 2) * 31 + 1  # every job runs on 2 March 1978
TERMINAL_WORDS = 16
LONGEST_COMMAND_LIST = 1000
BLOCK_TIME = 250_000  # the monitor's own work for a block; waiting for the disc is not charged to a job
_UNIT = "DSKB0"  # that holds every file. PIP opens it by this name to rename or delete one.
DEVICES = {
    **dict.fromkeys(("DSKB", _UNIT, "ALL"), "DSK"),
    **{name: name for name in ("DSK", "SYS", "TTY", "LPT", "CDR", "NUL")},
}


@record
@dataclass
class Channel:
    device: str
    status: int
    headers: int  # output,,input
    name: str = ""
    directory: str = "DSK"
    content: BlockStore | None = None  # of the open file
    reading: bool = False
    writing: bool = False
    read_block: int = 0
    write_block: int = 0
    updating: bool = False  # one position serves for both directions

    @property
    def input_header(self) -> int:
        return self.headers & HALF

    @property
    def output_header(self) -> int:
        return self.headers >> 18

    @property
    def is_text(self) -> bool:
        return (self.status & MODE) <= LAST_TEXT_MODE

    @property
    def dumps(self) -> bool:
        return (self.status & MODE) >= FIRST_DUMP_MODE

    @property
    def buffer_words(self) -> int:
        return TERMINAL_WORDS if self.device == "TTY" else BLOCK_WORDS


class Channels(Part):
    def __init__(self, system: "System") -> None:
        self.system, self.job = system, system.job
        self.open_channels: dict[int, Channel] = {}
        self.blocks_moved = 0

    def _channel(self, number: int) -> Channel:
        if number not in self.open_channels:
            raise JobFault(f"I/O to unassigned channel {number:o}")
        return self.open_channels[number]

    def reset(self) -> None:
        """Files that are still being written are lost."""
        self.open_channels = {}

    def release_all(self) -> list[str]:
        """Gives the names of the files that have not fitted on the disc."""
        being_written = [channel for channel in self.open_channels.values() if channel.writing]
        for number in list(self.open_channels):
            self.release(number, 0)
        return [channel.name for channel in being_written if channel.status & TOO_LARGE]

    # Opening and closing

    def open(self, number: int, address: int) -> bool:
        """OPEN: at E are the status, the device, and the headers as output,,input. It skips on success."""
        return self._open(number, *self.job.read(address, 3))

    def init(self, number: int, status: int) -> int:
        """INIT: as OPEN, but the device and the headers are the two words after the call, which it skips."""
        return 2 + self._open(number, status, *self.job.read(self.job.cpu.pc + 1, 2))

    def _open(self, number: int, status: int, device: int, headers: int) -> bool:
        self.release(number, 0)
        if sixbit_text(device) not in DEVICES:
            return False
        channel = self.open_channels[number] = Channel(DEVICES[sixbit_text(device)], status & HALF, headers)
        for header in halves_of(headers):
            if header:
                self.job.write(header, [0, (7 if channel.is_text else 36) << _SIZE_SHIFT, 0])
        if channel.device == "LPT":
            channel.name, channel.content, channel.writing = "PRINT.LPT", BlockStore(), True
        if channel.device == "CDR":
            channel.content, channel.reading = BlockStore(), True
            channel.content.write(0, self.system.batch.cards())
        return True

    def release(self, number: int, _: int) -> bool:
        """RELEAS: close the channel, and give it up."""
        self.close(number, 0)
        self.open_channels.pop(number, None)
        return False

    def close(self, number: int, inhibit: int) -> bool:
        """CLOSE: write the last buffer, and put the file in the directory."""
        channel, job = self.open_channels.get(number), self.job
        if channel is None:
            return False
        if not inhibit & _LEAVES_OUTPUT:
            header = channel.output_header
            if header and not channel.dumps and self._has_buffer(header):
                if channel.writing or channel.device == "TTY":
                    self._write_buffer(channel, header)
                self._rewind_ring(header)
            if channel.writing and channel.content and not inhibit & _DISCARDS_FILE:
                self._keep(channel, channel.content)
            channel.writing = False
        if not inhibit & _LEAVES_INPUT:
            header = channel.input_header
            if header and not channel.dumps and job.word(header):
                self._rewind_ring(header)
            channel.reading = False
            channel.status &= ~END_OF_FILE
        return False

    def _keep(self, channel: Channel, content: BlockStore) -> None:
        directory = self.system.directory("DSK")
        if directory.has_room(channel.name, -(-content.length // BLOCK_BYTES)):
            old = directory.files.get(channel.name)
            is_text = old.is_text if old and channel.updating else channel.is_text
            directory.write(channel.name, DiscFile(content.image(), is_text))
        else:
            channel.status |= TOO_LARGE

    def _has_buffer(self, header: int) -> bool:
        """Whether the program has been given one to fill."""
        return 0 < self.job.word(header) < _UNUSED_RING

    def _rewind_ring(self, header: int) -> None:
        """The byte pointer stays as it is, and PIP goes on reading by it."""
        first, pointer, _ = self.job.read(header, 3)
        self.job.write(header, [first | _UNUSED_RING, pointer, 0])

    # Names

    def _name(self, channel: Channel, address: int) -> tuple[str, str, int]:
        """The directory and the name in a short or a long block, and where its extension is."""
        first = self.job.word(address)
        long = first <= HALF and (first & _ARGUMENTS) >= 3
        place = address + 2 if long else address
        name, extension = sixbit_text(self.job.word(place)), sixbit_text(self.job.word(place + 1) & LEFT)
        ppn = self.job.word(address + (1 if long else 3))
        if ppn & SIGN:  # the size, which an earlier LOOKUP has left there
            ppn = 0
        elif 0 < ppn <= HALF:  # it points at a path
            ppn = self.job.word(ppn + 2)
        directory = "SYS" if channel.device == "SYS" else _OWNERS.get(ppn or USER_PPN, "")
        return directory, f"{name}.{extension}" if extension else name, place + 1

    def _fail(self, extension_at: int, code: int) -> bool:
        self.job.store(extension_at, (self.job.word(extension_at) & LEFT) | code)
        return False

    def _describe(self, address: int, extension_at: int, directory: str, words: int) -> None:
        """Fill in the file's date, size and place after a LOOKUP."""
        job = self.job
        high_date, low_date = divmod(TODAY, 1 << 12)  # the date outgrew its twelve bits in 1975
        job.store(extension_at, (job.word(extension_at) & LEFT) | (high_date << 15) | TODAY)
        dated = (_PROTECTION << 27) | (_MINUTE_WRITTEN << 12) | low_date
        blocks = -(-words // BLOCK_WORDS)
        if extension_at == address + 1:
            size = -words if words < HALF_SIGN else blocks  # minus the words, or else the blocks
            job.write(address + 2, [dated, both_halves(size, 0)])
            return
        job.store(address + 1, job.word(address + 1) or (SYSTEM_PPN if directory == "SYS" else USER_PPN))
        rest = [dated, words, 0, 0, 0, blocks, 0, 0, 0, 0, sixbit(_UNIT)]
        job.write(address + 4, rest[: (job.word(address) & _ARGUMENTS) - 3])

    def lookup(self, number: int, address: int) -> bool:
        """LOOKUP: find a file to read. It skips on success."""
        channel = self._channel(number)
        channel.status &= ~(ERRORS | END_OF_FILE)
        if channel.device == "CDR" and channel.content:  # the cards lie on the disc, whatever name is asked for
            self._describe(address, self._name(channel, address)[2], "DSK", -(-channel.content.length // WORD_BYTES))
        if channel.device in ("TTY", "NUL", "LPT", "CDR"):
            return True
        self.close(number, 0)
        directory, name, extension_at = self._name(channel, address)
        listed = _OWNERS.get(self.job.word(extension_at - 1)) if name.endswith(".UFD") else None
        if not directory and not listed:
            return self._fail(extension_at, NO_DIRECTORY)
        file = self._directory_file(listed) if listed else self.system.directory(directory).files.get(name)
        if file is None:
            return self._fail(extension_at, NOT_FOUND)
        channel.name, channel.directory, channel.content = name, directory, BlockStore()
        channel.content.write(0, file.data.ljust(file.words * WORD_BYTES, b"\0"))
        channel.reading, channel.updating, channel.read_block = True, False, 0
        self._describe(address, extension_at, directory, file.words)
        return True

    def _directory_file(self, device: str) -> DiscFile:
        """A directory is itself a file, named by its owner's number, with two words for each name in it."""
        names = (name.partition(".") for name in self.system.directory(device).files)
        return DiscFile(pack([sixbit(part) for name, _, extension in names for part in (name, extension)]))

    def enter(self, number: int, address: int) -> bool:
        """ENTER: begin a file or, after a LOOKUP of the same one, update it. It skips on success."""
        channel = self._channel(number)
        if channel.writing and channel.device != "LPT":
            self.close(number, _LEAVES_INPUT)
        channel.status &= ~(ERRORS | END_OF_FILE)
        if channel.device in ("TTY", "NUL", "CDR"):
            return True
        directory, name, extension_at = self._name(channel, address)
        if not is_name(name):
            return self._fail(extension_at, NOT_FOUND)
        if directory != "DSK":
            return self._fail(extension_at, PROTECTED if directory else NO_DIRECTORY)
        if not self.system.directory(directory).has_room(name, 1):
            return self._fail(extension_at, NO_ROOM)
        channel.updating = channel.reading and (channel.directory, channel.name) == (directory, name)
        if not channel.updating:
            channel.name, channel.directory, channel.content, channel.reading = name, directory, BlockStore(), False
        channel.writing, channel.write_block, channel.read_block = True, 0, 0
        return True

    def rename(self, number: int, address: int) -> bool:
        """RENAME: to a name of zero, this deletes the file."""
        channel = self._channel(number)
        if channel.device in ("TTY", "NUL"):
            return True
        self.close(number, 0)
        directory, name, extension_at = self._name(channel, address)
        files: Directory = self.system.directory(channel.directory)
        deletes = not self.job.word(extension_at - 1)
        if channel.name not in files.files:
            return self._fail(extension_at, WRONG_ORDER)
        if channel.directory != "DSK" or (directory != "DSK" and not deletes):
            return self._fail(extension_at, PROTECTED)
        if not deletes and (not is_name(name) or (name != channel.name and name in files.files)):
            return self._fail(extension_at, EXISTS if is_name(name) else NOT_FOUND)
        file = files.files.pop(channel.name)
        if not deletes:
            files.files[name] = file if name == channel.name else DiscFile(file.data, file.is_text, file.stamp)
            channel.name = name
        return True

    # Status and position

    def set_status(self, number: int, status: int) -> bool:
        """SETSTS"""
        self._channel(number).status = status
        return False

    def get_status(self, number: int, address: int) -> bool:
        """GETSTS"""
        self.job.store(address, self._channel(number).status)
        return False

    def any_status(self, number: int, mask: int) -> bool:
        """STATO: skip if any of these bits is set."""
        return bool(self._channel(number).status & mask)

    def no_status(self, number: int, mask: int) -> bool:
        """STATZ: skip if none is."""
        return not self.any_status(number, mask)

    def set_input_block(self, number: int, block: int) -> bool:
        """USETI: the next block to be read, counted from 1. Only a disc has blocks."""
        channel = self._channel(number)
        if channel.device not in ("DSK", "SYS"):
            return False
        blocks = -(-channel.content.length // BLOCK_BYTES) if channel.content else 0
        channel.read_block = min(max(block - 1, 0), blocks)
        channel.status = (channel.status & ~END_OF_FILE) | (END_OF_FILE if block > blocks else 0)
        if channel.updating:
            channel.write_block = channel.read_block
        return False

    def set_output_block(self, number: int, block: int) -> bool:
        """USETO: the next block to be written; -1 is the last one again."""
        channel = self._channel(number)
        if channel.device != "DSK":
            return False
        channel.write_block = max((channel.write_block if block == HALF else block) - 1, 0)
        if channel.updating:
            channel.read_block = channel.write_block
        return False

    # Rings of buffers

    def input_ring(self, number: int, count: int) -> bool:
        """INBUF: build a ring of buffers at .JBFF."""
        return self._build_ring(self._channel(number), self._channel(number).input_header, count)

    def output_ring(self, number: int, count: int) -> bool:
        """OUTBUF: the same for output."""
        return self._build_ring(self._channel(number), self._channel(number).output_header, count)

    def _build_ring(self, channel: Channel, header: int, count: int) -> bool:
        job, size, count = self.job, channel.buffer_words + 3, count or 2
        first = job.word(jobdat.FF) & HALF
        pages = max(job.low_pages, whole_pages(first + count * size))
        if not header or first < jobdat.DA:
            raise JobFault("Address check: a ring of buffers needs a header, and free core at .JBFF")
        if not job.fits(pages, job.high_pages, job.high_origin):
            raise JobFault("Address check: there is no core for the buffers")
        if pages > job.low_pages:
            job.resize(pages, job.high_pages)
        for index in range(count):
            following = first + ((index + 1) % count) * size
            link = both_halves(size - 2, following + 1)
            job.write(first + index * size, [0, link, *[0] * (size - 2)])
        job.store(jobdat.FF, first + count * size)
        job.store(header, _UNUSED_RING | (first + 1))
        return False

    def _hand_over(self, header: int, buffer: int, words: int) -> None:
        size = ((self.job.word(header + 1) & _BYTE_SIZE) >> _SIZE_SHIFT) or 36
        pointer = (size << _SIZE_SHIFT) | ((buffer + 1) & HALF)
        self.job.write(header, [buffer, pointer, words * (36 // size)])

    def _capacity(self, buffer: int) -> int:
        size, _ = halves_of(self.job.word(buffer))
        return max((size & _COUNT) - 1, 0)

    def _next_buffer(self, channel: Channel, header: int, chosen: int) -> int:
        if not self.job.word(header) and not chosen:
            self._build_ring(channel, header, 2)
        current = self.job.word(header)
        return chosen or (current if current & _UNUSED_RING else self.job.word(current)) & HALF

    # Transfers

    def input(self, number: int, address: int) -> bool:
        """IN, which skips at the end of the file or on an error."""
        channel, job = self._channel(number), self.job
        if channel.device in ("DSK", "SYS", "LPT") and not channel.reading:
            channel.status |= IMPROPER_MODE
        elif channel.dumps:
            for first, count in self._command_list(address):
                words = self._read(channel, count)
                whole_blocks = words + [0] * (-len(words) % BLOCK_WORDS)
                job.write(first, whole_blocks[:count])
                if len(words) <= count - BLOCK_WORDS:
                    channel.status |= END_OF_FILE
        elif words := self._read(channel, channel.buffer_words):
            header = channel.input_header
            buffer = self._next_buffer(channel, header, address)
            capacity = self._capacity(buffer)
            job.write(buffer + 1, [len(words), *words, *[0] * capacity][: capacity + 1])
            job.store(buffer - 1, channel.status)
            self._hand_over(header, buffer, min(len(words), capacity))
            return bool(channel.status & ERRORS)
        return bool(channel.status & (ERRORS | END_OF_FILE))

    def _read(self, channel: Channel, count: int) -> list[int]:
        words = []
        if channel.device == "TTY" and not channel.status & END_OF_FILE:
            text = self.system.terminal.read(count * 5)
            words = ascii_words(text.removesuffix(CONTROL_Z))
            if text.endswith(CONTROL_Z):
                channel.status |= END_OF_FILE
        elif channel.content:
            first = channel.read_block * BLOCK_BYTES
            remaining = max(0, channel.content.length - first)
            words = unpack(channel.content.read(first, min(count * WORD_BYTES, remaining)))
            channel.read_block += self._charge(len(words))
            if channel.updating:
                channel.write_block = channel.read_block
        if not words:
            channel.status |= END_OF_FILE
        return words

    def output(self, number: int, address: int) -> bool:
        """OUT, which skips on an error. The first only hands over an empty buffer."""
        channel, job = self._channel(number), self.job
        if channel.device in ("DSK", "SYS", "LPT") and not channel.writing:
            channel.status |= IMPROPER_MODE
        elif channel.dumps:
            for first, count in self._command_list(address):
                self._write(channel, job.read(first, count), count)
        else:
            header = channel.output_header
            if self._has_buffer(header):
                self._write_buffer(channel, header)
            buffer = self._next_buffer(channel, header, address)
            job.write(buffer + 1, [0] * (self._capacity(buffer) + 1))
            self._hand_over(header, buffer, self._capacity(buffer))
        return bool(channel.status & ERRORS)

    def _write_buffer(self, channel: Channel, header: int) -> None:
        """A disc takes the whole buffer, wherever the byte pointer is; the count only says where the file ends."""
        job = self.job
        buffer, pointer = job.word(header) & HALF, job.word(header + 1)
        count = job.word(buffer + 1) & HALF if channel.status & USER_COUNTS else (pointer & HALF) - buffer - 1
        capacity = self._capacity(buffer)
        if count > capacity:
            raise JobFault(f"Address check: the byte pointer at {header + 1:06o} is outside its buffer")
        if count > 0:
            self._write(channel, job.read(buffer + 2, capacity), count)

    def _write(self, channel: Channel, words: list[int], count: int) -> None:
        if channel.device == "TTY":
            self.system.terminal.print(ascii_text(words[:count]))
        elif channel.content is not None:
            if channel.write_block + count // BLOCK_WORDS >= MOST_BLOCKS:
                channel.status |= TOO_LARGE
                return
            first, length = channel.write_block * BLOCK_BYTES, channel.content.length
            channel.content.write(first, pack(words + [0] * (-len(words) % BLOCK_WORDS)))
            channel.content.length = max(length, first + count * WORD_BYTES)
            channel.write_block += self._charge(count)
            if channel.updating:
                channel.read_block = channel.write_block

    def _charge(self, words: int) -> int:
        blocks = -(-words // BLOCK_WORDS)
        self.blocks_moved += blocks
        self.job.cpu.now += blocks * BLOCK_TIME
        return blocks

    def _command_list(self, address: int) -> list[tuple[int, int]]:
        """The addresses and sizes in a list of IOWDs, which a zero ends and a plain address continues."""
        transfers: list[tuple[int, int]] = []
        for _ in range(LONGEST_COMMAND_LIST):
            word = self.job.word(address)
            if not word:
                return transfers
            if word & LEFT:
                transfers.append(iowd_extent(word))
            address = address + 1 if word & LEFT else word
        raise JobFault(f"Address check: a dump-mode command list has more than {LONGEST_COMMAND_LIST} words")
