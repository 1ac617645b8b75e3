"""Compiles 1620 FORTRAN as IBM's compiler did, a statement at a time: branches go through the symbol table."""

import itertools
from typing import NamedTuple

from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.cpu import MODULE_DIGITS
from machines.ibm1620.languages.fortran import format_items, library, parser
from machines.ibm1620.languages.fortran.code import Code, Operand
from machines.ibm1620.languages.fortran.errors import FLOATING_INDEX
from machines.ibm1620.languages.fortran.expressions import ExpressionCompiler, is_fixed, is_simple
from machines.ibm1620.languages.fortran.parser import SenseSwitchIf, Transfer
from machines.ibm1620.languages.fortran.program import Piece, Program
from machines.ibm1620.languages.fortran.symbol_table import SymbolTable
from machines.ibm1620.languages.fortran.tables import (
    LARGEST_FIXED,
    PAUSE_HALT,
    Concern,
    is_fixed_name,
)
from machines.ibm1620.languages.sps.passes import LARGEST_CORE
from museum.model import File, SourceError
from museum.toolchain import Diagnostics, SourceLine
from museum.toolchain.fortran import check_flow, syntax

_READING = 100  # added to a device's number


class _Loop(NamedTuple):
    statement: syntax.Do
    body: int


def compile_program(file: File, core: int, guarded: bool, looking_ahead: bool = True) -> Program:
    """Without `looking_ahead`, the code is just what the compiler deck makes, which sees one card at a time."""
    diagnostics = Diagnostics()
    statements = parser.parse(file, diagnostics, guarded)
    if not diagnostics.found:
        if not statements:
            raise file.error("This file has no FORTRAN statements.")
        check_flow(statements, diagnostics)
    compiler = _Compiler(core, statements, looking_ahead)
    for statement in statements:
        with diagnostics.recovering(statement.place.line):
            compiler.statement(statement)
    diagnostics.check()
    if not compiler.ended:
        raise statements[-1].place.error("The program needs an END statement after this.")
    return compiler.finish()


class _Compiler:
    def __init__(self, core: int, statements: list[syntax.Statement], looking_ahead: bool) -> None:
        self.core = core
        self.runtime = library.modules()["runtime"]
        self.table, self.code = SymbolTable(core), Code(self.runtime)
        self.expressions = ExpressionCompiler(self.table, self.code)
        self.formats = {each.label: each for each in statements if isinstance(each, syntax.Format)}
        # Looking ahead saves entries for numbers that nothing goes to, and branches to the very next statement.
        if looking_ahead:
            self.jumped_to = {label.number for each in statements for label in each.jumps()}
            self.next_label = {id(each): after.label for each, after in itertools.pairwise(statements)}
        else:
            self.jumped_to = {each.label for each in statements if each.label}
            self.next_label = {}
        self.pieces: list[Piece] = []
        self.loops: list[_Loop] = []
        self.assigned: set[str] = set()
        self.ended = False
        self.falls_through = True  # into what is compiled next
        self.first_overlap: SourceLine | None = None

    def statement(self, statement: syntax.Statement) -> None:
        if self.ended:
            raise statement.place.error("Nothing may follow END. Data cards go in a file of their own.")
        start, line = self.code.here, statement.place.line
        is_executable = not isinstance(statement, syntax.Declaration)
        if is_executable and statement.label in self.jumped_to:
            self.table.define_statement(statement.label or 0, start)
        self._translate(statement)
        if is_executable:
            self.falls_through = not isinstance(statement, syntax.GoTo | syntax.Stop)
        while self.loops and self.loops[-1].statement.last.number == statement.label:
            self._close_loop(self.loops.pop())
        self.pieces.append(Piece(line, start, self.code.digits[start - library.CODE_ORIGIN :], is_executable))
        if self.first_overlap is None and self.code.here > self.table.next:
            self.first_overlap = line

    def _translate(self, statement: syntax.Statement) -> None:
        match statement:
            case syntax.Assignment():
                self._assignment(statement)
            case syntax.GoTo():
                self._branch("B", statement.targets[0])
            case syntax.ComputedGoTo():
                self._computed_go_to(statement)
            case syntax.ArithmeticIf():
                self._arithmetic_if(statement)
            case SenseSwitchIf():
                self._branch(f"BC{statement.switch}", statement.targets[0])
                self._branch_unless_next(statement, statement.targets[1])
            case syntax.Do():
                self._do(statement)
            case syntax.Pause():
                self.code.digits += PAUSE_HALT
            case syntax.Stop():
                self.code.branch("B", self.runtime["STOP"])
            case syntax.End():
                self._end(statement)
            case syntax.Dimension():
                self._dimension(statement)
            case syntax.Format():
                self._format(statement)
            case Transfer():
                self._transfer(statement)

    def finish(self) -> Program:
        end, functions = self.code.here, []
        for function in library.FUNCTIONS:
            if self.expressions.functions_used.intersection(function.names):
                functions.append((function.module, end))
                end += library.modules()[function.module].even_length
        if end > self.table.next:  # one digit is left for the record mark that loading puts after the code
            raise self._overlap(needed=end + 1 + self.table.top - self.table.next)
        warnings = [
            f"{place.line.file}:{place.line.number}: {name} is never given a value, and the 1620 does not clear core."
            for name, place in self.expressions.first_read.items()
            if name not in self.assigned
        ]
        return Program(self.pieces, self.table, functions, self.code.here, tuple(self.code.watches), warnings)

    def _overlap(self, needed: int) -> SourceError:
        modules = (needed + MODULE_DIGITS - 1) // MODULE_DIGITS
        if needed <= LARGEST_CORE:
            way_out = f"Set core={modules * MODULE_DIGITS} for more, or make"
        else:
            way_out = "No 1620 has so much: make"
        message = (
            f"OVERLAP. Program and data need {needed:,} digits, {needed - self.core:,} more than there are. "
            f"{way_out} the arrays smaller or divide the program."
        )
        return (self.first_overlap or self.pieces[-1].line).error(message)

    # Parts of statements

    def _branch(self, mnemonic: str, target: syntax.Label) -> None:
        self.code.branch(mnemonic, -self.table.statement(target.number).address)

    def _branch_unless_next(self, statement: syntax.Statement, target: syntax.Label) -> None:
        ends_loop = any(loop.statement.last.number == statement.label for loop in self.loops)
        if self.next_label.get(id(statement)) != target.number or ends_loop:
            self._branch("B", target)

    def _target(self, reference: syntax.Reference) -> Operand:
        self.assigned.add(reference.name)
        return self.expressions.operand(reference, reading=False)

    def _fixed_operand(self, expression: syntax.Expression, what: str) -> Operand:
        message = f"{what} must be a fixed-point variable, or a constant without a sign."
        is_variable = isinstance(expression, syntax.Reference) and not expression.arguments
        if not is_variable and not isinstance(expression, syntax.Number):
            raise expression.place.error(message)
        if not is_fixed(expression):
            raise expression.place.error(message, FLOATING_INDEX)
        return self.expressions.operand(expression)

    # Statements

    def _assignment(self, statement: syntax.Assignment) -> None:
        code, value, fixed = self.code, statement.value, is_fixed_name(statement.target.name)
        if fixed and is_fixed(value) and is_simple(value) and not statement.target.arguments:
            source = self.expressions.operand(value)
            code.emit(ops.TF, self._target(statement.target).field, code.reading(source))
            return
        self.expressions.evaluate(value)
        if fixed != is_fixed(value):
            code.call("FIX" if fixed else "FLOAT")
        code.store(self._target(statement.target), fixed)

    def _computed_go_to(self, statement: syntax.ComputedGoTo) -> None:
        index = self.code.reading(self._fixed_operand(statement.index, "The index of a computed GO TO"))
        self.code.watch(Concern.GO_TO_INDEX, index, low=1, high=len(statement.targets))
        for number, target in enumerate(statement.targets, 1):
            self.code.emit(ops.CM, index, number, q_digits=2)
            self._branch("BE", target)

    def _arithmetic_if(self, statement: syntax.ArithmeticIf) -> None:
        value, targets = statement.value, statement.targets
        if is_fixed(value) and is_simple(value):
            tested = self.code.reading(self.expressions.operand(value))
        else:
            self.expressions.evaluate(value)
            tested = self.runtime["AE" if is_fixed(value) else "AM"]
        self.code.emit(ops.CM, tested, 0, q_digits=2)

        # The commonest target needs no test. Among equals, the next statement needs no branch either.
        numbers, following = [target.number for target in targets], self.next_label.get(id(statement))
        otherwise = max(targets, key=lambda target: (numbers.count(target.number), target.number == following))
        for mnemonic, target in zip(("BL", "BZ", "BH"), targets, strict=True):
            if target.number != otherwise.number:
                self._branch(mnemonic, target)
        self._branch_unless_next(statement, otherwise)

    def _do(self, loop: syntax.Do) -> None:
        code, what = self.code, "Each part of a DO"
        self.assigned.add(loop.variable.name)
        variable = self._fixed_operand(loop.variable, what)
        first = self._fixed_operand(loop.first_value, what)
        self._fixed_operand(loop.last_value, what)
        if isinstance(loop.step, syntax.Number) and not loop.step.value:
            raise loop.step.place.error("The step of a DO cannot be zero.")
        step = self._fixed_operand(loop.step, what) if loop.step else None
        if step and not step.is_constant:
            code.watch(Concern.DO_STEP, code.reading(step), low=1, high=LARGEST_FIXED)
        code.emit(ops.TF, variable.address, code.reading(first))
        self.loops.append(_Loop(loop, code.here))

    def _close_loop(self, loop: _Loop) -> None:
        """The test is at the bottom, so the body runs at least once."""
        code, do, operand = self.code, loop.statement, self.expressions.operand
        variable = operand(do.variable).address
        if do.step:
            code.emit(ops.A, variable, operand(do.step).address)
        else:
            code.emit(ops.AM, variable, 1, q_digits=2)
        might_wrap = _at_most(do.last_value) + _at_most(do.step) > LARGEST_FIXED  # and so never pass the limit
        if_wrapped = code.branch("BV") if might_wrap else None
        code.emit(ops.C, variable, code.reading(operand(do.last_value)))
        code.branch("BNH", loop.body)
        if if_wrapped:
            code.point_here(if_wrapped)
        self.falls_through = True

    def _end(self, statement: syntax.End) -> None:
        self.ended = True
        if self.falls_through or statement.label in self.jumped_to:
            self.code.branch("B", self.runtime["END"])

    def _dimension(self, statement: syntax.Dimension) -> None:
        for array in statement.arrays:
            if array.name in self.table.entries:
                message = f"{array.name} is already in use; its DIMENSION must come first."
                raise array.place.error(message, parser.BAD_DIMENSION)
            sizes = array.arguments or []
            dimensions = tuple(int(size.value) for size in sizes if isinstance(size, syntax.Number) and is_fixed(size))
            if len(sizes) > 2 or len(dimensions) < len(sizes) or 0 in dimensions:
                message = "An array has one or two dimensions, each a whole number above zero."
                raise array.place.error(message, parser.BAD_DIMENSION)
            self.table.array(array.name, dimensions)

    def _format(self, statement: syntax.Format) -> None:
        """It lies among the instructions, with a branch round it if need be."""
        code, digits = self.code, format_items.encode(statement, self.runtime)
        round_it = code.branch("B") if self.falls_through else None
        self.table.define_statement(statement.label or 0, code.here - 1)
        code.digits += digits + [0] * (len(digits) % 2)
        if round_it:
            code.point_here(round_it)

    def _transfer(self, statement: Transfer) -> None:
        code = self.code
        if layout := self.formats.get(statement.format.number):
            format_items.check_use(statement, layout)
        device = statement.device + (_READING if statement.reads else 0)
        code.emit(ops.TFM, self.runtime["DEVICE"], device, q_digits=3)
        code.call("IO", Operand(self.table.statement(statement.format.number).address, computed=True))
        for item in statement.items:
            fixed = is_fixed_name(item.name)
            if statement.reads:
                code.call("GETFIX" if fixed else "GETFLO")
                code.store(self._target(item), fixed)
            else:
                code.call("PUTFIX" if fixed else "PUTFLO", self.expressions.operand(item))
        code.call("IOEND")


def _at_most(part: syntax.Expression | None) -> int:
    """The largest that a part of a DO can be. A step that is left out is 1."""
    if part is None:
        return 1
    return int(part.value) if isinstance(part, syntax.Number) else LARGEST_FIXED
