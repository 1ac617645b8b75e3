"""Python's operators and built-in functions on numbers, as LLVM's instructions."""

import ast
import functools
import operator
from collections.abc import Callable

from museum.model.fastcore.compiler.code import Routine
from museum.model.fastcore.compiler.values import REAL, WHOLE, Array, Tuple, Unsupported, Value, real, whole
from museum.model.fastcore.core import bits_of_float, float_of_bits, load64, rarely

_ON_WHOLES = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
# These are worked out at once if both operands are known, so that `(1 << 64) - 1` and `2**36` are exact.
ON_CONSTANTS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.LShift: operator.lshift, ast.Pow: operator.pow}
_ON_REALS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_RELATIONS = {  # for whole numbers, and for floats
    ast.Eq: ("eq", "oeq"),
    ast.NotEq: ("ne", "une"),
    ast.Lt: ("slt", "olt"),
    ast.LtE: ("sle", "ole"),
    ast.Gt: ("sgt", "ogt"),
    ast.GtE: ("sge", "oge"),
}
DECLARATIONS = ("declare i64 @llvm.ctlz.i64(i64, i1)", "declare double @llvm.fabs.f64(double)")


def binary(code: Routine, operator: type[ast.operator], left: Value, right: Value) -> Value:
    if left.type == right.type == WHOLE:
        if operator in _ON_WHOLES:
            return code.value(WHOLE, f"{_ON_WHOLES[operator]} {left}, {right.text}")
        if operator in (ast.FloorDiv, ast.Mod):
            quotient, remainder = _divide(code, left, right)
            return quotient if operator is ast.FloorDiv else remainder
    if operator not in _ON_REALS:
        raise Unsupported(f"there is no {operator.__name__} of {left.type.words} and {right.type.words}")
    return code.value(REAL, f"{_ON_REALS[operator]} {code.as_real(left)}, {code.as_real(right).text}")


def _divide(code: Routine, dividend: Value, divisor: Value) -> tuple[Value, Value]:
    """The host's division cuts towards zero, and Python's rounds down. To divide by zero gives zeros."""
    if divisor.is_constant and int(divisor.text) > 0 and int(divisor.text).bit_count() == 1:
        low_bits = int(divisor.text) - 1
        shifted = binary(code, ast.RShift, dividend, whole(low_bits.bit_length()))
        return shifted, binary(code, ast.BitAnd, dividend, whole(low_bits))
    # The divisors 0 and -1 can trap on the host. Instead the dividend is multiplied by them, and divided by 1.
    can_trap = code.compute(f"icmp ule {binary(code, ast.Add, divisor, whole(1))}, 1")
    dividend = code.choose(can_trap, binary(code, ast.Mult, dividend, divisor), dividend)
    divisor = code.choose(can_trap, whole(1), divisor)
    quotient = code.value(WHOLE, f"sdiv {dividend}, {divisor.text}")
    remainder = code.value(WHOLE, f"srem {dividend}, {divisor.text}")
    signs_differ = compare(code, ast.Lt, binary(code, ast.BitXor, remainder, divisor), whole(0))
    is_too_high = code.compute(f"and i1 {signs_differ}, {code.truth_of(remainder)}")
    return (
        binary(code, ast.Sub, quotient, code.from_truth(is_too_high)),
        binary(code, ast.Add, remainder, code.choose(is_too_high, divisor, whole(0))),
    )


def unary(code: Routine, operator: type[ast.unaryop], operand: Value) -> Value:
    if operator is ast.Invert:
        return binary(code, ast.BitXor, operand, whole(-1))
    if operator is ast.USub:
        return binary(code, ast.Sub, real(-0.0) if operand.type == REAL else whole(0), operand)
    if operator is ast.Not:
        return code.from_truth(compare(code, ast.Eq, operand, whole(0)))
    return operand


def compare(code: Routine, relation: type[ast.cmpop], left: Value, right: Value) -> str:
    """Gives a truth."""
    if relation not in _RELATIONS:
        raise Unsupported(f"numbers cannot be compared by {relation.__name__}")
    for_wholes, for_reals = _RELATIONS[relation]
    if left.type == right.type == WHOLE:
        return code.compute(f"icmp {for_wholes} {left}, {right.text}")
    return code.compute(f"fcmp {for_reals} {code.as_real(left)}, {code.as_real(right).text}")


def _extreme(relation: type[ast.cmpop], code: Routine, first: Value, second: Value, *others: Value) -> Value:
    best = first
    for other in (second, *others):
        best = code.choose(compare(code, relation, other, best), code.expect(other, best.type), best)
    return best


def _abs(code: Routine, number: Value) -> Value:
    if number.type == REAL:
        return code.value(REAL, f"call double @llvm.fabs.f64({number})")
    return code.choose(compare(code, ast.Lt, number, whole(0)), unary(code, ast.USub, number), number)


def _int(code: Routine, number: Value) -> Value:
    return code.value(WHOLE, f"fptosi {number} to i64") if number.type == REAL else code.expect(number, WHOLE)


def _bool(code: Routine, number: Value) -> Value:
    return code.from_truth(code.truth_of(number))


def _divmod(code: Routine, dividend: Value, divisor: Value) -> Value:
    return code.pack(_divide(code, code.expect(dividend, WHOLE), code.expect(divisor, WHOLE)))


def _bit_length(code: Routine, number: Value) -> Value:
    size = _abs(code, code.expect(number, WHOLE))
    leading_zeros = code.value(WHOLE, f"call i64 @llvm.ctlz.i64({size}, i1 false)")
    return binary(code, ast.Sub, whole(64), leading_zeros)


def length(code: Routine, sequence: Value) -> Value:
    if isinstance(sequence.type, Array):
        return whole(sequence.type.length)
    if isinstance(sequence.type, Tuple):
        return whole(len(sequence.type.items))
    raise Unsupported(f"an array or a tuple is needed, and this is {sequence.type.words}")


def _load64(code: Routine, cells: Value, index: Value) -> Value:
    if not (isinstance(cells.type, Array) and cells.type.cell.llvm == "i8"):
        raise Unsupported("load64 takes an array of bytes")
    address = code.compute(f"getelementptr inbounds i8, {cells}, {code.expect(index, WHOLE)}")
    return code.value(WHOLE, f"load i64, ptr {address}, align 1")


def _bits_of_float(code: Routine, number: Value) -> Value:
    return code.value(WHOLE, f"bitcast {code.as_real(number)} to i64")


def _float_of_bits(code: Routine, bits: Value) -> Value:
    return code.value(REAL, f"bitcast {code.expect(bits, WHOLE)} to double")


BUILT_INS: dict[object, Callable[..., Value]] = {
    abs: _abs,
    bits_of_float: _bits_of_float,
    bool: _bool,
    divmod: _divmod,
    float: Routine.as_real,
    float_of_bits: _float_of_bits,
    int: _int,
    int.bit_length: _bit_length,
    len: length,
    load64: _load64,
    max: functools.partial(_extreme, ast.Gt),
    min: functools.partial(_extreme, ast.Lt),
    rarely: _bool,
}
