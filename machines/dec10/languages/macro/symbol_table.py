"""The names that one program defines, searches and makes global.

As in DEC's MACRO, symbols and macros last from the first pass into the second, and names count to six characters.
"""

from typing import TYPE_CHECKING

from machines.dec10.formats.values import Address, Halves, Polish, Value
from machines.dec10.languages.macro.expansion import EXPANDED
from machines.dec10.languages.macro.expressions import MOST_OPERATORS
from machines.dec10.languages.macro.macros import Macro
from machines.dec10.languages.macro.pseudo_ops import DATA, DIRECTIVES
from machines.dec10.languages.macro.scanner import significant
from machines.dec10.languages.macro.symbols import DEVICES, OPERATORS, Definition, Names, Opcode
from museum.model import SourceError, suggestion

if TYPE_CHECKING:
    from machines.dec10.languages.macro.assembler import Assembler

_BUILT_IN: dict[str, Opcode | str] = {**OPERATORS, **{name: name for name in (*DATA, *EXPANDED, *DIRECTIVES)}}


class SymbolTable:
    def __init__(self, asm: "Assembler") -> None:
        self.asm, self.scanner = asm, asm.scanner
        self.own = Names()
        self.searched: list[Names] = []
        self.referenced: set[str] = set()  # the names that were used before they had a value
        self.uses: dict[str, set[int]] = {}
        self.undefined: set[tuple[str, int]] = set()  # the names that have been reported, with their lines
        self._spellings: dict[tuple[str, bool], tuple[str, int]] = {}  # as each name was first defined, and where

    def begin_pass(self) -> None:
        self.public: dict[str, tuple[bool, SourceError]] = {}
        self._externals: set[str] = set()

    def operator(self, name: str) -> Macro | Opcode | str | None:
        for names in (self.own, *self.searched):
            if name in names.operators:
                return names.operators[name]
        return _BUILT_IN.get(name)

    def symbol(self, name: str) -> Definition | None:
        for names in (self.own, *self.searched):
            if name in names.symbols:
                return names.symbols[name]
        return None

    def defining(self, written: str, is_operator: bool = False) -> str:
        """The name that is being defined, after a guard against two that differ only beyond the sixth character."""
        name, spelling = significant(written), written.upper()
        first, line = self._spellings.setdefault((name, is_operator), (spelling, self.asm.line))
        if first != spelling:
            what = f"{spelling} and {first}, at line {line}, are one name, since only six characters count."
            self.asm.guard(what, "let the second replace the first", len(written))
        return name

    def value_of(self, written: str) -> Value:
        """symbol = name ["#" | "##"], of which the name has just been read"""
        scanner, name = self.scanner, significant(written)
        if name == ".":
            return self.asm.placing.here()
        if scanner.here() == "#":
            scanner.advance()
            if scanner.here() == "#":
                scanner.advance()
                self.declare_external(name)
            elif self.symbol(self.defining(written)) is None:
                self.asm.placing.variables.setdefault(name, 1)
        if definition := self.symbol(name):
            if self.asm.final:
                self.uses.setdefault(name, set()).add(self.asm.line)
            return definition.value
        operator = self.operator(name)
        if isinstance(operator, str) and operator in DATA:
            return DATA[operator](self.asm)[0]
        self.asm.forward_references += 1  # even an opcode's name may turn out to be a label
        if isinstance(operator, Opcode):
            return operator.code
        self.referenced.add(name)
        if self.asm.final and name not in DEVICES and (name, self.asm.line) not in self.undefined:
            self.undefined.add((name, self.asm.line))
            hint = suggestion(name, [*self.own.symbols, *self.own.operators, *_BUILT_IN])
            self.asm.complain(scanner.error(f"{name} is not defined.{hint}", len(written)))
        return DEVICES.get(name, 0)

    def assign(self, name: str, value: Value, quiet: bool) -> None:
        old = self.own.symbols.get(name)
        if old and old.label and old.value != value:
            raise self.scanner.error(f"{name} is already a label, at line {old.line}.")
        if _size_of(value) > MOST_OPERATORS:
            raise self.scanner.error(f"An expression for LINK may have at most {MOST_OPERATORS} operators.")
        self.own.symbols[name] = Definition(value, self.asm.line, quiet=quiet, met=self.asm.pass_number)

    def label(self, name: str, value: Value) -> None:
        old = self.own.symbols.get(name)
        if old and old.value != value:
            if old.met == self.asm.pass_number or old.line != self.asm.line:
                message = f"{name} is already defined, at line {old.line}. Only six characters of a name count."
                self.asm.complain(self.scanner.error(message, len(name) + 1))
            elif not self.asm.diagnostics.found:
                message = f"{name} has moved since the first pass: something above depends on a later definition."
                self.asm.complain(self.scanner.error(message, len(name) + 1))
            return
        self.own.symbols[name] = Definition(value, self.asm.line, True, name.startswith(".."), self.asm.pass_number)

    def declare_external(self, name: str) -> None:
        old = self.own.symbols.get(name)
        if old and old.value != Address(name):
            raise self.scanner.error(f"{name} cannot be external: it is defined at line {old.line}.", len(name))
        self.own.symbols.setdefault(name, Definition(Address(name), self.asm.line))
        self._externals.add(name)

    def publish(self, name: str, entry: bool = False) -> None:
        if entry or name not in self.public:
            complaint = f"{name} cannot be global: it must be defined in this program."
            self.public[name] = entry, self.scanner.error(complaint, len(name))

    def publish_symbols(self) -> None:
        writer = self.asm.writer
        for name, (entry, complaint) in self.public.items():
            definition = self.symbol(name)
            if definition and writer.can_define(definition.value):
                writer.define(name, definition.value, public=True, entry=entry, quiet=definition.quiet)
            elif definition and isinstance(definition.value, Address) and definition.value.base != name:
                writer.define_from(name, definition.value, entry=entry)
            else:
                self.asm.complain(complaint)
        for name, definition in self.own.symbols.items():
            if name not in self.public and not name.startswith("..") and writer.can_define(definition.value):
                writer.define(name, definition.value, quiet=definition.quiet)
        for name in sorted(self._externals):
            writer.need(name)


def _size_of(value: Value) -> int:
    """How many operators LINK would have to work out."""
    if isinstance(value, Halves):
        return _size_of(value.left) + _size_of(value.right)
    return 1 + sum(map(_size_of, value.operands)) if isinstance(value, Polish) else 0
