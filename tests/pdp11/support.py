"""Ways to put small programs on the PDP-11."""

import shutil
import subprocess

import pytest

import museum
from machines.pdp11.hardware.instructions import INSTRUCTIONS, Form
from museum import plugins
from museum.model import Build, File, Job, operator
from museum.model.spec import resolve_options

SPEC = plugins.installed().spec("pdp11")
ORIGIN, STACK = 0o1000, 0o700
needs_simh = pytest.mark.skipif(not shutil.which("pdp11"), reason="needs SIMH's pdp11 (Debian's package simh)")


def bare(**options):
    return SPEC.load()(resolve_options(SPEC.options, options), Build())


def sources(**texts):
    """`main_f="..."` is the file main.f."""
    return [File(".".join(name.rsplit("_", 1)), text.lstrip("\n").encode()) for name, text in texts.items()]


def fortran(*statements):
    """The cards of a program unit. A statement's number is parted from it by a bar."""
    cards = []
    for statement in [*statements, "END"]:
        label, _, text = statement.rpartition("|")
        cards += [f"{'     1' if n else label:<6}{text[n : n + 66]}\n" for n in range(0, len(text), 66)]
    return "".join(cards)


def build(*files, **options):
    return SPEC.load().build(Job(files, resolve_options(SPEC.options, options)))


def loaded(source, **options):
    """A machine about to obey PAL-11 at 1000, with the stack at 700. Every vector V leads to a HALT at V+2."""
    program = build(File("test.pal", f".=1000\n{source}\nHALT\n.END 1000\n".encode()), **options)
    machine = SPEC.load()(resolve_options(SPEC.options, options), program)
    machine.memory().write(0, [word for vector in range(0, 0o400, 4) for word in (vector + 2, 0)])
    for action in (*program.load, *program.start, operator.SetRegister("SP", STACK)):
        machine.operate(action)
    return machine


def ran(source, **options):
    machine = loaded(source, **options)
    stop = machine.run(10**7)
    assert stop.kind == "halted", stop
    return machine


def trapped_through(machine):
    """The vector whose HALT stopped a `loaded` machine, or None."""
    return machine.pc - 4 if machine.pc <= 0o400 else None


def words(machine, label, count=1):
    return machine.memory().read(machine.program.symbols[label].address, count)


def run(data=None, options=None, input="", **texts):
    deck = None if data is None else File("test.dat", data.encode())
    return museum.run(
        machine="pdp11", files=sources(**texts), data=deck, options=options, input=input, max_instructions=10**8
    )


def printed(report):
    assert report["status"] == "finished", report["message"]
    return report["output"].splitlines()


def by_gfortran(folder, source, data, *flags):
    """The lines that the same program prints, with its carriage control obeyed."""
    (folder / "test.f").write_text(source)
    command = ["gfortran", "-std=legacy", "-w", "-fno-sign-zero", *flags, "test.f", "-o", "test"]
    subprocess.run(command, cwd=folder, check=True)
    done = subprocess.run(
        [folder / "test"], input=data, cwd=folder, capture_output=True, text=True, check=True, timeout=20
    )
    return "".join("\n" * line.startswith("0") + line[1:] + "\n" for line in done.stdout.splitlines()).splitlines()


def random_instruction(chance):
    if chance.random() < 0.02:
        return chance.getrandbits(16)
    form = chance.choice((Form.DOUBLE, Form.DOUBLE, Form.SINGLE, None))
    instruction = chance.choice([each for each in INSTRUCTIONS if form in (None, each.form)])
    return instruction.code | chance.getrandbits(16) & instruction.form.mask & chance.choice((0o7777, 0o7776, 0o7706))


def on_simh(folder, commands, **files):
    for name, data in {**files, "run_ini": "\n".join([*commands, "quit\n"]).encode()}.items():
        (folder / name.replace("_", ".")).write_bytes(data)
    done = subprocess.run(["pdp11", "run.ini"], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    return done.stdout.decode(errors="replace").replace("\r", "")
