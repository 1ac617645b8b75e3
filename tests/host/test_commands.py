"""The command line's contract: what goes to standard output, and the exit status."""

import csv
import json
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import museum
from museum.cli.console import console

OWN = ("run", "--machine", "ibm1620")


def test_standard_output_is_what_the_machine_printed(command, write):
    result = command(*OWN, "square.f", "--data", "twelve.txt")
    assert (result.status, result.out.split()) == (0, ["LOAD", "DATA", "144", "STOP"])
    assert "The real IBM 1620 would have taken" in result.err


def test_the_report(command, write):
    report = json.loads(command(*OWN, "square.f", "--data", "twelve.txt", "--json", "--dump", "M").out)
    keys = ["exhibit", "machine", "status", "message", "output", "outputs", "metrics", "dumps", "details", "checks"]
    assert list(report) == keys
    assert [digit & 15 for digit in report["dumps"]["M"]] == [0, 1, 4, 4]
    in_python = museum.run(machine="ibm1620", files="square.f", data="twelve.txt")
    assert (in_python.output, in_python.metrics["instructions"]) == (
        report["output"],
        report["metrics"]["instructions"],
    )


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ((*OWN, "square.f"), 1, "Waiting"),
        ((*OWN, "loop.f", "--max-instructions", 50_000), 1, "--max-instructions raises it"),
        ((*OWN, "loop.f", "--max-seconds", 0.2), 1, "--max-seconds raises it"),
        ((*OWN, "bad.f"), 2, "bad.f:1:"),
        ((*OWN, "binary.f"), 2, "binary file"),
        ((*OWN, "sqare.f"), 2, "Did you mean 'square.f'?"),
        ((*OWN, "."), 2, "is a folder"),
        ((*OWN, "notes.doc"), 2, "from its suffix"),
        ((*OWN, "square.f", "--set", "cor=40000"), 2, "Did you mean 'core'?"),
        ((*OWN, "square.f", "--set", "core=30000"), 2, "20000, 40000, 60000"),
        ((*OWN, "square.f", "--set", "core"), 2, "NAME=VALUE"),
        ((*OWN, "square.f", "--dump", "Q"), 2, "no symbol 'Q'"),
        ((*OWN, "square.f", "--speed", "fast"), 2, "positive factor"),
        ((*OWN, "square.f", "--out", "loop.f"), 2, "takes a folder"),
        (("run", "--machine", "ibm1602", "square.f"), 2, "Did you mean 'ibm1620'?"),
        (("run", "square.f"), 2, "--machine dec10 or ibm1620 or pdp11"),
        (("run", "ibm1620-tabel"), 2, "Did you mean 'ibm1620-table'?"),
        (("run", "ibm1620-table", "--with", "square.f"), 2, "no file called square.f"),
        (("run", "mine"), 2, "add --catalogue FILE"),
        (("tour", "mine"), 2, "add --catalogue FILE"),
        (("verify", "mine"), 2, "add --catalogue FILE"),
        (("mark", "mine", "."), 2, "add --catalogue FILE"),
        (("run", "five-ways"), 2, "`museum tour five-ways`"),
        (("show", "five-ways"), 2, "`museum tour five-ways`"),
        (("tour", "ibm1620-table"), 2, "`museum run ibm1620-table`"),
        (("run", "ibm1620"), 2, "`museum list --machine ibm1620`"),
        (("sweep", "ibm1620", "core=20000"), 2, "`museum list --machine ibm1620`"),
        (("rum",), 2, "Did you mean 'run'?"),
        (("build", "--machine", "ibm1620", "square.f", "--out", "square.f"), 2, "is an input"),
        (("serve", "ibm1620-table"), 2, "--kiosk"),
    ],
)
def test_what_goes_wrong_is_named(command, write, arguments, status, words):
    write("bad.f", b"      X=(1.\n      END\n")
    write("binary.f", bytes(range(256)))
    write("notes.doc", "notes")
    result = command(*arguments)
    assert result.status == status and words in result.err and "Traceback" not in result.err


def test_list_machines_and_show(command, catalogue):
    assert [exhibit["id"] for exhibit in json.loads(command("list", "--json").out)] == list(catalogue.exhibits)
    assert [e["id"] for e in json.loads(command("list", "NIM", "--machine", "ibm1620", "--json").out)] == [
        "ibm1620-nim"
    ]
    assert {machine["id"] for machine in json.loads(command("machines", "--json").out)} == set(
        catalogue.registry.machines
    )
    for spec in catalogue.registry.machines.values():
        assert "Reconstructed" in command("show", spec.id).out
    assert "table.f" in command("show", "ibm1620-table").out
    assert "museum serve" in command().out


def test_listing_loads_no_processor():
    script = "import sys, museum.cli\ntry: museum.cli.main(['list'])\nfinally: print(*sys.modules, file=sys.stderr)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert "machines.ibm1620" in modules
    assert [name for name in modules if ".hardware." in name or name in ("llvmlite", "numpy", "matplotlib")] == []


def test_a_built_deck_runs_and_out_never_replaces_an_input(command, write):
    assert command("build", "--machine", "ibm1620", "square.f", "--out", "square.txt").status == 0
    write("typewriter.txt", b"  11\n")
    for _ in range(2):
        assert "121" in command(*OWN, "square.txt", "--data", "typewriter.txt", "--out", ".").out
    assert Path("typewriter.txt").read_text() == "  11\n"
    assert [path.name for path in Path().glob("typewriter-*")] == ["typewriter-out.txt"]


def test_with_replaces_an_exhibit_s_file(command, write):
    write("mine/TABLE.F", Path("square.f").read_bytes())
    result = command("run", "ibm1620-table", "--with", "mine/TABLE.F", "--data", "twelve.txt")
    assert result.status == 0 and "144" in result.out


@pytest.mark.parametrize("typed", [b"13\n", b"13", b"\xef\xbb\xbf13\r\n", "13\r\n".encode("utf-16")])
def test_piped_input_is_typed(command, typed):
    result = command("run", "ibm1620-nim", stdin=typed)
    assert result.status == 1 and "I TAKE 2 FROM PILE 3" in result.out and "I WIN" not in result.out
    assert "Check failed" not in result.err


def test_suggested_commands_find_the_users_catalogue(command, write):
    write(
        "my class.yaml",
        """\
        version: 1
        exhibits:
          - {id: mine, machine: ibm1620, title: Mine, program: square.f, data: twelve.txt,
             story: "[More](set:core=40000)"}
        """,
    )
    shown = command("--catalogue", "my class.yaml", "show", "mine").out
    suggested = re.findall(r"[(`]museum ([^)`]*run mine[^)`]*)", shown)
    assert len(suggested) == 2
    for words in suggested:
        assert "144" in command(*shlex.split(words)).out


def test_the_welcome_counts_no_annex_as_a_machine(command):
    assert "\n5 machines and " in command().out


def test_the_debugger_counts_in_the_machines_own_steps(command):
    shown = command("debug", "pe-carry", stdin=b"step\nstep\n").out
    assert "[1 step, " in shown and "[2 clocks, " in shown


@pytest.fixture
def narrow(monkeypatch):
    """Tables are laid out as for a terminal of 80 columns."""
    monkeypatch.setattr(console(), "width", 80)


def test_the_debuggers_help_can_be_read_at_80_columns(command, narrow):
    shown = command("debug", "ibm1620-table", stdin=b"help\n").out
    assert "obey one instruction, or N" in shown and max(map(len, shown.splitlines())) <= 80


def test_a_sweep_folds_no_number_at_80_columns(command, narrow):
    sweep = ("sweep", "ural14d-streams", "streams=1,5")
    shown = command(*sweep).out
    assert max(map(len, shown.splitlines())) <= 80
    for row in json.loads(command(*sweep, "--json").out):
        assert {"finished", "tape_zones_passed", f"{row['tape_zones_passed']:,}", "peak_zones"} <= set(shown.split())


def test_a_sweep(command, write):
    result = command("sweep", "ibm1620-table", "subroutines=included,separate", "--csv", "s.csv", "--plot", "s.png")
    included, separate = csv.DictReader(Path("s.csv").read_text().splitlines())
    assert result.status == 0 and int(included["cards_read"]) < int(separate["cards_read"])
    assert Path("s.png").read_bytes().startswith(b"\x89PNG")


def test_ctrl_c_stops_cleanly(write):
    write("chatter.f", b"      PRINT 2\n    2 FORMAT(5HBEGUN)\n    1 GO TO 1\n      END\n")
    arguments = [sys.executable, "-m", "museum", *OWN, "chatter.f", "--max-instructions", str(10**15)]
    with subprocess.Popen(arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert b"LOAD DATA" in run.stdout.readline()
        run.send_signal(signal.SIGINT)
        complaints = run.communicate()[1].decode()
    assert run.returncode == 1 and "Stopped by Ctrl-C" in complaints and "Traceback" not in complaints


@pytest.mark.parametrize("verb", ["run", "show", "verify"])
def test_the_advice_on_a_missing_original_names_the_users_catalogue(command, write, verb):
    media = f"[{{name: old.txt, sha256: '{'0' * 64}', rights: unknown}}]"
    write("mine.yaml", f"exhibits: [{{id: old, machine: ibm1620, title: Old, program: old.txt, media: {media}}}]")
    done = command("--catalogue", "mine.yaml", verb, "old")
    assert "`museum --catalogue mine.yaml media add PATH`" in done.out + done.err


def test_a_name_that_begins_with_a_digit_is_not_taken_for_a_bad_number(command):
    done = command("debug", "ural14d-plan", stdin=b"break 1(99)\n")
    assert "There is no symbol '1(99)'" in done.out + done.err
