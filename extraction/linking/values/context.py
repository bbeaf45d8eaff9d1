"""What an expression is read against: the document's date, the dates before it, and the tense around it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from re import Match

from extraction.linking.values.conventions import Conventions
from extraction.linking.values.spelling import before, compiled
from extraction.linking.values.tense import tense_at
from extraction.linking.values.value import Value, days_of, months_after

Readings = tuple[str, ...]

UNKNOWN = {"day": "XXXX-XX-XX", "week": "XXXX-WXX", "weekend": "XXXX-WXX-WE", "month": "XXXX-XX"}
UNKNOWN |= {"quarter": "XXXX-QX", "year": "XXXX", "decade": "XXX", "century": "XX"}
_DAYS = {"day": 1, "week": 7, "weekend": 7}
_MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
# By tense, how many times as far away a day before today counts, and one after. Texts mostly tell of what has been.
_REMOTENESS = {-1: (1, 6), 0: (1, 2), 1: (6, 1)}
_REPORTING = timedelta(120)  # a quarter's results come out within this time of its end
_POINTER = compiled(r"\b(?:(?P<past>last|past|previous)|(?P<future>next|coming)|(?P<this>this)|(?P<that>that)) \Z")


def period(day: date, unit: str, count: int = 0) -> str:
    """The day, week, month and so on that lies so many of them after this day."""
    try:
        day = moved(day, unit, count)
    except (ValueError, OverflowError):
        return UNKNOWN[unit]
    if unit in ("week", "weekend"):
        year, week, _ = day.isocalendar()
        return f"{year:04}-W{week:02}" + "-WE" * (unit == "weekend")
    if unit == "quarter":
        return f"{day.year:04}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: len(UNKNOWN[unit])]


def moved(day: date, unit: str, count: int) -> date:
    return day + timedelta(count * _DAYS[unit]) if unit in _DAYS else months_after(day, count * _MONTHS[unit])


@dataclass
class Context:
    original: str
    text: str  # folded
    conventions: Conventions
    today: date | None
    latest: Readings = ()  # of the last date
    quarter: str = ""  # the one that the text reports on, and which "a year earlier" is compared with

    def note(self, value: Value) -> None:
        """A date anchors what follows, unless it only repeats the year or month of the one before."""
        if value.kind in ("date", "time") and not value.value.endswith("REF"):
            if not (len(self.latest) == 1 and self.latest[0].startswith(value.value) and not value.is_ambiguous):
                self.latest = value.readings or (value.value,)
            if "Q" in value.value and self.today and (days := days_of(value.value)):
                self.quarter = value.value if timedelta() <= self.today - days[1] < _REPORTING else self.quarter

    def year_before_quarter(self) -> str:
        return f"{int(self.quarter[:4]) - 1:04}{self.quarter[4:]}"

    def from_today(self, unit: str, count: int = 0) -> str:
        return period(self.today, unit, count) if self.today else UNKNOWN[unit]

    def from_latest(self, unit: str, count: int = 0) -> Readings:
        """A year says nothing of "the next day"."""
        if not self.latest:
            return (self.from_today(unit, count),)
        readings = []
        for days in map(days_of, self.latest):
            ends = {period(day, unit, count) for day in days or ()}
            readings.append(ends.pop() if len(ends) == 1 else UNKNOWN[unit])
        return tuple(dict.fromkeys(readings))

    def tense(self, found: Match[str]) -> int:
        """-1 for the past, 1 for the future, and 0 if nothing says."""
        return tense_at(self.original, self.text, *found.span()) if self.conventions.is_english else 0

    def in_some_year(self, part: str, found: Match[str]) -> str:
        """The likeliest year's month, day, quarter or season, such as "03-05" or "Q3"."""
        pointer = self._pointer(found)
        if pointer == "that":
            years = self.from_latest("year")
            return f"{years[0] if len(years) == 1 else 'XXXX'}-{part}"
        if not self.today:
            return f"XXXX-{part}"
        options = (f"{self.today.year + step:04}-{part}" for step in (-1, 0, 1))
        return self._nearest(options, self.today, pointer, self.tense(found)) or f"XXXX-{part}"

    def in_some_week(self, weekday: int, found: Match[str]) -> Readings:
        """With no tense to go by, it is the one before today or the one after."""
        pointer, unknown = self._pointer(found), (f"XXXX-WXX-{weekday}",)
        if not self.today or pointer == "that":
            return unknown
        ahead = (weekday - self.today.isoweekday()) % 7
        last, following = (period(self.today, "day", own) for own in (ahead - 7, ahead or 7))
        if pointer in ("past", "future"):
            return (last if pointer == "past" else following,)
        if not ahead:
            return (self.today.isoformat(),)
        tense = self.tense(found) or int(pointer == "this")
        return {-1: (last,), 0: (last, following), 1: (following,)}[tense]

    def full_year(self, digits: str) -> int:
        """Two digits stand for a year up to 20 after the document's, or else for one from 1950 to 2049."""
        limit = self.today.year + 20 if self.today else 2049
        return int(digits) if len(digits) > 2 else limit - (limit - int(digits)) % 100

    def _pointer(self, found: Match[str]) -> str | None:
        pointer = before(_POINTER, self.text, found.start(), 14) if self.conventions.is_english else None
        return pointer.lastgroup if pointer else None

    @staticmethod
    def _nearest(options: Iterable[str], today: date, pointer: str | None, tense: int) -> str | None:
        costs = {}
        for option in options:
            if days := days_of(option):
                away = max((days[0] - today).days, 0) + min((days[1] - today).days, 0)
                if not ((pointer == "past" and away >= 0) or (pointer == "future" and away <= 0)):
                    costs[option] = abs(away) * _REMOTENESS[tense][away > 0]
        return min(costs, key=costs.__getitem__, default=None)
