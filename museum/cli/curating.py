"""`inspect`, `new-exhibit` and `schema`."""

import dataclasses
import functools
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from museum.catalogue.files import read_file
from museum.catalogue.json_schema import json_schema
from museum.cli import arguments
from museum.cli.console import complain, parse_settings, print_json, print_table, say, session, warn
from museum.cli.terminal import attending, progress_line
from museum.drawing.words import inert
from museum.model import Inspection, MachineSpec, MuseumError
from museum.runner import batch
from museum.runner.identify import identify
from museum.runner.request import for_files
from museum.runner.run import Run
from museum.teaching.curating import Accession, Curator, default_id

DEFAULT_CATALOGUE = "exhibits.yaml"
MOST_PROBLEMS_SHOWN = 20


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--machine", metavar="ID", help="Ask only this machine.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(files: Sequence[Path], machine: str | None, as_json: bool) -> None:
    """Say what a deck, tape or image is, and name its damaged or misordered parts."""
    specs = [session.registry.spec(machine)] if machine else list(session.registry.machines.values())
    findings, status, warn_once = [], 0, functools.cache(warn)
    for path in files:
        try:
            if not (claims := identify(read_file(path), specs, warn_once)):
                raise MuseumError(f"{path} is not a deck, tape, image or source that {machine or 'any machine'} knows.")
        except MuseumError as error:
            complain(str(error))
            claims, status = [], 2
        for spec, found in claims:
            findings.append({"file": str(path), "machine": spec.id, **dataclasses.asdict(found)})
            if not as_json:
                _describe(path, spec, found)
    if as_json:
        print_json(findings)
    sys.exit(status or int(any(finding["problems"] for finding in findings)))


def _describe(path: Path, spec: MachineSpec, found: Inspection) -> None:
    sure = "for" if found.certain else "perhaps for"
    print(inert(f"{path}: {found.role}, {sure} the {spec.name} ({spec.id})\n{found.description}"))
    if found.sections:
        print_table(("", ""), found.sections)
    for problem in found.problems[:MOST_PROBLEMS_SHOWN]:
        print(inert(f"Problem: {problem}"))
    if found.problems[MOST_PROBLEMS_SHOWN:]:
        print(f"... and {len(found.problems) - MOST_PROBLEMS_SHOWN} more, which --json lists.")
    print(flush=True)


@click.command("schema")
def print_schema() -> None:
    """Print the JSON Schema of a catalogue, for your editor."""
    print_json(json_schema())


@click.command("new-exhibit")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--machine", metavar="ID", help="The machine, if the files do not show it.")
@click.option("--id", "exhibit_id", metavar="ID", help="By default, the machine and the first file's name.")
@click.option("--title", metavar="TEXT")
@click.option("--year", type=int)
@click.option("--data", metavar="FILE", type=Path, help="Data cards or input.")
@arguments.settings
@click.option("--donor", metavar="TEXT", help="The files are originals: keep them in the media store.")
@click.option("--rights", metavar="TEXT", help="What may be done with those originals.")
@arguments.limits
def new_exhibit(
    files: Sequence[Path],
    machine: str | None,
    exhibit_id: str | None,
    title: str | None,
    year: int | None,
    data: Path | None,
    settings: Sequence[str],
    donor: str | None,
    rights: str | None,
    max_instructions: int,
    max_seconds: float | None,
) -> None:
    """Run your files once, and add them to your catalogue with what you did and what they printed.

    The catalogue is the one given with --catalogue, or else exhibits.yaml here.
    """
    if bool(donor) != bool(rights):
        raise MuseumError("An original needs both --donor and --rights.")
    target = Path((session.catalogue_files or [DEFAULT_CATALOGUE])[-1])
    others = [name for name in session.catalogue_files if Path(name) != target]
    curator = Curator(target, others, session.registry)
    spec = session.registry.spec(machine) if machine else _machine_for(files[0])
    exhibit_id = exhibit_id or default_id(spec, files[0])
    curator.check_room(exhibit_id)
    options, limits = parse_settings(settings), batch.Limits(max_instructions, max_seconds)
    with progress_line() as progress:
        run = Run(for_files(spec, files, read_file(data) if data else None, options))
        with attending(run, progress, echo=True) as attendant:
            report = batch.finish(run, limits, attendant)
    if report["status"] in ("fault", "limit") or not run.steps:
        complain(f"\nThe run did not end well, so nothing was written. {report['message']}")
        say(f"`museum inspect {files[0]}` looks for damage.")
        sys.exit(1)
    if report["status"] == "waiting":
        warn(f"\nThe exhibit will end as this run did, waiting. {report['message']}")
    accession = Accession(exhibit_id, title or files[0].name, year, files, data, options, donor, rights)
    curator.add(accession, run, report, attendant.opened, limits)
    say(f"\nAdded {exhibit_id} to {target}. Run it with `museum --catalogue {target} run {exhibit_id}`.")


def _machine_for(path: Path) -> MachineSpec:
    specs = [spec for spec, _ in identify(read_file(path), session.registry.machines.values(), warn)]
    if len(specs) != 1:
        raise MuseumError(f"Say which machine {path} is for: --machine {' or '.join(s.id for s in specs) or 'ID'}")
    return specs[0]
