"""Applies an exhibit's checks to a run."""

import itertools
import json
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from museum.catalogue.schema import Check, as_numbers, flattened
from museum.model import Machine, MuseumError, suggestion
from museum.model.machine import declared
from museum.model.memory import from_radix, in_radix
from museum.runner.steps import find_places

MOST_PATTERN_SECONDS = 1
MOST_LISTED = 12
Finding = tuple[bool, str]
# As period printers write them too: no zero before the point, and D or a blank in the exponent.
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[ED&](?:[-+]| )?\d+)?", re.IGNORECASE)


def dump(machine: Machine, request: str) -> tuple[str, list[int]]:
    """The name and raw cells for SYMBOL[:COUNT]."""
    memory, address, count = find_places(machine, request)
    return request.partition(":")[0], memory.read(address, count)


def applies(check: Check, settings: Mapping[str, Any]) -> bool:
    return all(_is_spelt(settings.get(name), text) for name, text in check.when.items())


def _is_spelt(value: object, text: str) -> bool:
    if isinstance(value, bool):
        return text.lower() in (("on", "true", "yes", "1") if value else ("off", "false", "no", "0"))
    return text.lower() == str(value).lower()


def evaluate(check: Check, machine: Machine, report: Mapping[str, Any]) -> dict[str, Any]:
    """An entry of the report's `checks`. `found` says what there was instead."""
    passed, found = False, ""
    try:
        passed, found = _JUDGES[check.subject](check, machine, report)
    except MuseumError as error:
        found = str(error)
    result = {"check": check.says or _wanted(check), "passed": passed}
    if found and not passed:
        result["found"] = found
    if check.status:
        result["status"] = check.status
    return result


def discreet_name(check: Check, number: int) -> str:
    """Words for a check that give away nothing of the data, not even the answer that was wanted."""
    if check.says:
        return check.says
    if check.number is not None:
        return f"the right number after {check.number!r}"
    if check.numbers is not None:
        return f"the right numbers after {check.numbers!r}"
    if check.variable is not None:
        return f"the right value in {check.variable}"
    if check.metric in ("instructions", "machine_seconds") and check.max is not None:
        return f"{check.metric} is at most {check.max:.12g}"
    return f"check {number} holds"


def _wanted(check: Check) -> str:
    match check.subject:
        case "contains" | "lacks" | "matches":
            return f"{check.output or 'output'} {check.subject} {getattr(check, check.subject)!r}"
        case "status":
            return f"status is {check.status}"
        case "detail":
            return f"{check.detail} is {check.equals}"
        case "dump" | "register":
            name = check.register or (check.dump or "").partition(":")[0]
            return f"{name} is {' '.join(map(str, flattened(check.equals)))}"
        case "number":
            return f"the number after {check.number!r} is {_bounds(check)}"
        case "numbers":
            return f"the numbers after {check.numbers!r} are {_bounds(check)}"
    return f"{check.variable or check.metric} is {_bounds(check)}"


def _bounds(check: Check) -> str:
    terms = []
    if check.near is not None or check.equals is not None:
        values = flattened(check.equals if check.near is None else check.near)
        terms.append(_listed(values) + (f" ± {check.tolerance:g}" if check.tolerance else ""))
    if check.min is not None:
        terms.append(f"at least {check.min:.12g}")
    if check.max is not None:
        terms.append(f"at most {check.max:.12g}")
    return " and ".join(terms)


def _listed(values: Sequence[Any]) -> str:
    texts = [f"{value:.12g}" if isinstance(value, int | float) else str(value) for value in values[:MOST_LISTED]]
    return ", ".join(texts) + (", ..." if len(values) > MOST_LISTED else "")


# A judge for each subject. It says whether the check holds, and what was found.


def _printed(check: Check, report: Mapping[str, Any]) -> str:
    text: str = report["outputs"].get(check.output, "") if check.output else report["output"]
    return text


def _contains(check: Check, machine: Machine, report: Mapping[str, Any]) -> Finding:
    text, sought = _printed(check, report), check.contains or check.lacks or ""
    is_there = sought in text or sought in text.replace("\r", "")
    return is_there == (check.subject == "contains"), ""


def _matches(check: Check, machine: Machine, report: Mapping[str, Any]) -> Finding:
    text = _printed(check, report).replace("\r", "")
    if sys.platform == "emscripten":  # there the page keeps the time, and ends the worker
        return bool(re.search(check.matches or "", text, re.MULTILINE)), ""
    import regex  # unlike `re`, it can be stopped

    try:
        return bool(regex.search(check.matches or "", text, regex.MULTILINE, timeout=MOST_PATTERN_SECONDS)), ""
    except TimeoutError:
        return False, f"no answer: the pattern was stopped after {MOST_PATTERN_SECONDS} s"


def _status(check: Check, machine: Machine, report: Mapping[str, Any]) -> Finding:
    return report["status"] == check.status, report["status"]


def _numbers(check: Check, machine: Machine, report: Mapping[str, Any]) -> Finding:
    text, heading = _printed(check, report), check.number or check.numbers or ""
    start = text.find(heading)
    if start < 0:
        return False, "no number"
    printed = itertools.islice(_NUMBER.finditer(text, start + len(heading)), len(flattened(check.near)))
    values = [float(re.sub("[ED&] ?", "E", match[0].upper())) for match in printed]
    return _within(values, check, check.near) if values else (False, "no number")


def _variable(check: Check, machine: Machine, report: Mapping[str, Any]) -> Finding:
    from museum.runner import expressions

    found = expressions.locate(machine, check.variable or "")
    values, wanted = found.values(), check.equals if check.near is None else check.near
    if found.type.kind not in (int, float):
        texts = [found.show_one(value) if isinstance(value, bool) else str(value) for value in values]
        expected = [str(text).lower() if found.type.kind is bool else text for text in flattened(wanted)]
        return texts == expected, found.shown()
    if None in values:
        return False, "a value that is not set"
    # A real is compared as it is shown, so that a binary fraction can equal 0.1.
    shown = [float(found.show_one(value)) for value in values]
    try:
        return _within(shown, check, None if wanted is None else as_numbers(wanted))
    except ValueError:  # a text was wanted
        return False, found.shown()


def _metric(check: Check, machine: Machine, report: Mapping[str, Any]) -> Finding:
    return _within([_lookup("metric", check.metric or "", report["metrics"])], check, check.near)


def _within(values: Sequence[float], check: Check, near: Any) -> Finding:
    targets = flattened(near) if near is not None else values
    if len(values) != len(targets):
        return False, f"{len(values)} of them, not {len(targets)}"
    for number, (value, target) in enumerate(zip(values, targets, strict=True), 1):
        too_low = check.min is not None and value < check.min
        too_high = check.max is not None and value > check.max
        if too_low or too_high or not abs(value - target) <= check.tolerance:
            return False, f"{value:.12g}" + (f" as number {number}" if len(values) > 1 else "")
    return True, ""


def _detail(check: Check, machine: Machine, report: Mapping[str, Any]) -> Finding:
    detail = _as_text(_lookup("detail", check.detail or "", report["details"]))
    return detail == check.equals, str(detail)


def _cells(check: Check, machine: Machine, report: Mapping[str, Any]) -> Finding:
    radix = machine.radix
    if check.register is not None:
        radix = declared("register", check.register, machine.registers).radix or radix
        cells = flattened(machine.register(check.register))
    else:
        cells = dump(machine, check.dump or "")[1]
    expected = [from_radix(str(cell), radix) for cell in flattened(check.equals)]
    return cells == expected, " ".join(in_radix(cell, radix) for cell in cells)


_JUDGES = {
    "contains": _contains,
    "lacks": _contains,
    "matches": _matches,
    "status": _status,
    "number": _numbers,
    "numbers": _numbers,
    "variable": _variable,
    "metric": _metric,
    "detail": _detail,
    "dump": _cells,
    "register": _cells,
}


def _lookup(kind: str, name: str, values: Mapping[str, Any]) -> Any:
    if name not in values:
        raise MuseumError(f"There is no {kind} '{name}'.{suggestion(name, values)}")
    return values[name]


def _as_text(value: Any) -> Any:
    """A JSON value as the catalogue would read it."""
    if isinstance(value, list | tuple):
        return [_as_text(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _as_text(item) for key, item in value.items()}
    return value if isinstance(value, str) else json.dumps(value)
