"""YAML read as text, lists and mappings that remember their lines, for a pydantic schema to give the types.

PyYAML's own typing would turn 00402 into 258 and NO into false.
"""

import dataclasses
import functools
import typing
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pydantic
import yaml

from museum.model import Diagnostic, File, SourceError, suggestion
from museum.model.files import UNDECODABLE

MOST_BYTES = 16 * 2**20
MOST_DEPTH = 40
MOST_VALUES = 2_000_000  # after aliases are expanded

Place = tuple[str | int, ...]
M = TypeVar("M")  # a pydantic model, or a dataclass


class Mark(typing.NamedTuple):
    line: int
    column: int


class Schema(pydantic.BaseModel):
    """The base of schemas for users' YAML: an unknown key is an error."""

    model_config = pydantic.ConfigDict(extra="forbid", defer_build=True)


class Document:
    """`data` is the file's content. A place in it is the keys and indices that lead there."""

    def __init__(self, file: File) -> None:
        self.name = file.name
        if len(file.data) > MOST_BYTES:
            raise file.error(f"A YAML file may have at most {MOST_BYTES >> 20} MB.")
        self._lines = file.lines()
        text = file.text()
        self._marks: dict[Place, Mark] = {}
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._count = 0
        try:
            self._events = yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            self.data: Any = None
            for event in self._events:
                if isinstance(event, yaml.NodeEvent):
                    if self._marks:
                        raise self._error_at(event.start_mark, "The file holds a second YAML document.")
                    self.data = self._read(event, ())
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            tab = " Indent with spaces, not tabs." if mark and "\t" in self._line(mark) else ""
            raise self._error_at(mark, f"This is not valid YAML: {error.problem}.{tab}") from None
        except yaml.YAMLError:
            raise file.error("This is not valid YAML: it holds a control character.") from None
        del self._events  # what is left is plain data, which can be sent to another process

    def _read(self, event: Any, place: Place) -> Any:
        self._marks.setdefault(place, Mark(event.start_mark.line, event.start_mark.column))
        before = self._count
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error_at(event.start_mark, f"The alias *{event.anchor} has no anchor before it.")
            value, size = self._anchors[event.anchor or ""]
            self._count += size
        elif len(place) > MOST_DEPTH:
            raise self._error_at(event.start_mark, f"This is nested more than {MOST_DEPTH} deep.")
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value
            if UNDECODABLE in value:
                raise self._error_at(event.start_mark, "This value is not UTF-8 text; save the file as UTF-8.")
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                value.append(self._read(item, (*place, len(value))))
        else:
            value = self._read_mapping(place)
        self._count += 1
        if self._count > MOST_VALUES:
            raise self._error_at(event.start_mark, f"With its aliases the file has more than {MOST_VALUES:,} values.")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._count - before
        return value

    def _read_mapping(self, place: Place) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while not isinstance(key := next(self._events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent) or key.start_mark is None:
                raise self._error_at(key.start_mark, "A key must be plain text.")
            if key.value in mapping:
                raise self._error_at(key.start_mark, f"The key '{key.value}' is given twice.")
            self._marks[(*place, key.value)] = Mark(key.start_mark.line, key.start_mark.column)
            mapping[key.value] = self._read(next(self._events), (*place, key.value))
        return mapping.pop("<<") | mapping if isinstance(mapping.get("<<"), dict) else mapping

    def _line(self, mark: Any) -> str:
        return self._lines[mark.line] if mark.line < len(self._lines) else ""

    def _error_at(self, mark: Any, message: str) -> SourceError:
        if mark is None:
            return SourceError([Diagnostic(self.name, 0, 0, message)])
        return SourceError([Diagnostic(self.name, mark.line + 1, mark.column + 1, message, self._line(mark))])

    def line_of(self, place: Place) -> int:
        """Counting from 0."""
        return self._marks[place].line

    def error(self, place: Sequence[str | int], message: str) -> SourceError:
        """An error at `place`, or at as much of it as the file has, to be raised."""
        known = (self._marks.get(tuple(place[:length])) for length in range(len(place), -1, -1))
        return self._error_at(next((mark for mark in known if mark), None), message)

    def validate(self, schema: type[M], place: Place = ()) -> M:
        """The value at `place` as a `schema`, or a `SourceError` with each fault at its line."""
        value = self.data
        for key in place:
            value = value[key]
        try:
            return validated(schema, value)
        except pydantic.ValidationError as error:
            faults = (self.error((*place, *fault["loc"]), _explain(schema, fault)) for fault in error.errors()[:20])
            raise SourceError([diagnostic for fault in faults for diagnostic in fault.diagnostics]) from None


def validated(schema: type[M], value: object) -> M:
    """Plain data as a `schema`, or pydantic's `ValidationError`."""
    checked: M = _adapter(schema).validate_python(value)
    return checked


_adapter: Callable[[type], pydantic.TypeAdapter[Any]] = functools.cache(pydantic.TypeAdapter)


def _explain(schema: type, fault: Any) -> str:
    keys = [key for key in fault["loc"] if isinstance(key, str)]
    name = f"'{keys[-1]}'" if keys else "This"
    match fault["type"]:
        case "extra_forbidden" | "unexpected_keyword_argument":
            return f"Unknown key {name}.{suggestion(keys[-1], _keys_at(schema, keys[:-1]))}"
        case "missing":
            return f"The key {name} is missing."
        case "value_error":
            return str(fault["ctx"]["error"])
        case "model_type" | "dataclass_type" | "dict_type":
            return f"{name} should be a mapping of keys to values."
        case "int_parsing" | "int_type":
            return f"{name} should be a whole number."
    problem = fault["msg"].removeprefix("Input ").replace("a valid string", "text").replace("a valid ", "a ")
    return f"{name} {problem.split(', unable')[0]}." if problem.startswith("should") else f"{name}: {problem}."


def _keys_at(schema: Any, keys: list[str]) -> list[str]:
    """The keys allowed in the mapping that `keys` lead to."""
    fields = _fields(schema)
    for index, key in enumerate(keys):
        pending = [fields[key]] if key in fields else []
        for annotation in pending:
            if _fields(annotation):
                return _keys_at(annotation, keys[index + 1 :])
            pending += typing.get_args(annotation)
    return list(fields)


def _fields(annotation: Any) -> dict[str, Any]:
    """The keys of a schema, with their types. Any other type has none."""
    if dataclasses.is_dataclass(annotation):
        return {field.name: field.type for field in dataclasses.fields(annotation)}
    return {field.alias or name: field.annotation for name, field in getattr(annotation, "model_fields", {}).items()}
