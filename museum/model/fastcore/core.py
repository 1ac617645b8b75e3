"""The structure that every processor's state begins with, and the test for breakpoints inside its loop."""

import ctypes
import struct
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

NEVER = 2**62
BREAK_FILTER_SIZE = 4096
WATCH_SLOTS = 1024
LOG_SIZE = 4096
ROW_HEADING = 2  # a row of the log is a step, a place, and the logged cells
TRACKED_ADDRESSES = 2**18
INLINED: dict[Callable[..., Any], bool] = {}  # every function that may be compiled, and whether it is inlined
CASES: dict[Callable[..., Any], int] = {}
_WHOLE, _FLOAT = struct.Struct("<q"), struct.Struct("<d")


def hot(function: F) -> F:
    """Mark a function of a fast core that is compiled into its callers."""
    INLINED[function] = True
    return function


def cold(function: F) -> F:
    """Mark a function of a fast core that is compiled once and called."""
    INLINED[function] = False
    return function


def fitted(cases: int) -> Callable[[F], F]:
    """Mark a hot function that is compiled afresh for each value of its first argument, which is in `range(cases)`.

    Whatever depends on that value alone, such as an entry in a constant table, is then worked out by the compiler.
    """

    def mark(function: F) -> F:
        CASES[function] = cases
        return hot(function)

    return mark


class Core(ctypes.Structure):
    """A processor subclasses this and adds its `_fields_`: `c_int64` scalars and one-dimensional arrays.

    Its loop runs `while core.steps < core.step_limit and core.now < core.deadline`, and after each step leaves
    `if core.probing and probe(core, next_address, main_memory_cells)`.
    """

    _fields_: ClassVar[Any] = (
        ("steps", ctypes.c_int64),
        ("now", ctypes.c_int64),  # in ticks of the machine's clock
        ("step_limit", ctypes.c_int64),
        ("deadline", ctypes.c_int64),
        ("probing", ctypes.c_int64),
        ("watch_count", ctypes.c_int64),
        ("watch_index", ctypes.c_int64 * WATCH_SLOTS),
        ("watch_value", ctypes.c_int64 * WATCH_SLOTS),
        ("break_filter", ctypes.c_uint8 * BREAK_FILTER_SIZE),
        ("watch_memory", ctypes.c_int64),  # which of `Probes.loop_memories` holds the watched cells
        # To say which line changed a variable: see `museum.model.changes`.
        ("watch_tracking", ctypes.c_int64),
        ("watch_tracked_at", ctypes.c_int64),  # the latest step that has been tracked
        ("watch_place", ctypes.c_int64),  # the latest address in the user's own code that was about to be obeyed
        ("watch_place_before", ctypes.c_int64),  # the same, before that step
        ("watch_log_width", ctypes.c_int64),
        ("watch_log_length", ctypes.c_int64),
        ("watch_log_index", ctypes.c_int64 * WATCH_SLOTS),
        ("watch_log_value", ctypes.c_int64 * WATCH_SLOTS),
        ("watch_log", ctypes.c_int64 * LOG_SIZE),
        ("watch_own_code", ctypes.c_uint8 * (TRACKED_ADDRESSES // 8)),  # a bit for each address
    )
    # Fields that are not state. A subclass lists its own, such as decode tables, under the same name.
    scratch: ClassVar[tuple[str, ...]] = tuple(name for name, _ in _fields_[2:])

    steps: int
    now: int


@hot
def probe(core: Core, address: int, cells: Any) -> bool:
    """Whether the host should look: there may be a breakpoint at `address`, or a watched cell has changed."""
    changed = False
    if core.watch_tracking:
        changed = track(core, address, cells)
    for slot in range(core.watch_count):
        changed |= cells[core.watch_index[slot]] != core.watch_value[slot]
    return changed or core.break_filter[address & (BREAK_FILTER_SIZE - 1)] != 0


@cold
def track(core: Core, address: int, cells: Any) -> bool:
    """Note where the program is, and log what the step has changed. True if the log must be emptied."""
    if core.watch_tracked_at != core.steps:  # threaded code is probed at two addresses after one step
        core.watch_tracked_at = core.steps
        core.watch_place_before = core.watch_place
    bit = address & (TRACKED_ADDRESSES - 1)
    if core.watch_own_code[bit >> 3] & (1 << (bit & 7)):
        core.watch_place = address
    return log_change(core, cells)


@hot
def log_change(core: Core, cells: Any) -> bool:
    width = core.watch_log_width
    changed = False
    for slot in range(width):
        changed |= cells[core.watch_log_index[slot]] != core.watch_log_value[slot]
    row = core.watch_log_length
    end = row + ROW_HEADING + width
    if changed and end <= LOG_SIZE:
        core.watch_log[row] = core.steps
        core.watch_log[row + 1] = core.watch_place_before
        for slot in range(width):
            core.watch_log_value[slot] = cells[core.watch_log_index[slot]]
            core.watch_log[row + ROW_HEADING + slot] = core.watch_log_value[slot]
        core.watch_log_length = end
    return core.watch_log_length + ROW_HEADING + width > LOG_SIZE


@hot
def load64(cells: Any, index: int) -> int:
    """Eight cells of a byte array as one little-endian signed number, in a single access. `index` is not checked."""
    return int.from_bytes(bytes(cells[index : index + 8]), "little", signed=True)


@hot
def bits_of_float(number: float) -> int:
    """The sign, exponent and fraction of an IEEE double, as one signed number."""
    return int(_WHOLE.unpack(_FLOAT.pack(number))[0])


@hot
def float_of_bits(bits: int) -> float:
    """The reverse of `bits_of_float`. Like a store, it takes the last 64 bits."""
    return float(_FLOAT.unpack(_WHOLE.pack(ctypes.c_int64(bits).value))[0])


@hot
def rarely(condition: object) -> bool:
    """Whether the condition holds. It tells the compiler to lay out the code for the case that it does not."""
    return bool(condition)
