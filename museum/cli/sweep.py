"""`sweep`: one exhibit under several settings."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from museum.catalogue.files import read_file
from museum.cli import arguments
from museum.cli.console import COLUMN_GAP, console, parse_settings, print_json, print_table, say, session, warn
from museum.cli.terminal import progress_line
from museum.drawing.words import figure
from museum.runner import batch
from museum.storage.writing import Kind
from museum.teaching import sweeps
from museum.toolchain.sheets import table_as_csv

# Matplotlib signs each picture, whatever its format.
_PLOT = Kind("a plot", lambda data: b"matplotlib.org" in data)


@click.command()
@click.argument("exhibit")
@click.argument("ranges", metavar="NAME=A,B,C...", nargs=-1, required=True)
@arguments.changes
@click.option("--metric", metavar="NAME", multiple=True, help="Show only these; the first is the one plotted.")
@click.option("--csv", metavar="FILE", type=Path, help="Save every metric as CSV.")
@click.option("--plot", metavar="FILE", type=Path, help="Save a plot (.png, .svg or .pdf).")
@click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")
@arguments.limits
def sweep(
    exhibit: str,
    ranges: Sequence[str],
    replace: Sequence[Path],
    data: Path | None,
    settings: Sequence[str],
    metric: Sequence[str],
    csv: Path | None,
    plot: Path | None,
    as_json: bool,
    max_instructions: int,
    max_seconds: float | None,
) -> None:
    """Run an exhibit with every combination of some options, and tabulate its metrics."""
    values = {name: sweeps.split_values(text) for name, text in parse_settings(ranges).items()}
    plan = sweeps.Sweep(
        arguments.find_exhibit(exhibit),
        values,
        parse_settings(settings),
        [read_file(path) for path in replace],
        read_file(data) if data else None,
    )
    shown = plan.check_metrics(list(metric))
    if csv:
        session.writer.check(csv, sweeps.TABLE)
    if plot:
        session.writer.check(plot, _PLOT)
    rows = []
    with progress_line() as progress:
        for number, point in enumerate(plan.points, 1):
            progress.show(f"Run {number} of {len(plan.points)}")
            rows.append(plan.run(point, batch.Limits(max_instructions, max_seconds)))
    if as_json:
        print_json(rows)
    else:
        shown = shown or sweeps.telling_metrics(rows, values)
        for number, metrics in enumerate(_side_by_side(rows, list(values), ["status", *shown])):
            if number:
                print()
            columns = [*values, *metrics]
            print_table(columns, ([figure(row.get(name, "")) for name in columns] for row in rows), right=shown)
    for row in rows:
        if row["message"]:
            warn(f"{' '.join(f'{name}={row[name]}' for name in values)}: {row['message']}")
    if csv:
        session.writer.write(csv, table_as_csv(rows), sweeps.TABLE)
        say(f"Wrote {csv}")
    if plot:
        from museum.drawing.pictures import draw

        view = plan.plot(rows, metric[0] if metric else "machine_seconds")
        picture = draw(view, plan.exhibit.entry.title, plot.suffix.lower().lstrip(".") or "png")
        session.writer.write(plot, picture, _PLOT)
        say(f"Wrote {plot}")
    sys.exit(1 if any(row["message"] for row in rows) else 0)


def _side_by_side(rows: Sequence[Mapping[str, object]], options: list[str], metrics: list[str]) -> list[list[str]]:
    """The metrics in groups that fit the terminal beside the options, so that no number is folded."""

    def width(column: str) -> int:
        return max(len(column), *(len(figure(row.get(column, ""))) for row in rows)) + COLUMN_GAP

    groups: list[list[str]] = []
    for metric in metrics:
        if groups and sum(map(width, [*options, *groups[-1], metric])) <= console().width:
            groups[-1].append(metric)
        else:
            groups.append([metric])
    return groups
