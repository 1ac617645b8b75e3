"""What a published site holds of an exhibit or a lesson, for its worker to run.

A static site keeps no secrets. So this is made by naming what goes in: no model answer, unseen data, original or
path of the host is among it.
"""

import base64
import itertools
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from museum.catalogue import Exhibit
from museum.catalogue.entries import MOST_SPELLINGS
from museum.catalogue.keys import Entry
from museum.model import File
from museum.runner.request import catalogued_files
from museum.teaching.tours import Lesson

Json = dict[str, Any]
_FOR_RUNNING = {"id", "machine", "title", "options", "parameters", "media", "input", "expect", "budget"}
SOME_CHECKS_ONLY = "Here your answer is tried only on the data that you can see. Hand it in to have it marked in full."


def _only(entry: Entry, keys: set[str]) -> Json:
    return {key: value for key, value in entry.as_json().items() if key in keys}


def of_exhibit(exhibit: Exhibit) -> Json:
    entry, places = exhibit.entry, _Places(exhibit)
    public = _only(entry, _FOR_RUNNING)
    public["program"] = [places.new_path(path) for path in entry.program]
    public["data"] = entry.data and places.new_path(entry.data)
    public["operator"] = [step.as_json() for step in entry.operator]
    for step in public["operator"]:
        if "load" in step:
            step["load"] = places.new_path(step["load"])
        if "mount" in step:
            step["mount"] = {device: places.new_path(path) for device, path in step["mount"].items()}
    files = {name: _encoded(file) for name, file in places.files()}
    return {"exhibit": public, "files": files, "check_changed_runs": exhibit.check_changed_runs}


def of_lesson(lesson: Lesson) -> Json:
    """A tour of this one step."""
    assert lesson.exhibit
    program = of_exhibit(lesson.exhibit)
    step = _only(lesson.entry, {"title", "run_to"})
    if exercise := lesson.entry.exercise:
        program["files"]["start"] = _encoded(lesson.starting_file())
        seen = {name: trial for name, trial in lesson.trials().items() if not trial.unseen_form_of}
        checks = [check.as_json() for trial in seen.values() for check in trial.entry.expect]
        step["exercise"] = _only(exercise, {"file", "budget"}) | {
            "task": "",
            "start": "start",
            "answer": "(not published)",
            "expect": checks or [{"status": "finished"}],
        }
    program["tour"] = {"id": lesson.tour.id, "title": "", "steps": [step]}
    program["begins_at"] = None if lesson.begins_at is None else lesson.begins_at.as_json()
    return program


def has_unseen_checks(lesson: Lesson) -> bool:
    return any(trial.unseen_form_of for trial in lesson.trials().values())


def _encoded(file: File) -> str:
    return base64.b64encode(file.data).decode()


class _Places:
    """Gives each folder of the exhibit's files a number for a name. Files that lay together still do."""

    def __init__(self, exhibit: Exhibit) -> None:
        self.exhibit = exhibit
        self.folders: dict[Path, int] = {}
        self.media = {original.name for original in exhibit.originals}

    def new_path(self, written: str) -> str:
        is_product = "${" not in written and not (self.exhibit.folder / written).exists()
        if written in self.media or is_product:
            return Path(written).name if is_product else written
        parts = Path(written).parts
        fixed = next((index for index, part in enumerate(parts) if "${" in part), len(parts) - 1)
        number = self.folders.setdefault(self.exhibit.folder.joinpath(*parts[:fixed]).resolve(), len(self.folders))
        return str(PurePosixPath(str(number), *parts[fixed:]))

    def files(self) -> Iterator[tuple[str, File]]:
        """Under every choice of the parameters."""
        exhibit = self.exhibit
        choosable = {name: p.choices for name, p in exhibit.entry.parameters.items() if p.choices}
        for values in itertools.islice(itertools.product(*choosable.values()), MOST_SPELLINGS):
            settings = exhibit.settings(dict(zip(choosable, values, strict=True)))
            named, companions = catalogued_files(exhibit, settings)
            for written, file in named.items():
                yield exhibit.fill_in(self.new_path(written), settings), file
            for written, companion in itertools.product(exhibit.entry.program, companions):
                if ((exhibit.folder / written).parent / companion.name).is_file():
                    yield str(PurePosixPath(self.new_path(written)).parent / companion.name), companion
