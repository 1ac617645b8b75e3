"""Mistakes that the machine lets pass: each gives the right result or a stop, and guards=off shows the bare machine."""

import random

import pytest

import museum
from machines.illiac4.formats.data import read_numbers
from museum.model import File, MuseumError, fastcore
from tests.illiac4.support import fault, finished, opened, printed, program, reals

READ_TWO = "BEGIN CU REAL X; THRU 2 DO BEGIN READ(X); PRINT(X) END END"
DECLARATIONS = "CU INTEGER I, J; CU REAL C; PE INTEGER N; PE REAL X; PE REAL VECTOR V[3]; BOOLEAN B;"


def numbers_in(text):
    return reals(read_numbers(File("t.dat", text.encode())))


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("1,5\n2,25\n", 1, "comma"),
        ("3\n-0,5\n", 2, "comma"),
        ("1,5E3\n2\n", 1, "comma"),
        ("1.234,5\n7\n", 1, "comma"),
        ("1,234.5\n2,500\n", 1, "comma"),
        ("1,234,567\n8\n", 1, "comma"),
        ("12,34,567\n8\n", 1, "comma"),
        ("1.5,2\n3,4\n1,234.5,6\n", 3, "comma"),
        ("1.5,2,000\n", 1, "one number"),
        ("12 000.5\n", 1, "one number"),
        ("5;6\n1 234;56\n", 2, "one number"),
        ("78\t1 234 567.5\n", 1, "one number"),
        ("7\n1\u00a0234\n", 2, "one number"),
        ("15% 20%\n3 4\n", 1, "per cent"),
        ("1\n15 %\n", 2, "per cent"),
        ("15 %; 20 %\n3\n", 1, "per cent"),
        ("15% off, 20\n3\n", 1, "per cent"),
        ("1.5,2,3\n4,5,\n", 2, "missing"),
        ("1\t2\t3\n4\t\t6\n", 2, "missing"),
    ],
)
def test_data_that_would_be_read_as_other_numbers_is_refused(data, line, cause):
    with pytest.raises(MuseumError, match=f"test.dat:{line}:.*{cause}.*guards=off"):
        opened(READ_TWO, "t.gly", data)


@pytest.mark.parametrize(
    ("data", "meant"),
    [
        ("1, 5\n2, 250\n", [1, 5, 2, 250]),
        ("1,2,3\n100,200,300\n", [1, 2, 3, 100, 200, 300]),
        ("2,3\n1,200,3\n4,500,6\n", [2, 3, 1, 200, 3, 4, 500, 6]),
        ("0.5,1\n2,250\n", [0.5, 1, 2, 250]),
        ("% 15% of 1,000\n5 % 2 roots\n6 % x\n", [5, 6]),
        ("1 234\n", [1, 234]),
        ("1 234; 2 35\n", [1, 234, 2, 35]),
        ("001 002 010\n", [1, 2, 10]),
        ("1\t2\t\n3\t4\t\n", [1, 2, 3, 4]),
    ],
)
def test_plain_data_is_not_doubted(data, meant):
    assert numbers_in(data) == meant


def test_numbers_written_in_any_country_are_read_as_meant_or_refused():
    chance = random.Random(5)
    styles = [str.maketrans(marks) for marks in ({}, {",": ".", ".": ","}, {",": "\u202f", ".": ","}, {",": ""})]
    read = 0
    for _ in range(400):
        meant = [chance.randrange(-(10**7), 10**7) // 10 ** chance.randrange(7) / 4 for _ in range(4)]
        style, separator = chance.choice(styles), chance.choice(["\n", " ", ";", "\t", ", "])
        try:
            found = numbers_in(separator.join(f"{number:,.2f}".translate(style) for number in meant))
        except MuseumError:
            assert style is not styles[-1]
        else:
            assert found == meant
            read += 1
    assert 100 < read < 200


def test_without_guards_a_comma_parts_numbers():
    assert finished(READ_TWO, "t.gly", "1,5\n2,25\n", guards=False).output.split() == ["1", "5"]


@pytest.mark.parametrize(
    ("statements", "guarded", "bare"),
    [
        ("IF PEN > 99 THEN I := 1; PRINT(I)", "0", "1"),
        ("IF PEN < 99 THEN I := 1 ELSE I := 2; PRINT(I)", "1", "2"),
        ('FOR ALL PEN < 0 DO PRINT("NONE"); PRINT(7)', "7", "NONE 7"),
        ("FOR ALL PEN < 9 DO IF PEN > 9 THEN C := 1 ELSE J := 1; PRINT(C, J)", "0 1", "1 1"),
        (
            "BEGIN PE REAL SUBROUTINE F; BEGIN I := 1; F := 2 END; X := IF PEN < 0 THEN F ELSE 3; PRINT(I, MAX(X)) END",
            "0 3",
            "1 3",
        ),
        # A block's variables and a subroutine's result start at zero every time.
        ("THRU 2 DO BEGIN CU INTEGER K; K := K + 1; WRITE(K) END", "1 1", "1 2"),
        ("THRU 2 DO BEGIN PE REAL VECTOR W[1]; W[1] := W[1] + 1; WRITE(MIN(W[1])) END", "1 1", "1 2"),
        ("THRU 2 DO BEGIN CU REAL VECTOR W[2]; W[2] := W[2] + 1; WRITE(W[2]) END", "1 1", "1 2"),
        ("THRU 2 DO BEGIN CU REAL K; SUBROUTINE S; WRITE(K); S; K := 1 END", "0 0", "0 1"),
        ("BEGIN CU REAL SUBROUTINE F(CU REAL A); IF A > 0 THEN F := A; PRINT(F(5), F(-1)) END", "5 0", "5 5"),
        # A subroutine that routes a parameter finds it in the disabled PEs too.
        (
            "BEGIN PE REAL SUBROUTINE NEXT(PE REAL A); NEXT := RTL(1,, A);"
            "PE REAL SUBROUTINE OUTER(PE REAL A); OUTER := NEXT(A); FOR ALL PEN = 4 DO PRINT(OUTER(2 * PEN)) END",
            "10",
            "0",
        ),
    ],
)
def test_glypnir_does_what_its_text_says(statements, guarded, bare):
    text = f"BEGIN {DECLARATIONS} {statements} END"
    assert finished(text, "t.gly").output.split() == guarded.split()
    assert finished(text, "t.gly", guards=False).output.split() == bare.split()


@pytest.mark.parametrize(
    ("statements", "output"),
    [
        ("FOR ALL PEN < I DO X := V[I - 1]; PRINT(1)", "1"),
        ("LOOP I := 1, 1, 5 / 2 DO WRITE(I); LOOP I := 2, -1, 0.4 DO WRITE(I)", "1 2 2 1"),
        ("J := -1; LOOP I := 2, J, 0.4 DO WRITE(I); LOOP I := 1, -J, 2.6 DO WRITE(I)", "2 1 1 2"),
        ("X := 7; PRINT(ROWSUM(RTR(1, PEN < 2, X + 1)), SOME RTR(1, FALSE, PEN > 0))", "16 FALSE"),
    ],
)
def test_right_results(statements, output):
    assert printed(statements, DECLARATIONS) == output.split()


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        ("I := 4; X := V[I]", "V[4] is outside V, whose subscripts run from 0 to 3, at t.gly:2"),
        ("FOR ALL PEN < 6 DO V[PEN] := 1", "V[4] is outside V, whose subscripts run from 0 to 3, in PEs 4 and 5"),
        ("LOOP I := 0, 5000000, 8000000 DO J := J + 1", "A sum of CU integers"),
        ("LOOP I := 1, 1, 64 DO C := GRABONE(X, I)", "asked for PE 64"),
        ("B := SHIFTL(64, MODE)", "shifted by 64"),
        ("MODE := FALSE; C := MAX(X)", "MAX is taken with no PE enabled"),
        ("READ(I)", "has 2.5 for the integer I"),
        ("READ(N)", "has 2.5 for the integer N"),
    ],
)
def test_glypnir_stops_at_a_mistake(statements, words):
    text, data = f"BEGIN {DECLARATIONS}\n{statements}\nEND", "2.5 " * 64
    message = fault(text, "t.gly", data)
    assert words in message and "t.gly:2" in message and "guards=off" in message
    finished(text, "t.gly", data, guards=False)


def test_an_object_file_keeps_its_guards():
    run = opened("BEGIN CU INTEGER I; CU REAL VECTOR W[3]; I := 9; W[I] := 1 END", "t.gly")
    report = museum.open(machine="illiac4", files=run.machine.program.product).run()
    assert "W[9] is outside W" in report["message"]


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        ("1, 2, 3", "LDA R; RTL $A,1; ADRN $R;", "fixed-point number 1, in PEs 0-3 at test.ask:2"),
        ("1.5, -2", "LDA =1.0; MLRN R;", "fixed-point number -2, in PE 1 "),
        ("1.5", "LDA R; ADRN =1;", "fixed-point number 1,"),
        ("7", "MODE32; LDA R; ADRN $A;", "fixed-point number 7,"),
        ("(4)64", "EXTERNAL SQRT; LDA R; CALL SQRT;", "fixed-point number 4, in PEs 0-63 at test.ask:2"),
        ("1.5", "LDA R; ADM =1;", "Fixed-point arithmetic is given the real 1.5"),
        ("2.5", "LDA R; IAG =5;", "number 5 is compared with a real"),
        ("9.0", "LDA R; SB =8.5; IAG =1.0;", "real 0.5 is compared before it is normalised"),
        ("3", "PRINTREALS R,1;", "number 3 is put out as a real"),
        ("3.0", "PRINTINTEGERS R,1;", "is printed as an integer"),
    ],
)
def test_ask_stops_at_a_number_of_the_wrong_kind(data, code, words, engine):
    text = f"R: DATA {data};\nGO: {code} HALT; END GO."
    with fastcore.engine(engine):
        message = fault(text)
        finished(text, guards=False)
    assert words in message and "guards=off" in message


@pytest.mark.parametrize(
    ("data", "code", "result"),
    [
        ("1, 2", "LDA R; LEX =4030000000000000:16; NORM; ADRN $A;", [2, 4]),
        ("1.5, 2", "LIT(0) =8000000000000000:16; LDEE1 $C0; LDA R; ADRN R;", [3, 0]),
        ("(1.0)64", "LDA R; LIT(0) 1,17000,1; L: MLRN =0.5; TXLTM(0) ,L;", [0, 0]),
        ("9.0, 12.5", "EXTERNAL SQRT; LDA R; LDS =8.5; SB $S; SAP; AD =3.5; CALL SQRT;", [2, pytest.approx(7.5**0.5)]),
    ],
)
def test_ask_that_is_right_is_let_alone(data, code, result):
    assert reals(finished(f"R: DATA {data};\nGO: {code} HALT; END GO.").registers["RGA"][:2]) == result


def test_the_library_refuses_32_bit_mode():
    assert "32-BIT MODE" in fault(program("EXTERNAL LN; MODE32; LDA =PAIR(2.0,2.0); CALL LN;"))


@pytest.mark.parametrize(
    ("code", "message"),
    [("MLRN =1/3;", "cut to a whole number"), ("LDX =70000;", "value for RGX"), ("LDX =1.0;", "value for RGX")],
)
def test_literals_that_would_be_cut_are_refused(code, message):
    with pytest.raises(MuseumError, match=message):
        opened(program(code))


def test_a_picture_says_what_it_leaves_out():
    text = 'BEGIN PE REAL VECTOR V[199]; MESH(V); THRU 65 DO PLOT("P", PEN, PEN) END'
    machine = finished(text, "t.gly").machine
    assert "Points left out: 64." in machine.view("plot").caption
    assert "first 128 of 200 rows" in machine.view("mesh").caption


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.ask", "LDA 1; STA 2; CLRA;\n" * 90_000, "at most 300,000"),
        ("a.gly", "BEGIN PE REAL X;\n" + "X := X + 1;\n" * 90_000 + "END", "at most 100,000"),
        ("a.gly", "BEGIN PE REAL VECTOR V[2040]; PE REAL X;" + "X := X ** 16;" * 60 + "END", "does not fit"),
    ],
    ids=["ASK", "Glypnir", "code"],
)
def test_a_source_that_cannot_fit_is_refused(name, text, message):
    with pytest.raises(MuseumError, match=message):
        opened(text, name)
