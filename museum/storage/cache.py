"""A cache of things that are slow to make and fixed by their inputs: compiled cores, libraries, entries and builds."""

import contextlib
import hashlib
import os
import pickle
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

import platformdirs

from museum.storage.atomic import clear_stale_partials, write_atomically

T = TypeVar("T")
_listener: ContextVar[Callable[[str], None] | None] = ContextVar("cache listener", default=None)


@contextlib.contextmanager
def announcing(listener: Callable[[str], None]) -> Iterator[None]:
    """Tell `listener` of each slow job as it begins, and give it "" when the job ends."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextlib.contextmanager
def announced(activity: str) -> Iterator[None]:
    """Tell the listener of a slow job, if it has a name."""
    listener = _listener.get()
    if not (listener and activity):
        yield
        return
    listener(activity)
    try:
        yield
    finally:
        listener("")


def cache_folder() -> Path:
    return Path(os.environ.get("MUSEUM_CACHE") or platformdirs.user_cache_dir("computing-museum", appauthor=False))


def shipped(name: str) -> Path | None:
    """On a published site, what was made beforehand under this name."""
    folder = os.environ.get("MUSEUM_SHIPPED")
    return Path(folder, name) if folder and Path(folder, name).is_file() else None


def _path(name: str, key: bytes) -> Path:
    return cache_folder() / f"{name}-{hashlib.sha256(key).hexdigest()[:32]}"


def lookup(name: str, key: bytes) -> bytes | None:
    """What was stored for `key`, unless it is missing or damaged."""
    try:
        stored = _path(name, key).read_bytes()
    except OSError:
        return None
    return stored[32:] if hashlib.sha256(stored[32:]).digest() == stored[:32] else None


def keep(name: str, key: bytes, data: bytes) -> None:
    with contextlib.suppress(OSError):  # without a writable cache, the work is just done again next time
        write_atomically(_path(name, key), hashlib.sha256(data).digest() + data)
        clear_stale_partials(cache_folder())


def cached_bytes(name: str, key: bytes, make: Callable[[], bytes], activity: str = "") -> bytes:
    """`make()`, remembered between runs. `key` must cover everything that the result depends on."""
    data = lookup(name, key)
    if data is None:
        with announced(activity):
            data = make()
        keep(name, key, data)
    return data


def remembered(name: str, key: bytes, make: Callable[[], T]) -> T:
    """The same for plain data or records. The cache is as trusted as the machine code that is kept in it."""
    value: T = pickle.loads(cached_bytes(name, key, lambda: pickle.dumps(make())))
    return value


def fingerprint(folder: Path) -> bytes:
    """For a key: a digest of the names and contents of the source files under the folder."""
    digest = hashlib.sha256()
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            path = os.path.join(parent, name)
            if os.path.isfile(path):  # an editor's lock may be a link to nowhere
                with open(path, "rb") as stream:
                    digest.update(name.encode() + stream.read())
    return digest.digest()
