"""From the user's files to a deck in the hopper, with its listing and deck map."""

import re
from collections.abc import Mapping, Sequence

from machines.ibm1620.formats.cards import is_card_images, read_deck, reads_a_card, write_deck
from machines.ibm1620.formats.tapes import read_tape
from machines.ibm1620.hardware import operations as ops
from machines.ibm1620.hardware.codes import as_punched
from machines.ibm1620.hardware.cpu import MULTIPLY_TABLE
from machines.ibm1620.languages.fortran import compiler_deck, decks, listing, values
from machines.ibm1620.languages.fortran.compiler import compile_program
from machines.ibm1620.languages.fortran.program import PROGRAM_SECTION, Program
from machines.ibm1620.languages.fortran.sections import sections_of
from machines.ibm1620.languages.fortran.source_deck import punched
from machines.ibm1620.languages.sps import deck
from machines.ibm1620.languages.sps.assembler import ORIGIN, assemble
from machines.ibm1620.system import monitor
from museum.model import Build, File, Job, MuseumError, SourceError, Symbol, operator

FORTRAN_SUFFIXES = (".f", ".for")
_MOST_CARDS_TO_TRY = 1000  # a longer source that is known to be wrong is not worth the wait for the compiler deck
_BEGINS_WITH_AN_OPERATION = re.compile(r"[]0-9J-R]{2}")


def build(job: Job) -> Build:
    """The first file is the program. Further SPS files are assembled with it, and further decks follow it."""
    if not job.files:
        raise MuseumError("Give the 1620 a FORTRAN or SPS source, a deck, a tape, a disc pack or a core image.")
    first, *others = job.files
    if first.suffix == ".pack":
        return _pack(job, first, [file for file in (*others, job.data) if file])
    if first.suffix in (".sps", *FORTRAN_SUFFIXES):
        monitor.refuse_control_cards(first)
    if first.suffix == ".sps":
        built = _sps(job, [file for file in job.files if file.suffix == ".sps"])
        others = [file for file in others if file.suffix != ".sps"]
    elif first.suffix in FORTRAN_SUFFIXES:
        if any(file.suffix in FORTRAN_SUFFIXES for file in others):
            raise MuseumError("1620 FORTRAN has no subprograms, so a program is one file. Give further cards as data.")
        if job.options["compiler"] == "deck":
            return _fortran_on_the_machine(job, first, _into_the_hopper(*others, job.data))
        built = _fortran(job, first)
    elif first.suffix == ".pt":
        built = _tape(first)
    elif first.suffix == ".cmem":
        built = Build(first, (operator.Load(first),), (operator.Start(0),))
    else:
        built = _deck(job, first)
    built.load += _into_the_hopper(*others, job.data)
    return built


def _into_the_hopper(*files: File | None) -> tuple[operator.Mount, ...]:
    """A paper tape goes to its own reader."""
    return tuple(operator.Mount("tape-reader" if file.suffix == ".pt" else "reader", file) for file in files if file)


def _from_cards(job: Job, name: str, cards: Sequence[str]) -> Build:
    product = write_deck(job.product_name or name, cards)
    return Build(product, (operator.Mount("reader", product),), (operator.Press("load"),))


def _deck(job: Job, file: File) -> Build:
    cards = read_deck(file)
    if not cards:
        raise file.error("This deck has no cards.")
    if not job.options["disc"] and not is_card_images(file) and not reads_a_card(cards[0]):
        monitor.refuse_control_cards(file)
    if not reads_a_card(cards[0]) and not _BEGINS_WITH_AN_OPERATION.match(cards[0]):
        hint = "A source needs the suffix .f or .sps, and data cards are given as data."
        raise file.error(f"LOAD obeys the first card, but this one is not instructions. {hint}", 1, 1, cards[0])
    built = _from_cards(job, file.name, cards)
    built.details["deck"] = tuple(sections_of(cards))
    return built


def _tape(file: File) -> Build:
    """There is no LOAD key for tape. The operator types an instruction that reads the first record over itself."""
    if not read_tape(file):
        raise file.error("This tape has no records.")
    typed = as_punched(deck.code((ops.RN, 0, ops.selecting(ops.TAPE_READER))))
    return Build(file, _into_the_hopper(file), (operator.Press("insert"), operator.Type(typed + "\n")))


def _pack(job: Job, pack: File, jobs: Sequence[File]) -> Build:
    if not job.options["disc"]:
        raise pack.error("A disc pack needs a drive: set disc=on. Monitor I may also need printer=on and floating=on.")
    cold_start = write_deck("cold-start.txt", [monitor.COLD_START_CARD])
    return Build(
        load=(operator.Mount("disc", pack), *_into_the_hopper(cold_start, *map(monitor.job_deck, jobs))),
        start=(operator.SetSwitch("disc_stop", 0), operator.Press("load")),  # the Monitor tests the indicators itself
        details={"deck": ((1, 1, "cold start card"),), "monitor": True},
    )


def _deck_map(name: str, cards: Sequence[str], sections: Sequence[deck.Section], notes: Mapping[int, str]) -> File:
    rows = ["] is a flagged 0, J to R are flagged 1 to 9, and | is a record mark."]
    for first, last, section in deck.deck_map(sections):
        rows += ["", f"Cards {first}-{last}: {section}" if last > first else f"Card {first}: {section}"]
        for number in range(first, last + 1):
            rows.append(f"{number:4}  {cards[number - 1]}  {notes.get(number, '')}".rstrip())
    return File(name, "".join(row + "\n" for row in rows).encode())


def _sps(job: Job, sources: Sequence[File]) -> Build:
    stem, core = sources[0].stem, job.options["core"]
    assembly = assemble(sources, core, lowest=MULTIPLY_TABLE)
    if not any(segment.digits for segment in assembly.segments):
        raise sources[0].error("This file has no SPS instructions.")
    sections = deck.sps_sections(assembly, core)
    cards = deck.numbered(deck.cards_of(sections), first=0, width=5)
    built = _from_cards(job, f"{stem}-object.txt", cards)
    built.listings = (assembly.listing.file(f"{stem}.lst"), _deck_map(f"{stem}.map", cards, sections, {}))
    built.symbols, built.lines = assembly.symbols, tuple(assembly.listing.spans)
    built.notes = (f"Assembled on the host into a deck of {len(cards)} cards.",)
    built.details = {"deck": tuple(deck.deck_map(sections)), "core": ((ORIGIN, assembly.end, "program"),), "own": True}
    return built


def _fortran(job: Job, source: File) -> Build:
    program = compile_program(source, job.options["core"], job.options["guards"])
    together = job.options["subroutines"] == "included"
    sections, subroutines = decks.object_sections(program, together), decks.subroutine_sections()
    cards = deck.numbered(deck.cards_of(sections), first=1, width=4)
    subroutine_deck = write_deck("subroutines.txt", deck.cards_of(subroutines))
    rows = listing.listing(program)

    built = _from_cards(job, f"{source.stem}-object.txt", cards)
    if not together:
        built.load += (operator.Mount("reader", subroutine_deck),)
    deck_map = _deck_map(f"{source.stem}.map", cards, sections, listing.statements_by_card(program))
    built.listings = (rows.file(f"{source.stem}.lst"), deck_map, subroutine_deck)
    built.symbols, built.lines = listing.symbols(program), tuple(rows.spans)
    built.variables = values.declared(program.table.variables())
    built.notes = (f"Compiled on the host into a deck of {len(cards)} cards.", *program.warnings)
    in_the_hopper = sections if together else sections + subroutines
    built.details = {"deck": tuple(deck.deck_map(in_the_hopper)), "own": True, **_tables(program)}
    return built


def _fortran_on_the_machine(job: Job, source: File, data: tuple[operator.Mount, ...]) -> Build:
    """The compiler deck does the work. The host's only says what to expect, for the guards and the debugger."""
    if job.product_name:
        raise MuseumError("The compiler deck has to run to punch an object deck. Run it, and keep object.txt.")
    compiler, subroutines = compiler_deck.compiler_deck(), decks.subroutine_sections()
    source_deck = punched(source)
    source_cards = read_deck(source_deck)
    subroutine_deck = write_deck("subroutines.txt", deck.cards_of(subroutines))
    together = job.options["subroutines"] == "included"
    built = _from_cards(job, "compiler.txt", deck.cards_of(compiler.sections))
    built.load += _into_the_hopper(source_deck)
    built.listings = (subroutine_deck, compiler.listing)
    built.symbols = {f"C${name}": Symbol(at, section=compiler_deck.SECTION) for name, at in compiler.symbols.items()}
    built.details = {
        "own": True,
        "while_compiling": _into_the_hopper(subroutine_deck) if together else (),
        "after_compiling": data if together else _into_the_hopper(subroutine_deck) + data,
        "compiler_core": compiler_deck.areas_of_core(job.options["core"]),
    }
    in_turn = [*compiler.sections, ("source program", source_cards), *(subroutines if together else ())]
    try:
        program = compile_program(source, job.options["core"], job.options["guards"], looking_ahead=False)
    except SourceError as error:
        is_no_statements_fault = not error.diagnostics[0].line
        if is_no_statements_fault or len(source_cards) > _MOST_CARDS_TO_TRY:
            raise
        built.details["objection"] = str(error)
    else:
        rows = listing.listing(program, PROGRAM_SECTION)
        built.listings += (rows.file(f"{source.stem}.lst"),)
        built.symbols |= listing.symbols(program, PROGRAM_SECTION)
        built.lines = tuple(rows.spans)
        built.variables = values.declared(program.table.variables())
        built.details |= _tables(program)
        in_turn += [*decks.object_sections(program, together), *(() if together else subroutines)]
    built.details["deck"] = tuple(deck.deck_map(in_turn))
    return built


def _tables(program: Program) -> dict[str, object]:
    return {
        "core": listing.areas_of_core(program),
        "code": bytes(digit for piece in program.pieces for digit in piece.digits),
        "variables": program.table.variables(),
        "modules": (("runtime", 0), *program.functions),
        "watches": program.watches,
    }
