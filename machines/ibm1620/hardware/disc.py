"""The 1311 disc drive.

A pack has 100 cylinders of 10 tracks, each of 20 sectors. A sector is a five-digit address and 100 digits of data, and
is found by reading the addresses, so a flag on an address can protect it. P addresses a control field of 14 digits:

    drive (1) | sector address (5) | count of sectors (3) | core address (5)

Errors turn on indicators 36 to 38, as IBM's diagnostic DT0022 expects them.
"""

import re
from typing import NamedTuple

from machines.ibm1620.hardware import codes, storage
from machines.ibm1620.hardware import cpu as state
from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.cpu import ADDRESS_DIGITS, FLAG, GROUP_MARK, MILLISECOND, Cpu, digit_of, flag_of
from machines.ibm1620.hardware.devices import FileFormats
from museum.model import BlockStore, File, Machine, Peripheral

CYLINDERS, TRACKS_IN_A_CYLINDER, SECTORS_IN_A_TRACK = 100, 10, 20
SECTORS_IN_A_CYLINDER = TRACKS_IN_A_CYLINDER * SECTORS_IN_A_TRACK
SECTORS = CYLINDERS * SECTORS_IN_A_CYLINDER
DATA_DIGITS = 100
SECTOR_DIGITS = ADDRESS_DIGITS + DATA_DIGITS
CONTROL_DIGITS = 14
NO_ERROR = 0
_GROUP_MARKS = re.compile(b"[%c%c]" % (GROUP_MARK, GROUP_MARK | FLAG))

ERRORS = {
    state.ADDRESS_CHECK: "the sector is not under the heads, or its address is flagged against writing",
    state.WRONG_LENGTH: "the record does not end at a group mark, or does not read back as it was written",
    state.CYLINDER_OVERFLOW: "the sectors run past the end of the cylinder",
}


class Control(NamedTuple):
    drive: int
    sector: int
    sectors: int
    core_address: int


def _number(cells: bytes | memoryview) -> int | None:
    digits = codes.hexadecimal(cells)
    return int(digits) if digits.isdigit() else None


def control_field(cpu: Cpu, address: int, seeking: bool) -> Control | None:
    """None if it is not one. An odd first digit names the drive; otherwise the sector's address does."""
    cells = storage.read_bytes(cpu, address, CONTROL_DIGITS)
    sector = _number(cells[1:6])
    sectors, core_address = (0, 0) if seeking else (_number(cells[6:9]), _number(cells[9:]))
    if sector is None or sectors is None or core_address is None or core_address >= cpu.size:
        return None
    code = digit_of(cells[0])
    return Control(code // 2 if code % 2 else sector // SECTORS, sector, sectors, core_address)


def _first_group_mark(cells: bytes | memoryview) -> int | None:
    mark = _GROUP_MARKS.search(cells)
    return mark.start() if mark else None


def _addressed_in_order() -> bytes:
    return b"".join(codes.numeric_cells(f"{sector:05}") + bytes(DATA_DIGITS) for sector in range(SECTORS))


class Disc(Peripheral):
    # The card gives the longest and the mean seek. The arm always goes home first, so each cylinder counts both ways.
    SHORTEST_SEEK, LONGEST_SEEK = 108 * MILLISECOND, 392 * MILLISECOND
    FINDING_TIME, SECTOR_TIME = 22 * MILLISECOND, 2 * MILLISECOND

    wiring = ("formats",)

    def __init__(self, machine: Machine, cpu: Cpu, formats: FileFormats) -> None:
        super().__init__(machine, "disc", "1311 disc drive, two million digits; it begins with an empty pack")
        self.cpu = cpu
        self.formats = formats
        self.pack = BlockStore(SECTORS_IN_A_TRACK * SECTOR_DIGITS)
        self.written = False
        self.cylinder = 0

    def mount(self, file: File) -> None:
        self.pack.write(0, self.formats.read_pack(file))
        self.written = False

    def seek(self, control: Control) -> None:
        cylinder = (control.sector // SECTORS_IN_A_CYLINDER) % CYLINDERS
        travel = (self.LONGEST_SEEK - self.SHORTEST_SEEK) * (self.cylinder + cylinder) // (2 * (CYLINDERS - 1))
        self.clock.spend(self.SHORTEST_SEEK + travel)
        self.cylinder = cylinder

    def transfer(self, control: Control, writing: bool, function: int, comparing: bool) -> int:
        """Gives the indicator of the error, if any. `comparing` is off while a track is given new addresses."""
        if not self.pack.length:
            self.pack.write(0, _addressed_in_order())
        self.clock.spend(self.FINDING_TIME)
        if function & ops.WHOLE_TRACK:
            if writing and comparing and self._find(control.sector) is None:
                return state.ADDRESS_CHECK
            places, error, skipped = self._track_of(control.sector), NO_ERROR, 0
        else:
            places, error = self._sectors(control, writing)
            skipped = ADDRESS_DIGITS

        sectors, length = self._sectors_at(places), SECTOR_DIGITS - skipped
        address, checks_length = control.core_address, not function & ops.ANY_LENGTH
        move = self._write if writing else self._read_back if function & ops.READ_BACK else self._read
        for start in range(skipped, len(sectors), SECTOR_DIGITS):
            self.clock.spend(self.SECTOR_TIME)
            if not move(sectors[start : start + length], address, checks_length):
                error = state.WRONG_LENGTH
                break
            address += length
        if writing and places:
            self.pack.write(places.start * SECTOR_DIGITS, bytes(sectors))
        if not error and checks_length and digit_of(storage.read(self.cpu, address, 1)[0]) != GROUP_MARK:
            return state.WRONG_LENGTH
        return error

    def _sectors_at(self, places: range) -> memoryview:
        """A copy of them, with their addresses."""
        return memoryview(bytearray(self.pack.read(places.start * SECTOR_DIGITS, len(places) * SECTOR_DIGITS)))

    def _track_of(self, sector: int) -> range:
        """The places of the track that this address selects, in the cylinder where the heads are."""
        track = (sector // SECTORS_IN_A_TRACK) % TRACKS_IN_A_CYLINDER
        first = self.cylinder * SECTORS_IN_A_CYLINDER + track * SECTORS_IN_A_TRACK
        return range(first, first + SECTORS_IN_A_TRACK)

    def _address_at(self, place: int) -> bytes:
        return self.pack.read(place * SECTOR_DIGITS, ADDRESS_DIGITS)

    def _find(self, sector: int) -> int | None:
        track = self._track_of(sector)
        likeliest = track[sector % SECTORS_IN_A_TRACK]
        return next((place for place in (likeliest, *track) if _number(self._address_at(place)) == sector), None)

    def _sectors(self, control: Control, writing: bool) -> tuple[range, int]:
        """The places of as many of the sectors as can be reached, and the error that cuts them short."""
        first = self._find(control.sector)
        if first is None:
            return range(0), state.ADDRESS_CHECK
        places = range(first, min(first + control.sectors, (self.cylinder + 1) * SECTORS_IN_A_CYLINDER))
        sectors = self._sectors_at(places)
        for count, start in enumerate(range(0, len(sectors), SECTOR_DIGITS)):
            address = sectors[start : start + ADDRESS_DIGITS]
            if _number(address) != control.sector + count or (writing and flag_of(address[0])):
                return places[:count], state.ADDRESS_CHECK
        return places, NO_ERROR if len(places) == control.sectors else state.CYLINDER_OVERFLOW

    # Each of these moves one sector, and says whether all went well. A group mark ends it early, if lengths count.

    def _read(self, sector: memoryview, address: int, checks_length: bool) -> bool:
        mark = _first_group_mark(sector) if checks_length else None
        storage.write(self.cpu, address, sector if mark is None else sector[: mark + 1])
        return mark is None

    def _read_back(self, sector: memoryview, address: int, checks_length: bool) -> bool:
        cells = storage.read_bytes(self.cpu, address, len(sector))
        mark = _first_group_mark(cells) if checks_length else None
        return mark is None and cells == bytes(sector)

    def _write(self, sector: memoryview, address: int, checks_length: bool) -> bool:
        cells = storage.read_bytes(self.cpu, address, len(sector))
        mark = _first_group_mark(cells) if checks_length else None
        if mark != 0:
            sector[:] = cells if mark is None else cells[: mark + 1].ljust(len(sector), b"\0")
            self.written = True
        return mark is None

    def status(self) -> str:
        return f"heads at cylinder {self.cylinder}"

    def products(self) -> list[File]:
        return [self.formats.write_pack("disc.pack", self.pack.image())] if self.written else []
