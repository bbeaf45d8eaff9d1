"""Numbers in digits and in English words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import prod
from typing import NamedTuple

from extraction.linking.values.spelling import EDGE, before, compiled, either, spaced

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL_NUMBERS = {word: number for number, word in enumerate(f"zero {_ONES} {_TEENS}".split())}
SMALL_NUMBERS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
_LARGE = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALES = _LARGE | {"hundred": 100, "dozen": 12, "mln": 10**6, "mn": 10**6, "bln": 10**9, "bn": 10**9, "trn": 10**12}

BELOW_100 = f"(?:{either(_TENS.split())}(?:~{either(_ONES.split())})?|{either(f'zero {_TEENS} {_ONES}'.split())})\\b"
_BELOW_1000 = rf"{BELOW_100}(?:~hundred(?: (?:and )?{BELOW_100}(?!~hundred))?)?"
_SCALE = either(_LARGE)
IN_WORDS = (
    rf"(?:(?:half )?a(?:~hundred(?: and {BELOW_100})?|~dozen|(?=~{_SCALE}))|{_BELOW_1000}(?:~dozen|~and~a~half)?)"
    rf"(?:~{_SCALE}(?: (?:and (?![a-z-]+ (?:hundred|{_SCALE})))?{_BELOW_1000})?){{0,4}}\b"
)
_FRACTION = r"(?:(?P<whole>\d{1,3})[-\x20])?(?P<over>[1-9]\d?)/(?P<under>[2348]|16|32|64)(?![\d/])"
_MINUS = re.compile(r"(?<!\w)-\Z")
_MOST_DIGITS = 24


class Number(NamedTuple):
    start: int
    end: int
    readings: tuple[Decimal, ...]  # none for digits such as 1.2.3
    scale: int = 1  # which the readings include
    is_doubtful: bool = False


@dataclass(frozen=True, eq=False)
class Numerals:
    """How a language writes numbers in digits."""

    decimal: str  # nothing, if the language is unknown
    group: str
    scales: Mapping[str, int]
    is_spaced: bool = True

    def numbers(self, text: str) -> Iterator[Number]:
        """Every run of digits in a folded text, with its scale."""
        for found in self._pattern.finditer(text):
            scale = prod(self.scales[spaced(name)] for name in found.group("scale", "times") if name)
            if found["over"]:
                over, under = int(found["over"]), int(found["under"])
                readings = [int(found["whole"] or 0) + Decimal(over) / under] if over < under else []
                is_doubtful = False
            else:
                readings, is_doubtful = self._read(found["digits"])
            yield Number(*found.span(), tuple(own * scale for own in readings), scale, is_doubtful)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        grouped = r"\d{1,3}(?:\x20\d{3}){1,7}(?!\d)|" if self.group == " " else ""
        digits = rf"(?:{grouped}(?<![\w.])\.\d+|\d+)(?:[.,']\d+)*"
        scale = either(self.scales) + EDGE
        scales = f"(?:(?:-| ?)(?P<scale>{scale})(?: ?(?P<times>{scale}))?)?"
        return compiled(rf"(?=[\d.])(?:{_FRACTION}|(?P<digits>{digits})){scales}", self.is_spaced)

    def _read(self, digits: str) -> tuple[list[Decimal], bool]:
        """Digits that only make sense in another language's way are read so, but are in doubt."""
        if len(digits) > _MOST_DIGITS:
            return [], False
        if digits.isdigit():
            return [Decimal(digits)], False
        if self.decimal and (own := _decimal(digits, self.decimal)) is not None:
            return [own], False
        readings = [*dict.fromkeys(own for mark in ".," if (own := _decimal(digits, mark)) is not None)]
        return readings, len(readings) > 1 or (bool(self.decimal) and len(re.findall(r"\D", digits)) == 1)


def _decimal(digits: str, mark: str) -> Decimal | None:
    whole, _, fraction = digits.partition(mark)
    if re.fullmatch(r"\d*|[1-9]\d{0,2}(\D)(?:(?:\d{3}\1)*|(?:\d\d\1)*)\d{3}", whole) and (fraction or "0").isdigit():
        return Decimal(re.sub(r"\D", "", whole) + "." + fraction)
    return None


def from_words(words: str) -> Decimal:
    """Of words that match `IN_WORDS`."""
    total, group, largest = Decimal(0), Decimal(0), 1
    for word in re.findall("[a-z]+", re.sub(r"\ba\W+half|half\W+a\b", "half", words)):
        if word in _LARGE:
            scale = _LARGE[word]
            total = (total + group) * scale if scale > largest else total + group * scale
            group, largest = Decimal(0), max(largest, scale)
        elif word in SCALES:
            group *= SCALES[word]
        elif word != "and":
            group += Decimal("0.5") if word == "half" else SMALL_NUMBERS.get(word, 1)
    return total + group


_ENGLISH = Numerals(".", ",", SCALES)


def numbers_in(text: str) -> Iterator[float]:
    """All that a folded English text has in digits, even inside a word or a date."""
    for start, end, readings, *_ in _ENGLISH.numbers(text):
        sign = -1 if before(_MINUS, text, start, 1) else 1
        yield from (sign * float(own) for own in readings or re.findall(r"\d+", text[start:end]))
