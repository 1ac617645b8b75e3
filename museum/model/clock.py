"""The one clock of a machine, and the alarms set on it."""

import bisect
import operator
from typing import Any

from museum.model.fastcore.core import NEVER, Core
from museum.model.state import Part

NANOSECONDS = 10**9
_TIME_OF = operator.itemgetter(0)


class Clock(Part):
    """Counts whole ticks. An alarm names a method by its path from the machine, such as "reader.card_ready"."""

    def __init__(self, core: Core, ticks_per_second: int) -> None:
        self.core = core
        self.ticks_per_second = ticks_per_second
        self.alarms: list[tuple[int, str, tuple[Any, ...]]] = []  # by time; equal times in the order they were set

    @property
    def now(self) -> int:
        return self.core.now

    @property
    def seconds(self) -> float:
        return self.core.now / self.ticks_per_second

    @property
    def next_alarm(self) -> int:
        return self.alarms[0][0] if self.alarms else NEVER

    def spend(self, ticks: int) -> None:
        self.core.now += ticks

    def at(self, time: int, method: str, *arguments: Any) -> None:
        """Call `method` between steps, once `time` has come."""
        bisect.insort(self.alarms, (time, method, arguments), key=_TIME_OF)
        self.core.deadline = self.alarms[0][0]

    def after(self, ticks: int, method: str, *arguments: Any) -> None:
        self.at(self.core.now + ticks, method, *arguments)

    def cancel(self, method: str) -> None:
        self.alarms = [alarm for alarm in self.alarms if alarm[1] != method]
        self.core.deadline = self.next_alarm

    def is_set(self, method: str) -> bool:
        return any(alarm[1] == method for alarm in self.alarms)
