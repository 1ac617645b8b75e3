"""`publish`: the gallery as a static site."""

from pathlib import Path

import click

from museum.cli.console import say, session, warn
from museum.cli.terminal import progress_line
from museum.model import MuseumError


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("names", metavar="[MACHINE | EXHIBIT | TOUR]...", nargs=-1)
@click.option("--kiosk", is_flag=True, help="Make a site for the public, unattended.")
@click.option("--idle-seconds", metavar="S", type=click.FloatRange(1), default=60, help="When a kiosk resets itself.")
@click.option("--allow", metavar="DIR", type=Path, multiple=True, help="Also take exhibits' files from this folder.")
def publish(folder: Path, names: tuple[str, ...], kiosk: bool, idle_seconds: float, allow: tuple[Path, ...]) -> None:
    """Write the gallery, or the part that is named, as a folder that any static host can serve."""
    from museum.web.publishing.site import Choices, Site

    if folder.exists() and not folder.is_dir():
        raise MuseumError(f"{folder} is a file; name a folder for the site.")
    catalogue = session.catalogue
    for path in catalogue.paths():
        if path.resolve().is_relative_to(folder.resolve()):
            raise MuseumError(f"{folder} holds {path}, which would be served with the site. Name another folder.")
    with progress_line():
        site = Site(catalogue, Choices(names, idle_seconds if kiosk else None, allow), warn)
        session.report_catalogue_problems()
        files = site.make()
    session.writer.write_tree(folder, files)
    megabytes = sum(map(len, files.values())) / 1e6
    say(f"Wrote {megabytes:.0f} MB to {folder}. Exhibits: {len(catalogue.exhibits)}. Tours: {len(catalogue.tours)}.")
    say(f"To try it: python -m http.server --bind 127.0.0.1 --directory {folder}")
