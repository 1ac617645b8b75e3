"""What the code for every kind of expression needs: the mode, and the guards."""

import abc
import contextlib
from collections.abc import Iterator
from fractions import Fraction

from machines.illiac4.hardware import numbers
from machines.illiac4.hardware.quadrant import INDEX, PES
from machines.illiac4.languages.glypnir import guards
from machines.illiac4.languages.glypnir.emitter import MODE, Emitter
from machines.illiac4.languages.glypnir.guards import Checks, Mistake
from machines.illiac4.languages.glypnir.tree import INTEGER, REAL, Expression, Variable
from museum.toolchain.cursors import Token

LARGEST_INDEX = INDEX // 2
INDEX_SIGN_BIT = 40
BIAS = "=800000:16"  # added to a CU integer, it gives a magnitude that the PEs can take
ARITHMETIC = {
    REAL: {"+": "ADRN", "-": "SBRN", "*": "MLRN", "/": "DVRN"},
    INTEGER: {"+": "ADM", "-": "SBM", "*": "MLM", "DIV": "DVM", "MOD": "DVM"},
}
WHERE_I = ("SETE I.AND.E", "SETE1 E.AND.E")
_COUNTED = ("VARIABLE", "+", "-", "NEGATE", "IN_CU")


def counted_in_cu(expression: Expression) -> bool:
    """Whether it is an integer that the CU can work out without the PEs."""
    if expression.type != INTEGER or expression.per_pe:
        return False
    if expression.is_constant:
        return -LARGEST_INDEX <= expression.value <= LARGEST_INDEX
    return expression.operator in _COUNTED and all(map(counted_in_cu, expression.operands))


def is_simple(expression: Expression) -> bool:
    """Whether it can be an instruction's operand with no work by the PEs."""
    if expression.operator == "VARIABLE":
        return (expression.per_pe or expression.type == REAL) and all(map(counted_in_cu, expression.operands))
    if expression.operator == "WORD":
        return counted_in_cu(expression.operands[0])
    return expression.operator in ("CONSTANT", "PEN")


def literal(value: int | Fraction) -> str:
    if isinstance(value, int):
        return f"={value}" if value >= 0 else f"={numbers.fixed_word(value):X}:16"
    word = numbers.real_word(value)
    texts = (numbers.real_text(word, digits) for digits in range(14, 18))
    text = next(text for text in texts if numbers.real_word(numbers.parse_real(text)) == word)
    return f"={text}" if "." in text or "E" in text else f"={text}.0"


class Base(Emitter, abc.ABC):
    def __init__(self, first: Token, checks: Checks) -> None:
        super().__init__(first)
        self.checks = checks
        self.checks_subscripts = checks.bounds
        self.mode = MODE  # or ALL, where the two are known to be the same
        self.mode_may_be_empty = False
        self.routed: set[Variable] = set()  # of these, a parameter is set in every PE

    # The parts of an expression can be of any kind, so every layer needs these four from the layers above it.

    @abc.abstractmethod
    def in_pes(self, expression: Expression, mask: str) -> None: ...

    @abc.abstractmethod
    def in_cu(self, expression: Expression) -> None: ...

    @abc.abstractmethod
    def pattern(self, expression: Expression, mask: str) -> None: ...

    @abc.abstractmethod
    def branch_unless(self, condition: Expression, label: str) -> None: ...

    # The mode

    @contextlib.contextmanager
    def own_mode(self) -> Iterator[str]:
        """Let MODE change, and put it back afterwards. It gives the word that holds the old mode."""
        outer = self.mode
        with self.temporary() as saved:
            self.load(1, MODE)
            self.store(1, saved)
            self.mode = MODE
            yield saved
            self.load(1, saved)
            self.store(1, MODE)
        self.mode = outer

    @contextlib.contextmanager
    def unless_no_pe(self, mask: str = "") -> Iterator[None]:
        """Round an arm whose PEs are in `mask`, or else in ACAR0. No mode bit stops the CU, so it must jump."""
        if not self.checks.guards:
            yield
            return
        done = self.new_label()
        if mask:
            self.load(0, mask)
        self.jump_unless("ZERF(0) ,", done)
        yield
        self.label(done)

    # Guards

    def _check_in_cu(self, last: int | None, report: str) -> None:
        """ACAR0's index must be from 0 to `last`, or to ACAR1's."""
        wrong, passed = self.new_label(), self.new_label()
        if last is not None:
            self.emit(f"SLIT(1) ={last}")
        self.emit(f"GRTRT(0) $C1,{wrong}", f"CTSBF(0) {INDEX_SIGN_BIT},{passed}")
        self.label(wrong, same_mode=True)
        self.emit(report)
        self.label(passed, same_mode=True)

    def _check_in_pes(self, mask: str, report: str) -> None:
        """ACAR0 has the bits of the PEs that have failed a test. Those in `mask` are enabled for the report."""
        self.emit(f"CAND(0) {self.local(mask)}")
        self.fail_unless("ZERT(0) ,", "LDEE1 $C0", report)

    def _refuse_negative(self, mask: str) -> None:
        if self.checks.guards:
            self.emit("ISN", "SETC(0) I")
            self._check_in_pes(mask, guards.report(Mistake.NEGATIVE_BITS))

    def _count_in_cu(self, count: Expression, mistake: Mistake) -> None:
        """A PE's number or a shift, of which the CU would take only the last six bits."""
        self.in_cu(count)
        if self.checks.guards and not (count.is_constant and 0 <= count.value < PES):
            self._check_in_cu(PES - 1, guards.report(mistake))
