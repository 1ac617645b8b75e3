"""The instruction cycle: decode twelve digits, form the addresses that the operation uses, and obey it.

Input, output and floating point leave the loop with their addresses formed, for other modules to finish the step.
"""

from machines.ibm1620.hardware import arithmetic, branches, decoding, division, transmit
from machines.ibm1620.hardware import cpu as state
from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.cpu import GO_ON, UNSET, Cpu, spend, up
from machines.ibm1620.hardware.decoding import IS_WATCHED, P_INDIRECT, Q_INDIRECT
from machines.ibm1620.hardware.watching import failed_test
from museum.model import FastLoop, cold, hot, probe, rarely

LONGEST_TURN = 30 * state.SECOND  # of the 1620's time. Then the host gets a turn, if only to see Ctrl-C.


@hot
def overflow_check(cpu: Cpu, reason: int) -> int:
    if rarely(cpu.stop_on_overflow) and cpu.indicators[state.OVERFLOW] and reason == GO_ON:
        return state.OVERFLOW_STOP
    return reason


@hot
def _execute(cpu: Cpu, op: int, p: int, q: int, indicator: int, following: int) -> tuple[int, int]:
    """The E cycle. An immediate instruction differs from its fellow only in the address that it has as Q."""
    reason = GO_ON
    match op:
        case ops.A | ops.AM:
            reason = overflow_check(cpu, arithmetic.add(cpu, p, q))
        case ops.S | ops.SM:
            reason = overflow_check(cpu, arithmetic.subtract(cpu, p, q))
        case ops.C | ops.CM:
            reason = overflow_check(cpu, arithmetic.compare(cpu, p, q))
        case ops.M | ops.MM:
            reason = arithmetic.multiply(cpu, p, q)
        case ops.LD | ops.LDM:
            reason = division.load_dividend(cpu, p, q)
        case ops.D | ops.DM:
            reason = overflow_check(cpu, division.divide(cpu, p, q))

        case ops.TD | ops.TDM:
            reason = transmit.transmit_digit(cpu, p, q)
        case ops.TF | ops.TFM:
            reason = transmit.transmit_field(cpu, p, q)
        case ops.TR:
            reason = transmit.transmit_record(cpu, p, q)
        case ops.TNS:
            reason = transmit.transfer_numeric_strip(cpu, p, q)
        case ops.TNF:
            reason = transmit.transfer_numeric_fill(cpu, p, q)
        case ops.SF:
            reason = transmit.set_flag(cpu, p)
        case ops.CF:
            reason = transmit.clear_flag(cpu, p)
        case ops.MF:
            reason = transmit.move_flag(cpu, p, q)

        case ops.B:
            following = branches.branch(cpu, p)
        case ops.BI | ops.BNI:
            following = branches.branch_on_indicator(cpu, p, indicator, op == ops.BI, following)
        case ops.BD:
            following = branches.branch_on_digit(cpu, p, q, following)
        case ops.BNF:
            following = branches.branch_no_flag(cpu, p, q, following)
        case ops.BNR:
            following = branches.branch_no_record_mark(cpu, p, q, following)
        case ops.BNG:
            following = branches.branch_no_group_mark(cpu, p, q, following)
        case ops.BT | ops.BTM:
            reason = transmit.branch_and_transmit(cpu, p, q, following)
            following = p
        case ops.BB:
            following = branches.branch_back(cpu)
            reason = state.NO_RETURN if following == UNSET else GO_ON

        case ops.NOP | ops.H:
            spend(cpu, 160)
            reason = state.HALT if op == ops.H else GO_ON
        case ops.RA | ops.WA:
            reason = state.INPUT_OUTPUT if p % 2 else state.EVEN_ALPHAMERIC
        case ops.K | ops.DN | ops.RN | ops.WN:
            reason = state.INPUT_OUTPUT
        case _:
            reason = state.FLOATING
    return reason, following


@hot
def _obey(cpu: Cpu, here: int, step: int) -> tuple[int, int]:
    """Gives GO_ON or the reason for a stop, and the address of the next instruction."""
    decoded = decoding.decode(cpu, here)
    if rarely(decoded < 0):
        return -decoded, here
    op, p, q = decoding.op_of(decoded), decoding.p_of(decoded), decoding.q_of(decoded)
    if rarely(decoded & (P_INDIRECT | Q_INDIRECT | IS_WATCHED)):
        if (decoded & IS_WATCHED) and step != cpu.excused_step and failed_test(cpu, here):
            return state.WATCHED, here
        p = decoding.indirect_address(cpu, p) if decoded & P_INDIRECT else p
        q = decoding.indirect_address(cpu, q) if decoded & Q_INDIRECT else q
        if p < 0 or q < 0:
            return -p if p < 0 else -q, here
    cpu.op, cpu.or2, cpu.or1 = op, p, q
    following = up(here, state.INSTRUCTION_DIGITS, cpu.size)
    return _execute(cpu, op, p, q, decoding.indicator_of(decoded), following)


@cold
def run(cpu: Cpu) -> int:
    here, steps, reason = cpu.ir1, cpu.steps, GO_ON
    deadline = min(cpu.deadline, cpu.now + LONGEST_TURN)
    while steps < cpu.step_limit and cpu.now < deadline:
        began = cpu.now
        reason, following = _obey(cpu, here, steps)
        if rarely(reason >= state.NOT_DONE):
            cpu.now = began  # it may be tried again
            break
        here = following
        steps += 1
        if reason:
            break
        if rarely(cpu.probing):
            cpu.steps = steps
            if probe(cpu, here, cpu.digits):
                reason = state.PROBED
                break
    cpu.ir1, cpu.steps = here, steps
    return reason


LOOP = FastLoop(run, Cpu)
