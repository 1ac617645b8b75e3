"""The chain of calls of a running program, and the variables that each call can see.

JSR R5 leaves the way back in R5, and stacks the R5 of the call before. The stack also holds values that are being
worked on, so a word counts as a way back only if the instruction before it is a call of the routine in hand.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from machines.pdp11.formats import tables
from machines.pdp11.hardware.cpu import SP, WORD, signed
from machines.pdp11.hardware.instructions import JSR_R5
from machines.pdp11.system import naming, values
from museum.model import Call, File, Variable, VariableTables

if TYPE_CHECKING:
    from machines.pdp11.machine import Pdp11

JSR_R5_RELATIVE = 0o4567
DEEPEST_STACK = 2000  # words
LOADING = ("$COMING", "$COME")  # in the handlers: an overlay's transfer has begun, and it has ended


class Frame(NamedTuple):
    routine: tables.Routine
    place: int  # where it stands
    arguments: int  # the R5 that it was called with, or 0


def routine_at(machine: "Pdp11", address: int, resident: Collection[str]) -> tables.Routine | None:
    routines: Sequence[tables.Routine] = machine.program.details.get("routines", ())
    here = (routine for routine in routines if routine.low <= address < routine.high)
    return next((routine for routine in here if not routine.section or routine.section in resident), None)


def frames(machine: "Pdp11") -> Iterator[Frame]:
    """The innermost first."""
    cpu, resident = machine.core, machine.resident()
    place = machine.own_place()
    routine = routine_at(machine, place, resident)
    if routine is None:
        return
    stack = range(cpu.r[SP] & ~1, machine.program.details["buffer"][0], 2)[:DEEPEST_STACK]
    for back in (cpu.r[5], *map(machine.word, stack)):
        if called_from(machine, back) in routine.ways_in and (caller := routine_at(machine, back - 2, resident)):
            yield Frame(routine, place, back)
            routine, place = caller, back - 2
    yield Frame(routine, place, 0)


def called_from(machine: "Pdp11", back: int) -> int | None:
    """What the JSR R5 that comes back to this address goes to, if there is one."""
    instruction, operand = machine.word(back - 4), machine.word(back - 2)
    if back & 1 or instruction not in (JSR_R5, JSR_R5_RELATIVE):
        return None
    return operand if instruction == JSR_R5 else (back + operand) & WORD


class Tables(VariableTables):
    machine: "Pdp11"

    def calls(self) -> Sequence[Call]:
        machine, program = self.machine, self.machine.program
        if not program.details.get("routines"):
            return super().calls()
        # A routine's pieces, and the body of one that has an ENTRY, are called from the routine itself.
        merged: list[Frame] = []
        for frame in frames(machine):
            if not merged or merged[-1].routine.whole != frame.routine.whole:
                merged.append(frame)
            elif merged[-1].routine is not frame.routine:
                merged[-1] = merged[-1]._replace(arguments=frame.arguments)
        if not merged:
            main = program.variables[0].scope if program.variables else ""
            return [Call(main, None, [variable for variable in program.variables if variable.scope == main])]
        return [self._call(frame) for frame in merged]

    def _call(self, frame: Frame) -> Call:
        machine, name = self.machine, frame.routine.whole
        variables = [
            self._dummy(variable, frame.arguments) if variable.position and frame.arguments else shown
            for variable, shown in machine.variables_by_unit.get(name, ())
        ]
        return Call(values.scope_name(name), machine.program.line_at(frame.place, machine.resident()), variables)

    def _dummy(self, dummy: tables.Variable, arguments: int) -> Variable:
        machine = self.machine
        address = machine.word(arguments + 2 * dummy.position)
        shape = [max(0, signed(machine.word(word))) for word in dummy.sizes]
        if shape and dummy.shape[-1] == 1:  # it runs to the end of the array that was passed
            passed = naming.holder(machine.guards.variables, address, "", machine.resident())
            room = naming.end_of(passed) - address if passed else 0
            shape[-1] = max(1, room // (naming.element_size(dummy) * max(1, math.prod(shape[:-1]))))
        return values.at(dummy, address, shape, "")

    def stays(self, variable: Variable) -> bool:
        unit = self.machine.variables_by_unit.get(variable.scope, ())
        return not variable.section and not any(own.position and own.name == variable.name for own, _ in unit)

    def moves_at(self, scope: str) -> Collection[tuple[int, str]]:
        program = self.machine.program
        routines = program.details.get("routines", ())
        own = [each for each in routines if self.spelling(values.scope_name(each.whole)) == self.spelling(scope)]
        moves = [move for routine in own for move in routine.moves]
        if any(routine.section for routine in own):
            moves += [(program.symbols[name].address, "") for name in LOADING]
        return moves

    def library_line(self) -> tuple[File, int] | None:
        from machines.pdp11.formats.objects import ABSOLUTE
        from machines.pdp11.system import runtime

        machine = self.machine
        shipped = {module.name: module for module in (runtime.monitor(), *runtime.library())}
        for name, own, size, section in machine.program.details.get("library", ()):
            module = shipped.get(name)
            if module and module.own_bytes == size and (not section or section in machine.resident()):
                for start, length, line in module.library_lines:
                    if 0 <= machine.pc - start.offset - (0 if start.base == ABSOLUTE else own) < length:
                        return runtime.source(module.file), line
        return None
