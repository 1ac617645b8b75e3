"""One statement's operands into the fields of its syllables."""

from collections.abc import Callable

from machines.illiac4.formats.objects import FOR_THE_CU, LOCAL, Relocation
from machines.illiac4.hardware import numbers
from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware import quadrant as state
from machines.illiac4.hardware import syllables as fields
from machines.illiac4.hardware.arithmetic import FRACTION
from machines.illiac4.hardware.instructions import Instruction
from machines.illiac4.hardware.quadrant import ACAR0, ACR, ALL_BITS, INDEX, MODE_BITS, PE_REGISTERS, RGR, ROW, SYLLABLE
from machines.illiac4.languages.ask.expressions import Evaluator, Value, real, whole
from machines.illiac4.languages.scanning import Cursor
from museum.toolchain.cursors import Token

_PE_REGISTERS = tuple("$" + name for name in PE_REGISTERS)
_SKIPPING = (op.ACAR_SKIP, op.ACAR_LOCAL_SKIP, op.ACAR_COUNT_SKIP, op.SKIP)
_INDEX_MARKS = {"*": op.USE_ROW_RGX, "#": op.USE_ROW_RGS}
_INDEX_BITS, _ADDRESS_BITS = 24, 16
_RANGES = {_INDEX_BITS: (-0x80_0000, INDEX), _ADDRESS_BITS: (-0x8000, 0x7FFF)}


def _used_as(use: int, address: int) -> int:
    return (use << fields.USE_SHIFT) | address


class Encoder(Evaluator):
    """Reads the operands of the statement at `address`. `literal_row` gives a row filled with a word."""

    def __init__(
        self, cursor: Cursor, look_up: Callable[[Token], Value], literal_row: Callable[[int], Value], address: int
    ) -> None:
        super().__init__(cursor, look_up)
        self.literal_row = literal_row
        self.address = address
        self.relocations: list[Relocation] = []
        self.row_label = ""  # the one that a PE's row is reckoned from

    def instruction(self, instruction: Instruction) -> list[int]:
        """operands = acar constant | long-operands | cu-operands | pe-operands"""
        form = instruction.form
        literal: tuple[int, ...] = ()
        if form == op.ACAR_WORD:
            operands = self._acar() << fields.ACAR_SHIFT
            literal = divmod(self._constant(), 1 << 32)
        elif form in (op.ACAR_VALUE, op.TARGET):
            operands = self._long_operands(form)
        elif form >= op.PE_NOTHING:
            operands = self._pe_operands(instruction)
        else:
            operands = self._cu_operands(form)
        self.finish()
        return [instruction.syllable | operands, *literal]

    def word(self, address: int, for_the_cu: bool = False) -> int:
        """word = expression"""
        first = self.cursor.peek()
        value = self.value(FOR_THE_CU)
        if value.base is not None:
            return self._relocated(value, first, "The address", _INDEX_BITS, address + 1)
        return self._bits(value, first, for_the_cu)

    def _bits(self, value: Value, first: Token, for_the_cu: bool) -> int:
        """A negative integer is in two's complement for the CU, and sign and magnitude for the PEs."""
        if not isinstance(value.number, int):
            return real(value, first)
        lowest = state.SIGN if for_the_cu else -FRACTION
        number = whole(value, first, "A word", lowest, ALL_BITS)
        return (number & ALL_BITS) if for_the_cu else numbers.fixed_word(number)

    def _relocated(self, value: Value, first: Token, what: str, width: int, address: int, shift: int = 0) -> int:
        """The bits of a field. If it holds an address, the loader is asked to add to it."""
        if value.unit == LOCAL:
            raise first.error(f"{what} cannot be a register of the CU. Bring it into an ACAR with LDL.")
        if value.base is not None:
            span = 2 if shift else 1  # a counter's limit lies across two syllables
            self.relocations.append(Relocation(address, span, shift, width, value.unit, value.base))
        number = whole(value, first, what, *_RANGES[width])
        mask = (1 << width) - 1
        return (number & mask) << shift

    def _cu_field(self, what: str, address: int, unit: int = FOR_THE_CU, shift: int = 0) -> int:
        first = self.cursor.peek()
        return self._relocated(self.value(unit), first, what, _INDEX_BITS, address, shift)

    def _constant(self) -> int:
        """constant = ["="] word | counter"""
        cursor = self.cursor
        if not cursor.take("="):
            began = cursor.position
            self.value(FOR_THE_CU)
            is_counter = cursor.sees(",")
            cursor.position = began
            if is_counter:
                return self._counter()
        return self.word(self.address + 1, for_the_cu=True)

    def _counter(self) -> int:
        """counter = step "," limit "," index"""
        step = self.integer("The step", -state.STEP, state.STEP)
        self.cursor.expect(",")
        limit = self._cu_field("The limit", self.address + 1, shift=state.LIMIT_SHIFT)
        self.cursor.expect(",")
        index = self._cu_field("The index", self.address + 2)
        direction = state.STEP_DOWN if step < 0 else 0
        return direction | (abs(step) << state.STEP_SHIFT) | limit | index

    def _acar(self) -> int:
        """acar = "(" expression ")" """
        self.cursor.expect("(", "an ACAR number in brackets, such as (0)")
        number = self.integer("An ACAR's number", 0, 3)
        self.cursor.expect(")")
        return number

    def _indexing(self) -> int:
        """indexing = [acar]"""
        if not self.cursor.sees("("):
            return 0
        return fields.INDEXED | (self._acar() << fields.INDEXING_SHIFT)

    def _one_of(self, names: tuple[str, ...]) -> int:
        if token := self.cursor.take(*names):
            return names.index(token.text)
        raise self.cursor.expected("one of " + ", ".join(names))

    def _count(self) -> int:
        """count = expression indexing"""
        return self.integer("The count", 0, fields.COUNT) | self._indexing()

    # The CU's instructions

    def _long_operands(self, form: int) -> int:
        """long-operands = expression indexing | acar ["="] expression"""
        if form == op.TARGET:
            return self._cu_field("The address", self.address, SYLLABLE) | self._indexing()
        acar = self._acar() << fields.LONG_ACAR_SHIFT
        self.cursor.take("=")
        return acar | self._cu_field("The value", self.address)

    def _cu_operands(self, form: int) -> int:
        """cu-operands = [acar] [local | count | mode-bit | pe-register | control-bit "," value] [skip]"""
        bits = 0
        if form not in (op.NOTHING, op.SKIP, op.CONTROL_BIT):
            bits |= self._acar() << fields.ACAR_SHIFT
        if form in (op.ACAR_LOCAL, op.ACAR_LOCAL_SKIP):
            bits |= self._local()
        elif form in (op.ACAR_COUNT, op.ACAR_COUNT_SKIP):
            bits |= self._count()
        elif form == op.ACAR_MODE_BIT:
            bits |= self._one_of(MODE_BITS)
        elif form == op.ACAR_REGISTER:
            bits |= self._one_of(_PE_REGISTERS)
        elif form == op.CONTROL_BIT:
            bits |= self.integer("The control bit", 0, fields.CONTROL_NUMBER)
            self.cursor.expect(",")
            bits |= self.integer("Its value", 0, 1) << fields.CONTROL_VALUE_SHIFT
        if form in _SKIPPING:
            bits |= self._skip()
        return bits

    def _local(self) -> int:
        """local = expression indexing"""
        first = self.cursor.peek()
        value = self.value(FOR_THE_CU)
        if value.unit != LOCAL:
            raise first.error("This must be a register of the CU: $D0 to $D63, $C0 to $C3, $ICR or $ACR.")
        return whole(value, first, "A local address", 0, ACR) | self._indexing()

    def _skip(self) -> int:
        """skip = [","] expression, which is a label or a plain count of syllables from the next instruction"""
        self.cursor.take(",")
        first = self.cursor.peek()
        value = self.value(SYLLABLE)
        if value.base or value.unit == LOCAL:
            raise first.error("A skip stays within its own module; use JUMP.")
        distance = whole(value, first, "A skip", -INDEX, INDEX)
        if value.base is not None:
            distance -= self.address + 1
        if abs(distance) > fields.LONGEST_SKIP:
            raise first.error(f"A skip reaches 127 syllables, but this is {abs(distance)} away. Skip over a JUMP.")
        direction = fields.SKIP_BACK if distance < 0 else 0
        return direction | (abs(distance) << fields.SKIP_SHIFT)

    # The PEs' instructions

    def _pe_operands(self, instruction: Instruction) -> int:
        """pe-operands = [mode-bits | route | pe-register | literal | ["*" | "#"] (count | row)]"""
        cursor, form = self.cursor, instruction.form
        if form == op.PE_NOTHING:
            return 0
        if form == op.PE_MODE:
            return self._mode_bits()
        if form == op.PE_ROUTE:
            return self._route()
        if form == op.PE_OPERAND and cursor.sees(*_PE_REGISTERS):
            return _used_as(op.USE_REGISTER, self._one_of(_PE_REGISTERS))
        if form == op.PE_OPERAND and cursor.take("="):
            return self._literal(instruction)
        mark = cursor.take(*_INDEX_MARKS)
        use = _INDEX_MARKS[mark.text] if mark else op.USE_ROW
        if form == op.PE_COUNT:
            return _used_as(use, self._count())
        return self._row(use, may_be_an_acar=form == op.PE_OPERAND and not mark)

    def _mode_bits(self) -> int:
        """mode-bits = ["-"] mode-bit "." ("AND" | "OR") "." ["-"] ("E" | "E1")"""
        cursor = self.cursor
        bits = fields.NOT_FIRST if cursor.take("-") else 0
        bits |= self._one_of(MODE_BITS)
        cursor.expect(".")
        if self._one_of(("AND", "OR")):
            bits |= fields.EITHER
        cursor.expect(".")
        if cursor.take("-"):
            bits |= fields.NOT_SECOND
        if self._one_of(("E", "E1")):
            bits |= fields.WITH_E1
        return bits

    def _route(self) -> int:
        """route = [pe-register ","] distance indexing"""
        register = RGR
        if self.cursor.sees("register"):
            register = self._one_of(_PE_REGISTERS)
            self.cursor.expect(",")
        distance = self.integer("The distance", *_RANGES[_ADDRESS_BITS]) % state.PES
        return (register << fields.ROUTED_SHIFT) | distance | self._indexing()

    def _row(self, use: int, may_be_an_acar: bool) -> int:
        """row = expression indexing"""
        first = self.cursor.peek()
        value = self.value(ROW)
        if may_be_an_acar and value.unit == LOCAL and ACAR0 <= value.number < ACAR0 + 4:
            return _used_as(op.USE_ACAR, int(value.number) - ACAR0)
        self.row_label = value.label
        row = self._relocated(value, first, "A PE's row", _ADDRESS_BITS, self.address)
        return _used_as(use, row) | self._indexing()

    def _literal(self, instruction: Instruction) -> int:
        """literal = "=" expression indexing. One that does not fit the address field is given a row of its own."""
        first = self.cursor.peek()
        value = self.value(ROW)
        if value.base is not None or value.unit == LOCAL:
            address = self._relocated(value, first, "A literal", _ADDRESS_BITS, self.address)
            return _used_as(op.USE_LITERAL, address) | self._indexing()
        if instruction.mnemonic in ("LDX", "XI", "XD"):
            word = whole(value, first, "A value for RGX", -0x8000, state.RGX_BITS) & state.RGX_BITS
        else:
            word = self._bits(value, first, for_the_cu=instruction.action == op.LOAD_MODE)
        is_floating = instruction.action == op.ARITHMETIC and not instruction.variant & op.FIXED
        if is_floating and isinstance(value.number, int) and self.has_cut_a_quotient:
            raise first.error("A quotient of whole numbers is cut to a whole number. Write reals, as in 1.0/3.0.")
        if word > fields.ADDRESS:
            return self._relocated(self.literal_row(word), first, "A literal", _ADDRESS_BITS, self.address)
        return _used_as(op.USE_LITERAL, word) | self._indexing()
