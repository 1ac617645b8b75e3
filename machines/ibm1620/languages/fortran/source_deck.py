"""Punches a source for the compiler deck to read."""

from machines.ibm1620.formats.cards import write_deck
from machines.ibm1620.hardware.codes import HOLES
from machines.ibm1620.languages.fortran.parser import is_comment
from museum.model import File
from museum.toolchain import capitals, source_lines
from museum.toolchain.fortran import card_image


def punched(source: File) -> File:
    """Columns 1 to 72, as far as END. In a comment, what a keypunch does not have is left blank."""
    cards = []
    for line in map(card_image, source_lines(source)):
        text = capitals(line.text)
        for column, character in enumerate(text, 1):
            if character not in HOLES and not is_comment(line):
                raise line.error(f"The character {character!r} cannot be punched on a card.", column)
        cards.append("".join(character if character in HOLES else " " for character in text))
    while cards and not cards[-1].strip():
        cards.pop()
    return write_deck(source.name, cards)
