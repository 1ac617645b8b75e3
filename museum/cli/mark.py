"""`mark`: a folder of students' programs against an exhibit's checks."""

from pathlib import Path
from typing import Any

import click

from museum.catalogue import Exhibit, Tour
from museum.cli import arguments
from museum.cli.console import print_json, print_table, say, session
from museum.cli.terminal import progress_line
from museum.model import MuseumError
from museum.runner import batch
from museum.teaching import marking
from museum.teaching.submissions import submissions
from museum.toolchain.sheets import table_as_csv


@click.command()
@click.argument("exhibit", metavar="EXHIBIT|TOUR")
@click.argument("folder", type=Path)
@click.option("--csv", metavar="FILE", type=Path, help="Save the table, with each run's metrics.")
@click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")
@click.option("--as", "replaces", metavar="NAME", default="", help="The one file that a submission replaces.")
@arguments.limits
def mark(
    exhibit: str,
    folder: Path,
    csv: Path | None,
    as_json: bool,
    replaces: str,
    max_instructions: int,
    max_seconds: float | None,
) -> None:
    """Run each file or subfolder of FOLDER in place of the exhibit's program, and apply the exhibit's checks.

    For a tour, each is a file of answers that a student has saved from it.
    Each run is stopped after 10 seconds, unless --max-seconds says otherwise.
    """
    paths = submissions(folder)
    chosen = session.catalogue.tours.get(exhibit) or arguments.find_exhibit(exhibit)
    if csv:
        paths = [path for path in paths if path.resolve() != csv.resolve()]  # the marks of an earlier time
    session.inputs.update(file for path in paths for file in (path, *path.rglob("*")))
    if csv:
        session.writer.check(csv, marking.TABLE)
    limits = batch.Limits(max_instructions, marking.DEFAULT_SECONDS if max_seconds is None else max_seconds)
    rows = []
    with progress_line() as progress:
        for row in marking.rows(_marker(chosen, limits, replaces), paths):
            rows.append(row)
            progress.show(f"Marked {len(rows)} of {len(paths)}")
    if as_json:
        print_json(rows)
    else:
        shown = (
            (row["submission"], str(row["passed"]).lower(), f"{row['points']} of {row['out_of']}", row["feedback"])
            for row in rows
        )
        print_table(("submission", "passed", "points", "feedback"), shown)
    if csv:  # last, so that the marks have been seen even if it cannot be written
        session.writer.write(csv, table_as_csv(_in_columns(rows)), marking.TABLE)
    say(f"\n{sum(row['passed'] for row in rows)} of {len(rows)} passed." + (f" Wrote {csv}" if csv else ""))


def _marker(chosen: Exhibit | Tour, limits: batch.Limits, replaces: str) -> marking.Marker:
    if isinstance(chosen, Exhibit):
        return marking.ExhibitMarker(chosen, limits, replaces)
    if replaces:
        raise MuseumError("--as is for an exhibit; a tour's exercises name their own files.")
    return marking.TourMarker(chosen, session.catalogue, limits)


def _in_columns(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A submission that never ran has no metrics, but the columns keep their order."""
    fullest = max(rows or [{}], key=len)
    blank = dict.fromkeys(fullest, "")
    return [blank | row for row in rows]
