"""The command line: a thin face over the runner. A command's module is imported only when it is needed."""

import argparse
import importlib
import io
import os
import sys

import click

from museum.catalogue.originals import MissingMedia
from museum.cli.console import complain, session, welcome
from museum.errors import is_output_failure
from museum.model import MuseumError, unknown
from museum.plugins import PluginError
from museum.storage.reading import noting_reads

COMMANDS = {
    "serve": "serve:serve",
    "publish": "publish:publish",
    "list": "browse:list_exhibits",
    "machines": "browse:list_machines",
    "show": "show:show",
    "run": "running:run",
    "build": "running:build",
    "sweep": "sweep:sweep",
    "queue": "queue:queue",
    "verify": "running:verify",
    "media": "media:media",
    "debug": "debug:debug",
    "tour": "tour:tour",
    "mark": "mark:mark",
    "inspect": "curating:inspect",
    "new-exhibit": "curating:new_exhibit",
    "new-machine": "authoring:new_machine",
    "check-machine": "authoring:check_machine",
    "schema": "curating:print_schema",
}


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Take out the two options that may stand anywhere. On Windows, click has by now expanded `*.f` and `~`."""
        anywhere = argparse.ArgumentParser("museum", add_help=False, allow_abbrev=False)
        anywhere.add_argument("--catalogue", action="append", default=[])
        anywhere.add_argument("--traceback", action="store_true")
        known, rest = anywhere.parse_known_args(args)
        session.catalogue_files, session.traceback = known.catalogue, known.traceback
        return super().parse_args(ctx, rest)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise unknown("command", cmd_name, COMMANDS)
        module, _, name = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(importlib.import_module(f"museum.cli.{module}"), name)
        return command


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@click.version_option(package_name="computing-museum")
@click.pass_context
def museum(context: click.Context) -> None:
    """A museum of computers that run.

    With any command, --catalogue FILE adds your own exhibits and --traceback shows where an error arose.
    """
    if context.invoked_subcommand is None:
        welcome()


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        with noting_reads() as inputs:
            session.begin(inputs)
            _obey(arguments)
    except Exception as error:
        if session.traceback:
            raise
        sys.exit(_explain(error))


def _obey(arguments: list[str] | None) -> None:
    try:
        museum(arguments, prog_name="museum")
    finally:
        sys.stdout.flush()  # now, while a failure can still be explained


def _explain(error: Exception) -> int:
    """Tell the user, and give the exit status."""
    if isinstance(error, MuseumError):
        complain(session.with_catalogues(str(error)) if isinstance(error, MissingMedia) else str(error))
        return 1 if isinstance(error, PluginError) else 2
    if isinstance(error, OSError) and is_output_failure(error):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        if not isinstance(error, BrokenPipeError):
            complain(f"Cannot write the standard output: {error.strerror}.")
        return 1
    complain(f"The museum itself failed: {type(error).__name__}: {error}\n--traceback shows where.")
    return 1
