"""Parses keywords, and patterns such as `<ORG> (bought|acquired) * <ORG>`."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from extraction.document import check_characters, normalised
from extraction.errors import InputError
from extraction.text.tokens import LOWER, Batch

LONGEST, DEEPEST, MOST_SLOTS, MOST_GAPS = 500, 8, 12, 12  # characters; brackets
USUAL_GAP, WIDEST_GAP = 10, 50  # tokens
NOUN_PHRASE, ANY_WORD, NUMBER = BUILT_IN = "NP", "WORD", "NUMBER"

_PIECE = re.compile(r'["“”][^"“”]*["“”]?|<[^<>]*>?|\*\d*|\)\??|\{[^{}:]*:?|[(|>}]|[^\s"“”<>*()|{}]+')


class Word(NamedTuple):
    key: int  # of its lower case


class Gap(NamedTuple):
    most: int


class Slot(NamedTuple):
    name: str
    fillers: frozenset[str]  # labels, and any of BUILT_IN


class Choice(NamedTuple):
    options: tuple["Pattern", ...]


class Field(NamedTuple):
    """A part of a pattern whose words get a label, as in `{price: $ <NUMBER>}` or `{buyer=ORG: <NP>}`."""

    name: str
    label: str
    role: str
    pattern: "Pattern"


class Edge(NamedTuple):
    """Of a line."""

    is_end: bool


Element = Word | Gap | Slot | Choice | Field | Edge
Pattern = tuple[Element, ...]


class Query(NamedTuple):
    patterns: tuple[Pattern, ...]  # a document must match each; there are several only for keywords
    is_pattern: bool

    @property
    def slots(self) -> list[Slot | Field]:
        return [own for own in self.patterns[0] if isinstance(own, Slot | Field)]

    @property
    def fields(self) -> list[Field]:
        return [own for own in self.slots if isinstance(own, Field)]


class Malformed(InputError):
    def __init__(self, problem: str, start: int, end: int) -> None:
        super().__init__(f"At character {start + 1}: {problem}")
        self.problem, self.start, self.end = problem, start, end


def parse(text: str, labels: Mapping[str, str]) -> Query:
    """`labels` has each label by its name. Without a bracket, gap or slot, the words may come in any order."""
    if len(check_characters(text)) > LONGEST:
        raise InputError(f"A search can have {LONGEST} characters at most.")
    pieces = list(_PIECE.finditer(text))
    known = {own.lower(): own for own in BUILT_IN} | {normalised(name): own for name, own in labels.items()}
    parser = _Parser(text, iter(pieces), known, [*labels, *BUILT_IN])
    if len(gaps := [piece for piece in pieces if piece[0][0] == "*"]) > MOST_GAPS:
        raise Malformed(f"A pattern can have {MOST_GAPS} gaps at most.", *gaps[MOST_GAPS].span())
    if any(piece[0][0] in "<>*()|{}" for piece in pieces):
        pattern, _ = parser.sequence(depth=0)
        if _can_be_empty(pattern):
            raise Malformed("Something must be required.", 0, len(text))
        flat = unfielded(pattern)
        is_open = isinstance(next(own for own in flat if not isinstance(own, Edge)), Gap)
        if is_open or isinstance(flat[-1], Gap):
            raise Malformed("A gap needs something on both sides.", *gaps[0 if is_open else -1].span())
        return Query((pattern,), True)
    if not (keywords := tuple(dict.fromkeys(filter(None, map(parser.words, pieces))))):
        raise InputError("Type a word to search for.")
    return Query(keywords, False)


def unfielded(pattern: Pattern) -> list[Element]:
    """With each field's elements in its place."""
    return [own for element in pattern for own in (element.pattern if isinstance(element, Field) else [element])]


def literal(text: str) -> Pattern:
    """Initials such as U.S. are one token only in capitals, and ß becomes SS, so the capitals count too."""
    typed, upper = (tuple(map(Word, Batch.of([own]).attributes[:, LOWER].tolist())) for own in (text, text.upper()))
    return typed if typed == upper else (Choice((typed, upper)),)


def respelled(text: str, name_of: Callable[[str], str], role_of: Callable[[str], str] = str) -> str:
    """With other names in its slots and fields."""

    def piece(found: re.Match[str]) -> str:
        if found[0][0] == "{":
            role, label = _role_and_label(found[0])
            return f"{{{role_of(role) + '=' if role else ''}{name_of(label)}:"
        return f"<{'|'.join(map(name_of, found[0][1:-1].split('|')))}>" if found[0][0] == "<" else found[0]

    return _PIECE.sub(piece, text)


def _role_and_label(opening: str) -> tuple[str, str]:
    role, _, label = opening[1:-1].rpartition("=")
    return role.strip(), label.strip()


class _Parser(NamedTuple):
    text: str
    pieces: Iterator[re.Match[str]]
    fillers: Mapping[str, str]  # by normalised name
    names: list[str]

    def sequence(self, depth: int, *, in_field: bool = False) -> tuple[Pattern, re.Match[str] | None]:
        """With the bar or bracket that ends it."""
        elements: list[Element] = []
        for piece in self.pieces:
            match piece[0][0]:
                case "|" | ")" if depth:
                    return tuple(elements), piece
                case "|":
                    raise Malformed("Alternatives go in brackets, as in (bought|acquired).", *piece.span())
                case "}" if in_field:
                    return tuple(elements), piece
                case "{" if depth or in_field:
                    raise Malformed("A field cannot be in brackets, or in another field.", *piece.span())
                case "{":
                    self._check_room(piece, elements)
                    elements.append(self._field(piece))
                case "<" if piece[0] in ("<^>", "<$>"):
                    elements.append(Edge(piece[0] == "<$>"))
                case ")" | ">" | "}":
                    raise Malformed("This closes nothing. To search for the sign, put it in quotes.", *piece.span())
                case "(":
                    elements.append(self._choice(piece, depth + 1))
                case "*":
                    elements.append(self._gap(piece))
                case "<":
                    self._check_room(piece, elements)
                    slot = self._slot(piece, depth)
                    if NOUN_PHRASE in slot.fillers and elements:  # a phrase's article is no part of its value
                        elements.append(Choice((*map(literal, ("the", "a", "an")), ())))
                    elements.append(slot)
                case _:
                    elements += self.words(piece)
        return tuple(elements), None

    def words(self, piece: re.Match[str]) -> Pattern:
        if piece[0][0] not in '"“”':
            return literal(piece[0])
        if len(piece[0]) < 2 or piece[0][-1] not in '"“”':
            raise Malformed("This quote is never closed.", *piece.span())
        return tuple(element for word in piece[0][1:-1].split() for element in literal(word))

    def _choice(self, opening: re.Match[str], depth: int) -> Choice:
        if depth > DEEPEST:
            raise Malformed(f"Brackets can be {DEEPEST} deep at most.", *opening.span())
        options: list[Pattern] = []
        while True:
            option, ending = self.sequence(depth)
            if not ending:
                raise Malformed("This bracket is never closed.", *opening.span())
            if not option:
                raise Malformed("An alternative is empty. For an optional word, write (word)?", *ending.span())
            options.append(option)
            if ending[0] != "|":
                return Choice((*options, ()) if ending[0] == ")?" else tuple(options))

    def _field(self, opening: re.Match[str]) -> Field:
        role, name = _role_and_label(opening[0])
        if not opening[0].endswith(":") or self.fillers.get(normalised(name), NUMBER) in BUILT_IN:
            raise Malformed("A field starts with a label and a colon, as in {price: <NUMBER>}.", *opening.span())
        pattern, ending = self.sequence(0, in_field=True)
        if not ending or _can_be_empty(pattern):
            raise Malformed(
                "A field must require a word." if ending else "This field is never closed.", *opening.span()
            )
        return Field(role or name, self.fillers[normalised(name)], role, pattern)

    def _check_room(self, piece: re.Match[str], before: list[Element]) -> None:
        if sum(isinstance(own, Slot | Field) for own in before) == MOST_SLOTS:
            raise Malformed(f"A pattern can have {MOST_SLOTS} slots at most.", *piece.span())

    def _gap(self, piece: re.Match[str]) -> Gap:
        if self.text[: piece.start()][-1:].isalnum():
            raise Malformed("* is a gap between words. For several endings, write (buy|buys).", *piece.span())
        if not 0 < (most := int(piece[0][1:] or USUAL_GAP)) <= WIDEST_GAP:
            raise Malformed(f"A gap is of 1 to {WIDEST_GAP} words.", *piece.span())
        return Gap(most)

    def _slot(self, piece: re.Match[str], depth: int) -> Slot:
        names = [own.strip() for own in piece[0][1:-1].split("|")]
        if not piece[0].endswith(">"):
            raise Malformed("This slot is never closed.", *piece.span())
        if depth and ")" in self.text[piece.end() :]:  # else the bracket is the mistake
            raise Malformed("A slot cannot be in brackets. For several labels, write <ORG|PER>.", *piece.span())
        if not all(normalised(name) in self.fillers for name in names):
            raise Malformed(f"A slot takes one of {', '.join(self.names)}.", *piece.span())
        return Slot("|".join(names), frozenset(self.fillers[normalised(name)] for name in names))


def _can_be_empty(pattern: Pattern) -> bool:
    return all(
        isinstance(own, Gap | Edge) or (isinstance(own, Choice) and any(map(_can_be_empty, own.options)))
        for own in pattern
    )
