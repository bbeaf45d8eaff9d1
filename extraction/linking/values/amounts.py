"""Numbers with their signs and units: money, percentages, or nothing more."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from extraction.linking.values.conventions import Conventions
from extraction.linking.values.numbers import IN_WORDS, SCALES, SMALL_NUMBERS, Number, from_words
from extraction.linking.values.spelling import EDGE, before, compiled, either, spaced
from extraction.linking.values.value import Value, plain

_HUNDREDTHS = ("cent", "cents", "ct", "cts", "pence")
_IN_WORDS = compiled(rf"\b(?={either({word[:2] for word in SMALL_NUMBERS} | {'a ', 'a-', 'half'})}){IN_WORDS}")
_SIGN = compiled(r"(?:(?<![\w)%+-])[-+]|\bminus )\Z")
_BETWEEN = compiled(r"\bbetween \Z")
_WIDEST_RANGE = 10  # times its lower end
_RANGE = compiled("-| (?:-|to|or|and) ")
_CODE_BEFORE = re.compile(r"(?:[^\W\d]-?|\d[/:]|_)\Z")
_CODE_AFTER = re.compile(r"[/:]\d|(?:st|nd|rd|th|s)\b|[a-z]*[\d_]")


class _Amount(NamedTuple):
    start: int
    end: int
    number: Number
    kind: str = "number"
    unit: str = ""
    factor: Decimal = Decimal(1)

    def value(self) -> Value:
        readings = tuple(plain(own * self.factor) for own in self.number.readings)
        is_ambiguous = self.number.is_doubtful or (self.kind == "money" and not self.unit)
        several = readings if len(readings) > 1 else ()
        return Value(self.start, self.end, self.kind, readings[0], self.unit, several, is_ambiguous)


def amounts_in(original: str, text: str, conventions: Conventions) -> list[Value]:
    """`text` is the original, folded. Amounts may overlap, as "$" may belong to either neighbour."""
    numbers = [own for own in conventions.numerals.numbers(text) if own.readings]
    if conventions.is_english:
        numbers = sorted([*numbers, *_in_words(text)])
    elif not conventions.is_spaced:
        numbers = _summed(numbers)
    amounts: list[_Amount] = []
    for number in numbers:
        amount = _with_unit(number, original, text, conventions, amounts[-1].end if amounts else 0)
        if amounts and _RANGE.fullmatch(text, amounts[-1].end, amount.start):
            amounts[-1], amount = _as_range(amounts[-1], amount, text)
        amounts.append(amount)
    return [own.value() for own in amounts if _stands_alone(own, text, conventions)]


def _in_words(text: str) -> Iterator[Number]:
    for found in _IN_WORDS.finditer(text):
        yield Number(*found.span(), (from_words(found[0]),), SCALES.get(found[0].split()[-1], 1))


def _summed(numbers: Iterable[Number]) -> list[Number]:
    """Chinese writes 35,000 as 3万5000."""
    sums: list[Number] = []
    for number in numbers:
        if sums and sums[-1].end == number.start and number.readings[0] < sums[-1].scale:
            last = sums.pop()
            number = number._replace(start=last.start, readings=(last.readings[0] + number.readings[0],))
        sums.append(number)
    return sums


@lru_cache(maxsize=32)
def _affixes(conventions: Conventions) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Any three letters may be a currency's code."""
    symbols = either([*conventions.symbols, *(["%"] if conventions.is_percent_first else [])])
    units = either([*conventions.symbols, *conventions.currencies, *conventions.percent])
    lead = rf"(?P<unit>{symbols}|[a-z]{{3}}) ?-?\Z"
    tail = rf"(?: ?(?P<scale>{either(conventions.short_scales)}){EDGE})?"
    tail += rf"(?:(?:(?:(?<=\D)\.)? ?(?:de |d')?|-)(?P<unit>{units}|[a-z]{{3}}){EDGE})?"
    return compiled(EDGE + lead, conventions.is_spaced), compiled(tail, conventions.is_spaced)


def _with_unit(number: Number, original: str, text: str, conventions: Conventions, free: int) -> _Amount:
    """What lies before `free` belongs to the amount before."""
    leading, trailing = _affixes(conventions)
    start, end, factor, meaning = number.start, number.end, Decimal(1), None
    lead, tail = before(leading, text, start, min(start - free, 7)), trailing.match(text, end)
    if lead and (meaning := _symbol(lead, original, conventions)):
        start, factor = lead.start(), Decimal(-1 if lead[0].endswith("-") else 1)
    if sign := before(_SIGN, text, start, min(start - free, 6)):
        start, factor = sign.start(), Decimal(1 if sign[0] == "+" else -1)
    if tail and tail["unit"]:
        name = spaced(tail["unit"])
        is_next_ones = text[tail.end() : tail.end() + 1].isdigit() and tail.start("unit") > end  # as in "5 $6"
        if not is_next_ones and (own := _symbol(tail, original, conventions) or _name(name, conventions)):
            # "$5 Canadian dollars" are not American, but "C$5 dollars" stay Canadian.
            meaning = meaning if meaning and " " not in name and name.upper() != own[1] else own
            end, factor = tail.end(), factor / (100 if name in _HUNDREDTHS else 1)
    kind, unit = meaning or ("number", "")
    if tail and tail["scale"] and kind == "money" and number.scale == 1:
        scale, end = conventions.short_scales[tail["scale"]], max(end, tail.end("scale"))
        number = number._replace(readings=tuple(own * scale for own in number.readings), scale=scale)
    return _Amount(start, end, number, kind, unit, factor)


def _symbol(found: re.Match[str], original: str, conventions: Conventions) -> tuple[str, str] | None:
    """The kind and currency that a symbol or a code gives."""
    if (code := original[found.start("unit") : found.end("unit")]) in conventions.codes:
        return "money", code
    if currency := conventions.symbols.get(found["unit"]):
        return "money", currency
    return ("percent", "") if found["unit"] == "%" else None


def _name(name: str, conventions: Conventions) -> tuple[str, str] | None:
    if name in conventions.percent:
        return "percent", ""
    return ("money", conventions.currencies[name]) if name in conventions.currencies else None


def _as_range(low: _Amount, high: _Amount, text: str) -> tuple[_Amount, _Amount]:
    """In "$2-3 million" each number lends the other what it lacks."""
    is_bare = low.end == low.number.end and low.number.scale == 1
    readings = tuple(own * (high.number.scale if is_bare else 1) for own in low.number.readings)
    is_paired = "and" not in text[low.end : high.start] or before(_BETWEEN, text, low.start)
    if not is_paired or not readings[0] < high.number.readings[0] <= _WIDEST_RANGE * readings[0]:
        return low, high
    low = low._replace(number=low.number._replace(readings=readings))
    if low.kind == "number" and high.end > high.number.end:
        low = low._replace(kind=high.kind, unit=high.unit, factor=low.factor * abs(high.factor))
    elif high.kind == "number" and low.start < low.number.start:
        high = high._replace(kind=low.kind, unit=low.unit)
    return low, high


def _stands_alone(amount: _Amount, text: str, conventions: Conventions) -> bool:
    """Not the pronoun "one", nor part of a name or a code: B-52, 3M, 3rd, 007, 24/7."""
    start, end = amount.number.start, amount.end
    written = text[start:end]
    if amount.kind != "number":
        return not before(_CODE_BEFORE, text, start, 2) or text[start - 1] not in "/:"
    if written[0].isalpha():
        return written != "one" or len(text) < 6
    if ("/" in written and not re.search("[- ]", written)) or (written[0] == "0" and written[1:2].isdigit()):
        return False
    if conventions.is_spaced and (before(_CODE_BEFORE, text, start, 2) or text[end : end + 1].isalpha()):
        return False
    return not _CODE_AFTER.match(text, end, end + 8)
