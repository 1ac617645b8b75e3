"""What is shown of a compiled program: its listing, its symbols and its place in core."""

from machines.ibm1620.hardware.codes import as_punched
from machines.ibm1620.hardware.cpu import INSTRUCTION_DIGITS
from machines.ibm1620.hardware.disassembler import disassemble
from machines.ibm1620.languages.fortran import decks, library
from machines.ibm1620.languages.fortran.code import BRANCH_DIGITS
from machines.ibm1620.languages.fortran.program import Piece, Program
from machines.ibm1620.languages.fortran.tables import ENTRY_DIGITS, FIXED_DIGITS
from machines.ibm1620.languages.sps.assembler import ORIGIN
from museum.model import Symbol
from museum.toolchain import Listing


def symbols(program: Program, section: str = "") -> dict[str, Symbol]:
    """The routines that compiled code calls, and the program's variables."""
    runtime = library.modules()["runtime"]
    loaded = set(runtime.addresses)
    found = {name: Symbol(address, section=section) for name, address in runtime.symbols.items() if address in loaded}
    found["ACC"] = Symbol(runtime["AE"], ENTRY_DIGITS, ENTRY_DIGITS - 1)
    for variable in program.table.variables():
        is_one_integer = variable.type == "integer" and not variable.shape
        length = FIXED_DIGITS if is_one_integer else ENTRY_DIGITS * variable.elements
        found[variable.name] = Symbol(variable.address, length, length - 1)
    return found


def listing(program: Program, section: str = "") -> Listing:
    """Each statement with its code, and then the symbol table."""
    runtime = library.modules()["runtime"]
    labels = {address: name for name, address in runtime.symbols.items()}
    labels |= {runtime["AE"]: "ACC", runtime["INDEX"] - 1: "ELEMENT"}
    labels |= {entry.address: entry.text.replace("statement ", "#") for entry in program.table.entries.values()}
    rows = Listing()
    for piece in program.pieces:
        rows.add(f"{piece.address:05}", piece.line)
        rows.cover(piece.address, piece.address + len(piece.digits), piece.line, section)
        if piece.executable:
            _list_instructions(rows, piece, labels)
    rows.add("")
    for entry in program.table.entries.values():
        size = f"({','.join(map(str, entry.dimensions))})" if entry.dimensions else ""
        rows.add(f"{entry.address:05} {entry.text}{size}")
    return rows


def _list_instructions(rows: Listing, piece: Piece, labels: dict[int, str]) -> None:
    padded, offset = piece.digits + [0] * INSTRUCTION_DIGITS, 0
    while offset < len(piece.digits):
        text, length = disassemble(padded[offset : offset + INSTRUCTION_DIGITS], labels)
        length = BRANCH_DIGITS if text.startswith("B ") else length
        rows.add(f"{'':12}{piece.address + offset:05} {as_punched(padded[offset : offset + length]):12}  {text}")
        offset += length


def statements_by_card(program: Program) -> dict[int, str]:
    """The statement that each card of code begins."""
    statements, card = {}, decks.FIRST_CODE_CARD
    for piece in program.pieces:
        if piece.digits:
            statements[card] = piece.line.text.strip()
            card += len(decks.code_cards(piece.digits))
    return statements


def areas_of_core(program: Program) -> tuple[tuple[int, int, str], ...]:
    modules = library.modules()
    return (
        (ORIGIN, library.CODE_ORIGIN, "arithmetic and input/output routines"),
        (library.CODE_ORIGIN, program.code_end, "compiled code"),
        *((base, base + modules[name].even_length, f"{name.upper()} routine") for name, base in program.functions),
        (program.table.next + 1, program.table.top + 1, "symbol table"),
    )
