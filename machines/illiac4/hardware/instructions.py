"""The one table of instructions: encoding, clocks and standing. The processor, assembler and listings all read it.

The op-code numbers are ours, since the Burroughs grids are unknown to us; object files hold them, so they never change.
Mnemonics and meanings are recalled, except INR's requests, which are proposed.
"""

import enum
import functools
from dataclasses import dataclass

from machines.illiac4.hardware import operations as op
from machines.illiac4.hardware import quadrant as state
from machines.illiac4.hardware import syllables
from museum.model import ConstantTable, hot


class Standing(enum.StrEnum):
    """How well an instruction's time is known."""

    CONFIRMED = "confirmed"  # in the Burroughs patent
    SECOND_HAND = "second-hand"  # from the Burroughs brochure, as later writers report it
    RECALLED = "recalled"
    PROPOSED = "proposed"


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    code: int  # 16 x op A + op B
    form: int
    action: int
    variant: int
    clocks: int
    clocks_32: int
    standing: Standing

    @functools.cached_property
    def syllable(self) -> int:
        """With all its operand fields zero."""
        return syllables.bare(self.code)


# Clocks in 64-bit and in 32-bit mode. A raw addition is one that is not normalised.
_Time = tuple[int, int, Standing]
_MULTIPLY = (9, 10, Standing.CONFIRMED)
_DIVIDE = (55, 55, Standing.CONFIRMED)
_ROUNDED_DIVIDE = (56, 56, Standing.RECALLED)
_ADD = (5, 6, Standing.SECOND_HAND)
_ROUNDED_ADD = (7, 6, Standing.RECALLED)
_RAW_ADD = (5, 6, Standing.PROPOSED)
_RAW_ROUNDED_ADD = (7, 6, Standing.PROPOSED)
_ROUTE = (1, 1, Standing.SECOND_HAND)


def _row(mnemonic: str, code: int, form: int, action: int, variant: int, time: int | _Time) -> Instruction:
    """A time that is a bare number of clocks is our proposal."""
    if isinstance(time, int):
        time = (time, time, Standing.PROPOSED)
    return Instruction(mnemonic, code, form, action, variant, *time)


# Code 0 is left out, so that a program which runs into empty memory stops.
INSTRUCTIONS = (
    # The control unit. Stop; wait until the PEs have finished.
    _row("HALT", 0x001, op.NOTHING, op.HALT, 0, 2),
    _row("FINQ", 0x002, op.NOTHING, op.DRAIN, 0, 2),
    # An ACAR takes the word in the next two syllables.
    _row("LIT", 0x003, op.ACAR_WORD, op.LITERAL, 0, 2),
    # Between an ACAR and a register of the CU.
    _row("LDL", 0x004, op.ACAR_LOCAL, op.LOAD_LOCAL, 0, 2),
    _row("STL", 0x005, op.ACAR_LOCAL, op.STORE_LOCAL, 0, 2),
    _row("EXCHL", 0x006, op.ACAR_LOCAL, op.EXCHANGE, 0, 2),
    # Between a register of the CU and PE memory, at the ACAR's address. X adds the RGX of the PE that holds the word.
    _row("LOAD", 0x007, op.ACAR_LOCAL, op.CU_MEMORY, op.ONE_WORD, 16),
    _row("STORE", 0x008, op.ACAR_LOCAL, op.CU_MEMORY, op.STORE_WORD, 16),
    _row("BIN", 0x009, op.ACAR_LOCAL, op.CU_MEMORY, op.EIGHT_WORDS, 16),
    _row("LOADX", 0x00A, op.ACAR_LOCAL, op.CU_MEMORY, op.ONE_WORD | op.BY_RGX, 16),
    _row("STOREX", 0x00B, op.ACAR_LOCAL, op.CU_MEMORY, op.STORE_WORD | op.BY_RGX, 16),
    _row("BINX", 0x00C, op.ACAR_LOCAL, op.CU_MEMORY, op.EIGHT_WORDS | op.BY_RGX, 16),
    # Arithmetic on an ACAR's index.
    _row("CADD", 0x00D, op.ACAR_LOCAL, op.CU_ADD, op.ADD, 2),
    _row("CSUB", 0x00E, op.ACAR_LOCAL, op.CU_ADD, op.SUBTRACT, 2),
    _row("INCRXC", 0x00F, op.ACAR, op.STEP_INDEX, 0, 2),
    # Logic on a whole ACAR; set, reset or complement one bit.
    _row("CAND", 0x010, op.ACAR_LOCAL, op.CU_LOGIC, op.AND, 2),
    _row("COR", 0x011, op.ACAR_LOCAL, op.CU_LOGIC, op.OR, 2),
    _row("CEXOR", 0x012, op.ACAR_LOCAL, op.CU_LOGIC, op.EOR, 2),
    _row("COMPC", 0x013, op.ACAR, op.CU_LOGIC, op.NOT, 2),
    _row("CLC", 0x014, op.ACAR, op.CU_LOGIC, op.CLEAR, 2),
    _row("CSB", 0x015, op.ACAR_COUNT, op.CU_LOGIC, op.OR, 2),
    _row("CRB", 0x016, op.ACAR_COUNT, op.CU_LOGIC, op.AND_NOT, 2),
    _row("CCB", 0x017, op.ACAR_COUNT, op.CU_LOGIC, op.EOR, 2),
    # Shifts; the place of the first one or zero.
    _row("CSHL", 0x018, op.ACAR_COUNT, op.CU_SHIFT, op.LEFT, 2),
    _row("CSHR", 0x019, op.ACAR_COUNT, op.CU_SHIFT, op.RIGHT, 2),
    _row("CROTL", 0x01A, op.ACAR_COUNT, op.CU_SHIFT, op.ROTATE_LEFT, 2),
    _row("CROTR", 0x01B, op.ACAR_COUNT, op.CU_SHIFT, op.ROTATE_RIGHT, 2),
    _row("LEADO", 0x01C, op.ACAR, op.LEADING, 1, 2),
    _row("LEADZ", 0x01D, op.ACAR, op.LEADING, 0, 2),
    # Gather a mode bit from every PE, or the OR of a register over the enabled PEs.
    _row("SETC", 0x01E, op.ACAR_MODE_BIT, op.GATHER_MODE, 0, 16),
    _row("LDC", 0x01F, op.ACAR_REGISTER, op.GATHER_REGISTER, 0, 16),
    # Skip always, or by the last test.
    _row("SKIP", 0x020, op.SKIP, op.CU_TEST, op.ALWAYS, 2),
    _row("SKIPT", 0x021, op.SKIP, op.CU_TEST, op.FLIP_FLOP, 2),
    _row("SKIPF", 0x022, op.SKIP, op.CU_TEST, op.FLIP_FLOP | op.ON_FALSE, 2),
    # Test, and skip if true. M then steps the index.
    _row("ZERT", 0x023, op.ACAR_SKIP, op.CU_TEST, op.ZEROS, 2),
    _row("ONEST", 0x024, op.ACAR_SKIP, op.CU_TEST, op.ONES, 2),
    _row("ZERXT", 0x025, op.ACAR_SKIP, op.CU_TEST, op.INDEX_ZEROS, 2),
    _row("ONEXT", 0x026, op.ACAR_SKIP, op.CU_TEST, op.INDEX_ONES, 2),
    _row("TXET", 0x027, op.ACAR_SKIP, op.CU_TEST, op.EQUAL | op.WITH_LIMIT, 2),
    _row("TXGT", 0x028, op.ACAR_SKIP, op.CU_TEST, op.GREATER | op.WITH_LIMIT, 2),
    _row("TXLT", 0x029, op.ACAR_SKIP, op.CU_TEST, op.LESS | op.WITH_LIMIT, 2),
    _row("EQLXT", 0x02A, op.ACAR_LOCAL_SKIP, op.CU_TEST, op.EQUAL, 2),
    _row("GRTRT", 0x02B, op.ACAR_LOCAL_SKIP, op.CU_TEST, op.GREATER, 2),
    _row("LESST", 0x02C, op.ACAR_LOCAL_SKIP, op.CU_TEST, op.LESS, 2),
    _row("CTSBT", 0x02D, op.ACAR_COUNT_SKIP, op.CU_TEST, op.ONE_BIT, 2),
    _row("TXETM", 0x02E, op.ACAR_SKIP, op.CU_TEST, op.EQUAL | op.WITH_LIMIT | op.THEN_STEP, 2),
    _row("TXGTM", 0x02F, op.ACAR_SKIP, op.CU_TEST, op.GREATER | op.WITH_LIMIT | op.THEN_STEP, 2),
    _row("TXLTM", 0x030, op.ACAR_SKIP, op.CU_TEST, op.LESS | op.WITH_LIMIT | op.THEN_STEP, 2),
    # Test, and skip if false.
    _row("ZERF", 0x031, op.ACAR_SKIP, op.CU_TEST, op.ZEROS | op.ON_FALSE, 2),
    _row("ONESF", 0x032, op.ACAR_SKIP, op.CU_TEST, op.ONES | op.ON_FALSE, 2),
    _row("ZERXF", 0x033, op.ACAR_SKIP, op.CU_TEST, op.INDEX_ZEROS | op.ON_FALSE, 2),
    _row("ONEXF", 0x034, op.ACAR_SKIP, op.CU_TEST, op.INDEX_ONES | op.ON_FALSE, 2),
    _row("TXEF", 0x035, op.ACAR_SKIP, op.CU_TEST, op.EQUAL | op.WITH_LIMIT | op.ON_FALSE, 2),
    _row("TXGF", 0x036, op.ACAR_SKIP, op.CU_TEST, op.GREATER | op.WITH_LIMIT | op.ON_FALSE, 2),
    _row("TXLF", 0x037, op.ACAR_SKIP, op.CU_TEST, op.LESS | op.WITH_LIMIT | op.ON_FALSE, 2),
    _row("EQLXF", 0x038, op.ACAR_LOCAL_SKIP, op.CU_TEST, op.EQUAL | op.ON_FALSE, 2),
    _row("GRTRF", 0x039, op.ACAR_LOCAL_SKIP, op.CU_TEST, op.GREATER | op.ON_FALSE, 2),
    _row("LESSF", 0x03A, op.ACAR_LOCAL_SKIP, op.CU_TEST, op.LESS | op.ON_FALSE, 2),
    _row("CTSBF", 0x03B, op.ACAR_COUNT_SKIP, op.CU_TEST, op.ONE_BIT | op.ON_FALSE, 2),
    _row("TXEFM", 0x03C, op.ACAR_SKIP, op.CU_TEST, op.EQUAL | op.WITH_LIMIT | op.ON_FALSE | op.THEN_STEP, 2),
    _row("TXGFM", 0x03D, op.ACAR_SKIP, op.CU_TEST, op.GREATER | op.WITH_LIMIT | op.ON_FALSE | op.THEN_STEP, 2),
    _row("TXLFM", 0x03E, op.ACAR_SKIP, op.CU_TEST, op.LESS | op.WITH_LIMIT | op.ON_FALSE | op.THEN_STEP, 2),
    # Set a control bit; obey an ACAR; interrupt the front end.
    _row("CACRB", 0x03F, op.CONTROL_BIT, op.CONTROL, 0, 2),
    _row("EXEC", 0x040, op.ACAR, op.EXECUTE, 0, 2),
    _row("INR", 0x041, op.ACAR_COUNT, op.FRONT_END, 0, 16),
    # The long instructions, which have no op B.
    _row("JUMP", 0x080, op.TARGET, op.JUMP, 0, 4),
    _row("SLIT", 0x090, op.ACAR_VALUE, op.SET_INDEX, 0, 2),
    _row("ALIT", 0x0A0, op.ACAR_VALUE, op.ADD_INDEX, 0, 2),
    # The PEs. Load a register.
    _row("LDA", 0x0C0, op.PE_OPERAND, op.LOAD, state.RGA, 1),
    _row("LDB", 0x0C1, op.PE_OPERAND, op.LOAD, state.RGB, 1),
    _row("LDR", 0x0C2, op.PE_OPERAND, op.LOAD, state.RGR, 1),
    _row("LDS", 0x0C3, op.PE_OPERAND, op.LOAD, state.RGS, 1),
    _row("LDX", 0x0C4, op.PE_OPERAND, op.LOAD, state.RGX, 1),
    _row("LDD", 0x0C5, op.PE_OPERAND, op.LOAD, state.RGD, 1),
    # Store a register.
    _row("STA", 0x0C6, op.PE_ROW, op.STORE, state.RGA, 6),
    _row("STB", 0x0C7, op.PE_ROW, op.STORE, state.RGB, 6),
    _row("STR", 0x0C8, op.PE_ROW, op.STORE, state.RGR, 6),
    _row("STS", 0x0C9, op.PE_ROW, op.STORE, state.RGS, 6),
    _row("STX", 0x0CA, op.PE_ROW, op.STORE, state.RGX, 6),
    # Add. The suffix R rounds, N normalises, M is fixed-point, and A takes no signs.
    _row("AD", 0x0CB, op.PE_OPERAND, op.ARITHMETIC, op.ADD, _RAW_ADD),
    _row("ADN", 0x0CC, op.PE_OPERAND, op.ARITHMETIC, op.ADD | op.NORMALISED, _ADD),
    _row("ADR", 0x0CD, op.PE_OPERAND, op.ARITHMETIC, op.ADD | op.ROUNDED, _RAW_ROUNDED_ADD),
    _row("ADRN", 0x0CE, op.PE_OPERAND, op.ARITHMETIC, op.ADD | op.ROUNDED | op.NORMALISED, _ROUNDED_ADD),
    _row("ADM", 0x0CF, op.PE_OPERAND, op.ARITHMETIC, op.ADD | op.FIXED, 3),
    _row("ADA", 0x0D0, op.PE_OPERAND, op.ARITHMETIC, op.ADD | op.ABSOLUTE, _RAW_ADD),
    _row("ADNA", 0x0D1, op.PE_OPERAND, op.ARITHMETIC, op.ADD | op.NORMALISED | op.ABSOLUTE, _ADD),
    _row("ADRA", 0x0D2, op.PE_OPERAND, op.ARITHMETIC, op.ADD | op.ROUNDED | op.ABSOLUTE, _RAW_ROUNDED_ADD),
    _row("ADRNA", 0x0D3, op.PE_OPERAND, op.ARITHMETIC, op.ADD | op.ROUNDED | op.NORMALISED | op.ABSOLUTE, _ROUNDED_ADD),
    _row("ADMA", 0x0D4, op.PE_OPERAND, op.ARITHMETIC, op.ADD | op.FIXED | op.ABSOLUTE, 3),
    # Subtract.
    _row("SB", 0x0D5, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT, _RAW_ADD),
    _row("SBN", 0x0D6, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT | op.NORMALISED, _ADD),
    _row("SBR", 0x0D7, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT | op.ROUNDED, _RAW_ROUNDED_ADD),
    _row("SBRN", 0x0D8, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT | op.ROUNDED | op.NORMALISED, _ROUNDED_ADD),
    _row("SBM", 0x0D9, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT | op.FIXED, 3),
    _row("SBA", 0x0DA, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT | op.ABSOLUTE, _RAW_ADD),
    _row("SBNA", 0x0DB, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT | op.NORMALISED | op.ABSOLUTE, _ADD),
    _row("SBRA", 0x0DC, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT | op.ROUNDED | op.ABSOLUTE, _RAW_ROUNDED_ADD),
    _row(
        "SBRNA",
        0x0DD,
        op.PE_OPERAND,
        op.ARITHMETIC,
        op.SUBTRACT | op.ROUNDED | op.NORMALISED | op.ABSOLUTE,
        _ROUNDED_ADD,
    ),
    _row("SBMA", 0x0DE, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT | op.FIXED | op.ABSOLUTE, 3),
    # Multiply.
    _row("ML", 0x0DF, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY, _MULTIPLY),
    _row("MLN", 0x0E0, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY | op.NORMALISED, _MULTIPLY),
    _row("MLR", 0x0E1, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY | op.ROUNDED, _MULTIPLY),
    _row("MLRN", 0x0E2, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY | op.ROUNDED | op.NORMALISED, _MULTIPLY),
    _row("MLM", 0x0E3, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY | op.FIXED, _MULTIPLY),
    _row("MLA", 0x0E4, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY | op.ABSOLUTE, _MULTIPLY),
    _row("MLNA", 0x0E5, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY | op.NORMALISED | op.ABSOLUTE, _MULTIPLY),
    _row("MLRA", 0x0E6, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY | op.ROUNDED | op.ABSOLUTE, _MULTIPLY),
    _row(
        "MLRNA", 0x0E7, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY | op.ROUNDED | op.NORMALISED | op.ABSOLUTE, _MULTIPLY
    ),
    _row("MLMA", 0x0E8, op.PE_OPERAND, op.ARITHMETIC, op.MULTIPLY | op.FIXED | op.ABSOLUTE, _MULTIPLY),
    # Divide. In fixed point the remainder is left in RGB.
    _row("DV", 0x0E9, op.PE_OPERAND, op.ARITHMETIC, op.DIVIDE, _DIVIDE),
    _row("DVN", 0x0EA, op.PE_OPERAND, op.ARITHMETIC, op.DIVIDE | op.NORMALISED, _DIVIDE),
    _row("DVR", 0x0EB, op.PE_OPERAND, op.ARITHMETIC, op.DIVIDE | op.ROUNDED, _ROUNDED_DIVIDE),
    _row("DVRN", 0x0EC, op.PE_OPERAND, op.ARITHMETIC, op.DIVIDE | op.ROUNDED | op.NORMALISED, _ROUNDED_DIVIDE),
    _row("DVM", 0x0ED, op.PE_OPERAND, op.ARITHMETIC, op.DIVIDE | op.FIXED, _DIVIDE),
    _row("DVA", 0x0EE, op.PE_OPERAND, op.ARITHMETIC, op.DIVIDE | op.ABSOLUTE, _DIVIDE),
    _row("DVNA", 0x0EF, op.PE_OPERAND, op.ARITHMETIC, op.DIVIDE | op.NORMALISED | op.ABSOLUTE, _DIVIDE),
    _row("DVRA", 0x0F0, op.PE_OPERAND, op.ARITHMETIC, op.DIVIDE | op.ROUNDED | op.ABSOLUTE, _ROUNDED_DIVIDE),
    _row(
        "DVRNA",
        0x0F1,
        op.PE_OPERAND,
        op.ARITHMETIC,
        op.DIVIDE | op.ROUNDED | op.NORMALISED | op.ABSOLUTE,
        _ROUNDED_DIVIDE,
    ),
    _row("DVMA", 0x0F2, op.PE_OPERAND, op.ARITHMETIC, op.DIVIDE | op.FIXED | op.ABSOLUTE, _DIVIDE),
    # The exponent.
    _row("ADEX", 0x0F3, op.PE_OPERAND, op.ARITHMETIC, op.ADD_EXPONENT, 1),
    _row("SBEX", 0x0F4, op.PE_OPERAND, op.ARITHMETIC, op.SUBTRACT_EXPONENT, 1),
    _row("LEX", 0x0F5, op.PE_OPERAND, op.ARITHMETIC, op.LOAD_EXPONENT, 1),
    _row("NORM", 0x0F6, op.PE_NOTHING, op.ARITHMETIC, op.NORMALISE | op.NORMALISED, 2),
    # Whole words with no sign, or eight bytes.
    _row("ADD", 0x0F7, op.PE_OPERAND, op.UNSIGNED, op.ADD, 3),
    _row("SUB", 0x0F8, op.PE_OPERAND, op.UNSIGNED, op.SUBTRACT, 3),
    _row("ADB", 0x0F9, op.PE_OPERAND, op.UNSIGNED, op.ADD | op.BYTES, 3),
    _row("SBB", 0x0FA, op.PE_OPERAND, op.UNSIGNED, op.SUBTRACT | op.BYTES, 3),
    # Logic.
    _row("AND", 0x0FB, op.PE_OPERAND, op.LOGIC, op.AND, 1),
    _row("OR", 0x0FC, op.PE_OPERAND, op.LOGIC, op.OR, 1),
    _row("EOR", 0x0FD, op.PE_OPERAND, op.LOGIC, op.EOR, 1),
    _row("ANDN", 0x0FE, op.PE_OPERAND, op.LOGIC, op.AND_NOT, 1),
    _row("EQV", 0x0FF, op.PE_OPERAND, op.LOGIC, op.EQUIVALENT, 1),
    _row("NAND", 0x100, op.PE_OPERAND, op.LOGIC, op.NOT_AND, 1),
    _row("NOR", 0x101, op.PE_OPERAND, op.LOGIC, op.NOT_OR, 1),
    _row("ORN", 0x102, op.PE_OPERAND, op.LOGIC, op.OR_NOT, 1),
    _row("CLRA", 0x103, op.PE_NOTHING, op.LOGIC, op.CLEAR, 1),
    _row("COMPA", 0x104, op.PE_NOTHING, op.LOGIC, op.NOT, 1),
    # Set, reset or complement one bit; the signs.
    _row("SAB", 0x105, op.PE_COUNT, op.LOGIC, op.OR, 1),
    _row("RAB", 0x106, op.PE_COUNT, op.LOGIC, op.AND_NOT, 1),
    _row("CAB", 0x107, op.PE_COUNT, op.LOGIC, op.EOR, 1),
    _row("CHSA", 0x108, op.PE_NOTHING, op.SIGNS, op.EOR, 1),
    _row("SAP", 0x109, op.PE_NOTHING, op.SIGNS, op.AND_NOT, 1),
    _row("SAN", 0x10A, op.PE_NOTHING, op.SIGNS, op.OR, 1),
    # RGA with RGB; the two 32-bit numbers of RGA.
    _row("SWAP", 0x10B, op.PE_NOTHING, op.SWAP, op.WITH_RGB, 1),
    _row("SWAPA", 0x10C, op.PE_NOTHING, op.SWAP, op.HALVES, 1),
    # Shifts of RGA, of its fraction, and of RGA with RGB.
    _row("SHAL", 0x10D, op.PE_COUNT, op.SHIFT, op.LEFT, 1),
    _row("SHAR", 0x10E, op.PE_COUNT, op.SHIFT, op.RIGHT, 1),
    _row("RTAL", 0x10F, op.PE_COUNT, op.SHIFT, op.ROTATE_LEFT, 1),
    _row("RTAR", 0x110, op.PE_COUNT, op.SHIFT, op.ROTATE_RIGHT, 1),
    _row("SHAML", 0x111, op.PE_COUNT, op.SHIFT, op.FRACTION_LEFT, 1),
    _row("SHAMR", 0x112, op.PE_COUNT, op.SHIFT, op.FRACTION_RIGHT, 1),
    _row("SHABL", 0x113, op.PE_COUNT, op.SHIFT, op.DOUBLE_LEFT, 1),
    _row("SHABR", 0x114, op.PE_COUNT, op.SHIFT, op.DOUBLE_RIGHT, 1),
    # Tests that set I: A is the value, L the word, M the fraction and X the index.
    _row("IAG", 0x115, op.PE_OPERAND, op.TEST, op.SIGNED_VALUE | op.GREATER, 1),
    _row("IAL", 0x116, op.PE_OPERAND, op.TEST, op.SIGNED_VALUE | op.LESS, 1),
    _row("ILE", 0x117, op.PE_OPERAND, op.TEST, op.WHOLE_WORD | op.EQUAL, 1),
    _row("ILG", 0x118, op.PE_OPERAND, op.TEST, op.WHOLE_WORD | op.GREATER, 1),
    _row("ILL", 0x119, op.PE_OPERAND, op.TEST, op.WHOLE_WORD | op.LESS, 1),
    _row("IME", 0x11A, op.PE_OPERAND, op.TEST, op.FRACTION_FIELD | op.EQUAL, 1),
    _row("IMG", 0x11B, op.PE_OPERAND, op.TEST, op.FRACTION_FIELD | op.GREATER, 1),
    _row("IML", 0x11C, op.PE_OPERAND, op.TEST, op.FRACTION_FIELD | op.LESS, 1),
    _row("IXE", 0x11D, op.PE_OPERAND, op.TEST, op.INDEX_REGISTER | op.EQUAL, 1),
    _row("IXG", 0x11E, op.PE_OPERAND, op.TEST, op.INDEX_REGISTER | op.GREATER, 1),
    _row("IXL", 0x11F, op.PE_OPERAND, op.TEST, op.INDEX_REGISTER | op.LESS, 1),
    _row("ILZ", 0x120, op.PE_NOTHING, op.TEST, op.WHOLE_WORD | op.ZEROS, 1),
    _row("ILO", 0x121, op.PE_NOTHING, op.TEST, op.WHOLE_WORD | op.ONES, 1),
    _row("IMZ", 0x122, op.PE_NOTHING, op.TEST, op.FRACTION_FIELD | op.ZEROS, 1),
    _row("ISN", 0x123, op.PE_NOTHING, op.TEST, op.SIGNED_VALUE | op.ONE_BIT, 1),
    _row("IB", 0x124, op.PE_COUNT, op.TEST, op.WHOLE_WORD | op.ONE_BIT, 1),
    # The same tests, to set J.
    _row("JAG", 0x125, op.PE_OPERAND, op.TEST, op.SIGNED_VALUE | op.GREATER | op.INTO_J, 1),
    _row("JAL", 0x126, op.PE_OPERAND, op.TEST, op.SIGNED_VALUE | op.LESS | op.INTO_J, 1),
    _row("JLE", 0x127, op.PE_OPERAND, op.TEST, op.WHOLE_WORD | op.EQUAL | op.INTO_J, 1),
    _row("JLG", 0x128, op.PE_OPERAND, op.TEST, op.WHOLE_WORD | op.GREATER | op.INTO_J, 1),
    _row("JLL", 0x129, op.PE_OPERAND, op.TEST, op.WHOLE_WORD | op.LESS | op.INTO_J, 1),
    _row("JME", 0x12A, op.PE_OPERAND, op.TEST, op.FRACTION_FIELD | op.EQUAL | op.INTO_J, 1),
    _row("JMG", 0x12B, op.PE_OPERAND, op.TEST, op.FRACTION_FIELD | op.GREATER | op.INTO_J, 1),
    _row("JML", 0x12C, op.PE_OPERAND, op.TEST, op.FRACTION_FIELD | op.LESS | op.INTO_J, 1),
    _row("JXE", 0x12D, op.PE_OPERAND, op.TEST, op.INDEX_REGISTER | op.EQUAL | op.INTO_J, 1),
    _row("JXG", 0x12E, op.PE_OPERAND, op.TEST, op.INDEX_REGISTER | op.GREATER | op.INTO_J, 1),
    _row("JXL", 0x12F, op.PE_OPERAND, op.TEST, op.INDEX_REGISTER | op.LESS | op.INTO_J, 1),
    _row("JLZ", 0x130, op.PE_NOTHING, op.TEST, op.WHOLE_WORD | op.ZEROS | op.INTO_J, 1),
    _row("JLO", 0x131, op.PE_NOTHING, op.TEST, op.WHOLE_WORD | op.ONES | op.INTO_J, 1),
    _row("JMZ", 0x132, op.PE_NOTHING, op.TEST, op.FRACTION_FIELD | op.ZEROS | op.INTO_J, 1),
    _row("JSN", 0x133, op.PE_NOTHING, op.TEST, op.SIGNED_VALUE | op.ONE_BIT | op.INTO_J, 1),
    _row("JB", 0x134, op.PE_COUNT, op.TEST, op.WHOLE_WORD | op.ONE_BIT | op.INTO_J, 1),
    # Add to RGX, or subtract from it.
    _row("XI", 0x135, op.PE_OPERAND, op.CHANGE_INDEX, op.ADD, 1),
    _row("XD", 0x136, op.PE_OPERAND, op.CHANGE_INDEX, op.SUBTRACT, 1),
    # Each PE takes its own bit of the operand as a mode bit.
    _row("LDE", 0x137, op.PE_OPERAND, op.LOAD_MODE, 1 << state.BIT_E, 1),
    _row("LDE1", 0x138, op.PE_OPERAND, op.LOAD_MODE, 1 << state.BIT_E1, 1),
    _row("LDI", 0x139, op.PE_OPERAND, op.LOAD_MODE, 1 << state.BIT_I, 1),
    _row("LDG", 0x13A, op.PE_OPERAND, op.LOAD_MODE, 1 << state.BIT_G, 1),
    _row("LDJ", 0x13B, op.PE_OPERAND, op.LOAD_MODE, 1 << state.BIT_J, 1),
    _row("LDH", 0x13C, op.PE_OPERAND, op.LOAD_MODE, 1 << state.BIT_H, 1),
    _row("LDEE1", 0x13D, op.PE_OPERAND, op.LOAD_MODE, (1 << state.BIT_E) | (1 << state.BIT_E1), 1),
    # A mode bit from two others.
    _row("SETE", 0x13E, op.PE_MODE, op.SET_MODE, state.BIT_E, 1),
    _row("SETE1", 0x13F, op.PE_MODE, op.SET_MODE, state.BIT_E1, 1),
    _row("SETF", 0x140, op.PE_MODE, op.SET_MODE, state.BIT_F, 1),
    _row("SETF1", 0x141, op.PE_MODE, op.SET_MODE, state.BIT_F1, 1),
    _row("SETI", 0x142, op.PE_MODE, op.SET_MODE, state.BIT_I, 1),
    _row("SETG", 0x143, op.PE_MODE, op.SET_MODE, state.BIT_G, 1),
    _row("SETJ", 0x144, op.PE_MODE, op.SET_MODE, state.BIT_J, 1),
    _row("SETH", 0x145, op.PE_MODE, op.SET_MODE, state.BIT_H, 1),
    # Route, in ROUTE_STEP_CLOCKS more for each step.
    _row("RTL", 0x146, op.PE_ROUTE, op.ROUTE, 0, _ROUTE),
)
BY_MNEMONIC = {instruction.mnemonic: instruction for instruction in INSTRUCTIONS}
BY_CODE = {instruction.code: instruction for instruction in INSTRUCTIONS}

# For the compiled core a row is packed into one number, with a byte for each of these columns.
ACTION, FORM, VARIANT, CLOCKS, CLOCKS_32 = range(5)


def _packed(instruction: Instruction | None) -> int:
    if instruction is None:
        return op.UNASSIGNED
    columns = (instruction.action, instruction.form, instruction.variant, instruction.clocks, instruction.clocks_32)
    return int.from_bytes(bytes(columns), "little")


_PACKED_ROWS = ConstantTable([_packed(BY_CODE.get(code)) for code in range(512)])


@hot
def row_for(syllable: int) -> int:
    return int(_PACKED_ROWS[syllables.op_code(syllable)])


@hot
def column(row: int, number: int) -> int:
    return (row >> (8 * number)) & 0xFF
