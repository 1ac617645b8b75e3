"""The KA11's loop: dispatch, jumps, traps and interrupts."""

import functools
from pathlib import Path

from machines.pdp11.hardware import cpu as state
from machines.pdp11.hardware import instructions as op
from machines.pdp11.hardware import watch
from machines.pdp11.hardware.addressing import check_stack, fetch, locate, operate
from machines.pdp11.hardware.cpu import CODE_BITS, LOW_BYTE, MODE_BITS, NEW_STATUS, PC, SP, WORD, Cpu, word_index
from machines.pdp11.hardware.quick import run_quickly, tables
from machines.pdp11.hardware.unibus import FAILED, attend, read_word, trap, write_word
from museum.model import FastLoop, cold, hot, probe
from museum.toolchain import cached_library

NO_LINE = -1
_MOST_STEPS = 1 << 40  # in one stretch, so that their time cannot overflow


@hot
def _push(cpu: Cpu, value: int) -> int:
    sp = (cpu.r[SP] - 2) & WORD
    cpu.r[SP] = sp
    check_stack(cpu, sp)
    return write_word(cpu, sp, value)


@hot
def _set_status(cpu: Cpu, status: int) -> None:
    cpu.mode, cpu.cc = status & MODE_BITS, status & CODE_BITS


# The instructions that steer the program


@hot
def _branch(cpu: Cpu, ir: int) -> None:
    if (cpu.branch_masks[op.branch_number(ir)] >> (cpu.cc & CODE_BITS)) & 1:
        cpu.r[PC] = (cpu.r[PC] + op.branch_distance(ir)) & WORD
        cpu.now += op.BRANCH_TAKEN_TIME


@hot
def _target(cpu: Cpu, ir: int) -> int:
    """Where JMP or JSR goes. On the 11/20 a register traps through 4, and (R)+ gives the stepped address (SIMH)."""
    operand = op.destination_of(ir)
    if op.is_register(operand):
        trap(cpu, state.BUS_ERROR_VECTOR)
        return FAILED
    address = locate(cpu, operand, False)
    return cpu.r[op.register_of(operand)] + 0 if (operand & op.MODE_BITS) == op.AUTOINCREMENT else address


@hot
def _jmp(cpu: Cpu, ir: int) -> None:
    target = _target(cpu, ir)
    if target >= 0:
        cpu.r[PC] = target


@hot
def _jsr(cpu: Cpu, ir: int) -> None:
    target, link = _target(cpu, ir), op.link_of(ir)
    if target < 0:
        return
    saved = (cpu.r[SP] - 2) & WORD if link == SP else cpu.r[link] + 0  # SP is stepped before it is read
    if _push(cpu, saved) >= 0:
        cpu.r[link] = cpu.r[PC]
        cpu.r[PC] = target


@hot
def _rts(cpu: Cpu, link: int) -> None:
    cpu.r[PC] = cpu.r[link]
    saved = read_word(cpu, cpu.r[SP] + 0)
    if saved >= 0:
        cpu.r[SP] = (cpu.r[SP] + 2) & WORD
        cpu.r[link] = saved


@hot
def _rti(cpu: Cpu) -> None:
    """A T bit that it restores is first seen by the next instruction's fetch (Handbook, chapter 4)."""
    cpu.now += op.RTI_TIME - op.OTHER_TIME
    sp = cpu.r[SP] + 0
    pc = read_word(cpu, sp)
    status = read_word(cpu, (sp + 2) & WORD) if pc >= 0 else FAILED
    if status >= 0:
        cpu.r[SP], cpu.r[PC] = (sp + 4) & WORD, pc
        cpu.new_status = NEW_STATUS | (status & LOW_BYTE)


@hot
def _halt(cpu: Cpu) -> None:
    cpu.reason = state.HALTED


@hot
def _wait(cpu: Cpu) -> None:
    cpu.waiting = 1


@hot
def _reset(cpu: Cpu) -> None:
    cpu.now += op.RESET_TIME - op.OTHER_TIME
    cpu.reason = state.RESET


@hot
def _vector_of(ir: int) -> int:
    """That of EMT, TRAP, BPT or IOT; or, for a code that the 11/20 does not have, that of a reserved instruction."""
    if (ir & ~LOW_BYTE) == op.EMT:
        return state.EMT_VECTOR
    if (ir & ~LOW_BYTE) == op.TRAP:
        return state.TRAP_VECTOR
    if ir == op.BPT:
        return state.TRACE_VECTOR
    if ir == op.IOT:
        return state.IOT_VECTOR
    return state.RESERVED_VECTOR


@cold
def _other(cpu: Cpu, ir: int) -> None:
    attend(cpu)
    if ir == op.HALT:
        _halt(cpu)
    elif ir == op.WAIT:
        _wait(cpu)
    elif ir == op.RESET:
        _reset(cpu)
    elif ir == op.RTI:
        _rti(cpu)
    else:
        trap(cpu, _vector_of(ir))


@hot
def _obey(cpu: Cpu, ir: int) -> None:
    cpu.now += cpu.times[op.table_index(ir)]
    operation = cpu.operations[op.table_index(ir)] + 0
    if operation == op.BRANCH:
        _branch(cpu, ir)
    elif operation == op.JMP:
        _jmp(cpu, ir)
    elif operation == op.JSR:
        _jsr(cpu, ir)
    elif operation == op.RTS:
        _rts(cpu, op.register_of(ir))
    elif operation == op.SET_CODES:
        cpu.cc = op.with_codes_changed(cpu.cc, ir)
    elif operation == op.OTHER:
        _other(cpu, ir)
    else:
        operate(cpu, ir, operation % op.BYTE, operation >= op.BYTE)


# Traps and interrupts


@cold
def _enter(cpu: Cpu, vector: int, time: int) -> None:
    """The sequence common to traps and interrupts. A bus error in the course of it halts the machine."""
    cpu.now += time
    cpu.hold_off, cpu.waiting = 1, 0
    pc = cpu.words[word_index(vector)] + 0
    status = cpu.words[word_index(vector + 2)] + 0
    if _push(cpu, cpu.mode | cpu.cc) < 0 or _push(cpu, cpu.r[PC] + 0) < 0:
        cpu.reason = state.DOUBLE_ERROR
    else:
        cpu.r[PC] = pc
        _set_status(cpu, status)


@cold
def _finish_step(cpu: Cpu, traced: bool) -> None:
    """Take the traps that a step has left pending, in the handbook's order."""
    if cpu.new_status:
        _set_status(cpu, cpu.new_status)
    if cpu.trap:
        _enter(cpu, cpu.trap, op.TRAP_TIME - op.OTHER_TIME)
    elif traced and cpu.reason != state.HALTED:
        _enter(cpu, state.TRACE_VECTOR, op.INTERRUPT_TIME)
    if cpu.overflowed and cpu.reason != state.DOUBLE_ERROR:
        _enter(cpu, state.BUS_ERROR_VECTOR, op.INTERRUPT_TIME)
    cpu.new_status = cpu.trap = cpu.overflowed = 0


@hot
def granted_line(cpu: Cpu) -> int:
    """The interrupt line that the processor's priority lets through, or NO_LINE."""
    if cpu.requests:
        priority = cpu.mode >> state.PRIORITY_SHIFT
        for line in range(len(state.LEVELS)):
            if (cpu.requests >> line) & 1 and state.LEVELS[line] > priority:
                return line
    return NO_LINE


@hot
def _interrupt(cpu: Cpu, line: int) -> None:
    cpu.requests &= ~(1 << line)
    _enter(cpu, state.VECTORS[line], op.INTERRUPT_TIME)
    cpu.steps, cpu.ir = cpu.steps + 1, 0


# The loop


@hot
def _keep_watch(cpu: Cpu, address: int, ir: int) -> None:
    """The instruction `ir`, at `address`, has just been obeyed."""
    if ir == state.THREADED_JUMP:
        place = cpu.r[4] - 2
        mark = cpu.marks[word_index(place)] + 0
        if mark and not cpu.trap:
            watch.inspect_rarely(cpu, place, mark)
    elif cpu.marks[word_index(address)] == watch.SENTRY:
        watch.report(cpu, watch.SENTRY_PASSED, address, 0)


@cold
def _run_until_pause(cpu: Cpu) -> None:
    """Obey at least one instruction."""
    while True:
        if cpu.now < cpu.pause:
            run_quickly(cpu)
            if cpu.now >= cpu.pause:
                return
        address = cpu.r[PC] + 0
        ir = fetch(cpu)
        if ir >= 0:
            _obey(cpu, ir)
            _keep_watch(cpu, address, ir)
        cpu.steps, cpu.ir = cpu.steps + 1, ir & WORD
        if cpu.now >= cpu.pause:
            return


@hot
def _set_pause(cpu: Cpu, one_step: bool) -> None:
    """The inner loop makes one test for everything: too little time is allowed for it to pass the step limit."""
    steps = 0 if one_step else min(cpu.step_limit - cpu.steps, _MOST_STEPS)
    cpu.pause = min(cpu.deadline, cpu.now + steps * op.SHORTEST_TIME)


@hot
def _is_probed(cpu: Cpu) -> bool:
    """Threaded code has a second place at which a breakpoint may stand: the word that R4 has just passed."""
    if cpu.ir == state.THREADED_JUMP and probe(cpu, cpu.r[4] - 2, cpu.words):
        return True
    return probe(cpu, cpu.r[PC] + 0, cpu.words)


@cold
def run(cpu: Cpu) -> int:
    """It leaves after a WAIT, and is not called again until an interrupt can be granted."""
    cpu.reason = state.GO_ON
    while cpu.steps < cpu.step_limit and cpu.now < cpu.deadline:
        line = NO_LINE if cpu.hold_off else granted_line(cpu)
        traced = False
        if line != NO_LINE:
            _interrupt(cpu, line)
        else:
            traced = (cpu.mode & state.T) != 0
            _set_pause(cpu, traced or cpu.probing != 0 or cpu.hold_off != 0)
            cpu.hold_off = 0
            _run_until_pause(cpu)
        _finish_step(cpu, traced)
        if cpu.reason or cpu.accesses or cpu.waiting:
            return cpu.reason or state.DEVICES
        if cpu.probing and _is_probed(cpu):
            return state.PROBED
    return state.GO_ON


LOOP = FastLoop(run, Cpu)


def _make_tables() -> dict[str, bytes]:
    operations, times = op.decoding_tables()
    return {"operations": operations, "times": times, **tables()}


@functools.cache
def _tables() -> dict[str, bytes]:
    return cached_library("pdp11-decoding", Path(__file__).parent, _make_tables, "Making the decoding tables")


def new_cpu(size: int) -> Cpu:
    cpu = Cpu(size=size)
    for field, table in _tables().items():
        memoryview(getattr(cpu, field)).cast("B")[:] = table
    cpu.branch_masks[:] = op.BRANCH_MASKS
    return cpu
