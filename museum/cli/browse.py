"""`list` and `machines`."""

import sys

import click

from museum.catalogue import summaries
from museum.cli.console import print_json, print_table, say, session


@click.command("list")
@click.argument("words", nargs=-1)
@click.option("--machine", metavar="ID", help="Only this machine's exhibits.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_exhibits(words: tuple[str, ...], machine: str | None, as_json: bool) -> None:
    """List the exhibits, or those that mention all the WORDS."""
    exhibits = map(summaries.exhibit_summary, session.catalogue.exhibits.values())
    found = summaries.search(exhibits, words, machine and session.registry.spec(machine).id)
    if as_json:
        print_json(found)
    elif found:
        rows = [(e["id"], e["title"], e["year"] or "", e["provenance"] + ("" if e["ready"] else " *")) for e in found]
        print_table(("Exhibit", "Title", "Year", "Provenance"), rows)
        if not all(exhibit["ready"] for exhibit in found):
            print(f"\n * needs original software: `{session.command('show', 'EXHIBIT')}` says how to get it")
    else:
        say("No exhibit matches.")
    if session.report_catalogue_problems():
        sys.exit(2)


@click.command("machines")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_machines(as_json: bool) -> None:
    """List the machines."""
    specs = session.registry.by_year()
    if as_json:
        print_json([summaries.machine_summary(spec) for spec in specs])
    else:
        rows = [(s.id, s.name, f"annex of {s.annex_of}" if s.annex_of else s.year, s.summary) for s in specs]
        print_table(("Machine", "Name", "Year", "What it is"), rows)
