"""Code that makes operands ready for an instruction: variables, their subscripts, and pairs of values."""

from machines.illiac4.hardware.quadrant import LIMIT_SHIFT
from machines.illiac4.languages.glypnir import guards
from machines.illiac4.languages.glypnir.expressions.base import counted_in_cu, is_simple, literal
from machines.illiac4.languages.glypnir.expressions.calls import Calls
from machines.illiac4.languages.glypnir.guards import Mistake
from machines.illiac4.languages.glypnir.tree import INTEGER, Expression, Variable


def _outside(vector: Variable, per_pe: bool) -> str:
    if vector.length is None:
        return guards.report(Mistake.GIVEN_PE_SUBSCRIPT if per_pe else Mistake.GIVEN_CU_SUBSCRIPT, vector.token.text)
    return guards.report(Mistake.PE_SUBSCRIPT if per_pe else Mistake.CU_SUBSCRIPT, vector.token.text, vector.length - 1)


class Operands(Calls):
    def operand(self, expression: Expression, mask: str) -> str:
        """Prepare a constant or a variable to be the operand of the next PE instruction. It may take ACAR0."""
        if expression.is_constant:
            if expression.type == INTEGER and 0 <= expression.value <= 0xFFFF:
                return f"={expression.value}"
            self.emit(f"LIT(0) {literal(expression.value)}")
            return "$C0"
        if expression.operator == "PEN":
            self.use_external("PEN")
            return "PEN"
        if expression.operator == "WORD":
            self.in_cu(expression.operands[0])
            self.emit("LOAD(0) $C0")
            return "$C0"
        if not expression.per_pe:
            self.in_cu(expression)
            return "$C0"
        assert expression.variable
        name = self.names[expression.variable]
        if not expression.operands:
            return name
        subscript = expression.operands[0]
        vector = expression.variable
        if subscript.is_constant and not vector.is_reference:
            return f"{name}+{subscript.value}"
        if subscript.per_pe:
            self._subscript_in_pes(vector, subscript, mask)
            if vector.is_reference:
                self.load(0, name)
            return "*0(0)" if vector.is_reference else f"*{name}"
        if vector.is_reference:
            self.address_in_cu(expression)
            return "0(0)"
        self.subscript_in_cu(expression)
        return f"{name}(0)"

    def _subscript_in_pes(self, vector: Variable, subscript: Expression, mask: str) -> None:
        self.in_pes(subscript, mask)
        if self.checks_subscripts:  # as an unsigned word, a negative subscript is huge
            last = self._last_subscript(vector)
            self.emit("ILG $C1" if last is None else f"ILG ={last}", "SETC(0) I")
            self._check_in_pes(mask, _outside(vector, per_pe=True))
        self.emit("LDX $A")

    def subscript_in_cu(self, element: Expression) -> None:
        assert element.variable
        self.in_cu(element.operands[0])
        vector = element.variable
        if self.checks_subscripts and (vector.is_reference or not element.operands[0].is_constant):
            self._check_in_cu(self._last_subscript(vector), _outside(vector, per_pe=False))

    def address_in_cu(self, element: Expression) -> None:
        """Of a CU vector's word, or of the row of a vector that is a parameter."""
        assert element.variable
        name, subscript = self.names[element.variable], element.operands[0]
        if subscript.is_constant and not element.variable.is_reference:
            self.emit(f"LIT(0) ={name}+{subscript.value}")
            return
        self.subscript_in_cu(element)
        self.emit(f"CADD(0) {self.local(name)}" if element.variable.is_reference else f"ALIT(0) ={name}")

    def _last_subscript(self, vector: Variable) -> int | None:
        """That of a parameter is not known yet, and is put in ACAR1."""
        if vector.length:
            return vector.length - 1
        self.load(1, self.names[vector])
        self.emit(f"CSHR(1) {LIMIT_SHIFT}")
        return None

    def _pair(self, left: Expression, right: Expression, mask: str, commutes: bool = False) -> str:
        """Put one value in RGA, and give the operand that is the other."""
        if commutes and is_simple(left) and not is_simple(right):
            left, right = right, left
        if is_simple(right):
            self.in_pes(left, mask)
            return self.operand(right, mask)
        if is_simple(left):
            self.in_pes(right, mask)
            self.emit("LDS $A")
            self.in_pes(left, mask)
            return "$S"
        self.in_pes(left, mask)
        with self.temporary(in_memory=True) as row:
            self.emit(f"STA {row}")
            self.in_pes(right, mask)
            if not commutes:
                self.emit("LDS $A", f"LDA {row}")
        return row if commutes else "$S"

    def _cu_pair(self, left: Expression, right: Expression) -> str:
        """Put one CU integer in ACAR0, and give the register that holds the other."""
        if right.is_constant and counted_in_cu(right):
            self.in_cu(left)
            self.emit(f"SLIT(1) ={right.value}")
            return "$C1"
        if right.operator == "VARIABLE" and right.variable and not right.operands:
            self.in_cu(left)
            return self.local(self.names[right.variable])
        with self.temporary() as word:
            self.in_cu(right)
            self.store(0, word)
            self.in_cu(left)
            return self.local(word)
