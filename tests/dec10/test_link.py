"""LINK, and the REL, EXE and SAV formats."""

import contextlib
import random

import pytest

import museum
from machines.dec10.formats.exe import read_image, write_exe, write_sav
from machines.dec10.formats.rel import read_rel, write_rel
from machines.dec10.formats.words import pack, unpack
from machines.dec10.inspection import inspect
from machines.dec10.languages.link import link
from machines.dec10.languages.macro import assemble
from museum.model import File, MuseumError, SourceError
from tests.dec10.support import linked_image, run, source

GREETING = "GO: OUTSTR [ASCIZ /HELLO/]\nEXIT\nEND GO\n"
SHARED_GREETING = "TWOSEG\nRELOC 400000\n" + GREETING
LIBRARY = """TITLE INNER\nENTRY B\nB: 2\nPRGEND
TITLE UNUSED\nENTRY C\nC: 3\nPRGEND
TITLE OUTER\nENTRY A\nA: B##\nEND\n"""


def modules(text):
    """By way of the bytes of a REL file."""
    return read_rel(File("test.rel", write_rel(assemble(source(text)).modules)))


def test_a_word_is_five_bytes_and_text_reads_as_itself():
    assert pack([0o406050342212, 1]) == b"ABCDE\0\0\0\0\x80"
    words = [random.Random(seed).getrandbits(36) for seed in range(50)]
    assert unpack(pack(words)) == words


def test_a_rel_file_has_decs_blocks():
    words = unpack(write_rel(assemble(source("TITLE T\nX: JRST X\nEND X\n")).modules))
    code = words.index(0o000001000002)
    assert words[code + 1 : code + 4] == [0o240000000000, 0, 0o254000000000]  # both right halves are relocatable
    assert words[words.index(0o000006000002) + 2] == 30  # T in RADIX50


def test_externals_are_filled_in_wherever_they_stand():
    user = modules("EXTERN X,Y\nMOVE X\nMOVE X+2\nX,,Y\nY-X\nX*2\nEND\n")
    linked = link("T", [*user, *modules("X:: 0\nY:: 0\nEND\n")])
    assert linked.image.low[0o140:0o145] == [0o200000000145, 0o200000000147, 0o145000146, 1, 0o312]


def test_a_search_takes_only_what_is_wanted_and_the_map_says_where_it_went():
    linked = link("T", modules("TITLE MAIN\nGO: A##\nEND GO\n"), [modules(LIBRARY)])
    assert linked.image.low[0o140:] == [0o141, 0o142, 2]
    text = " ".join(linked.map.text().split())
    assert "A 141 Entry" in text and "Start address is 000140" in text and "UNUSED" not in text


@pytest.mark.parametrize(
    ("other", "message"),
    [("END", "test.mac:2.*Y is not defined in any module"), ("X:: 0\nY:: 0\nEND", "X is already defined")],
)
def test_a_missing_or_doubled_global_is_named(other, message):
    with pytest.raises(SourceError, match=message):
        run(source("X:: 0\nY##\nEND X\n"), source(other, "other.mac"))


@pytest.mark.parametrize("suffix", ["exe", "sav", "rel"])
def test_what_is_built_can_be_run_and_inspected(command, tmp_path, suffix):
    path, product = tmp_path / "greet.mac", tmp_path / f"greet.{suffix}"
    path.write_text(GREETING if suffix == "sav" else SHARED_GREETING)
    assert command("build", "--machine", "dec10", path, "--out", product).status == 0
    assert museum.run(machine="dec10", files=[product]).output == "HELLO"
    assert suffix.upper() in command("inspect", product).out


def sample(suffix):
    if suffix == "rel":
        return write_rel(modules(SHARED_GREETING.replace("EXIT", "EXIT\n.JBFF##*2\n.JBFF")))
    return write_sav(linked_image(GREETING)) if suffix == "sav" else write_exe(linked_image(SHARED_GREETING))


@pytest.mark.parametrize(
    ("suffix", "damage", "message"),
    [
        ("exe", lambda data: data[:-100], "cut short"),
        ("exe", lambda data: b"MZ" + data, "not an EXE or SAV file"),
        ("exe", lambda data: b"", "not an EXE or SAV file"),
        ("exe", lambda data: data[:10] + pack([0o1000]) + data[15:], "beyond 777"),
        ("sav", lambda data: data[:-10], "cut short"),
        ("rel", lambda data: data[:-10], "cut short"),
        ("rel", lambda data: pack([0o777000001]) + data, "block of type 777"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(command, tmp_path, suffix, damage, message):
    path = tmp_path / f"bad.{suffix}"
    path.write_bytes(damage(sample(suffix)))
    result = command("run", "--machine", "dec10", path)
    assert result.status == 2 and message in result.err and path.name in result.err


@pytest.mark.parametrize("suffix", ["exe", "sav", "rel"])
def test_mangled_binaries_are_refused_or_run(suffix):
    chance, words, ran = random.Random(suffix), unpack(sample(suffix)), 0
    telling = [place for place, word in enumerate(words) if word]
    for _ in range(80):
        mangled = list(words)
        for place in chance.sample(telling, 2):
            mangled[place] ^= chance.choice((1 << chance.randrange(36), chance.getrandbits(36)))
        file = File(f"fuzz.{suffix}", pack(mangled))
        assert inspect(file)
        with contextlib.suppress(MuseumError):
            live = museum.open(machine="dec10", files=[file])
            live.run(max_instructions=200)
            assert live.failure is None
            ran += 1
    assert 0 < ran < 80


def test_an_exe_file_keeps_both_segments():
    image = linked_image("TWOSEG 640000\nRELOC 0\nBLOCK 3000\n7\nRELOC 640000\n" + GREETING)
    again = read_image(File("t.exe", write_exe(image)))
    assert (again.high_origin, again.start) == (0o640000, 0o640010)
    assert again.low[: len(image.low)] == image.low and again.high[: len(image.high)] == image.high


def saved_by_the_monitor(words):
    """From 114 upward, as SAVE writes it."""
    run_of_words = [words.get(address, 0) for address in range(0o114, max(words) + 1)]
    return File("old.sav", pack([(-len(run_of_words) & 0o777777) << 18 | 0o113, *run_of_words, 0o254000_000140]))


def test_a_sav_file_has_its_luuo_instruction_and_ddt_address_put_back():
    """TOPS-10's JOBDAT calls their places JOBS41 and JOBSDD. The LUUO at 140 is to obey the OUTCHR at 122."""
    file = saved_by_the_monitor(
        {0o114: 0o1234, 0o122: 0o051040_000142, 0o140: 1 << 27, 0o141: 0o047000_000012, 0o142: 65}
    )
    live, report = run(file)
    assert (report.status, report.output, live.machine.core.words[0o74]) == ("finished", "A", 0o1234)


def test_a_sav_file_gets_the_core_that_it_was_saved_with():
    file = saved_by_the_monitor({0o133: 0o140_007777, 0o140: 0o047000_000012})
    assert run(file)[0].machine.core.words[0o44] == 0o7777


def test_our_sav_files_keep_those_two_words_where_the_monitor_looks():
    words = unpack(write_sav(linked_image("LOC 41\n111\nLOC 74\n222\nRELOC\n" + GREETING)))
    low = [0] * 0o20 + words[1:]
    assert (low[0o122], low[0o114]) == (0o111, 0o222)
