"""Offsets that count something other than code points, and telling what a file's do count."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, islice

from extraction.errors import InputError, Unclear
from extraction.formats.records import OFFSET_UNITS

Pair = tuple[int, int]
Converter = Callable[[int], int]  # to code points; negative where that would cut a character

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_BEYOND_LATIN = re.compile("[\u0300-\U0010ffff]")
_JOINING = ("Mn", "Mc", "Me", "Cf")
_MOST_VOTES = 1_000
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\U00020000-\U0003ffff]")


def converter(text: str, unit: str) -> Converter:
    match unit:
        case "utf-16":
            halves = [found.start() + number + 1 for number, found in enumerate(_ASTRAL.finditer(text))]
            inside = set(halves)
            return lambda offset: -1 if offset in inside else offset - bisect_left(halves, offset)
        case "crlf-as-one":
            breaks = [found.start() - number for number, found in enumerate(re.finditer("\r\n", text))]
            return lambda offset: offset + bisect_left(breaks, offset)
        case "with-byte-order-mark":
            return lambda offset: offset - 1
        case "graphemes":
            import regex

            starts = [0, *accumulate(map(len, regex.findall(r"\X", text)))]
            return lambda offset: starts[offset] if 0 <= offset < len(starts) else -1
    return int


def units_differ(text: str) -> bool:
    """Whether it has a character that takes two UTF-16 units, or that can join another in one grapheme."""
    rare = () if text.isascii() else set(_BEYOND_LATIN.findall(text))
    return "\r\n" in text or any(
        own > "\uffff" or "\u1100" <= own <= "\u11ff" or unicodedata.category(own) in _JOINING for own in rare
    )


def to_utf16(text: str) -> Converter | None:
    """None where it would change nothing."""
    astral = [] if text.isascii() else [found.start() for found in _ASTRAL.finditer(text)]
    return (lambda offset: offset + bisect_left(astral, offset)) if astral else None


def by_quotes(text: str, quoted: Sequence[tuple[Sequence[Pair], str]], units: Sequence[str]) -> Converter:
    """For files that quote their spans: the first of the units under which the most quotes are right."""
    best: tuple[int, Converter] = -1, int
    for unit in units:
        convert = converter(text, unit)
        right = sum(is_quote(text, [(convert(a), convert(b)) for a, b in pieces], quote) for pieces, quote in quoted)
        if right > best[0]:
            best = right, convert
        if right == len(quoted):
            break
    return best[1]


def is_quote(text: str, pieces: Iterable[Pair], quote: str) -> bool:
    """Tools differ in what they make of white space."""
    return " ".join(text[start:end] for start, end in pieces).split() == quote.split()


class UnitGuesser:
    """For files that do not quote their spans. A unit is plausible if every span then starts and ends with a word."""

    def __init__(self, whole_file: Callable[[], Iterable[tuple[str, list[Pair]]]], given: str) -> None:
        """`whole_file` gives the text and offsets of each document where the units differ."""
        self._whole_file, self._given = whole_file, given

    def converted(self, text: str, pairs: list[Pair], stated: str = "") -> list[Pair]:
        if not pairs or not units_differ(text):
            return pairs
        if unit := self._given or stated:
            return _fitting(text, pairs, unit) or _refuse(text, unit)
        readings = _readings(text, pairs)
        if len(readings) == len(OFFSET_UNITS) and all(reading == pairs for reading in readings.values()):
            return pairs
        if not self._has_graphemes:
            readings.pop("graphemes", None)
        clean = {unit: reading for unit, reading in readings.items() if all(_is_clean(text, pair) for pair in reading)}
        usual = {unit: reading for unit, reading in (clean or readings).items() if unit == self._usual}
        for candidates in (readings, clean, {} if clean else _mixed(text, pairs), usual):
            if len(set(map(tuple, candidates.values()))) == 1:
                return next(iter(candidates.values()))
        if not readings:
            return pairs  # whose fault the caller names
        raise Unclear("offsets", _question(text, clean or readings))

    @cached_property
    def _votes(self) -> Counter[frozenset[str]]:
        """How often each set of units is plausible, among the documents where the unit matters."""
        votes: Counter[frozenset[str]] = Counter()
        for text, pairs in islice(self._whole_file(), _MOST_VOTES):
            if pairs:
                readings = _readings(text, pairs).items()
                votes[frozenset(unit for unit, own in readings if all(_is_clean(text, pair) for pair in own))] += 1
        return votes

    def _count(self, unit: str, but_not: str = "") -> int:
        return sum(count for units, count in self._votes.items() if unit in units and but_not not in units)

    @cached_property
    def _has_graphemes(self) -> bool:
        """That mode is rare, so it must explain the file better than the others do."""
        return self._count("graphemes") > max(self._count("code-points"), self._count("utf-16"))

    @cached_property
    def _usual(self) -> str:
        """The unit that the file's other documents show, if none of them speaks against it."""
        if self._has_graphemes:
            return "graphemes"
        shown = [a for a, b in (("code-points", "utf-16"), ("utf-16", "code-points")) if self._count(a, but_not=b)]
        return shown[0] if len(shown) == 1 else ""


def _readings(text: str, pairs: list[Pair]) -> dict[str, list[Pair]]:
    return {unit: reading for unit in OFFSET_UNITS if (reading := _fitting(text, pairs, unit))}


def _fitting(text: str, pairs: list[Pair], unit: str) -> list[Pair] | None:
    convert = converter(text, unit)
    reading = [(convert(start), convert(end)) for start, end in pairs]
    return reading if all(0 <= start < end <= len(text) for start, end in reading) else None


def _refuse(text: str, unit: str) -> list[Pair]:
    raise InputError(f"a span does not fit the text of {len(text):,} characters, where offsets count {unit}")


def _mixed(text: str, pairs: list[Pair]) -> dict[str, list[Pair]]:
    """doccano keeps imported spans in code points, beside drawn ones in UTF-16 units."""
    from_utf16 = converter(text, "utf-16")
    each = [{own for own in ((a, b), (from_utf16(a), from_utf16(b))) if _is_clean(text, own)} for a, b in pairs]
    return {"mixed": [own.pop() for own in each]} if all(len(own) == 1 for own in each) else {}


def _is_clean(text: str, pair: Pair) -> bool:
    start, end = pair
    if not 0 <= start < end <= len(text) or text[start].isspace() or text[end - 1].isspace():
        return False
    return not any(0 < edge < len(text) and _is_inside_a_word(text[edge - 1], text[edge]) for edge in pair)


def _is_inside_a_word(before: str, after: str) -> bool:
    if unicodedata.category(after) in _JOINING:
        return True
    is_letter = before.isalnum() or unicodedata.category(before) in ("Mn", "Mc")
    return is_letter and after.isalnum() and not _UNSPACED.search(before + after)


def _question(text: str, readings: dict[str, list[Pair]]) -> str:
    pairs = next(pairs for pairs in zip(*readings.values(), strict=True) if len(set(pairs)) > 1)
    versions = (f"{text[start:end][:40]!r} in {unit}" for unit, (start, end) in zip(readings, pairs, strict=True))
    return f"the text does not settle what its offsets count: a span is {' or '.join(versions)}; choose the offset unit"
