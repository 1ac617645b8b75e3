"""The gallery's other carrier: on a published site, this answers the page from inside a Web Worker."""

import base64
import hashlib
import importlib
import itertools
import json
import os
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from museum import plugins
from museum.catalogue.entries import Exhibit, Tour
from museum.catalogue.originals import MissingMedia, contents_of
from museum.catalogue.reading import Source
from museum.catalogue.schema import ExhibitEntry, Moment, TourEntry
from museum.model import File, MuseumError
from museum.storage import media
from museum.teaching.tours import Lesson
from museum.toolchain.documents import validated
from museum.visit.errands import Errands
from museum.visit.orders import Order, recipe, refusal
from museum.visit.remote import Command, RemoteRun

MOST_RUNS = 5
_registry = plugins.installed()  # no plugin is installed here, so it begins empty
_runs: dict[str, RemoteRun] = {}
_numbers = itertools.count()
_SALT = os.urandom(4).hex()  # so that the id of a run in an earlier worker names none in this one


class _Program:
    """An exhibit, or a step of a tour, from the JSON that `museum.web.publishing.programs` wrote."""

    def __init__(self, text: str) -> None:
        self.published = json.loads(text) or {}
        self.folder = Path("/programs", hashlib.sha256(text.encode()).hexdigest())
        for name, data in self.published.get("files", {}).items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(base64.b64decode(data))
        self.source = Source(File(str(self.folder / "catalogue"), b""))

    def find(self, exhibit_id: str) -> Exhibit:
        entry = validated(ExhibitEntry, self.published["exhibit"])
        spec = _registry.spec(entry.machine)
        return Exhibit(entry, self.source, (), self.folder, spec, self.published["check_changed_runs"])

    def lesson(self, tour_id: str, step: str) -> Lesson:
        tour = Tour(validated(TourEntry, self.published["tour"]), self.source, (), self.folder)
        begins_at = self.published["begins_at"]
        return Lesson(tour, 0, self.find(""), None if begins_at is None else validated(Moment, begins_at))


def add_plugin(module: str) -> None:
    _registry.add(module, lambda: importlib.import_module(module))


def keep_original(data: Any) -> None:
    media.keep(bytes(data))


def originals_in(machine: str, name: str, data: Any, checksums: str) -> list[tuple[str, bytes]]:
    """What a visitor's file is, or holds, of the originals with these checksums."""
    contents = contents_of(File(name, bytes(data)), [_registry.spec(machine)], _registry)
    found = ((hashlib.sha256(inner).hexdigest(), inner) for inner in contents)
    return [(checksum, inner) for checksum, inner in found if checksum in checksums.split()]


def answer(method: str, path: list[str], body: str, program: str) -> tuple[int, str, bytes]:
    """The status, type and body that the server would give for this path under `api/`."""
    try:
        match method, list(path):
            case "POST", ["runs"]:
                return _json(_open(Order.model_validate_json(body), _Program(program)))
            case "POST", ["tours", tour, step, "exercise"]:
                return _json(Errands().judge(_Program(program).lesson(tour, step), json.loads(body)["text"]))
            case "DELETE", ["runs", run_id]:
                _runs.pop(run_id, None)
                return _json({})
            case "POST", ["runs", run_id] if run_id in _runs:
                return 200, "application/json", _runs[run_id].act(Command.model_validate_json(body))
            case "GET", ["runs", run_id, kind, name] if run_id in _runs:
                return 200, "application/octet-stream", _runs[run_id].download(kind, name)
        return _json({"error": "This run has been closed."}, 410)
    except MissingMedia as error:
        return _json({"error": f"This needs original software: {error.names}. Add it on the machine's page."}, 404)
    except MuseumError as error:
        return _json(refusal(error), 404)
    except ValidationError as error:
        return _json({"error": f"The request cannot be read: {error.errors()[0]['msg']}"}, 400)


def _open(order: Order, program: _Program) -> dict[str, Any]:
    make_request, lesson = recipe(order, program, _registry)
    run, run_id = RemoteRun(make_request, lesson), f"{_SALT}-{next(_numbers)}"
    _runs[run_id] = run
    while len(_runs) > MOST_RUNS:
        del _runs[next(iter(_runs))]
    return {"id": run_id} | run.fixtures()


def _json(value: Any, status: int = 200) -> tuple[int, str, bytes]:
    return status, "application/json", json.dumps(value).encode()
