"""Monitor calls, as programs make them."""

import os
import select
import subprocess
import sys

import pytest

from machines.dec10.formats.exe import write_exe, write_sav
from machines.dec10.formats.rel import write_rel
from machines.dec10.formats.words import sixbit, unpack
from machines.dec10.hardware.cpu import OVERFLOW
from machines.dec10.languages.link import link
from machines.dec10.languages.macro import assemble
from museum.model import File, MuseumError
from tests.dec10.support import products, program, run, source

COPY = """OPEN 1,[EXP 0,SIXBIT /DSK/,IBUF]
 HALT
OPEN 2,[0
        SIXBIT /{device}/
        OBUF,,0]
 JRST [OUTSTR [ASCIZ /no device/]
       EXIT]
LOOKUP 1,FROM
 JRST [HRRZ 5,FROM+1
       OUTSTR [ASCIZ /no input/]
       EXIT]
ENTER 2,TO
 JRST [HRRZ 5,TO+1
       OUTSTR [ASCIZ /no output/]
       EXIT]
NEXT: SOSGE IBUF+2
 JRST [IN 1,
        JRST NEXT
       GETSTS 1,6
       EXIT]
ILDB 3,IBUF+1
JUMPE 3,NEXT
SOSG OBUF+2
 OUTPUT 2,
IDPB 3,OBUF+1
JRST NEXT
FROM: EXP SIXBIT "{old}",SIXBIT /TXT/,0,0
TO: EXP SIXBIT "{new}",SIXBIT /TXT/,0,{ppn}
IBUF: BLOCK 3
OBUF: BLOCK 3"""
TEXT = "".join(f"line {number}\n" for number in range(300))


def acs(live):
    return live.machine.core.words[:16]


def copier(device="DSK", old="OLD", new="NEW", ppn="0"):
    return program(COPY.format(device=device, old=old, new=new, ppn=ppn))


def test_a_file_is_copied_through_rings_of_buffers():
    live, report = run(copier(), source(TEXT, "old.txt"))
    assert products(live) == {"new.txt": TEXT.encode()}
    assert acs(live)[6] == 0o20000  # end of file
    assert report.metrics["disc_blocks"] == 2 * -(-len(TEXT.replace("\n", "\r\n")) // 640)


def test_the_terminal_is_a_device_too():
    assert run(copier(device="TTY"), source(TEXT, "old.txt"))[1].output == TEXT


def test_new_files_come_back_under_out_and_the_users_own_are_untouched(command, tmp_path):
    (tmp_path / "copy.mac").write_bytes(copier(new="OLD").data.replace(b"IDPB 3,", b"TRZ 3,40\nIDPB 3,"))
    (tmp_path / "old.txt").write_text("quiet\n")
    result = command(
        "run", "--machine", "dec10", tmp_path / "copy.mac", tmp_path / "old.txt", "--out", tmp_path / "out"
    )
    assert result.status == 0
    assert [(tmp_path / name).read_text() for name in ("old.txt", "out/old.txt")] == ["quiet\n", "QUIET\n"]


@pytest.mark.parametrize(
    ("arguments", "said", "code"),
    [
        ({"old": "../OLD"}, "no input", 0),
        ({"new": "../NEW"}, "no output", 0),
        ({"new": "/TMP/X"}, "no output", 0),
        ({"new": "C:\\X"}, "no output", 0),
        ({"ppn": "<1,,2>"}, "no output", 1),
        ({"device": "SYS"}, "no output", 2),
        ({"device": "MTA0"}, "no device", 0),
    ],
)
def test_a_name_that_points_outside_the_disc_takes_the_error_return(arguments, said, code):
    live, report = run(copier(**arguments), source(TEXT, "old.txt"))
    assert (report.output, acs(live)[5], products(live)) == (said, code, {})


def test_a_file_that_was_not_given_cannot_be_seen(command, tmp_path, monkeypatch):
    (tmp_path / "copy.mac").write_bytes(copier().data)
    (tmp_path / "old.txt").write_text("private\n")
    monkeypatch.chdir(tmp_path)
    assert command("run", "--machine", "dec10", "copy.mac").out.strip() == "no input"


def test_two_names_that_the_disc_cannot_tell_apart_are_refused():
    with pytest.raises(MuseumError, match="would both be RESULT.TXT"):
        run(copier(), source("1", "results1.txt"), source("2", "results2.txt"))


def binary_file(mode, body):
    return program(
        f"OPEN 1,[EXP {mode},SIXBIT /DSK/,<OBUF,,IBUF>]\nHALT\n{body}\nEXIT\n"
        "FILE: EXP SIXBIT /F/,SIXBIT /BIN/,0,0\nOBUF: BLOCK 3\nIBUF: BLOCK 3\nDATA: BLOCK 200"
    )


def test_a_whole_buffer_is_written_even_if_its_pointer_is_a_word_short():
    body = """ENTER 1,FILE\nHALT\nOUTPUT 1,\nMOVE 2,OBUF+1\nMOVEI 3,177\nADDM 3,OBUF+1\nSETOM 200(2)\nOUTPUT 1,
              IDPB 3,OBUF+1"""
    assert unpack(products(run(binary_file(14, body))[0])["f.bin"]) == [0] * 127 + [2**36 - 1, 0o177]


def test_dump_mode_writes_and_reads_any_block():
    body = """ENTER 1,FILE\nHALT\nMOVEI 2,3
              MORE: MOVEM 2,DATA\nUSETO 1,(2)\nOUTPUT 1,LIST\nSOJG 2,MORE\nCLOSE 1,
              LOOKUP 1,FILE\nHALT\nHLRE 4,FILE+3\nUSETI 1,2\nINPUT 1,LIST\nMOVE 5,DATA\nEXIT\nLIST: IOWD 200,DATA\n0"""
    live, _ = run(binary_file(17, body))
    assert unpack(products(live)["f.bin"])[::128] == [1, 2, 3]
    assert acs(live)[4:6] == [2**36 - 384, 2]


def test_useti_moves_a_buffered_file_as_links_library_search_needs():
    """LINK follows a library's index by USETI, WAIT, and marking the ring unused."""
    body = """LOOKUP 1,FILE\nHALT\nINPUT 1,\nUSETI 1,4\nWAIT 1,\nMOVSI 2,400000\nIORM 2,IBUF\nINPUT 1,\nILDB 5,IBUF+1"""
    blocks = b"".join(bytes([0, 0, 0, 0, number]) * 128 for number in range(1, 6))
    assert acs(run(binary_file(14, body), File("f.bin", blocks))[0])[5] == 4 << 1


def test_rename_moves_a_file_and_to_no_name_deletes_it():
    write = "ENTER 1,FILE\nHALT\nOUTPUT 1,[IOWD 1,DATA\n0]\nMOVSI 2,'{}  '\nMOVEM 2,FILE\nRENAME 1,FILE\nHALT"
    assert [list(products(run(binary_file(17, write.format(name)))[0])) for name in "G "] == [["g.bin"], []]


def test_core_grows_by_pages_costs_four_milliseconds_and_is_an_event():
    body = "MOVEI 1,5000\nCORE 1,\nHALT\nMOVE 2,.JBREL##\nSETOM 5777\nMOVEI 1,20000\nCORE 1,\nSETO 3,\nEXIT"
    live, report = run(program(body), core=10)
    assert acs(live)[2:4] == [0o5777, 2**36 - 1]
    assert (report.metrics["core_calls"], report.metrics["peak_pages"]) == (2, 6)
    assert 0.008 < report.metrics["machine_seconds"] < 0.0083
    assert [event.details["low_pages"] for event in live.machine.events if event.kind == "core"] == [6]


def test_core_that_is_given_back_comes_again_cleared():
    grow = "MOVEI 1,{}\nCORE 1,\nHALT\n"
    body = grow.format(1777) + "SETOB 2,1500\n" + grow.format(777) + grow.format(1777) + "MOVE 2,1500\nEXIT"
    assert acs(run(program(body))[0])[2] == 0


def high_segment(name, body):
    return source(f"TWOSEG\nRELOC 400000\nGO: {body}\nEND GO\n", f"{name}.mac")


FETCH = "MOVEI 1,[EXP SIXBIT /DSK/,SIXBIT /{}/,0,0,0,0]\n"


def test_getseg_replaces_only_the_high_segment():
    body = "".join(FETCH.format(name) + "GETSEG 1,\nHALT\nPUSHJ P,400010\n" for name in "ABA") + "EXIT"
    live, report = run(program(body), *(high_segment(name, f'OUTCHR ["{name}"]\nPOPJ 17,') for name in "AB"))
    assert (report.output, report.metrics["segment_swaps"]) == ("ABA", 3)
    assert report.metrics["machine_seconds"] > 0.03
    swaps = [event.details for event in live.machine.events if event.kind == "segment"]
    assert [(swap["replaces"], swap["name"]) for swap in swaps] == [("", "A"), ("A", "B"), ("B", "A")]


def test_run_replaces_the_whole_program():
    _, report = run(program(FETCH.format("A") + "RUN 1,\nHALT"), high_segment("a", 'OUTCHR ["A"]\nEXIT'))
    assert (report.status, report.output) == ("finished", "A")


@pytest.mark.parametrize(("name", "code"), [("NONE", 0), ("BAD", 7)])
def test_getseg_of_a_missing_or_damaged_file_takes_the_error_return(name, code):
    live, report = run(program(FETCH.format(name) + "GETSEG 1,\nEXIT\nHALT"), File("bad.exe", b"nonsense"))
    assert (report.status, acs(live)[1]) == ("finished", code)


@pytest.mark.parametrize("store", ["SETZM GO", "DPB 1,[POINT 7,GO,6]", "MOVEI 1,GO\nBLT 1,GO+1", "JSR GO"])
def test_the_high_segment_cannot_be_written(store):
    _, report = run(high_segment("t", store))
    assert report.status == "fault"
    assert "400010 is in the write-protected high segment" in report.message


def test_setuwp_lifts_the_protection():
    assert run(high_segment("t", "SETZ 1,\nSETUWP 1,\nHALT\nSETZM GO\nEXIT"))[1].status == "finished"


@pytest.mark.parametrize(
    ("cause", "condition", "offset"),
    [
        ("MOVE 2,676000", 0o20000, 0),
        ("ADD 2,[377777777777]", 0o10, 1),
        ("IDIVI 2,0", 0o10, 1),
        ("FMPR 3,3", 0o110, 1),
        ("PUSH 4,0", 0o200000, 1),
    ],
)
def test_aprenb_delivers_traps(cause, condition, offset):
    body = f"""MOVEI 1,CATCH\nMOVEM 1,.JBAPR##\nMOVEI 1,630110\nAPRENB 1,
               MOVEI 2,1\nMOVSI 3,377400\nHRROI 4,STACK\nHERE: {cause}\nHALT
               CATCH: MOVE 5,.JBCNI##\nMOVE 6,.JBTPC##\nSUBI 6,HERE\nEXIT"""
    live, report = run(program(body))
    assert (report.status, acs(live)[5], acs(live)[6] & 0o777777) == ("finished", condition, offset)
    assert bool(acs(live)[6] >> 18 & OVERFLOW) == bool(condition & 0o10)


def test_overflow_without_aprenb_only_sets_the_flag():
    assert run(program("HRLOI 1,377777\nADDI 1,1\nJOV [EXIT]\nHALT"))[1].status == "finished"


def test_times_come_from_the_instructions_done():
    body = "MOVEI 1,^D10000\nSOJG 1,.\nRUNTIM 2,\nMSTIME 3,\nDATE 4,\nPJOB 5,\nEXIT"
    date = ((1978 - 1964) * 12 + 3 - 1) * 31 + 2 - 1
    assert acs(run(program(body))[0])[2:6] == [13, 9 * 3600_000 + 13, date, 7]  # 1.3 µs for each SOJG


def test_an_unknown_calli_takes_the_error_return():
    assert run(program("CALLI 1,170\nEXIT\nHALT"))[1].status == "finished"


def test_a_program_waits_for_a_line_and_reads_it_with_cr_lf():
    live, report = run(program("INCHWL 1\nINCHWL 2\nINCHWL 3\nEXIT"), typed="a")
    assert report.status == "waiting"
    live.type("\n")
    assert (live.run().status, acs(live)[1:4]) == ("finished", [97, 13, 10])


@pytest.mark.parametrize(
    ("body", "message"),
    [("OUTSTR 300000", "Address check"), ("INPUT 5,", "unassigned channel 5"), ("JSYS 20", "Illegal UUO 104")],
)
def test_a_bad_call_stops_the_job(body, message):
    report = run(program(body))[1]
    assert report.status == "fault" and message in report.message


# As in DEC's UUOCON and FILUUO

TERMINAL = "OPEN 1,[EXP 1,SIXBIT/TTY/,HDR]\nHALT\n"
SAYS_BYTE = "ILDB 2,HDR+1\nOUTCHR 2\nEXIT\nHDR: BLOCK 3\n"
DISC = "OPEN 1,[EXP 0,SIXBIT/DSK/,<OUTH,,HDR>]\nHALT\n"
BLOCKS = "OUTH: BLOCK 3\nNAME: EXP SIXBIT/A/,SIXBIT/TXT/,0,0\n"


@pytest.mark.parametrize(
    "body",
    [
        f"{TERMINAL}INPUT 1,\nRELEAS 1,\n{SAYS_BYTE}",
        f"{TERMINAL}USETI 1,1\nIN 1,\nSKIPA\nHALT\n{SAYS_BYTE}",
        f"{DISC}LOOKUP 1,NAME\nHALT\nLOOKUP 1,NAME\nHALT\nINPUT 1,\n{SAYS_BYTE}{BLOCKS}",
        f"{DISC}INPUT 1,\nLOOKUP 1,NAME\nHALT\nIN 1,\nSKIPA\nHALT\n{SAYS_BYTE}{BLOCKS}",
        f'{DISC}OUTPUT 1,\nENTER 1,NAME\nHALT\nSTATZ 1,740000\nHALT\nOUTCHR ["Q"]\nEXIT\nHDR: BLOCK 3\n{BLOCKS}',
        'MOVEI 1,[EXP 0,SIXBIT/XYZ/]\nDEVSIZ 1,\nAOSE 1\nHALT\nOUTCHR ["Q"]\nEXIT',
        'MOVEI 1,[EXP 14,SIXBIT/TTY/]\nDEVSIZ 1,\nCAME 1,[-2]\nHALT\nOUTCHR ["Q"]\nEXIT',
        'CALL [SIXBIT /RESET/]\nCALL 1,[SIXBIT /PJOB/]\nADDI 1,"Q"-7\nOUTCHR 1\nCALL [SIXBIT /EXIT/]',
    ],
)
def test_calls_behave_as_in_decs_monitor(body):
    report = run(program(body), source("Q", "a.txt"), typed="Q\n")[1]
    assert (report.status, report.outputs["program"]) == ("finished", "Q")


@pytest.mark.parametrize("call", ["GETSEG", "RUN"])
@pytest.mark.parametrize("ending", ["HALT", "EXIT"])
def test_a_run_that_stops_names_the_file_that_was_missing(call, ending):
    body = f"MOVEI 1,[EXP SIXBIT/SYS/,SIXBIT/FOROTS/,0,0,0,0]\n{call} 1,\n{ending}"
    assert f"a {call} had failed: SYS:FOROTS.EXE not found" in run(program(body))[1].output


@pytest.mark.parametrize("suffix", ["exe", "sav", "rel"])
@pytest.mark.parametrize("packing", ["SIMH", "core dump"])
def test_binary_files_come_in_three_packings(suffix, packing):
    text = program("OUTSTR [ASCIZ /packed/]\nEXIT")
    modules = assemble(text).modules
    image = link("TEST", modules).image
    words = unpack({"exe": write_exe(image), "sav": write_sav(image), "rel": write_rel(modules)}[suffix])
    frames = [
        word.to_bytes(8, "little") if packing == "SIMH" else (word >> 4).to_bytes(4, "big") + bytes([word & 15])
        for word in words
    ]
    file = File(f"prog.{suffix}", b"".join(frames))
    assert run(file)[1].output == "packed"
    command = "EXECUTE PROG\n" if suffix == "rel" else "RUN PROG\n"
    assert run(file, command="monitor", typed=command)[1].outputs["program"] == "packed"


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_ctrl_z_at_a_terminal_ends_a_file(tmp_path):
    text = f"{TERMINAL}OUTCHR [76]\nL: IN 1,\nJRST L\nOUTSTR [ASCIZ /the end/]\nEXIT\nHDR: BLOCK 3"
    (tmp_path / "z.mac").write_bytes(program(text).data)
    ours, its = os.openpty()
    command = [sys.executable, "-m", "museum", "run", "--machine", "dec10", tmp_path / "z.mac"]
    with subprocess.Popen(command, stdin=its, stdout=its, stderr=its) as process:
        seen = b""
        for awaited, keys in ((b"keyboard is the machine's", b"one\ntwo\x1a"), (b"the end", b"")):
            while awaited not in seen and select.select([ours], [], [], 60)[0]:
                seen += os.read(ours, 1000)
            os.write(ours, keys)
        process.kill()
    os.close(ours)
    os.close(its)
    assert b"two^Z" in seen and b"the end" in seen


@pytest.mark.parametrize(("first_word", "filled"), [(0o16, 0o17), (0o200016, 0o17), (0o200005, 6)])
def test_a_long_lookup_gives_the_allocation_and_the_unit_and_keeps_to_its_count(first_word, filled):
    """The places, and the flag RB.DSL in the first word, are those of DEC's UUOSYM."""
    block = f"LONG: EXP {first_word:o},0,SIXBIT /F/,SIXBIT /BIN/\nREPEAT 14,<77>"
    live, _ = run(
        binary_file(17, f"LOOKUP 1,LONG\nHALT\nMOVSI 0,LONG\nBLT 0,17\nEXIT\n{block}"), File("f.bin", bytes(645))
    )
    whole = [129, 0, 0, 0, 2, 0, 0, 0, 0, sixbit("DSKB0")]
    assert acs(live)[5:16] == whole[: filled - 5] + [0o77] * (16 - filled)
