"""The way in which one spelling could stand for another."""

import html
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import regex
from rapidfuzz.distance import OSA, LCSseq

from extraction.document import normalised
from extraction.linking.names import COMPANY_SUFFIXES, Likeness, Name, Words, likeness, listed
from extraction.linking.values.plain_dates import ORDINALS

MOST_CHARACTERS = 400
_SIGNS = regex.compile(r"[+#%\p{Sc}\p{So}--[®™©]]|(?<![\w-])-(?=\d)", regex.V1)  # "C" is not "C++"
_SHORTENED = regex.compile(r"\b(\p{L}++)\.")
_DIGITS = regex.compile(r"\d+")
_ORDINAL_ENDING = regex.compile(r"(?<=\d)(?:st|nd|rd)$")
_SURNAME_FIRST = regex.compile(r"((?:\p{Ll}++ )*+\p{Lu}[\w'’-]++), ((?:[ -]?\p{Lu}\p{Ll}++){1,2}\.?)")
_LEGAL_FORMS = COMPANY_SUFFIXES - listed("co cos company corp corporation")  # those are used loosely
_SHORT_FORMS = {"incorporated": "inc", "limited": "ltd"}
_MOST_GIVEN_NAMES = 4


class Kinship(IntEnum):
    SAME = 0  # but for spacing, punctuation, articles and "Corp."
    RESTYLED = auto()  # "Acme Corp" and "Acme Inc"
    RETITLED = auto()  # "Dr Voss" and "Voss"
    SMALL_WORDS = auto()  # "In Proc. of ICML" and "Proc. ICML"
    ABBREVIATED = auto()  # "Mach. Learning" and "Machine Learning"
    CLIPPED = auto()  # the same with no full stop: "Chris Voss" and "Christa Voss"
    INITIALS = auto()
    BARE_INITIALS = auto()  # with no full stop: "J Voss" and "John Voss", but also "T cell" and "tumour cell"
    TYPO = auto()
    LETTER = auto()  # one letter differs in a name so short that it may be no typo: "Ireland" and "Iceland"
    REORDERED = auto()
    ACRONYM = auto()
    SURNAME = auto()
    FIRST_WORDS = auto()
    PART = auto()  # any other choice of its words
    CROSSED = auto()  # "J. R. Voss" and "John Voss": each says something that the other does not
    CLASH = auto()  # a number, a title or a word stands where the other has another
    NONE = auto()


class Spelling(NamedTuple):
    name: Name
    signs: str
    shortened: Words  # the words that have a full stop
    numbers: Words  # in order, and then "Jr" or "III"
    legal_form: str  # "Acme Ltd" and "Acme Inc" are often sister firms

    @staticmethod
    def of(text: str) -> "Spelling":
        unread = str(crc32(normalised(text[MOST_CHARACTERS:]).encode()) or "")  # long texts may differ only at the end
        text = html.unescape(text[:MOST_CHARACTERS])
        inner = text.rstrip(" ,;:")
        shortened = tuple(_SHORTENED.findall(inner.casefold()))
        if len(shortened) == 1 and len(shortened[0]) > 1 and inner.endswith("."):  # that may only end a sentence
            shortened = ()
        name = Name.of(inner)
        if (parts := _SURNAME_FIRST.fullmatch(inner)) and not (name.is_company or name.numbers):
            name = Name.of(f"{parts[2]} {parts[1]}")
        generations = (word for word in name.numbers if word.isalpha() and (word != "v" or word == name.core[-1]))
        numbers = (*_DIGITS.findall(" ".join(map(_in_figures, name.core))), *sorted(generations))
        last = name.words[-1] if name.is_company else ""
        legal_form = _SHORT_FORMS.get(last, last) if last in _LEGAL_FORMS else ""
        return Spelling(name, "".join(_SIGNS.findall(text)) + unread, shortened, numbers, legal_form)


def kinship(a: Spelling, b: Spelling) -> tuple[Kinship, Likeness]:
    like = likeness(a.name, b.name)
    if like.titles_conflict or a.signs != b.signs or len({a.legal_form, b.legal_form} - {""}) > 1:
        return Kinship.CLASH, like
    if like.same_core and a.numbers == b.numbers:
        return _among_equals(a.name, b.name), like
    if like.acronym:
        return Kinship.ACRONYM, like
    if like.numbers_conflict or like.same_core:
        return Kinship.CLASH, like
    if like.reordered:
        return _reordered(a, b), like
    if (found := _word_for_word(a, b)) is not None:
        return found, like
    if like.initials_agree and (found := _by_initials(a, b)) is not None:
        return found, like
    if like.subset:
        return Kinship.SURNAME if like.surname else Kinship.FIRST_WORDS if like.first_words else Kinship.PART, like
    return Kinship.CLASH if like.shared and not like.initials_agree else Kinship.NONE, like


@lru_cache(maxsize=65_536)
def clash(a: str, b: str) -> bool:
    return kinship(Spelling.of(a), Spelling.of(b))[0] == Kinship.CLASH


@lru_cache(maxsize=65_536)
def _in_figures(word: str) -> str:
    """One form for "third" and "3rd"."""
    return f"{ORDINALS[word]}th" if word in ORDINALS else _ORDINAL_ENDING.sub("th", word)


def _among_equals(a: Name, b: Name) -> Kinship:
    if a.titles != b.titles:
        return Kinship.RETITLED
    short, long = sorted((a.words[-1], b.words[-1]), key=len)
    is_restyled = a.is_company and b.is_company and not (_shortens(short, long) and (short, long) != ("co", "corp"))
    return Kinship.RESTYLED if is_restyled else Kinship.SAME


def _reordered(a: Spelling, b: Spelling) -> Kinship:
    if a.numbers != b.numbers or max(map(len, a.name.core)) == 1:  # single characters, as in Chinese
        return Kinship.CLASH
    ours, theirs = (sorted(own.name.core, key=lambda word: len(word) > 1) for own in (a, b))
    return Kinship.INITIALS if ours == theirs else Kinship.REORDERED  # "Voss A. K." and "A. K. Voss"


@lru_cache(maxsize=65_536)
def _is_small(word: str) -> bool:
    return not Name.of(word).initials and len(word) > 1


def _word_for_word(a: Spelling, b: Spelling) -> Kinship | None:
    """If they have the same words in the same order, though some are shortened or mistyped."""
    ours, theirs = ([_in_figures(word) for word in own.name.core if not _is_small(word)] for own in (a, b))
    if len(ours) != len(theirs):  # an initial may stand for a small word
        ours, theirs = list(a.name.core), list(b.name.core)
    if len(ours) != len(theirs) or not ours:
        return None
    if ours == theirs:
        return Kinship.SMALL_WORDS if len(ours) > 1 else None
    changes, fuller = [], set()
    other_words = sum(len(word) > 1 for word in ours) - 1
    for x, y in zip(ours, theirs, strict=True):
        if x != y:
            short, long, own = (x, y, a) if len(x) < len(y) else (y, x, b)
            if (change := _change(short, long, short in own.shortened, other_words)) is None:
                return None
            changes.append(change)
            fuller.add(own is b)
    if a.numbers != b.numbers:
        return Kinship.CLASH
    if typos := [own for own in changes if own in (Kinship.TYPO, Kinship.LETTER)]:
        return max(typos) if len(typos) <= 1 + len(ours) // 8 else None
    if len(ours) == 1:
        return Kinship.CLIPPED if len(min(*ours, *theirs, key=len)) > 1 else None
    if min(changes) >= Kinship.INITIALS and ours[-1] == theirs[-1]:
        return max(changes) if len(fuller) == 1 else Kinship.CROSSED
    if changes.count(Kinship.ABBREVIATED) > 1 and ours[-1] != theirs[-1]:
        changes.pop()  # "Trans. Softw. Engin" has only lost its last full stop
    return Kinship.ABBREVIATED if Kinship.ABBREVIATED in changes and Kinship.CLIPPED not in changes else Kinship.CLIPPED


def _change(short: str, long: str, has_stop: bool, other_words: int) -> Kinship | None:
    if not (short + long).isalpha():
        return None
    if len(short) == 1 and short == long[0]:
        return Kinship.INITIALS if has_stop else Kinship.BARE_INITIALS
    if has_stop and _shortens(short, long):
        return Kinship.ABBREVIATED
    if len(long) > 4 and short[0] == long[0] and OSA.distance(short, long, score_cutoff=1) == 1:
        # A changed letter makes another word far more often than a lost or a swapped one does.
        is_changed = len(short) == len(long) and sorted(short) != sorted(long)
        return Kinship.TYPO if other_words >= (4 if is_changed else 1 if len(long) > 10 else 2) else Kinship.LETTER
    return Kinship.CLIPPED if _shortens(short, long) else None


def _shortens(short: str, long: str) -> bool:
    """As "Proc" or "Intl" does."""
    is_contracted = len(short) < 5 and short[-1] == long[-1] and LCSseq.similarity(short, long) == len(short)
    return short[0] == long[0] and (long.startswith(short) or is_contracted)


def _by_initials(a: Spelling, b: Spelling) -> Kinship | None:
    """For names whose given names agree, of which one has more."""
    fewer, more = sorted((a.name.core[:-1], b.name.core[:-1]), key=len)
    initials = {word for word in fewer + more if len(word) == 1 and word.islower()}
    if not initials or len(more) > _MOST_GIVEN_NAMES:
        return None
    if len(fewer[0]) > len(more[0]):
        return Kinship.CROSSED
    adds_words = not set(more) <= {*fewer, *initials}
    if not set(fewer) <= {*more, *initials} or (adds_words and more[0] in fewer):
        return None
    return Kinship.INITIALS if initials <= {*a.shortened, *b.shortened} else Kinship.BARE_INITIALS
