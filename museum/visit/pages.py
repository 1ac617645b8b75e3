"""What the catalogue has to say, as JSON for the gallery's pages. Keys that end in `_html` are safe to insert."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from museum.catalogue import Catalogue, Exhibit, Tour, originals, stories, summaries
from museum.model import File, MachineSpec, MuseumError, unknown
from museum.runner.request import catalogued_files
from museum.teaching import tours

MOST_EDITED_BYTES = 400_000
Json = dict[str, Any]
_OUTWARD_LINK = re.compile(r"\[([^\[\]]+)\]\(https?:[^\s)]*\)")


class Pages:
    """`kiosk` names the only exhibits to be shown, or none for all that are ready.

    A kiosk has no tours, and nothing that leads out of the museum.
    """

    def __init__(self, catalogue: Catalogue, kiosk: Sequence[str] | None = None, allowed: Sequence[Path] = ()) -> None:
        catalogue.keep_to_folders(allowed)
        self.catalogue, self.is_kiosk = catalogue, kiosk is not None
        self.exhibits = catalogue.exhibits if kiosk is None else _for_kiosk(catalogue, kiosk)
        self._markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
        self._markdown.add_render_rule("th_open", lambda *_: "<th>")  # without the inline style that aligns it
        self._markdown.add_render_rule("td_open", lambda *_: "<td>")
        if self.is_kiosk:
            self._markdown.validateLink = _is_suggestion  # type: ignore[method-assign]

    def html(self, markdown: str) -> str:
        if self.is_kiosk:
            markdown = _OUTWARD_LINK.sub(r"\1", markdown)
        html: str = self._markdown.render(markdown)
        return html

    def find(self, exhibit_id: str) -> Exhibit:
        if self.is_kiosk and exhibit_id not in self.exhibits:
            raise unknown("exhibit", exhibit_id, self.exhibits)
        return self.catalogue.find(exhibit_id)

    def lessons(self, tour_id: str) -> list[tours.Lesson]:
        if self.is_kiosk:
            raise MuseumError("The kiosk has no tours.")
        return tours.lessons(self.catalogue.find_tour(tour_id), self.catalogue)

    def lesson(self, tour_id: str, step: str) -> tours.Lesson:
        """By its number, as a visitor gave it."""
        numbered = {str(lesson.index + 1): lesson for lesson in self.lessons(tour_id)}
        if step not in numbered:
            raise MuseumError(f"{tour_id} has {len(numbered)} steps.")
        return numbered[step]

    def prediction(self, lesson: tours.Lesson, choice: str) -> Json:
        ask = lesson.entry.ask
        if ask is None:
            raise MuseumError("This step asks for no prediction.")
        return {"right": choice == ask.answer, "answer": ask.answer, "explain_html": self.html(ask.explain)}

    def hall(self) -> Json:
        shown = {exhibit.spec.id for exhibit in self.exhibits.values()}
        shown |= {exhibit.spec.annex_of for exhibit in self.exhibits.values()}
        specs = [spec for spec in self.catalogue.registry.by_year() if spec.id in shown or not self.is_kiosk]
        return {
            "machines": [self._machine(spec) for spec in specs],
            "exhibits": [self._card(exhibit) for exhibit in sorted(self.exhibits.values(), key=self._own_first)],
            "tours": [
                vars(tour.entry) | {"steps": len(tour.entry.steps)}
                for tour in sorted([] if self.is_kiosk else self.catalogue.tours.values(), key=self._own_first)
            ],
            "provenance": summaries.PROVENANCE,
        }

    def _machine(self, spec: MachineSpec) -> Json:
        emblem = spec.emblem and spec.emblem.suffix
        return summaries.machine_summary(spec) | {"story_html": self.html(spec.story), "emblem": emblem}

    def _card(self, exhibit: Exhibit) -> Json:
        lead = self.html(exhibit.entry.story.partition("\n\n")[0])
        return summaries.exhibit_summary(exhibit) | {
            "lead_html": lead,
            "is_own": exhibit.id in self.catalogue.users_own,
        }

    def _own_first(self, entry: Exhibit | Tour) -> bool:
        """A teacher's lessons and exhibits come before the museum's. A kiosk keeps the order that it was given."""
        return not self.is_kiosk and entry.id not in self.catalogue.users_own

    def exhibit(self, exhibit_id: str) -> Json:
        exhibit = self.find(exhibit_id)
        entry, settings = exhibit.entry, exhibit.settings({})
        named, companions = catalogued_files(exhibit, settings)
        missing = [original for original in exhibit.originals if not originals.has(original)]
        files = {file.name: file for file in (*named.values(), *companions)}
        return summaries.exhibit_summary(exhibit) | {
            "story_html": self.html(entry.story),
            "view": entry.view,
            "files": [_file(file) for file in files.values()],
            "focus": entry.focus,
            "data": named[entry.data].name if entry.data in named else "",
            "has_data": bool(entry.data),
            "is_recorded": exhibit.typed_by_hand() is not None,
            "options": [
                dataclasses.asdict(option) | {"default": settings[option.name]} for option in exhibit.adjustable
            ],
            "originals": [{"name": o.name, "rights": o.rights, "donor": o.donor} for o in exhibit.originals],
            "missing": str(originals.MissingMedia(missing, exhibit.id)) if missing else "",
        }

    def tour(self, tour_id: str) -> Json:
        """Neither the right choices nor the model answers are in it."""
        lessons = self.lessons(tour_id)
        return vars(lessons[0].tour.entry) | {"steps": list(map(self._step, lessons))}

    def _step(self, lesson: tours.Lesson) -> Json:
        entry, exhibit = lesson.entry, lesson.exhibit
        step: Json = {"id": lesson.id, "title": entry.title, "say_html": self.html(entry.say)}
        step["runs"] = entry.run_to is not None
        if exhibit:
            settings = exhibit.settings({})
            step |= {"exhibit": exhibit.id, "machine": exhibit.spec.id, "view": entry.view or exhibit.entry.view}
            step["parameters"] = [
                {"name": p.name, "doc": p.doc, "default": settings[p.name]} for p in exhibit.parameters
            ]
        if ask := entry.ask:
            step["ask"] = {"question_html": self.html(ask.question), "choices": ask.choices}
        if exercise := entry.exercise:
            step["exercise"] = {
                "task_html": self.html(exercise.task),
                "hint_html": self.html(exercise.hint),
                "file": _file(lesson.starting_file()),
            }
        return step


def _is_suggestion(url: str) -> bool:
    return url.partition(":")[0] in stories.KINDS


def _for_kiosk(catalogue: Catalogue, ids: Sequence[str]) -> dict[str, Exhibit]:
    chosen = [catalogue.find(exhibit_id) for exhibit_id in ids]
    for exhibit in chosen:
        originals.read_all(exhibit.originals, exhibit.id)
    ready = (exhibit for exhibit in catalogue.exhibits.values() if all(map(originals.has, exhibit.originals)))
    return {exhibit.id: exhibit for exhibit in chosen or ready}


def _file(file: File) -> Json:
    """A binary or very long file has no text to edit."""
    try:
        text = file.text() if len(file.data) <= MOST_EDITED_BYTES else None
    except MuseumError:
        text = None
    return {"name": file.name, "text": text, "size": len(file.data)}
