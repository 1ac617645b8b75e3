"""Guest run-time libraries: sources kept beside a translator, built once and cached by content."""

import functools
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import museum.model
from museum.model import File
from museum.storage import cache

T = TypeVar("T")
IN_USE: dict[str, tuple[Path, bytes]] = {}  # the folder and the stored form of each, for a site that is being published


def package_file(module_file: str, name: str) -> File:
    """A file that ships beside the module whose `__file__` is given."""
    return File(Path(name).name, (Path(module_file).parent / name).read_bytes())


def cached_library(name: str, folder: Path, make: Callable[[], T], activity: str) -> T:
    """`make()`, which gives plain data or records, remembered until a file under `folder` or the toolchain changes."""
    shipped = cache.shipped(name)
    stored = shipped.read_bytes() if shipped else _built(name, folder, make, activity)
    IN_USE[name] = folder, stored
    library: T = pickle.loads(stored)
    return library


def _built(name: str, folder: Path, make: Callable[[], object], activity: str) -> bytes:
    return cache.cached_bytes(name, code_key(folder), lambda: pickle.dumps(make()), activity)


def code_key(folder: Path) -> bytes:
    """For the cache: it changes with any file under the folder, and with the host's code that those can use."""
    return cache.fingerprint(folder) + _host_fingerprint()


@functools.cache
def _host_fingerprint() -> bytes:
    return cache.fingerprint(Path(__file__).parent) + cache.fingerprint(Path(museum.model.__file__).parent)
