"""The two passes over each program of a file, and the statements that they read."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from machines.dec10.formats.rel import Module
from machines.dec10.formats.values import Value
from machines.dec10.formats.writer import ModuleWriter
from machines.dec10.languages.macro import listing
from machines.dec10.languages.macro.expansion import Expansion
from machines.dec10.languages.macro.expressions import ENDS_WORD, Expressions
from machines.dec10.languages.macro.literals import Literals
from machines.dec10.languages.macro.placing import Placing
from machines.dec10.languages.macro.plain_lines import count_plain_line
from machines.dec10.languages.macro.pool import Pool
from machines.dec10.languages.macro.pseudo_ops import DATA, DIRECTIVES
from machines.dec10.languages.macro.scanner import DEFINES, Overrun, Scanner, Stretch, significant
from machines.dec10.languages.macro.symbol_table import SymbolTable
from machines.dec10.languages.macro.symbols import Names, Opcode
from museum.model import File, SourceError, guards
from museum.toolchain import Diagnostics, Listing, package_file

Finder = Callable[[str], File | None]  # from the name of a universal file to its source
MOST_SECOND_PASSES = 4
_NEW_LINE = re.compile("\n")
_OPERATES = frozenset("+*/&!_")
_OWN_UNIVERSALS = ("JOBDAT", "UUOSYM")
_NAMING = re.compile(r"^[^;\n]*?(?:\bSEARCH|\.REQUIRE?|\.REQUEST?)[ \t]+([\w, \t]+)", re.IGNORECASE | re.MULTILINE)


@dataclass
class Assembly:
    modules: list[Module]  # one for each PRGEND or END; a universal file gives none
    listing: File
    notes: list[str]  # what PRINTX said
    universals: dict[str, Names]
    is_guarded: bool


def assemble(
    source: File, find: Finder = lambda name: None, universals: dict[str, Names] | None = None, is_guarded: bool = True
) -> Assembly:
    """`find` gives the source of a file that SEARCH names. Calls that share `universals` assemble each once."""
    scanner, diagnostics, sheet = Scanner(source), Diagnostics(), Listing(f"MACRO-10 listing of {source.name}", "")
    assembly = Assembly([], source, [], {} if universals is None else universals, is_guarded)
    position, more = 0, True
    while more:
        assembler = Assembler(scanner, diagnostics, assembly, find, source.stem)
        position = assembler.assemble_program(position, sheet)
        more = assembler.more_programs
    assembly.listing = sheet.file(f"{source.stem}.lst")
    return assembly


def named_sources(source: File) -> Iterator[str]:
    """The files, without their suffixes, that SEARCH, .REQUIRE and .REQUEST name."""
    for names in _NAMING.findall(source.text()):
        yield from re.findall(r"\w+", names)


class Assembler:
    """Assembles one program of a file."""

    scanner: Scanner
    final: bool
    placing: Placing
    literals: Literals

    def __init__(self, scanner: Scanner, diagnostics: Diagnostics, assembly: Assembly, find: Finder, name: str) -> None:
        self.scanner, self.diagnostics, self.assembly, self.find, self.name = scanner, diagnostics, assembly, find, name
        self.notes = assembly.notes
        self.is_universal = self.more_programs = False
        self.table = SymbolTable(self)
        self.expansion = Expansion(self)
        self.expressions = Expressions(self)
        self.placing = Placing(self)
        self.literals = Literals(self)
        self._begin_pass(1)

    def _begin_pass(self, number: int) -> None:
        self.pass_number, self.final, self.ended = number, number == 2, False
        self.writer = ModuleWriter(significant(self.name))
        self.radix = 8
        self.line = 0  # on which the statement began
        self.forward_references = 0
        for part in (self.table, self.expansion, self.placing, self.literals):
            part.begin_pass()

    def assemble_program(self, position: int, sheet: Listing) -> int:
        """Assemble from `position` in the source, and say where the next program begins."""
        scanner = self.scanner
        scanner.rewind(position)
        first_line = scanner.line_number
        self._pass()
        if not self.ended:
            self.diagnostics.check()
        self._second_pass(position)
        self.table.publish_symbols()
        self.diagnostics.check()
        if self.is_universal:
            self.assembly.universals[self.writer.name] = self.table.own
        else:
            self.assembly.modules.append(self.writer.module())
        last_line = scanner.line_number
        listing.list_lines(sheet, scanner.lines[first_line - 1 : last_line], self.placing.rows, self.writer.high_origin)
        listing.list_symbols(sheet, self.table.own.symbols, self.table.uses, self.writer.high_origin)
        return scanner.source.find("\n", scanner.source_position) + 1 or len(scanner.source)

    def _second_pass(self, position: int) -> None:
        symbols, operators = self.table.own.symbols, self.table.own.operators
        for _ in range(MOST_SECOND_PASSES):
            settled = {name: replace(each, met=1) for name, each in self.literals.labels.items()}
            self.table.own = Names(symbols | settled, dict(operators))
            self._begin_pass(2)
            self.scanner.rewind(position)
            self._pass()
            if not self.literals.have_moved or self.diagnostics.found:
                return
        self.complain(self.scanner.error("The labels in this program's literals do not settle in one place."))

    def _pass(self) -> None:
        scanner = self.scanner
        try:
            while not self.ended and scanner.peek():
                if self.final or not count_plain_line(self):
                    self._recovering(self.statement)
            if not self.ended:
                self.complain(scanner.error("The program has no END statement."))
            self._recovering(self.placing.place_the_rest)
        except (Overrun, RecursionError) as error:
            self.complain(scanner.error(str(error) if isinstance(error, Overrun) else "This is nested too deeply."))
            self.diagnostics.check()

    def _recovering(self, work: Callable[[], None]) -> None:
        try:
            work()
        except SourceError as error:
            self.complain(error)
            self.scanner.rest_of_line()

    def complain(self, error: SourceError) -> None:
        for diagnostic in error.diagnostics:
            self.diagnostics.add(diagnostic)

    def guard(self, what: str, unguarded: str, back: int = 0) -> None:
        """Refuse what DEC's MACRO allows, but nobody means."""
        if self.assembly.is_guarded:
            self.complain(self.scanner.error(guards.explain(what, unguarded), back))

    def search(self, name: str) -> None:
        universals = self.assembly.universals
        if name not in universals:
            own = package_file(__file__, f"{name.lower()}.mac") if name in _OWN_UNIVERSALS else None
            source = own if name == "JOBDAT" else self.find(name) or own  # DEC's jobdat.mac alone is no universal
            if source is None:
                raise self.scanner.error(f"There is no universal file {name}; put {name.lower()}.mac beside this.", 1)
            before = universals[name] = Names()  # so that files which search each other come to an end
            assemble(source, self.find, universals, self.assembly.is_guarded)
            if universals[name] is before:
                raise self.scanner.error(f"{source.name} does not begin UNIVERSAL {name}.", 1)
        if all(names is not universals[name] for names in self.table.searched):
            self.table.searched.append(universals[name])

    # Statements

    def trial(self, bracketed: Stretch) -> Value | None:
        """The value of an expression, or None if it has none. Nothing is reported, and no literal is kept."""
        scanner, depth = self.scanner, self.scanner.depth
        kept = self.diagnostics, self.literals.pool, self.table.undefined, self.forward_references
        self.diagnostics, self.literals.pool, self.table.undefined = Diagnostics(), Pool(), set()
        scanner.push(bracketed)
        try:
            value = self.expressions.in_radix(self.radix)
            is_known = self.final or self.forward_references == kept[-1]
            return value if is_known and not self.diagnostics.found else None
        except SourceError:
            return None
        finally:
            self.diagnostics, self.literals.pool, self.table.undefined, self.forward_references = kept
            scanner.unwind(depth)

    def opcode(self) -> Opcode | None:
        """The opcode that begins a word, if one does."""
        scanner, match = self.scanner, self.scanner.symbol()
        if match and scanner.text.startswith(")", match.end()) and self.table.symbol(significant(match[0])):
            return None  # an index register, even if a macro has the same name
        match = self.expansion.expand(defining=True)
        if match is None:
            return None
        name, after = significant(match[0]), scanner.text[match.end() : match.end() + 1]
        code = self.table.operator(name)
        if not isinstance(code, Opcode) or after in _OPERATES or after in (",", "#"):
            return None
        if after == "-" and self.table.symbol(name):
            return None
        scanner.pass_over(match)
        return code

    def statement(self) -> None:
        """statement = [";" comment] new line | definition | pseudo-op its operands | word"""
        scanner = self.scanner
        match = self.expansion.expand(defining=True)
        if match is None and scanner.peek() in ("\n", ";", ""):
            scanner.count_line()
            scanner.skip_comment()
            scanner.directly(_NEW_LINE)
            return
        self.line = scanner.line_number
        is_title = (
            match and significant(match[0]) in ("TITLE", "SUBTTL") and scanner.text.startswith((" ", "\t"), match.end())
        )
        if match and not is_title and (sign := DEFINES.match(scanner.text, match.end(), scanner.end)):
            scanner.pass_over(sign)
            self._definition(match[0], sign[1])
            if sign[1][0] == ":":
                return
        elif match and isinstance(operator := self.table.operator(significant(match[0])), str):
            scanner.pass_over(match)
            if operator in DIRECTIVES:
                DIRECTIVES[operator](self)
                if operator == "REPEAT":
                    return
            else:
                for word in DATA[operator](self):
                    self.placing.store(word)
        elif scanner.peek() in ENDS_WORD:
            if not (self.literals.open and scanner.peek() == "]"):
                raise scanner.error(f"This {scanner.peek()!r} closes nothing.")
        else:
            self._store_word(match)
        self._end_statement()

    def _store_word(self, first: re.Match[str] | None) -> None:
        try:
            word = self.expressions.word()
        except SourceError:
            self.placing.store(0)  # so that the labels after it keep their places
            raise
        self.placing.store(word)
        name = significant(first[0]) if first else "."
        goes_on = name != "." and self.scanner.peek() not in ENDS_WORD
        if goes_on and not self.table.symbol(name) and not self.table.operator(name):
            self.scanner.rest_of_line()  # a mistyped opcode, which the second pass reports as undefined

    def _end_statement(self) -> None:
        """A line holds one statement, even if a macro or a conditional ends in the middle of it."""
        scanner = self.scanner
        if self.ended:
            return
        self.expansion.expand()
        character = scanner.peek()
        if character not in ("\n", ";", "") and not (self.literals.open and character == "]"):
            self.guard(f"The statement should end before this {character!r}.", "left out the rest of the line")
            while scanner.peek() not in ("\n", ";", "", *"]" * bool(self.literals.open)):
                scanner.advance()

    def _definition(self, written: str, sign: str) -> Value:
        """definition = name (":" | "::") ["!"] | name ("=" | "==") [":"] ["!"] word"""
        name = self.table.defining(written) if sign[0] == "=" else significant(written)
        if name == ".":
            raise self.scanner.error("The location counter is set with RELOC or LOC.", 2)
        if ":" in sign[1:]:
            self.table.publish(name)
        if sign[0] == "=":
            before, value = self.forward_references, self.bracketed_value()
            if self.final or self.forward_references == before:
                self.table.assign(name, value, quiet=sign.startswith("=="))
            elif name in self.table.own.symbols and not self.table.own.symbols[name].label:
                del self.table.own.symbols[name]
            if not self.scanner.macro:
                self.placing.add_row(None, value)
            return value
        if self.literals.open:
            self.literals.open[-1].labels.append((name, len(self.literals.open[-1].words), self.line))
        else:
            self.table.label(name, self.table.value_of("."))
        return 0

    def bracketed_value(self) -> Value:
        """A word, or an assignment, as it may stand between angle brackets."""
        scanner, match = self.scanner, self.expansion.expand(defining=True)
        if match and (sign := DEFINES.match(scanner.text, match.end(), scanner.end)) and sign[1][0] == "=":
            scanner.pass_over(sign)
            return self._definition(match[0], sign[1])
        return self.expressions.word()
