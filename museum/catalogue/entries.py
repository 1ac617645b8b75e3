"""Exhibits and tours as they were loaded: each entry, where it stands, and the files that it names."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic

from museum.catalogue.files import read_file
from museum.catalogue.reading import E, Place, Source
from museum.catalogue.schema import Check, DataSet, ExhibitEntry, StepEntry, TourEntry, Trials, WaitEntry
from museum.errors import CatalogueError, PrivateError
from museum.model import File, MachineSpec, Option, Original
from museum.model.spec import resolve_options

MOST_SPELLINGS = 10_000  # of one path with parameters in it
_PARAMETER = re.compile(r"\$\{([\w.-]+)\}")


@dataclass(frozen=True)
class Bounds:
    """The files that may be shown to visitors: those under some folders, links resolved, except the catalogues."""

    folders: tuple[Path, ...]
    catalogues: frozenset[Path]

    def check(self, path: Path) -> None:
        real = path.resolve()
        if real in self.catalogues:
            raise PrivateError(f"{path} is a catalogue, and the gallery shows none.")
        if not any(real.is_relative_to(folder) for folder in self.folders):
            raise PrivateError(f"{real} is outside the catalogue's folder. To serve it, add --allow {real.parent}")


@dataclass(frozen=True)
class Catalogued(Generic[E]):
    """An entry, and where it stands."""

    entry: E
    source: Source
    place: Place
    top_folder: Path  # that of the catalogue which was given, and which may have included this one
    bounds: Bounds | None = field(default=None, kw_only=True)  # at a terminal there are none

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def folder(self) -> Path:
        return Path(self.source.name).parent

    def error(self, message: str, *place: str | int) -> CatalogueError:
        """An error at a key of this entry, to be raised."""
        return self.source.error((*self.place, *place), message)

    def read_shown(self, path: Path) -> File:
        """A file that a visitor will be able to see."""
        if self.bounds:
            self.bounds.check(path)
        return read_file(path)


class Tour(Catalogued[TourEntry]):
    def shown_paths(self) -> Iterator[Path]:
        for step in self.entry.steps:
            if step.exercise and step.exercise.start:
                yield self.folder / step.exercise.start

    def private_paths(self) -> Iterator[Path]:
        for exercise in (step.exercise for step in self.entry.steps if step.exercise):
            names = [exercise.answer, *(data_set.data for data_set in exercise.data_sets)]
            yield from (self.folder / name for name in names if name)


@dataclass(frozen=True)
class Exhibit(Catalogued[ExhibitEntry]):
    spec: MachineSpec
    check_changed_runs: bool = True
    unseen_form_of: "Exhibit | None" = None  # for a trial on data that students cannot see: the exhibit that they can

    @property
    def parameters(self) -> tuple[Option, ...]:
        return tuple(Option(name, p.default, p.doc, tuple(p.choices)) for name, p in self.entry.parameters.items())

    @property
    def originals(self) -> tuple[Original, ...]:
        """The media that it needs as catalogued."""
        own = tuple(Original(**media.as_json()) for media in self.entry.media)
        return own + self.spec.originals_for(self.entry.options)

    def settings(self, given: Mapping[str, object]) -> dict[str, Any]:
        """Every option and parameter: as given, or else as catalogued."""
        return resolve_options(self.adjustable, {**self.entry.options, **given})

    @property
    def adjustable(self) -> tuple[Option, ...]:
        """A parameter hides an option of the same name, so that a machine can gain options and break no catalogue."""
        return self.parameters + tuple(each for each in self.spec.options if each.name not in self.entry.parameters)

    def machine_options(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """A hidden option has its default."""
        hidden = self.entry.parameters
        return {each.name: each.default if each.name in hidden else settings[each.name] for each in self.spec.options}

    def fill_in(self, text: str, settings: Mapping[str, Any]) -> str:
        """`text`, with the value of each parameter in place of its ${NAME}."""
        known = self.entry.parameters.keys() & settings.keys()
        return _PARAMETER.sub(lambda found: str(settings[found[1]]) if found[1] in known else found[0], text)

    # Its files

    def written_paths(self) -> dict[str, Place]:
        """Every file that its own run uses, as written, with the place where the entry names it."""
        entry = self.entry
        paths: dict[str, Place] = {path: ("program", index) for index, path in enumerate(entry.program)}
        if entry.data:
            paths[entry.data] = ("data",)
        for index, step in enumerate(entry.operator):
            mounted = list(step.mount.values()) if step.mount else []
            for path in [step.load] if step.load else mounted:
                paths.setdefault(path, ("operator", index))
        return paths

    def shown_paths(self) -> Iterator[Path]:
        media = {original.name for original in self.originals}
        for written in self.written_paths():
            if written not in media:
                yield from self._spellings(written)

    def private_paths(self) -> Iterator[Path]:
        for data_set in self.entry.data_sets:
            if data_set.data:
                yield from self._spellings(data_set.data)

    def _spellings(self, written: str) -> Iterator[Path]:
        """The path under every choice of the parameters in it."""
        parameters = self.entry.parameters
        names = list(parameters.keys() & _PARAMETER.findall(written))
        choices = itertools.product(*(parameters[name].choices for name in names))
        for values in itertools.islice(choices, MOST_SPELLINGS):
            yield self.folder / self.fill_in(written, dict(zip(names, values, strict=True)))

    # Its checks

    @property
    def checks(self) -> list[Check]:
        budgets = self.entry.budget.as_json().items()
        limits = (Check(metric=name, max=most, points=0) for name, most in budgets)
        return [*self.entry.expect, *limits]

    def changed(self, **keys: Any) -> "Exhibit":
        """The same exhibit with other values for some keys, and with checks that apply whatever is edited."""
        return dataclasses.replace(self, entry=dataclasses.replace(self.entry, **keys), check_changed_runs=True)

    def typed_by_hand(self) -> "Exhibit | None":
        """If its operator ends with typing and waiting: the same exhibit, with that typing as its prepared input."""
        steps = self.entry.operator
        acts = [number for number, step in enumerate(steps) if step.type is None and step.wait is None]
        typing = [number for number, step in enumerate(steps) if step.type and number > max(acts, default=-1)]
        if not typing:
            return None
        until_the_end = StepEntry(wait=WaitEntry(until="end"))
        typed = "".join(steps[number].type or "" for number in typing)
        return self.changed(operator=[*steps[: typing[0]], until_the_end], input=typed, expect=[])

    def trials(self, trials: Trials | None = None, folder: Path | None = None) -> "dict[str, Exhibit]":
        """Each run that marking makes, by name: the exhibit's own trials, or others whose paths start at `folder`."""
        trials = trials or self.entry
        runs = {}
        if trials.expect or not trials.data_sets:
            runs[""] = self.changed(expect=trials.expect, budget=trials.budget)
        for number, data_set in enumerate(trials.data_sets, 1):
            name = f"data set {number} ({data_set.name})" if data_set.name else f"data set {number}"
            runs[name] = self._with_data_set(data_set, folder or self.folder).changed(budget=trials.budget)
        return runs

    def _with_data_set(self, data_set: DataSet, folder: Path) -> "Exhibit":
        entry = self.entry
        data = entry.data
        if data_set.data and not (data and (self.folder / data).resolve() == (folder / data_set.data).resolve()):
            data = str(folder.absolute() / data_set.data)
        typed = entry.input if data_set.input is None else data_set.input
        options = entry.options | data_set.options
        trial = self.changed(expect=data_set.expect, data=data, input=typed, options=options)
        if (data, typed, options) == (entry.data, entry.input, entry.options):
            return trial
        return dataclasses.replace(trial, unseen_form_of=self, bounds=None)  # nothing of it is shown
