"""What the schema is written with.

Its classes are plain dataclasses, which pydantic checks and fills in. So an entry that has been checked once can be
used again without pydantic, which takes as long to import as a small exhibit takes to run.
"""

import dataclasses
from collections.abc import Callable
from typing import Any, ClassVar


class Entry:
    """A mapping in a catalogue."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    __pydantic_config__ = {"extra": "forbid"}

    @classmethod
    def key_names(cls) -> list[str]:
        return [field.name for field in dataclasses.fields(cls)]

    @property
    def given(self) -> set[str]:
        """The keys that have a value. No text in a catalogue is read as None."""
        return {name for name, value in vars(self).items() if value is not None}

    def as_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self, dict_factory=_without_none)


def _without_none(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in pairs if value is not None}


def key(default: Any = dataclasses.MISSING, *, doc: str | None = None, **limits: Any) -> Any:
    """A field of an entry. The limits are those of `pydantic.Field`."""
    metadata = {"description": doc, **limits}
    if isinstance(default, list | dict):
        return dataclasses.field(default_factory=default.copy, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


class _Validator:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function


class Before(_Validator):
    """In an annotation: the function has the value before it is given its type, and may raise ValueError."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import BeforeValidator

        return BeforeValidator(self.function).__get_pydantic_core_schema__(source, handler)


class After(_Validator):
    """The same, once the value has its type."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import AfterValidator

        return AfterValidator(self.function).__get_pydantic_core_schema__(source, handler)
