"""A compiled program, before it is punched."""

from dataclasses import dataclass

from machines.ibm1620.languages.fortran.symbol_table import SymbolTable
from machines.ibm1620.languages.fortran.tables import Watch
from museum.toolchain import SourceLine

PROGRAM_SECTION = "program"  # of symbols and lines that hold only once the object deck has been loaded


@dataclass(frozen=True)
class Piece:
    """The code of one statement."""

    line: SourceLine
    address: int
    digits: list[int]
    executable: bool


@dataclass
class Program:
    pieces: list[Piece]
    table: SymbolTable
    functions: list[tuple[str, int]]  # the library modules that it needs, and where each goes
    code_end: int
    watches: tuple[Watch, ...]
    warnings: list[str]
