"""The arguments that several commands share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from museum.catalogue import Exhibit, Tour
from museum.cli.console import parse_settings, session
from museum.model import MuseumError, unknown
from museum.runner.batch import DEFAULT_MAX_INSTRUCTIONS
from museum.runner.preparing import prepare
from museum.runner.request import Request

F = TypeVar("F", bound=Callable[..., Any])

settings = click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="A machine or exhibit option.")


def changes(command: F) -> F:
    """--with, --data and --set."""
    replace_help = "Replace the exhibit's file of the same name."
    command = click.option("--data", metavar="FILE", type=Path, help="Data cards or input.")(settings(command))
    return click.option("--with", "replace", metavar="FILE", type=Path, multiple=True, help=replace_help)(command)


def what_to_run(command: F) -> F:
    """An exhibit or a machine and files, and the changes to them: the arguments of `request_from`."""
    command = click.option("--machine", metavar="ID", help="Run your own files on this machine.")(changes(command))
    return click.argument("targets", metavar="EXHIBIT | FILE...", nargs=-1)(command)


def limits(command: F) -> F:
    """--max-instructions and --max-seconds."""
    seconds = click.option("--max-seconds", metavar="S", type=click.FloatRange(0), help="Stop after so much host time.")
    return click.option(
        "--max-instructions",
        metavar="N",
        type=click.IntRange(0),
        default=DEFAULT_MAX_INSTRUCTIONS,
        help=f"Stop after so many instructions; {DEFAULT_MAX_INSTRUCTIONS:,} by default.",
    )(seconds(command))


def misplaced(kind: str, name: str, choices: Iterable[str]) -> MuseumError:
    """The error for a name that is not of this kind. It may be of another, or in a catalogue that was not given."""
    if name in session.catalogue.tours:
        return MuseumError(f"{name} is a tour. Play it with `{session.command('tour', name)}`.")
    if name in session.catalogue.exhibits:
        return MuseumError(f"{name} is an exhibit. Run it with `{session.command('run', name)}`.")
    if name in session.registry.machines:
        return MuseumError(f"{name} is a machine. `{session.command('list', '--machine', name)}` shows its exhibits.")
    hint = "" if session.catalogue_files else "\nFor one in a catalogue of your own, add --catalogue FILE."
    return MuseumError(f"{unknown(kind, name, choices)}{hint}")


def find_exhibit(name: str) -> Exhibit:
    if not session.catalogue.knows(name):
        raise misplaced("exhibit", name, session.catalogue.exhibits)
    return session.catalogue.find(name)


def find_tour(name: str) -> Tour:
    catalogue = session.catalogue
    is_faulty = catalogue.knows(name) and name not in catalogue.exhibits
    if name not in catalogue.tours and not is_faulty:
        raise misplaced("tour", name, catalogue.tours)
    return catalogue.find_tour(name)


def request_from(
    targets: Sequence[str], machine: str | None, replace: Sequence[Path], data: Path | None, settings: Sequence[str]
) -> Request:
    options = parse_settings(settings)
    if machine is not None:
        return prepare(None, session.registry.spec(machine).id, targets, data, replace, options=options)
    if not targets:
        raise MuseumError("Name an exhibit (`museum list` shows them), or give --machine ID and your own files.")
    if not session.catalogue.knows(targets[0]):
        session.report_catalogue_problems()
        if Path(targets[0]).is_file():
            suffix = Path(targets[0]).suffix.lower()
            takers = " or ".join(spec.id for spec in session.registry.machines.values() if suffix in spec.suffixes)
            raise MuseumError(f"To run your own file, name its machine: --machine {takers or 'ID'}")
        raise misplaced("exhibit", targets[0], session.catalogue.exhibits)
    if len(targets) > 1:
        raise MuseumError(f"Give one exhibit at a time. To replace one of its files, write --with {targets[1]}")
    return prepare(targets[0], None, (), data, replace, session.catalogue, options)
