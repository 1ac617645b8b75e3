"""The instruction set as one table, from which come decoding, timing, assembly and disassembly.

Times are in tenths of a microsecond. Those of the operands, BIT, a branch taken, RTI and the condition-code operators
are from chapter 4 of DEC's PDP-11 Handbook. The other base times are unconfirmed.
"""

import enum
from dataclasses import dataclass

from machines.pdp11.hardware.cpu import CODE_BITS, LOW_BYTE, PC, C, N, V, Z, signed_byte
from museum.model import hot


class Form(enum.Enum):
    """An instruction's operands; the value is the mask of the bits that they take."""

    NONE = 0
    REGISTER = 0o7
    SINGLE = 0o77
    BRANCH = 0o377
    CODE = 0o100377  # bit 15 only tells it from a branch
    LINK = 0o777
    DOUBLE = 0o7777

    @property
    def mask(self) -> int:
        return self.value & 0o7777


# The fields of an instruction and of an operand
SOURCE_SHIFT = 6
OPERAND_BITS, MODE_BITS, REGISTER_BITS = 0o77, 0o70, 0o7
DEFERRED, AUTOINCREMENT, AUTODECREMENT, INDEX = 0o10, 0o20, 0o40, 0o60
IMMEDIATE, ABSOLUTE, RELATIVE = AUTOINCREMENT | PC, AUTOINCREMENT | DEFERRED | PC, INDEX | PC
SETS_CODES = 0o20  # in a condition-code operator

# What the processor's loop chooses between. A byte instruction is its word instruction plus BYTE.
MOV, CMP, BIT, BIC, BIS, ADD, SUB = range(7)
CLR, COM, INC, DEC, NEG, ADC, SBC, TST, ROR, ROL, ASR, ASL, SWAB = range(7, 20)
BRANCH, JMP, JSR, RTS, SET_CODES, OTHER = range(20, 26)
BYTE = 32
# The codes of the instructions whose operation is OTHER
HALT, WAIT, RTI, BPT, IOT, RESET = range(6)
EMT, TRAP = 0o104000, 0o104400
# The branches, numbered by `branch_number`
BR, BNE, BEQ, BGE, BLT, BGT, BLE, BPL, BMI, BHI, BLOS, BVC, BVS, BCC, BCS = range(1, 16)


@dataclass(frozen=True)
class Instruction:
    name: str
    code: int
    form: Form
    operation: int
    time: int  # before the operands'


INSTRUCTIONS = (
    Instruction("MOV", 0o010000, Form.DOUBLE, MOV, 23),
    Instruction("MOVB", 0o110000, Form.DOUBLE, MOV + BYTE, 23),
    Instruction("CMP", 0o020000, Form.DOUBLE, CMP, 23),
    Instruction("CMPB", 0o120000, Form.DOUBLE, CMP + BYTE, 23),
    Instruction("BIT", 0o030000, Form.DOUBLE, BIT, 29),
    Instruction("BITB", 0o130000, Form.DOUBLE, BIT + BYTE, 29),
    Instruction("BIC", 0o040000, Form.DOUBLE, BIC, 29),
    Instruction("BICB", 0o140000, Form.DOUBLE, BIC + BYTE, 29),
    Instruction("BIS", 0o050000, Form.DOUBLE, BIS, 23),
    Instruction("BISB", 0o150000, Form.DOUBLE, BIS + BYTE, 23),
    Instruction("ADD", 0o060000, Form.DOUBLE, ADD, 23),
    Instruction("SUB", 0o160000, Form.DOUBLE, SUB, 23),
    Instruction("CLR", 0o005000, Form.SINGLE, CLR, 23),
    Instruction("CLRB", 0o105000, Form.SINGLE, CLR + BYTE, 23),
    Instruction("COM", 0o005100, Form.SINGLE, COM, 23),
    Instruction("COMB", 0o105100, Form.SINGLE, COM + BYTE, 23),
    Instruction("INC", 0o005200, Form.SINGLE, INC, 23),
    Instruction("INCB", 0o105200, Form.SINGLE, INC + BYTE, 23),
    Instruction("DEC", 0o005300, Form.SINGLE, DEC, 23),
    Instruction("DECB", 0o105300, Form.SINGLE, DEC + BYTE, 23),
    Instruction("NEG", 0o005400, Form.SINGLE, NEG, 23),
    Instruction("NEGB", 0o105400, Form.SINGLE, NEG + BYTE, 23),
    Instruction("ADC", 0o005500, Form.SINGLE, ADC, 23),
    Instruction("ADCB", 0o105500, Form.SINGLE, ADC + BYTE, 23),
    Instruction("SBC", 0o005600, Form.SINGLE, SBC, 23),
    Instruction("SBCB", 0o105600, Form.SINGLE, SBC + BYTE, 23),
    Instruction("TST", 0o005700, Form.SINGLE, TST, 23),
    Instruction("TSTB", 0o105700, Form.SINGLE, TST + BYTE, 23),
    Instruction("ROR", 0o006000, Form.SINGLE, ROR, 23),
    Instruction("RORB", 0o106000, Form.SINGLE, ROR + BYTE, 23),
    Instruction("ROL", 0o006100, Form.SINGLE, ROL, 23),
    Instruction("ROLB", 0o106100, Form.SINGLE, ROL + BYTE, 23),
    Instruction("ASR", 0o006200, Form.SINGLE, ASR, 23),
    Instruction("ASRB", 0o106200, Form.SINGLE, ASR + BYTE, 23),
    Instruction("ASL", 0o006300, Form.SINGLE, ASL, 23),
    Instruction("ASLB", 0o106300, Form.SINGLE, ASL + BYTE, 23),
    Instruction("SWAB", 0o000300, Form.SINGLE, SWAB, 23),
    Instruction("JMP", 0o000100, Form.SINGLE, JMP, 12),
    Instruction("JSR", 0o004000, Form.LINK, JSR, 44),
    Instruction("RTS", 0o000200, Form.REGISTER, RTS, 35),
    Instruction("BR", 0o000400, Form.BRANCH, BRANCH, 15),
    Instruction("BNE", 0o001000, Form.BRANCH, BRANCH, 15),
    Instruction("BEQ", 0o001400, Form.BRANCH, BRANCH, 15),
    Instruction("BGE", 0o002000, Form.BRANCH, BRANCH, 15),
    Instruction("BLT", 0o002400, Form.BRANCH, BRANCH, 15),
    Instruction("BGT", 0o003000, Form.BRANCH, BRANCH, 15),
    Instruction("BLE", 0o003400, Form.BRANCH, BRANCH, 15),
    Instruction("BPL", 0o100000, Form.BRANCH, BRANCH, 15),
    Instruction("BMI", 0o100400, Form.BRANCH, BRANCH, 15),
    Instruction("BHI", 0o101000, Form.BRANCH, BRANCH, 15),
    Instruction("BLOS", 0o101400, Form.BRANCH, BRANCH, 15),
    Instruction("BVC", 0o102000, Form.BRANCH, BRANCH, 15),
    Instruction("BVS", 0o102400, Form.BRANCH, BRANCH, 15),
    Instruction("BCC", 0o103000, Form.BRANCH, BRANCH, 15),
    Instruction("BCS", 0o103400, Form.BRANCH, BRANCH, 15),
    Instruction("BHIS", 0o103000, Form.BRANCH, BRANCH, 15),
    Instruction("BLO", 0o103400, Form.BRANCH, BRANCH, 15),
    Instruction("NOP", 0o000240, Form.NONE, SET_CODES, 15),
    Instruction("CLC", 0o000241, Form.NONE, SET_CODES, 15),
    Instruction("CLV", 0o000242, Form.NONE, SET_CODES, 15),
    Instruction("CLZ", 0o000244, Form.NONE, SET_CODES, 15),
    Instruction("CLN", 0o000250, Form.NONE, SET_CODES, 15),
    Instruction("CCC", 0o000257, Form.NONE, SET_CODES, 15),
    Instruction("SEC", 0o000261, Form.NONE, SET_CODES, 15),
    Instruction("SEV", 0o000262, Form.NONE, SET_CODES, 15),
    Instruction("SEZ", 0o000264, Form.NONE, SET_CODES, 15),
    Instruction("SEN", 0o000270, Form.NONE, SET_CODES, 15),
    Instruction("SCC", 0o000277, Form.NONE, SET_CODES, 15),
    Instruction("HALT", HALT, Form.NONE, OTHER, 18),
    Instruction("WAIT", WAIT, Form.NONE, OTHER, 18),
    Instruction("RTI", RTI, Form.NONE, OTHER, 18),
    Instruction("BPT", BPT, Form.NONE, OTHER, 18),
    Instruction("IOT", IOT, Form.NONE, OTHER, 18),
    Instruction("RESET", RESET, Form.NONE, OTHER, 18),
    Instruction("EMT", EMT, Form.CODE, OTHER, 18),
    Instruction("TRAP", TRAP, Form.CODE, OTHER, 18),
)
BY_NAME = {instruction.name: instruction for instruction in INSTRUCTIONS}
JSR_R4, JSR_R5, BR_CODE = 0o004437, 0o004537, 0o000400  # as FORTRAN's calls have them
LATER_MODELS = frozenset((
    "SOB", "SXT", "XOR", "MARK", "RTT", "SPL", "MFPI", "MTPI", "MFPD", "MTPD", "MFPS", "MTPS", "MFPT", "MUL", "DIV",
    "ASH", "ASHC", "FADD", "FSUB", "FMUL", "FDIV", "CFCC", "SETF", "SETD", "SETI", "SETL", "LDFPS", "STFPS",
    *(stem + size for stem in ("LD", "ST", "ADD", "SUB", "MUL", "DIV", "CMP", "CLR", "TST", "ABS", "NEG", "MOD")
      for size in "FD"),
))  # fmt: skip

SOURCE_TIMES = (0, 15, 15, 27, 15, 27, 27, 39)  # by mode
DESTINATION_TIMES = (0, 14, 14, 26, 14, 26, 26, 38)
NO_WRITE_SAVING = 4
ODD_BYTE_TIME = 6
BRANCH_TAKEN_TIME = 11
SHORTEST_TIME, OTHER_TIME = 12, 18
RTI_TIME, TRAP_TIME, INTERRUPT_TIME, RESET_TIME, BUS_TIMEOUT = 48, 93, 72, 200_000, 100


@hot
def source_of(ir: int) -> int:
    return (ir >> SOURCE_SHIFT) & OPERAND_BITS


@hot
def destination_of(ir: int) -> int:
    return ir & OPERAND_BITS


@hot
def register_of(operand: int) -> int:
    return operand & REGISTER_BITS


@hot
def is_register(operand: int) -> bool:
    """Whether the mode is 0."""
    return (operand & MODE_BITS) == 0


@hot
def link_of(ir: int) -> int:
    """The register in which JSR leaves the way back."""
    return (ir >> SOURCE_SHIFT) & REGISTER_BITS


@hot
def branch_number(ir: int) -> int:
    """Bit 15 and bits 10 to 8."""
    return ((ir >> 12) & 0o10) | ((ir >> 8) & 0o7)


@hot
def branch_distance(ir: int) -> int:
    """In bytes, from the next instruction."""
    return 2 * signed_byte(ir & LOW_BYTE)


@hot
def with_codes_changed(codes: int, ir: int) -> int:
    """The condition codes after CLC, SEC or one of their like."""
    chosen = ir & CODE_BITS
    return codes | chosen if ir & SETS_CODES else codes & ~chosen


@hot
def stores(operation: int) -> bool:
    """Whether it writes its destination."""
    word_operation = operation % BYTE
    return word_operation <= SWAB and word_operation != CMP and word_operation != BIT and word_operation != TST


@hot
def is_taken(branch: int, negative: bool, zero: bool, overflow: bool, carry: bool) -> bool:
    less = negative != overflow
    if branch == BR:
        return True
    if branch == BNE:
        return not zero
    if branch == BEQ:
        return zero
    if branch == BGE:
        return not less
    if branch == BLT:
        return less
    if branch == BGT:
        return not (less or zero)
    if branch == BLE:
        return less or zero
    if branch == BPL:
        return not negative
    if branch == BMI:
        return negative
    if branch == BHI:
        return not (carry or zero)
    if branch == BLOS:
        return carry or zero
    if branch == BVC:
        return not overflow
    if branch == BVS:
        return overflow
    if branch == BCC:
        return not carry
    return carry  # BCS


def _branch_mask(branch: int) -> int:
    """A bit for each value of the condition codes on which the branch is taken."""
    taken = (codes for codes in range(16) if is_taken(branch, *(bool(codes & flag) for flag in (N, Z, V, C))))
    return sum(1 << codes for codes in taken)


BRANCH_MASKS = tuple(map(_branch_mask, range(16)))


@hot
def table_index(ir: int) -> int:
    """Neither the operation nor the time depends on an instruction's last octal digit."""
    return (ir >> 3) & 0x1FFF


def decoding_tables() -> tuple[bytes, bytes]:
    """The operation and the time of every instruction, by its `table_index`."""
    operations, times = bytearray([OTHER]) * 0x2000, bytearray([OTHER_TIME]) * 0x2000
    for instruction in INSTRUCTIONS:
        for ir in range(instruction.code, instruction.code + instruction.form.mask + 1, 8):
            operations[table_index(ir)] = instruction.operation
            times[table_index(ir)] = instruction.time + _operands_time(instruction, ir)
    return bytes(operations), bytes(times)


def _operands_time(instruction: Instruction, ir: int) -> int:
    source_mode, destination_mode = source_of(ir) >> 3, destination_of(ir) >> 3
    time = SOURCE_TIMES[source_mode] if instruction.form is Form.DOUBLE else 0
    if instruction.form in (Form.DOUBLE, Form.SINGLE, Form.LINK) and destination_mode:
        time += DESTINATION_TIMES[destination_mode]
        if instruction.operation % BYTE in (CMP, BIT, TST):
            time -= NO_WRITE_SAVING
    return time
