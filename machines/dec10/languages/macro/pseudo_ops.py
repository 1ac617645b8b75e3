"""The pseudo-ops. Those in DATA give words, and so may stand in literals and expressions; the rest direct the work."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from machines.dec10.formats import jobdat, rel
from machines.dec10.formats.values import (
    HIGH,
    LOW,
    Address,
    Halves,
    Polish,
    Value,
    calculate,
    combine,
    halves,
    left_half,
    right_half,
    unary,
)
from machines.dec10.formats.words import ascii_words, both_halves, radix50, sixbit
from machines.dec10.hardware.cpu import HALF, PAGE, WORD, signed
from machines.dec10.languages.macro import macros
from machines.dec10.languages.macro.attributes import has_attribute
from machines.dec10.languages.macro.expressions import ENDS_WORD
from machines.dec10.languages.macro.scanner import MOST_EXPANDED_CHARACTERS, SYMBOL, Overrun, Stretch, significant
from machines.dec10.languages.macro.symbols import OPERATORS, Opcode

if TYPE_CHECKING:
    from machines.dec10.languages.macro.assembler import Assembler

_FILE_NAME = re.compile(r"(?:(\w+):)?(\w+)(?:\.\w*)?(?:\[[^\]\n]*\])?")
_SEARCHED_FILE = re.compile(r"\([^)\n]*\)")


def _written_name(asm: "Assembler") -> str:
    written = asm.scanner.match(SYMBOL)
    if not written:
        raise asm.scanner.error("A name is missing here.")
    return written


def _name(asm: "Assembler") -> str:
    return significant(_written_name(asm))


def _new_variable(asm: "Assembler") -> str:
    return asm.table.defining(_written_name(asm))


def _names(asm: "Assembler", read: Callable[["Assembler"], str] = _name) -> Iterator[str]:
    """names = name {"," name}"""
    yield read(asm)
    while asm.scanner.take(","):
        yield read(asm)


def _list(radix: int) -> Callable[["Assembler"], list[Value]]:
    """(EXP | DEC | OCT) item {"," item}"""

    def read(asm: "Assembler") -> list[Value]:
        usual, asm.radix = asm.radix, radix or asm.radix
        try:
            values = [asm.expressions.item()]
            while asm.scanner.take(","):
                values.append(asm.expressions.item())
            return values
        finally:
            asm.radix = usual

    return read


def _left_of_pair(asm: "Assembler") -> Value:
    """[expression] "," [","]"""
    first = 0 if asm.scanner.peek() == "," else asm.expressions.expression()
    asm.scanner.expect(",", "',' between the two halves")
    asm.scanner.take(",")
    return first


def _xwd(asm: "Assembler") -> list[Value]:
    """XWD left "," address"""
    return [asm.expressions.with_left_half(_left_of_pair(asm))]


def _iowd(asm: "Assembler") -> list[Value]:
    """IOWD count "," address"""
    count = _left_of_pair(asm)
    return [halves(unary("negate", count), combine("-", asm.expressions.datum(), 1))]


def _point(asm: "Assembler") -> list[Value]:
    """POINT size ["," address ["," [last bit]]]"""
    size = asm.expressions.number("The size of a byte", 10)
    address = asm.expressions.address() if asm.scanner.take(",") else 0
    has_bit = asm.scanner.take(",") and asm.scanner.peek() not in ENDS_WORD
    last_bit = asm.expressions.number("A bit number", 10) if has_bit else -1
    is_possible = 0 <= size <= 36 and -1 <= last_bit <= 35
    if asm.final and not is_possible and not asm.scanner.macro:  # DEC's macros keep other things in these fields
        raise asm.scanner.error("A byte has at most 36 bits, and they are numbered from 0 to 35.", 1)
    fields = (((35 - last_bit) & 0o77) << 12) | ((size & 0o77) << 6)  # P and S
    return [halves(combine("!", left_half(address), fields), right_half(address))]


def _byte(asm: "Assembler") -> list[Value]:
    """BYTE "(" size ")" expression {("," | "(" size ")") [expression]}"""
    scanner, words, free, size = asm.scanner, list[Value](), 0, 0
    follows_comma = False  # a size after a comma leaves an empty byte before it
    while True:
        if not follows_comma and scanner.take("("):
            size = asm.expressions.number("The size of a byte", 10)
            scanner.expect(")", "')' after the size of the bytes")
        if not 1 <= size <= 36:
            raise scanner.error("BYTE needs a size from 1 to 36, in parentheses.")
        value = 0 if scanner.peek() in (*ENDS_WORD, ",", "(") else asm.expressions.expression()
        if size > free:
            words.append(0)
            free = 36
        free -= size
        if size == 18 and free in (0, 18):
            words[-1] = halves(value, 0) if free else halves(left_half(words[-1]), value)
        elif isinstance(value, int) and isinstance(words[-1], int):
            words[-1] |= (value & ((1 << size) - 1)) << free
        else:  # LINK must work it out
            words[-1] = combine("!", words[-1], combine("_", combine("&", value, (1 << size) - 1), free))
        follows_comma = bool(scanner.take(","))
        if not follows_comma and scanner.peek() != "(":
            return words


def _ascii(ending: str) -> Callable[["Assembler"], list[Value]]:
    """(ASCII | ASCIZ) delimiter text delimiter"""

    def read(asm: "Assembler") -> list[Value]:
        text = asm.scanner.delimited()
        asm.expressions.check_text(text, is_sixbit=False)
        return [*ascii_words(text.replace("\n", "\r\n") + ending)] or [0]

    return read


def _sixbit(asm: "Assembler") -> list[Value]:
    """SIXBIT delimiter text delimiter"""
    text = asm.scanner.delimited()
    asm.expressions.check_text(text, is_sixbit=True)
    return [sixbit(text[first : first + 6]) for first in range(0, len(text) or 1, 6)]


def _radix50(asm: "Assembler") -> list[Value]:
    """RADIX50 code "," name"""
    code = asm.expressions.number("The code")
    asm.scanner.expect(",", "',' after the code")
    return [((code & 0o74) << 30) | radix50(_name(asm))]


DATA: dict[str, Callable[["Assembler"], list[Value]]] = {
    "EXP": _list(0), "DEC": _list(10), "OCT": _list(8), "XWD": _xwd, "IOWD": _iowd,
    "POINT": _point, "BYTE": _byte, "ASCII": _ascii(""), "ASCIZ": _ascii("\0"), "SIXBIT": _sixbit,
    "RADIX5": _radix50, "SQUOZE": _radix50,
}  # fmt: skip


def _comparison(holds: Callable[[int], bool]) -> Callable[["Assembler"], bool]:
    """(IFE | IFN | IFG | IFGE | IFL | IFLE) expression"""

    def test(asm: "Assembler") -> bool:
        return holds(signed(_as_written(asm, asm.expressions.expression())))

    return test


def _as_written(asm: "Assembler", value: Value) -> int:
    """A condition takes an address as it is before LINK moves it, and an external one as 0."""
    match value:
        case Address(base, offset):
            return (offset + (asm.writer.high_origin if base == HIGH else 0)) & WORD
        case Halves(left, right):
            return both_halves(_as_written(asm, left), _as_written(asm, right))
        case Polish(operator, operands):
            return calculate(operator, *(_as_written(asm, each) for each in operands))
    return value


def _is_defined(asm: "Assembler") -> bool:
    name = _name(asm)
    return asm.table.symbol(name) is not None or asm.table.operator(name) is not None


def _is_blank(asm: "Assembler") -> bool:
    return not _argument(asm).strip()


def _argument(asm: "Assembler") -> str:
    """argument = [","] ("<" text ">" | delimiter text delimiter)"""
    asm.scanner.take(",")
    return str(asm.scanner.bracketed("the argument")) if asm.scanner.peek() == "<" else asm.scanner.delimited()


def _are_identical(asm: "Assembler") -> bool:
    return _argument(asm) == _argument(asm)


CONDITIONS: dict[str, Callable[["Assembler"], bool]] = {
    "IFE": _comparison(lambda value: value == 0), "IFN": _comparison(lambda value: value != 0),
    "IFG": _comparison(lambda value: value > 0), "IFLE": _comparison(lambda value: value <= 0),
    "IFL": _comparison(lambda value: value < 0), "IFGE": _comparison(lambda value: value >= 0),
    "IF1": lambda asm: not asm.final, "IF2": lambda asm: asm.final,
    "IFDEF": _is_defined, "IFNDEF": lambda asm: not _is_defined(asm),
    "IFB": _is_blank, "IFNB": lambda asm: not _is_blank(asm),
    "IFIDN": _are_identical, "IFDIF": lambda asm: not _are_identical(asm),
    ".IF": has_attribute, ".IFN": lambda asm: not has_attribute(asm),
}  # fmt: skip


def _title(asm: "Assembler") -> None:
    """TITLE name text"""
    match = SYMBOL.search(asm.scanner.rest_of_line())
    asm.writer.name = significant(match[0]) if match else asm.writer.name


def _universal(asm: "Assembler") -> None:
    _title(asm)
    asm.is_universal = True


def _search(asm: "Assembler") -> None:
    """SEARCH name ["(" file ")"] {"," name ["(" file ")"]}"""
    for name in _names(asm):
        asm.search(name)
        asm.scanner.directly(_SEARCHED_FILE)


def _end(more: bool) -> Callable[["Assembler"], None]:
    """(END | PRGEND) [start address]"""

    def end(asm: "Assembler") -> None:
        asm.ended, asm.more_programs = True, more
        start = None if asm.scanner.peek() in ENDS_WORD else right_half(asm.expressions.datum())
        if not isinstance(start, int | None) and not (isinstance(start, Address) and start.base in (LOW, HIGH)):
            raise asm.scanner.error("The start address must be in this program.", 1)
        asm.writer.start = start

    return end


def _public(entry: bool) -> Callable[["Assembler"], None]:
    """(ENTRY | INTERN) names"""

    def declare(asm: "Assembler") -> None:
        for name in _names(asm):
            asm.table.publish(name, entry)

    return declare


def _extern(asm: "Assembler") -> None:
    """EXTERN names"""
    for name in _names(asm):
        asm.table.declare_external(name)


def _two_segments(asm: "Assembler") -> None:
    """TWOSEG [origin]. With an origin it also goes to the high segment, as DEC's MACRO does."""
    has_origin = asm.scanner.peek() not in ENDS_WORD
    origin = asm.expressions.number("The origin") if has_origin else jobdat.HIGH_ORIGIN
    if not PAGE <= origin <= HALF or origin % PAGE:
        raise asm.scanner.error("The high segment must begin at a multiple of 1000.", 1)
    asm.writer.high_origin, asm.placing.two_segments = origin, True
    if has_origin:
        asm.placing.twoseg_went_high = True
        asm.placing.move_to(Address(HIGH))


def _high_segment(asm: "Assembler") -> None:
    """HISEG [origin]"""
    _two_segments(asm)
    asm.placing.move_to(Address(HIGH))


def _reloc(asm: "Assembler") -> None:
    """RELOC [address]. With no address it goes back from LOC, or else over to the other segment."""
    placing = asm.placing
    if asm.scanner.peek() in ENDS_WORD:
        goes_over = placing.two_segments and isinstance(placing.location, Address)
        other = HIGH if placing.segment == LOW else LOW
        placing.move_to(placing.left_off[other if goes_over else placing.segment])
        return
    place = _place(asm, "RELOC")
    if isinstance(place, int):
        high = placing.two_segments and place >= asm.writer.high_origin
        place = Address(HIGH, place - asm.writer.high_origin) if high else Address(LOW, place)
        if place == Address(HIGH) and placing.twoseg_went_high and asm.writer.sizes[HIGH]:
            what = "This goes back over what has been put in the high segment since TWOSEG, which went there."
            asm.guard(f"{what} To begin in the low segment, write TWOSEG with no address.", "replaced those words")
    placing.move_to(place)


def _loc(asm: "Assembler") -> None:
    """LOC [address]"""
    if asm.scanner.peek() in ENDS_WORD:
        asm.placing.move_to(asm.placing.left_off[""])
    else:
        asm.placing.move_to(asm.expressions.absolute(_place(asm, "LOC"), "The address after LOC"))


def _place(asm: "Assembler", what: str) -> int | Address:
    place = asm.expressions.known(what)
    if isinstance(place, int) and place <= HALF:
        return place
    if isinstance(place, Address) and place.base in (LOW, HIGH) and 0 <= place.offset <= HALF:
        return place
    raise asm.scanner.error(f"{what} needs an address in this program, from 0 to 777777.", 1)


def _org(asm: "Assembler") -> None:
    """.ORG [address]"""
    place = asm.placing.before_org if asm.scanner.peek() in ENDS_WORD else _place(asm, ".ORG")
    asm.placing.before_org = asm.placing.location
    asm.placing.move_to(place)


def _phase(asm: "Assembler") -> None:
    """PHASE address"""
    asm.placing.phased = _place(asm, "PHASE")


def _dephase(asm: "Assembler") -> None:
    asm.placing.phased = None


def _size(asm: "Assembler", what: str) -> int:
    size = asm.expressions.absolute(asm.expressions.known(what), what)
    if size > HALF:
        raise asm.scanner.error(f"{what} must be from 0 to 777777.", 1)
    return size


def _array(asm: "Assembler") -> None:
    """ARRAY names "[" size "]" {"," names "[" size "]"}"""
    while True:
        names = list(_names(asm, _new_variable))
        asm.scanner.expect("[", "'[' before the size of the array")
        asm.placing.variables.update(dict.fromkeys(names, _size(asm, "The size of an array")))
        asm.scanner.expect("]", "']' after the size of the array")
        if not asm.scanner.take(","):
            return


def _radix(asm: "Assembler") -> None:
    """RADIX expression"""
    radix = asm.expressions.number("The radix", 10)
    if not 2 <= radix <= 10:
        raise asm.scanner.error("The radix must be from 2 to 10.", 1)
    asm.radix = radix


def _define(asm: "Assembler") -> None:
    """DEFINE name definition"""
    name = asm.table.defining(_written_name(asm), is_operator=True)
    asm.table.own.operators[name] = macros.read_definition(asm.scanner, name)


def _opdef(asm: "Assembler") -> None:
    """OPDEF name "[" word "]" """
    name = asm.table.defining(_written_name(asm), is_operator=True)
    asm.scanner.expect("[", "'[' before the instruction")
    asm.table.own.operators[name] = Opcode(asm.bracketed_value())
    asm.scanner.expect("]", "']' after the instruction")


def _synonym(asm: "Assembler") -> None:
    """SYN old name "," new name"""
    old = _name(asm)
    asm.scanner.expect(",", "',' between the two names")
    new = _name(asm)
    if (operator := asm.table.operator(old)) is not None:
        asm.table.own.operators[new] = operator
    else:
        asm.table.assign(new, asm.table.value_of(old), quiet=False)


def _purge(asm: "Assembler") -> None:
    """PURGE names"""
    for name in _names(asm):
        if asm.table.own.operators.pop(name, None) is None and name not in OPERATORS:
            definition = asm.table.own.symbols.get(name)
            if definition and definition.label and not asm.final:
                continue  # the second pass needs it, for the uses that come before it
            asm.table.own.symbols.pop(name, None)


def _repeat(asm: "Assembler") -> None:
    """REPEAT count "," "<" text ">" """
    count = signed(asm.expressions.absolute(asm.expressions.expression(), "The count"))
    body = asm.scanner.bracketed("the text to repeat")
    if count * (body.end - body.begin + 1) > MOST_EXPANDED_CHARACTERS:
        raise Overrun(f"This REPEAT expands to more than {MOST_EXPANDED_CHARACTERS:,} characters.")
    times = count * asm.scanner.times
    asm.scanner.foresee(times // 2)  # a half, for an inner count may shrink as the outer REPEAT goes on
    text = (str(body) + "\n") * count
    asm.scanner.push(body if count == 1 else Stretch(text, 0, len(text), asm.scanner.macro or "REPEAT", times))


def _print(asm: "Assembler") -> None:
    """As in DEC's batch system, a message that begins with a question mark is an error."""
    text = asm.scanner.rest_of_line().strip()
    if text.startswith("?"):
        asm.complain(asm.scanner.error(text.lstrip("? "), len(text)))
    elif text not in asm.notes:
        asm.notes.append(text)


def _file(whole: bool) -> Callable[["Assembler"], None]:
    """(.REQUIRE | .REQUEST) file {"," file}, where file = [device ":"] name"""

    def ask(asm: "Assembler") -> None:
        ask_for_one(asm)
        while asm.scanner.take(","):
            ask_for_one(asm)

    def ask_for_one(asm: "Assembler") -> None:
        match = asm.scanner.sees(_FILE_NAME)
        if match is None:
            raise asm.scanner.error("The name of a REL file is missing here.")
        asm.scanner.pass_over(match)
        asm.writer.request(match[2], match[1] or "DSK", whole=whole)

    return ask


def _common(asm: "Assembler") -> None:
    """.COMMON name "[" size "]" {"," name "[" size "]"}"""
    for name in _names(asm):
        asm.scanner.expect("[", "'[' before the size of the block")
        asm.writer.common(name, _size(asm, "The size of a block"))
        asm.scanner.expect("]", "']' after the size of the block")
        asm.table.declare_external(name)


def _text_for_link(asm: "Assembler") -> None:
    """.TEXT delimiter commands delimiter. Of LINK's commands, only the names of files count."""
    for kind, device, name in rel.requested_files(asm.scanner.delimited()):
        asm.writer.request(name, device, whole=kind == rel.REQUIRE)


# These change only the listing, or which symbols a debugger is given.
_LISTING_CONTROLS = """
    SUBTTL REMARK PAGE LIST XLIST LALL XALL SALL NOSYM .CREF .XCREF .DIREC .NODDT MLON MLOFF .HWFRM .MFRMT XPUNGE
    SUPPRE ASUPPR
"""
DIRECTIVES: dict[str, Callable[["Assembler"], object]] = {
    "TITLE": _title, "UNIVER": _universal, "SEARCH": _search, "END": _end(more=False), "PRGEND": _end(more=True),
    "ENTRY": _public(entry=True), "INTERN": _public(entry=False), "EXTERN": _extern, "TWOSEG": _two_segments,
    "HISEG": _high_segment, "RELOC": _reloc, "LOC": _loc, ".ORG": _org, "PHASE": _phase, "DEPHAS": _dephase,
    "BLOCK": lambda asm: asm.placing.advance(_size(asm, "The size of a block")),
    "LIT": lambda asm: asm.literals.place(), "VAR": lambda asm: asm.placing.place_variables(),
    "ARRAY": _array, "RADIX": _radix, "DEFINE": _define, "OPDEF": _opdef,
    "INTEGE": lambda asm: asm.placing.variables.update(dict.fromkeys(_names(asm, _new_variable), 1)),
    "SYN": _synonym, "PURGE": _purge, ".COMMO": _common, ".TEXT": _text_for_link,
    "REPEAT": _repeat, "PRINTX": _print,
    "STOPI": lambda asm: asm.scanner.stop_repeating(),
    "COMMEN": lambda asm: asm.scanner.delimited(), ".REQUI": _file(whole=True), ".REQUE": _file(whole=False),
    **dict.fromkeys(_LISTING_CONTROLS.split(), lambda asm: asm.scanner.rest_of_line()),
}  # fmt: skip
