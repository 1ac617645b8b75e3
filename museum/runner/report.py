"""The report of a run: what `--json` prints and what `museum.run` returns."""

import base64
from collections.abc import Iterable, Sequence
from typing import Any, Self

from museum.catalogue.schema import Check
from museum.model import File, ViewSpec
from museum.model.stops import Status
from museum.model.views import View
from museum.plugins import blaming
from museum.runner import checks
from museum.runner.run import Run


class Report(dict[str, Any]):
    """A plain mapping, whose keys can also be read as attributes."""

    _views: Sequence[tuple[str, View]] = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    @property
    def passed(self) -> bool:
        """The run finished and every check held."""
        return self["status"] == "finished" and all(check["passed"] for check in self["checks"])

    @property
    def ended_well(self) -> bool:
        """It finished, or a check expects the status that it has."""
        return self["status"] == "finished" or any(c["passed"] and "status" in c for c in self["checks"])

    def illustrated(self, run: Run) -> Self:
        """Keep the run's pictures as they are now, for a notebook to show."""
        self._views = [(spec.title, view) for spec, view in _saved_views(run)]
        return self

    def _repr_html_(self) -> str:
        from html import escape

        from museum.drawing.pictures import draw

        told = f"{self['status']}; {self['metrics']['instructions']:,} instructions. {self['message']}"
        html = f"<p><b>{escape(self['exhibit'] or self['machine'])}</b>: {escape(told)}</p>"
        html += f"<pre>{escape(self['output'])}</pre>"
        for title, view in self._views:
            picture = base64.b64encode(draw(view, title)).decode()
            html += f'<img alt="{escape(title)}" src="data:image/png;base64,{picture}">'
        return html


def _saved_views(run: Run) -> list[tuple[ViewSpec, View]]:
    with blaming(run.request.spec):
        return [(spec, view) for spec in run.machine.views if spec.saved and (view := run.machine.view(spec.name))]


def make_report(run: Run, status: Status, message: str = "", dumps: Iterable[str] = ()) -> Report:
    request, machine, exhibit = run.request, run.machine, run.request.exhibit
    with blaming(request.spec):
        report = Report(
            exhibit=exhibit.id if exhibit else None,
            machine=request.spec.id,
            status=status,
            message=message,
            output=machine.output(),
            outputs=machine.outputs(),
            metrics={**machine.measure(), "host_seconds": round(run.host_seconds, 6)},
            dumps=dict(checks.dump(machine, name) for name in dumps),
            details=machine.details(),
        )
        report["checks"] = [checks.evaluate(check, machine, report) for check in due_checks(run)]
    return report


def due_checks(run: Run) -> list[Check]:
    """The exhibit's checks that apply to this run, in the order of its report."""
    exhibit = run.request.exhibit
    if exhibit is None or (run.changed and not exhibit.check_changed_runs):
        return []
    return [check for check in exhibit.checks if checks.applies(check, run.request.settings)]


def products(run: Run, pictures: bool = True) -> list[File]:
    """Everything that `--out` saves: the build, what was printed and punched, and the pictures."""
    machine, build = run.machine, run.machine.program
    given = {file.data for file in run.request.job.files}
    with blaming(run.request.spec):
        printed = {f"{name}.txt": File(f"{name}.txt", text.encode()) for name, text in machine.outputs().items()}
        built = [file for file in (build.product, *build.listings) if file and file.data not in given]
        files = list((printed | {file.name: file for file in built + machine.products()}).values())
    for spec, view in _saved_views(run) if pictures else ():
        from museum.drawing.pictures import draw

        files.append(File(f"{spec.name}.png", draw(view, spec.title)))
    return files
