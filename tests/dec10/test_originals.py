"""SIMULA 4A(310) and TOPS-10's LINK, from the user's media store."""

import re

import pytest

import museum
from machines.dec10.originals import ORIGINALS
from tests.dec10.batch import COMMON_BASE, for_1975
from tests.dec10.support import products, run, source

LINKS = ("ours", "original")
either_link = pytest.mark.parametrize("link", LINKS)


@pytest.fixture
def simula(original):
    def compile_and_run(text, *others, link="ours", **arguments):
        for each in ORIGINALS:
            if each.when in ("system=original", f"link={link}"):
                original(each.name)
        return run(source(text, "prog.sim"), *others, system="original", link=link, **arguments)

    return compile_and_run


@either_link
def test_the_programs_output_is_kept_apart_from_the_compilers(simula, link):
    _, report = simula('BEGIN outtext("sum"); outint(2 + 3, 4); outimage END', link=link)
    assert report.status == "finished"
    assert report.output.startswith("SIMULA:  PROG\n")
    assert report.outputs["program"].startswith("sum   5\n\nEnd of SIMULA program execution.")


@either_link
@pytest.mark.parametrize("number", COMMON_BASE)
def test_the_public_test_batch(simula, original, number, link):
    _, report = simula(for_1975(original(f"simtst{number:02}.sim").text()), link=link)
    assert report.status == "finished"
    assert "NO ERRORS FOUND" in report.outputs["program"] and "*** error" not in report.output


def test_the_batchs_stand_in_prefix_reports_a_failure(simula):
    output = simula(for_1975('SimulaTest(1, "t") BEGIN IF 1 <> 2 THEN err("seen") END'))[1].outputs["program"]
    assert "*** error: seen" in output and "NO ERRORS FOUND" not in output


@either_link
def test_pacman_is_played_to_its_end(simula, original, link):
    text, maze = original("pacman.sim").data.replace(b"\0", b"").decode(), original("pacman.dat")
    # A Z-19 terminal, a delay, no log, and the maze from the disc in place of the device FUN:
    _, report = simula(text, maze, link=link, typed="z0.1\n\nDSK:PACMAN.DAT\n")
    assert report.status == "finished"
    assert "| X   .   .   ." in report.output and "The END!" in report.output


@pytest.mark.parametrize(
    ("statement", "error"),
    [("i := 1 // i", "ZYQ017"), ("i := r.k", "ZYQ015"), ("x := 1&30; x := x * x", "ZYQ020"), ("a(4) := 1", "ZYQ002")],
)
def test_an_error_enters_the_original_simddt(simula, statement, error):
    head = "BEGIN CLASS c; BEGIN INTEGER k; END; REF(c) r; REAL x; INTEGER i, j; INTEGER ARRAY a(1:3);\nj := 42;\n"
    _, report = simula(head + statement + "\nEND", typed="OUTPUT j\nEXIT\n")
    assert report.status == "finished"
    assert re.search(rf"AT  MAIN:3\n{error} .*\*OUTPUT j\n.*42", report.output, re.DOTALL)


@either_link
def test_debug_starts_in_simddt(simula, link):
    text = "BEGIN INTEGER j;\nFOR j := 1, 2, 3 DO\noutint(j, 2);\nEND"
    _, report = simula(text, link=link, command="debug", typed="STOP AT 3 IF j = 2\nPROCEED\nEXIT\n")
    assert "SIMDDT STARTED" in report.output and re.search("STOP AT MAIN:3 +J = 2", report.output)


def test_compile_errors_are_shown_and_nothing_runs(simula):
    _, report = simula('BEGIN outtext("ran"); rm := 1 END')
    assert "SIM362" in report.output and "IDENTIFIER RM IS NOT DECLARED" in report.output
    assert (report.status, report.outputs["program"]) == ("fault", "")


def test_files_and_data_are_read_and_written(simula):
    text = """BEGIN REF(Infile) old; REF(Outfile) fresh;
      old :- NEW Infile("OLD.TXT"); old.open(blanks(80)); fresh :- NEW Outfile("NEW.TXT"); fresh.open(blanks(20));
      fresh.outint(old.inint * inint, 4); fresh.outimage; old.close; fresh.close END"""
    live, _ = simula(text, source("6\n", "old.txt"), data=source("7\n", "data.txt"))
    assert products(live)["new.txt"] == b"  42\n"


@either_link
def test_a_module_is_compiled_separately(simula, link):
    simula("BEGIN END", link=link)
    module = source("OPTIONS(/E);\nINTEGER PROCEDURE twice(n); INTEGER n; twice := 2 * n;\n", "twice.sim")
    main = source("BEGIN EXTERNAL INTEGER PROCEDURE twice; outint(twice(21), 3) END\n", "main.sim")
    assert run(module, main, system="original", link=link)[1].outputs["program"].startswith(" 42\n")


def test_decs_link_is_not_given_separate_high_segments(simula):
    simula("BEGIN END", link="original")
    with pytest.raises(museum.MuseumError, match="as one program"):
        museum.run("dec10-swapping", link="original")


def test_runs_with_collections_repeat_exactly(simula):
    text = """BEGIN CLASS cell; BEGIN INTEGER ARRAY a(1:50); END; INTEGER i;
      FOR i := 1 STEP 1 UNTIL 2000 DO NEW cell END"""
    one, other = (simula(text)[1] for _ in range(2))
    assert "garbage collection(s)" in one.output
    assert (one.output, one.metrics["instructions"]) == (other.output, other.metrics["instructions"])


def test_long_reals_print_eighteen_digits(simula):
    report = simula("BEGIN LONG REAL x; x := 1&&0 / 3; outreal(x, 18, 24); outreal(sqrt(2&&0), 17, 24) END")[1]
    assert report.outputs["program"].split()[:2] == ["3.33333333333333333E-01", "1.4142135623730950E+00"]


def test_both_links_lay_our_rel_files_out_alike(original):
    for each in ORIGINALS:
        if each.when == "link=original":
            original(each.name)
    files = [
        source("TWOSEG\nV: X##+2,,Y##\nRELOC 400000\nGO: MOVE X\nMOVE [Y-X]\nMOVE V\nEXIT\nEND GO\n", "a.mac"),
        source("X:: 1\nY:: X\nEND\n", "b.mac"),
    ]
    ours, decs = (museum.run(machine="dec10", files=files, link=link, dump=["140:3", "400010:5"]) for link in LINKS)
    assert (ours.status, ours.dumps) == (decs.status, decs.dumps)
    assert decs.metrics["segment_swaps"] >= 3


@pytest.mark.parametrize(
    ("command", "left"),
    [
        ("C.TXT/R=A.TXT", {"B.TXT", "C.TXT"}),
        ("DSK:*.NEW/R=*.TXT", {"A.NEW", "B.NEW"}),
        ("DSK:/D=A.TXT", {"B.TXT"}),
        ("DSK:/D=*.TXT", set()),
        ("B.TXT/R=A.TXT", {"A.TXT", "B.TXT"}),
    ],
)
def test_pip_renames_and_deletes(original, command, left):
    files = original("pip.exe"), source("a\n", "a.txt"), source("b\n", "b.txt")
    live, _ = run(*files, command="monitor", typed=f"RUN PIP\n{command}\n")
    assert set(live.machine.job.system.directory("DSK").files) == {"PIP.EXE", *left}
