"""A value, and how it is written: TIMEX3 for anything to do with time, and otherwise a plain decimal."""

import re
from calendar import monthrange
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from extraction.errors import InputError

EXAMPLES = {
    "date": "2024-03-05, 2024-03, 2024-W10 or 2024-Q1",
    "time": "2024-03-05T14:30",
    "duration": "P3D for three days, or PT2H for two hours",
    "set": "P1W for every week, or XXXX-WXX-2 for every Tuesday",
    "number": "1234.5",
    "money": "1234.5 EUR",
    "percent": "12.5",
}
KINDS = tuple(EXAMPLES)

# The first month and the number of months. Seasons are northern, and a winter has the year of its January.
_PARTS_OF_YEAR = {"Q1": (1, 3), "Q2": (4, 3), "Q3": (7, 3), "Q4": (10, 3), "H1": (1, 6), "H2": (7, 6)}
_PARTS_OF_YEAR |= {"WI": (0, 3), "SP": (3, 3), "SU": (6, 3), "FA": (9, 3)}
_PARTS_OF_YEAR |= {f"{month:02}": (month, 1) for month in range(1, 13)}

_DAY = r"[\dX]{4}-(?:(?:\d\d|XX)-(?:[0-3]\d|XX)|W(?:[0-5]\d|XX)-[1-7X])"
_DATE = rf"{_DAY}|[\dX]{{2,4}}|[\dX]{{4}}-(?:XX|W(?:[0-5]\d|XX)(?:-WE)?|[QH]X|{'|'.join(_PARTS_OF_YEAR)})"
_TIME = rf"{_DAY}T(?:(?:[01]\d|2[0-3]|XX)(?::(?:[0-5]\d|XX)){{0,2}}|24(?::00)?|MO|AF|EV|NI)"
_COUNT = r"(?:\d+(?:\.\d+)?|X)"
_DURATION = rf"P(?=.)(?:{_COUNT}Y)?(?:{_COUNT}M)?(?:{_COUNT}W)?(?:{_COUNT}D)?"
_DURATION += rf"(?:T(?=.)(?:{_COUNT}H)?(?:{_COUNT}M)?(?:{_COUNT}S)?)?"
_DECIMAL = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)"
_SHAPES = {
    "date": rf"{_DATE}|(?:PAST|PRESENT|FUTURE)_REF",
    "time": _TIME,
    "duration": _DURATION,
    "set": f"{_DURATION}|{_TIME}|{_DATE}",
    "number": _DECIMAL,
    "money": rf"{_DECIMAL}(?: ?(?P<unit>[A-Z]{{3}}))?",
    "percent": rf"{_DECIMAL}(?: ?%)?",
}
_LONGEST = 64
_KNOWN = re.compile(r"(\d{2,4})X{0,2}(?:-(W\d\d|\d\d|[QH]\d|WI|SP|SU|FA)(?:-(\d\d?|WE))?)?(?:-[WQH]?X+)*", re.ASCII)


class Value(NamedTuple):
    start: int
    end: int
    kind: str  # date, time, duration, set, number, money, percent
    value: str  # TIMEX, with X for unknown parts, or a plain decimal
    unit: str = ""  # ISO currency
    readings: tuple[str, ...] = ()  # the possible values, if several
    is_ambiguous: bool = False


def checked(kind: str, typed: str) -> tuple[str, str]:
    """The value and unit of what a person has typed."""
    if kind not in KINDS:
        raise InputError(f"A value is one of these: {', '.join(KINDS)}.")
    typed = " ".join(typed.upper().split())
    if kind == "time":
        typed = f"XXXX-XX-XXT{typed}" if typed[2:3] == ":" else typed.replace(" ", "T")
    found = re.fullmatch(_SHAPES[kind], typed, re.ASCII) if len(typed) <= _LONGEST else None
    if found and kind in ("number", "money", "percent"):
        unit = found.groupdict("").get("unit", "")
        return plain(Decimal(typed.removesuffix(unit).rstrip("% "))), unit
    if found and (typed.startswith(("P", "F")) or _exists(typed)):
        return typed, ""
    raise InputError(f"Write the {kind} like {EXAMPLES[kind]}.")


def _exists(value: str) -> bool:
    """Unknown parts are filled from a year that has 366 days and 53 weeks."""
    year, dash, rest = value.partition("-")
    return days_of(("2020" if "X" in year else year) + dash + re.sub("XX(?=-[\\dW])", "01", rest)) is not None


def plain(number: Decimal) -> str:
    written = f"{number or Decimal(0):f}"
    return written.rstrip("0").rstrip(".") if "." in written else written


def days_of(value: str) -> tuple[date, date] | None:
    """The first and the last day that a date or time covers, or None if they are unknown."""
    if not (found := _KNOWN.fullmatch(value.partition("T")[0])):
        return None
    try:
        return _days(*found.groups(""))
    except (ValueError, KeyError):
        return None


def _days(digits: str, part: str, day: str) -> tuple[date, date]:
    if not part:  # a year, or the first digits of a decade's or a century's
        return date(int(digits.ljust(4, "0")), 1, 1), date(int(digits.ljust(4, "9")), 12, 31)
    year = int(digits) if len(digits) == 4 else 0
    if part[0] == "W" and part != "WI":
        first, last = (6, 7) if day == "WE" else (int(day or 1), int(day or 7))
        return date.fromisocalendar(year, int(part[1:]), first), date.fromisocalendar(year, int(part[1:]), last)
    if day:
        return (date(year, int(part), int(day)),) * 2
    month, months = _PARTS_OF_YEAR[part]
    return months_after(date(year, 1, 1), month - 1), months_after(date(year, 1, 31), month + months - 2)


def months_after(day: date, months: int) -> date:
    """The same day of the month, or the last if that month is too short."""
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
