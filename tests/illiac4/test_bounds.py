"""The guard on ASK's blocks of storage."""

import pytest

import museum
from museum.model import File, fastcore
from tests.illiac4.support import fault, finished, opened, reals

STORAGE = "EXTERNAL PEN; ALL: BLK 0; V: BLK 4; W: DATA (2.5)64; DATA 3.5; LAST: EQU V+3;"
DATA = "1.0 " * 500


def source(code):
    return f"{STORAGE}\nGO: {code}\nHALT; END GO."


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "LIT(0) 1,4,0; NEXT: STA V(0); TXLTM(0) ,NEXT;",
            "V+4 is outside V, whose rows run from V to V+3, in PEs 0-63",
        ),
        ("LIT(1) =0; LDA W-1(1);", "W-1 is outside W"),
        ("LIT(1) =1; ADRN LAST(1);", "V+4 is outside V"),
        ("LDX PEN; LDA *V;", "V+4 is outside V, whose rows run from V to V+3, in PEs 4-63"),
        ("LDS =2; STA #W;", "W+2 is outside W"),
        ("LIT(2) =1; LDA PEN(2);", "PEN+1 is outside PEN, which has one row"),
        ("STA W+2;", "W+2 is outside W"),
        ("READREALS V,385;", "385 words is too many: V and the storage after it have only 384"),
        ("PRINTREALS WORDOF(W)+100,64;", "W has only 28 from there"),
    ],
)
def test_a_stray_row_or_count_is_stopped(code, message, engine):
    with fastcore.engine(engine):
        found = fault(source(code), data=DATA)
    assert message in found and "test.ask:2" in found and "guards=off" in found


@pytest.mark.parametrize(
    "code",
    [
        "LIT(0) 1,4,1; NEXT: STA V-1(0); TXLTM(0) ,NEXT;",  # counting from 1
        "LDX PEN; IXL =4; SETE I.AND.E; SETE1 E.AND.E; STA *V;",  # the PEs that would stray are disabled
        "LIT(0) =1; LDA W(0);",  # unlabelled data goes on with the block
        "LIT(0) =5; LDA ALL(0);",
        "LDA V+4; READREALS V,384;",  # on into the next block
        "SKIP ,1; STA V+99;",
        "LDX =W; LDA *1;",
    ],
)
def test_a_program_that_keeps_to_its_storage_is_let_be(code):
    finished(source(code), data=DATA)


@pytest.mark.parametrize("option", ["guards", "bounds"])
def test_without_the_guard_the_next_block_is_used(option):
    assert reals(finished(source("LIT(0) =4; LDA V(0);"), **{option: False}).registers["RGA"]) == [2.5] * 64


def test_the_store_is_stopped_before_it_is_made():
    run = opened(source("LIT(0) =4; STA V(0);"))
    assert run.run().status == "fault" and reals(run.dump("W")[:64]) == [2.5] * 64


def test_blocks_go_with_object_files(command, tmp_path):
    sources = {
        "main": "EXTERNAL T; GO: LIT(0) =2; LDA T(0); HALT; END GO.",
        "table": "ENTRY T; T: BLK 2; U: BLK 1; END.",
    }
    for name, text in sources.items():
        (tmp_path / f"{name}.ask").write_text(text)
        command("build", "--machine", "illiac4", tmp_path / f"{name}.ask", "--out", tmp_path / f"{name}.i4o")
    files = [File(f"{name}.i4o", (tmp_path / f"{name}.i4o").read_bytes()) for name in sources]
    assert "T+2 is outside T" in museum.open(machine="illiac4", files=files).run().message


def test_a_program_that_is_loaded_later_is_not_held_to_the_old_blocks():
    text = "GO: LIT(0) =1; LDA V(0); HALT; V: BLK {}; END GO."
    run = opened(text.format(1))
    run.machine.load(File("longer.ask", text.format(2).encode()))
    assert run.run().status == "finished"
