"""Names taken apart, and the ways in which two of them can be alike."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from extraction.document import normalised

Words = tuple[str, ...]


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


MALE_TITLES = listed("mr mister sir lord king prince duke count baron uncle master father herr monsieur senor signor")
FEMALE_TITLES = listed(
    "mrs ms miss madam madame mme mlle lady dame queen princess duchess countess aunt frau senora signora"
)
TITLES = (MALE_TITLES | FEMALE_TITLES) | listed(
    "dr doctor prof professor rev reverend president senator sen gov governor judge captain capt colonel col gen "
    "lieutenant lt sergeant sgt admiral pope bishop emperor chairman"
)
COMPANY_SUFFIXES = listed(
    "inc incorporated corp corporation co cos company ltd limited plc llc llp lp gmbh ag kg sa nv bv spa ab oy pty"
)
_ARTICLES = listed("the der das le les los las")
_JOINERS = listed("of and for the in on at de du des la le del da di der und fur et y")
_GENERATIONS = listed("jr sr ii iii iv v vi vii viii ix xi xii xiii xiv xv xvi")
LONGEST = 24  # words that are compared, as a span can be as long as its document

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}]|[\w--[_\p{Han}\p{Hiragana}]]+", regex.V1)
_UNSOUNDED = regex.compile(r"[\u0300-\u036f]|(?<=\w) ?['’]s$|['’ʻʼʾʿ]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_INITIALS_LAST = regex.compile(r"([^,]++),((?:\s*+\p{Lu}\p{Ll}++)?(?:[\s-]*+\p{Lu}\b\.?)++)")
_DOTTED_SUFFIX = regex.compile(r"(?<=[^,] )(?:S\.A|N\.V|B\.V|A\.G|L\.P|S\.p\.A)\.?$")


@dataclass(frozen=True, slots=True)
class Name:
    words: Words  # folded, without accents or punctuation, and with the surname last
    core: Words  # without titles, articles and company suffixes
    initials: str  # of the core, but for words such as "of"
    titles: frozenset[str]
    numbers: frozenset[str]  # with "Jr" and "III"
    is_company: bool
    is_capitals: bool

    @staticmethod
    @lru_cache(maxsize=16_384)
    def of(text: str) -> "Name":
        text = _DOTTED_SUFFIX.sub(lambda suffix: suffix[0].replace(".", ""), text.strip())
        if inverted := _INITIALS_LAST.fullmatch(text):
            text = f"{inverted[2]} {inverted[1]}"
        plain = _UNSOUNDED.sub("", unicodedata.normalize("NFD", normalised(text))).translate(_STROKED)
        words = tuple(_WORD.findall(unicodedata.normalize("NFC", plain)))
        first, end = 0, len(words)
        while end > 1 and (words[end - 1] in COMPANY_SUFFIXES or (end < len(words) and words[end - 1] == "and")):
            end -= 1
        is_company = end < len(words)
        while first < end - 1 and (words[first] in _ARTICLES or (words[first] in TITLES and not is_company)):
            first += 1
        core = words[first:end]
        numbers = [word for word in core if word.isdigit()] + [word for word in core[1:] if word in _GENERATIONS]
        titles = TITLES.intersection(words[:first])
        return Name(words, core, _initials(core), titles, frozenset(numbers), is_company, text.isupper())


class Likeness(NamedTuple):
    same_core: bool = False  # however it is spaced
    reordered: bool = False  # the same words in another order
    acronym: bool = False
    initials_agree: bool = False  # "J. R. Smith" and "John Smith"
    surname: bool = False  # one is the other's last words
    first_words: bool = False
    subset: bool = False  # all the words of one are in the other, which has more
    shared: float = 0.0  # the share of their words that both have
    spelling: float = 0.0  # the same for their letters, in order
    numbers_conflict: bool = False
    given_names_conflict: bool = False  # "John Smith" and "Mary Smith"
    titles_conflict: bool = False  # "Mr Smith" and "Mrs Smith"


def likeness(a: Name, b: Name) -> Likeness:
    """The same whichever comes first."""
    short, long = sorted((a.core[:LONGEST], b.core[:LONGEST]), key=lambda core: (len(core), core))
    if not short:
        return Likeness()
    same_core, is_shorter = "".join(a.core) == "".join(b.core), len(short) < len(long)
    have_given_names = len(short) > 1 and short[-1] == long[-1] and not same_core
    initials_agree = have_given_names and _given_names_agree(short[:-1], long[:-1])
    subset = set(short) < set(long)
    return Likeness(
        same_core=same_core,
        reordered=not same_core and sorted(short) == sorted(long),
        acronym=not same_core and (_stands_for(a, b) or _stands_for(b, a)),
        initials_agree=initials_agree,
        surname=is_shorter and long[-len(short) :] == short,
        first_words=is_shorter and long[: len(short)] == short,
        subset=subset,
        shared=len(set(short) & set(long)) / len({*short, *long}),
        spelling=Indel.normalized_similarity(" ".join(short), " ".join(long)),
        numbers_conflict=bool(a.numbers - b.numbers and b.numbers - a.numbers),
        given_names_conflict=have_given_names and not initials_agree and not subset,
        titles_conflict=any(x.titles & MALE_TITLES and y.titles & FEMALE_TITLES for x, y in ((a, b), (b, a))),
    )


def acronyms(name: Name) -> set[str]:
    """The letters that could stand for it."""
    whole = name.words[name.words[0] in _ARTICLES :] if name.words else ()
    forms = name.initials, _initials(whole), "".join(word[0] for word in name.core)
    return {letters for letters in forms if len(letters) > 1}


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words if word not in _JOINERS)


def _stands_for(short: Name, long: Name) -> bool:
    return short.is_capitals and "".join(short.core) in acronyms(long)


def _given_names_agree(fewer: Words, more: Words) -> bool:
    """The first ones match, and so do the others in order, though some may be missing."""

    def match(a: str, b: str) -> bool:
        short, long = sorted((a, b), key=len)
        return short == long or (short.isalpha() and long.startswith(short))

    rest = iter(more[1:])
    return match(fewer[0], more[0]) and all(any(match(word, other) for other in rest) for word in fewer[1:])
