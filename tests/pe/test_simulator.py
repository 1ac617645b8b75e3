"""Levels, loops, many cases at once, and the delay check."""

import itertools
import random
import subprocess
import sys

import pytest

from machines.pe.hardware import levels
from tests.pe.support import RandomGates, finished, opened

LATCH = "bench", "INPUT(S)\nINPUT(R)\nOUTPUT(Q)\nN = NOR(S, Q)\nQ = NOR(R, N)"
RING = "bench", "INPUT(GO)\nOUTPUT(C)\nA = NAND(GO, C)\nB = NOT(A)\nC = NOT(B)"


@pytest.mark.parametrize("seed", range(20))
def test_random_gates_give_their_truth_table(seed):
    gates = RandomGates(random.Random(seed), inputs=6, gates=25)
    report = finished(gates.bench, data="\n".join(gates.vectors))
    assert report.output.split() == [gates.answer(vector) for vector in gates.vectors]
    assert report.metrics["clocks"] == 2  # 48 cases, and then 16


def reached(arcs, start):
    found = set(arcs[start])
    for _ in arcs:
        found |= {head for tail in found for head in arcs[tail]}
    return found


@pytest.mark.parametrize("seed", range(40))
def test_levels_put_every_arc_forward_or_inside_a_true_loop(seed):
    chance = random.Random(seed)
    arcs = {vertex: set(chance.sample(range(14), chance.choice([0, 1, 1, 2]))) for vertex in range(14)}
    order = levels.assign_levels(arcs)
    owner = {vertex: pseudo for pseudo in order for vertex in pseudo.packages}
    assert sum(len(pseudo.packages) for pseudo in order) == len(owner) == 14
    for vertex, pseudo in owner.items():
        mutual = {other for other in reached(arcs, vertex) if vertex in reached(arcs, other)}
        assert (set(pseudo.packages), pseudo.looped) == (mutual | {vertex}, bool(mutual))
        feeders = [owner[tail].level for tail in arcs if owner[tail] != pseudo and arcs[tail] & set(pseudo.packages)]
        assert pseudo.level == 1 + max(feeders, default=0)


def test_a_latch_remembers_from_line_to_line():
    assert finished(LATCH, data="10\n00\n01\n00\n10").output.split() == list("11001")


def test_a_flip_flop_shows_its_value_before_the_clock():
    counter = "INPUT(T)\nOUTPUT(H)\nOUTPUT(L)\nL=DFF(NL)\nH=DFF(NH)\nNL=XOR(L,T)\nK=AND(L,T)\nNH=XOR(H,K)"
    assert finished(("bench", counter), data="1\n1\n0\n1\n1\n0").output.split() == ["00", "01", "10", "10", "11", "00"]


def test_a_race_stops_the_run_unless_the_guards_are_off():
    report = opened(RING, data="0\n1\n0").run()
    assert (report.status, report.output) == ("fault", "1\n")
    assert "Possible race in clock 2: A, B, C did not settle in 30 rounds." in report.message
    run = opened(RING, data="0\n1", guards=False)
    assert "Possible race" in run.run().output and run.report().status == "finished"
    assert run.view("rounds")["columns"] == 31


NAND_LATCH = "bench", "INPUT(S)\nINPUT(R)\nOUTPUT(Q)\nQ = NAND(S, N)\nN = NAND(R, Q)"
ONE_PACKAGE = (
    "wl",
    "TYPE TWO\nIN A, B, C, D\nOUT Y, Z\nY = ~(A | B)\nZ = ~(C | D)\nEND\n"
    "INPUT S, R\nOUTPUT Q\nL: TWO(A=S, B=Q, Y=N, C=R, D=N, Z=Q)",
)


@pytest.mark.parametrize(("latch", "data"), [(LATCH, "11\n00"), (NAND_LATCH, "00\n11"), (ONE_PACKAGE, "11\n00")])
def test_a_latch_released_on_both_inputs_is_a_race(latch, data):
    report = opened(latch, data=data).run()
    assert report.status == "fault" and "race in clock 2" in report.message and "more than one way" in report.message
    assert opened(latch, data=data, guards=False).run().metrics["races"] == 1


def test_a_race_is_found_whatever_the_order_of_the_packages():
    for gates in itertools.permutations(["N = NOR(S, B)", "A = BUF(N)", "Q = NOR(R, A)", "B = BUF(Q)"]):
        latch = "bench", "INPUT(S)\nINPUT(R)\nOUTPUT(Q)\n" + "\n".join(gates)
        report = opened(latch, data="10\n00\n11\n01\n00\n11\n00").run()
        assert report.output.split() == list("110000") and "race in clock 7" in report.message


def test_a_stuck_input_settles_the_race():
    assert finished(LATCH, data="11\n00", fault="Q.1/1").output == "0\n0\n"


@pytest.mark.parametrize("seed", range(8))
def test_a_sound_flip_flop_of_gates_does_not_race(seed):
    """Six NANDs that take their own complement as the clock rises. They wake in any state, and are then cleared."""
    gates = ["A = NAND(D, B)", "B = NAND(A, CLOCK, GO)", "C = NAND(B, CLOCK, D)", "D = NAND(C, N, GO)"]
    gates += ["Q = NAND(B, N)", "N = NAND(Q, C, GO)"]
    random.Random(seed).shuffle(gates)
    toggle = "bench", "INPUT(GO)\nINPUT(CLOCK)\nOUTPUT(Q)\n" + "\n".join(gates)
    assert finished(toggle, data="10\n00\n" + "10\n11\n" * 4).output.split()[1:] == list("001100110")


def test_the_summary_names_a_users_circuit_and_counts_one_clock(command, tmp_path):
    (tmp_path / "latch.bench").write_text(LATCH[1])
    (tmp_path / "set.txt").write_text("10")
    said = command("run", "--machine", "pe", tmp_path / "latch.bench", "--data", tmp_path / "set.txt").err
    assert "The circuit latch.bench, with a clock of 62.5 ns, would have taken" in said and "this one step;" in said
    assert "The real ILLIAC IV breadboard PE" in command("run", "pe-carry").err


def zigzag(passes):
    """A signal goes to and fro between two packages, one pass in each round, and never meets itself."""
    top = passes - 1
    return f"""
        TYPE WIDE
          IN A[{top}:0]
          OUT Y[{top}:0]
          FOR I = 0 TO {top}
            Y[I] = A[I]
          END
        END
        INPUT X[0]
        OUTPUT X[{passes}]
        THERE: WIDE(A=X[{top}:0], Y=M[{top}:0])
        BACK: WIDE(A=M[{top}:0], Y=X[{passes}:1])"""


def test_thirty_rounds_are_allowed_and_no_more():
    assert finished(("wl", zigzag(29)), data="1\n0").output == "1\n0\n"  # the thirtieth shows that nothing changes
    assert opened(("wl", zigzag(30)), data="1").run().status == "fault"


def test_a_gate_may_have_thousands_of_inputs():
    names = [f"i{n}" for n in range(3000)]
    text = "".join(f"INPUT({name})\n" for name in names) + f"OUTPUT(y)\ny = XOR({', '.join(names)})"
    assert finished(("bench", text), data="1" * 3000 + "\n" + "1" * 2999 + "0").output == "0\n1\n"


def test_names_never_become_code():
    names = ["__import__", "n2", "every_case", "wires", "';1/0;'", "x.y[3]", "lambda:0", '"""', "{0}", "\\", "é"]
    gates = "".join(f"{name} = NOT({before})\n" for before, name in zip(["in", *names], names, strict=False))
    circuit = "bench", f"INPUT(in)\nOUTPUT(é)\n{gates}"
    assert finished(circuit, data="0\n1").output == "1\n0\n"
    assert finished(circuit).metrics["fault_coverage"] == 1
    assert finished(circuit, data="0\n1", fault="';1/0;'/1").output == "1\n1\n"


def test_it_needs_neither_numpy_nor_networkx():
    script = """
import sys, museum
for exhibit in ("pe-carry", "pe-hunt"):
    run = museum.open(exhibit)
    assert run.run().passed and any([run.view(view.name) for view in run.machine.views])
assert not {"numpy", "networkx", "llvmlite"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_signals_view_shows_a_carry_as_far_as_it_goes():
    run = opened(("pex", "SHOW CARRY\nLDA(0xFF_FFFF_FFFF)\nADD(1)"))
    run.run()
    view = run.view("signals")
    assert view["row_names"] == ["CARRY +32", "CARRY"]
    assert view["states"][::-1] == ["", *["high"] * 40, *[""] * 23]


TIMED = """
TYPE PAIR DELAY 10
  IN A, B
  OUT Y, Z
  Y = ~A
  Z = ~B
END
INPUT X, W
OUTPUT QUICK, Q
ONE: PAIR(A=X, B=W, Y=M, Z=N)
TWO: NOT(A=M, Y=P)
THREE: PAIR(A=P, B=Q, Y=SLOW, Z=QUICK)
KEEP: DFF(D=SLOW, Q=Q)
"""


def test_the_delay_check_follows_the_equations():
    report = finished(("wl", TIMED), task="delays", clock_ns=14, wire_ns=0.5)
    assert report.output.splitlines() == [
        "Too long for a clock of 14 ns: 1 of 3 paths.",
        "The longest takes 26 ns.",  # 10 + 2 + 10 + 2, and four wires
        "26 ns to Q",
        "  X > ONE > TWO > THREE > KEEP",
    ]
    assert (
        "13 ns to output QUICK\n  Q > THREE"
        in finished(("wl", TIMED), task="delays", clock_ns=12.9, wire_ns=0.5).output
    )
    assert finished(("wl", TIMED), task="delays", clock_ns=26, wire_ns=0.5).metrics["slow_paths"] == 0


def test_the_delay_check_times_a_loop_of_packages_but_not_feedback():
    assert finished(("wl", zigzag(3)), task="delays", wire_ns=0).metrics["longest_path_ns"] == 12
    assert "not timed: output Q" in finished(LATCH, task="delays").output
