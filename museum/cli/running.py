"""`run`, `build` and `verify`."""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from museum.catalogue import Exhibit, Tour
from museum.catalogue.files import relative_path
from museum.cli import arguments
from museum.cli.console import complain, parse_settings, print_json, print_story, say, session, warn
from museum.cli.terminal import ProgressLine, attending, progress_line
from museum.drawing.words import duration, figure, inert
from museum.model import File, MuseumError, fastcore
from museum.runner import batch
from museum.runner.identify import products_of
from museum.runner.report import Report, products
from museum.runner.request import Request, for_files
from museum.runner.run import Run
from museum.storage import cache


def reporting(command: arguments.F) -> arguments.F:
    """--speed, and the fields of `Reporting`."""
    for option in (
        click.option("--speed", metavar="real|FACTOR", help="Keep the real machine's pace, or a multiple of it."),
        click.option("--record", metavar="FILE", type=Path, help="Save what you do as a catalogue's `operator:` list."),
        click.option("--dump", metavar="SYMBOL[:COUNT]", multiple=True, help="Report cells of memory."),
        click.option("--out", metavar="DIR", type=Path, help="Save listings, decks, media and plots."),
        click.option("--json", "as_json", is_flag=True, help="Print the report, and nothing else."),
    ):
        command = option(command)
    return command


@dataclass(frozen=True)
class Reporting:
    """What the user wants of a run once it is over."""

    as_json: bool
    out: Path | None
    dump: Sequence[str]
    record: Path | None

    def __post_init__(self) -> None:
        if self.out and self.out.exists() and not self.out.is_dir():
            raise MuseumError(f"--out takes a folder, but {self.out} is a file.")
        if self.record:
            from museum.debugger import recording

            session.writer.check(self.record, recording.KIND)

    def deliver(self, live: Run, report: Report, opened: Mapping[str, Path]) -> None:
        """`opened` says where each file that the operator mounted or loaded lies."""
        if self.as_json:
            print_json(report)
        else:
            for name, cells in report["dumps"].items():
                say(f"{name}: {' '.join(live.machine.memory().format_cell(cell) for cell in cells)}")
        if self.out:
            _save(products(live), self.out)
        if self.record:
            record(live, self.record, opened)
            say(f"Recorded in {self.record}")


def record(live: Run, destination: Path, opened: Mapping[str, Path]) -> None:
    from museum.debugger import recording  # YAML and pydantic are slow to import, and a plain run needs neither

    places = {path.name: path for path in _own_files(live.request) if path.is_file()} | dict(opened)
    paths = {name: relative_path(path, destination.parent) for name, path in places.items()}
    session.writer.write(destination, recording.operator_file(live, paths), recording.KIND)


@click.command()
@arguments.what_to_run
@reporting
@arguments.limits
def run(
    targets: Sequence[str],
    machine: str | None,
    replace: Sequence[Path],
    data: Path | None,
    settings: Sequence[str],
    speed: str | None,
    max_instructions: int,
    max_seconds: float | None,
    **reporting: Any,
) -> None:
    """Run an exhibit, or your own source, deck or tape."""
    factor, wanted = speed_factor(speed), Reporting(**reporting)
    with progress_line() as progress:
        live = _begin(arguments.request_from(targets, machine, replace, data, settings), progress)
        if not wanted.as_json:
            _introduce(live)
        with attending(live, progress, echo=not wanted.as_json) as attendant:
            limits = batch.Limits(max_instructions, max_seconds)
            report = batch.finish(live, limits, attendant, factor, wanted.dump)
    if live.failure and session.traceback:
        raise live.failure
    _summarise(live, report, brief=wanted.as_json)
    wanted.deliver(live, report, attendant.opened)
    sys.exit(0 if report.passed else 1)


def _begin(request: Request, progress: ProgressLine) -> Run:
    """A library that has to be made means a first run, which will most likely need its processor compiled too."""

    def slow_job(activity: str) -> None:
        progress.announce(activity)
        if activity:
            fastcore.compile_meanwhile(request.machine_class)

    with cache.announcing(slow_job):
        return Run(request)


def speed_factor(speed: str | None) -> float | None:
    try:
        factor = None if speed is None else 1.0 if speed.lower() == "real" else float(speed)
    except ValueError:
        factor = 0
    if factor is not None and not 0 < factor < math.inf:
        raise MuseumError(f"--speed takes 'real' or a positive factor, not '{speed}'.")
    return factor


def _introduce(live: Run) -> None:
    exhibit = live.request.exhibit
    if exhibit:
        say(f"{exhibit.entry.title} ({live.request.spec.name}; {exhibit.entry.provenance})", "bold")
        if sys.stderr.isatty() and exhibit.entry.story:
            print_story(exhibit.entry.story, exhibit.id, stderr=True)
    for note in live.machine.program.notes:
        say(note, "dim")
    if exhibit or live.machine.program.notes:
        say()


def _summarise(live: Run, report: Report, brief: bool) -> None:
    if report["status"] != "finished":
        (warn if report["status"] == "waiting" else complain)(f"\n{report['status'].title()}: {report['message']}")
    for check in report["checks"]:
        if not check["passed"]:
            complain(f"Check failed: {check['check']}" + (f"; found {check['found']}" if "found" in check else ""))
    if brief:
        return
    machine, exhibit, metrics = live.machine, live.request.exhibit, report["metrics"]
    spec, took = live.request.spec, duration(metrics["machine_seconds"])
    subject = machine.timed_subject() or f"The real {spec.name}"
    steps = "this one step" if metrics["instructions"] == 1 else f"these {metrics['instructions']:,} {spec.steps_are}"
    say(
        f"\n{subject} would have taken {f'perhaps {took}' if spec.timing_is_estimated else took} over "
        f"{steps}; here that took {duration(metrics['host_seconds'])}.",
        "bold",
    )
    if own := [f"{m.name} {figure(metrics[m.name])}" for m in machine.metrics if metrics[m.name]]:
        say(", ".join(own), "dim")
    if report["checks"] and report.passed:
        say(f"Checks passed: {len(report['checks'])}.", "green")
    elif exhibit and exhibit.entry.expect and live.changed and not exhibit.check_changed_runs:
        say("You changed the exhibit, so its checks were not applied.", "dim")


def _own_files(request: Request) -> list[Path]:
    return [request.exhibit.folder / request.fill_in(name) for name in request.named_files] if request.exhibit else []


def _save(files: Sequence[File], folder: Path) -> None:
    written = session.writer.write_into(folder, [(file.name, file.data) for file in files])
    say(f"Saved in {folder}: {', '.join(file.name for file in written) or 'nothing'}")
    for file in written:
        if file.name != file.wanted:
            warn(f"{folder / file.wanted} was left as it is; the new one is {file.name}.")


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--machine", metavar="ID", required=True, help="The machine to build for.")
@click.option("--out", metavar="FILE", required=True, type=Path, help="The object deck, tape or executable to write.")
@arguments.settings
@click.option("--listings", metavar="DIR", type=Path, help="Save listings and maps here.")
def build(files: Sequence[Path], machine: str, out: Path, settings: Sequence[str], listings: Path | None) -> None:
    """Translate your source into the machine's own object deck, tape or executable."""
    with progress_line():
        spec = session.registry.spec(machine)
        built = for_files(spec, files, None, parse_settings(settings), out.name).build()
    if built.product is None:
        raise MuseumError(
            f"These files leave nothing to build for the {spec.name}; `museum run` takes them as they are."
        )
    session.writer.write(out, built.product.data, products_of(spec, out.name))
    for note in built.notes:
        say(note, "dim")
    say(f"Wrote {out}")
    if listings:
        _save(built.listings, listings)


@click.command()
@click.argument("names", metavar="[EXHIBIT | TOUR]...", nargs=-1)
@click.option("--machine", metavar="ID", help="Only this machine's exhibits.")
@arguments.limits
def verify(names: Sequence[str], machine: str | None, max_instructions: int, max_seconds: float | None) -> None:
    """Run exhibits and tours, all of them by default, and apply their checks."""
    from museum.teaching.tours import verify_tour
    from museum.teaching.verification import verify_exhibit

    catalogue = session.catalogue
    chosen: list[Exhibit | Tour] = [catalogue.tours.get(name) or arguments.find_exhibit(name) for name in names]
    chosen = chosen or [*catalogue.search(machine=machine), *(() if machine else catalogue.tours.values())]
    counts = {"passed": 0, "failed": 0, "skipped": 0}
    limits = batch.Limits(max_instructions, max_seconds)
    for item in chosen:
        with progress_line():
            verdict, reasons = verify_tour(item, catalogue) if isinstance(item, Tour) else verify_exhibit(item, limits)
        counts[verdict] += 1
        if verdict == "skipped":
            reasons = list(map(session.with_catalogues, reasons))
        print(inert(f"{verdict:8}{item.id}" + "".join(f"\n        {reason}" for reason in reasons)), flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    broken = not names and session.report_catalogue_problems()
    sys.exit(2 if broken else 1 if counts["failed"] else 0)
