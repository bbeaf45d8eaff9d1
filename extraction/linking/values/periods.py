"""English names of stretches of time: "the third quarter", "last summer", "Christmas", "the 1990s"."""

import re

from extraction.linking.values.context import Context
from extraction.linking.values.numbers import BELOW_100, SMALL_NUMBERS, from_words
from extraction.linking.values.plain_dates import ORDINALS, YEAR
from extraction.linking.values.rules import Part, Rule
from extraction.linking.values.spelling import before, compiled, either, spaced

_SEASONS = {"spring": "SP", "summer": "SU", "autumn": "FA", "fall": "FA", "winter": "WI"}
_HOLIDAYS = {"christmas": "12-25", "christmas day": "12-25", "christmas eve": "12-24", "halloween": "10-31"}
_HOLIDAYS |= {"new year's day": "01-01", "new year's eve": "12-31", "valentine's day": "02-14"}
_DECADES = {f"{word[:-1]}ies": number for word, number in SMALL_NUMBERS.items() if number >= 20}
_NTH = rf"(?P<nth>{either(ORDINALS)}|\d\d?(?:st|nd|rd|th))"
_SEASONAL = compiled(
    r"\b(?:(?:last|next|this|past|that|coming|early|late|(?:in|during|by|until|since)(?: the)?) |mid~)\Z"
)
_OF_YEAR = compiled(rf"(?: of)? {YEAR}\b")
_OF_SOME_YEAR = compiled(r"(?: of)? (?:the|this|last|next|fiscal) (?:year|\d)")
_NTH_FOLLOWS = compiled(rf" {_NTH}\b")
_OF = compiled(r" (?:of|in)\b")


def _ordinal(found: re.Match[str]) -> int:
    return ORDINALS.get(found["nth"]) or int(found["nth"][:-2])


def _quarter(found: re.Match[str], context: Context) -> str | None:
    letter, most = ("H", 2) if found["unit"] == "half" else ("Q", 4)
    number = most if found["last"] else int(found["digit"] or _ordinal(found))
    is_dated = _OF_YEAR.match(context.text, found.end()) or _OF_SOME_YEAR.match(context.text, found.end())
    if number > most or ((letter == "H" or found["last"]) and not is_dated):  # halves are mostly those of a game
        return None
    return context.in_some_year(f"{letter}{number}", found)


def _reported_quarter(found: re.Match[str], context: Context) -> str | None:
    if _OF.match(context.text, found.end()) or (found["unit"] == "period" and not context.quarter):
        return None
    return context.quarter or context.from_today("quarter", -1)


def _year_before(found: re.Match[str], context: Context) -> str:
    is_quarter = context.quarter and not _NTH_FOLLOWS.match(context.text, found.end())
    return context.year_before_quarter() if is_quarter else context.from_today("year", -1)


def _season(found: re.Match[str], context: Context) -> str | None:
    """A spring or a fall needs a sign that it is a season."""
    is_drop = found[0] == "fall" and _OF.match(context.text, found.end())
    is_led = before(_SEASONAL, context.text, found.start()) and not is_drop
    if not is_led and not _OF_YEAR.match(context.text, found.end()):
        return None
    return context.in_some_year(_SEASONS[found[0]], found)


def _decade(found: re.Match[str], context: Context) -> str:
    digits = found["digits"] or found["short"] or str(_DECADES[found["word"]])
    year = context.full_year(digits)
    return str(year - 100 * (len(digits) == 2 and year > (context.today.year if context.today else 2019)))[:3]


def _spoken_year(found: re.Match[str], context: Context) -> str | None:
    year = 100 * SMALL_NUMBERS[found["century"]] + int(from_words(found["rest"]))
    return str(year) if year % 100 >= 10 else None


def _recurring_part(found: re.Match[str], context: Context) -> str | None:
    month = context.conventions.months.get(found["name"])
    if month and context.original[found.start("name")].isupper():
        return f"XXXX-{month:02}"
    return f"XXXX-{_SEASONS[found['name']]}" if found["name"] in _SEASONS else None


RULES = (
    Rule(
        rf"(?:(?:{_NTH}|(?P<last>(?<=the\s)last|final))~(?:fiscal )?(?P<unit>quarter|qtr|half)|q(?P<digit>[1-4]))",
        _quarter,
        ("quarter", "qtr", "half", "q"),
        Part.YEARLESS,
    ),
    Rule("the (?:latest )?(?P<unit>quarter|(?<=latest.)period)", _reported_quarter, ("quarter", "period")),
    Rule("year-(?:ago|earlier)(?: (?:quarter|period))?", _year_before, ["year"]),
    Rule(either(_SEASONS), _season, _SEASONS, Part.YEARLESS),
    Rule(
        either(_HOLIDAYS),
        lambda found, context: context.in_some_year(_HOLIDAYS[spaced(found[0])], found),
        ("christmas", "halloween", "year", "valentine"),
        Part.YEARLESS,
    ),
    Rule(
        r"(?P<digits>[12]\d\d0)'?s|(?:'|(?<=the\s))(?P<short>\d0)'?s"
        rf"|the (?:early |late |mid~)?(?P<word>{either(_DECADES)})",
        _decade,
        ["s", *_DECADES],
    ),
    Rule(f"{_NTH}~century(?! b\\.?c)", lambda found, _: f"{max(_ordinal(found) - 1, 0):02}", ["century"]),
    Rule(rf"(?P<century>nineteen|eighteen) (?P<rest>{BELOW_100})", _spoken_year, ("nineteen", "eighteen")),
    Rule(rf"(?<=year\s)two thousand(?: and {BELOW_100})?", lambda found, _: str(from_words(found[0])), ["thousand"]),
    Rule("(?:every|each) (?P<name>[a-z]+)", _recurring_part, ("every", "each"), Part.SET),
)
