"""Code for Booleans, which are patterns in the CU with a bit for each PE."""

from machines.illiac4.languages.glypnir.emitter import ALL
from machines.illiac4.languages.glypnir.expressions.base import counted_in_cu
from machines.illiac4.languages.glypnir.expressions.in_cu import InCu
from machines.illiac4.languages.glypnir.guards import Mistake
from machines.illiac4.languages.glypnir.tree import BOOLEAN, Expression

# The PEs' test, the CU's, and whether the answer is the opposite of theirs.
_RELATIONS = {
    "=": ("ILE", "EQLX", False), "<>": ("ILE", "EQLX", True), ">": ("IAG", "GRTR", False),
    "<=": ("IAG", "GRTR", True), "<": ("IAL", "LESS", False), ">=": ("IAL", "LESS", True),
}  # fmt: skip
_PATTERN_SHIFTS = {"SHIFTL": "CSHL", "SHIFTR": "CSHR", "REVL": "CROTL", "REVR": "CROTR"}


class Booleans(InCu):
    def pattern(self, expression: Expression, mask: str) -> None:
        """Leave a Boolean in ACAR0. Only the bits of the PEs in `mask` need be right, unless it is one value."""
        assert expression.type == BOOLEAN
        name, operands = expression.operator, expression.operands
        if not expression.per_pe:
            mask = ALL
        if name == "CONSTANT":
            self.emit(f"LIT(0) ={expression.value}")
        elif name in ("MODE", "VARIABLE"):
            self.load(0, self.names[expression.variable] if expression.variable else self.mode)
        elif name == "CALL":
            self.pattern(self._result_of(expression, mask), mask)
        elif name == "NOT":
            self.pattern(operands[0], mask)
            self.emit("COMPC(0)")
        elif name in ("AND", "OR"):
            self.pattern(operands[0], mask)
            with self.kept() as word:
                self.pattern(operands[1], mask)
                self.emit(f"C{name}(0) {self.local(word)}")
        elif name in _PATTERN_SHIFTS:
            self._shift(name, *operands)
        elif skip := self._decide(expression):
            self.emit("LIT(3) =-1", f"{skip}1", "CLC(3)", "LDL(0) $C3")
        else:
            test, _, opposite = _RELATIONS[name]
            self.emit(f"{test} {self._pair(operands[0], operands[1], mask)}", "SETC(0) I")
            if opposite:
                self.emit("COMPC(0)")

    def _shift(self, name: str, distance: Expression, shifted: Expression) -> None:
        if name in ("REVL", "REVR"):  # round the ring, any distance is right
            self.in_cu(distance)
        else:
            self._count_in_cu(distance, Mistake.SHIFT)
        with self.kept() as word:
            self.pattern(shifted, ALL)
            self.load(1, word)
            self.emit(f"{_PATTERN_SHIFTS[name]}(0) 0(1)")

    def _decide(self, condition: Expression) -> str:
        """If the CU can test the condition itself, prepare to, and give the instruction that skips when it holds."""
        name, operands = condition.operator, condition.operands
        if name in ("SOME", "EVERY"):
            self.pattern(operands[0], self.mode)
            if name == "EVERY":
                self.emit("COMPC(0)")
            self.emit(f"CAND(0) {self.local(self.mode)}")
            return "ZERF(0) ," if name == "SOME" else "ZERT(0) ,"
        if name in _RELATIONS and all(map(counted_in_cu, operands)):
            _, test, opposite = _RELATIONS[name]
            return f"{test}{'F' if opposite else 'T'}(0) {self._cu_pair(*operands)},"
        return ""

    def branch_unless(self, condition: Expression, label: str) -> None:
        """The condition is one value."""
        skip = self._decide(condition)
        if not skip:
            self.pattern(condition, ALL)
        self.jump_unless(skip or "ZERF(0) ,", label)
