"""Code that moves values from one PE to another, or gathers them into the CU."""

from machines.illiac4.hardware.quadrant import PES
from machines.illiac4.languages.glypnir import guards
from machines.illiac4.languages.glypnir.emitter import ALL
from machines.illiac4.languages.glypnir.expressions.base import ARITHMETIC, WHERE_I, is_simple
from machines.illiac4.languages.glypnir.expressions.operands import Operands
from machines.illiac4.languages.glypnir.guards import Mistake
from machines.illiac4.languages.glypnir.tree import INTEGER, REAL, Expression

_THE_OTHERS = ("SETE -E.AND.-E", "SETE1 E.AND.E")
# The words with which disabled PEs take part in a reduction, and change nothing.
_NEUTRAL = {
    REAL: {"ROWSUM": "0", "MIN": "7FFFFFFFFFFFFFFF", "MAX": "0FFFFFFFFFFFFFFFF"},
    INTEGER: {"ROWSUM": "0", "MIN": "0FFFFFFFFFFFF", "MAX": "8000FFFFFFFFFFFF"},
}


class Routing(Operands):
    def _route(self, expression: Expression, mask: str) -> None:
        """The value is worked out in the PEs that will send it, which are not those that receive it.

        If the program chooses the senders itself, the others send zero.
        """
        distance, value, *chosen = expression.operands
        with self.temporary() as kept, self.temporary() as senders:
            if not distance.is_constant:
                self.in_cu(distance)
                self.store(0, kept)

            def count() -> str:
                if distance.is_constant:
                    return str(distance.value % 64)
                self.load(1, kept)
                return "0(1)"

            if chosen:
                self.pattern(chosen[0], ALL)
                self.store(0, senders)
                self.in_pes(value, senders)
                self.emit(*_THE_OTHERS, "CLRA")
                self.enabled = None
                self.emit(f"RTL $A,{count()}")
            elif is_simple(value):
                self.emit(f"LDR {self.operand(value, mask)}")
                self.emit(f"RTL $R,{count()}")
            else:
                if mask != ALL:
                    self.load(0, mask)
                    self.emit(f"CROTL(0) {count()}")
                    self.store(0, senders)
                self.in_pes(value, ALL if mask == ALL else senders)
                self.emit(f"RTL $A,{count()}")
        self.enable(mask)
        self.emit("LDA $R")

    def _permute(self, expression: Expression, mask: str) -> None:
        """The values go round the ring a place at a time. A PE stops taking them when the one it wants has come."""
        source, value = expression.operands
        again = self.new_label()
        with self.temporary(in_memory=True) as row:
            self.in_pes(value, ALL)
            self.emit(f"STA {row}")
            self.in_pes(source, mask)
            if self.checks.guards:
                self.emit(f"ILG ={PES - 1}", "SETC(0) I")
                self._check_in_pes(mask, guards.report(Mistake.PERMUTED))
            self.use_external("PEN")
            self.emit("CHSA", "ADM PEN", "ADM =4096", f"AND ={PES - 1}", "LDX $A")  # how far it has to come
            self.emit(f"LDR {row}", f"LIT(0) 1,{PES - 1},0")
        self.label(again)
        self.emit("LDA $R", "IXG =0(0)", *WHERE_I, "RTL $R,1", f"TXLTM(0) ,{again}")
        self.enable(mask)

    def _gather(self, expression: Expression) -> None:
        """Bring one value, in the PEs' format, into ACAR0."""
        name = expression.operator
        if name == "CLOCK":
            self.emit("READCLOCK", "LDL(0) $C3")
        elif name == "READ":
            with self.temporary(in_memory=True) as row:
                self.emit(f"READREALS {row},1")
                self.load(0, row)
        elif name == "GRABONE":
            with self.temporary() as only:
                self._count_in_cu(expression.operands[1], Mistake.PE_NUMBER)
                self.emit("CLC(1)", "CSB(1) 0(0)")
                self.store(1, only)
                self.in_pes(expression.operands[0], only)
                self.emit("LDC(0) $A")
        else:
            self._reduce(expression)

    def _reduce(self, expression: Expression) -> None:
        """Six routes, of doubling length. Disabled PEs stand in with a value that changes nothing."""
        name, again = expression.operator, self.new_label()
        self.in_pes(expression.operands[0], self.mode)
        if self.mode != ALL:
            if self.mode_may_be_empty and name != "ROWSUM":
                self.load(0, self.mode)
                self.fail_unless("ZERF(0) ,", guards.report(Mistake.NO_PE_ENABLED, name))
            self.emit(*_THE_OTHERS, f"LIT(0) ={_NEUTRAL[expression.type][name]}:16", "LDA $C0")
            self.enabled = None
            self.enable(ALL)
        self.emit("LIT(1) =1", "LIT(0) 1,5,0")
        self.label(again)
        self.emit("RTL $A,0(1)")
        if name == "ROWSUM":
            self.emit(f"{ARITHMETIC[expression.type]['+']} $R")
        else:
            self.emit(f"{'IAL' if name == 'MAX' else 'IAG'} $R", *WHERE_I, "LDA $R", "ENABLEALL")
        # Each PE has added in its own order, so one is chosen to answer.
        self.emit("CSHL(1) 1", f"TXLTM(0) ,{again}", "LDEE1 =1", "LDC(0) $A")
