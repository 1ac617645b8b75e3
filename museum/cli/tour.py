"""`tour`: a lesson at the terminal."""

import string
import sys
from pathlib import Path

import click

from museum.catalogue.files import read_file
from museum.catalogue.schema import Exercise, Question
from museum.cli import arguments
from museum.cli.console import ask, console, print_markdown, print_story, print_table, say, session
from museum.cli.terminal import progress_line
from museum.debugger.debugger import Debugger
from museum.drawing.text import as_text
from museum.drawing.words import duration, inert
from museum.model import File, MuseumError
from museum.model.machine import declared
from museum.runner import batch
from museum.runner.request import for_exhibit
from museum.runner.run import Run
from museum.teaching import handin
from museum.teaching.tours import EXERCISE_LIMITS, Lesson, lessons

MOST_LINES_SHOWN = 30


class _Left(Exception):
    """The student has stopped for now."""


@click.command()
@click.argument("tour_id", metavar="[ID]", required=False)
@click.option("--step", metavar="N", type=click.IntRange(1), default=1, help="Begin at this step.")
@click.option("--folder", metavar="DIR", type=Path, help="Where to put the files of exercises; by default, ./ID.")
@click.option("--hand-in", metavar="FILE", type=Path, help="Only save your answers to the exercises, as one file.")
def tour(tour_id: str | None, step: int, folder: Path | None, hand_in: Path | None) -> None:
    """Play a lesson, or list them."""
    catalogue = session.catalogue
    if tour_id is None:
        rows = [(t.id, t.entry.title, t.entry.minutes or "") for t in catalogue.tours.values()]
        print_table(("Tour", "Title", "Minutes"), rows)
        sys.exit(2 if session.report_catalogue_problems() else 0)
    chosen = arguments.find_tour(tour_id)
    steps = lessons(chosen, catalogue)
    if hand_in:
        _hand_in(steps, folder or Path(tour_id), hand_in)
        return
    if step > len(steps):
        raise MuseumError(f"{tour_id} has {len(steps)} steps.")
    console().print(inert(chosen.entry.title), style="bold")
    for lesson in steps[step - 1 :]:
        resume = lesson.index + 1
        try:
            console().print(inert(f"\n{lesson.index + 1} of {len(steps)}. {lesson.entry.title}\n"), style="bold cyan")
            _play(lesson, folder or Path(tour_id))
            resume += 1
            if lesson is not steps[-1] and sys.stdin.isatty():
                _reply("\nRETURN goes on; q stops. ")
        except _Left:
            words = ["tour", tour_id, "--step", str(resume), *(("--folder", str(folder)) if folder else ())]
            say(f"\nGo on from here with `{session.command(*words)}`.")
            return
    say("\nThat is the end of the tour.", "bold")


def _answer_path(lesson: Lesson, exercise: Exercise, folder: Path) -> Path:
    return folder / f"step-{lesson.index + 1}" / exercise.file


def _hand_in(steps: list[Lesson], folder: Path, destination: Path) -> None:
    paths = {
        lesson.id: _answer_path(lesson, lesson.entry.exercise, folder) for lesson in steps if lesson.entry.exercise
    }
    answers = {step_id: read_file(path).text() for step_id, path in paths.items() if path.exists()}
    if not answers:
        raise MuseumError(f"There are no answers under {folder}. Play the tour first, or name its --folder.")
    session.writer.write(destination, handin.pack(steps[0].tour.id, answers), handin.KIND)
    say(f"Wrote {destination}, with answers to {len(answers)} of {len(paths)} exercises.")


def _reply(prompt: str) -> str:
    line = ask(prompt)
    if line is None or line.strip().lower() in ("q", "quit"):
        raise _Left
    return line.strip().lower()


def _play(lesson: Lesson, folder: Path) -> None:
    entry = lesson.entry
    if entry.say:
        print_story(entry.say, lesson.exhibit.id if lesson.exhibit else "EXHIBIT")
    choice = _predict(entry.ask) if entry.ask else None
    if lesson.exhibit and (entry.run_to or (entry.view and not entry.exercise)):
        _demonstrate(lesson)
    if entry.ask:
        print(inert("\nRight." if choice == entry.ask.answer else f"\nThe answer is: {entry.ask.answer}"))
        print_markdown(entry.ask.explain)
    if entry.exercise:
        _exercise(lesson, entry.exercise, folder)


def _predict(question: Question) -> str:
    print()
    print_markdown(question.question)
    lettered = dict(zip(string.ascii_lowercase, question.choices, strict=False))  # many choices are numbers
    print_table(("", ""), lettered.items())
    choices = {choice.lower(): choice for choice in question.choices} | lettered
    while (reply := _reply("Your prediction: ")) not in choices:
        say(f"Give a letter from a to {max(lettered)}, or q to stop.")
    return choices[reply]


def _demonstrate(lesson: Lesson) -> None:
    with progress_line():
        run = Debugger(lesson.request())
        end = lesson.prepare(run)
        printed = len(run.machine.printed)
        run.seek(end)
    _show(run, printed, lesson.entry.view)


def _try_out(lesson: Lesson, edit: File) -> None:
    """Run the student's file with the exhibit's own data, so that they can see what it does."""
    assert lesson.exhibit
    with progress_line():
        run = Run(for_exhibit(lesson.exhibit, [edit]))
        batch.finish(run, EXERCISE_LIMITS)
    _show(run, 0, lesson.entry.view)


def _show(run: Run, printed: int, view_name: str) -> None:
    """What the run has printed from the entry `printed` on, and a view."""
    machine = run.machine
    where = f"the {run.request.spec.name} after {run.steps:,} steps and {duration(machine.clock.seconds)}"
    console().print(f"\n[{where}]", style="dim")
    if lines := inert(machine.output(printed)).strip("\n").splitlines():
        print("\n".join(["..."] * (len(lines) > MOST_LINES_SHOWN) + lines[-MOST_LINES_SHOWN:]))
    if (outcome := run.outcome()) and outcome[0] in ("fault", "limit"):
        print(inert(f"{outcome[0].title()}: {outcome[1]}"))
    if view_name and (view := machine.view(view_name)):
        console().print("\n" + declared("view", view_name, machine.views).title, style="bold")
        print(as_text(view))


def _exercise(lesson: Lesson, exercise: Exercise, folder: Path) -> None:
    print()
    print_markdown(exercise.task)
    path = _answer_path(lesson, exercise, folder)
    session.writer.create(path, lesson.starting_file().data)
    print(inert(f"\nEdit {path}."))
    while (reply := _reply("\nRETURN checks it; or run, hint, skip, q: ")) != "skip":
        if reply == "hint":
            print_markdown(exercise.hint or "There is no hint for this one.")
            continue
        try:
            edit = File(exercise.file, read_file(path).data)
            if reply == "run":
                _try_out(lesson, edit)
                continue
            with progress_line():
                judgement = lesson.judge(edit.data)
            reasons = list(map(str, judgement.diagnostics)) or judgement.reasons
        except MuseumError as error:
            reasons = [str(error)]
        print(inert("\n".join(["Not yet:", *reasons])) if reasons else "Passed.")
        if not reasons:
            return
