"""The first pass needs only the size of most lines. So a long source that cannot fit is soon refused."""

import re
from typing import TYPE_CHECKING

from machines.dec10.languages.macro.macros import Macro
from machines.dec10.languages.macro.scanner import SYMBOL, significant
from machines.dec10.languages.macro.symbols import Opcode

if TYPE_CHECKING:
    from machines.dec10.languages.macro.assembler import Assembler

_PLAIN_LINE = re.compile(
    rf"""(?: ({SYMBOL.pattern}) : [ \t]* )?  ([A-Za-z][A-Za-z0-9]*) [ \t]+ (?![ \t])  # a label, and an opcode
    ([-+*@(),\w.$% \t]*)  (?: \[ ([A-Za-z][-+,\w.$%]*) \] [ \t]* )?  (?: ;.* )?  (?=\n)""",
    re.VERBOSE | re.ASCII,
)
_NAME = re.compile(r"(?<![\w.$%])[A-Za-z.$%][A-Za-z0-9.$%]*")


def count_plain_line(asm: "Assembler") -> bool:
    """Whether the next line is plain. If it is, it has been counted and passed."""
    scanner = asm.scanner
    line = _PLAIN_LINE.match(scanner.text, scanner.position, scanner.end) if not scanner.macro else None
    if line is None:
        return False
    label, first, operands, literal = line.groups("")
    operator, names = asm.table.operator(significant(first)), _names_in(f"{operands} {literal}")
    is_list = operator in ("EXP", "DEC", "OCT") and ",," not in operands
    if not is_list and not isinstance(operator, Opcode | None):
        return False
    if any(isinstance(asm.table.operator(name), Macro | str) for name in names):
        return False
    if literal and all(map(asm.table.symbol, _names_in(literal))):  # it may share a place with another
        return False
    asm.line = scanner.line_number
    if label:
        scanner.position = line.end(1) + 1
        asm.table.label(significant(label), asm.placing.here())
    asm.table.referenced.update(name for name in names if not asm.table.symbol(name))
    if literal:
        asm.literals.count_statement()
        asm.literals.pool.unknown += 1
    scanner.position = line.end()
    asm.placing.step(1 + is_list * operands.count(","))
    scanner.advance()
    return True


def _names_in(text: str) -> list[str]:
    return [name[:6] for name in _NAME.findall(text.upper())]
