"""Turns operator steps as people write them into the steps of `museum.model.operator`."""

import re
from collections.abc import Callable

from museum.catalogue.schema import StepEntry
from museum.errors import PrivateError
from museum.model import Build, File, Machine, Memory, MuseumError, Symbol, operator, suggestion, unknown
from museum.model.machine import declared
from museum.model.memory import from_radix
from museum.model.operator import Step
from museum.model.spec import parse_truth
from museum.runner.request import Request
from museum.runner.values import Located


def find_symbol(machine: Machine, text: str) -> Symbol:
    """A label, or an address in the machine's radix. MEMORY@ADDRESS is in another memory than the main one."""
    symbols, name = machine.program.symbols, text.strip()
    for spelling in (name, name.upper(), name.lower()):
        if spelling in symbols:
            return symbols[spelling]
    memory, at, address = name.rpartition("@")
    if at:
        return Symbol(from_radix(address, machine.radix), memory=machine.memory(memory).name)
    if name[:1].isdigit() and name.isalnum():
        return Symbol(from_radix(name, machine.radix))
    raise unknown("symbol", name, symbols)


def find_data(machine: Machine, text: str) -> Symbol:
    """As `find_symbol`, but inside a subroutine its own variable hides the main program's of that name."""
    tables = machine.variable_tables()
    calls = tables.calls()
    for variable in calls[0].variables if len(calls) > 1 else ():
        if tables.spelling(variable.name) == tables.spelling(text.strip()) and variable not in calls[-1].variables:
            found = Located(variable.name, variable, tables)
            found.require()
            addresses = [address for _, address in found.places()] or [variable.address]
            length = (max(addresses) - min(addresses)) // found.memory.address_step + 1
            return Symbol(min(addresses), length, memory=variable.memory)
    return find_symbol(machine, text)


def find_places(machine: Machine, text: str) -> tuple[Memory, int, int]:
    """The memory, first address and number of places for SYMBOL[:COUNT]."""
    name, colon, count = text.partition(":")
    symbol = find_data(machine, name)
    memory = machine.memory(symbol.memory)
    address = symbol.address if colon else symbol.address - symbol.below * memory.address_step
    places = from_radix(count, 10) if colon else symbol.length
    memory.index(address, places)
    return memory, address, places


def translate(entry: StepEntry, machine: Machine, open_file: Callable[[str], File]) -> list[Step]:
    """Names are checked against the machine here, so that a mistake is found before anything runs."""
    if entry.mount is not None:
        return [operator.Mount(machine.peripheral(name).name, open_file(path)) for name, path in entry.mount.items()]
    if entry.load is not None:
        return [operator.Load(open_file(entry.load))]
    if entry.set is not None:
        return [_setting(machine, name, value) for name, value in entry.set.items()]
    if entry.deposit is not None:
        places = [(find_data(machine, address), cells) for address, cells in entry.deposit.items()]
        return [
            operator.Deposit(place.address, tuple(from_radix(cell, machine.radix) for cell in cells), place.memory)
            for place, cells in places
        ]
    if entry.press is not None:
        return [operator.Press(declared("console key", entry.press, machine.keys).name)]
    if entry.start is not None:
        return [operator.Start(find_symbol(machine, entry.start).address)]
    if entry.wait is None:
        return [operator.Type(entry.type or "")]
    if entry.wait.until:
        return [operator.Wait(entry.wait.until)]
    if entry.wait.text:
        return [operator.Wait("text", entry.wait.text)]
    if entry.wait.event is not None:
        return [operator.Wait("event", declared("kind of event", entry.wait.event, machine.event_kinds).name)]
    return [operator.Wait("instructions", count=entry.wait.instructions or 0)]


def _setting(machine: Machine, name: str, text: str) -> Step:
    for switch in machine.switches:
        if switch.name.lower() == name.lower():
            value = parse_truth(switch.name, text) if switch.bits == 1 else from_radix(text, machine.radix)
            return operator.SetSwitch(switch.name, int(value))
    for register in machine.registers:
        if register.name.lower() == name.lower():
            return operator.SetRegister(register.name, from_radix(text, register.radix or machine.radix))
    raise unknown("switch", name, [switch.name for switch in machine.switches])


def script_for(request: Request, machine: Machine) -> tuple[tuple[Step, ...], bool]:
    """The whole procedure for a run, and whether it is the host that starts the program."""
    build, exhibit = machine.program, request.exhibit
    if exhibit is None or not exhibit.entry.operator:
        return (*build.load, *build.start, operator.Wait("end")), True
    steps: list[Step] = []
    for index, entry in enumerate(exhibit.entry.operator):
        try:
            steps += translate(entry, machine, lambda path: _exhibit_file(request, build, path))
        except MuseumError as error:
            fault = exhibit.error(str(error), "operator", index)
            if not isinstance(error, PrivateError):  # the visitor's edit may be the cause
                fault.public = f"The exhibit's operator cannot do step {index + 1} with this program. {error}"
            raise fault from None
    steps = [operator.Type(request.fill_in(s.text)) if isinstance(s, operator.Type) else s for s in steps]
    first_wait = next((index for index, step in enumerate(steps) if isinstance(step, operator.Wait)), len(steps))
    if not build.start or any(isinstance(step, operator.Press | operator.Start) for step in steps[:first_wait]):
        return (*build.load, *steps), False
    return (*build.load, *steps[:first_wait], *build.start, *(steps[first_wait:] or [operator.Wait("end")])), True


def _exhibit_file(request: Request, build: Build, path: str) -> File:
    exhibit = request.exhibit
    assert exhibit
    products = {file.name: file for file in (build.product, *build.listings) if file}
    return request.named_files.get(path) or products.get(path) or exhibit.read_shown(exhibit.folder / path)


ACTION_HELP = (
    "press KEY | set SWITCH VALUE | mount DEVICE FILE | load FILE | deposit ADDRESS CELL... | start ADDRESS | type TEXT"
)
STEP_HELP = f"{ACTION_HELP} | wait halt | wait text TEXT | wait instructions N"


def parse_command(line: str) -> StepEntry:
    """A step typed at a prompt, as `press start` or as in a catalogue, `press: start`."""
    from museum.toolchain.documents import Document, validated

    if re.match(r"\s*\w+:", line):
        return Document(File("step", line.encode())).validate(StepEntry)
    verb, _, rest = line.strip().partition(" ")
    first, _, others = rest.strip().partition(" ")
    verb, others = verb.lower(), others.strip()
    if verb not in StepEntry.key_names():
        raise MuseumError(f"There is no step '{verb}'.{suggestion(verb, StepEntry.key_names())}")
    if verb == "type":
        return StepEntry(type=rest + "\n")
    if not first or (verb in ("mount", "set", "deposit") and not others):
        raise MuseumError(f"That step is incomplete. The steps are: {STEP_HELP}")
    value: object = rest.strip()
    if verb in ("mount", "set", "deposit") or (verb == "wait" and others):
        value = {first: others.replace(",", " ").split() if verb == "deposit" else others}
    try:
        return validated(StepEntry, {verb: value})
    except ValueError:
        raise MuseumError(f"That step cannot be read. The steps are: {STEP_HELP}") from None
