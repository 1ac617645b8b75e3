"""Working the FORTRAN compiler deck: its questions, and what its complaints mean."""

import re
from collections.abc import Mapping
from typing import Any

from machines.ibm1620.languages.fortran.errors import COMPILE_ERRORS
from museum.model import Stop, guards, operator, stops

# What the compiler types before each halt.
READY = "ENTER SOURCE PROGRAM, PUSH START"
ASKS_ABOUT_THE_TABLE = "SW1 ON FOR SYMBOL TABLE, PUSH START"
ASKS_ABOUT_SUBROUTINES = "SW1 OFF TO IGNORE SUBROUTINES, PUSH START"
COMPLETE = "PROCESSING COMPLETE"
DIALOGUE = (READY, ASKS_ABOUT_THE_TABLE, ASKS_ABOUT_SUBROUTINES, COMPLETE)

_COMPLAINT = re.compile(r"^(?:ERROR NO\. (\d+)|OVERLAP)$", re.MULTILINE)
_TABLE_FULL = 4
_START = operator.Press("start")


def errands(typed: str, job: Mapping[str, Any], switch1_at_first: int) -> tuple[operator.Action, ...]:
    """What the operator does at this halt. `job` is the build's details, which say whether there is a job to finish."""
    if "after_compiling" not in job:
        return () if typed == COMPLETE else (_START,)
    if typed == ASKS_ABOUT_SUBROUTINES:
        mounts = job["while_compiling"]
        return (*mounts, operator.SetSwitch("switch1", 1 if mounts else 0), _START)
    if typed == COMPLETE:
        return (
            operator.SetSwitch("switch1", switch1_at_first),
            operator.Press("restack"),
            *job["after_compiling"],
            operator.Press("clear"),
            operator.Press("load"),
        )
    return (_START,)


def verdict(typed: str, objection: str) -> Stop | None:
    """A stop if the compiler has complained in what it `typed`, or if the host's compiler has an `objection`."""
    complaints = {found[0]: _meaning(found[1]) for found in _COMPLAINT.finditer(typed)}
    if not complaints and not objection:
        return None
    said = [f"The compiler typed {complaint}: {meaning}." for complaint, meaning in complaints.items()]
    what = " ".join(said) or "The compiler has let a mistake pass."
    message = guards.explain(what, "gone on, and punched a deck that cannot be trusted")
    return stops.fault(f"{message}\nThe host's compiler says:\n{objection}" if objection else message)


def _meaning(number: str | None) -> str:
    if number is None:
        return "the program and its data do not fit in core"
    meaning = COMPILE_ERRORS.get(int(number), "a statement is wrong")
    return f"{meaning}. A larger core has a larger table" if int(number) == _TABLE_FULL else meaning
