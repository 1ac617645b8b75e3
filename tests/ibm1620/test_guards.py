"""Mistakes that the 1620 let pass stop the run; correct programs run just as they would unwatched."""

import random
import re

import pytest

import museum
from machines.ibm1620.languages.fortran import guards
from machines.ibm1620.languages.fortran.plain_records import is_plain
from museum.model import File, SourceError
from museum.toolchain.fields import Field, misreading
from tests.ibm1620.support import fortran, statements, typed


def stopped(source, data=None):
    report = fortran(statements(source), data)
    assert report["status"] == "fault" and report["message"].endswith("Set guards=off to see that."), report["message"]
    assert "ERROR" not in report["output"]
    return report["message"]


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("DIMENSION A(3),B(3); DO 2 I=1,6; 2 A(I)=0.", 3, "subscript I of A is 4, but A has 3 elements"),
        ("DIMENSION A(3); I=1; A(I-1)=0.", 3, "subscript I-1 of A is 0"),
        ("DIMENSION K(3,4); I=4; K(I,1)=0", 3, "I of K is 4, but K has 3 by 4"),
        ("DIMENSION K(3,4); I=1; J=3; L=K(I,J+2)", 4, "J+2 of K is 5"),
        ("S=S+1.", 1, "S is used before"), ("X=2.; Y=X*Z", 2, "Z is used"), ("I=J", 1, "J is used"),
        ("I=1+J", 1, "J is used"), ("X=J", 1, "J is used"), ("X=2.**N", 1, "N is used"),
        ("IF (N) 1,1,1; 1 STOP", 1, "N is used"), ("GO TO (1),N; 1 STOP", 1, "N is used"),
        ("DO 1 I=1,N; 1 CONTINUE", 2, "N is used"), ("DO 1 I=N,2; 1 CONTINUE", 1, "N is used"),
        ("DIMENSION A(3); A(I)=0.", 2, "I is used"), ("PRINT 1,X; 1 FORMAT(F5.1)", 1, "X is used"),
        ("DIMENSION A(2,3); A(1,3)=1.; I=2; X=SQRT(A(I,3))", 4, "A(2,3) is used"),
        ("DIMENSION K(3); I=2; J=K(I)", 3, "K(2) is used"), ("DIMENSION K(3); PRINT 1,K(3); 1 FORMAT(I5)", 2, "K(3)"),
        ("I=200; J=I*I+25", 2, "would be 40000"), ("I=9999; I=I+1", 2, "would be 10000"),
        ("I=-9999; I=I-2", 2, "would be -10001. Unwatched, the real machine would have kept the last four, giving -1."),
        ("I=12345.6", 1, "would be 12345"), ("I=-1.E20", 1, "four digits"),
        ("I=2146; PRINT 1,I; 1 FORMAT(I4)", 2, "I is 2146, which needs I5 and not I4"),
        ("I=-7; PUNCH 1,I; 1 FORMAT(I1)", 2, "needs I2"),
        ("X=123.45; PRINT 1,X; 1 FORMAT(F7.3)", 2, "X is 123.45, which does not fit F7.3"),
        ("X=1.; PRINT 1,X; 1 FORMAT(I4)", 2, "X is floating"), ("I=1; PRINT 1,I; 1 FORMAT(F5.1)", 2, "I is an integer"),
        ("N=3; GO TO (1,1),N; 1 STOP", 2, "N is 3, but this GO TO"), ("N=-1; DO 1 I=1,5,N; 1 CONTINUE", 2, "step"),
        ("X=0.; Y=X**(-.5)", 2, "Zero cannot be raised to the power -0.5"),
    ],
)  # fmt: skip
def test_mistakes_are_named_with_their_lines(source, line, words):
    message = stopped(source)
    assert message.startswith(f"Line {line} of test.f: ") and words in message


@pytest.mark.parametrize(
    ("value", "number", "words"),
    [
        ("9.E98+9.E98", "E1", "sum"), ("1.1E-100-1.E-100", "E2", "too small"), ("1.E60*1.E60", "E3", "product"),
        ("1.E-60*1.E-60", "E4", "product"), ("1.E60/1.E-60", "E5", "quotient"), ("1.E-60/1.E60", "E6", "quotient"),
        ("1./0.", "E7", "divided by zero"), ("5/0", "E8", "integer is divided"), ("SIN(1.E9)", "F1", "angle"),
        ("LOG(0.)", "F2", "logarithm"), ("(-2.)**2.", "F3", "X**2"), ("EXP(300.)", "F4", "too large"),
        ("EXP(-300.)", "F5", "too small"), ("SQRT(-4.)", "F6", "square root"), ("1.E9**20", "E3", "product"),
        ("0.**(-1)", "E7", "zero"),
    ],
)  # fmt: skip
def test_every_typed_error_is_explained(value, number, words):
    message = stopped(f"Y=ATAN(2.); X={value}")
    assert message.startswith("Line 2 ") and words in message and f"typed ERROR {number}" in message


@pytest.mark.parametrize(
    ("variable", "item", "card", "words"),
    [
        ("I", "I3", "4", "read 400"), ("I", "I6", "123456", "at most four digits"), ("X", "F5.0", "1.0,5", "comma"),
        ("X", "F5.0", "  1A2", "not a number"), ("X", "E7.0", "1.E+200", "ERROR E9"), ("I", "F5.0", "   1.", "I item"),
        ("X", "E9.0", "1.E+10002", "four digits"), ("X", "3HABC,1X/2X,F3.0", "\n  12.5", "Data card 2"),
    ],
)  # fmt: skip
def test_data_that_would_be_misread(variable, item, card, words):
    assert words in stopped(f"READ 1,{variable}; 1 FORMAT({item})", card + "\n")


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ([" 60", *(f"{x:10.1f}{2 * x + 1:10.1f}" for x in range(60))], "I of X is 51, but X has 50 elements"),
        (["  3", *(f"{x:11.1f}{2 * x + 0.5:11.1f}" for x in (1, 2, 3))], "card 2 .* 1.0 is in columns 9-11"),
        (["  3", "1.0 2.5", "2.0 4.5", "3.0 6.5"], "card 2 .* columns 1-10 and finds '1.0 2.5'"),
    ],
)
def test_a_strangers_points(cards, words):
    report = museum.run("ibm1620-least-squares", data=File("points.dat", "\n".join(cards).encode()))
    assert report["status"] == "fault" and re.search(words, report["message"])


@pytest.mark.parametrize(("line", "words"), [("12", "The typed line.*read 120"), ("  1" + " X" * 60, "at most 87")])
def test_typed_lines(line, words):
    run = museum.open(machine="ibm1620", files=[File("a.f", b"      ACCEPT 1,I\n    1 FORMAT(I3)\n      END")])
    run.type(line + "\n")
    assert re.search(words, run.run()["message"])


def test_what_is_right_at_the_very_edge_passes():
    source = """DIMENSION K(2,3); READ 1,I,J,X; 1 FORMAT(I1,I4,F4.2); K(I,I+1)=-9998-1; L=9999.9; M=0.**2.
        N=0; DO 2 I=9998,9999; 2 N=N+1; PRINT 3,K(2,3),L,M,N,J,X; 3 FORMAT(I5,I5,I2,I1,I5,F6.2)"""
    assert typed(fortran(statements(source), "299991234\n")) == ["-9999 9999 02 9999 12.34"]


@pytest.mark.parametrize("exhibit", ["table", "least-squares", "equations", "nim", "object-deck"])
def test_guards_change_no_card_count_or_time(exhibit):
    on, off = (museum.open(f"ibm1620-{exhibit}", guards=guards) for guards in (True, False))
    assert on.machine.program.product == off.machine.program.product
    watched, bare = on.run(), off.run()
    assert watched["status"] == "finished" and watched["output"] == bare["output"]
    assert (on.machine.core.steps, on.machine.core.now) == (off.machine.core.steps, off.machine.core.now)


def test_a_subscript_stops_just_when_it_is_outside():
    chance = random.Random(13)
    for _ in range(25):
        rows, columns, i, j = chance.randint(1, 4), chance.randint(1, 4), chance.randint(-2, 5), chance.randint(-2, 5)
        down, across = chance.randint(-2, 2), chance.randint(-2, 2)
        source = f"DIMENSION A({rows},{columns}); I={i}; J={j}; A(I{down:+},J{across:+})=1."
        inside = 1 <= i + down <= rows and 1 <= j + across <= columns
        assert fortran(statements(source))["status"] == ("finished" if inside else "fault"), source


def test_start_goes_on_as_the_machine_would_and_a_rewound_run_stops_again():
    source = statements("X=1./0.; PRINT 1,X; 1 FORMAT(E14.8); END")
    run = museum.open(machine="ibm1620", files=[File("a.f", source.encode())])
    before = run.machine.snapshot()
    first = run.run()
    run.do("press start")
    assert typed(run.run()) == ["ERROR E7", " .99999999E+99"]
    run.machine.restore(before)
    assert run.machine.run(10**6).remedy
    run.machine.resume()
    assert run.machine.run(10**6).message == first["message"]


def test_a_saved_deck_is_still_watched_in_the_routines():
    source = File("a.f", statements("READ 1,X; 1 FORMAT(F4.0); Y=X+Z; END").encode())
    deck = museum.open(machine="ibm1620", files=[source]).machine.program.product
    for card, words in (("1.25", "The variable at 19859 is used before"), ("1.125", "Data card 1")):
        assert words in museum.run(machine="ibm1620", files=[deck], data=File("a.dat", card.encode()))["message"]


def test_a_constant_that_would_wrap_the_address_is_refused():
    with pytest.raises(SourceError, match="too large"):
        fortran(statements("DIMENSION A(30,5); J=501; A(1,J-500)=1."))


def test_a_huge_source_is_refused_without_being_compiled():
    with pytest.raises(SourceError, match="too large for any 1620"):
        fortran("      X=A+B*C\n" * 99_999)


@pytest.mark.parametrize("compiler", ["host", "deck"])
def test_a_statement_may_not_spill_past_column_72_but_a_sequence_number_may_stand_there(compiler):
    def source(tail):
        return f"{'      I=1':>72}{tail}\n      PRINT 1,I\n    1 FORMAT(I3)"

    assert (
        "\n  1 " in fortran(f"{'      I=1':72}SUM00010\n" + source("").partition("\n")[2], compiler=compiler)["output"]
    )
    assert "\n  1 " in fortran(source("+2"), compiler=compiler, guards=False)["output"]
    try:
        message = fortran(source("+2"), compiler=compiler)["message"]
    except SourceError as error:
        message = str(error)
    assert "runs past column 72" in message


def random_record(chance):
    """Its text and its fields. Most numbers are in their places."""
    text, record = "", []
    for _ in range(chance.randint(1, 4)):
        field = Field(chance.choice("IIFFEXH"), len(text) + 1, chance.randint(1, 8), chance.randint(0, 2))
        digits = "".join(chance.choices("0017", k=chance.randint(0, 5)))
        number = chance.choice(["", "", "-", "+"]) + digits
        if field.kind != "I" or chance.random() < 0.1:
            number += chance.choice(["", ".", ".5", ".5", ".E1", ".5E-12", "E", ",", " 1"])
        text += chance.choice([str.rjust, str.rjust, str.rjust, str.ljust])(number, field.width)[-field.width :]
        record.append(field)
    return text + chance.choice(["", "", "5", ".5", " 5", "E1", " A"]), record


def test_the_quick_look_passes_no_record_that_the_long_one_would_stop():
    chance, passed = random.Random(1620), 0
    for _ in range(20_000):
        text, record = random_record(chance)
        if is_plain(text.ljust(88), record):
            passed += 1
            for field in (field for field in record if field.is_numeric):
                assert not misreading(text, field, record) and not guards._too_many_digits(text, field), (text, record)
    assert 2000 < passed < 18_000


def test_plain_cards_are_not_judged_field_by_field_and_a_bad_one_among_them_still_is(monkeypatch):
    judged = []
    monkeypatch.setattr(guards, "misreading", lambda *given: judged.append(given[0]) or misreading(*given))
    source = "1 READ 2,I,J,X,Y,K; 2 FORMAT(I2,I3,F6.2,2X,E10.3//I4); GO TO 1"
    good = ["12345  1.5     -.25E-03", "", "  -7", " 1-22 2.5          1250", "", "0001"]
    message = stopped(source, "\n".join([*good, *good[:2], "7", ""]))
    assert "Data card 9 does not fit" in message and judged == ["7"]
