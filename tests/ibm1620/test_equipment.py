"""Floating point against exact decimals; the disc, the printer and paper tape; and the files that they use."""

import io
import random
import subprocess
import sys
import zipfile
from decimal import ROUND_DOWN, Context, Decimal

import pytest

import museum
from machines.ibm1620.formats.packs import packs_in
from machines.ibm1620.formats.tapes import read_tape, write_tape
from machines.ibm1620.hardware.codes import as_punched
from machines.ibm1620.inspection import inspect
from machines.ibm1620.languages.sps.assembler import assemble
from machines.ibm1620.languages.sps.digits import digits_of
from museum.model import File, MuseumError, SourceError, fastcore, operator
from tests.ibm1620.support import bare, get, obey, put

EXACT = Context(prec=500)


def sps(source, **options):
    return museum.open(machine="ibm1620", files=[File("a.sps", source.replace("; ", "\n").encode())], **options)


def floating(value, length):
    """The digits of a number, or of what stands for it beyond the range."""
    exponent = value.adjusted() + 1
    if not value or exponent < -99:
        return digits_of(0, length) + digits_of(-99, 2)
    mantissa = (
        int("9" * length) * (1 if value > 0 else -1) if exponent > 99 else int(EXACT.scaleb(value, length - exponent))
    )
    return digits_of(mantissa, length) + digits_of(min(exponent, 99), 2)


def aligned_sum(x, y, length):
    unit = Decimal(1).scaleb(max(z.adjusted() for z in (x, y) if z) + 1 - length) if x or y else 1
    return EXACT.add(*(z.quantize(unit, ROUND_DOWN, EXACT) for z in (x, y)))


OPERATIONS = {
    "01": aligned_sum,
    "02": lambda x, y, length: aligned_sum(x, y.copy_negate(), length),
    "03": lambda x, y, length: EXACT.multiply(x, y),
    "09": lambda x, y, length: Context(length, ROUND_DOWN).divide(x, y),
}


@pytest.mark.parametrize("code", OPERATIONS)
def test_floating_arithmetic_is_exact_decimal_arithmetic_cut_short(code):
    chance, machine = random.Random(code), bare(floating=True)

    def number(length, exponent):
        digits = chance.choice([chance.randrange(10 ** (length - 1), 10**length)] * 4 + [10**length - 1, 0])
        return Decimal(f"{chance.choice('+-')}{digits}E{max(-99, min(exponent, 99)) - length}")

    for _ in range(300):
        length, exponent = chance.choice([2, 3, 8, 8, 8, 11, 28, 45]), chance.randint(-105, 105)
        x = number(length, exponent)
        y = chance.choice([x, *[number(length, exponent + chance.randint(-length - 2, length + 2))] * 5])
        y = number(length, chance.randint(-99, 99)) if chance.random() < 0.3 else y
        if code == "09" and not y:
            continue
        machine.memory().write(2000 - length - 1, floating(x, length))
        machine.memory().write(3000 - length - 1, floating(y, length))
        machine.operate(operator.Press("reset"))
        assert obey(machine, f"{code}0200003000").kind == "budget"
        exact = OPERATIONS[code](x, y, length)
        assert machine.memory().read(2000 - length - 1, length + 2) == floating(exact, length), (x, y)
        assert machine.memory().read(3000 - length - 1, length + 2) == floating(y, length)
        beyond, tiny = bool(exact) and abs(exact.adjusted() + 1) > 99, exact.adjusted() + 1 < -99
        lamps = [machine.register(name) for name in ("EXP-CHK", "E/Z", "H/P")]
        assert lamps == [beyond, not exact or tiny, exact > 0 and not tiny], (x, y)


def test_compiled_floating_point_does_what_python_does():
    source = """GO TFL X,ONE; LOOP FADD X,ONE; FMUL X,THREE; FDIV X,SEVEN; FSUB X,SEVEN; BTFL SUB,X; B LOOP; DS 10
        SUB FSR X-2,X-4; FSL X-9,X-2; BB; DC 8,10000000; ONE DC 2,1; DC 8,30000000; THREE DC 2,1; DC 8,-70000000
        SEVEN DC 2,1; X DS 10"""
    ends = []
    for engine in ("python", "compiled"):
        with fastcore.engine(engine):
            run = sps(source.replace("\n        ", "\n"), floating=True)
            assert run.step(400).kind == "budget"
            ends.append(run.machine.snapshot())
    assert ends[0] == ends[1]


@pytest.mark.parametrize(
    ("code", "before", "after", "microseconds"),
    [
        ("060201502007", "J2345N]K 00000000", "J2345N]K J2345N]K", 480),
        ("080200702005", "J234567Q", "00J2345O", 440),
        ("050200002007", "000J234N", "J234500]", 520),
        ("010200702015", "J00000]1 J00000]1", "K00000]1 J00000]1", 1000),
        ("030200702015", "K00000]1 L00000]1", "O00000]1 L00000]1", 7648),
        ("090200702015", "O00000]1 L00000]1", "K00000]1 L00000]1", 25240),
    ],
)
def test_moves_shifts_and_the_reference_cards_times(code, before, after, microseconds):
    machine = bare(floating=True)
    put(machine, 2000, before)
    obey(machine, code)
    after = after.replace(" ", "")
    assert (get(machine, 2000, len(after)), machine.core.now) == (after, 1000 * microseconds)


def test_unfit_floating_numbers_stop_the_machine_and_a_zero_divisor_is_overflow():
    machine = bare(floating=True)
    put(machine, 2000, "J000]1 J00]1 ]000RR J00001")
    assert "different lengths" in obey(machine, "010200502010").message
    assert "needs flags" in obey(machine, "010200502022").message
    obey(machine, "090200502016")
    assert (machine.register("O'FLOW"), get(machine, 2000, 6)) == (1, "J000]1")


DISC = """GO SK OUT; WDN OUT; CDN OUT; SK IN; RDN IN; WATY BACK; H; OUT DDA ,1,{},2,TEXT-1; IN DDA ,1,{},2,BACK-1
TEXT DAC 6,HELLO@; DS 200; BACK DAS 101"""


def test_the_disc_keeps_what_is_written_and_its_image_is_a_new_file():
    run = sps(DISC.format(12345, 12345), disc=True)
    assert run.run()["output"] == "HELLO"
    (pack,) = run.machine.products()
    assert pack.lines()[12345].startswith("12345,12345M8455353560|000") and len(pack.lines()) == 20000
    again = sps("GO SK IN; RDN IN; WATY BACK; H; IN DDA ,1,12345,1,BACK-1; BACK DAS 51", disc=True)
    again.operate(operator.Mount("disc", pack))
    assert (again.run()["output"], again.machine.products()) == ("HELLO", [])
    assert "20,000 sectors" in inspect(pack).description

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("mine.pack", pack.data)
    assert [file.data for file in packs_in(File("a.zip", archive.getvalue()))] == [pack.data]


@pytest.mark.parametrize(
    ("instructions", "control", "words"),
    [
        ("RDN F", "1,200,1", "not under the heads"), ("RDN F", "1,199,2", "end of the cylinder"),
        ("RDGN F", "1,0,1", "group mark"), ("TDM 5000,1; CDN F", "1,0,1", "read back"),
        ("SK F", "3,0,1", "only drive 0"), ("WTN F", "1,0,20", "write_address"),
    ],
)  # fmt: skip
def test_disc_errors_stop_the_machine(instructions, control, words):
    report = sps(f"GO {instructions}; H; F DDA ,{control},5000", disc=True).run()
    assert report["status"] == "fault" and words in report["message"]


def test_a_program_may_test_the_disc_indicators_itself():
    run = sps("GO RDN F; BNI BAD,3900; BNA BAD; BNI BAD,3600; BA BAD; H; BAD B 1; F DDA ,1,200,1,5000", disc=True)
    run.do("set disc_stop off")
    assert run.run()["status"] == "finished"


def test_the_printer_spaces_skips_and_strikes_over():
    source = """GO PRA A; SPAP ,2; PRN N; PRAS A; PRA B; SPIM ,1; PRAS A; PRA A; SKIP ,12; BCOV ON; H
ON SKIP ,1; PRA A; H; A DAC 4,ONE@; B DAC 8,    TWO@; N DSC 4,-12@"""
    report = sps(source, printer=True).run()
    assert report["outputs"]["printer"] == "ONE\n01K\n\nONE TWO\n\nONE\rONE\n" + "\n" * 53 + "\n\fONE\n"
    assert "no hole in channel 5" in sps("GO SKIP ,5; H", printer=True).run()["message"]


def test_the_printer_takes_400_ms_a_line_while_the_processor_goes_on():
    machine = bare(printer=True)
    put(machine, 2000, "|")
    obey(machine, "380200000900 460102403500 480000000000 380200000900", 3)
    assert (machine.pc, machine.core.now) == (1036, 8_060_000 + 200_000 + 160_000)
    machine.resume()
    machine.run(1)
    assert machine.core.now == 400_000_000 + 8_060_000


def test_a_punched_tape_loads_itself():
    tape = write_tape("a.pt", ["390"])
    assert (
        tape.data[:3] == bytes([0b0010011, 0b0011001, 0b0100000]) and tape.data[-1] == 0x80
    )  # 3, 9, 0 and end of line
    shifted = File("ok.pt", b"\0\x7f" + write_tape("a.pt", ["0" * 12 + "390003700100480000000000" + "56520"]).data)
    assert museum.run(machine="ibm1620", files=[shifted])["output"].endswith("OK")


def test_a_bad_frame_is_a_read_check_when_it_is_read():
    report = museum.run(machine="ibm1620", files=[File("a.pt", b"\x01\x03\x80")])
    assert report["status"] == "fault" and "frame 2 of record 1" in report["message"]


def test_tapes_hold_every_character():
    records = ["ABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789", '.)+$*-/,(=@|!}"', ""]
    assert read_tape(write_tape("a.pt", records)) == records
    assert all(frame == 0x80 or frame.bit_count() % 2 for frame in write_tape("a.pt", records).data)


@pytest.mark.parametrize(
    ("device", "name", "data", "words"),
    [
        ("tape-reader", "a.pt", b"360000000300", "suffix .txt"), ("disc", "a.pack", b"    0,123", "105 digits"),
        ("disc", "a.pack", b"", "this has 0"), ("printer", "a.json", b"[1]", "carriage tape"),
        ("printer", "a.json", b'{"formLength": 2, "channelSpecs": {"3": 1}}', "Line 3"),
    ],
)  # fmt: skip
def test_unfit_media(device, name, data, words):
    with pytest.raises(MuseumError, match=words):
        bare(disc=True, printer=True).operate(operator.Mount(device, File(name, data)))


def test_the_mnemonics_of_sps_ii_d_give_the_digits_that_it_does():
    source = (
        " SKIP ,10; SKAP ,12; SPIM ,2; SPAP ,3; BCOV 2402; PRAS 2402; SK 2402; FSL 2402,2402; DDA ,1,5000,80,2402; DGM"
    )
    digits = assemble([File("a.sps", source.replace(";", "\n").encode())]).digits
    listed = "340000000970 340000000904 340000000952 340000000963 460240203400 390240200901 340240200701 050240202402"
    assert as_punched(digits.values()) == listed.replace(" ", "") + "1]5000]80]2402}"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sps", "     START 41  0,0\n           39  TEXT,100\n           48  0,0\n     TEXT  DAC 3,OK@"),
        ("a.sps", f"{'00010      WATYTEXT':75}OK001\n{'00020      H':75}OK002\n{'00030TEXT  DAC 3,OK@':75}OK003"),
        ("a.cmem", "00000: 3 9 0 0 0 2 5 0 0 1 0 0  4 8 0 0 0 0 0 0 0 0 0 0\n00024: 15 6 5 2 0 A"),
        ("a.crd", "3900025001004800000000005652" + "0|"),
    ],
)
def test_other_peoples_files(name, text):
    assert museum.run(machine="ibm1620", files=[File(name, text.encode())])["output"] == "OK"


@pytest.mark.parametrize("name", ["job.sps", "job.f", "job.card"])
def test_monitor_control_cards_are_named(name):
    job = b"3400032007013600032007024902402511963611300102\n||JOB 5\n||SPSX5\n           H\n||||\n"
    with pytest.raises(SourceError, match="control card of IBM's Monitor I.*ibm1620-monitor") as raised:
        museum.run(machine="ibm1620", files=[File(name, job)])
    assert raised.value.diagnostics[0].line == 2


def test_a_long_record_goes_to_tape_and_back_round_the_end_of_core():
    machine, record = bare(), "AB1" * 100
    machine.operate(operator.Mount("tape-reader", File("tape.txt", record.encode())))
    put(machine, 19998, "]0")
    obey(machine, "371999900300 391999900200", 2)
    assert get(machine, 19998, 2) + get(machine, 0, 4) == "M14271"
    assert list(machine.io.tape_punch.records) == [record]


def test_the_floating_loop_is_among_those_that_are_compiled_for_a_browser():
    code = "import machines.ibm1620.machine as m, museum.model.fastcore as f; print(len(f.loops_of(m.Ibm1620)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "2\n"
