"""What .IF and .IFN can ask of a name or an expression."""

import re
from typing import TYPE_CHECKING

from machines.dec10.formats.values import HIGH, LOW, Address, Halves, Polish, Value
from machines.dec10.languages.macro.macros import Macro
from machines.dec10.languages.macro.scanner import SYMBOL, Stretch, significant
from machines.dec10.languages.macro.symbols import Opcode

if TYPE_CHECKING:
    from machines.dec10.languages.macro.assembler import Assembler

_ATTRIBUTES = (
    "ABSOLUTE", "ASSIGNMENT", "ENTRY", "EXPRESSION", "EXTERNAL", "GLOBAL", "INTERNAL", "LABEL", "LOCAL", "LRELOCATABLE",
    "MACRO", "NAME", "NEEDED", "NUMERIC", "OPCODE", "OPDEF", "REFERENCED", "RELOCATABLE", "RRELOCATABLE", "SYMBOL",
    "SYNONYM",
)  # fmt: skip
_NUMERAL = re.compile(r"(?<![\w.$%])[0-9]")


def has_attribute(asm: "Assembler") -> bool:
    """(.IF | .IFN) (name | numeral | "<" expression ">") "," attribute, which may be shortened"""
    scanner = asm.scanner
    if name := scanner.match(SYMBOL):
        found = {"NAME", *_of_name(asm, significant(name))}
    elif scanner.peek() == "<":
        found = _of_expression(asm, str(scanner.bracketed("the expression")))
    else:
        found = {"NUMERIC", "REFERENCED", *_of_value(asm.expressions.expression())}
    scanner.expect(",", "',' before the attribute")
    written = significant(scanner.match(SYMBOL) or "?")
    meant = [attribute for attribute in _ATTRIBUTES if attribute.startswith(written)]
    if len(meant) != 1:
        raise scanner.error(f"The attributes are {', '.join(_ATTRIBUTES)}.", len(written))
    return meant[0] in found


def _of_name(asm: "Assembler", name: str) -> set[str]:
    definition, operator = asm.table.symbol(name), asm.table.operator(name)
    found = {"REFERENCED"} if definition or operator or name in asm.table.referenced else set()
    if isinstance(operator, Macro):
        found.add("MACRO")
    elif operator:
        tables = (asm.table.own, *asm.table.searched)
        is_own = isinstance(operator, Opcode) and any(name in each.operators for each in tables)
        found |= {"OPDEF", "ABSOLUTE"} if is_own else set() if definition else {"OPCODE", "SYMBOL", "ABSOLUTE"}
    if name in asm.table.public:
        found |= {"GLOBAL", "INTERNAL", *["ENTRY"] * asm.table.public[name][0]}
    if definition is None:
        return found | ({"NEEDED", "SYMBOL"} if name in asm.table.referenced and not operator else set())
    found |= {"SYMBOL", "LABEL" if definition.label else "ASSIGNMENT", *_of_value(definition.value)}
    return found if "EXTERNAL" in found else found | {"LOCAL"}


def _of_expression(asm: "Assembler", text: str) -> set[str]:
    """One that cannot be worked out is no error here."""
    if SYMBOL.fullmatch(text.strip()) and not isinstance(asm.table.operator(significant(text.strip())), Macro):
        return {"EXPRESSION", "NAME", *_of_name(asm, significant(text.strip()))}
    found = {"EXPRESSION", *["NUMERIC"] * bool(_NUMERAL.search(text))}
    value = asm.trial(Stretch(f"<{text}>", 0, len(text) + 2, asm.scanner.macro or ".IF"))
    return found if value is None else {*found, "REFERENCED", *_of_value(value)}


def _of_value(value: Value) -> set[str]:
    if isinstance(value, int):
        return {"ABSOLUTE"}
    left, right = (value.left, value.right) if isinstance(value, Halves) else (0, value)
    bases = {half.base for half in (left, right) if isinstance(half, Address)}
    if bases - {LOW, HIGH} or isinstance(left, Polish) or isinstance(right, Polish):
        return {"EXTERNAL", "GLOBAL"}
    return {
        "RELOCATABLE",
        *["LRELOCATABLE"] * isinstance(left, Address),
        *["RRELOCATABLE"] * isinstance(right, Address),
    }
