"""From source lines to statements: tokens, text macros and conditional assembly."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from machines.illiac4.languages.scanning import REAL, STRING, Cursor, tokens_of
from museum.model import SourceError
from museum.toolchain import Diagnostics, SourceLine
from museum.toolchain.cursors import END, Token

MOST_NESTING = 100
MOST_TOKENS = 300_000  # in a source and its macros' expansions together
_TOKEN = re.compile(
    rf"(?![0-9][0-9A-F]*:[0-9])(?P<real>{REAL})"  # the E of 1E5:16 is a digit
    r"|(?P<integer>[0-9][0-9A-F]*:[0-9]+|[0-9]+)|(?P<name>@?[A-Z_][A-Z0-9_]*)"
    rf"|(?P<register>\$[A-Z0-9]+)|(?P<string>{STRING})|(?P<other>##|<=|>=|<>|\S)",
    re.IGNORECASE | re.ASCII,
)
_AFTER_A_LABEL = (":", "EQU", "SET")
_BRACKETS = {"(": 1, ")": -1}


@dataclass(frozen=True)
class Macro:
    parameters: tuple[str, ...]
    body: tuple[Token, ...]

    @functools.cached_property
    def is_phrase(self) -> bool:
        """It holds no whole statement, so it can stand among operands."""
        return all(token.text != ";" for token in self.body)


@dataclass(slots=True)
class Statement:
    labels: tuple[Token, ...]
    operation: Token
    operands: tuple[Token, ...]  # with an END token
    expanded: bool  # it came from a macro


@dataclass
class Condition:
    """An IF whose ENDIF has not been met."""

    opening: Token
    is_reached: bool  # what stands round it is being assembled
    holds: bool = False  # for the arm in hand


def ended(tokens: Sequence[Token], last: Token) -> tuple[Token, ...]:
    return (*tokens, Token(END, "the end of the statement", last.line, last.column))


def split_at_commas(tokens: Sequence[Token]) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += _BRACKETS.get(token.text, 0)
        if token.text == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    return items


def bracketed_length(tokens: Sequence[Token], start: int = 0) -> int:
    """How many tokens a bracket that opens at `start` takes up, with its closing one. Without such a pair, 0."""
    if start >= len(tokens) or tokens[start].text != "(":
        return 0
    depth = 0
    for place in range(start, len(tokens)):
        depth += _BRACKETS.get(tokens[place].text, 0)
        if not depth:
            return place + 1 - start
    return 0


class Expander:
    """`holds` decides an IF from the symbols defined so far, so statements are handed over one at a time."""

    def __init__(self, macros: dict[str, Macro], holds: Callable[[Cursor], bool], diagnostics: Diagnostics) -> None:
        self.macros = macros
        self.holds = holds
        self.diagnostics = diagnostics
        self.conditions: list[Condition] = []
        self._pending: list[Token] = []  # in reverse, so that an expansion is pushed in front
        self._expansion_ends: list[int] = []  # for each macro being read, how many pending tokens follow it
        self._labels: list[Token] = []  # waiting for a statement
        self._expansions = 0
        self._tokens_left = MOST_TOKENS

    def statements(self, lines: Sequence[SourceLine], compiled: bool = False) -> Iterator[Statement]:
        """A compiler has made sure that its own lines fit, so only their expansions are counted."""
        self._pending = tokens_of(lines, _TOKEN, None if compiled else MOST_TOKENS)[::-1]
        if not compiled:
            self._tokens_left -= len(self._pending)
        while self._pending:
            line = self._pending[-1].line
            try:
                statement = self._statement()
            except (SourceError, RecursionError):
                with self.diagnostics.recovering(line):  # entering it for every statement would be slow
                    raise
            else:
                if statement:
                    yield statement

    def charge(self, tokens: int) -> None:
        """Count other work against the limit, so that a runaway macro that does it is stopped as soon."""
        self._tokens_left -= tokens

    @property
    def _skipping(self) -> bool:
        return bool(self.conditions) and not (self.conditions[-1].is_reached and self.conditions[-1].holds)

    def _depth(self) -> int:
        """How many macros deep the next token lies."""
        while self._expansion_ends and self._expansion_ends[-1] >= len(self._pending):
            self._expansion_ends.pop()
        return len(self._expansion_ends)

    def _read_until(self, terminator: str) -> tuple[list[Token], Token]:
        """The tokens before the terminator, and the last token that was read."""
        tokens: list[Token] = []
        while self._pending:
            token = self._pending.pop()
            if token.text == terminator:
                return tokens, token
            tokens.append(token)
        return tokens, tokens[-1]

    def _statement(self) -> Statement | None:
        """statement = {label} [definition | condition | macro operands | operation operands] ";" """
        depth = self._depth()
        tokens, last = self._read_until("##" if self._pending[-1].text == "DEFINE" else ";")
        if not tokens:
            return None
        closed = ended(tokens, last)
        cursor = Cursor(closed)
        earlier_labels = len(self._labels)
        if closed[1].text in _AFTER_A_LABEL:
            self._read_labels(cursor)
            if cursor.sees(END):
                return None
        skipping = self._skipping
        operation = cursor.advance() if skipping else cursor.expect_name("an instruction")
        operands = tokens[cursor.position :]
        if operation.text in ("IF", "ELSE", "ENDIF"):
            self._condition(operation, Cursor((*self._with_phrases(operands, depth), closed[-1])))
        elif skipping:
            pass
        elif operation.text == "DEFINE":
            if last.text != "##":
                raise operation.error("A DEFINE has no label, and its text must end with ##.")
            self._definition(cursor)
        elif operation.text in self.macros:
            body = self._expand(operation, operands, depth)
            self._expansion_ends.append(len(self._pending))
            self._pending += [Token("other", ";", last.line, last.column), *reversed(body)]
        else:
            # A label on a macro's call or an IF names a place, so it passes over an EQU or SET to the next statement.
            kept = earlier_labels if operation.text in ("EQU", "SET") else 0
            labels = tuple(self._labels[kept:])
            del self._labels[kept:]
            return Statement(labels, operation, (*self._with_phrases(operands, depth), closed[-1]), depth > 0)
        return None

    def _read_labels(self, cursor: Cursor) -> None:
        """label = name ":", though the colon may be left out before EQU or SET"""
        while cursor.sees("name") and cursor.peek(1).text in _AFTER_A_LABEL:
            label = cursor.advance()
            cursor.take(":")
            if not self._skipping:
                self._labels.append(label)

    def _condition(self, operation: Token, cursor: Cursor) -> None:
        """condition = "IF" expression | "ELSE" | "ENDIF" """
        if operation.text == "IF":
            condition = Condition(operation, is_reached=not self._skipping)
            self.conditions.append(condition)
            condition.holds = condition.is_reached and self.holds(cursor)
            return
        if not self.conditions:
            raise operation.error(f"This {operation.text} has no IF.")
        if operation.text == "ELSE":
            self.conditions[-1].holds = not self.conditions[-1].holds
        else:
            self.conditions.pop()
        cursor.expect(END, "';'")

    def _definition(self, cursor: Cursor) -> None:
        """definition = "DEFINE" name ["(" name {"," name} ")"] "=" text "##" """
        name = cursor.expect_name("the macro's name")
        parameters = []
        if cursor.take("("):
            parameters.append(cursor.expect_name().text)
            while cursor.take(","):
                parameters.append(cursor.expect_name().text)
            cursor.expect(")")
        cursor.expect("=")
        self.macros[name.text] = Macro(tuple(parameters), tuple(cursor.tokens[cursor.position : -1]))

    def _with_phrases(self, tokens: Sequence[Token], depth: int) -> list[Token]:
        """Operands, with each macro that is only a phrase written out."""
        result: list[Token] = []
        place = 0
        while place < len(tokens):
            token = tokens[place]
            place += 1
            macro = self.macros.get(token.text)
            if macro is None or not macro.is_phrase:
                result.append(token)
                continue
            length = bracketed_length(tokens, place) if macro.parameters else 0
            phrase = self._expand(token, tokens[place : place + length], depth)
            result += self._with_phrases(phrase, depth + 1)
            place += length
        return result

    def _expand(self, name: Token, operands: Sequence[Token], depth: int) -> list[Token]:
        """The macro's own tokens take the place of its call, so that faults and code are laid at that line."""
        macro = self.macros[name.text]
        if operands and bracketed_length(operands) == len(operands):
            operands = operands[1:-1]
        arguments = split_at_commas(operands) if operands else []
        if len(arguments) != len(macro.parameters):
            wanted = ", ".join(macro.parameters) or "no operands"
            raise name.error(f"{name.text} takes {wanted}, but is given {len(arguments)}.")
        given = dict(zip(macro.parameters, arguments, strict=True))
        self._expansions += 1
        self._tokens_left -= 1 + sum(len(given.get(token.text, ())) or 1 for token in macro.body)
        if depth >= MOST_NESTING or self._tokens_left < 0:
            raise self._give_up(name)
        tokens: list[Token] = []
        for token in macro.body:
            if token.text in given:
                tokens += given[token.text]
            else:
                text = f"{token.text}_{self._expansions}" if token.text[0] == "@" else token.text
                tokens.append(Token(token.kind, text, name.line, name.column))
        return tokens

    def _give_up(self, name: Token) -> SourceError:
        self._pending.clear()
        limits = f"{MOST_NESTING} deep or {MOST_TOKENS:,} tokens in all"
        return name.error(f"Expanding {name.text} passes the limit for macros, {limits}. Does it call itself for ever?")
