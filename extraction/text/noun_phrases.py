"""English noun phrases, by rule: runs of words between function words, verbs and punctuation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import regex

from extraction.document import Document, Span
from extraction.overlaps import clear_of


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_DETERMINERS = _words("a an the this these those its his her their our my your some any each every no another")
_BEFORE_VERBS = _words("will would can could may might must shall should not who which it he she they we i you")
FUNCTION_WORDS = _words(
    "about above across after against along also although am among and are around as at be because been before "
    "being below between both but by despite did do does down during either except for from had has have having "
    "here him how however if in including into is like me more most near neither never nor now of off often on once "
    "only onto or other out over per said says since so still such than that them then there though through to too "
    "toward towards under until up upon us very via was were what when where whether while whom whose why with "
    "within without yet"
).union(_DETERMINERS, _BEFORE_VERBS)
_IRREGULAR = _words(
    "became began bought brought built came fell found gave grew held kept led left lost made met paid ran rose saw "
    "sent sold took told went won wrote"
)
_TOKEN = regex.compile(r"[$€£]?\w+(?:[-&.'’](?!s\b)\w+|,\d{3})*%?|\n\s*\n|['’]s\b|\S")
LONGEST = 6  # words


def noun_phrases(text: str) -> Iterator[tuple[int, int]]:
    """Without their determiners."""
    tokens = list(_TOKEN.finditer(text))
    words = ["", *(token[0] for token in tokens), ""]
    is_part = [_is_part(*words[number : number + 3]) for number in range(len(tokens))]
    for is_phrase, run in groupby(range(len(tokens)), is_part.__getitem__):
        if is_phrase:
            numbers = list(run)[-LONGEST:]
            yield tokens[numbers[0]].start(), tokens[numbers[-1]].end()


def with_noun_phrases(document: Document, label: str, cut: Iterable[tuple[int, int]] | None = None) -> Document:
    """As suggestions, except where a person has had their say. Any other label's span is one too."""
    cut = noun_phrases(document.text) if cut is None else cut
    taken, rejected = document.spans + document.suggestions, {span.place for span in document.rejected}
    whole = {span[:2] for span in taken if span.label != label}
    found = [Span(start, end, label) for start, end in cut if (start, end, label) not in rejected]
    kept = {*(span[:2] for span in clear_of(taken, found)), *whole}
    return replace(document, suggestions=(*document.suggestions, *(Span(*own, label) for own in sorted(kept))))


def _is_content(word: str) -> bool:
    return (
        word[-1:].isalnum()
        and word[0] not in "'’"
        and (word.lower() not in FUNCTION_WORDS or word in ("US", "IT", "WHO"))
    )


def _is_part(before: str, word: str, after: str) -> bool:
    if not _is_content(word.removesuffix("%")):
        return False
    if not word.islower() or before.lower() in _DETERMINERS:
        return True
    has_object = after.lower() in _DETERMINERS or (_is_content(before) and word.endswith("s") and after[:1].isupper())
    is_past = (word.endswith("ed") and len(word) > 4) or word in _IRREGULAR
    is_infinitive = before.lower() == "to" and _is_content(after) and not word.endswith("s")
    return not (has_object or is_past or is_infinitive or word.endswith("ly") or before.lower() in _BEFORE_VERBS)
