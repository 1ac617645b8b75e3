"""Lessons: the steps of a tour, the moments that they run to, and their exercises."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from museum.catalogue import Catalogue, Exhibit, Tour
from museum.catalogue.files import read_file
from museum.catalogue.schema import Exercise, Moment, TourStep
from museum.debugger.debugger import Debugger
from museum.model import File, MuseumError, SourceError, unknown
from museum.model.machine import declared
from museum.runner import batch, checks
from museum.runner.report import make_report
from museum.runner.request import Request, catalogued_files, for_exhibit
from museum.teaching.verification import Judgement, Requester, Verdict, judge, judge_submission, unmet, verdict_of

MOST_STEPS_TO_A_MOMENT = 10**9
EXERCISE_LIMITS = batch.Limits(seconds=10, adjustable=False)


@dataclass(frozen=True)
class Lesson:
    """One step of a tour, with all that it inherits. It needs no other step to have been played."""

    tour: Tour
    index: int
    exhibit: Exhibit | None  # with the step's options
    begins_at: Moment | None  # where the previous step left the same run; None is the start

    @property
    def entry(self) -> TourStep:
        return self.tour.entry.steps[self.index]

    @property
    def id(self) -> str:
        return self.tour.entry.step_ids[self.index]

    def error(self, message: str, *place: str) -> MuseumError:
        return self.tour.error(message, "steps", self.index, *place)

    def _exercise(self) -> tuple[Exercise, Exhibit]:
        if self.entry.exercise is None or self.exhibit is None:
            raise MuseumError("This step has no exercise.")
        return self.entry.exercise, self.exhibit

    def _read(self, path: str, key: str) -> bytes:
        read = self.tour.read_shown if key == "start" else read_file
        try:
            return read(self.tour.folder / path).data
        except MuseumError as error:
            raise self.error(str(error), "exercise", key) from None

    def starting_file(self) -> File:
        """What the student is given to edit."""
        exercise, exhibit = self._exercise()
        named, companions = catalogued_files(exhibit, exhibit.settings({}))
        files = {Path(file.name).name: file for file in (*named.values(), *companions)}
        if exercise.file not in files:
            raise self.error(str(unknown(f"file in {exhibit.id} called", exercise.file, files)), "exercise", "file")
        return File(exercise.file, self._read(exercise.start, "start") if exercise.start else files[exercise.file].data)

    def model_answer(self) -> File:
        exercise, _ = self._exercise()
        if exercise.answer:
            return File(exercise.file, self._read(exercise.answer, "answer"))
        text = self.starting_file().text()
        for old, new in exercise.answer_edits.items():
            if text.count(old) != 1:
                found = f"{exercise.file} has this text {text.count(old)} times, not once."
                raise self.error(found, "exercise", "answer_edits", old)
            text = text.replace(old, new)
        return File(exercise.file, text.encode())

    def judge(self, content: bytes, limits: batch.Limits = EXERCISE_LIMITS) -> Judgement:
        """Run the student's version of the file."""
        return judge_submission(*self._trials_of(content), limits)

    def faults_of_model_answer(self) -> list[str]:
        """In full, for the teacher."""
        return judge(*self._trials_of(self.model_answer().data), EXERCISE_LIMITS, for_student=False).reasons

    def trials(self) -> dict[str, Exhibit]:
        exercise, exhibit = self._exercise()
        return exhibit.trials(exercise, self.tour.folder)

    def _trials_of(self, content: bytes) -> tuple[dict[str, Exhibit], Requester]:
        edit = [File(self._exercise()[0].file, content)]
        return self.trials(), lambda trial: for_exhibit(trial, edit)

    def request(self) -> Request:
        assert self.exhibit
        return for_exhibit(self.exhibit, [self.starting_file()] if self.entry.exercise else [])

    def prepare(self, run: Debugger) -> int:
        """Put a new run where the step begins, and give the step count at which it ends."""
        start = self._reach(run, self.begins_at) if self.begins_at else 0
        end = self._reach(run, self.entry.run_to) if self.entry.run_to else start
        run.seek(min(start, end))
        return end

    def _reach(self, run: Debugger, moment: Moment) -> int:
        try:
            return reach(run, moment)
        except MuseumError as error:
            raise self.error(str(error), "run_to") from None


def lessons(tour: Tour, catalogue: Catalogue) -> list[Lesson]:
    found: list[Lesson] = []
    exhibit, moment = None, None
    for index, step in enumerate(tour.entry.steps):
        try:
            if step.exhibit:
                exhibit, moment = catalogue.find(step.exhibit), None
            if exhibit is None and (step.options or step.view or step.run_to or step.expect or step.exercise):
                raise MuseumError("This step needs an exhibit.")
            if exhibit and step.options:
                exhibit.settings(step.options)
                exhibit, moment = exhibit.changed(options=exhibit.entry.options | step.options, expect=[]), None
        except MuseumError as error:
            raise error if isinstance(error, SourceError) else tour.error(str(error), "steps", index) from None
        found.append(Lesson(tour, index, exhibit, None if step.exercise else moment))
        moment = None if step.exercise else step.run_to or moment
    return found


def reach(run: Debugger, moment: Moment) -> int:
    """Take the run from its start to the moment, typing the exhibit's prepared input if it is asked for."""
    run.seek(0)
    place = f"event {moment.event}" if moment.event else moment.at
    point = run.break_at(place) if place else None
    end = MOST_STEPS_TO_A_MOMENT if moment.instructions is None else moment.instructions
    hits, attendant = 0, batch.Attendant()

    def arrived() -> bool:
        if moment.text:
            return run.machine.output().count(moment.text) >= moment.count
        return hits >= moment.count if point else run.steps >= end

    try:
        while not arrived():
            before = run.steps
            if outcome := run.outcome():
                if run.progress.stop and outcome[0] == "waiting" and attendant.assist(run, run.progress.stop):
                    continue
                if not moment.is_the_end:
                    raise MuseumError(f"The run ends before this moment comes. {outcome[1]}".strip())
                break
            if before >= end:
                raise MuseumError(f"This moment has not come after {end:,} instructions.")
            hits += run.advance(min(end - before, max(1000, before))).probed
            if moment.text and arrived():  # narrow it down to the step that printed
                while run.steps - before > 1:
                    after, middle = run.steps, (before + run.steps) // 2
                    run.seek(middle)
                    if not arrived():
                        before = middle
                        run.seek(after)
    finally:
        if point:
            run.clear(point.name)
    return run.steps


def verify_tour(tour: Tour, catalogue: Catalogue) -> tuple[Verdict, list[str]]:
    """Every step reaches its moment, and every exercise fails as given and passes with its model answer."""
    return verdict_of(
        lambda: [
            f"step {lesson.index + 1} ({lesson.entry.title}): {reason}"
            for lesson in lessons(tour, catalogue)
            if lesson.exhibit
            for reason in _faults(lesson, catalogue)
        ]
    )


def _faults(lesson: Lesson, catalogue: Catalogue) -> list[str]:
    entry, run = lesson.entry, Debugger(lesson.request())
    run.seek(lesson.prepare(run))
    report = make_report(run, *(run.outcome() or ("waiting", "")))
    wanted = [check for check in entry.expect if checks.applies(check, run.request.settings)]
    faults = unmet([checks.evaluate(check, run.machine, report) for check in wanted])
    if report["status"] in ("fault", "limit") and not any(check.status for check in wanted):
        faults.append(f"{report['status']}: {report['message']} If that is meant, expect this status.")
    try:
        if entry.view and not run.machine.view(declared("view", entry.view, run.machine.views).name):
            faults.append(f"the view {entry.view} has nothing to show at this moment")
    except MuseumError as error:
        raise lesson.error(str(error), "view") from None
    if entry.exercise:
        if not lesson.judge(lesson.starting_file().data).reasons:
            faults.append("the exercise passes as it is given")
        if shown := _exhibit_with(lesson.model_answer(), catalogue.search(machine=run.request.spec.id)):
            faults.append(f"the model answer is a file of {shown.id}, which any student can read")
        faults += [f"the model answer fails: {reason}" for reason in lesson.faults_of_model_answer()]
    return faults


def _exhibit_with(answer: File, exhibits: list[Exhibit]) -> Exhibit | None:
    for exhibit in exhibits:
        with contextlib.suppress(MuseumError):  # another exhibit's faults are its own
            named, companions = catalogued_files(exhibit, exhibit.settings({}))
            for file in (*named.values(), *companions):
                if file.suffix == answer.suffix and (file.data == answer.data or file.lines() == answer.lines()):
                    return exhibit
    return None
