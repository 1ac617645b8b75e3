"""The quick way through instructions that touch only registers, core and the KE11-A, which is nearly all of them.

It keeps the program counter, the time and the condition codes in local variables, and has a copy of `_obey` fitted
to each operation and pair of operand kinds. At anything unusual (a device, a trap, the stack limit) it leaves the
instruction undone for `processor`, which can obey every one and is the definition of them all.

The condition codes are kept unpacked: `result` has N in bit 15 or 16 and Z in its low 16 bits being zero; `overflow`
has V in bit 15. `core` is the number of words of core.
"""

import itertools

from machines.pdp11.hardware import instructions as op
from machines.pdp11.hardware import ke11, watch
from machines.pdp11.hardware.addressing import into_register, step_of
from machines.pdp11.hardware.cpu import (
    HIGH_BYTE,
    IO_PAGE,
    LOW_BYTE,
    PC,
    SIGN,
    SP,
    STACK_LIMIT,
    THREADED_JUMP,
    WORD,
    C,
    Cpu,
    N,
    V,
    Z,
    condition_codes,
    word_index,
)
from machines.pdp11.hardware.operations import compute, swab
from museum.model import cold, fitted, hot

# Kinds of operand: mode 0; modes 1 to 5; those with an address in the next word; and a number in the next word.
REGISTER, POINTER, INDEXED, IMMEDIATE = range(4)
# Besides the operations of `instructions`, the loop has one for JMP @(R4)+, and BRANCHES plus its number for a branch.
THREAD = BRANCHES = 64
_PLACES = (REGISTER, POINTER, INDEXED)
_PLAIN = (op.OTHER, op.SWAB, op.RTS, op.SET_CODES, THREAD, *range(BRANCHES + op.BR, BRANCHES + op.BCS + 1))
_DOUBLES = (*range(op.MOV, op.SUB + 1), op.MOV + op.BYTE, op.CMP + op.BYTE)
_SINGLES = (*range(op.CLR, op.ASL + 1), op.CLR + op.BYTE, op.TST + op.BYTE, op.ASL + op.BYTE)
# The operation, and the kinds of its source and destination. An operand that is lacking counts as a register.
_CASES = (
    *itertools.product(_PLAIN, [REGISTER], [REGISTER]),
    *itertools.product((op.JMP, op.JSR), [REGISTER], (POINTER, INDEXED)),
    *itertools.product(_SINGLES, [REGISTER], _PLACES),
    *itertools.product(_DOUBLES, (*_PLACES, IMMEDIATE), _PLACES),
    *itertools.product((op.CMP, op.CMP + op.BYTE), _PLACES, [IMMEDIATE]),
)
# LLVM can fit code to an entry of a flat table, but not always to one of a table of rows.
_OPERATIONS, _FIRSTS, _SECONDS = zip(*_CASES, strict=True)
UNUSUAL = 0  # the first case, which leaves
LEAVE = -1
_NEGATIVE = 3 * SIGN  # bits 15 and 16 of `result`
_FOR_A_BYTE = 0o100  # added to an operand, gives its entry in `offsets` and `increments` for a byte instruction

Codes = tuple[int, int, int]  # result, overflow and carry
Outcome = tuple[int, int, Codes]  # the next PC and extra time; or LEAVE, with the codes as they were


@hot
def _index(address: int) -> int:
    """A word's place in `Cpu.words`. An odd address is rotated far beyond any core."""
    return ((address >> 1) | (address << 15)) & WORD


@hot
def _operand_index(address: int, byte: bool) -> int:
    return word_index(address) if byte else _index(address & WORD)


@hot
def _locate(cpu: Cpu, operand: int, kind: int, byte: bool, pc: int, core: int) -> tuple[int, int]:
    """An operand's address or LEAVE, and what its register is to become. It changes nothing."""
    register = cpu.r[op.register_of(operand)] & WORD
    if kind == POINTER:
        entry = operand | _FOR_A_BYTE if byte else operand
        address = (register + cpu.offsets[entry]) & WORD
        register = (register + cpu.increments[entry]) & WORD
        if address < STACK_LIMIT:
            return LEAVE, 0
    else:
        base = register if op.register_of(operand) != PC else 0 if operand == op.ABSOLUTE else pc + 2
        address = (base + cpu.words[word_index(pc)]) & WORD
    if cpu.deferred[operand]:
        index = _index(address)
        if index >= core:
            return LEAVE, 0
        address = cpu.words[index] + 0
    return address, register


@hot
def _is_readable(index: int, core: int) -> bool:
    return index < core or index == ke11.MQ or index == ke11.AC or index == ke11.NORMALISE


@hot
def _is_usual_destination(index: int, core: int, operation: int, byte: bool) -> bool:
    if not op.stores(operation):
        return _is_readable(index, core)
    only_writes_a_word = (operation == op.MOV or operation == op.CLR) and not byte
    if only_writes_a_word:
        return index < core or ke11.owns(index)
    return index < core


@hot
def _operate(cpu: Cpu, ir: int, pc: int, core: int, codes: Codes, operation: int, first: int, second: int) -> Outcome:
    """`first` and `second` are the kinds of the source and the destination."""
    byte = operation >= op.BYTE
    operation %= op.BYTE
    mask = LOW_BYTE if byte else WORD
    source_register, destination_register = op.link_of(ir), op.register_of(ir)

    # The source, unless it is a register: the 11/20 reads that last.
    source = extra = unstepped = 0
    if first == IMMEDIATE:
        source = cpu.words[word_index(pc)] & mask
        pc += 2
    elif first != REGISTER:
        address, register = _locate(cpu, op.source_of(ir), first, byte, pc, core)
        index = _operand_index(address, byte)
        if address < 0 or not _is_readable(index, core):
            return LEAVE, 0, codes
        source = cpu.words[index] + 0
        if byte:
            odd = address & 1
            source, extra = (source >> (8 * odd)) & mask, op.ODD_BYTE_TIME * odd
        if first == POINTER:
            unstepped = cpu.r[source_register] + 0
            cpu.r[source_register] = register
        else:
            pc += 2

    # The word that holds the destination, and how far up in it a byte lies.
    index = shift = 0
    if second == REGISTER:
        whole = cpu.r[destination_register] & WORD
    elif second == IMMEDIATE:
        whole = cpu.words[word_index(pc)] + 0
        pc += 2
    else:
        address, register = _locate(cpu, op.destination_of(ir), second, byte, pc, core)
        index = _operand_index(address, byte)
        if address < 0 or not _is_usual_destination(index, core, operation, byte):
            if first == POINTER:
                cpu.r[source_register] = unstepped
            return LEAVE, 0, codes
        if second == POINTER:
            cpu.r[destination_register] = register
        else:
            pc += 2
        whole = cpu.words[index] + 0
        if byte:
            odd, swaps = address & 1, 2 if operation >= op.ROR else 1
            shift = 8 * odd
            extra += op.ODD_BYTE_TIME * odd * swaps

    if first == REGISTER:
        source = cpu.r[source_register] & mask
    _, _, carry = codes
    new, overflow, carry = compute(operation, source, (whole >> shift) & mask, carry, byte)
    if op.stores(operation):
        if second == REGISTER:
            cpu.r[destination_register] = into_register(operation, whole, new, byte)
        elif index >= core:
            extra = ke11.write(cpu, index, new)
        elif byte:
            cpu.words[index] = (whole & ~(mask << shift)) | (new << shift)
        else:
            cpu.words[index] = new
    if byte:  # its sign goes where a word's is
        return pc, extra, (new << 8, overflow << 8, carry)
    return pc, extra, (new, overflow, carry)


@hot
def _jmp(cpu: Cpu, ir: int, pc: int, core: int, kind: int) -> int:
    target, register = _locate(cpu, op.destination_of(ir), kind, False, pc, core)
    if target >= 0:
        cpu.r[op.register_of(ir)] = register
    return target


@hot
def _jsr(cpu: Cpu, ir: int, pc: int, core: int, kind: int) -> int:
    target, register = _locate(cpu, op.destination_of(ir), kind, False, pc, core)
    if kind == INDEXED:
        pc += 2
    top, link = (cpu.r[SP] - 2) & WORD, op.link_of(ir)
    if target < 0 or top < STACK_LIMIT or _index(top) >= core:
        return LEAVE
    cpu.r[op.register_of(ir)] = register
    cpu.r[PC] = pc
    cpu.words[top >> 1] = cpu.r[link]
    cpu.r[SP] = top
    cpu.r[link] = pc
    return target


@hot
def _thread(cpu: Cpu, core: int) -> int:
    """JMP @(R4)+, with which every routine of threaded code ends."""
    place = cpu.r[4] & WORD
    index = _index(place)
    if index >= core:
        return LEAVE
    cpu.r[4] = place + 2
    mark = cpu.marks[index] + 0
    if mark:
        watch.inspect(cpu, place, mark)
    return cpu.words[index] + 0


@hot
def _rts(cpu: Cpu, link: int, core: int) -> int:
    top = cpu.r[SP] & WORD
    if _index(top) >= core:
        return LEAVE
    saved = cpu.words[top >> 1] + 0
    target = saved if link == PC else cpu.r[link] & WORD
    cpu.r[link], cpu.r[SP] = saved, top + 2
    return target


@hot
def _is_negative(result: int) -> bool:
    return (result & _NEGATIVE) != 0


@hot
def _is_zero(result: int) -> bool:
    return (result & WORD) == 0


@hot
def _pack(codes: Codes) -> int:
    result, overflow, carry = codes
    return condition_codes(_is_negative(result), _is_zero(result), (overflow & SIGN) != 0, carry)


@hot
def _unpack(codes: int) -> Codes:
    """Bit 16 can say negative while the low 16 bits say zero, as SCC requires."""
    result = (2 * SIGN if codes & N else 0) | (0 if codes & Z else 1)
    return result, SIGN if codes & V else 0, codes & C


@fitted(len(_CASES))
def _obey(case: int, cpu: Cpu, ir: int, pc: int, core: int, codes: Codes) -> Outcome:
    operation, first, second = _OPERATIONS[case], _FIRSTS[case], _SECONDS[case]
    result, overflow, carry = codes
    extra = 0
    if operation > BRANCHES:
        overflowed = (overflow & SIGN) != 0
        if op.is_taken(operation - BRANCHES, _is_negative(result), _is_zero(result), overflowed, carry != 0):
            pc, extra = (pc + op.branch_distance(ir)) & WORD, op.BRANCH_TAKEN_TIME
            cpu.r[PC] = pc  # makes this a branch of the host's, which is predicted; a selection would stall the fetch
    elif operation == THREAD:
        pc = _thread(cpu, core)
    elif operation == op.JMP:
        pc = _jmp(cpu, ir, pc, core, second)
    elif operation == op.JSR:
        pc = _jsr(cpu, ir, pc, core, second)
    elif operation == op.RTS:
        pc = _rts(cpu, op.register_of(ir), core)
    elif operation == op.SWAB:
        old = cpu.r[op.register_of(ir)] & WORD
        cpu.r[op.register_of(ir)] = swab(old)
        result, carry = old & HIGH_BYTE, 0
    elif operation == op.SET_CODES:
        result, overflow, carry = _unpack(op.with_codes_changed(_pack(codes), ir))
    elif operation == op.OTHER:
        pc = LEAVE
    else:
        return _operate(cpu, ir, pc, core, codes, operation, first, second)
    return pc, extra, (result, overflow, carry)


@cold
def run_quickly(cpu: Cpu) -> None:
    """Obey instructions until the time `cpu.pause`, or until the next is unusual."""
    pc, now, steps, ir = cpu.r[PC] & WORD, cpu.now, cpu.steps, cpu.ir
    codes = _unpack(cpu.cc)
    core = min(cpu.size, IO_PAGE) >> 1
    while now < cpu.pause:
        index = _index(pc)
        if index + 3 > core:  # so the words after an instruction need no test
            break
        ir = cpu.words[index] + 0
        following, extra, codes = _obey(cpu.cases[ir] + 0, cpu, ir, pc + 2, core, codes)
        if following < 0:
            break
        pc = following
        now += cpu.times[op.table_index(ir)] + extra
        steps += 1
    cpu.r[PC], cpu.now, cpu.steps, cpu.ir = pc, now, steps, ir
    cpu.cc = _pack(codes)


# The tables by which the loop decodes


def _kind(operand: int) -> int | None:
    """None for the odd uses of the program counter, which are left to `processor`."""
    if op.register_of(operand) == PC:
        if operand == op.IMMEDIATE:
            return IMMEDIATE
        return INDEXED if operand == op.ABSOLUTE or operand >= op.INDEX else None
    if op.is_register(operand):
        return REGISTER
    return POINTER if operand < op.INDEX else INDEXED


_CASE_NUMBERS: dict[tuple[int, int | None, int | None], int] = {case: number for number, case in enumerate(_CASES)}


def _has_a_quirk(operation: int, ir: int) -> bool:
    """Jumps through (R)+, and calls and returns that step SP twice."""
    if operation in (op.JMP, op.JSR) and (ir & op.MODE_BITS) == op.AUTOINCREMENT:
        return True
    if operation == op.JSR:
        return SP in (op.link_of(ir), op.register_of(ir))
    return operation == op.RTS and op.register_of(ir) == SP


def _case(instruction: op.Instruction, ir: int) -> int:
    form, operation = instruction.form, instruction.operation
    if form is op.Form.BRANCH:
        operation = BRANCHES + op.branch_number(ir)
    elif ir == THREADED_JUMP:
        return _CASE_NUMBERS[THREAD, REGISTER, REGISTER]
    elif _has_a_quirk(operation, ir):
        return UNUSUAL
    first = _kind(op.source_of(ir)) if form is op.Form.DOUBLE else REGISTER
    second = _kind(op.destination_of(ir)) if form in (op.Form.DOUBLE, op.Form.SINGLE, op.Form.LINK) else REGISTER
    return _CASE_NUMBERS.get((operation, first, second), UNUSUAL)


def _double_cases(instruction: op.Instruction) -> bytes:
    """Sources of one kind share their row of destinations, which keeps the start quick."""
    examples = {_kind(source): instruction.code | (source << op.SOURCE_SHIFT) for source in range(64)}
    rows = {kind: bytes(_case(instruction, ir | each) for each in range(64)) for kind, ir in examples.items()}
    return b"".join(rows[_kind(source)] for source in range(64))


def _cases() -> bytes:
    cases = bytearray([UNUSUAL]) * (WORD + 1)
    for instruction in op.INSTRUCTIONS:
        first, count = instruction.code, instruction.form.mask + 1
        if instruction.form is op.Form.DOUBLE:
            cases[first : first + count] = _double_cases(instruction)
        elif instruction.form in (op.Form.BRANCH, op.Form.CODE):
            cases[first : first + count] = [_case(instruction, first)] * count
        else:
            cases[first : first + count] = (_case(instruction, ir) for ir in range(first, first + count))
    return bytes(cases)


def tables() -> dict[str, bytes]:
    """The fields of `Cpu` that this module decodes with."""
    offsets, increments = [], []  # from a pointer's register to its address, and to the register's next value
    for byte, operand in itertools.product((False, True), range(64)):
        mode, step = operand & op.INDEX, step_of(operand, byte)
        offsets.append(-step if mode == op.AUTODECREMENT else 0)
        increments.append({op.AUTOINCREMENT: step, op.AUTODECREMENT: -step}.get(mode, 0))
    # Mode 1 and the absolute mode have been taken that far already.
    deferred = (bool(operand & op.DEFERRED and operand & op.INDEX) and operand != op.ABSOLUTE for operand in range(64))
    return {
        "cases": _cases(),
        "offsets": bytes(offset & LOW_BYTE for offset in offsets),
        "increments": bytes(increment & LOW_BYTE for increment in increments),
        "deferred": bytes(deferred),
    }


def make_unusual(cpu: Cpu, instruction: int) -> None:
    """Leave an instruction to `processor`, which looks out for sentries."""
    cpu.cases[instruction] = UNUSUAL
