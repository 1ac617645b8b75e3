"""What the commands share: the session's catalogue, and plain, safe output for people."""

import contextlib
import functools
import json
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from museum import plugins
from museum.catalogue import Catalogue, stories
from museum.drawing.words import inert
from museum.model import MuseumError
from museum.storage.writing import Writer

if TYPE_CHECKING:
    from rich.console import Console

COLUMN_GAP = 3  # what a table puts between its columns


class Session:
    """The settings that apply to any command."""

    def begin(self, inputs: set[Path]) -> None:
        """`inputs` grows as the command reads files."""
        self.catalogue_files: list[str] = []
        self.traceback = False
        self.inputs = inputs
        self.writer = Writer(self._protected_paths)
        self._catalogue: Catalogue | None = None
        self._registry: plugins.Registry | None = None

    @property
    def registry(self) -> plugins.Registry:
        if self._registry is None:
            self._registry = plugins.installed()
            self._registry.warn = warn
            for problem in self._registry.problems:
                warn(problem)
        return self._registry

    @property
    def catalogue(self) -> Catalogue:
        if self._catalogue is None:
            self._catalogue = Catalogue(self.catalogue_files, self.registry)
        return self._catalogue

    def command(self, *words: str) -> str:
        """A command for the user to type next. It must name their catalogues again, or it would not find them."""
        catalogues = [word for name in self.catalogue_files for word in ("--catalogue", name)]
        return shlex.join(["museum", *catalogues, *words])

    def with_catalogues(self, text: str) -> str:
        """The same for each command that the text quotes."""
        return text.replace("`museum ", f"`{self.command()} ")

    def _protected_paths(self) -> list[Path]:
        uses_catalogue = self.catalogue_files or self._catalogue
        named = list(self.catalogue.paths()) if uses_catalogue else []
        return [*self.inputs, *named]

    def report_catalogue_problems(self) -> bool:
        """Of the catalogue, if it has been loaded."""
        problems = self._catalogue.problems if self._catalogue else []
        for problem in problems:
            complain(str(problem))
        return bool(problems)


session = Session()


@functools.cache
def console(stderr: bool = False) -> "Console":
    """Text is never read as markup. In a pipe, nothing is folded to a guessed width."""
    from rich.console import Console

    on_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=None if on_terminal else 200)


def say(text: str = "", style: str = "") -> None:
    """A line for the user, on standard error."""
    if style and sys.stderr.isatty():
        console(stderr=True).print(inert(text), style=style, soft_wrap=True)
    else:
        print(inert(text), file=sys.stderr, flush=True)


def complain(text: str) -> None:
    say(text, "red")


def warn(text: str) -> None:
    say(text, "yellow")


def rub_out(column: int, line_above: bool) -> None:
    """Erase the terminal's line from `column` on. Rich also knows how on a Windows console without ANSI codes."""
    from rich.control import Control
    from rich.segment import ControlType

    up = [(ControlType.CURSOR_UP, 1)] if line_above else []
    console().control(Control(*up, (ControlType.CURSOR_MOVE_TO_COLUMN, column), (ControlType.ERASE_IN_LINE, 0)))


def ask(prompt: str) -> str | None:
    """A line from the user, or None at the end of input or at Ctrl-C. A script is not prompted."""
    try:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            return input().lstrip("\ufeff").rstrip("\r")
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (it gives `input` editing and history)
        return input(prompt)
    except (EOFError, KeyboardInterrupt):
        return None


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], right: Iterable[str] = ()) -> None:
    """The first column, which holds what the user will type, is never folded."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD if any(columns) else None, show_header=any(columns), show_edge=False)
    for index, name in enumerate(columns):
        justify = "right" if name in right else "left"
        style = "" if index else "cyan"
        table.add_column(name, style=style, no_wrap=not index, overflow="fold", justify=justify)  # type: ignore[arg-type]
    for row in rows:
        table.add_row(*(inert(str(cell)) for cell in row))
    with console().capture() as captured:
        console().print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_markdown(text: str, stderr: bool = False) -> None:
    from rich.markdown import Markdown

    target = console(stderr)
    target.print(Markdown(inert(text)), width=min(target.width, 100))


def print_story(story: str, exhibit_id: str, stderr: bool = False) -> None:
    """Each suggestion is followed by its command."""
    print_markdown(session.with_catalogues(stories.for_terminal(story, exhibit_id)), stderr)


def parse_settings(settings: Iterable[str]) -> dict[str, str]:
    parsed = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise MuseumError(f"Write a setting as NAME=VALUE, not '{setting}'.")
        parsed[name.strip()] = value
    return parsed


def welcome() -> None:
    catalogue = session.catalogue
    first = next(iter(catalogue.exhibits), "EXHIBIT")
    console().print("A museum of computers that run", style="bold")
    machines = [spec for spec in catalogue.registry.machines.values() if not spec.annex_of]
    print(f"{len(machines)} machines and {len(catalogue.exhibits)} exhibits. Try:\n")
    print_table(
        ("", ""),
        [
            ("museum serve", "open the gallery in your browser"),
            (f"museum run {first}", "run a first exhibit"),
            (f"museum show {first}", "read its story"),
            ("museum list", "see all the exhibits"),
            ("museum machines", "meet the machines"),
            ("museum --help", "everything else"),
        ],
    )
