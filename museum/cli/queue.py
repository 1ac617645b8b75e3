"""`queue`: long runs that wait their turn, and outlast a kill or a restart."""

import os
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

import click

from museum.cli import arguments
from museum.cli.console import complain, print_json, print_table, say, session
from museum.cli.running import Reporting
from museum.debugger import queue as store
from museum.debugger import saved
from museum.model import MuseumError
from museum.runner import batch

LOWEST_PRIORITY = 19
IDLE_SECONDS = 2.0
_number = click.argument("number", metavar="JOB", type=click.IntRange(1))


@click.group(invoke_without_command=True)
@click.pass_context
def queue(context: click.Context) -> None:
    """Hold long runs, and work through them at low priority."""
    if context.invoked_subcommand is None:
        context.invoke(list_jobs)


@queue.command()
@arguments.what_to_run
@click.option("--dump", metavar="SYMBOL[:COUNT]", multiple=True, help="Report cells of memory.")
@arguments.limits
def add(
    targets: Sequence[str],
    machine: str | None,
    replace: Sequence[Path],
    data: Path | None,
    settings: Sequence[str],
    dump: Sequence[str],
    max_instructions: int,
    max_seconds: float | None,
) -> None:
    """Build an exhibit or your own program, put it in the queue, and print its number."""
    request = arguments.request_from(targets, machine, replace, data, settings)
    title = " ".join([*targets, *settings]).encode(errors="replace").decode()
    print(store.add(request, title, batch.Limits(max_instructions, max_seconds), dump))


@queue.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print the jobs as JSON.")
def list_jobs(as_json: bool = False) -> None:
    """Show the jobs, and how far each has got."""
    jobs = store.jobs()
    if as_json:
        print_json([vars(job) for job in jobs])
    elif jobs:
        rows = [(job.number, job.status, f"{job.steps:,}", job.title) for job in jobs]
        print_table(("Job", "Status", "Steps", "What"), rows, right=("Job", "Steps"))
    else:
        say("The queue is empty. `museum queue add` takes what `museum run` does.")


@queue.command()
@click.option("--wait", is_flag=True, help="When the queue is empty, wait for more jobs.")
@click.option(
    "--save-every",
    metavar="S",
    type=click.FloatRange(0),
    default=store.SAVE_SECONDS,
    help=f"Seconds between saved states; {store.SAVE_SECONDS:g} by default.",
)
def work(wait: bool, save_every: float) -> None:
    """Run the jobs in turn, each from its last saved state."""
    if hasattr(os, "nice"):  # Windows has none
        os.nice(LOWEST_PRIORITY)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    for job in store.work(session.catalogue, stopping.is_set, save_every, IDLE_SECONDS if wait else None):
        say(f"Job {job.number}, {job.title}: {job.status} after {job.steps:,} steps. {job.message}".strip())
    if stopping.is_set():
        say("Stopped. The next worker will go on from here.")


@queue.command()
@_number
@click.option("--json", "as_json", is_flag=True, help="Print the report, and nothing else.")
@click.option("--out", metavar="DIR", type=Path, help="Save listings, decks, media and plots.")
@click.option("--save", metavar="FILE", type=Path, help="Write its last saved state, for the debugger.")
def show(number: int, as_json: bool, out: Path | None, save: Path | None) -> None:
    """Print what a job has printed. The exit status is that of `run`."""
    wanted, job, report = Reporting(as_json, out, (), None), store.job(number), store.report(number)
    if save:
        session.writer.write(save, store.saved_run(number), saved.KIND)
        say(f"Wrote {save}")
    if job.status == store.FAILED:
        raise MuseumError(job.message)
    run = store.opened(number, session.catalogue)
    if not as_json:
        print(run.machine.output(), end="", flush=True)
    if report is None:
        complain(f"Job {number} has not ended: it has made {job.steps:,} steps.")
        sys.exit(1)
    if report["status"] != "finished":
        complain(f"{report['status'].title()}: {report['message']}")
    for check in report["checks"]:
        if not check["passed"]:
            complain(f"Check failed: {check['check']}")
    wanted.deliver(run, report, {})
    sys.exit(0 if report.passed else 1)


@queue.command()
@_number
def remove(number: int) -> None:
    """Forget a job and its results."""
    store.remove(number)
