"""This installation's monitor calls for FORTRAN: its errors and its guards."""

import itertools
from typing import TYPE_CHECKING

from machines.dec10.formats import jobdat
from machines.dec10.formats.words import ascii_text, halves_of, sixbit_text
from machines.dec10.hardware.cpu import HALF, INDIRECT, WORD, ac_of, index_of, signed
from machines.dec10.languages.fortran import calling
from machines.dec10.languages.fortran.calling import ARGUMENTS, Code, Mistake, Question
from machines.dec10.system.job import JobFault, Tripped
from museum.model import Part

if TYPE_CHECKING:
    from machines.dec10.system.tops10 import System

LONGEST_QUOTATION = 72
LONGEST_RECORD, MOST_FIELDS, DEEPEST = 1000, 200, 0o200
_TRAP_WORDS = 0o20  # of the library's TRAP., as far as its last question
_CODES = {int(code): code for code in Code}
_MESSAGES: dict[int, tuple[str, str]] = {
    Mistake.SUBSCRIPT: ("A subscript of {name} is {value}, and must be from 1 to {limit}.", "used some other word"),
    Mistake.BEYOND_ARGUMENT: ("An element of {name} lies beyond what was passed for it.", "used some other word"),
    Mistake.UNSET: ("{name} is used before it has a value.", "taken it as zero"),
    Mistake.LABEL: ("{name} does not hold a label to which this GO TO can go.", "jumped to whatever it holds"),
    Mistake.RETURN: ("{name} has no alternate return {value}.", "made a plain return"),
    Mistake.REENTERED: ("{name} is called again before it has returned.", "lost its arguments and its place"),
}


def return_addresses(system: "System") -> list[int]:
    """Those on FORTRAN's stack, the latest first. Its pointer's left half counts up to zero from minus its depth."""
    words = system.core.words
    count, top = halves_of(words[calling.STACK])
    depth = (count + DEEPEST) & HALF
    return [words[top - back] & HALF for back in range(min(depth, top))] if depth <= DEEPEST else []


class FortranServices(Part):
    def __init__(self, system: "System") -> None:
        self.system = system
        system.calls.by_opcode |= {calling.GUARD: self._guard, calling.ASK: self._ask}

    def _where(self) -> str:
        """The user's line that is being obeyed, or has called the library, as in " (prog.for:9)"."""
        system = self.system
        returns = [address - 1 for address in return_addresses(system)]
        in_trap = "TRAP." in system.symbols() and 0 <= system.pc - system.symbols()["TRAP."].address < _TRAP_WORDS
        trapped = [(system.core.words[jobdat.TPC] & HALF) - 1] if in_trap else []
        span = next(filter(None, map(system.line_at, [system.pc, *trapped, *returns])), None)
        return f" ({span.file}:{span.line})" if span else ""

    def _trip(self, what: str, unguarded: str) -> None:
        if self.system.options["guards"]:
            first, stop, rest = what.partition(". ")
            raise Tripped(f"{first.rstrip('.')}{self._where()}.{stop[1:]}{rest}", unguarded)

    # From compiled code

    def _guard(self, ac: int, address: int) -> int:
        job = self.system.job
        (mistake, limit), name = halves_of(job.word(address)), sixbit_text(job.word(address + 1))
        if mistake == Mistake.ARGUMENTS:
            self._check_arguments(name, job.read(address + 2, limit + 1))
        elif mistake in _MESSAGES:
            what, unguarded = _MESSAGES[mistake]
            self._trip(what.format(name=name, value=signed(job.word(ac)), limit=signed(job.word(limit))), unguarded)
        else:
            raise JobFault(f"Illegal UUO {calling.GUARD:03o}")
        return 0

    def _check_arguments(self, name: str, codes: list[int]) -> None:
        job = self.system.job
        first = job.word(ARGUMENTS) & HALF
        negated_count, known = halves_of(job.word(first - 1))
        result, *wanted = (_CODES.get(code, Code.ANY) for code in codes)
        count, taken_as = -negated_count & HALF, _CODES.get(known & calling.TYPE_BITS, Code.ANY)
        if count != len(wanted):
            self._trip(f"{name} takes {len(wanted)} argument(s), but is given {count}.", "used whatever words follow")
        if taken_as and taken_as.kin != result.kin:
            actual = result.title if result else "a subroutine"
            self._trip(f"{name} is {actual}, but its caller takes it as {taken_as.title}.", "used its bits as they are")
        for number, dummy in enumerate(wanted):
            given = _CODES.get(ac_of(job.word(first + number)), Code.ANY)
            if dummy and given.kin not in (dummy.kin, Code.ANY, Code.OCTAL, Code.TEXT):
                what = f"Argument {number + 1} of {name} is {given.title}, but {name} takes it as {dummy.title}."
                self._trip(what, "used its bits without converting them")

    # From the library

    def _address(self, number: int) -> int:
        """Of an argument."""
        job = self.system.job
        word = job.word((job.word(ARGUMENTS) & HALF) + number)
        if word & INDIRECT:
            word = job.word(word & HALF)
        return (word + (job.word(index_of(word)) if index_of(word) else 0)) & HALF

    def _value(self, number: int) -> int:
        return self.system.job.word(self._address(number))

    def _ask(self, ac: int, address: int) -> int:
        """The arguments after the question are a text, a number, the file's two names, and the record: its number, its
        characters and their count. A question need give only those that it uses."""
        system, question = self.system, self._value(0)
        if question == Question.ERROR:
            what = self._message()
            first, stop, rest = what.partition(". ")
            system.monitor.fail(f"{first.rstrip('.')}{self._where()}.{stop[1:]}{rest}")
        elif question == Question.GUARD:
            self._trip(*self._message().rpartition("|")[::2])
        elif question == Question.FIELDS:
            self._judge_fields()
        elif question == Question.NAME:
            self._guard_name()
        elif question == Question.IS_GUARDED:
            system.core.words[calling.RESULT] = WORD if system.options["guards"] else 0
        else:
            raise JobFault(f"Illegal UUO {calling.ASK:03o}")
        return 0

    def _message(self) -> str:
        text = " ".join(self.system.job.asciz(self._address(1)).split())
        fillings = {
            "{}": lambda: str(signed(self._value(2))),
            "{:c}": lambda: repr(chr(self._value(2) & 0o177)),
            "{file}": self._file,
            "{line}": self._line,
        }
        for mark, filling in fillings.items():
            text = text.replace(mark, filling()) if mark in text else text
        return text

    def _disc_name(self) -> str:
        return f"{sixbit_text(self._value(3))}.{sixbit_text(self._value(4))}".rstrip(".")

    def _file(self) -> str:
        if not self._value(3):
            return self.system.terminal.data_name or "what was typed"
        file = self.system.directory("DSK").files.get(self._disc_name())
        return file.host.name if file and file.host else self._disc_name()

    def _record(self) -> str:
        words = self.system.job.read(self._address(6), min(self._value(7), LONGEST_RECORD))
        return "".join(chr(word >> 29) for word in words)

    def _line(self) -> str:
        shown = "".join(each if each.isprintable() else " " for each in self._record()[:LONGEST_QUOTATION])
        return f'line {self._value(5)} of {self._file()}, "{shown.rstrip()}"'

    def _judge_fields(self) -> None:
        """The text is a table of fields, and the number says how many of them have been read."""
        from museum.toolchain.fields import Field, misreading

        if not self.system.options["guards"]:
            return
        job, table = self.system.job, self._address(1)
        rows = itertools.takewhile(lambda row: row[0], (job.read(table + 4 * n, 4) for n in range(MOST_FIELDS)))
        fields = [Field(chr(letter & 0o177), *numbers) for letter, *numbers in rows]
        card = self._record()
        for field in (each for each in fields[: self._value(2)] if each.is_numeric):
            if wrong := misreading(card.replace("\t", " "), field, fields, commas_end_fields=True):
                self._trip(f"Line {self._value(5)} of {self._file()} would be misread. {wrong.what}", wrong.unguarded)

    def _guard_name(self) -> None:
        """The text is the address of the name as it was written, and the number counts its characters."""
        count = min(self._value(2), LONGEST_RECORD)
        written = ascii_text(self.system.job.read(self._value(1) & HALF, -(-count // 5)))[:count].strip(" \0")
        written = written.rpartition(":")[2] + ("" if "." in written else ".DAT")
        try:
            self.system.watch.naming(written, self._disc_name(), writes=not self._value(5))
        except Tripped as tripped:
            self._trip(*tripped.args)
