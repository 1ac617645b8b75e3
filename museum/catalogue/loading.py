"""Loads catalogue files. A fault is noted with its line, and one bad exhibit does not hide the others."""

import contextlib
import dataclasses
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from museum import plugins
from museum.catalogue import reading
from museum.catalogue.entries import Bounds, Exhibit, Tour
from museum.catalogue.files import read_file
from museum.catalogue.reading import E, Faulty, Place, Source
from museum.catalogue.schema import ExhibitEntry
from museum.catalogue.vetting import vet_exhibit, vet_tour
from museum.errors import CatalogueError, PrivateError
from museum.model import File, MachineSpec, MuseumError, Original, unknown
from museum.model.spec import resolve_options

Shown = TypeVar("Shown", Exhibit, Tour)


@dataclasses.dataclass(frozen=True)
class _Inherited:
    """What a catalogue hands down to those that it includes."""

    top_folder: Path
    is_installed: bool = False
    check_changed_runs: bool = True


class Catalogue:
    """The installed plugins' exhibits and tours, and then those in the user's own files."""

    def __init__(self, user_files: Iterable[Path | str | File] = (), registry: plugins.Registry | None = None) -> None:
        """A `File` stands for what is not yet saved at the path that is its name."""
        self.registry = registry or plugins.installed()
        self.exhibits: dict[str, Exhibit] = {}
        self.tours: dict[str, Tour] = {}
        self.problems: list[MuseumError] = []
        self._broken: dict[str, MuseumError] = {}
        self.files: set[Path] = set()
        for path in self.registry.catalogues:
            self._include(path, _Inherited(path.parent, is_installed=True))
        installed = {*self.exhibits, *self.tours}
        for user_file in user_files:
            unsaved = user_file if isinstance(user_file, File) else None
            path = Path(user_file.name if isinstance(user_file, File) else user_file)
            self._load(path, _Inherited(path.parent), unsaved)
        self.users_own = {*self.exhibits, *self.tours} - installed
        self._vet(self.users_own)  # to vet the others would load every machine; `verify` tries their checks

    def _vet(self, ids: set[str]) -> None:
        for entry_id in sorted(ids):
            try:
                if entry_id in self.exhibits:
                    vet_exhibit(self.exhibits[entry_id], self.registry)
                else:
                    vet_tour(self.tours[entry_id], self.exhibits, self.registry)
            except CatalogueError as error:
                self.exhibits.pop(entry_id, None)
                self.tours.pop(entry_id, None)
                self._note_broken(entry_id, error)

    def _include(self, path: Path, inherited: _Inherited) -> None:
        try:
            self._load(path, inherited)
        except MuseumError as error:
            self.problems.append(error)

    def _load(self, path: Path, inherited: _Inherited, unsaved: File | None = None) -> None:
        if path.resolve() in self.files:
            return
        self.files.add(path.resolve())
        source = Source(unsaved or File(str(path), read_file(path).data), inherited.is_installed)
        contents = reading.contents(source)
        if contents.check_changed_runs is not None:
            inherited = dataclasses.replace(inherited, check_changed_runs=contents.check_changed_runs)
        for name in contents.include:
            self._include(path.parent / name, inherited)
        for index, exhibit in enumerate(contents.exhibits):
            with self._noting_faults_of(exhibit.id):
                self.exhibits[exhibit.id] = self._exhibit(exhibit, source, ("exhibits", index), inherited)
        for index, tour in enumerate(contents.tours):
            with self._noting_faults_of(tour.id):
                place = ("tours", index)
                self.tours[tour.id] = Tour(self._sound(tour, source, place), source, place, inherited.top_folder)

    @contextlib.contextmanager
    def _noting_faults_of(self, entry_id: str) -> Iterator[None]:
        try:
            yield
        except CatalogueError as error:
            self._note_broken(entry_id, error)

    def _note_broken(self, entry_id: str, error: MuseumError) -> None:
        self.problems.append(error)
        self._broken[entry_id] = error

    def _sound(self, entry: E | Faulty, source: Source, place: Place) -> E:
        if isinstance(entry, Faulty):
            raise CatalogueError(entry.diagnostics)
        if first := self.exhibits.get(entry.id) or self.tours.get(entry.id):
            raise source.error((*place, "id"), f"The id '{entry.id}' is already taken, in {first.source.name}.")
        return entry

    def _exhibit(self, found: ExhibitEntry | Faulty, source: Source, place: Place, inherited: _Inherited) -> Exhibit:
        entry = self._sound(found, source, place)
        at: Place = ("machine",)
        try:
            spec = self.registry.spec(entry.machine)
            for name, value in entry.options.items():
                at = ("options", name)
                resolve_options(spec.options, {name: value})
        except MuseumError as error:
            raise source.error((*place, *at), str(error)) from None
        return Exhibit(entry, source, place, inherited.top_folder, spec, inherited.check_changed_runs)

    def keep_to_folders(self, allowed: Iterable[Path] = ()) -> None:
        """Leave out, as a problem, each entry that would show visitors a file from outside its catalogue's folder."""
        folders = tuple(folder.resolve() for folder in allowed)
        self.exhibits = self._bounded(self.exhibits, folders)
        self.tours = self._bounded(self.tours, folders)
        for tour in list(self.tours.values()):
            if lost := [step.exhibit for step in tour.entry.steps if step.exhibit in self._broken]:
                del self.tours[tour.id]
                self._note_broken(tour.id, PrivateError(f"The tour {tour.id} is left out, because {lost[0]} is."))

    def _bounded(self, entries: dict[str, Shown], allowed: tuple[Path, ...]) -> dict[str, Shown]:
        kept = {}
        for entry in entries.values():
            bounds = Bounds((entry.folder.resolve(), entry.top_folder.resolve(), *allowed), frozenset(self.files))
            try:
                for path in entry.shown_paths():
                    bounds.check(path)
            except (PrivateError, ValueError, RuntimeError) as error:  # the others are an impossible name, and a loop
                self._note_broken(entry.id, PrivateError(f"{entry.id} is left out: {error}"))
            else:
                kept[entry.id] = dataclasses.replace(entry, bounds=bounds)
        return kept

    def paths(self) -> Iterator[Path]:
        """The catalogues, and every file that they name."""
        yield from self.files
        entries: list[Exhibit | Tour] = [*self.exhibits.values(), *self.tours.values()]
        for entry in entries:
            yield from entry.shown_paths()
            yield from entry.private_paths()

    def knows(self, exhibit_id: str) -> bool:
        """Whether there is such an entry, even a faulty one."""
        return exhibit_id in self.exhibits or exhibit_id in self._broken

    def find(self, exhibit_id: str) -> Exhibit:
        if exhibit_id in self.exhibits:
            return self.exhibits[exhibit_id]
        raise self._broken.get(exhibit_id) or unknown("exhibit", exhibit_id, self.exhibits)

    def find_tour(self, tour_id: str) -> Tour:
        if tour_id in self.tours:
            return self.tours[tour_id]
        raise self._broken.get(tour_id) or unknown("tour", tour_id, self.tours)

    def search(self, machine: str | None = None) -> list[Exhibit]:
        """One machine's exhibits, or all."""
        spec = self.registry.spec(machine) if machine else None
        return [exhibit for exhibit in self.exhibits.values() if spec is None or exhibit.spec is spec]

    def originals(self) -> dict[str, tuple[Original, MachineSpec]]:
        """Every period file that an exhibit or a machine knows, by checksum."""
        specs = self.registry.machines.values()
        known = [(original, spec) for spec in specs for original in (*spec.originals, *spec.listed_originals())]
        known += [(original, exhibit.spec) for exhibit in self.exhibits.values() for original in exhibit.originals]
        return {original.sha256: (original, spec) for original, spec in known}
