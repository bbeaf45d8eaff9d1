"""Tests of a value against what a person has typed."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache

from extraction.document import normalised
from extraction.errors import InputError
from extraction.linking.values.finding import value_of
from extraction.linking.values.value import days_of

TESTS = ("is", "contains", "is not", "at least", "at most")
_NORMAL_AMOUNT = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?)(?:%| [A-Z]{3})?")


def condition(test: str, typed: str, language: str, *, are_normal: bool = True) -> Callable[[str], bool]:
    """The last two compare numbers or dates. A value that is neither, or is ambiguous, fails them.

    Values that `are_normal` have a decimal point in any language, as entities' names do.
    """
    wanted = normalised(typed)
    if test in ("is", "is not"):
        return lambda value: (normalised(value) == wanted) == (test == "is")
    if test == "contains":
        return lambda value: wanted in normalised(value)
    number, days = _read(typed, language, is_normal=False)
    if number is None and not days:
        raise InputError(f"“{typed[:100]}” is no number or date, or could be read in more ways than one.")

    @cache
    def holds(value: str) -> bool:
        own_number, own_days = _read(value, language, are_normal)
        if number is not None and own_number is not None:
            return own_number >= number if test == "at least" else own_number <= number
        return bool(days and own_days and (own_days[0] >= days[0] if test == "at least" else own_days[1] <= days[1]))

    return holds


def _read(text: str, language: str, is_normal: bool) -> tuple[float | None, tuple[date, date] | None]:
    """A year is both."""
    days = days_of(text) if text[:4].isdigit() else None
    if (plain := _NORMAL_AMOUNT.fullmatch(text)) and (is_normal or "." not in text):
        return float(plain[1]), days
    if days or not (value := value_of(text, language)) or value.is_ambiguous:
        return None, days
    return (float(value.value), None) if value.kind in ("number", "money", "percent") else (None, days_of(value.value))
