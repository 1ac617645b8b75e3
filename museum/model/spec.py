"""What a plugin registers: all that can be said of a machine without loading it."""

import csv
import importlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from museum.errors import MuseumError, suggestion, unknown
from museum.model.panel import Panel

if TYPE_CHECKING:
    from museum.model.machine import Machine

INTERFACE_VERSION = 1
OptionValue = bool | int | float | str
_TRUTH = {"on": True, "true": True, "yes": True, "1": True, "off": False, "false": False, "no": False, "0": False}


def parse_truth(name: str, text: str) -> bool:
    if text.strip().lower() not in _TRUTH:
        raise MuseumError(f"{name} is either on or off, not '{text}'.")
    return _TRUTH[text.strip().lower()]


@dataclass(frozen=True)
class Option:
    """A setting fixed for a run. It has the type of its default; numbers are decimal."""

    name: str
    default: OptionValue
    doc: str
    choices: tuple[OptionValue, ...] = ()
    minimum: float | None = None
    maximum: float | None = None

    def parse(self, given: object) -> OptionValue:
        text = str(given).strip()
        value: OptionValue = text
        if isinstance(self.default, bool):
            return parse_truth(f"The option {self.name}", text)
        if isinstance(self.default, int | float):
            try:
                value = number = type(self.default)(text)
                fits = math.isfinite(number)
            except (ValueError, OverflowError):
                fits = False
            if not fits:
                kind = "a whole number" if isinstance(self.default, int) else "a number"
                raise MuseumError(f"The option {self.name} takes {kind}, not '{text}'.")
            if self.minimum is not None and number < self.minimum:
                raise MuseumError(f"The option {self.name} is at least {self.minimum}, not {text}.")
            if self.maximum is not None and number > self.maximum:
                raise MuseumError(f"The option {self.name} is at most {self.maximum}, not {text}.")
        by_text = {str(choice).lower(): choice for choice in self.choices}
        if by_text and str(value).lower() not in by_text:
            listed = f" The choices are: {', '.join(map(str, self.choices))}."
            hint = suggestion(text, by_text) if isinstance(value, str) else listed
            raise MuseumError(f"The option {self.name} cannot be '{text}'.{hint}")
        return by_text.get(str(value).lower(), value)


def resolve_options(declared: tuple[Option, ...], given: Mapping[str, object]) -> dict[str, Any]:
    """Every declared option, with its given value or its default."""
    by_name = {option.name: option for option in declared}
    for name in given:
        if name not in by_name:
            raise unknown("option", name, by_name)
    return {o.name: o.parse(given[o.name]) if o.name in given else o.default for o in declared}


@dataclass(frozen=True)
class Colouring:
    """How the gallery's editor shows a language. Patterns are regular expressions as JavaScript reads them."""

    comment: str = ""  # ^ and $ match at each line, and case does not count
    text: str = ""  # a quoted text
    keywords: str = ""  # with blanks between them
    columns: tuple[int, ...] = ()  # a rule is drawn after each of these card columns


@dataclass(frozen=True)
class FileKind:
    """A language or a media format. Suffixes are in lower case, with their dots."""

    name: str
    suffixes: tuple[str, ...]
    doc: str
    colouring: Colouring | None = None


@dataclass(frozen=True)
class Original:
    """A period file that cannot ship. Users add it to their media store."""

    name: str
    sha256: str
    rights: str
    url: str = ""  # pinned to a commit; it may be a container that `Machine.unpack` opens
    donor: str = ""
    when: str = ""  # as "option=value": a run with that setting needs the file


@dataclass(frozen=True)
class Fidelity:
    """What is real. Each entry is a sentence for the visitor."""

    documented: tuple[str, ...] = ()
    reconstructed: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class MachineSpec:
    """What a plugin registers. It is light, so that listing the museum loads no processor."""

    id: str
    name: str
    year: int
    summary: str
    implementation: "str | type[Machine]"  # the class, or "package.module:Class" to import it only when it is run
    maker: str = ""
    story: str = ""  # Markdown
    figures: Mapping[str, str] = field(default_factory=dict)  # such as "Word", "Memory" and "Speed"
    fidelity: Fidelity = Fidelity()
    sources: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    languages: tuple[FileKind, ...] = ()
    formats: tuple[FileKind, ...] = ()
    containers: tuple[FileKind, ...] = ()  # what `Machine.unpack` can take originals out of
    originals: tuple[Original, ...] = ()  # those that no exhibit lists
    steps_are: str = "instructions"  # what the metric `instructions` counts
    timing_is_estimated: bool = False
    emblem: Path | None = None  # a picture for the gallery, about twice as wide as high
    interface: int = INTERFACE_VERSION
    original_lists: tuple[Path, ...] = ()  # CSV files of further originals, such as test material, read on demand
    annex_of: str = ""  # the id of the machine in whose wing this one is shown, instead of on the timeline
    panel: Panel | None = None  # without one, the gallery draws a plain panel
    builds_repeat: bool = False  # a build depends only on its job and on the package of the class, so it may be cached

    def originals_for(self, options: Mapping[str, object]) -> tuple[Original, ...]:
        """Those that a run with these options needs."""
        settings = {f"{name}={value}" for name, value in options.items()}
        return tuple(original for original in self.originals if original.when in settings)

    def listed_originals(self) -> list[Original]:
        """Those of `original_lists`, whose columns are fields of `Original`."""
        rows = (row for path in self.original_lists for row in csv.DictReader(path.read_text("utf-8").splitlines()))
        return [Original(**row) for row in rows]

    def load(self) -> "type[Machine]":
        if not isinstance(self.implementation, str):
            return self.implementation
        module, _, name = self.implementation.partition(":")
        machine: type[Machine] = getattr(importlib.import_module(module), name)
        return machine

    @property
    def suffixes(self) -> tuple[str, ...]:
        return tuple(suffix for kind in self.languages + self.formats for suffix in kind.suffixes)
