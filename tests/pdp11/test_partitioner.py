"""The partitioner: a program that is cut prints what it printed whole."""

import itertools
import random
import re
from pathlib import Path

import pytest

import museum
from machines.pdp11.languages.fortran import pieces
from machines.pdp11.languages.fortran.program import Program, read
from machines.pdp11.languages.fortran.sentences import Names
from machines.pdp11.languages.fortran.weighing import Scales
from museum.model import File, MuseumError
from tests.pdp11.support import build, fortran, printed, run, sources
from tests.pdp11.test_random_overlays import random_program

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.f"))
AWKWARD = fortran(
    *("DIMENSION A(3,4),Q(2)", "EQUIVALENCE (Q(2),R),(R,S)", "DATA Q/1.,2./,JLNK/7/", "G(X)=X*R+JLNK", "N=3", "M=-2"),
    *("DO 1 J=1,4", "DO 1 I=1,N", "A(I,J)=0.", "IF (I.EQ.J) GO TO 1", "A(I,J)=G(I+J*.5)", "1|CONTINUE"),
    *("DO 3 I=9,N,M", "M=M-1", "ASSIGN 2 TO K", "IF (I.GT.5) GO TO 8", "2|S=S+I", "3|CONTINUE"),
    *("X=F(A,N)", "CALL T(X,&4)", "X=0.", "4|PRINT 5,A,Q,X,I,N", "5|FORMAT (15F6.1,2I3)", "STOP", "8|R=R*2", "GO TO K"),
)
AWKWARD += fortran(
    *(
        "FUNCTION F(A,N)",
        "DIMENSION A(N,1)",
        "N=N-1",
        "F=0.",
        "DO 1 J=1,4",
        "1|F=F+A(N+1,J)",
        "IF (F) 2,2,2",
        "2|RETURN",
    )
)
AWKWARD += fortran("SUBROUTINE T(X,*)", "X=X+1.", "X=X*2.", "IF (X.GT.0.) RETURN 1", "X=-1.")


def in_random_pieces(source, chance):
    """The source with each routine cut anywhere, and a description that makes every piece an overlay."""
    program = Program(read(sources(test_f=source), True, Scales({}, True)), (), True, False)
    names, text, overlays = Names(program.by_name), "", ".CHECKED\n"
    for scope, areas in program.areas.items():
        if len(scope.entries) > 1 or len(scope.body) < 2:
            text += "".join(line.text + "\n" for line in scope.unit.lines)
            continue
        numbers = list(itertools.accumulate((chance.random() < 0.3 for _ in scope.body[1:]), initial=0))
        written = pieces.cut(scope, areas, numbers, names, program.settings.long_integers)
        text += "".join(card.text + "\n" for _, cards in written for card in cards)
        overlays += "".join(f"{name}\n" for name, _ in written[1:])
    return text, overlays


@pytest.mark.parametrize("path", PROGRAMS, ids=[path.stem for path in PROGRAMS])
def test_a_routine_can_be_cut_anywhere(path):
    deck, options = path.with_suffix(".dat"), {"core": 28}
    data = deck.read_text() if deck.exists() else ""
    text, overlays = in_random_pieces(path.read_text(), random.Random(1))
    assert printed(run(data, options, test_f=text, test_ovl=overlays)) == printed(
        run(data, options, test_f=path.read_text())
    )


@pytest.mark.parametrize("seed", range(8))
def test_loops_assigned_jumps_and_memory_survive_any_cut(seed):
    chance = random.Random(seed)
    for source in (AWKWARD, random_program(chance)[0]):
        text, overlays = in_random_pieces(source, chance)
        assert printed(run(test_f=text, test_ovl=overlays)) == printed(run(test_f=source))


def long_program(routines, statements, seed=1):
    """Routines of plain arithmetic, of which some call later ones, and the last is called through a dummy."""
    chance = random.Random(seed)
    calls = [f"CALL R{number}(N,LAST)" for number in range(0, routines, 3)]
    source = fortran("EXTERNAL LAST", "N=1", "DO 1 I=1,2", *calls, "1|PRINT 2,N", "2|FORMAT (I6)")
    for number in range(routines):
        body = [f"N=MOD(N*{chance.randint(2, 9)}+M+{chance.randrange(99)},997)" for _ in range(statements)]
        onward = f"CALL R{number + 1}(N,P)" if (number + 1) % 3 and number + 1 < routines else "CALL P(N)"
        body.insert(chance.randrange(statements), onward)
        source += fortran(f"SUBROUTINE R{number}(N,P)", "DATA M/0/", "M=M+1", *body)
    return source + fortran("SUBROUTINE LAST(N)", "N=N+1")


@pytest.mark.parametrize("routines, statements", [(1, 330), (40, 8)])
def test_a_program_too_large_is_cut_and_the_saved_cut_runs(routines, statements):
    source = long_program(routines, statements)
    whole = printed(run(options={"core": 28}, test_f=source))
    for core in (8, 4):
        report = run(options={"core": core}, test_f=source)
        assert printed(report) == whole and report["metrics"]["overlay_loads"] > 0
    program = build(*sources(test_f=source), core=4)
    saved = [file for file in program.listings if file.name in ("test-cut.f", "test-cut.ovl")]
    assert ("JLNK" in saved[-1].text()) == (routines == 1)
    again = museum.run(machine="pdp11", files=saved if routines == 1 else [*sources(test_f=source), *saved], core=4)
    assert printed(again) == whole and again["metrics"]["overlay_loads"] == report["metrics"]["overlay_loads"]
    assert "has been cut into" in program.notes[0]


def test_what_is_used_most_stays_in_core():
    padding = ["X=X+1."] * 200
    source = fortran("X=0.", "CALL ONCE(X)", "DO 1 I=1,50", "1|CALL OFTEN(X)", "CALL LAST(X)")
    source += "".join(fortran(f"SUBROUTINE {name}(X)", *padding) for name in ("ONCE", "OFTEN", "LAST"))
    whole = run(test_f=source)["metrics"]["core_words"]
    report = run(options={"spare": 16 * 1024 - whole + 1000}, test_f=source)
    assert report["details"]["overlays"].keys() == {"ONCE", "LAST"} and report["metrics"]["overlay_loads"] == 2


def test_a_program_that_fits_is_cut_only_when_that_is_asked_for():
    source = long_program(6, 20)
    whole, cut = run(test_f=source), run(options={"partition": "auto"}, test_f=source)
    assert printed(whole) == printed(cut) and whole["metrics"]["overlay_loads"] == 0
    assert cut["metrics"]["core_words"] < whole["metrics"]["core_words"] - 500
    assert "too small" in build(*sources(test_f=fortran("X=1.")), partition="auto").notes[0]


def test_data_that_cannot_fit_is_told_with_the_figures():
    with pytest.raises(MuseumError, match=r"(?s)take 20,000 \(COMMON /M/ 20,000\)\. The data alone cannot.*core=24"):
        run(test_f=fortran("COMMON /M/ A(100,100)", "A(1,1)=1."))


def test_work_arrays_share_a_buffer():
    source = fortran("CALL A(5)", "CALL B(6)", "CALL C(7)") + "".join(
        fortran(
            f"SUBROUTINE {name}(N)", "DIMENSION W(5000)", "DO 1 I=1,N", "1|W(I)=I", "PRINT 2,W(N)", "2|FORMAT(F4.0)"
        )
        for name in "ABC"
    )
    assert printed(run(test_f=source)) == [" 5.", " 6.", " 7."]


def test_the_debugger_and_the_guards_speak_of_the_source_as_it_was_written():
    source = fortran("CALL S(2)") + fortran("SUBROUTINE S(N)", "K=0", *["K=K+N"] * 600, "K=K+L")
    live = museum.open(machine="pdp11", files=sources(test_f=source), core=4)
    live.break_at("test.f:504")
    live.run()
    assert [(call.routine, call.line) for call in live.calls()] == [("S", 504), ("MAIN", 1)]
    assert (live.value("K"), live.value("N")) == (998, 2)
    assert [(change.line, change.value) for change in live.history("K")] == [(4 + n, 2 * n) for n in range(1, 500)]
    assert "At line 605 of test.f, L is used before" in live.run()["message"]


def test_the_view_counts_the_loads_on_each_arc():
    live = museum.open("pdp11-gear-cut")
    loads = live.run()["metrics"]["overlay_loads"]
    labels = [vertex["label"] for vertex in live.view("cut")["vertices"] if vertex["state"] == "loads"]
    assert sum(int(re.match(r"\d+", label)[0]) for label in labels) == loads > 0


@pytest.mark.parametrize("scheme", ["link", "checked"])
def test_gears_solver_is_cut_better_than_by_hand_in_the_same_core(scheme):
    by_hand = museum.run("pdp11-dif11", overlays=scheme)
    stack_and_loaders = 256 + 96
    cut = museum.run("pdp11-gear-cut", spare=8192 - stack_and_loaders - by_hand["metrics"]["core_words"])
    assert cut["output"] == by_hand["output"]
    assert all(cut["metrics"][name] <= by_hand["metrics"][name] for name in ("core_words", "overlay_loads"))


def test_overlays_that_call_each_other_in_a_circle_are_refused():
    source = fortran("CALL A") + fortran("SUBROUTINE A", "CALL B") + fortran("SUBROUTINE B", "CALL C")
    with pytest.raises(MuseumError, match="in a circle"):
        build(File("a.ovl", b"A C\nB"), *sources(test_f=source + fortran("SUBROUTINE C")))


def test_the_figure_that_the_tour_asks_students_to_beat():
    metrics = museum.run("pdp11-dif11", core=8, partition="auto", spare=8192 - 352 - 7240)["metrics"]
    assert metrics["overlay_loads"] == 31 and metrics["core_words"] <= 7240


@pytest.mark.parametrize(
    "first, last, step",
    [(32765, 32767, 1), (32000, 32767, 500), (-30000, 30000, 20000), (30000, -32000, -20000), (32767, 5, 1)],
)
@pytest.mark.parametrize("parameters", ["{},{},{}", "J,K,L"])
def test_a_loop_that_is_cut_may_count_to_the_ends_of_the_integers(first, last, step, parameters):
    loop = f"DO 1 I={parameters.format(first, last, step)}"
    body = ["M=I", "N=M", "WRITE(6,2) N", "1|CONTINUE", "2|FORMAT(I8)"]
    source = fortran(f"J={first}", f"K={last}", f"L={step}", loop, *body)
    wanted = list(range(first, last + (1 if step > 0 else -1), step)) or [first]  # a DO is always done once
    cuts = [in_random_pieces(source, random.Random(seed)) for seed in range(3)]
    assert any("DO 1" not in text for text, _ in cuts)
    for text, overlays in cuts:
        assert [int(line) for line in printed(run(test_f=text, test_ovl=overlays))] == wanted
