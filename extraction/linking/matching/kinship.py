"""The way in which one spelling could stand for another."""

import html
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import OSA, LCSseq

from extraction.linking.names import LONGEST, Likeness, Name, Words, likeness

MOST_CHARACTERS = 400
_SIGNS = regex.compile(r"[+#%\p{Sc}\p{So}--[®™©]]|(?<![\w-])-(?=\d)", regex.V1)  # "C" is not "C++"
_SHORTENED = regex.compile(r"\b(\p{L}++)\.")
_DIGITS = regex.compile(r"\d+")
_LONG_NAME = 4  # words, among which one typo leaves no doubt


class Kinship(IntEnum):
    SAME = 0  # but for spacing, punctuation, articles, titles and "Corp."
    RESTYLED = 1  # "Acme Corp" and "Acme Ltd"
    RETITLED = 2  # "Dr Voss" and "Voss"
    SMALL_WORDS = 3  # "In Proc. of ICML" and "Proc. ICML"
    ABBREVIATED = 4  # "Mach. Learning" and "Machine Learning"
    CLIPPED = 5  # the same with no full stop: "Chris Voss" and "Christa Voss"
    INITIALS = 6
    TYPO_IN_LONG = 7
    TYPO = 8
    REORDERED = 9
    ACRONYM = 10
    SURNAME = 11
    FIRST_WORDS = 12
    PART = 13  # any other choice of its words
    CROSSED = 14  # "J. R. Voss" and "John Voss": each says something that the other does not
    CLASH = 15  # a number, a title or a word stands where the other has another
    NONE = 16


class Spelling(NamedTuple):
    name: Name
    signs: str
    shortened: Words  # the words that have a full stop
    numbers: Words  # in order, and then "Jr" or "III"

    @staticmethod
    def of(text: str) -> "Spelling":
        text = html.unescape(text[:MOST_CHARACTERS])
        inner = text.rstrip(" ,;:")
        shortened = tuple(_SHORTENED.findall(inner.casefold()))
        if len(shortened) == 1 and inner.endswith("."):  # that may only end a sentence
            shortened = ()
        name = Name.of(inner)
        generations = (word for word in name.numbers if word.isalpha() and (word != "v" or word == name.core[-1]))
        numbers = (*_DIGITS.findall(" ".join(name.core)), *sorted(generations))
        return Spelling(name, "".join(_SIGNS.findall(text)), shortened, numbers)


def kinship(a: Spelling, b: Spelling) -> tuple[Kinship, Likeness]:
    like = likeness(a.name, b.name)
    if like.titles_conflict or a.signs != b.signs:
        return Kinship.CLASH, like
    if like.same_core and a.numbers == b.numbers:
        return _among_equals(a.name, b.name), like
    if like.acronym:
        return Kinship.ACRONYM, like
    if like.numbers_conflict or like.same_core:
        return Kinship.CLASH, like
    if like.reordered:
        return Kinship.REORDERED if a.numbers == b.numbers else Kinship.CLASH, like
    if (found := _word_for_word(a, b)) is not None:
        return found, like
    if like.initials_agree and (found := _by_initials(a.name, b.name)) is not None:
        return found, like
    if like.subset:
        return Kinship.SURNAME if like.surname else Kinship.FIRST_WORDS if like.first_words else Kinship.PART, like
    return Kinship.CLASH if like.shared and not like.initials_agree else Kinship.NONE, like


@lru_cache(maxsize=65_536)
def clash(a: str, b: str) -> bool:
    return kinship(Spelling.of(a), Spelling.of(b))[0] == Kinship.CLASH


def _among_equals(a: Name, b: Name) -> Kinship:
    if a.titles != b.titles:
        return Kinship.RETITLED
    short, long = sorted((a.words[-1], b.words[-1]), key=len)
    is_restyled = a.is_company and b.is_company and not (_shortens(short, long) and (short, long) != ("co", "corp"))
    return Kinship.RESTYLED if is_restyled else Kinship.SAME


@lru_cache(maxsize=65_536)
def _is_small(word: str) -> bool:
    return not Name.of(word).initials and len(word) > 1


def _word_for_word(a: Spelling, b: Spelling) -> Kinship | None:
    """If they have the same words in the same order, though some are shortened or mistyped."""
    ours, theirs = a.name.core, b.name.core
    if len(ours) != len(theirs):
        ours, theirs = (tuple(word for word in core if not _is_small(word)) for core in (ours, theirs))
    if len(ours) != len(theirs) or not ours:
        return None
    changes, longer = [], set()
    for x, y in zip(ours, theirs, strict=True):
        if x != y:
            short, long, own = (x, y, a) if len(x) < len(y) else (y, x, b)
            if (change := _change(short, long, short in own.shortened)) is None:
                return None
            changes.append(change)
            longer.add(own is a)
    if not changes:
        return Kinship.SMALL_WORDS
    if a.numbers != b.numbers:
        return Kinship.CLASH
    if Kinship.TYPO in changes:
        if changes.count(Kinship.TYPO) > 1 + len(ours) // 8:
            return None
        return Kinship.TYPO_IN_LONG if len(ours) - len(changes) >= _LONG_NAME - 1 else Kinship.TYPO
    if len(ours) == 1:
        return Kinship.CLIPPED if len(min(*ours, *theirs, key=len)) > 1 else None
    if set(changes) == {Kinship.INITIALS} and ours[-1] == theirs[-1]:
        return Kinship.INITIALS if len(longer) == 1 else Kinship.CROSSED
    is_plain = Kinship.CLIPPED not in changes and Kinship.ABBREVIATED in changes
    return Kinship.ABBREVIATED if is_plain else Kinship.CLIPPED


def _change(short: str, long: str, has_stop: bool) -> Kinship | None:
    if short[0] != long[0] or not (short + long).isalpha():
        return None
    if len(short) == 1:
        return Kinship.INITIALS
    if has_stop and _shortens(short, long):
        return Kinship.ABBREVIATED
    if len(long) > 4 and OSA.distance(short, long, score_cutoff=1) == 1:
        return Kinship.TYPO
    return Kinship.CLIPPED if _shortens(short, long) else None


def _shortens(short: str, long: str) -> bool:
    """As "Proc" or "Intl" does."""
    is_contracted = len(short) < 5 and short[-1] == long[-1] and LCSseq.similarity(short, long) == len(short)
    return long.startswith(short) or is_contracted


def _by_initials(a: Name, b: Name) -> Kinship | None:
    """For names whose given names agree, of which one has more."""
    fewer, more = sorted((a.core[:LONGEST], b.core[:LONGEST]), key=len)
    if not any(len(word) == 1 and word.islower() for word in fewer + more):
        return None
    if len(fewer[0]) > len(more[0]):
        return Kinship.CROSSED
    return Kinship.INITIALS if len(fewer[0]) in (1, len(more[0])) else Kinship.CLIPPED
