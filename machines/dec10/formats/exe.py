"""Core images, as EXE and SAV files."""

import functools
from dataclasses import dataclass

from machines.dec10.formats import jobdat
from machines.dec10.formats.words import pack, repacked, unpack
from machines.dec10.hardware.cpu import HALF, PAGE, PAGES, SIGN
from museum.model import File

PAGE_MAP, ENTRY_VECTOR, DIRECTORY_END = 0o1776, 0o1775, 0o1777
HIGH, SHARABLE, WRITABLE = 1 << 35, 1 << 34, 1 << 33
JRST = 0o254000
_KEPT_HIGHER = {jobdat.JB41: jobdat.S41, jobdat.DDT: jobdat.SDD}  # SAVE copies these words, and GET puts them back


@dataclass
class Image:
    """The low segment from address 0, and the high segment from its origin."""

    low: list[int]
    high: list[int]
    high_origin: int = jobdat.HIGH_ORIGIN
    high_writable: bool = False

    @property
    def start(self) -> int:
        return self.low[jobdat.SA] & HALF


def whole_pages(words: int) -> int:
    return -(-words // PAGE)


def write_exe(image: Image) -> bytes:
    entries: list[int] = []
    body: list[int] = []
    high_flags = HIGH | (WRITABLE if image.high_writable else SHARABLE)
    for words, origin, flags in ((image.low, 0, WRITABLE), (image.high, image.high_origin, high_flags)):
        stored = len(words)
        while stored and not words[stored - 1]:
            stored -= 1
        stored, first, pages = whole_pages(stored), origin // PAGE, whole_pages(len(words))
        if stored:
            entries += [flags | (1 + len(body) // PAGE), ((stored - 1) << 27) | first]
            body += (words + [0] * PAGE)[: stored * PAGE]
        if pages > stored:
            entries += [flags, ((pages - stored - 1) << 27) | (first + stored)]
    directory = [(PAGE_MAP << 18) | (len(entries) + 1), *entries, (DIRECTORY_END << 18) | 1]
    return pack(directory + [0] * (PAGE - len(directory)) + body)


def write_sav(image: Image) -> bytes:
    """The low segment only."""
    low, words = list(image.low), []
    for home, saved in _KEPT_HIGHER.items():
        low[saved] = low[home]
    for first in range(0o20, len(low), PAGE):
        if any(run := low[first : first + PAGE]):
            words += [((-len(run) & HALF) << 18) | (first - 1), *run]
    return pack([*words, (JRST << 18) | image.start])


@functools.lru_cache(maxsize=8)
def read_image(file: File) -> Image:
    """An EXE or a SAV file, whichever its first word says it is. Callers share the image, and must not change it."""
    words = unpack(repacked(file.data))
    if words and (words[0] >> 18) == PAGE_MAP:
        return _read_exe(file, words)
    if words and words[0] & SIGN and file.suffix != ".exe":
        return _read_sav(file, words)
    raise file.error("This is not an EXE or SAV file in any of the three packings: its first word is wrong.")


def _read_exe(file: File, words: list[int]) -> Image:
    sections, place = {}, 0
    while True:
        kind, length = divmod(words[place], 1 << 18) if place < min(len(words), PAGE) else (0, 0)
        if kind == DIRECTORY_END:
            break
        if not length or not 0o1770 <= kind < DIRECTORY_END:
            raise file.error(f"The EXE directory is damaged at word {place}.")
        sections[kind] = words[place + 1 : place + length]
        place += length
    entries = sections[PAGE_MAP]
    if len(entries) % 2 or not entries:
        raise file.error("The EXE directory is damaged: its page map is not made of pairs.")
    marks_high = any(flags & HIGH for flags in entries[::2])
    low: dict[int, list[int]] = {0: [0] * PAGE}
    high: dict[int, list[int]] = {}
    writable = False
    for flags, extent in zip(entries[::2], entries[1::2], strict=True):
        source, first, count = flags & ((1 << 27) - 1), extent & ((1 << 27) - 1), (extent >> 27) + 1
        if first + count > PAGES:
            raise file.error(f"The EXE directory is damaged: it names page {first + count - 1:o}, beyond 777.")
        if source and (source + count) * PAGE > len(words):
            raise file.error(f"The EXE file is cut short: it lacks its page {source + count - 1}.")
        # Files from TOPS-20 do not mark their high segment.
        is_high = flags & HIGH if marks_high else first * PAGE >= jobdat.HIGH_ORIGIN and ENTRY_VECTOR in sections
        writable |= bool(is_high and flags & WRITABLE)
        for page in range(count):
            content = words[(source + page) * PAGE : (source + page + 1) * PAGE] if source else [0] * PAGE
            (high if is_high else low)[first + page] = content
    if high and min(high) <= max(low):
        raise file.error("The EXE directory is damaged: its two segments overlap.")
    image = Image(_joined(low), _joined(high), min(high) * PAGE if high else jobdat.HIGH_ORIGIN, writable)
    free = min(image.low[jobdat.SA] >> 18, image.high_origin if high else HALF)
    image.low += [0] * (free - len(image.low))  # pages of zeros at the top need not be in the directory
    vector = sections.get(ENTRY_VECTOR, [])
    if len(vector) == 2 and not image.start:
        image.low[jobdat.SA] |= vector[1] & HALF
    return image


def _joined(pages: dict[int, list[int]]) -> list[int]:
    numbers = range(min(pages), max(pages) + 1) if pages else ()
    return [word for number in numbers for word in pages.get(number, [0] * PAGE)]


def _read_sav(file: File, words: list[int]) -> Image:
    low, place = [0] * PAGE, 0
    while place < len(words) and words[place] & SIGN:
        count, first = -(words[place] >> 18) & HALF, (words[place] + 1) & HALF
        if first + count > PAGES * PAGE:
            raise file.error(f"The SAV file is damaged: the run at word {place} goes beyond address 777777.")
        low += [0] * (first + count - len(low))
        low[first : first + count] = words[place + 1 : place + 1 + count]
        place += count + 1
    if place >= len(words):
        raise file.error("The SAV file is cut short: it does not end with a jump to its start.")
    low[jobdat.SA] = (low[jobdat.SA] & ~HALF) | (words[place] & HALF or low[jobdat.SA] & HALF)
    for home, saved in _KEPT_HIGHER.items():
        low[home] = low[home] or low[saved]
    size = max(low[jobdat.SA] >> 18, (low[jobdat.COR] & HALF) + 1)  # the second is the core that SAVE was asked for
    return Image(low + [0] * (size - len(low)), [])
