"""What a machine is made of. A plugin needs only this package, `museum.toolchain` and `museum.hookimpl`."""

from museum.errors import Diagnostic, MuseumError, SourceError, near_miss, suggestion, unknown
from museum.model import guards, operator, panel, stops, views
from museum.model.clock import Clock
from museum.model.declarations import EventKind, Key, Keyboard, Metric, Register, Switch, ViewSpec
from museum.model.fastcore import (
    ConstantTable,
    Core,
    FastLoop,
    bits_of_float,
    cold,
    fitted,
    float_of_bits,
    hot,
    load64,
    probe,
    rarely,
)
from museum.model.files import File
from museum.model.machine import Event, Machine
from museum.model.media import BlockStore, CardDeck, PaperTape
from museum.model.memory import Memory
from museum.model.peripheral import Peripheral
from museum.model.program import Build, Inspection, Job, SourceSpan, Symbol, Variable
from museum.model.spec import Colouring, Fidelity, FileKind, MachineSpec, Option, Original
from museum.model.state import Log, Part, record
from museum.model.stops import Stop
from museum.model.variables import Call, ValueType, VariableTables

__all__ = [
    "BlockStore", "Build", "Call", "CardDeck", "Clock", "Colouring", "ConstantTable", "Core", "Diagnostic", "Event",
    "EventKind", "FastLoop", "Fidelity", "File", "FileKind", "Inspection", "Job", "Key", "Keyboard", "Log", "Machine",
    "MachineSpec", "Memory", "Metric", "MuseumError", "Option", "Original", "PaperTape", "Part", "Peripheral",
    "Register", "SourceError", "SourceSpan", "Stop", "Switch", "Symbol", "ValueType", "Variable", "VariableTables",
    "ViewSpec", "bits_of_float", "cold", "fitted", "float_of_bits", "guards", "hot", "load64", "near_miss", "operator",
    "panel", "probe", "rarely", "record", "stops", "suggestion", "unknown", "views",
]  # fmt: skip
