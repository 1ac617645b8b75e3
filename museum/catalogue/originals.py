"""Original software: finding it in the media store, and adding it from the user's files or a public address."""

import contextlib
import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from museum.catalogue.files import read_file
from museum.catalogue.loading import Catalogue
from museum.model import File, MachineSpec, MuseumError, Original
from museum.plugins import Registry
from museum.storage import media


class MissingMedia(MuseumError):
    def __init__(self, originals: Iterable[Original], wanted_by: str) -> None:
        missing = list(originals)
        self.names = names = ", ".join(original.name for original in missing)
        fetch = f"`museum media fetch {wanted_by}`, or " if all(original.url for original in missing) else ""
        super().__init__(
            f"{wanted_by} needs original software that cannot ship with the museum: {names}.\n"
            f"Get it with {fetch}`museum media add PATH` on a file or folder that holds it."
        )


def has(original: Original) -> bool:
    return media.has(original.sha256)


def is_sound(original: Original) -> bool:
    """Whether it is stored and still has its checksum."""
    return media.read(original.sha256) is not None


def read_all(originals: Iterable[Original], wanted_by: str) -> dict[str, File]:
    """The originals by name. A damaged one counts as missing."""
    files, missing = {}, []
    for original in originals:
        data = media.read(original.sha256)
        if data is None:
            missing.append(original)
        else:
            files[original.name] = File(original.name, data)
    if missing:
        raise MissingMedia(missing, wanted_by)
    return files


def add(path: Path, catalogue: Catalogue) -> list[Original]:
    """Store every known original in a file or folder, whatever it is called there."""
    if not path.is_dir():
        return _add_file(read_file(path), catalogue.originals(), catalogue)
    added = []
    known = catalogue.originals()
    for candidate in sorted(path.rglob("*")):
        if ".git" not in candidate.relative_to(path).parts and candidate.is_file():
            try:
                file = read_file(candidate)
            except MuseumError:  # unreadable, or too large to be an original
                continue
            added += _add_file(file, known, catalogue)
    return list(dict.fromkeys(added))


def _add_file(file: File, known: Mapping[str, tuple[Original, MachineSpec]], catalogue: Catalogue) -> list[Original]:
    added = []
    for data in contents_of(file, catalogue.registry.machines.values(), catalogue.registry):
        sha256 = hashlib.sha256(data).hexdigest()
        if sha256 in known:
            media.keep(data)
            added.append(known[sha256][0])
    return added


def contents_of(file: File, specs: Iterable[MachineSpec], registry: Registry) -> Iterator[bytes]:
    """The file itself, and whatever these machines can unpack from it."""
    yield file.data
    for spec in specs:
        if any(file.suffix in container.suffixes for container in spec.containers):
            with contextlib.suppress(MuseumError):  # it has the suffix, but is no container of this machine's
                yield from (inner.data for inner in registry.machine_class(spec).unpack(file))


def fetch(original: Original, catalogue: Catalogue, tell: Callable[[str], None]) -> None:
    """Download one original from its public address, and keep it only if its checksum is right."""
    from museum.storage.downloading import download

    address = urlsplit(original.url)
    if address.scheme not in ("http", "https"):
        raise MuseumError(f"{original.name} has no public address. Use `museum media add PATH` on your own copy.")
    try:
        file = File(PurePosixPath(address.path).name, download(original.url, tell))
    except OSError as error:
        raise MuseumError(f"Cannot download {original.name} from {original.url}: {error}") from None
    added = _add_file(file, catalogue.originals(), catalogue)
    if all(other.sha256 != original.sha256 for other in added):
        raise MuseumError(f"What {original.url} holds does not have the checksum of {original.name}; it was not kept.")
