"""Refuses a check that no program could pass, or that would never be applied, before a student is marked by it."""

from collections.abc import Iterator

from museum.catalogue.entries import Exhibit, Tour
from museum.catalogue.reading import Place
from museum.catalogue.schema import Check, Trials
from museum.model import Machine, MuseumError, unknown
from museum.model.machine import declared
from museum.model.memory import from_radix
from museum.plugins import PluginError, Registry, load_machine

FREE_METRICS = ("instructions", "machine_seconds", "host_seconds")


def vet_exhibit(exhibit: Exhibit, registry: Registry) -> None:
    languages = [language.name for language in exhibit.spec.languages]
    if exhibit.entry.language and exhibit.entry.language.casefold() not in map(str.casefold, languages):
        raise exhibit.error(str(unknown("language", exhibit.entry.language, languages)), "language")
    for place, check in _checks_of(exhibit.entry):
        if fault := _fault(check, exhibit, registry):
            raise exhibit.error(fault, *place)


def vet_tour(tour: Tour, exhibits: dict[str, Exhibit], registry: Registry) -> None:
    exhibit = None
    for number, step in enumerate(tour.entry.steps):
        exhibit = exhibits.get(step.exhibit) if step.exhibit else exhibit
        checks: list[tuple[Place, Check]] = [(("expect", index), check) for index, check in enumerate(step.expect)]
        if step.exercise:
            checks += [(("exercise", *place), check) for place, check in _checks_of(step.exercise)]
        for place, check in checks:
            if exhibit and (fault := _fault(check, exhibit, registry)):
                raise tour.error(fault, "steps", number, *place)


def _checks_of(trials: Trials) -> Iterator[tuple[Place, Check]]:
    for index, check in enumerate(trials.expect):
        yield ("expect", index), check
    for number, data_set in enumerate(trials.data_sets):
        for index, check in enumerate(data_set.expect):
            yield ("data_sets", number, "expect", index), check


def _fault(check: Check, exhibit: Exhibit, registry: Registry) -> str:
    try:
        exhibit.settings(check.when)
        if check.subject in ("dump", "register") or check.metric not in (None, *FREE_METRICS):
            _vet_against(load_machine(exhibit.spec, registry), check)
    except PluginError:  # its runs will say so
        return ""
    except MuseumError as error:
        return str(error)
    return ""


def _vet_against(machine: type[Machine], check: Check) -> None:
    if check.metric is not None:
        names = [metric.name for metric in machine.metrics]
        if check.metric not in names:
            raise unknown("metric", check.metric, [*FREE_METRICS, *names])
        return
    radix = machine.radix
    if check.register is not None:
        radix = declared("register", check.register, machine.registers).radix or radix
    for cell in check.equals if isinstance(check.equals, list) else [check.equals]:
        from_radix(str(cell), radix)
