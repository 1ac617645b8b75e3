"""The assembler. Its first pass expands macros and places every statement; its second encodes the operands."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from machines.illiac4.formats.objects import LOCAL, Label, Module, Relocation
from machines.illiac4.hardware.disassembler import LOCAL_NAMES
from machines.illiac4.hardware.front_end import MOST_TEXT_WORDS
from machines.illiac4.hardware.instructions import BY_MNEMONIC
from machines.illiac4.hardware.quadrant import ACR, PES, ROW, ROWS, SYLLABLE, SYLLABLES, WORD, WORDS
from machines.illiac4.languages.ask.encoding import Encoder
from machines.illiac4.languages.ask.expressions import AS_DEFINED, Evaluator, Value, whole
from machines.illiac4.languages.ask.macros import Expander, Macro, Statement, bracketed_length, ended, split_at_commas
from machines.illiac4.languages.scanning import Cursor
from museum.model import Diagnostic, File, SourceError, suggestion
from museum.toolchain import Diagnostics, Listing, SourceLine, SymbolTable, package_file, source_lines
from museum.toolchain.collecting import without_collecting
from museum.toolchain.cursors import END, Token

PSEUDO_OPERATIONS = ("EQU", "SET", "DATA", "CODE", "BLK", "WDS", "SYL", "FILL", "ORG", "ENTRY", "EXTERNAL", "END")
_RESERVED_UNITS = {"BLK": ROW, "WDS": WORD, "SYL": SYLLABLE}
_UNIT_NAMES = {ROW: "row", WORD: "word", SYLLABLE: "syllable"}
_LISTED_WORDS = 4
_BITS_TO_A_TOKEN = 500  # arithmetic on so many takes about as long as expanding one
DOES_NOT_FIT = f"This does not fit in PE memory, which has {ROWS} rows."


@dataclass(frozen=True)
class Assembly:
    module: Module
    listing: File


class _MemoryFull(Exception):
    """Unlike other faults, it ends the assembly at once."""

    def __init__(self, token: Token) -> None:
        self.token = token


@dataclass(slots=True)
class _Placed:
    statement: Statement
    address: int
    size: int
    settings: dict[str, Value]  # what the SET symbols among its operands stood for when it was met
    made: Sequence[int] = ()  # its syllables or, if it is DATA, its words


@functools.cache
def system_macros() -> dict[str, Macro]:
    macros: dict[str, Macro] = {}
    diagnostics = Diagnostics()
    list(Expander(macros, bool, diagnostics).statements(source_lines(package_file(__file__, "system.ask"))))
    diagnostics.check()
    return macros


def assemble(name: str, lines: Sequence[SourceLine], compiled: bool = False) -> Assembly:
    """`name` is the source file's. `compiled` lines are a compiler's work."""
    try:
        with without_collecting():
            return _Assembler(name, lines).assemble(compiled)
    except _MemoryFull as full:
        raise full.token.error(DOES_NOT_FIT) from None


def _units(syllables: int, unit: int) -> int:
    """How many rows or words it takes to hold so many syllables."""
    return (syllables + unit - 1) // unit


def _text_words(token: Token) -> list[int]:
    """Eight characters to a word, ended by a zero."""
    data = token.text[1:-1].expandtabs().encode()
    if len(data) >= 8 * MOST_TEXT_WORDS:
        raise token.error(f"A string has at most {8 * MOST_TEXT_WORDS - 1} characters.")
    return [int.from_bytes(data[start : start + 8].ljust(8, b"\0")) for start in range(0, len(data) + 1, 8)]


class _Assembler:
    def __init__(self, name: str, lines: Sequence[SourceLine]) -> None:
        self.lines = lines
        self.module = Module(name)
        self.diagnostics = Diagnostics()
        self.symbols = SymbolTable[Value]()
        self.expander = Expander(dict(system_macros()), self._holds, self.diagnostics)
        self.address = 0
        self.placed: list[_Placed] = []
        self.settable: set[str] = set()
        self.settings: dict[str, Value] = {}
        self.data_labels: tuple[Token, ...] = ()  # those on the DATA that an unlabelled DATA would continue
        self.block_labels: tuple[Token, ...] = ()  # and those on any storage that more of it would continue
        self.pool: dict[int | str, Value] = {}  # literal rows by their word, and strings by their text

    def assemble(self, compiled: bool) -> Assembly:
        for statement in self.expander.statements(self.lines, compiled):
            try:
                self._place(statement)
            except (SourceError, RecursionError):
                with self.diagnostics.recovering(statement.operation.line):
                    raise
            if statement.operation.text == "END":
                break
        else:
            self.diagnostics.check()
            self._no_end()
        for placed in self.placed:
            try:
                self._encode(placed)
            except (SourceError, RecursionError):
                with self.diagnostics.recovering(placed.statement.operation.line):
                    raise
        self.diagnostics.check()
        if compiled:  # a compiler has guards of its own
            self.module.blocks.clear()
            self.module.reaches.clear()
        return Assembly(self.module, self._listing())

    def _no_end(self) -> None:
        if self.expander.conditions:
            raise self.expander.conditions[-1].opening.error("This IF has no ENDIF.")
        message = "The program has no END statement. Is it missing, or the ';' before it?"
        if not self.lines:
            raise SourceError([Diagnostic(self.module.name, 0, 0, message)])
        raise self.lines[-1].error(message)

    def _look_up(self, token: Token) -> Value:
        if token.kind == "string":
            return self._pooled(token.text, _text_words(token), WORD, token)
        if token.text not in self.symbols and token.text in BY_MNEMONIC:
            raise token.error(f"{token.text} is an instruction. Is a ';' missing before it?")
        value = self.symbols.use(token.text, token.line, token.column)
        return self.settings.get(token.text, value)

    def _look_back(self, token: Token) -> Value:
        if token.text not in self.symbols:
            raise token.error(f"{token.text} must be defined before it is used here.")
        return self._look_up(token)

    def _pooled(self, key: int | str, words: Sequence[int], unit: int, token: Token) -> Value:
        """Literals and strings go after the end of the program."""
        if key not in self.pool:
            self.address = self.module.size
            address = self._reserve(WORD * len(words), unit, token)
            self._put_words(address, words)
            self.pool[key] = Value(address // unit, "", unit)
        return self.pool[key]

    def _holds(self, cursor: Cursor) -> bool:
        evaluator = Evaluator(cursor, self._look_back)
        value = evaluator.value(AS_DEFINED)
        evaluator.finish()
        self.expander.charge(evaluator.bits_worked // _BITS_TO_A_TOKEN)
        return bool(value.number)

    def _reserve(self, size: int, alignment: int, token: Token) -> int:
        address = _units(self.address, alignment) * alignment
        if address + size > SYLLABLES:
            raise _MemoryFull(token)
        self.address = address + size
        self.module.size = max(self.module.size, self.address)
        return address

    def _define(self, label: Token, value: Value, length: int = 1, settable: bool = False) -> None:
        name = label.text
        if name in self.symbols and not (settable and name in self.settable):
            raise label.error(f"{name} is already defined, at line {self.symbols.defined_at[name].number}.")
        self.symbols.define(name, value, label.line, label.column, again=True)
        if settable:
            self.settable.add(name)
        if value.base == "" and 0 <= value.number * value.unit <= SYLLABLES:
            self.module.labels[name] = Label(int(value.number) * value.unit, value.unit, max(length, 1))
        elif value.unit == LOCAL:
            self.module.labels[name] = Label(whole(value, label, "A local address", 0, ACR), LOCAL)

    # The first pass

    def _place(self, statement: Statement) -> None:
        operation, labels = statement.operation, statement.labels
        if operation.text in ("EQU", "SET"):
            self._equate(statement)
            return
        is_data = operation.text == "DATA"
        if self.data_labels and (labels or not is_data):
            self._end_data(operation)
        unit, size, alignment = SYLLABLE, 0, SYLLABLE
        try:
            unit, size, alignment = self._measure(statement)
        finally:  # labels are defined even on a faulty statement, so that their uses are not reported too
            address = self._reserve(size, alignment, operation)
            for label in labels:
                self._define(label, Value(address // unit, "", unit, label.text), _units(size, unit))
        if is_data and labels:
            self.data_labels = labels
        if is_data or operation.text in _RESERVED_UNITS:
            self._add_to_block(labels, address, size)
        elif size or labels:
            self.block_labels = ()
        settings = {t.text: self.symbols.values[t.text] for t in statement.operands if t.text in self.settable}
        self.placed.append(_Placed(statement, address, size, settings))

    def _add_to_block(self, labels: tuple[Token, ...], address: int, size: int) -> None:
        """A label on no storage at all, as with BLK 0, begins no block."""
        if labels:
            self.block_labels = labels if size else ()
        for label in self.block_labels:
            start = address if labels else self.module.blocks[label.text].start
            self.module.blocks[label.text] = range(start, address + size)

    def _end_data(self, following: Token) -> None:
        """Labelled data has whole rows, so that a store to its last does not overwrite what follows."""
        end = self._reserve(0, ROW, following)
        for label in self.data_labels:
            start = self.module.labels[label.text].address
            self.module.labels[label.text] = Label(start, ROW, (end - start) // ROW)
        self._add_to_block((), end, 0)
        self.data_labels = ()

    def _known_now(self, tokens: Sequence[Token]) -> Evaluator:
        """For operands that the first pass needs."""
        return Evaluator(Cursor(tokens), self._look_back)

    def _equate(self, statement: Statement) -> None:
        """equation = label {label} ("EQU" | "SET") expression"""
        name = statement.operation.text
        if not statement.labels:
            raise statement.operation.error(f"{name} needs a label, as in 'N: {name} 64;'.")
        operands = self._known_now(statement.operands)
        value = operands.value(AS_DEFINED)
        self.expander.charge(operands.bits_worked // _BITS_TO_A_TOKEN)
        for label in statement.labels:
            self._define(label, value, settable=name == "SET")
        operands.finish()

    def _measure(self, statement: Statement) -> tuple[int, int, int]:
        """The unit of its labels, its size, and the boundary that it begins on, all in syllables."""
        name = statement.operation.text
        if name in BY_MNEMONIC or name == "CODE":
            return SYLLABLE, 3 if name == "LIT" else 1, SYLLABLE
        if name == "DATA":
            words = sum(count for _, count in self._data_items(statement))
            return ROW, WORD * words, ROW if statement.labels else WORD
        if name in ("ENTRY", "END"):
            return SYLLABLE, 0, SYLLABLE
        if name not in PSEUDO_OPERATIONS:
            raise self._unknown(statement)
        operands = self._known_now(statement.operands)
        measures = self._directive(name, operands)
        operands.finish()
        return measures

    def _directive(self, name: str, operands: Evaluator) -> tuple[int, int, int]:
        """directive = ("BLK" | "WDS" | "SYL") count | "FILL" [boundary] | "ORG" row | "EXTERNAL" names"""
        if name in _RESERVED_UNITS:
            unit = _RESERVED_UNITS[name]
            count = operands.integer(f"The number of {_UNIT_NAMES[unit]}s", 0, SYLLABLES // unit)
            return unit, unit * count, unit
        if name == "FILL":
            boundary = ROW if operands.cursor.sees(END) else operands.integer("The boundary", 1, ROW)
            return SYLLABLE, -self.address % boundary, SYLLABLE
        if name == "ORG":
            self.address = ROW * operands.integer("The row", _units(self.address, ROW), ROWS - 1)
            return ROW, 0, ROW
        for token in self._names(operands):
            self._define(token, Value(0, token.text, label=token.text))
        return SYLLABLE, 0, SYLLABLE

    def _unknown(self, statement: Statement) -> SourceError:
        name, known = statement.operation.text, [*BY_MNEMONIC, *PSEUDO_OPERATIONS]
        if statement.operands[0].text in known:
            hint = " If it is a label, put a colon after it."
        else:
            hint = suggestion(name, [*known, *self.expander.macros])
        return statement.operation.error(f"There is no instruction or macro {name}.{hint}")

    def _names(self, operands: Evaluator) -> list[Token]:
        """names = name {"," name}"""
        names = [operands.cursor.expect_name()]
        while operands.cursor.take(","):
            names.append(operands.cursor.expect_name())
        operands.finish()
        return names

    def _data_items(self, statement: Statement) -> list[tuple[Sequence[Token], int]]:
        """data = "DATA" item {"," item}; item = string | word | "(" word ")" repeats

        It gives each item's value, and the words that it fills.
        """
        *operands, last = statement.operands
        items: list[tuple[Sequence[Token], int]] = []
        for tokens in split_at_commas(operands):
            length = bracketed_length(tokens)
            after = tokens[length] if 0 < length < len(tokens) else None
            if len(tokens) == 1 and tokens[0].kind == "string":
                items.append((tokens, len(_text_words(tokens[0]))))
            elif after and after.kind in ("integer", "name") and after.text != "MOD":
                repeats = self._known_now(ended(tokens[length:], last))
                items.append((tokens[:length], repeats.integer("The number of repeats", 1, WORDS)))
                repeats.finish()
            else:
                items.append((tokens, 1))
        return items

    # The second pass

    def _encoder(self, tokens: Sequence[Token], address: int) -> Encoder:
        def literal_row(word: int) -> Value:
            return self._pooled(word, [word] * PES, ROW, tokens[0])

        return Encoder(Cursor(tokens), self._look_up, literal_row, address)

    def _put_words(self, address: int, words: Sequence[int]) -> None:
        halves = (half for word in words for half in divmod(word, 1 << 32))
        self.module.syllables.update(enumerate(halves, address))

    def _encode(self, placed: _Placed) -> None:
        statement, address = placed.statement, placed.address
        name = statement.operation.text
        self.settings = placed.settings
        encoder = self._encoder(statement.operands, address)
        if name in BY_MNEMONIC:
            self._put_code(placed, encoder.instruction(BY_MNEMONIC[name]))
            if encoder.row_label:
                self.module.reaches[address] = encoder.row_label
        elif name == "CODE":
            self._put_code(placed, [encoder.integer("A syllable", 0, 0xFFFF_FFFF)])
            encoder.finish()
        elif name == "FILL" and placed.size:
            self._put_code(placed, [BY_MNEMONIC["SKIP"].syllable] * placed.size)
        elif name == "DATA":
            placed.made = self._encode_data(statement, address)
        elif name == "ENTRY":
            for token in self._names(encoder):
                self._export(token)
        elif name == "END":
            self._encode_end(encoder)
        self.module.relocations += encoder.relocations

    def _put_code(self, placed: _Placed, syllables: Sequence[int]) -> None:
        placed.made = syllables
        self.module.syllables.update(enumerate(syllables, placed.address))

    def _export(self, name: Token) -> None:
        self._look_up(name)
        label = self.module.labels.get(name.text)
        if label is None or label.unit == LOCAL:
            raise name.error(f"{name.text} is not a label in this module's memory, so it cannot be an entry.")
        self.module.labels[name.text] = Label(label.address, label.unit, label.length, exported=True)

    def _encode_data(self, statement: Statement, address: int) -> list[int]:
        words: list[int] = []
        for tokens, count in self._data_items(statement):
            if len(tokens) == 1 and tokens[0].kind == "string":
                words += _text_words(tokens[0])
                continue
            encoder = self._encoder(ended(tokens, statement.operands[-1]), address)
            word = encoder.word(address + WORD * len(words))
            encoder.finish()
            for first in encoder.relocations:
                places = range(first.address, first.address + WORD * count, WORD)
                self.module.relocations += (
                    Relocation(place, first.span, first.shift, first.width, first.unit, first.external)
                    for place in places
                )
            words += [word] * count
        self._put_words(address, words)
        return words

    def _encode_end(self, encoder: Encoder) -> None:
        """end = "END" [label] ["."]"""
        cursor = encoder.cursor
        if self.expander.conditions:
            self._no_end()
        if cursor.sees("name"):
            first = cursor.peek()
            start = encoder.value(SYLLABLE)
            if start.base != "" or not 0 <= start.number < self.module.size:
                raise first.error("The place to start must be a label in this module.")
            self.module.start = int(start.number)
        cursor.take(".")
        cursor.expect(END, "nothing after the END statement")

    def _listing(self) -> File:
        listing = Listing(f"ASK assembly of {self.module.name}. The op-code numbers are this reconstruction's own.", "")
        listed: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)  # by line
        for placed in self.placed:
            operation = placed.statement.operation
            listed[operation.line.number] += _listed(placed)
            if operation.text != "DATA":
                listing.cover(placed.address, placed.address + len(placed.made), operation.line)
        self.module.lines = listing.spans
        for line in self.lines:
            rows = list(listed.get(line.number, ()))
            beside_the_line = ""
            if rows and not rows[0][1]:
                beside_the_line, _ = rows.pop(0)
            listing.add(beside_the_line.ljust(32), line)
            for code, expansion in rows:
                listing.add(f"{code:32} + {expansion}" if expansion else code)
        listing.rows += ["", "CROSS-REFERENCE (# marks the definition)"]
        for name, value in sorted(self.symbols.values.items()):
            listing.rows.append(f"{name:16} {_meaning(value):22} {self.symbols.cross_reference(name)}")
        return listing.file(self.module.name.rpartition(".")[0].replace("/", "-") + ".lst")


def _listed(placed: _Placed) -> list[tuple[str, str]]:
    """A statement's rows in the listing: its code, and its text if it came from a macro."""
    statement, address, made = placed.statement, placed.address, placed.made
    if statement.operation.text in _RESERVED_UNITS:
        return [(f"{address:05X} row {address // ROW}", "")]
    if statement.operation.text == "DATA":
        shown = [(f"{address + WORD * n:05X} {word:016X}", "") for n, word in enumerate(made[:_LISTED_WORDS])]
        more = [(f"      and {len(made) - len(shown)} more words", "")] if len(made) > len(shown) else []
        return shown + more
    code = " ".join(f"{syllable:08X}" for syllable in made[:3])
    return [(f"{address:05X} {code}", _written_out(statement) if statement.expanded else "")] if made else []


def _written_out(statement: Statement) -> str:
    operands = "".join(") " if token.text == ")" else token.text for token in statement.operands[:-1])
    return statement.operation.text + ("" if operands.startswith("(") else " ") + operands


def _meaning(value: Value) -> str:
    """A symbol's value, for the cross-reference."""
    if value.unit == LOCAL:
        return LOCAL_NAMES[int(value.number)]
    if value.base is None:
        is_short = abs(value.number.numerator) + value.number.denominator < (1 << 65)
        return str(value.number) if is_short else "..."
    return "external" if value.base else f"{_UNIT_NAMES[value.unit]} {int(value.number):X}:16"
