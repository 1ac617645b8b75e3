"""The devices, driven by small programs on the bare machine."""

import random
import string
import struct

import pytest

from machines.pdp11.formats import tapes
from machines.pdp11.hardware import computer
from museum.model import File, MuseumError, fastcore, operator
from tests.pdp11.support import bare, loaded, needs_simh, on_simh, ran, trapped_through, words

TURN = 1 / 30  # seconds
ECHO_BY_POLLING = """
1$:     TSTB 177560
        BPL 1$
        MOV 177562,R0
2$:     TSTB 177564
        BPL 2$
        MOV R0,177566
        MOV R0,R1
3$:     SUB #1,R1
        BCC 3$
        BR 1$
"""
ECHO_BY_INTERRUPT = """
        MOV #2$,60
        MOV #200,62
        MOV #100,177560
1$:     WAIT
        BR 1$
2$:     TSTB 177564
        BPL 2$
        MOV 177562,177566
        RTI
"""


def rf(function, place, address, count):
    """PAL-11 for one transfer."""
    return f"""
        MOV #{place >> 16:o},177470
        MOV #{place & 0xFFFF:o},177466
        MOV #{address:o},177464
        MOV #-{count}.,177462
        MOV #{2 * function + 1},177460
        TSTB 177460
        BPL .-4
"""


def rk(function, place, address, count):
    return f"""
        MOV #{place:o},177412
        MOV #{address:o},177410
        MOV #-{count}.,177406
        MOV #{2 * function + 1:o},177404
        TSTB 177404
        BPL .-4
"""


def numbered(count):
    """An image in which each word holds its own place."""
    return File("disc.dsk", struct.pack(f"<{count}H", *(n & 0xFFFF for n in range(count))))


def with_medium(source, device, file):
    machine = loaded(source)
    machine.operate(operator.Mount(device, file))
    assert machine.run(10**8).kind == "halted"
    return machine


@pytest.mark.parametrize("place", [64, 1024, 2047, 2048 + 512])
def test_the_rf11_waits_for_its_word_to_come_round(place):
    machine = with_medium(rf(2, place, 0o4000, 100), "rf", numbered(4096))
    assert machine.memory().read(0o4000, 101) == [*range(place, place + 100), 0]
    assert machine.disc_seconds == pytest.approx((place % 2048 + 100) / 2048 * TURN, rel=0.03)


def test_a_block_that_has_just_gone_by_costs_a_whole_turn():
    machine = ran(rf(2, 64, 0o4000, 64) + rf(2, 128, 0o4000, 64))
    assert machine.clock.seconds == pytest.approx(TURN * (1 + 192 / 2048), rel=0.01)


def test_the_rf11_carries_into_its_extension_and_reads_zeros_past_a_short_image():
    machine = with_medium("MOV #-1,4010\n" + rf(2, 0o177776, 0o4000, 5), "rf", numbered(0o200001))
    assert machine.memory().read(0o4000, 5) == [0o177776, 0o177777, 0, 0, 0]
    assert [machine.word(address) for address in range(0o177462, 0o177472, 2)] == [0, 0o4012, 3, 1]


@pytest.mark.parametrize(
    "source, status",
    [
        (rf(1, 5, 0o1000, 8) + rf(3, 5, 0o1000, 8), 0o206),
        (rf(1, 5, 0o1000, 8) + rf(3, 6, 0o1000, 8), 0o120206),
        (rf(2, 0o1000000, 0o4000, 1), 0o104204),
        (rf(2, 0, 0o77776, 2), 0o140204),
    ],
    ids=["checked", "compare error", "no such disc", "no such memory"],
)
def test_the_rf11s_errors(source, status):
    assert ran(source).word(0o177460) == status


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_transfer_replaces_code_that_has_been_obeyed(engine):
    source = "JSR PC,@#4000\n" + rf(2, 0, 0o4000, 2) + "JSR PC,@#4000\nHALT\n.=4000\nINC R0\nRTS PC"
    with fastcore.engine(engine):
        machine = with_medium(source, "rf", File("code.dsk", struct.pack("<2H", 0o5201, 0o207)))
    assert (machine.register("R0"), machine.register("R1")) == (1, 1)


def test_the_rk11_seeks_and_fills_out_a_short_write():
    block = (3 * 2 + 1) * 12 + 5  # cylinder 3, surface 1, sector 5
    source = rk(2, 0o165, 0o4000, 2) + rk(1, 0o165, 0o4002, 1)
    machine = with_medium(source, "rk", numbered(256 * (block + 2)))
    (image,) = machine.products()
    assert struct.unpack_from("<257H", image.data, 512 * block) == (256 * block + 1, *[0] * 255, 256 * (block + 1))
    assert 0.010 + 0.040 < machine.disc_seconds < 0.012 + 2 * 0.040


@needs_simh
@pytest.mark.parametrize("device, transfer", [("rf", rf), ("rk", rk)])
def test_simh_reads_the_images_that_we_write(device, transfer, tmp_path):
    (image,) = ran(transfer(1, 0o165, 0o1000, 4)).products()
    reader = loaded(transfer(2, 0o165, 0o4000, 4)).program.product
    commands = [
        "set hk disabled",
        f"set {device} enabled",
        f"attach {'rk0' if device == 'rk' else 'rf'} disc.dsk",
        "load read.lda",
    ]
    output = on_simh(tmp_path, [*commands, "go 1000", "e 4000-4002"], disc_dsk=image.data, read_lda=reader.data)
    assert f"4000:\t012767\n4002:\t{0o165 if device == 'rk' else 0:06o}" in output


@pytest.mark.parametrize("status, vector", [(0o177564, 0o64), (0o177554, 0o74), (0o177514, 0o200), (0o177460, 0o204)])
def test_enabling_a_device_that_is_done_interrupts_and_disabling_it_withdraws_that(status, vector):
    enable = f"MOV #340,177776\nBIS #100,{status:o}\n"
    assert trapped_through(ran(enable + "CLR 177776\nNOP")) == vector
    assert trapped_through(ran(enable + f"BIC #100,{status:o}\nCLR 177776\nNOP")) is None
    assert trapped_through(ran(enable + "RESET\nCLR 177776\nNOP")) is None


@pytest.mark.parametrize("priority, vector", [(3, 0o204), (4, 0o204), (5, None)])
def test_the_higher_level_interrupts_first(priority, vector):
    source = f"MOV #340,177776\nBIS #100,177564\nBIS #100,177460\nMOV #{priority << 5:o},177776\nNOP"
    assert trapped_through(ran(source)) == vector


def test_the_line_clock_ticks_sixty_times_a_second():
    machine = ran("MOV #2$,100\nMOV #100,177546\n1$: WAIT\nCMP R0,#600.\nBLO 1$\nHALT\n2$: INC R0\nRTI")
    assert machine.clock.seconds == pytest.approx(10, abs=0.001)
    assert machine.compute_seconds < 0.02


def test_waiting_in_a_polling_loop_is_counted_without_being_done(monkeypatch):
    obeyed, loop = [], computer.LOOP

    def counting(cpu):
        before, reason = cpu.steps, loop(cpu)
        obeyed.append(cpu.steps - before)
        return reason

    source = "MOV #50.,R0\n1$: TSTB 177564\nBPL 1$\nMOV #'A,177566\nDEC R0\nBNE 1$"
    probed = loaded(source)
    probed.probes.breakpoints.add((0o7776, ""))  # which prevents the skipping
    probed.run(10**7)
    monkeypatch.setattr(computer, "LOOP", counting)
    machine = ran(source)
    assert (machine.core.steps, machine.clock.now) == (probed.core.steps, probed.clock.now)
    assert machine.clock.seconds == pytest.approx(4.9, abs=0.01) and sum(obeyed) < machine.core.steps / 4


@pytest.mark.parametrize("source", [ECHO_BY_POLLING, ECHO_BY_INTERRUPT], ids=["polling", "interrupts"])
def test_pasted_input_loses_no_character(source):
    text = "".join(random.Random(1).choices(string.ascii_letters + string.digits + " \n", k=400))
    machine = loaded("RESET\n" + source)
    machine.operate(operator.Type(text))
    stop = machine.run(10**9)
    assert (stop.kind, machine.output()) == ("waiting", text.replace("\n", "\r"))


def test_the_teletype_prints_seven_bits():
    assert ran("MOV #207,177566").output() == "\a"


def test_a_tape_is_copied_from_the_reader_to_the_punch():
    source = """
1$:     INC 177550
2$:     BIT #100200,177550
        BEQ 2$
        BMI 4$
3$:     TSTB 177554
        BPL 3$
        MOVB 177552,177556
        BR 1$
4$:"""
    machine = with_medium(source, "reader", File("all.ptap", bytes(range(256))))
    assert [file.data for file in machine.products()] == [bytes(range(256))]
    assert machine.clock.seconds == pytest.approx(256 / 50, rel=0.01)


@pytest.mark.parametrize("on_error", ["BMI 1$", "BPL 3$\nHALT\nBR START\n3$:"], ids=["ignored", "halts"])
def test_a_tape_put_in_after_the_last_ran_out_is_read_from_its_first_frame(on_error):
    machine = loaded(f"START: INC 177550\n1$: BIT #100200,177550\nBEQ 1$\n{on_error}\nMOV 177552,R0")
    machine.run(10**6)
    machine.operate(operator.Mount("reader", File("next.ptap", b"\7\10")))
    machine.operate(operator.Press("continue"))
    machine.clock.spend(machine.clock.ticks_per_second)
    assert (machine.run(10**6).kind, machine.register("R0")) == ("halted", 7)


def test_the_card_reader_gives_holes():
    source = """
        MOV #COLUMNS,R0
        INC 177160
1$:     BIT #40200,177160
        BEQ 1$
        TSTB 177160
        BPL 2$
        MOV 177162,(R0)+
        BR 1$
2$:     HALT
COLUMNS:"""
    machine = with_medium(source, "cards", File("deck.dat", b"A0 9-\n"))
    assert words(machine, "COLUMNS", 6) == [0o4400, 0o1000, 0, 0o1, 0o2000, 0]
    assert machine.register("R0") == machine.program.symbols["COLUMNS"].address + 160
    assert machine.clock.seconds == pytest.approx(0.2, rel=0.01)


@pytest.mark.parametrize(
    "source, awaits",
    [("INC 177550\nTSTB 177550\nBPL .-4", "paper tape"), ("TSTB 177560\nBPL .-4", "typing"), ("WAIT", "WAIT")],
)
def test_a_program_that_can_only_wait_says_what_for(source, awaits):
    stop = loaded(source).run(10**9)
    assert stop.kind == "waiting" and awaits in stop.message


def test_tapes_may_have_odd_blocks_and_several_starts():
    machine = bare()
    machine.load(File("two.lda", tapes.punch([(0o1001, b"\1\2\3")], 0o500) + tapes.punch([(0o1004, b"\4")], 0o600)))
    assert (machine.memory().read(0o1000, 3), machine.pc) == ([0x100, 0x302, 4], 0o600)


def test_a_tape_beyond_the_core_says_how_much_it_needs():
    with pytest.raises(MuseumError, match="core=20"):
        bare().load(File("high.lda", tapes.punch([(0o100000, b"\1")])))


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_enabling_the_rf11_interrupts_once_if_it_is_ready_and_disabling_withdraws_that(engine):
    source = """
        MOV #2$,204
        MOV #340,206
        BIS #100,177460         ; it is ready, so this interrupts
        BIS #100,177460         ; and this does not
        BIC #100,177460
        MOV #340,177776
        BIS #100,177460
        BIC #100,177460
        CLR 177776
        MOV #-1,177470
        HALT
2$:     INC R0
        RTI
"""
    with fastcore.engine(engine):
        machine = ran(source)
    assert (machine.register("R0"), machine.word(0o177460), machine.word(0o177470)) == (1, 0o200, 0o477)


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("budget", [1, 7, 10**6])
def test_the_printer_loses_no_character_and_keeps_to_its_132_columns(engine, budget):
    source = """
        MOV #101,R0
        MOV #600.,R1
1$:     MOVB R0,177516
        INC R0
        CMP R0,#133
        BNE 2$
        MOV #101,R0
2$:     DEC R1
        BNE 1$
        MOV #12,177516
        MOV #77,177516
        MOV #41,177516
        MOV #12,177516
"""
    machine = loaded(source)
    with fastcore.engine(engine):
        while machine.run(budget).kind == "budget":
            pass
    assert machine.output() == (string.ascii_uppercase * 6)[:132] + "\n?!\n"
