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
_SIGN = r"(?<![\w)%+-])[-+]|\bminus "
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
    return [own.value() for own in amounts if own.kind != "number" or _stands_alone(own, text, conventions)]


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
    symbols = [*conventions.symbols, *(["%"] if conventions.is_percent_first else [])]
    units = either([*conventions.symbols, *conventions.currencies, *conventions.percent])
    lead = rf"(?P<sign>{_SIGN})?(?:{EDGE}(?P<unit>{either(symbols)}|[a-z]{{3}}) ?(?P<inner>-)?)?\Z"
    tail = rf"(?: ?(?P<scale>{either(conventions.short_scales)}){EDGE})?"
    tail += rf"(?:(?:\.? de |\.? d'|-|\.\x20(?=[$€£])| ?)(?P<unit>{units}|[a-z]{{3}}){EDGE})?"
    return compiled(lead, conventions.is_spaced), compiled(tail, conventions.is_spaced)


def _with_unit(number: Number, original: str, text: str, conventions: Conventions, free: int) -> _Amount:
    """What lies before `free` belongs to the amount before."""
    leading, trailing = _affixes(conventions)
    lead, tail = before(leading, text, number.start, min(number.start - free, 10)), trailing.match(text, number.end)
    start, end, factor = number.start, number.end, Decimal(1)
    first, last = _meaning(lead, original, conventions), _meaning(tail, original, conventions)
    if tail and last and text[tail.end() : tail.end() + 1].isdigit() and tail.start("unit") > end:
        last = None  # in "5 $6" the symbol is the next number's
    if lead and (first or not lead["unit"]):
        start = lead.start()
        factor = Decimal(-1 if lead["inner"] or (lead["sign"] or "+") != "+" else 1)
    kind, unit = last or first or ("number", "")
    if tail and last:
        end = tail.end()
        factor /= 100 if tail["unit"] in _HUNDREDTHS else 1
    if tail and tail["scale"] and kind == "money" and number.scale == 1:
        scale, end = conventions.short_scales[tail["scale"]], max(end, tail.end("scale"))
        number = number._replace(readings=tuple(own * scale for own in number.readings), scale=scale)
    return _Amount(start, end, number, kind, unit, factor)


def _meaning(found: re.Match[str] | None, original: str, conventions: Conventions) -> tuple[str, str] | None:
    """The kind and currency that a unit gives."""
    if not found or not found["unit"]:
        return None
    name, written = spaced(found["unit"]), original[found.start("unit") : found.end("unit")]
    if written in conventions.codes or name in conventions.symbols:
        return "money", conventions.symbols.get(name, written)
    if "inner" in found.re.groupindex:  # no word comes first
        return ("percent", "") if name == "%" else None
    if name in conventions.percent:
        return "percent", ""
    return ("money", conventions.currencies[name]) if name in conventions.currencies else None


def _as_range(low: _Amount, high: _Amount, text: str) -> tuple[_Amount, _Amount]:
    """In "$2-3 million" each number lends the other what it lacks."""
    own, scale = low.number.readings[0], high.number.scale
    is_paired = "and" not in text[low.end : high.start] or text[max(low.start - 8, 0) : low.start].strip() == "between"
    if not is_paired or not own < high.number.readings[0] <= 10 * own * scale:
        return low, high
    if low.end == low.number.end and low.number.scale == 1 and own * scale < high.number.readings[0]:
        low = low._replace(number=low.number._replace(readings=tuple(own * scale for own in low.number.readings)))
    if low.kind == "number" and high.end > high.number.end:
        low = low._replace(kind=high.kind, unit=high.unit, factor=low.factor * abs(high.factor))
    elif high.kind == "number" and low.start < low.number.start:
        high = high._replace(kind=low.kind, unit=low.unit)
    return low, high


def _stands_alone(amount: _Amount, text: str, conventions: Conventions) -> bool:
    """Not the pronoun "one", nor part of a name or a code: B-52, 3M, 3rd, 007, 24/7."""
    start, end = amount.number.start, amount.end
    written = text[start:end]
    if written[0].isalpha():
        return written != "one" or len(text) < 6
    if ("/" in written and not re.search("[- ]", written)) or (written[0] == "0" and written[1:2].isdigit()):
        return False
    if conventions.is_spaced and (before(_CODE_BEFORE, text, start, 2) or text[end : end + 1].isalpha()):
        return False
    return not _CODE_AFTER.match(text, end, end + 8)
