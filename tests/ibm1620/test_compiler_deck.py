"""The compiler that runs on the 1620, against the one on the host, and on SIMH."""

import pytest

import museum
from machines.ibm1620.formats.cards import read_deck, write_deck
from machines.ibm1620.inspection import inspect
from machines.ibm1620.languages.fortran import decks
from machines.ibm1620.languages.fortran.compiler import compile_program
from machines.ibm1620.languages.fortran.errors import COMPILE_ERRORS
from machines.ibm1620.languages.fortran.sections import number_of
from machines.ibm1620.languages.sps import deck
from museum.model import File, SourceError
from museum.runner.report import products
from tests.ibm1620 import random_programs
from tests.ibm1620.support import needs_simh, on_simh, statements

DIALOGUE = """
ENTER SOURCE PROGRAM, PUSH START
SW1 ON FOR SYMBOL TABLE, PUSH START
SW1 OFF TO IGNORE SUBROUTINES, PUSH START
PROCESSING COMPLETE
"""


def opened(source, data=None, **options):
    files, data = [File("test.f", source.encode())], data and File("test.dat", data.encode())
    return museum.open(machine="ibm1620", files=files, data=data, **{"compiler": "deck", **options})


def expected_deck(source, core=20000, included=True):
    program = compile_program(File("test.f", source.encode()), core, guarded=True, looking_ahead=False)
    return deck.numbered(deck.cards_of(decks.object_sections(program, included)), 1, 4)


def results(report):
    outputs = {name: text for name, text in report["outputs"].items() if name not in ("object", "typewriter")}
    return report["status"], report["output"].partition("LOAD DATA")[2], outputs


@pytest.mark.parametrize("exhibit", ["table", "least-squares", "equations", "nim", "object-deck"])
def test_exhibits_print_the_same_through_both_compilers(exhibit):
    host, machine = (museum.run(f"ibm1620-{exhibit}", compiler=compiler) for compiler in ("host", "deck"))
    assert (machine["status"], machine["output"]) == ("finished", DIALOGUE + host["output"])


@pytest.mark.parametrize("seed", range(16))
def test_random_programs_give_the_same_cards_and_the_same_results(seed):
    source, core, included = random_programs.program(seed), 20000 * (1 + seed % 3), seed % 4 > 0
    options = {"core": core, "subroutines": "included" if included else "separate", "guards": False}
    host, machine = (opened(source, random_programs.DATA, compiler=way, **options).run() for way in ("host", "deck"))
    assert machine["outputs"]["object"].splitlines() == expected_deck(source, core, included)
    assert results(machine) == results(host) and host["status"] == "finished"


def test_the_rest_of_the_language():
    source = statements("""ACCEPT 1,I; ACCEPT TAPE 1,; 1 FORMAT(I3,49X/); PAUSE 12; GO TO (2) I; 2 STOP
        3 FORMAT(); X=A+B+C+D+E+F+G+H+O+P+Q+R+S+T+U+V+W+X+Y+Z; X=.1E-99+.99999999E99; 4 END""")
    run = opened("C=1.\nC-COMMENT; WITH 'SIGNS'\n* SO IS THIS\n" + source)
    assert run.run()["status"] == "waiting"
    assert list(run.machine.punch.stacker) == expected_deck("C=1.\n" + source)


@pytest.mark.parametrize(
    ("source", "number"),
    [
        ("X=A*-B", 1), ("X=(A+B", 1), ("X=A)+(B", 1), ("X=", 1), ("PRNT 1", 1), ("I=12345", 1), ("X=1.E100", 1),
        ("SIN=1.", 1), ("X=SIN(A,B)", 1), ("X=A**2B", 1), ("GO TO 7", 1), ("DO 7 I=1,2", 1), ("1 X=1.; 1 STOP", 1),
        ("DO 1 I=1,2,0; 1 STOP", 1), ("X=A(1)", 2), ("DIMENSION A(2); X=A", 2), ("DIMENSION A(2); A(1,1)=0.", 2),
        ("DIMENSION A(2,2); A(1)=0.", 2), ("DIMENSION A(2); X=A(Y)", 3), ("DIMENSION A(2); X=A(I+1.)", 3),
        ("DO 1 X=1,2; 1 CONTINUE", 3), ("GO TO (1),X; 1 STOP", 3), ("X=A+1", 5), ("X=I**2", 5), ("X=SQRT(2)", 5),
        ("LONGER=1", 6), ("IF (X),1,1,1; 1 STOP", 7), ("IF (SENSE SWITCH) 1,1; 1 STOP", 7), ("IF (X 1,1,1", 7),
        ("DO 1,I=1,2; 1 STOP", 8), ("DIMENSION A(2),", 9), ("DIMENSION B(1,2,3)", 9), ("X=1.; DIMENSION X(2)", 9),
        ("FORMAT(I4)", 10), ("1 FROMAT(I4)", 10), ("1 FORMAT(3I4)", 11), ("1 FORMAT(A4)", 11), ("1 FORMAT(F4)", 11),
        ("1 FORMAT(50X)", 11), ("1 FORMAT(9HAB)", 11), ("1 FORMAT(40X,40X,I8)", 12), ("PRINT X", 13),
    ],
)  # fmt: skip
def test_each_error_is_typed_by_its_number_and_the_host_refuses_it_too(source, number):
    report = opened(statements(f"{source}; END")).run()
    assert [line for line in report["output"].splitlines() if "ERROR" in line] == [f"ERROR NO. {number}"]
    assert (
        report["status"] == "fault" and COMPILE_ERRORS[number] in report["message"] and "test.f:" in report["message"]
    )


def test_the_table_holds_238_entries_in_the_smallest_core():
    def source(count):
        return statements(";".join(f"{number} CONTINUE" for number in range(1, count + 1)) + "; END")

    assert opened(source(238)).run()["status"] == "finished"
    assert "ERROR NO. 4" in opened(source(239)).run()["message"]
    assert opened(source(239), core=40000).run()["status"] == "finished"


@pytest.mark.parametrize("source", ["X=" + "+".join("A" * 30), ";".join(f"DO 1 I{n}=1,2" for n in range(30))])
def test_a_full_stack_is_error_4_and_spoils_nothing(source):
    report = opened(statements(f"{source}; 1 Y=2.; PRINT 2,Y; 2 FORMAT(F4.1); END"), guards=False).run()
    assert "ERROR NO. 4" in report["output"] and "PROCESSING COMPLETE" in report["output"]


def test_compiling_goes_on_after_an_error_and_overlap_follows_every_later_statement():
    report = opened(statements("X=1+A; DIMENSION B(1160); Y=1.; LONGER=1; Z=Y; END")).run()
    assert report["output"].split("\n")[2:-1] == ["ERROR NO. 5", *["OVERLAP"] * 2, "ERROR NO. 6", *["OVERLAP"] * 3]
    assert "OVERLAP" in opened(statements("DIMENSION B(9999,9999); END")).run()["output"]


def test_what_only_the_host_can_see_stops_the_job_too():
    for source, words in (("DIMENSION A(2); A(3)=0.; END", "outside A"), ("X=1.", "needs an END")):
        report = opened(statements(source)).run()
        assert report["status"] == "fault" and words in report["message"]
    assert "I of A is 3" in opened(statements("DIMENSION A(2); I=3; A(I)=0.; END")).run()["message"]
    with pytest.raises(SourceError, match="cannot be punched"):
        opened(statements("X=1%2; END"))


def test_switch_1_lists_the_source_and_the_table_and_is_left_as_it_was():
    source = statements("DIMENSION A(3); A(1)=2.; IF (SENSE SWITCH 1) 1,2; 1 STOP; 2 END")
    run = opened(source, subroutines="separate")
    run.do("set switch1 on")
    output = run.run()["output"]
    assert (
        source in output and "19999 SIN  \n" in output and "19879 A     19859\n" in output and "\nSTOP\n" in output[-8:]
    )


def test_switch_2_compiles_a_trace_which_switch_4_turns_on():
    source = statements("DIMENSION K(2); X=-1.5; I=2; K(I)=-I*21; END")
    for tracing, typed in ((1, ["-.15000000E+01", "2", "-42"]), (0, [])):
        run = opened(source)
        run.do("set switch2 on")
        run.do(f"set switch4 {tracing}")
        report = run.run()
        assert (report["status"], report["output"].partition("LOAD DATA")[2].split()) == ("finished", typed)


def test_switch_3_takes_typed_statements_and_switch_4_throws_one_away():
    compiler = opened("      END").machine.program.product
    run = museum.open(machine="ibm1620", files=[compiler])
    run.do("set switch3 on")
    for line, mistyped in (("I=6*7|", 0), ("I=OOPS(", 1), ("PRINT 1,I|", 0), ("1 FORMAT(I4)", 0), ("END|", 0)):
        assert run.run()["status"] == "waiting"
        run.do(f"set switch4 {mistyped}")
        run.type(line + "\n")
    report = run.run()
    assert "ERROR" not in report["output"] and report["status"] == "finished"
    typed = statements("I=6*7; PRINT 1,I; 1 FORMAT(I4); END")
    assert report["outputs"]["object"].splitlines() == expected_deck(typed, included=False)


def test_the_deck_has_ibms_sections_numbers_and_addresses():
    run = opened(statements("X=1.; Y=2.; END"))
    cards = read_deck(run.machine.program.product)
    assert [number_of(card) for card in cards[:106]] == [*range(1, 45), *range(1001, 1055), *range(2001, 2008), 3001]
    assert [card.split()[0] for card in cards[99:105]] == ["SIN", "COS", "ATAN", "EXP", "LOG", "SQRT"]
    found = inspect(run.machine.program.product)
    assert "compiler deck" in found.description and len(found.sections) == 5 and not found.problems
    run.machine.probes.breakpoints |= {(402, ""), (462, "compiler")}
    places = []
    while len(places) < 4:
        stop = run.machine.run(10**6)
        places += (
            [run.machine.pc] if stop.kind == "breakpoint" and run.machine.reader.deck.position >= len(cards) else []
        )
        if stop.remedy:
            run.machine.operate(stop.remedy)
    assert places == [402, 462, 462, 462]
    assert run.machine.memory().read(17500, 10) == [0] * 8 + [10, 10]


@pytest.mark.parametrize("first", [20, 60, 101, 300])
def test_swapped_cards_of_the_compiler_are_caught(first):
    cards = read_deck(opened("      END").machine.program.product)
    cards[first - 1 : first + 1] = cards[first], cards[first - 1]
    assert "OUT OF SEQUENCE" in museum.run(machine="ibm1620", files=[write_deck("deck.txt", cards)])["message"]


def test_out_saves_the_three_decks_and_the_object_deck_runs_alone():
    run = museum.open("ibm1620-compiler")
    output = run.run()["output"]
    saved = {file.name: file for file in products(run, pictures=False)}
    assert {"compiler.txt", "object.txt", "subroutines.txt"} < saved.keys() and "punch.txt" not in saved
    assert DIALOGUE + museum.run(machine="ibm1620", files=[saved["object.txt"]])["output"] == output


def test_a_visitor_carries_the_deck():
    run = museum.open("ibm1620-operator")
    assert run.run()["output"] == DIALOGUE
    for key in ("restack", "clear", "load", "start"):
        run.do(f"press {key}")
        run.advance(10**6)
    assert "YEAR 10   148.02" in run.output


@needs_simh
def test_simh_boots_the_compiler_and_punches_the_same_deck(tmp_path):
    source = random_programs.program(99, length=20)
    build = opened(source).machine.program
    hopper = build.product.data + source.encode() + build.listings[0].data
    typed = on_simh(tmp_path, hopper, ["cont", "cont", "deposit sw1 1", "cont"])
    assert "PROCESSING COMPLETE" in typed and "ERROR" not in typed
    punched = (tmp_path / "punched.txt").read_text().replace("-", "]").splitlines()
    assert punched == expected_deck(source, core=60000)  # as SIMH comes
