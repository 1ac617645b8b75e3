"""The Python face: `museum.run`, `museum.open` and `museum.reopen`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from museum.catalogue import Catalogue
from museum.catalogue.files import read_file
from museum.debugger import saved
from museum.debugger.debugger import Debugger
from museum.runner import batch
from museum.runner.preparing import Source, as_catalogue, listed, prepare
from museum.runner.report import Report, make_report
from museum.storage.writing import Writer


class LiveRun(Debugger):
    """A run to step, inspect and rewind."""

    def run(
        self,
        max_instructions: int = batch.DEFAULT_MAX_INSTRUCTIONS,
        max_seconds: float | None = None,
        dump: Iterable[str] = (),
    ) -> Report:
        """Go on to the end, or to a stop that needs the operator, or to a breakpoint."""
        limits = batch.Limits(max_instructions, max_seconds)
        return batch.finish(self, limits, dumps=listed(dump)).illustrated(self)

    def report(self, dump: Iterable[str] = ()) -> Report:
        status, message = self.outcome() or ("waiting", "The run is paused.")
        return make_report(self, status, message, listed(dump)).illustrated(self)

    def do(self, command: str) -> None:
        """One operator step, as typed at the prompt: "press start", "mount reader deck.txt"."""
        self.obey(command, read_file)

    def save(self, path: Path | str) -> None:
        """Write a file that `museum.reopen` and `museum debug` take."""
        Writer().write(Path(path), saved.save(self), saved.KIND)

    @property
    def output(self) -> str:
        return self.machine.output()

    def memory(self, name: str = "") -> Any:
        """A memory, the main one by default, as a read-only numpy array."""
        return self.machine.memory(name).array()

    def dump(self, symbol: str) -> list[int]:
        """The raw cells at SYMBOL[:COUNT]."""
        return self.examine(symbol)

    def view(self, name: str) -> dict[str, Any] | None:
        view = self.machine.view(name)
        return view.to_json() if view else None


def open(
    exhibit: str | None = None,
    *,
    machine: str | None = None,
    files: Source | Sequence[Source] = (),
    data: Source | None = None,
    replace: Source | Sequence[Source] = (),
    catalogue: Catalogue | Path | str | Sequence[Path | str] = (),
    options: Mapping[str, object] | None = None,
    **more_options: object,
) -> LiveRun:
    """Build and load an exhibit, or `files` on a `machine`, and stop before the first step.

    `replace` stands in for the exhibit's files of the same names. Other keywords are options.
    """
    return LiveRun(prepare(exhibit, machine, files, data, replace, catalogue, {**(options or {}), **more_options}))


def reopen(path: Path | str, catalogue: Catalogue | Path | str | Sequence[Path | str] = ()) -> LiveRun:
    """A run that was saved, where it stood."""
    return saved.reopen(read_file(path), as_catalogue(catalogue), LiveRun)


def run(
    exhibit: str | None = None,
    *,
    input: str = "",
    dump: Iterable[str] = (),
    max_instructions: int = batch.DEFAULT_MAX_INSTRUCTIONS,
    max_seconds: float | None = None,
    **arguments: Any,
) -> Report:
    """Run to the end and give the report. It takes what `open` takes, and `input` to type ahead."""
    live = open(exhibit, **arguments)
    if input:
        live.type(input)
    return live.run(max_instructions, max_seconds, dump)
