"""Code for statements. A condition that differs between PEs narrows the mode, and each arm runs under its share."""

import contextlib
from collections.abc import Iterator, Sequence

from machines.illiac4.hardware.front_end import Request
from machines.illiac4.hardware.quadrant import PES
from machines.illiac4.languages.glypnir.emitter import ALL, MODE
from machines.illiac4.languages.glypnir.expressions.base import INDEX_SIGN_BIT, LARGEST_INDEX, counted_in_cu
from machines.illiac4.languages.glypnir.expressions.in_pes import Expressions
from machines.illiac4.languages.glypnir.tree import (
    BOOLEAN,
    INTEGER,
    REAL,
    Expression,
    Item,
    Program,
    Statement,
    Subroutine,
    Variable,
)
from machines.illiac4.languages.glypnir.usage import Usage
from museum.toolchain.cursors import Token

_START = "_START"
_PLOTS = {"PLOT": "PLOTPOINTS", "PLOTLINE": "PLOTLINE", "CIRCLES": "PLOTCIRCLES"}
_MESHES = {"MESH": "SHOWMESH", "SKEWEDMESH": "SHOWSKEWED"}
_OUTPUT_MACROS = {
    Request.REALS: "PRINTREALS",
    Request.INTEGERS: "PRINTINTEGERS",
    Request.CU_INTEGERS: "PRINTINDEXES",
    Request.COORDINATES: "COORDINATES",
}


class Generator(Expressions):
    def program(self, program: Program) -> list[tuple[str, Token]]:
        """Lines of ASK, each with the token that it was made for."""
        self.usage = Usage(program)
        if self.checks.guards:
            self.routed = self.usage.routed
            self.mode_may_be_empty = program.sets_mode
        for subroutine in program.subroutines:
            self.name(subroutine)
        for variable in program.variables:
            self.declare(variable)
        for subroutine in program.subroutines:
            self._subroutine(subroutine)
        self.origin = program.body.token
        self.label(_START)
        self.emit("LIT(0) =-1", f"STL(0) {ALL}", f"STL(0) {MODE}")
        self.mode = MODE if program.sets_mode else ALL
        with self.scoped(program.body.scope):
            for statement in program.body.statements:  # memory is clear when the outermost block begins
                self.statement(statement)
        self.at(program.end)
        self.emit("HALT")
        return self.cards(_START)

    def _subroutine(self, subroutine: Subroutine) -> None:
        """It is entered with the link in ACAR0."""
        assert subroutine.body
        self.at(subroutine.token)
        self.label(self.names[subroutine])
        with self.scoped(subroutine.scope), self.kept() as link:
            marks = self.marks[subroutine.scope]
            marks.link, marks.linked = link, self.mark()
            if subroutine.result:
                self._start_at_zero([subroutine.result], subroutine.token, subroutine.body)
            self.statement(subroutine.body)
            self.load(3, link)
            self.emit("RETURN")
        self.forget_temporaries()

    def statement(self, statement: Statement) -> None:
        kind, expressions = statement.kind, statement.expressions
        if kind != "BEGIN":
            self.at(statement.token)
        match kind:
            case "BEGIN":
                self._block(statement)
            case "ASSIGN":
                self._assign(*expressions)
            case "MODE":
                self.pattern(expressions[0], ALL)
                self.store(0, MODE)
            case "CALL":
                self.call(expressions[0], self.mode)
            case "IF" if not expressions[0].per_pe:
                self._branch(statement)
            case "IF" | "FOR ALL":
                self._share(statement)
            case "WHILE":
                self._while(statement)
            case "THRU":
                self._thru(statement)
            case "LOOP":
                self._loop(statement)
            case "PRINT" | "WRITE":
                self._print(statement)
            case "CODE":
                self._code(str(statement.items[0].what))
            case "READ" | "MESH" | "SKEWEDMESH":
                self._whole_vector(statement)
            case _:
                self._plot(statement)

    def _body(self, statement: Statement, arm: int = 0) -> None:
        self.statement(statement.statements[arm])
        self.origin = statement.token

    def _code(self, string: str) -> None:
        self.enable(self.mode)
        text, _, _comment = string[1:-1].partition("%")
        self.emit(text)
        self.enabled = None

    # Blocks and assignments

    def _block(self, block: Statement) -> None:
        with self.scoped(block.scope):
            self._start_at_zero(block.variables, block.token, block)
            for statement in block.statements:
                self.statement(statement)

    def _start_at_zero(self, variables: Sequence[Variable], owner: Token, body: Statement) -> None:
        """Storage is fixed, so without this a variable would begin with what it held the last time."""
        if self.checks.guards and variables:
            for variable in self.usage.to_be_cleared(variables, owner, body):
                self.at(variable.token)
                self._clear(variable)

    def _clear(self, variable: Variable) -> None:
        name = self.names[variable]
        if variable.in_rows:
            self.enable(ALL)
            self.emit("CLRA")
        else:
            self.emit("CLC(1)")
        if variable.length:
            again = self.new_label()
            first = "0" if variable.in_rows else name
            self.emit(f"LIT(0) 1,{first}+{variable.length - 1},{first}")
            self.label(again, same_mode=True)
            self.emit(f"STA {name}(0)" if variable.in_rows else "STORE(0) $C1", f"TXLTM(0) ,{again}")
        elif variable.in_rows:
            self.emit(f"STA {name}")
        else:
            self.store(1, name)

    def _assign(self, target: Expression, value: Expression) -> None:
        assert target.variable
        if target.type == BOOLEAN:
            self._assign_pattern(target.variable, value)
        elif target.per_pe:
            self._assign_in_pes(target, value)
        else:
            self._assign_in_cu(target, self.names[target.variable], value)

    def _assign_pattern(self, variable: Variable, value: Expression) -> None:
        """The bits of disabled PEs are kept."""
        self.pattern(value, self.mode)
        if variable.per_pe and self.mode != ALL:
            self.load(1, self.names[variable])
            self.emit("CEXOR(0) $C1")
            self.emit(f"CAND(0) {self.local(self.mode)}", "CEXOR(0) $C1")
        self.store(0, self.names[variable])

    def _assign_in_pes(self, target: Expression, value: Expression) -> None:
        self.in_pes(value, self.mode)
        if all(map(counted_in_cu, target.operands)):
            self.emit(f"STA {self.operand(target, self.mode)}")
            return
        with self.temporary(in_memory=True) as row:  # the subscript needs RGA
            self.emit(f"STA {row}")
            place = self.operand(target, self.mode)
            self.enable(self.mode)
            self.emit(f"LDA {row}", f"STA {place}")

    def _assign_in_cu(self, target: Expression, name: str, value: Expression) -> None:
        self.in_cu(value)
        if not target.operands:
            self.store(0, name)
            return
        with self.kept() as word:
            self.address_in_cu(target)
            self.emit(f"STORE(0) {self.local(word)}")

    # Choices

    def _narrow(self, condition: Expression) -> None:
        """The new mode is left in ACAR0 too."""
        self.pattern(condition, MODE)
        self.emit(f"CAND(0) {MODE}")
        self.store(0, MODE)

    def _share(self, statement: Statement) -> None:
        """IF on a PE condition, and FOR ALL."""
        with self.own_mode() as outer:
            self._narrow(statement.expressions[0])
            if len(statement.statements) == 1:
                with self.unless_no_pe():
                    self._body(statement)
                return
            self.emit(f"CEXOR(0) {self.local(outer)}")
            with self.kept() as others:
                with self.unless_no_pe(MODE):
                    self._body(statement)
                self.load(0, others)
                self.store(0, MODE)
            with self.unless_no_pe():
                self._body(statement, arm=1)

    def _branch(self, statement: Statement) -> None:
        """IF on a condition that is one value."""
        otherwise, done = self.new_label(), self.new_label()
        self.branch_unless(statement.expressions[0], otherwise)
        self._body(statement)
        if len(statement.statements) == 1:
            self.label(otherwise)
            return
        self.emit(f"JUMP {done}")
        self.label(otherwise)
        self._body(statement, arm=1)
        self.label(done)

    # Loops

    @contextlib.contextmanager
    def _repeated(self) -> Iterator[str]:
        """It gives the label that leaves the loop."""
        again, done = self.new_label(), self.new_label()
        self.label(again)
        yield done
        self.emit(f"JUMP {again}")
        self.label(done)

    def _while(self, statement: Statement) -> None:
        condition = statement.expressions[0]
        if condition.per_pe:
            with self.own_mode(), self._repeated() as done:
                self._narrow(condition)
                self.jump_unless("ZERF(0) ,", done)
                self._body(statement)
        else:
            with self._repeated() as done:
                self.branch_unless(condition, done)
                self._body(statement)

    def _thru(self, statement: Statement) -> None:
        self.in_cu(statement.expressions[0])
        with self.kept() as left, self._repeated() as done:
            self.load(0, left)
            self.emit("ALIT(0) =-1")
            self.jump_unless(f"CTSBF(0) {INDEX_SIGN_BIT},", done)
            self.store(0, left)
            self._body(statement)

    def _loop(self, statement: Statement) -> None:
        counter, first, step, last = statement.expressions
        assert counter.variable
        name = self.names[counter.variable]
        with self.temporary() as limit, self.temporary() as stride:
            for value, word in ((last, limit), (step, stride), (first, name)):
                self.in_cu(value)
                self.store(0, word)
            with self._repeated() as done:
                self.load(0, name)
                self._leave_past_limit(step, stride, self.local(limit), done)
                self._body(statement)
                self.load(0, name)
                self.add_in_cu("+", self.local(stride), checked=self.checks.bounds and _may_wrap(step, last))
                self.store(0, name)

    def _leave_past_limit(self, step: Expression, stride: str, limit: str, done: str) -> None:
        """The counter is in ACAR0. Which way is past depends on the sign of the step."""
        not_above, not_below = f"GRTRF(0) {limit},", f"LESSF(0) {limit},"
        if step.is_constant:
            self.jump_unless(not_above if step.value > 0 else not_below, done)
            return
        downward, within = self.new_label(), self.new_label()
        self.load(1, stride)
        self.emit(f"CTSBT(1) {INDEX_SIGN_BIT},{downward}", not_above + within, f"JUMP {done}")
        self.label(downward)
        self.jump_unless(not_below, done)
        self.label(within)

    # Input and output

    def _whole_vector(self, statement: Statement) -> None:
        vector = statement.items[0].what
        assert isinstance(vector, Variable)
        if statement.kind == "READ":
            self.emit(f"READREALS {self.names[vector]},{_words(vector)}")
        else:
            self.emit(f"{_MESHES[statement.kind]} {self.names[vector]},{vector.length}")

    def _plot(self, statement: Statement) -> None:
        per_pe = any(coordinate.per_pe for coordinate in statement.expressions)
        for coordinate in statement.expressions:
            self._send(Request.COORDINATES, 0, coordinate, per_pe)
        self.emit(f"{_PLOTS[statement.kind]} {statement.items[0].what}")

    def _print(self, statement: Statement) -> None:
        for item in statement.items:
            self._print_item(item)
        if statement.kind == "PRINT":
            self.emit("NEWLINE")

    def _print_item(self, item: Item) -> None:
        what = item.what
        if isinstance(what, str):
            self.emit(f"PRINTTEXT {what}")
        elif isinstance(what, Variable):
            integers = Request.INTEGERS if what.per_pe else Request.CU_INTEGERS
            self._request(Request.REALS if what.type == REAL else integers, item.digits, _words(what), self.names[what])
        elif what.type != BOOLEAN:
            self._send(Request.INTEGERS if what.type == INTEGER else Request.REALS, item.digits, what, what.per_pe)
        elif what.per_pe:
            self.pattern(what, self.mode)
            self.emit(f"CAND(0) {self.local(self.mode)}")
            with self.temporary(in_memory=True) as row:
                self.store(0, row)
                self.emit(f"PRINTBITS {row},1")
        else:
            arms = (Statement("WRITE", self.origin, items=(Item(text),)) for text in ('"TRUE"', '"FALSE"'))
            self._branch(Statement("IF", self.origin, (what,), tuple(arms)))

    def _send(self, request: Request, digits: int, value: Expression, per_pe: bool) -> None:
        """Give the front end one value, or those of the enabled PEs."""
        self.in_pes(value, self.mode if per_pe else ALL)
        with self.temporary(in_memory=True) as row:
            self.emit(f"STA {row}")
            self._request(request, digits, 0 if per_pe else 1, row)

    def _request(self, request: Request, digits: int, count: int, place: str) -> None:
        if digits:
            self.emit(f"REQUEST {request.value},{digits},{count},{place}")
        else:
            self.emit(f"{_OUTPUT_MACROS[request]} {place},{count}")


def _may_wrap(step: Expression, last: Expression) -> bool:
    """Whether a loop's counter could wrap round and the loop still end. With a step of 1 it would never end."""
    if not step.is_constant:
        return True
    if last.is_constant:
        return abs(int(last.value + step.value)) > LARGEST_INDEX
    return step.value not in (1, -1)


def _words(vector: Variable) -> int:
    return (vector.length or 1) * (PES if vector.per_pe else 1)
