"""The ILLIAC IV as the museum sees it: the hardware, with its languages, decks and views."""

import functools
from collections.abc import Mapping
from typing import Any

from machines.illiac4 import building, inspection
from machines.illiac4.formats import mps
from machines.illiac4.formats.data import read_numbers
from machines.illiac4.hardware.computer import Computer
from machines.illiac4.hardware.quadrant import OUT_OF_BLOCK
from machines.illiac4.languages import values
from machines.illiac4.languages.ask import bounds
from machines.illiac4.languages.blocks import Tables, own_address
from machines.illiac4.languages.glypnir import guards
from machines.illiac4.views import activity, array, mesh, plot, queue, storage
from museum.model import Build, File, Inspection, Job, Stop, VariableTables, ViewSpec


def _read_data(file: File, guarded: bool) -> list[int]:
    return mps.read_programme(file) if mps.is_mps(file) else read_numbers(file, guarded)


class Illiac4(Computer):
    views = (
        ViewSpec("array", "array_view", "The 64 PEs: values, mode bits and routes", saved=True),
        ViewSpec("queue", "queue_view", "The queue between the control unit and the PEs"),
        ViewSpec("activity", "activity_view", "How much of the time each PE has worked", saved=True),
        ViewSpec("mesh", "mesh_view", "The mesh", saved=True),
        ViewSpec("plot", "plot_view", "What the program has plotted", saved=True),
        ViewSpec("storage", "storage_view", "PE memory and the turning disc"),
    )
    value_types = values.TYPES
    array_view, queue_view, activity_view = array, queue, activity
    mesh_view, plot_view, storage_view = mesh, plot, storage

    def __init__(self, options: Mapping[str, Any], build: Build) -> None:
        super().__init__(options, build, functools.partial(_read_data, guarded=options["guards"]))
        bounds.watch_over(self)

    @classmethod
    def build(cls, job: Job) -> Build:
        return building.build(job)

    @classmethod
    def inspect(cls, file: File) -> Inspection | None:
        return inspection.inspect(file)

    def load(self, file: File) -> None:
        for action in building.build(Job((file,), self.options)).load:
            self.operate(action)
        self.core.has_blocks = False

    def describe_fault(self, reason: int) -> str:
        return bounds.describe_row(self) if reason == OUT_OF_BLOCK else super().describe_fault(reason)

    def serve(self) -> Stop | None:
        if self.core.request == guards.TRANQUIL_REQUEST:
            from machines.illiac4.languages.tranquil.guards import tripped

            return tripped(self) or super().serve()
        return guards.tripped(self) or bounds.check_count(self) or super().serve()

    def variable_tables(self) -> VariableTables:
        return Tables(self, (*self.value_types, values.set_type(self.core.words)))

    def place(self, address: int) -> str:
        span = self.program.line_at(own_address(self, address))
        return f"{span.file}:{span.line}, {super().place(address)}" if span else super().place(address)
