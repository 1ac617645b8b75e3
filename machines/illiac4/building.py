"""From the user's files to a program in PE memory and its data on the disc."""

import re
from collections.abc import Sequence

from machines.illiac4.formats import decks
from machines.illiac4.formats.objects import Module, is_object_file, read_modules, write_modules
from machines.illiac4.hardware.disc import TURNS_A_SECOND
from machines.illiac4.languages.ask.assembler import assemble
from machines.illiac4.languages.ask.library import Library
from machines.illiac4.languages.blocks import Block
from machines.illiac4.languages.glypnir import Compiled, compile_program
from machines.illiac4.languages.glypnir.declaring import declared
from machines.illiac4.languages.glypnir.guards import Checks
from machines.illiac4.languages.linker import Image, link
from museum.model import Build, File, Job, MuseumError, Variable, operator
from museum.toolchain import SourceLine, source_lines

LANGUAGES = {".ask": "ASK", ".gly": "GLYPNIR", ".tql": "TRANQUIL"}
USUAL_MHZ = 16.0


class Builder:
    def __init__(self, checks: Checks, clock_mhz: float = USUAL_MHZ) -> None:
        self.checks = checks
        self.turn_clocks = round(clock_mhz * 1_000_000) // TURNS_A_SECOND
        self.executes = True
        self.modules: list[Module] = []
        self.listings: list[File] = []
        self.notes: list[str] = []
        self.compiled: list[Compiled] = []
        self.data: list[File] = []

    def add(self, file: File) -> None:
        if file.suffix == ".i4o" or is_object_file(file):
            self.modules += read_modules(file)
        elif decks.is_deck(file):
            self._add_deck(file)
        elif file.suffix in LANGUAGES:
            self._translate(file.name, LANGUAGES[file.suffix], source_lines(file))
        else:
            raise file.error("This is not a source, job deck or object file. Give a file of numbers as the job's data.")

    def _add_deck(self, file: File) -> None:
        deck = decks.read_deck(file)
        for compilation in sorted(deck.compilations, key=lambda compilation: compilation.name != deck.executed):
            name = re.sub(r"\W", "-", compilation.name.lower()) + ".job"
            self._translate(name if len(deck.compilations) > 1 else file.name, compilation.language, compilation.lines)
        if deck.data:  # blank lines stand for the cards before, so that a fault is given its line in the deck
            text = "\n" * (deck.data[0].number - 1) + "\n".join(line.text for line in deck.data)
            self.data.append(File(file.name, text.encode()))
        if not deck.executed:
            self.executes = False
            self.notes.append(f"{file.name} has no ?EXECUTE card, so it is compiled and loaded but not started.")

    def _translate(self, name: str, language: str, lines: Sequence[SourceLine]) -> None:
        if language != "ASK":
            compiled = self._compile(name, language, lines)
            self.notes += compiled.notes
            assembly = compiled.assembly
            self.listings.append(compiled.ask)
            self.compiled.append(compiled)
        else:
            assembly = assemble(name, lines)
        self.modules.append(assembly.module)
        self.listings.append(assembly.listing)

    def _compile(self, name: str, language: str, lines: Sequence[SourceLine]) -> Compiled:
        if language == "GLYPNIR":
            return compile_program(name, lines, self.checks)
        from machines.illiac4.languages import tranquil

        return tranquil.compile_program(name, lines, self.checks, self.turn_clocks)


def build(job: Job) -> Build:
    if not job.files:
        raise MuseumError(
            "The ILLIAC IV needs a program: an .ask, .gly or .tql source, a .job deck or an .i4o object file."
        )
    guarded = job.options["guards"]
    builder = Builder(Checks(guards=guarded, bounds=guarded and job.options["bounds"]), job.options["clock_mhz"])
    for file in job.files:
        builder.add(file)
    product = write_modules(job.product_name or job.files[0].stem + ".i4o", builder.modules)
    if job.product_name and not _links_alone(builder.modules):
        return Build(
            product, listings=tuple(builder.listings), notes=(*builder.notes, "It needs other modules to run.")
        )
    image = link(builder.modules, Library())
    blocks, variables = _declared(builder.compiled, image)
    bounds = {"reaches": tuple(image.reaches), "storage": tuple(image.storage)}
    data = [job.data] if job.data else builder.data[:1]
    return Build(
        product=product,
        load=(*image.deposits, *(operator.Mount("disc", file) for file in data)),
        start=(operator.Start(image.start),) if builder.executes else (),
        listings=(*builder.listings, File(job.files[0].stem + ".map", image.load_map().encode())),
        symbols=image.symbols,
        lines=tuple(image.lines),
        notes=tuple(builder.notes),
        details={"modules": tuple(image.placed), "blocks": blocks, **(bounds if builder.checks.bounds else {})},
        variables=variables,
    )


def _declared(compiled: Sequence[Compiled], image: Image) -> tuple[tuple[Block, ...], tuple[Variable, ...]]:
    """Those of the program that is started, which the loader puts first."""
    for program in compiled:
        if program.assembly.module.name == image.placed[0][0]:
            return declared(program.labelled, program.assembly.module)
    return (), ()


def _links_alone(modules: Sequence[Module]) -> bool:
    entries = {name for module in modules for name in module.entries}
    needed = {name for module in modules for name in module.externals}
    return any(module.start is not None for module in modules) and needed <= {*entries, *Library()}
