"""The values of a text, of a short string, and of a document's metadata."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from extraction.document import check_offsets
from extraction.linking.values import lengths, periods, pointers
from extraction.linking.values.amounts import amounts_in
from extraction.linking.values.context import Context, Readings
from extraction.linking.values.conventions import Conventions, conventions_of
from extraction.linking.values.digit_dates import digit_dates
from extraction.linking.values.joining import Expression, joined, may_take_year, widened, with_year_of
from extraction.linking.values.plain_dates import plain_rules
from extraction.linking.values.rules import Grammar, Part, Rule
from extraction.linking.values.spelling import folded
from extraction.linking.values.value import Value, days_of

_DATE_KEYS = (  # the most telling first, and without punctuation
    *("date", "published", "publisheddate", "publishedat", "datepublished", "publicationdate", "pubdate", "dcdate"),
    *("issued", "sent", "posted", "created", "createdat", "datecreated", "creationdate", "datetime", "timestamp"),
)
_LONGEST_DATE = 100


class _Candidate(NamedTuple):
    start: int
    end: int
    source: Value | Expression | tuple[re.Match[str], Rule]  # a match is read once the dates before it are known


def values_in(
    text: str, language: str = "en", today: date | None = None, corrected: Sequence[Value] = ()
) -> list[Value]:
    """In order, and not overlapping. Corrected values replace what they overlap; one with no kind only removes it."""
    context = Context(text, folded(text), conventions_of(language), today)
    found: list[Value | Expression] = []
    for start, _, source in _candidates(context, corrected):
        last = found[-1] if found else None
        free = last.end if last else 0
        if start < free:
            continue
        if isinstance(last, Expression) and not may_take_year(last, start, context.text):
            context.note(last.value())
        own = source if isinstance(source, Value | Expression) else _read(*source, context, free)
        if isinstance(own, Expression) and isinstance(last, Expression):
            if both := joined(last, own, context.text):
                found[-1] = both
                continue
            found[-1] = with_year_of(own, last, context.text)
        if isinstance(own, Value):
            context.note(own)
        if own:
            found.append(own)
    return [value for own in found if (value := own.value() if isinstance(own, Expression) else own).kind]


def value_of(text: str, language: str = "en", today: date | None = None) -> Value | None:
    """The value that a short string is, give or take a word or two. None if it has several, or is mostly words."""
    values = values_in(text, language, today)
    if len(values) != 1:
        return None
    rest = text[: values[0].start] + " " + text[values[0].end :]
    return values[0] if len(re.findall(r"\w+", rest)) <= 2 else None


def date_of(meta: Mapping[str, Any], language: str = "en") -> date | None:
    """The document's own day, in its own time zone. None if it is ambiguous, or only a month or a year."""
    named = {re.sub(r"[\W_]", "", key.lower()): value for key, value in meta.items()}
    for value in map(named.get, _DATE_KEYS):
        if isinstance(value, str | int | date) and (readings := _stamp(str(value), language)):
            days = days_of(readings[0])
            return days[0] if days and all(days_of(own) == (days[0], days[0]) for own in readings) else None
    return None


def _stamp(written: str, language: str) -> Readings:
    """Its fullest date. Programs write English dates whatever the text's language."""
    written = re.sub(
        r"^(?:D:)?([12]\d{3})(\d\d)(\d\d)(?=$|T|\d{6}(?!\d))", r"\1-\2-\3 ", written.strip()[:_LONGEST_DATE]
    )
    values = (value for own in (language, "und") for value in values_in(written, own) if value.kind in ("date", "time"))
    dates = (own.readings or (own.value,) for own in values)
    return max(dates, key=lambda own: sum(map(str.isdigit, own[0].partition("T")[0])), default=())


@lru_cache(maxsize=32)
def _grammar(conventions: Conventions) -> Grammar:
    relative = (*pointers.RULES, *periods.RULES, *lengths.RULES) if conventions.is_english else ()
    return Grammar([*plain_rules(conventions), *relative], conventions.is_spaced)


def _candidates(context: Context, corrected: Sequence[Value]) -> list[_Candidate]:
    """From left to right, and the longest first. Of equals, a date comes before a number."""
    text, conventions = context.text, context.conventions
    candidates = [_Candidate(start, end, Expression(start, end, own)) for start, end, own in digit_dates(context)]
    candidates += (_Candidate(*own[0].span(), own) for own in _grammar(conventions).matches(text))
    candidates += (_Candidate(own.start, own.end, own) for own in amounts_in(context.original, text, conventions))
    if corrected:
        taken = bytearray(len(text))
        for own in corrected:
            check_offsets(own.start, own.end, text)
            taken[own.start : own.end] = b"\1" * (own.end - own.start)
        candidates = [own for own in candidates if taken.find(1, own.start, own.end) < 0]
        candidates += (_Candidate(own.start, own.end, own) for own in corrected)
    return sorted(candidates, key=lambda own: (own.start, -own.end))


def _read(found: re.Match[str], rule: Rule, context: Context, free: int) -> Expression | None:
    if not (read := rule.read(found, context)):
        return None
    readings = (read,) if isinstance(read, str) else read
    expression = Expression(*found.span(), readings, rule.part)
    if context.conventions.is_english:
        expression = widened(expression, context.text, free)
    if rule.part is Part.CLOCK:
        return expression._replace(readings=tuple(day + own for day in context.from_latest("day") for own in readings))
    return expression
