"""What a machine declares about itself. The host builds help, the debugger and the front panel from these.

A `field` is a path from the machine to an attribute, property or method, such as "core.registers.7".
"""

import functools
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Register:
    """One of 1 bit is a lamp. One whose field is an array has a value in each lane."""

    name: str
    field: str
    bits: int
    doc: str
    on_panel: bool = True
    radix: int = 0  # if it is not the machine's


@dataclass(frozen=True)
class Switch:
    """One console switch or, with more bits, a row of them."""

    name: str
    field: str
    doc: str
    bits: int = 1


@dataclass(frozen=True)
class Key:
    """A console key; its field is the method that pressing it calls."""

    name: str
    field: str
    doc: str


@dataclass(frozen=True)
class Metric:
    name: str
    field: str
    doc: str


@dataclass(frozen=True)
class EventKind:
    name: str
    doc: str


@dataclass(frozen=True)
class ViewSpec:
    """A picture of the running machine. Its field is a method giving a `View`, or None if there is nothing to show."""

    name: str
    field: str
    title: str
    saved: bool = False  # `--out` saves it as NAME.png


@dataclass(frozen=True)
class Keyboard:
    """The peripheral that takes typing. The machine prints its own echo."""

    device: str
    by_line: bool = True  # a terminal lets the user edit a line before the machine sees it
    takes_ctrl_z: bool = False  # it ends a line, and goes to the machine, and does not suspend the museum
    every_key: bool = False  # read by the character, it gets the keys that a terminal keeps, and ␊ for Ctrl-J


def read_field(root: Any, path: str) -> Any:
    for step in _steps_of(path):
        root = getattr(root, step) if isinstance(step, str) else root[step]
    return root


@functools.lru_cache(1024)
def _steps_of(path: str) -> tuple[str | int, ...]:
    if "__" in path.removesuffix(".__len__"):  # the paths of alarms also come out of saved runs
        raise AttributeError(f"'{path}' is not a field")
    return tuple(int(name) if name.isdigit() else name for name in path.split("."))


def write_field(root: Any, path: str, value: Any) -> None:
    parent, _, name = path.rpartition(".")
    owner = read_field(root, parent) if parent else root
    if name.isdigit():
        owner[int(name)] = value
    else:
        setattr(owner, name, value)
