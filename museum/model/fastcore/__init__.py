"""A processor written once, and run as plain Python or as machine code. See docs/fast-cores.md.

`core` is what an author writes with, `loop` chooses how a core runs, and `compiler` makes its machine code.
"""

from museum.model.fastcore.core import Core, bits_of_float, cold, fitted, float_of_bits, hot, load64, probe, rarely
from museum.model.fastcore.loop import LOOPS, FastLoop, compile_meanwhile, engine, is_compiling, loops_of, setup_seconds
from museum.model.fastcore.tables import ConstantTable

__all__ = [
    "LOOPS",
    "ConstantTable",
    "Core",
    "FastLoop",
    "bits_of_float",
    "cold",
    "compile_meanwhile",
    "engine",
    "fitted",
    "float_of_bits",
    "hot",
    "is_compiling",
    "load64",
    "loops_of",
    "probe",
    "rarely",
    "setup_seconds",
]
