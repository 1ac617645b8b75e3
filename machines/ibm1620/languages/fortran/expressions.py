"""Compiles expressions into a chain of calls on the accumulator."""

from typing import NamedTuple

from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.cpu import PRODUCT_UNITS
from machines.ibm1620.languages.fortran import symbol_table
from machines.ibm1620.languages.fortran.code import Code, Operand
from machines.ibm1620.languages.fortran.errors import BAD_SUBSCRIPTS, FLOATING_INDEX, MIXED_MODE
from machines.ibm1620.languages.fortran.library import CODE_ORIGIN, FUNCTION_NAMES
from machines.ibm1620.languages.fortran.symbol_table import Entry, SymbolTable
from machines.ibm1620.languages.fortran.tables import ENTRY_DIGITS, LARGEST_FIXED, Concern, is_fixed_name
from machines.ibm1620.languages.sps.digits import LARGEST_ADDRESS
from museum.model import suggestion
from museum.toolchain.fortran import Place
from museum.toolchain.fortran.syntax import Binary, Expression, Number, Reference, Unary

_ROUTINES = {"+": "ADD", "-": "SUB", "*": "MUL", "/": "DIV"}
_SUBSCRIPT_FORMS = "A subscript is fixed, and is written like 3, I, I+3 or I-3."


class _Index(NamedTuple):
    """The variable of a subscript."""

    operand: Operand
    stride: int  # in elements
    low: int  # the values that keep it inside the array
    high: int


def is_fixed(expression: Expression) -> bool:
    """The expression's mode, which must be the same throughout."""
    match expression:
        case Number():
            return expression.type == "integer"
        case Reference():
            return is_fixed_name(expression.name) and expression.name not in FUNCTION_NAMES
        case Unary():
            return is_fixed(expression.operand)
    assert isinstance(expression, Binary)
    left, right = is_fixed(expression.left), is_fixed(expression.right)
    if expression.operator == "**" and left:
        raise expression.place.error("A fixed-point number cannot be raised to a power.", MIXED_MODE)
    if expression.operator != "**" and left != right:
        advice = "Write 2. for a floating 2; names that begin with I to N are fixed."
        raise expression.place.error(f"Mixed mode: fixed and floating numbers meet here. {advice}", MIXED_MODE)
    return left


def is_simple(expression: Expression) -> bool:
    """Whether it can be addressed without using the accumulator."""
    if isinstance(expression, Reference):
        return expression.name not in FUNCTION_NAMES
    return isinstance(expression, Number)


def _fixed_value(number: Number) -> int:
    if number.value > LARGEST_FIXED:
        raise number.place.error("A fixed-point number has at most four digits; a point would make it floating.")
    return int(number.value)


def _subscript(subscript: Expression) -> tuple[Reference | None, int]:
    """subscript = constant | variable [("+" | "-") constant]"""
    variable: Reference | None
    constant: Number | None
    match subscript:
        case Number():
            variable, constant, sign = None, subscript, 1
        case Reference(arguments=None):
            variable, constant, sign = subscript, None, 1
        case Binary(operator="+" | "-", left=Reference(arguments=None) as variable, right=Number() as constant):
            sign = 1 if subscript.operator == "+" else -1
        case _:
            raise subscript.place.error(_SUBSCRIPT_FORMS)
    if not all(is_fixed(part) for part in (variable, constant) if part):
        raise subscript.place.error(_SUBSCRIPT_FORMS, FLOATING_INDEX)
    return variable, sign * _fixed_value(constant) if constant else 0


class ExpressionCompiler:
    def __init__(self, table: SymbolTable, code: Code) -> None:
        self.table, self.code, self.runtime = table, code, code.runtime
        self.functions_used: set[str] = set()
        self.first_read: dict[str, Place] = {}
        self._temporaries = 0

    def evaluate(self, expression: Expression) -> None:
        """Leave the value in the accumulator."""
        fixed = is_fixed(expression)
        match expression:
            case Number() | Reference() if is_simple(expression):
                self.code.load(self.operand(expression), fixed)
            case Reference():
                self._function(expression)
            case Unary() if fixed:
                self.evaluate(expression.operand)
                self.code.call("IMUL", Operand(self.runtime["MINUS1"]))
            case Unary():
                self.evaluate(expression.operand)
                self.code.call("FNEG")
            case Binary(operator="**"):
                self._power(expression)
            case Binary(operator=operator, left=left, right=right):
                if operator in "+*" and is_simple(left) and not is_simple(right):
                    left, right = right, left
                routine = ("I" if fixed else "F") + _ROUTINES[operator]
                self.code.call(routine, self._left_then_right(left, right))

    def _function(self, call: Reference) -> None:
        if not call.arguments or len(call.arguments) != 1:
            raise call.place.error(f"{call.name} is a function, and takes one argument in brackets.")
        (argument,) = call.arguments
        if is_fixed(argument):
            raise argument.place.error(f"The argument of {call.name} must be floating.", MIXED_MODE)
        self.evaluate(argument)
        self._call_function(call.name)

    def _call_function(self, name: str) -> None:
        """Through the function's entry in the symbol table, which is filled in when the function is loaded."""
        self.functions_used.add(name.removesuffix("F"))
        self.code.call_with_link(-self.table.entries[name].address)

    def _left_then_right(self, left: Expression, right: Expression) -> Operand:
        """Leave `left` in the accumulator, and give where `right` is."""
        if is_simple(right):
            self.evaluate(left)
            return self.operand(right)
        self.evaluate(right)
        self._temporaries += 1
        try:
            held = Operand(self.table.temporary(self._temporaries).address)
            self.code.store(held, is_fixed(right))
            self.evaluate(left)
        finally:
            self._temporaries -= 1
        return held

    def _power(self, power: Binary) -> None:
        base, exponent, code = power.left, power.right, self.code
        if isinstance(exponent, Number) and is_fixed(exponent) and exponent.value in (2, 3):
            self.evaluate(base)
            factor = Operand(self.runtime["BASE"])
            code.store(factor, fixed=False)
            for _ in range(int(exponent.value) - 1):
                code.call("FMUL", factor)
            return
        operand = self._left_then_right(base, exponent)
        if is_fixed(exponent):
            code.emit(ops.TF, self.runtime["COUNT"], code.reading(operand))
            code.call_with_link(self.runtime["FPOWER"])
            return
        code.watch(Concern.POWER_OF_ZERO, operand.field)
        code.emit(ops.CM, self.runtime["AM"], 0, q_digits=2)
        if_zero = code.branch("BZ")
        self._call_function("LOG")
        code.call("FMUL", operand)
        self._call_function("EXP")
        code.point_here(if_zero)

    def operand(self, expression: Expression, reading: bool = True) -> Operand:
        """A constant, variable or array element. An element's address lasts until the next one is computed."""
        if isinstance(expression, Number):
            return Operand(self._constant(expression).address, is_constant=True)
        assert isinstance(expression, Reference)
        name, place, subscripts = expression.name, expression.place, expression.arguments or []
        if name in FUNCTION_NAMES:
            raise place.error(f"{name} is a function, and cannot be used as a variable.")
        known = self.table.entries.get(name)
        if subscripts and not (known and known.dimensions):
            hint = suggestion(name, FUNCTION_NAMES[::2])
            message = f"{name} is not a function, and no DIMENSION before this makes it an array.{hint}"
            raise place.error(message, BAD_SUBSCRIPTS)
        entry = self.table.variable(name)
        if len(subscripts) != len(entry.dimensions):
            needed = "one subscript" if len(entry.dimensions) == 1 else "two subscripts"
            raise place.error(f"{name} is an array, and needs {needed}.", BAD_SUBSCRIPTS)
        if reading:
            self.first_read.setdefault(name, place)
        return self._element(entry, subscripts) if subscripts else Operand(entry.address)

    def _constant(self, number: Number) -> Entry:
        if is_fixed(number):
            return self.table.fixed_constant(_fixed_value(number))
        digits = symbol_table.floating(number.value)
        if digits is None or number.type == "double":
            limits = "A floating constant lies between 1.E-100 and .99999999E99, with E for its exponent."
            raise number.place.error(limits)
        return self.table.floating_constant(digits, f"{float(number.value):#.8g}")

    def _element(self, array: Entry, subscripts: list[Expression]) -> Operand:
        """The constants of the subscripts move the array's address now, and their variables at run time."""
        address, indexes = array.address, []
        strides = (1, array.dimensions[0])
        for subscript, size, stride in zip(subscripts, array.dimensions, strides, strict=False):
            variable, constant = _subscript(subscript)
            if variable is not None:
                indexes.append(_Index(self.operand(variable), stride, low=1 - constant, high=size - constant))
            elif not 1 <= constant <= size:
                raise subscript.place.error(f"This subscript is outside {array.text}, which runs from 1 to {size}.")
            address -= ENTRY_DIGITS * stride * (constant - 1)
        if not indexes:
            return Operand(address)
        reach = sum(index.stride * max(abs(index.low), abs(index.high)) for index in indexes)
        array_fits = array.address - array.further_digits > CODE_ORIGIN  # or else OVERLAP is the thing to say
        if array_fits and not (reach <= LARGEST_FIXED and 0 <= address <= LARGEST_ADDRESS):
            raise subscripts[0].place.error("The constant in this subscript is too large. Add it beforehand.")
        return self._indexed(array, address, indexes)

    def _indexed(self, array: Entry, address: int, indexes: list[_Index]) -> Operand:
        """`address` is where the element would be if every variable were zero."""
        code, routine = self.code, self.runtime["INDEX"]
        pointer = routine - 1
        for index in indexes:
            code.watch(Concern.SUBSCRIPT, code.reading(index.operand), index.low, index.high, array.text)
        *rows, last = indexes
        if not rows and last.stride == 1:
            code.emit(ops.TFM, pointer, address, q_digits=5)
            code.emit(ops.S, pointer - 1, last.operand.address)  # from the tens digit, since an element has ten
        else:
            code.emit(ops.MM, last.operand.address, last.stride, q_digits=4)
            for row in rows:
                code.emit(ops.A, PRODUCT_UNITS, row.operand.address)
            code.emit(ops.BTM, routine, address, q_digits=5)
        return Operand(pointer, computed=True)
