"""`show`: the story of an exhibit or a machine."""

from collections.abc import Iterable, Sequence
from typing import Any

import click

from museum.catalogue import Exhibit, originals
from museum.catalogue.summaries import PROVENANCE
from museum.cli.arguments import misplaced
from museum.cli.console import console, print_story, print_table, session
from museum.drawing.words import inert
from museum.model import Build, Job, MachineSpec, Option
from museum.model.spec import resolve_options
from museum.plugins import load_machine
from museum.runner.request import Request


@click.command()
@click.argument("name", metavar="EXHIBIT|MACHINE")
def show(name: str) -> None:
    """Tell the story of an exhibit or a machine, with its sources, files, options and fidelity."""
    catalogue = session.catalogue
    if name in catalogue.registry.machines and name not in catalogue.exhibits:
        _show_machine(catalogue.registry.machines[name])
    elif catalogue.knows(name):
        _show_exhibit(catalogue.find(name))
    else:
        raise misplaced("exhibit or machine", name, [*catalogue.exhibits, *catalogue.registry.machines])


def _heading(text: str) -> None:
    console().print("\n" + inert(text), style="bold")


def _section(title: str, rows: Iterable[Sequence[Any]]) -> None:
    if rows := list(rows):
        _heading(title)
        print_table([""] * len(rows[0]), rows)


def _bullets(title: str, items: Iterable[str]) -> None:
    _section(title, (("•", item) for item in items))


def _option_rows(options: Iterable[Option], values: dict[str, Any]) -> Iterable[tuple[str, str]]:
    for option in options:
        value = values[option.name]
        choices = f" ({', '.join(map(str, option.choices))})" if option.choices else ""
        yield f"{option.name}={('off', 'on')[value] if isinstance(value, bool) else value}", option.doc + choices


def _show_exhibit(exhibit: Exhibit) -> None:
    entry, spec = exhibit.entry, exhibit.spec
    console().print(inert(entry.title), style="bold")
    print(f"{spec.name}{f', {entry.year}' if entry.year else ''}; {entry.provenance}: {PROVENANCE[entry.provenance]}\n")
    print_story(entry.story, entry.id)
    _bullets("Sources", entry.sources)
    media = {original.name for original in exhibit.originals}
    _bullets("Files", (str(exhibit.folder / path) for path in exhibit.written_paths() if path not in media))
    _section(
        "Original software",
        (
            (
                o.name,
                "stored" if originals.has(o) else "missing",
                o.rights + (f" Given by {o.donor}." if o.donor else ""),
            )
            for o in exhibit.originals
        ),
    )
    if missing := [original for original in exhibit.originals if not originals.has(original)]:
        print(f"\n{inert(session.with_catalogues(str(originals.MissingMedia(missing, exhibit.id))))}")
    options = exhibit.adjustable
    _section("Options (--set NAME=VALUE)", _option_rows(options, exhibit.settings({})))
    _bullets("Fidelity: reconstructed on this machine", spec.fidelity.reconstructed)
    print(f"\nRun it with `{session.command('run', entry.id)}`. `museum show {spec.id}` tells more of the machine.")


def _show_machine(spec: MachineSpec) -> None:
    defaults = resolve_options(spec.options, {})
    machine = Request(spec, load_machine(spec), Job((), defaults)).make_machine(Build())
    console().print(f"{spec.name} ({', '.join(filter(None, (spec.maker, str(spec.year))))})", style="bold")
    print(spec.summary + "\n")
    print_story(spec.story, "EXHIBIT")
    _section("Figures", spec.figures.items())
    _bullets("Documented", spec.fidelity.documented)
    _bullets("Reconstructed", spec.fidelity.reconstructed)
    _bullets("Left out", spec.fidelity.left_out)
    _bullets("Sources", spec.sources)
    _section("Files", ((" ".join(k.suffixes), f"{k.name}: {k.doc}") for k in spec.languages + spec.formats))
    _section("Options (--set NAME=VALUE)", _option_rows(spec.options, defaults))
    _section("Devices", ((device.name, device.doc) for device in machine.peripherals.values()))
    _section("Console keys", ((key.name, key.doc) for key in machine.keys))
    _section("Switches", ((switch.name, switch.doc) for switch in machine.switches))
    _section("Metrics", ((metric.name, metric.doc) for metric in machine.metrics))
    _section("Events", ((kind.name, kind.doc) for kind in machine.event_kinds))
    annexes = [other for other in session.registry.machines.values() if other.annex_of == spec.id]
    _section("Annexes", ((annex.id, annex.name) for annex in annexes))
    _section("Exhibits", ((e.id, e.entry.title) for e in session.catalogue.search(machine=spec.id)))
