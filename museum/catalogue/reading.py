"""Reads one catalogue file into entries. Those of the installed catalogues are remembered in the cache."""

import functools
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from museum.catalogue.schema import VERSION, CatalogueFile, ExhibitEntry, TourEntry
from museum.errors import CatalogueError
from museum.model import Diagnostic, File, SourceError
from museum.storage import cache
from museum.toolchain.library import code_key

if TYPE_CHECKING:
    from museum.toolchain.documents import Document

E = TypeVar("E", ExhibitEntry, TourEntry)
Place = tuple[str | int, ...]  # the keys and indices that lead to a value


class Source:
    """A catalogue file. Its YAML is parsed only when that is needed: to check it, or to point at a line."""

    def __init__(self, file: File, is_installed: bool = False) -> None:
        self.file = file
        self.is_installed = is_installed
        self.name = file.name

    @functools.cached_property
    def document(self) -> "Document":
        from museum.toolchain.documents import Document

        return Document(self.file)

    def error(self, place: Place, message: str) -> CatalogueError:
        """An error at `place`, to be raised."""
        return CatalogueError(self.document.error(place, message).diagnostics)


class Faulty(NamedTuple):
    """It stands in for an entry that does not fit the schema."""

    id: str
    diagnostics: tuple[Diagnostic, ...]


@dataclass
class Contents:
    include: list[str]
    check_changed_runs: bool | None
    exhibits: list[ExhibitEntry | Faulty]
    tours: list[TourEntry | Faulty]


def contents(source: Source) -> Contents:
    if not source.is_installed:
        return _checked(source)
    key = _own_code_key() + os.fsencode(source.name) + source.file.data
    return cache.remembered("catalogue", key, lambda: _checked(source))


@functools.cache
def _own_code_key() -> bytes:
    return code_key(Path(__file__).parent)


def _checked(source: Source) -> Contents:
    document = source.document
    if not isinstance(document.data, dict):
        raise document.error((), "A catalogue is a mapping with the keys 'version' and 'exhibits'.")
    version = str(document.data.get("version", VERSION)).strip()
    if version not in map(str, range(1, VERSION + 1)):
        raise document.error(("version",), f"This museum reads catalogues up to version {VERSION}.")
    top = document.validate(CatalogueFile)
    exhibits = [_entry(ExhibitEntry, document, ("exhibits", index), raw) for index, raw in enumerate(top.exhibits)]
    tours = [_entry(TourEntry, document, ("tours", index), raw) for index, raw in enumerate(top.tours)]
    return Contents(top.include, top.check_changed_runs, exhibits, tours)


def _entry(schema: type[E], document: "Document", place: Place, raw: object) -> E | Faulty:
    try:
        return document.validate(schema, place)
    except SourceError as error:
        return Faulty(str(raw.get("id")) if isinstance(raw, dict) else "", error.diagnostics)
