"""The guard on ASK's blocks of storage. It costs no clocks: the assembler notes which block each address names.

A row that is indexed must lie in its own block. Programs do mean to run on from one block into the next with a
constant or a count, so those must only stay among the neighbouring blocks, and out of the code and the literals.
"""

import bisect
import operator
from collections.abc import Sequence

from machines.illiac4.hardware import watch
from machines.illiac4.hardware.computer import Computer, name_pes
from machines.illiac4.hardware.front_end import Request
from machines.illiac4.hardware.quadrant import counter_fields
from machines.illiac4.languages.linker import Reach, Storage
from museum.model import Stop, guards

_COUNTED = (
    Request.READ_REALS,
    Request.READ_PAIRS,
    Request.REALS,
    Request.INTEGERS,
    Request.PAIRS,
    Request.BITS,
    Request.CU_INTEGERS,
    Request.COORDINATES,
)
_UNGUARDED = "used whatever lies there in memory"


def watch_over(computer: Computer) -> None:
    reaches: Sequence[Reach] = computer.program.details.get("reaches", ())
    for address, field, _, _, _, lowest, end in reaches:
        computer.core.reach[address] = watch.packed_reach(field, lowest, end)
    computer.core.has_blocks = "reaches" in computer.program.details


def describe_row(computer: Computer) -> str:
    """The core has found a row that is out of its instruction's reach."""
    q = computer.core
    reaches: Sequence[Reach] = computer.program.details["reaches"]
    name, first, rows = next(reach[2:5] for reach in reaches if reach[0] == q.current)
    own = f"whose rows run from {name} to {name}+{rows - 1}" if rows > 1 else "which has one row"
    where = f"in {name_pes(q.fault_pes)} {computer.at_instruction()}"
    what = f"The row {name}{q.fault_address - first:+} is outside {name}, {own}, {where}."
    return guards.explain(what, _UNGUARDED)


def check_count(computer: Computer) -> Stop | None:
    """The stop, if the request that the machine has just made runs on past the storage."""
    q = computer.core
    if not (q.watched and q.has_blocks and q.request in _COUNTED):
        return None
    _, count, address = counter_fields(q.local[q.request_acar])
    storage: Sequence[Storage] = computer.program.details["storage"]
    before = bisect.bisect_right(storage, address, key=operator.itemgetter(1))
    if not before:
        return None
    name, _, end, neighbours_end = storage[before - 1]
    if address >= end or address + count <= neighbours_end:
        return None
    room = f"{name} and the storage after it have" if neighbours_end > end else f"{name} has"
    what = f"A count of {count} words is too many: {room} only {neighbours_end - address} from there"
    return guards.tripped(f"{what}, at {computer.place(q.current)}.", _UNGUARDED)
