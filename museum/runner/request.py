"""Gathers what a run needs, as named bytes: from an exhibit and the user's changes to it, or from the user's files."""

import inspect
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from museum.catalogue import Exhibit, originals
from museum.catalogue.files import read_file
from museum.model import Build, File, Job, Machine, MachineSpec, MuseumError, suggestion
from museum.model.names import check_names
from museum.model.spec import resolve_options
from museum.plugins import blaming, load_machine
from museum.storage import cache
from museum.storage.reading import no_such_file
from museum.toolchain.library import code_key


@dataclass(frozen=True)
class Request:
    spec: MachineSpec
    machine_class: type[Machine]
    job: Job
    exhibit: Exhibit | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # the machine's options and the exhibit's parameters
    named_files: Mapping[str, File] = field(default_factory=dict)  # by the path that the exhibit gives
    changed: bool = False  # from the exhibit as catalogued

    def build(self) -> Build:
        if not self.job.files and self.exhibit and self.exhibit.entry.operator:
            return Build()
        with blaming(self.spec):
            return self.machine_class.build(self.job)

    def remembered_build(self) -> Build:
        """An installed exhibit is built only once. Nothing of a user's is kept, and no copy of original software."""
        if not self._may_be_cached():
            return self.build()
        package = Path(inspect.getfile(self.machine_class)).parent
        return cache.remembered("build", code_key(package) + pickle.dumps(self.job), self.build)

    def _may_be_cached(self) -> bool:
        exhibit = self.exhibit
        if exhibit is None or not exhibit.source.is_installed:
            return False
        holds_a_users_work = self.changed or exhibit.unseen_form_of is not None
        return self.spec.builds_repeat and not holds_a_users_work and not self.job.originals

    def make_machine(self, build: Build) -> Machine:
        with blaming(self.spec):
            machine = self.machine_class(self.job.options, build)
            check_names(machine)
        return machine

    def fill_in(self, text: str) -> str:
        return self.exhibit.fill_in(text, self.settings) if self.exhibit else text


def for_files(
    spec: MachineSpec,
    files: Sequence[File | Path | str],
    data: File | None = None,
    settings: Mapping[str, object] | None = None,
    product_name: str = "",
) -> Request:
    """The user's own program. A file given by its path brings the companions that lie beside it."""
    options = resolve_options(spec.options, settings or {})
    gathered = [file if isinstance(file, File) else read_file(file) for file in files]
    if gathered and not any(file.suffix in spec.suffixes for file in gathered):
        kinds = "; ".join(f"{' '.join(kind.suffixes)} ({kind.name})" for kind in spec.languages + spec.formats)
        raise MuseumError(f"The {spec.name} cannot tell what {gathered[0].name} is from its suffix. It takes: {kinds}.")
    for given, file in zip(files, list(gathered), strict=True):
        if not isinstance(given, File):
            _add_companions(spec, file, Path(given).parent, gathered, read_file)
    media = originals.read_all(spec.originals_for(options), spec.id)
    job = Job(tuple(gathered), options, data, media, product_name)
    return Request(spec, load_machine(spec), job, settings=options)


def _companions(spec: MachineSpec, file: File) -> list[str]:
    with blaming(spec):
        return list(load_machine(spec).companions(file))


def _add_companions(
    spec: MachineSpec, file: File, folder: Path, files: list[File], read: Callable[[Path], File]
) -> None:
    """Add to `files` those in `folder` that `file` names, and those that they name."""
    for name in _companions(spec, file):
        path = folder / name
        taken = any(other.name in (name, path.name) for other in files)
        if not taken and path.is_file() and path.resolve().is_relative_to(folder.resolve()):
            files.append(File(name, read(path).data))
            _add_companions(spec, files[-1], folder, files, read)


def catalogued_files(exhibit: Exhibit, settings: Mapping[str, Any]) -> tuple[dict[str, File], list[File]]:
    """The files that the entry names and that exist, by their paths as written; and the program's companions.

    Only the catalogue decides what is read: never a user's edit, nor a parameter that takes any text.
    """
    media = {original.name for original in exhibit.originals}
    named = {}
    for written, place in exhibit.written_paths().items():
        path = exhibit.folder / exhibit.fill_in(written, settings)
        try:
            if written not in media and path.exists():
                named[written] = exhibit.read_shown(path)
        except MuseumError as error:
            raise exhibit.error(str(error), *place) from None
    chosen = {name: settings[name] for name, parameter in exhibit.entry.parameters.items() if parameter.choices}
    files = list(named.values())
    for written in exhibit.entry.program:
        if written in named:
            file = _filled_in(named[written], exhibit, chosen)
            _add_companions(exhibit.spec, file, (exhibit.folder / written).parent, files, exhibit.read_shown)
    return named, files[len(named) :]


def for_exhibit(
    exhibit: Exhibit,
    replacements: Sequence[File] = (),
    data: File | None = None,
    settings: Mapping[str, object] | None = None,
    additions: Sequence[File] = (),
    new_names: Mapping[str, str] | None = None,
) -> Request:
    """An exhibit, with any of its files replaced by name, any of its options changed, and further program files.

    `new_names` renames files for the build, as when a replacement is in another language.
    """
    entry, spec = exhibit.entry, exhibit.spec
    resolved = exhibit.settings(settings or {})
    as_catalogued = resolved == exhibit.settings({})
    options = exhibit.machine_options(resolved)
    own_media = [original for original in exhibit.originals if not original.when]
    media = originals.read_all([*own_media, *spec.originals_for(options)], exhibit.id if as_catalogued else spec.id)

    substitutes = {_key(file.name): file for file in replacements}
    found, companions = catalogued_files(exhibit, resolved)
    named = _with_absent_files(exhibit, resolved, media | found, substitutes)
    own = {_key(file.name): file for file in (*named.values(), *companions)}
    edited = any(key not in own or file.data != own[key].data for key, file in substitutes.items())

    def final(file: File) -> File:
        content = substitutes.get(_key(file.name), file).data
        return _filled_in(File((new_names or {}).get(file.name, file.name), content), exhibit, resolved)

    named = {written: final(file) for written, file in named.items()}
    files = [*(named[written] for written in entry.program), *map(final, companions), *additions]
    for key, file in substitutes.items():
        if key not in own:
            files.append(_as_new_companion(file, files, exhibit, list(own.values())))
    own_data = named[entry.data] if entry.data else None
    job = Job(tuple(files), options, data or own_data, media)
    changed = edited or not as_catalogued or data is not None or bool(additions)
    return Request(spec, load_machine(spec), job, exhibit, resolved, named, changed)


def _with_absent_files(
    exhibit: Exhibit, settings: Mapping[str, Any], found: Mapping[str, File], substitutes: Mapping[str, File]
) -> dict[str, File]:
    """A file for each path of the entry. The user may supply one that the catalogue names but does not have."""
    named = {}
    for written, place in exhibit.written_paths().items():
        path = exhibit.folder / exhibit.fill_in(written, settings)
        if file := found.get(written) or substitutes.get(_key(path.name)):
            named[written] = file
        elif place[0] != "operator":  # a step may also name a product of the build
            raise exhibit.error(str(no_such_file(path)), *place)
    return named


def _as_new_companion(file: File, program: Sequence[File], exhibit: Exhibit, own: Sequence[File]) -> File:
    """A replacement that matches none of the exhibit's files must be one that the edited program names."""
    for other in program:
        for name in _companions(exhibit.spec, other):
            if _key(name) == _key(file.name):
                return File(name, file.data)
    hint = suggestion(file.name, (other.name for other in own))
    raise MuseumError(f"{exhibit.id} has no file called {file.name} to replace.{hint}")


def _key(name: str) -> str:
    """What a replacement is matched by. A companion's name may have a folder in it."""
    return Path(name).name.casefold()


def _filled_in(file: File, exhibit: Exhibit, settings: Mapping[str, Any]) -> File:
    may_have_parameters = b"${" in file.data or b"$\0{" in file.data  # the second is UTF-16
    if exhibit.entry.parameters and may_have_parameters:
        return File(file.name, exhibit.fill_in(file.text(), settings).encode())
    return file
