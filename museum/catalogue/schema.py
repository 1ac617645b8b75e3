"""The catalogue format, version 1. Every scalar arrives as text, and these classes give it its type."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from museum.catalogue.keys import After, Before, Entry, key
from museum.model import suggestion

VERSION = 1
NAMED_WAITS = ("halt", "end", "input")
NAMED_MOMENTS = ("start", "end")


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value] if value != "" else []


def _name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", text):
        raise ValueError(f"'{text}' cannot be an id: use letters, digits, dots and hyphens, with no spaces.")
    return text


def _checksum(text: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise ValueError("A SHA-256 checksum is 64 hexadecimal digits.")
    return text.lower()


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"This is not a valid regular expression: {error}.") from None
    return text


def _named_wait(value: Any) -> Any:
    if isinstance(value, str) and value not in NAMED_WAITS:
        raise ValueError(f"Cannot wait for '{value}'.{suggestion(value, NAMED_WAITS)} For output, write {{text: ...}}.")
    return {"until": value} if isinstance(value, str) else value


Texts = Annotated[list[str], Before(_listed)]
Name = Annotated[str, After(_name)]


class OneOf(Entry):
    """A mapping with exactly one of its keys."""

    def __post_init__(self) -> None:
        if len(self.given) != 1:
            raise ValueError(f"Give exactly one of: {', '.join(self.key_names())}.")


@dataclass(kw_only=True)
class WaitEntry(OneOf):
    """`halt`, `end` or `input`; or one of these keys."""

    until: Literal["halt", "end", "input"] | None = None
    text: str | None = key(None, min_length=1, doc="Output since the previous wait.")
    instructions: int | None = key(None, ge=0)
    event: str | None = key(None, doc="A kind of event that the machine declares.")


@dataclass(kw_only=True)
class StepEntry(OneOf):
    """One thing that the operator does. Addresses, cells and switch registers are in the machine's own radix."""

    mount: dict[str, str] | None = key(None, doc="A file for each named peripheral.")
    load: str | None = key(None, doc="An image to put straight into memory.")
    set: dict[str, str] | None = key(None, doc="Console switches or registers.")
    deposit: dict[str, Texts] | None = key(None, doc="Cells from each address upward.")
    press: str | None = key(None, doc="A console key.")
    start: str | None = key(None, doc="An address or label to start at.")
    wait: Annotated[WaitEntry | None, Before(_named_wait)] = None
    type: str | None = key(None, doc="Text to queue at the keyboard; a newline is RETURN.")


SUBJECTS = (
    "contains",
    "lacks",
    "matches",
    "number",
    "numbers",
    "variable",
    "metric",
    "dump",
    "register",
    "detail",
    "status",
)


def flattened(value: Any) -> list[Any]:
    """The entries of a list or a table, row after row."""
    return [entry for item in value for entry in flattened(item)] if isinstance(value, list) else [value]


def as_numbers(value: Any) -> Any:
    """A number, or a list or table of them."""
    if isinstance(value, list) and value:
        return [as_numbers(item) for item in value]
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"A number is needed here, not '{value}'.")
    return number


@dataclass(kw_only=True)
class Check(Entry):
    """One subject, and what it must be. The subjects are the keys from `contains` to `status`."""

    contains: str | None = key(None, min_length=1)
    lacks: str | None = key(None, min_length=1)
    matches: Annotated[str, After(_pattern)] | None = key(None, doc="A regular expression.")
    number: str | None = key(None, doc="Text after which the number to be checked is printed.")
    numbers: str | None = key(None, doc="Text after which a list or a table of numbers is printed.")
    variable: str | None = key(None, min_length=1, doc="A variable of the program, as the run ends.")
    metric: str | None = None
    dump: str | None = key(None, doc="SYMBOL[:COUNT]; `equals` lists its cells in the machine's radix.")
    register: str | None = None
    detail: str | None = key(None, doc="A key of the report's details.")
    status: Literal["finished", "waiting", "limit", "fault"] | None = None
    output: str | None = key(None, doc="The output to search, if not all that was printed.")
    equals: Any = None
    min: float | None = None
    max: float | None = None
    near: Annotated[Any, After(as_numbers)] = key(None, doc="A number, a list or a table.")
    tolerance: float = key(0, ge=0, doc="How far from `near` the value may be.")
    when: dict[str, str] = key({}, doc="The check applies only with these options.")
    says: str = key("", doc="Words for the student, to stand for the check in reports.")
    points: float = key(1, ge=0, allow_inf_nan=False, doc="What it is worth in marking.")

    @property
    def subject(self) -> str:
        return next(subject for subject in SUBJECTS if getattr(self, subject) is not None)

    def __post_init__(self) -> None:
        if len(self.given.intersection(SUBJECTS)) != 1:
            raise ValueError(f"A check has exactly one of: {', '.join(SUBJECTS)}.")
        subject, bounds = self.subject, self.given & {"equals", "min", "max", "near"}
        if subject in ("contains", "lacks", "matches", "status"):
            if bounds:
                raise ValueError(f"A '{subject}' check takes no '{min(bounds)}'.")
        elif subject in ("dump", "register", "detail"):
            if bounds != {"equals"}:
                raise ValueError(f"A '{subject}' check takes 'equals'.")
            if subject != "detail":
                self._require_cells()
        else:
            self._require_bounds(bounds)

    def _require_cells(self) -> None:
        for cell in self.equals if isinstance(self.equals, list) and self.equals else [self.equals]:
            if not re.fullmatch("[0-9A-Fa-f]+", str(cell).strip()):
                raise ValueError(
                    f"'{cell}' is not a raw cell, which is digits in the machine's radix. "
                    "To check a value, write {variable: NAME, near: VALUE}."
                )

    def _require_bounds(self, bounds: set[str]) -> None:
        subject = self.subject
        if not bounds:
            raise ValueError(f"A '{subject}' check needs 'min', 'max', 'near' or 'equals'.")
        if "equals" in bounds and subject != "variable":  # a variable may also equal a text, true or false
            self.near = as_numbers(self.equals)
        if subject in ("number", "metric") and isinstance(self.near, list):
            raise ValueError(f"A '{subject}' check takes one number. For several printed ones, write 'numbers'.")
        if subject == "numbers" and not isinstance(self.near, list):
            raise ValueError("A 'numbers' check needs a list or a table, as 'near' or 'equals'.")
        if self.min is not None and self.max is not None and not self.min <= self.max:
            raise ValueError("'min' is more than 'max', so this check can never hold.")


@dataclass(kw_only=True)
class MediaEntry(Entry):
    """A period file that cannot ship. `program`, `data` and the operator's steps refer to it by name."""

    name: str
    sha256: Annotated[str, After(_checksum)]
    rights: str
    url: str = ""
    donor: str = ""


@dataclass(kw_only=True)
class Parameter(Entry):
    """An option of the exhibit. Its value replaces `${NAME}` in the exhibit's files, their paths and typed text."""

    default: str
    doc: str = ""
    choices: Texts = key([])


@dataclass(kw_only=True)
class Budget(Entry):
    """The most that a run may spend. It is a check, and marking stops a run that overspends."""

    instructions: int | None = key(None, ge=0)
    machine_seconds: float | None = key(None, ge=0)


@dataclass(kw_only=True)
class DataSet(Entry):
    """A further run of the same program, for marking and `museum verify`. What it leaves out stays as it is."""

    name: str = ""
    data: str | None = None
    input: str | None = None
    options: dict[str, str] = key({})
    expect: list[Check] = key(min_length=1)


@dataclass(kw_only=True)
class Trials(Entry):
    """What a program must do."""

    expect: list[Check] = key([])
    data_sets: list[DataSet] = key([])
    budget: Budget = field(default_factory=Budget)


@dataclass(kw_only=True)
class ExhibitEntry(Trials):
    id: Name
    machine: str
    title: str
    year: int | None = None
    provenance: Literal["original", "reconstruction", "demonstration"] = "demonstration"
    sources: Texts = key([])
    story: str = key("", doc="Markdown: who needed this, what to watch, what to try changing.")
    tags: Texts = key([])
    view: str = key("", doc="The view that the gallery opens first.")
    focus: str = key("", doc="The name of the file that the gallery's editor opens first.")
    program: Texts = key([], doc="Source files, decks or tapes; paths are relative to the catalogue.")
    language: str = key("", doc="For marking: the language of every submission, whatever its suffix.")
    data: str | None = None
    options: dict[str, str] = key({})
    parameters: dict[Name, Parameter] = key({})
    media: list[MediaEntry] = key([])
    input: str = key("", doc="Typed when the machine asks and nobody is at the keyboard.")
    operator: list[StepEntry] = key([])

    def __post_init__(self) -> None:
        """A visitor sets parameters, and must not be able to name a file with one."""
        paths = [*self.program, self.data, *(data_set.data for data_set in self.data_sets)]
        paths += [path for step in self.operator for path in (step.load, *(step.mount or {}).values())]
        for name, parameter in self.parameters.items():
            if not parameter.choices and any(f"${{{name}}}" in path for path in paths if path):
                raise ValueError(f"The parameter '{name}' is used in a path, so it needs 'choices'.")


def _named_moment(value: Any) -> Any:
    if isinstance(value, str) and value not in NAMED_MOMENTS:
        raise ValueError(f"Cannot run to '{value}'. Write start, end, or a mapping such as {{event: KIND}}.")
    return {"start": {"instructions": 0}, "end": {}}[value] if isinstance(value, str) else value


@dataclass(kw_only=True)
class Moment(Entry):
    """`start` or `end`; or one of event, at, text and instructions. It is counted from the start of the run."""

    event: str | None = key(None, doc="A kind of event that the machine declares.")
    at: str | None = key(None, doc="A label, an address, `line N` or `FILE:N`.")
    text: str | None = key(None, min_length=1, doc="Something that the machine prints.")
    instructions: int | None = key(None, ge=0)
    count: int = key(1, ge=1, le=100_000, doc="Which time that the event, place or text comes.")

    def __post_init__(self) -> None:
        if len(self.given - {"count"}) > 1:
            raise ValueError("Give only one of: event, at, text, instructions.")

    @property
    def is_the_end(self) -> bool:
        return self.given == {"count"}


@dataclass(kw_only=True)
class Question(Entry):
    """A prediction, asked before the step runs."""

    question: str
    choices: list[str] = key(min_length=2, max_length=9)
    answer: str = key(doc="The right choice, word for word.")
    explain: str = key("", doc="Markdown, shown once the student has chosen.")

    def __post_init__(self) -> None:
        if self.answer not in self.choices:
            raise ValueError(f"The answer is not one of the choices.{suggestion(self.answer, self.choices)}")


@dataclass(kw_only=True)
class Exercise(Trials):
    """The student edits one of the exhibit's files, and the edit is run against these checks."""

    task: str = key(doc="Markdown.")
    file: str = key(doc="The name of the exhibit's file to edit.")
    start: str = key("", doc="A file to begin from, if not the exhibit's own.")
    hint: str = ""
    answer: str = key("", doc="A file that holds the model answer.")
    answer_edits: dict[str, str] = key({}, doc="Or the model answer as old and new texts.")

    def __post_init__(self) -> None:
        if bool(self.answer) == bool(self.answer_edits):
            raise ValueError("An exercise has either 'answer' or 'answer_edits'.")
        if not (self.expect or self.data_sets):
            raise ValueError("An exercise needs 'expect' or 'data_sets'.")


@dataclass(kw_only=True)
class TourStep(Entry):
    id: str | None = key(None, doc="What students' progress is kept under; by default, the title.")
    title: str
    say: str = key("", doc="The narration, in Markdown.")
    exhibit: str = key("", doc="If left out, the previous step's exhibit and options.")
    options: dict[str, str] = key({})
    view: str = key("", doc="The view to point at.")
    run_to: Annotated[Moment | None, Before(_named_moment)] = None
    expect: list[Check] = key([], doc="What `museum verify` requires to be so at that moment.")
    ask: Question | None = None
    exercise: Exercise | None = None


@dataclass(kw_only=True)
class TourEntry(Entry):
    id: Name
    title: str
    summary: str = ""
    minutes: int | None = key(None, ge=1)
    steps: list[TourStep] = key(min_length=1)

    @property
    def step_ids(self) -> list[str]:
        """They stay the same when other steps are added or moved. Steps with one title are told apart by a count."""
        seen: Counter[str] = Counter()
        ids = []
        for step in self.steps:
            name = step.id or step.title
            seen[name] += 1
            ids.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        return ids


@dataclass(kw_only=True)
class CatalogueFile(Entry):
    """Exhibits and tours are validated one by one, so that a bad one does not hide the others."""

    version: int = VERSION
    include: Texts = key([], doc="Further catalogue files.")
    check_changed_runs: bool | None = key(None, doc="Whether checks apply once a user changes files or options.")
    exhibits: Annotated[list[Any], Before(_listed)] = key([])
    tours: Annotated[list[Any], Before(_listed)] = key([])
