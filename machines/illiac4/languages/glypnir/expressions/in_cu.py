"""Code for values in the control unit, which are the same for every PE."""

from machines.illiac4.hardware.quadrant import INDEX
from machines.illiac4.languages.glypnir import guards
from machines.illiac4.languages.glypnir.emitter import ALL
from machines.illiac4.languages.glypnir.expressions.base import BIAS, INDEX_SIGN_BIT, counted_in_cu, literal
from machines.illiac4.languages.glypnir.expressions.routing import Routing
from machines.illiac4.languages.glypnir.guards import Mistake
from machines.illiac4.languages.glypnir.tree import REAL, Expression

_CU_OVERFLOW = 'FAIL "A CU INTEGER IS OUTSIDE -8388608 TO 8388607"'


class InCu(Routing):
    def in_cu(self, expression: Expression) -> None:
        """Leave a number that is the same for every PE in ACAR0."""
        name, operands = expression.operator, expression.operands
        if name == "VARIABLE":
            assert expression.variable
            if operands:
                self.address_in_cu(expression)
                self.emit("LOAD(0) $C0")
            else:
                self.load(0, self.names[expression.variable])
        elif name == "CONSTANT" and (expression.type == REAL or counted_in_cu(expression)):
            value = expression.value
            self.emit(f"LIT(0) {literal((value & INDEX) if isinstance(value, int) else value)}")
        elif name == "IN_CU":
            self._coded_in_cu(expression)
        elif name == "WORD" and expression.type == REAL:
            self.operand(expression, ALL)
        elif not counted_in_cu(expression):
            self._from_pes(expression)
        elif name == "NEGATE":
            self.in_cu(operands[0])
            self.emit("LDL(2) $C0", "CLC(0)")
            self.add_in_cu("-", "$C2", self.checks.bounds)
        elif operands[1].is_constant:
            self.in_cu(operands[0])
            self._add_constant(int(operands[1].value if name == "+" else -operands[1].value))
        else:
            self.add_in_cu(name, self._cu_pair(*operands), self.checks.bounds)

    def _coded_in_cu(self, expression: Expression) -> None:
        operands, other = expression.operands, ""
        if len(operands) == 2:
            other = self._cu_pair(*operands)
        elif operands:
            self.in_cu(operands[0])
        name = self.names[expression.variable] if expression.variable else ""
        self.emit(*(statement.format(other, name=name) for statement in expression.code))

    def _add_constant(self, change: int) -> None:
        if not self.checks.bounds:
            self.emit(f"ALIT(0) ={change}")
            return
        self.emit("LDL(1) $C0", f"ALIT(0) ={change}")
        wrong_way = "LESS" if change > 0 else "GRTR"
        self.fail_unless(f"{wrong_way}F(0) $C1,", guards.report(Mistake.CU_SUM))

    def add_in_cu(self, sign: str, other: str, checked: bool) -> None:
        """The CU's adder wraps round silently. It has done so if ACAR0 moves the wrong way for the sign of `other`."""
        add, wrong_way = ("CADD", "LESS") if sign == "+" else ("CSUB", "GRTR")
        if not checked:
            self.emit(f"{add}(0) {other}")
            return
        negative, wrapped, passed = self.new_label(), self.new_label(), self.new_label()
        self.emit("LDL(1) $C0", f"{add}(0) {other}")
        self.emit(f"LDL(3) {other}", f"CTSBT(3) {INDEX_SIGN_BIT},{negative}")
        self.emit(f"{wrong_way}F(0) $C1,{passed}", f"SKIP ,{wrapped}")
        self.label(negative, same_mode=True)
        self.emit(f"{wrong_way}T(0) $C1,{passed}")
        self.label(wrapped, same_mode=True)
        self.emit(guards.report(Mistake.CU_SUM))
        self.label(passed, same_mode=True)

    def _from_pes(self, expression: Expression) -> None:
        if expression.type == REAL and expression.operator in ("READ", "GRABONE", "ROWSUM", "MAX", "MIN"):
            self._gather(expression)
            return
        self.in_pes(expression, ALL)
        if expression.type == REAL:
            self.emit("LDC(0) $A")
            return
        self.emit(f"ADM {BIAS}", "LDC(0) $A", "LDL(1) $C0", "CSHR(1) 24")
        self.fail_unless("ZERT(1) ,", _CU_OVERFLOW)
        self.emit(f"ALIT(0) {BIAS}")
