"""Neighbours that make one value: "Tuesday" "3 March" at "5 pm", or "the summer" of "last year"."""

from itertools import product
from typing import NamedTuple

from extraction.linking.values.context import Readings
from extraction.linking.values.plain_dates import possible
from extraction.linking.values.rules import Part
from extraction.linking.values.spelling import before, compiled
from extraction.linking.values.value import Value, days_of

_GAP = compiled(r"(?:'s|,)? ?(?:(?:at|on|of|in the|um|à|a las|às|alle|om|в|den|le) )?")
_OF = compiled(" (?:of )?")
_FIELD = compiled(r"[\dX]+|.")
_RANGE = compiled(" ?- ?| (?:to|and|or|through|until) ")
_QUALIFIER = compiled(
    r"\b(?:(?:the )?(?:end|start|beginning|middle) of |(?:early|late|earlier|later) |mid~)?"
    r"(?:(?:this (?:past|coming)|last|next|this|fiscal|the year) )?\Z"
)
_ROUGHLY = compiled(r"\b(?:(?:about|around|nearly|almost|at least|more than|less than|up to) )?(?:the (?=[a-z]))?\Z")


class Expression(NamedTuple):
    start: int
    end: int
    readings: Readings
    part: Part = Part.WHOLE

    def value(self) -> Value:
        """Where the readings differ, it has X."""
        first, *others = self.readings
        is_length = first[0] == "P" and not first.endswith("REF")
        is_time = "T" in first and not first.endswith("REF")
        kind = "set" if self.part is Part.SET else "duration" if is_length else "time" if is_time else "date"
        if self.part is Part.TIME_OF_DAY:
            return Value(self.start, self.end, "", "")
        if others:
            return Value(self.start, self.end, kind, _shared(self.readings), "", self.readings, True)
        return Value(self.start, self.end, kind, first, is_ambiguous=kind in ("date", "time") and "X" in first)


def _shared(readings: Readings) -> str:
    fields = zip(*(_FIELD.findall(reading) for reading in readings), strict=False)
    return "".join(own[0] if len(set(own)) == 1 else "X" * len(own[0]) for own in fields)


def widened(expression: Expression, text: str, free: int) -> Expression:
    """With the English words before it that belong to it, back to `free` at most."""
    is_length = expression.readings[0][0] in "PT"
    found = before(_ROUGHLY if is_length else _QUALIFIER, text, expression.start, min(expression.start - free, 32))
    return expression._replace(start=found.start()) if found else expression


def may_take_year(expression: Expression, start: int, text: str) -> bool:
    """In "June of that year", June must not be the date that "that year" refers to."""
    return expression.part is Part.YEARLESS and bool(_OF.fullmatch(text, expression.end, start))


def joined(first: Expression, second: Expression, text: str) -> Expression | None:
    if not (gap := _GAP.fullmatch(text, first.end, second.start)):
        return None
    for own, other in (first, second), (second, first):
        is_time = own.part in (Part.CLOCK, Part.TIME_OF_DAY)
        if _is_day(other) and (is_time or (own.part is Part.WEEKDAY and other.part in (Part.WHOLE, Part.YEARLESS))):
            times = dict.fromkeys("".join(reading.partition("T")[1:]) for reading in own.readings)
            readings = tuple(map("".join, product(other.readings, times)))
            return Expression(first.start, second.end, readings, other.part)
        is_year = all(len(year) == 4 and year[0] != "P" for year in other.readings) and other.part is Part.WHOLE
        if own.part is Part.YEARLESS and is_year and (own is first or gap[0].strip() in ("", "'s")):
            return Expression(
                first.start, second.end, tuple(possible(year + own.readings[0][4:]) for year in other.readings)
            )
    return None


def with_year_of(second: Expression, first: Expression, text: str) -> Expression:
    """In "from March to June 1994" the second date gives the first its year."""
    year = second.readings[0][:4]
    is_range = first.part is Part.YEARLESS and _RANGE.fullmatch(text, first.end, second.start)
    if not is_range or len(second.readings[0]) <= 4 or year not in text[second.start : second.end]:
        return first
    rest = first.readings[0][4:]
    value = f"{int(year) - (rest[1].isdigit() and rest[:3] > second.readings[0][4:7]):04}{rest}"
    return Expression(first.start, first.end, (value,)) if days_of(value) else first


def _is_day(expression: Expression) -> bool:
    return all(len(own) == 10 and own.count("-") == 2 for own in expression.readings)
