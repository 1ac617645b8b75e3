"""MACRO-10. The expected words are worked out from the instruction and data formats."""

import codecs
import contextlib
import random
from pathlib import Path

import pytest

from machines.dec10.formats.rel import read_rel
from machines.dec10.languages.link import link
from machines.dec10.languages.macro import assemble
from machines.dec10.languages.macro.pool import Literal, Pool
from museum.model import File, SourceError
from tests.dec10.support import linked_image, products, run, source, words_of

PROGRAMS = Path(__file__).parents[2] / "programs" / "dec10"


STATEMENTS = [
    ("MOVE 1,@100(2)", "200062000100"),
    ("movei 17,-1", "201740777777"),
    ("JRST .+1", "254000000141"),
    ("AC=17\nMOVE AC+2,0", "200040000000"),
    ("OUTSTR 5", "051140000005"),
    ("CORE 1,", "047040000011"),
    ("1,,-1", "000001777777"),
    ("^D10\n^B101\n1B0\n1_3\n9", "12 5 400000000000 10 11"),
    ("2+3*4\n<2+3>*4\n-7/2\n6&3\n6!3\n6^!3\n^-0", "16 24 777777777775 2 7 5 777777777777"),
    ("RADIX 10\n100\n^O100", "144 100"),
    ("1.0\n-1.0\n0.5E1", "201400000000 576400000000 203500000000"),
    ("MOVSI 1,(1.0)", "205040201400"),
    ("\"A\"\n'AB'", "101 4142"),
    ("ASCIZ /ABCDE/", "406050342212 0"),
    ("SIXBIT /DSK/", "446353000000"),
    ("RADIX50 4,A", "040000000013"),
    ("POINT 7,100\nPOINT 6,100,5", "440700000100 360600000100"),
    ("BYTE (9)1,2(18)3", "001002000003"),
    ("IOWD 10,100\nXWD 1,2\nEXP 1,2\nDEC 10", "777770000077 000001000002 1 2 12"),
    ("MOVE [5]\nMOVE [5]", "200000000142 200000000142 5"),
    ("JRST [MOVE [7]\nJRST .+1]", "254000000142 7 200000000141 254000000141"),
    ("SETZM X#\nX", "402000000142 142 0"),
    ("BLOCK 2\nLONGNAME1: LONGNAME2", "0 0 142"),
    ("PHASE 1000\nX: X\nDEPHASE\n.", "1000 141"),
    ("OPDEF CALL [PUSHJ 17,]\nCALL 5", "260740000005"),
    ("OPDEF ODD [712B8]\nODD 1,0\nOPDEF C [CONO]\nC 4,5", "712040000000 700400000005"),
    ("CONO 4,5\nSYN CONO,C\nC 4,5", "700600000005 700600000005"),
    ("OPDEF A [MOVE 17,@2(3)]\nA 2,@1(1)", "200064000003"),
    ("1,,2(3)\nXWD 1,@2\nXWD 440700,5(1)", "4000002 21000002 440701000005"),
    ("IFIDN <a><A>,<1>\nIFDIF <a><A>,<2>", "2"),
    ("DEFINE M(A,B<7>)<A,,B>\nM 1\nM(2,3)", "000001000007 000002000003"),
    ("DEFINE M(A)<IRP A,<A+1\n>>\nM <1,2,3>", "2 3 4"),
    ('DEFINE M(A)<IRPC A,<"A"\n>>\nM XY', "130 131"),
    ("DEFINE M(A)<IRP A,<A\nIFE A-2,<STOPI>\n>>\nM <1,2,3>", "1 2"),
    ("DEFINE M(%L)<%L: %L\n>\nM\nM", "140 141"),
    ("DEFINE M(N)<X'N: X'N>\nK=12\nM \\K\nX12", "140 140"),
    ("DEFINE F(N)<IFG N,<N\nF \\<N-1>>>\nF 3", "3 2 1"),
    ("N=1\nREPEAT 3,<N\nN=N*2>", "1 2 4"),
    ("N=3\nREPEAT 3,<REPEAT N,<N>\nN=N-1>", "3 3 3 2 2 1"),
    ("IFE 0,<1> 2\nX=3\nX 1,2(3)", "3 43000005"),
    ("IFE 0,5\nIFN 0,6", "5"),
    ("MOVE Z#\nMOVE [5]\nMOVE A#", "200000000144 200000000145 200000000143 0 0 5"),
    ("MOVE [1\n2]\nMOVE [2]\nMOVE [2\n3]", "200000000143 200000000144 200000000144 1 2 3"),
    ("MOVE [Y]\nMOVE [Y]\nLIT\nY: 0", "200000000142 200000000142 144 0 0"),
    ("[X]\n[X]\nY\nX: [Y: 7]", "144 144 145 145 143 7"),
    ("DEFINE B<ASCIZ |A>\nB\nC|", "404321241400"),
    ("DEFINE M(A)<IRP A,<ASCII /A/>>\nM <<X,Y>, Z>", "362605454574 202640000000"),
    ("DEFINE M(A<7>,B<6>)<A+0\nB+0>\nM(,1)\nM 1,", "0 1 1 6"),
    ("DEFINE M(A)<ASCII /A/>\nX='AB'\nM \\'X\nM(<X>Q)", "406040000000 542420000000"),
    ("X: .IF X,RELOC,<1>\n.IF <5>,ABSOLUTE,<2>\n.IFN X,ASSIGN,<3>\n.IF MOVE,OPCODE,<4>\n.IF X,MACRO,<5>", "1 2 3 4"),
    (".COMMON S[2]\nS+1", "0 0 141"),
    ("POINT 7,5,\n1B0+3(1)\nCTLJOB 1,\nXPUNGE", "440700000005 400001000003 47040000065"),
    ("IFDEF Q,<1>\nIFNDEF Q,<2>\nIFB <>,<3>\nIFIDN <A><B>,<4>\nIFDIF <A><B>,<5>\nIFL -1,<6>", "2 3 5 6"),
]


@pytest.mark.parametrize(("text", "octal"), STATEMENTS)
def test_statements_give_their_words(text, octal):
    assert words_of(text) == [int(word, 8) for word in octal.split()]


@pytest.mark.parametrize(("text", "octal"), STATEMENTS)
def test_decs_own_macro_gives_the_same_words(original, text, octal):
    live, _ = run(original("macro.exe"), source(text + "\nEND\n"), typed="TEST=TEST\n")
    modules = read_rel(File("test.rel", products(live)["test.rel"]))
    assert link("TEST", modules).image.low[0o140:] == [int(word, 8) for word in octal.split()]


def test_a_product_that_overflows_keeps_its_sign():
    assert words_of("525252525252*2") == [0o652525252524]  # as in the listing of DAKAL


def test_jobdat_is_built_in():
    assert words_of("SEARCH JOBDAT\nMOVE .JBFF") == [0o200000000121]


def test_two_segments_keep_code_high_and_variables_low():
    image = linked_image("TWOSEG\nLOW: 5\nRELOC 400000\nGO: MOVE LOW\nMOVEM V#\nADD [3]\nEND GO\n")
    assert image.low[0o140:] == [5, 0]
    assert image.high[8:] == [0o200000000140, 0o202000000141, 0o270000400013, 3]
    assert image.start == 0o400010


@pytest.mark.parametrize("assembler", ["ours", "DEC's"])
@pytest.mark.parametrize("origin", [0o400000, 0o500000])
def test_twoseg_with_an_origin_begins_in_the_high_segment(original, assembler, origin):
    file = source(f"TWOSEG {origin:o}\nA: A\nRELOC\nB: B\nEND\n")
    if assembler == "ours":
        modules = assemble(file).modules
    else:
        live, _ = run(original("macro.exe"), file, typed="TEST=TEST\n")
        modules = read_rel(File("test.rel", products(live)["test.rel"]))
    image = link("TEST", modules).image
    assert (image.low[0o140:], image.high[8:]) == ([0o140], [origin + 0o10])


def test_without_the_guards_six_characters_count():
    module = assemble(source("COUNTER1=1\nCOUNTER2=2\nCOUNTER1\nEND"), is_guarded=False).modules
    assert link("TEST", module).image.low[0o140:] == [2]


def test_the_listing_shows_words_relocation_and_uses():
    listing = assemble(source("GO: MOVE 1,X\nPUSHJ 17,SUB##\nX: 5\nEND GO\n")).listing.text()
    assert "000000' 200040  000002'" in listing and "260740  000000*" in listing
    assert "X       000000  000002'  3# 1" in listing


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("MOVE 1,2\nMOVV 1,2\nEND", 2, "MOVV is not defined"),
        ("COUNTER1: 0\nCOUNTER2: 0\nEND", 2, "Only six characters"),
        ("MOVE 20,5\nEND", 1, "There is no accumulator 20"),
        ("0\nMOVE [1\nEND", 2, "no closing ']'"),
        ("DEFINE M<M\n>\nM\nEND", 3, "nested more than"),
        ("DEFINE M<M>\nM\nEND", 2, "100,000 expansions"),
        ("REPEAT 777777777,<0>\nEND", 1, "expands to more than"),
        ("BLOCK X\nX=1\nEND", 1, "has not been defined yet"),
        ("BLOCK 777777\nBLOCK 777777\nEND", 2, "runs past address 777777"),
        ("MOVE 1,[X]\n" * 19_990 + "[1\n2\n3]\n" * 4 + "END", 20_001, "at most 20,000 statements"),
        ("ASCII /é/\nEND", 1, "is not in ASCII"),
        ("MOVEI 1,19\nEND", 1, "For decimal, write ^D19"),
        ("1/0\nEND", 1, "divides by zero"),
        ("SEARCH NOPE\nEND", 1, "no universal file NOPE"),
        ("EXP 1,,2\nEND", 1, "write <A,,B>"),
        ("COUNTER1=1\nCOUNTER2=2\nEND", 2, "COUNTER2 and COUNTER1, at line 1, are one name"),
        ("MOVEM COUNTER1#\nINTEGER COUNTER2\nEND", 2, "are one name"),
        ("DEFINE PRINTIT<1>\nOPDEF PRINTINT [2]\nEND", 2, "are one name"),
        ("TWOSEG 400000\nX: 5\nRELOC 400000\nMOVE X\nEND", 3, "write TWOSEG with no address"),
        ("REPEAT ^D1000,<REPEAT ^D1000,<REPEAT ^D1000,<>>>\nEND", 1, "more than 100,000 lines"),
        ("REPEAT ^D9000,<X=" + "1+" * 200 + "1>\nEND", 1, "more than 200,000 operands"),
        ("REPEAT ^D9000,<[BLOCK 700000]>\nEND", 1, "runs past address 777777"),
        ("IFE 0,<MOVE 1,2> IFE 0,<MOVE 1,3>\nEND", 1, "should end before"),
        ("0", 1, "no END statement"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistake_gets_its_line_and_cause(text, line, message):
    with pytest.raises(SourceError) as raised:
        assemble(source(text))
    assert any(each.line == line and message in each.message for each in raised.value.diagnostics), raised.value


CLEAN = "; Grüße\nSTART:\tOUTSTR\t[ASCIZ /12\n3/]\n\tEXIT\n\tEND\tSTART\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("latin-1"),
        CLEAN.lower().replace("\t", "   ").rstrip().encode(),
        CLEAN.replace("\tEXIT", "\f\tEXIT  ").encode("ascii", "replace") + b"\0\0\0",
    ],
)
def test_a_source_may_be_saved_in_any_usual_way(data):
    assert run(File("hello.MAC", data))[1].output == "12\n3"


def test_mangled_sources_get_a_diagnostic_or_a_module():
    chance, accepted = random.Random(4), 0
    texts = [(PROGRAMS / name).read_text() for name in ("bytes/bytes.mac", "monitor/number.mac", "monitor/square.mac")]
    pieces = [*"<>[](),;:=@\\'\"^#.\n\x01\x02", "DEFINE ", "IRP ", "REPEAT 3,", "LIT\n", "END\n", "RELOC ", "##", "B"]
    for _ in range(200):
        text = chance.choice(texts).replace("${text}", "X")
        for _ in range(chance.randint(1, 4)):
            place = chance.randrange(len(text))
            text = text[:place] + chance.choice(pieces) + text[place + chance.choice((0, 1, 9)) :]
        with contextlib.suppress(SourceError):
            accepted += bool(assemble(source(text)).modules)
    assert 0 < accepted < 200


def test_a_literal_takes_the_first_place_in_the_pool_that_will_do():
    chance = random.Random(10)
    for _ in range(100):
        pool = Pool()
        for _ in range(30):
            values, before = chance.choices(range(4), k=chance.randint(1, 5)), list(pool.values)
            first = next(
                at for at in range(len(before) + 1) if before[at:][: len(values)] == values[: len(before) - at]
            )
            assert pool.add(Literal([(value, 1) for value in values]), may_share=True) == first
            assert pool.values[first : first + len(values)] == values


def test_a_literal_is_shared_even_if_very_many_begin_as_it_does():
    words = words_of("".join(f"[EXP 7,{number:o}]\n" for number in [*range(8, 1208), 1207]))
    assert words[1199] == words[1200] != words[1198]
