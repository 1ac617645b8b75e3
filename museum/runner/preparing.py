"""Makes a request from what a user names, at the command line or in Python."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from museum import plugins
from museum.catalogue import Catalogue
from museum.catalogue.files import read_file
from museum.model import File, MuseumError
from museum.runner import request

Source = File | Path | str


def listed(value: Any) -> Any:
    return [value] if isinstance(value, Source) else list(value)


def _file(source: Source) -> File:
    return source if isinstance(source, File) else read_file(source)


def as_catalogue(given: Catalogue | Path | str | Sequence[Path | str]) -> Catalogue:
    return given if isinstance(given, Catalogue) else Catalogue(listed(given))


def prepare(
    exhibit: str | None,
    machine: str | None = None,
    files: Source | Sequence[Source] = (),
    data: Source | None = None,
    replace: Source | Sequence[Source] = (),
    catalogue: Catalogue | Path | str | Sequence[Path | str] = (),
    options: Mapping[str, object] | None = None,
) -> request.Request:
    data_file = None if data is None else _file(data)
    if machine is not None:
        if listed(replace):
            raise MuseumError("Only an exhibit has files to replace; with a machine, give all the files.")
        own = ([exhibit] if exhibit else []) + listed(files)
        return request.for_files(plugins.installed().spec(machine), own, data_file, options)
    if exhibit is None:
        raise MuseumError("Name an exhibit, or a machine and files.")
    found = as_catalogue(catalogue).find(exhibit)
    return request.for_exhibit(found, [_file(source) for source in listed(replace)], data_file, options)
