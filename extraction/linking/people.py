"""Finds each person in a list of people, such as a citation's authors."""

from collections.abc import Iterator

import regex

Place = tuple[int, int]

_BETWEEN = regex.compile(
    r"(?P<comma>,)|[;&、，；()\[\]]|^\s*+(?:[Ii]n\b:?|[Bb]y\b)(?=\s)|(?<![\w'’-])(?:"
    r"(?i:and|und|et\.? al(?:ii)?|others|edited by|editors?|eds|hrsg)|with|et|ed|Ed(?=\.|\))|[yи](?= \p{Lu})"
    r")(?![\w'’-])"
)
_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’-]*+")
_INITIALS = regex.compile(r"\p{Lu}{1,3}+(?:-\p{L})?|-?\p{Lu}-?")
_GENERATION = regex.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_PARTICLES = frozenset({"van", "von", "der", "den", "de", "del", "della", "di", "da", "du", "la", "le", "ter", "dos"})


def people_in(text: str) -> list[Place]:
    """The offsets of each, without "and", "et al." or "editors"."""
    runs = [run for run in _runs(text) if run]
    are_surnames = _are_surnames(text, runs)
    return [_trimmed(text, *place) for run in runs for place in (run if are_surnames else _people(text, run))]


def _runs(text: str) -> Iterator[list[Place]]:
    """The pieces that only commas part. No name reaches from one run into the next."""
    run: list[Place] = []
    start = 0
    for between in _BETWEEN.finditer(text):
        if letter := _LETTER.search(text, start, between.start()):
            run.append((letter.start(), between.start()))
        start = between.end()
        if not between["comma"]:
            yield run
            run = []
    if letter := _LETTER.search(text, start):
        run.append((letter.start(), len(text)))
    yield run


def _are_surnames(text: str, runs: list[list[Place]]) -> bool:
    """As in "Voss, Berg and Okafor": single words, of which the last has none to pair with."""
    pieces = (_WORD.findall(text, *place) for run in runs for place in run)
    are_single = all(len(words) == 1 and not _is_shortened(words[0]) for words in pieces)
    return are_single and any(len(run) % 2 for run in runs[-1:])


def _is_shortened(word: str) -> bool:
    return bool(_INITIALS.fullmatch(word) or _GENERATION.fullmatch(word))


def _people(text: str, run: list[Place]) -> list[Place]:
    people: list[Place] = []
    surname: list[str] = []  # the last piece, while it may still get its given names
    for start, end in run:
        words = _WORD.findall(text, start, end)
        is_generation = _GENERATION.fullmatch(text[start:end].strip())
        if people and (is_generation or _completes(surname, words, is_pair=len(run) == 2)):
            people[-1] = people[-1][0], end
            surname = surname if is_generation else []
        else:
            people.append((start, end))
            surname = words
    return people


def _completes(surname: list[str], given: list[str], is_pair: bool) -> bool:
    """Whether the two are one name, written surname first."""
    surname, given = ([word for word in words if word.lower() not in _PARTICLES] or words for words in (surname, given))
    if not surname:
        return False
    are_initials = [bool(_INITIALS.fullmatch(word)) for word in given if not _GENERATION.fullmatch(word)]
    if all(are_initials):
        return True
    has_initials = len(surname[0]) == 1 or any(map(_INITIALS.fullmatch, surname[1:]))
    if are_initials[0] or has_initials or not surname[0][0].isupper():
        return False
    return len(surname) == 1 or (is_pair and sum(not own for own in are_initials) == 1)


def _trimmed(text: str, start: int, end: int) -> Place:
    """A full stop stays only after an initial."""
    name = text[start:end].rstrip(" \t\r\n.:")
    end = start + len(name)
    return start, end + (_is_shortened(_WORD.findall(name)[-1]) and text.startswith(".", end))
