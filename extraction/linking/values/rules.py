"""Rules: a pattern, and a function that reads what it has matched."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from extraction.linking.values.context import Context, Readings
from extraction.linking.values.spelling import EDGE, compiled, either, spaced

Reader = Callable[[re.Match[str], Context], str | Readings | None]

_REACH = 56  # of a pattern, on either side of its keyword


class Part(Enum):
    """What an expression can join up with its neighbours as."""

    WHOLE = auto()
    WEEKDAY = auto()
    YEARLESS = auto()
    CLOCK = auto()
    TIME_OF_DAY = auto()  # which is nothing without a day
    SET = auto()


class Rule(NamedTuple):
    pattern: str
    read: Reader
    keywords: Iterable[str] = ()  # every match holds one, so the rest of the text need not be searched
    part: Part = Part.WHOLE


class Grammar:
    """Of two rules that match the same words, the earlier comes first."""

    def __init__(self, rules: Iterable[Rule], is_spaced: bool = True) -> None:
        self._by_keyword = defaultdict[str, list[tuple[re.Pattern[str], Rule]]](list)
        for rule in rules:
            pattern = compiled(f"{EDGE}(?:{rule.pattern}){EDGE}", is_spaced)
            for keyword in rule.keywords or [""]:
                self._by_keyword[keyword].append((pattern, rule))
        self._anywhere = self._by_keyword.pop("", [])
        self._keyword = compiled(rf"(?<![^\W\d]){either(self._by_keyword)}(?![^\W\d])", is_spaced)

    def matches(self, text: str) -> Iterator[tuple[re.Match[str], Rule]]:
        for pattern, rule in self._anywhere:
            for found in pattern.finditer(text):
                yield found, rule
        for keyword in self._keyword.finditer(text):
            start, end = keyword.span()
            for pattern, rule in self._by_keyword[spaced(keyword[0])]:
                for found in pattern.finditer(text, max(start - _REACH, 0), end + _REACH):
                    if found.end() > start:
                        if found.start() <= start:
                            yield found, rule
                        break
