"""Code for values in the PEs."""

from machines.illiac4.hardware.quadrant import PES
from machines.illiac4.languages.glypnir import guards
from machines.illiac4.languages.glypnir.expressions.base import ARITHMETIC, BIAS, WHERE_I
from machines.illiac4.languages.glypnir.expressions.booleans import Booleans
from machines.illiac4.languages.glypnir.guards import Mistake
from machines.illiac4.languages.glypnir.tree import BIT_OPERATIONS, INTEGER, LIBRARY_FUNCTIONS, REAL, Expression

_UNITS = "=4030000000000000:16"  # zero, with the exponent that makes the fraction's last bit worth 1
_HEADROOM = "=7FCF000000000000:16"  # added to an exponent, it overflows if the number has over 48 whole bits
_CONVERSIONS = {
    "FLOAT": (f"LEX {_UNITS}", "NORM"),
    "ROUND": (f"ADR {_UNITS}", f"ADEX {_HEADROOM}", "ADM =0"),
    "ENTIER": ("AD =4030800000000000:16", f"ADEX {_HEADROOM}", "SBM =800000000000:16"),
    "ABS": ("SAP",),
}


class Expressions(Booleans):
    def in_pes(self, expression: Expression, mask: str) -> None:
        """Leave the value in RGA of the PEs in `mask`, and leave just those enabled."""
        name, operands = expression.operator, expression.operands
        if name in ("VARIABLE", "IN_CU") and not expression.per_pe and expression.type == INTEGER:
            self.in_cu(expression)
            self.enable(mask)
            self.emit(f"ALIT(0) {BIAS}", "LDA $C0", f"SBM {BIAS}")
        elif name in ("CONSTANT", "PEN", "VARIABLE", "WORD"):
            operand = self.operand(expression, mask)
            self.enable(mask)
            self.emit(f"LDA {operand}")
        elif name in (*ARITHMETIC[expression.type], "GREATER", "LESSER", "POWER"):
            self._binary(expression, mask)
        elif name in (*_CONVERSIONS, *LIBRARY_FUNCTIONS, "NEGATE", "**"):
            self.in_pes(operands[0], mask)
            self._unary(expression)
        elif name == "IN_PES":
            self._coded_in_pes(expression, mask)
        elif name == "BITS":
            self.in_pes(operands[0], mask)
            self._refuse_negative(mask)
        elif name in BIT_OPERATIONS:
            self.emit(f"{BIT_OPERATIONS[name]} {self._pair(operands[0], operands[1], mask, commutes=True)}")
        elif name in ("SHIFTL", "SHIFTR"):
            self._shift_bits(expression, mask)
        elif name == "PERMUTE":
            self._permute(expression, mask)
        elif name == "WHOLE":
            self._read_whole(expression, mask)
        elif name == "ROUTE":
            self._route(expression, mask)
        elif name == "IF":
            self._choose(expression, mask)
        elif name == "CALL":
            self.in_pes(self._result_of(expression, mask), mask)
        elif name == "READ" and expression.per_pe:
            with self.temporary(in_memory=True) as row:
                self.emit(f"READREALS {row},{PES}")
                self.enable(mask)
                self.emit(f"LDA {row}")
        else:
            self._gather(expression)
            self.enable(mask)
            self.emit("LDA $C0")

    def _binary(self, expression: Expression, mask: str) -> None:
        name, (left, right) = expression.operator, expression.operands
        operand = self._pair(left, right, mask, commutes=name in ("+", "*", "GREATER", "LESSER"))
        if name in ("GREATER", "LESSER"):
            test = "IAL" if name == "GREATER" else "IAG"
            self.emit(f"{test} {operand}", *WHERE_I, f"LDA {operand}")
            self.enabled = None
            self.enable(mask)
        elif name == "POWER":
            self.use_external(name)
            self.emit(f"LDB {operand}", "CALL POWER")
        else:
            self.emit(f"{ARITHMETIC[expression.type][name]} {operand}")
            if name == "MOD":
                self.emit("LDA $B")

    def _coded_in_pes(self, expression: Expression, mask: str) -> None:
        first, *second = expression.operands
        operand = ""
        if second:
            operand = self._pair(first, second[0], mask)
        else:
            self.in_pes(first, mask)
        self.emit(*(statement.format(operand) for statement in expression.code))

    def _shift_bits(self, expression: Expression, mask: str) -> None:
        distance, value = expression.operands
        self._count_in_cu(distance, Mistake.SHIFT)
        with self.kept() as count:
            self.in_pes(value, mask)
            self.load(1, count)
        if expression.operator == "SHIFTR":
            self.emit("SHAMR 0(1)")
            return
        if self.checks.guards:  # bits are lost if shifting back does not give the same
            self.emit("LDS $A", "SHAML 0(1)", "SHAMR 0(1)", "ILE $S", "SETC(0) I", "COMPC(0)")
            self._check_in_pes(mask, guards.report(Mistake.BITS_LOST))
        self.emit("SHAML 0(1)")

    def _unary(self, expression: Expression) -> None:
        """On the value in RGA."""
        name = expression.operator
        if name in LIBRARY_FUNCTIONS:
            self.use_external(name)
            self.emit(f"CALL {name}")
        elif name == "NEGATE":  # the second instruction turns minus zero into zero
            self.emit("CHSA", "NORM" if expression.type == REAL else "ADM =0")
        elif name == "**":
            self.emit("LDS $A")
            for _ in range(int(expression.operands[1].value) - 1):
                self.emit(f"{ARITHMETIC[expression.type]['*']} $S")
        else:
            self.emit(*_CONVERSIONS[name])

    def _read_whole(self, expression: Expression, mask: str) -> None:
        """A number of the data that is to be an integer. Rounding must not change it."""
        self.in_pes(expression.operands[0], mask)
        if self.checks.guards:
            self.emit("LDS $A", f"ADR {_UNITS}", "NORM", "ILE $S", "SETC(0) I", "COMPC(0)")
            self._check_in_pes(mask, guards.report(Mistake.FRACTION_READ, expression.token.text))

    def _choose(self, expression: Expression, mask: str) -> None:
        condition, first, second = expression.operands
        if not condition.per_pe:
            otherwise, done = self.new_label(), self.new_label()
            self.branch_unless(condition, otherwise)
            self.in_pes(first, mask)
            self.emit(f"JUMP {done}")
            self.label(otherwise)
            self.in_pes(second, mask)
            self.label(done, same_mode=True)
            return
        with self.temporary(in_memory=True) as row, self.temporary() as share:
            self.pattern(condition, mask)
            self.emit(f"CAND(0) {self.local(mask)}")
            self._arm(first, share, row)
            self.load(0, share)
            self.emit(f"CEXOR(0) {self.local(mask)}")
            self._arm(second, share, row)
            self.enable(mask)
            self.emit(f"LDA {row}")

    def _arm(self, value: Expression, share: str, row: str) -> None:
        """Put the value in `row` of the PEs whose bits are in ACAR0."""
        self.store(0, share)
        with self.unless_no_pe():
            self.in_pes(value, share)
            self.emit(f"STA {row}")
