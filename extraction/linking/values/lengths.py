"""Counted time in English: how long, how often, how long ago and how much later."""

import re
from decimal import Decimal

from extraction.linking.values.context import UNKNOWN, Context, Readings
from extraction.linking.values.numbers import IN_WORDS, from_words
from extraction.linking.values.plain_dates import ALONE
from extraction.linking.values.rules import Part, Rule
from extraction.linking.values.spelling import before, compiled, either, spaced
from extraction.linking.values.value import plain

# How a length is written, and in how many of those units
_LENGTHS = {"second": ("PT{}S", 1), "minute": ("PT{}M", 1), "hour": ("PT{}H", 1), "day": ("P{}D", 1)}
_LENGTHS |= {"night": ("P{}D", 1), "week": ("P{}W", 1), "fortnight": ("P{}W", 2), "month": ("P{}M", 1)}
_LENGTHS |= {"quarter": ("P{}M", 3), "year": ("P{}Y", 1), "decade": ("P{}Y", 10), "century": ("P{}Y", 100)}
_HALVES = {"year": "6M", "day": "T12H", "hour": "30M", "minute": "30S"}
_PLURALS = {"centuries" if unit == "century" else f"{unit}s": unit for unit in _LENGTHS}
_UNITS = (
    {unit: unit for unit in _LENGTHS} | _PLURALS | {"hrs": "hour", "mins": "minute", "mths": "month", "yrs": "year"}
)
_HOW_OFTEN = {"hourly": "PT1H", "daily": "P1D", "nightly": "P1D", "weekly": "P1W", "fortnightly": "P2W"}
_HOW_OFTEN |= {"monthly": "P1M", "quarterly": "P3M", "yearly": "P1Y", "annually": "P1Y"}

_UNIT = f"(?P<unit>{either(_UNITS)})"
_DIGITS = rf"{ALONE}(?:\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,9}}(?:\.\d{{1,3}})?)(?:~1/2)?"
_VAGUE = "(?:a )?few|several|many|some|recent|coming|(?:hundred|thousand|million|dozen)s of"
_COUNT = rf"(?:(?P<count>{_DIGITS}|{IN_WORDS}|(?:a )?couple(?: of)?|half(?:~an?)?|an?)|(?P<vague>{_VAGUE}))"
_FILLER = "more|additional|full|straight|consecutive|business|trading|working|calendar|fiscal"
_DIRECTION = (
    r"(?P<ago>ago)|(?P<hence>hence|from (?:now|today))"
    r"|(?P<earlier>earlier|previously|before (?:that|this|then)(?! [a-z]{1,3}day)|before(?=[,.;]))"
    r"|(?P<later>later|afterwards?|after (?:that|this)|after(?=[,.;]))"
)
_AGE = compiled(r"~old\b| of age\b")
_AHEAD = compiled(r"\bin \Z")
_AMOUNT = compiled(r"(?:\d|illion|%|percent|dollars|dlrs|cents|times)(?: [a-z]+s)? \Z")
_DETERMINER = compiled(r"(?:\b(?:an?|the|its|his|her|their|average|regular)|'s) \Z")
_NAME = re.compile(r" [A-Z]")


def _count(found: re.Match[str]) -> Decimal | None:
    written = spaced(found["count"] or "")
    if not written:
        return None
    if written[0].isdigit():
        digits, is_halved = re.subn(".1/2$", "", written)
        return Decimal(digits.replace(",", "")) + Decimal("0.5") * is_halved
    return Decimal(2) if "couple" in written else from_words(re.sub(r"^half\W+an$", "half", written))


def _length(count: Decimal | None, unit: str) -> str:
    form, size = _LENGTHS[unit]
    if count is None:
        return form.format("X")
    if count % 1 == Decimal("0.5") and unit in _HALVES:
        return (form.format(int(count)) if count > 1 else form.partition("{")[0]) + _HALVES[unit]
    return form.format(plain(count * size))


def _counted(found: re.Match[str], context: Context) -> str | Readings | None:
    count, unit, is_plural = _count(found), _UNITS[found["unit"]], found["unit"] not in _LENGTHS
    if _AGE.match(context.text, found.end()) or (found["vague"] and not is_plural):
        return None
    if unit == "quarter" and not found["within"]:
        return None  # a fraction
    if found["unit"] == "second" and found["count"] != "1" and not found[0].endswith("-second"):
        return None  # an ordinal
    if count is not None and found["half"]:
        count += Decimal("0.5")
    direction = next((name for name in ("ago", "hence", "earlier", "later") if found[name]), None)
    if not direction and not found["within"] and before(_AHEAD, context.text, found.start(), 6):
        direction = "hence" if count and context.tense(found) > 0 and unit in UNKNOWN else None
    if not direction and found["count"] in ("a", "an") and before(_AMOUNT, context.text, found.start()):
        return None  # a rate
    if not direction or (unit not in UNKNOWN and unit != "fortnight"):
        return _length(count, unit)
    sign = -1 if direction in ("ago", "earlier") else 1
    if count is None:
        return "PAST_REF" if sign < 0 else "FUTURE_REF"
    return _away(sign * count, unit, direction in ("ago", "hence"), context)


def _away(count: Decimal, unit: str, is_from_today: bool, context: Context) -> str | Readings:
    if unit in ("fortnight", "decade", "century"):
        count, unit = count * _LENGTHS[unit][1], "week" if unit == "fortnight" else "year"
    if count % 1 and unit in ("year", "week"):
        count, unit = (count * 12, "month") if unit == "year" else (count * 7, "day")
    if (count, unit) == (-1, "year") and context.quarter:
        return context.year_before_quarter()
    return (context.from_today if is_from_today else context.from_latest)(unit, int(count))


def _some(found: re.Match[str], context: Context) -> str:
    return "PAST_REF" if found["ago"] else _length(None, _UNITS[found["unit"]])


def _every(found: re.Match[str], context: Context) -> str:
    return _length(
        Decimal(2) if found["other"] else _count(found) or (None if found["vague"] else Decimal(1)),
        _UNITS[found["unit"]],
    )


def _how_often(found: re.Match[str], context: Context) -> str | None:
    """Not "a weekly paper", nor the Daily Planet."""
    start, end = found.span()
    is_name = context.original[start].isupper() and (
        _NAME.match(context.original, end) or context.text[max(start - 2, 0) : start].strip().isalpha()
    )
    return None if is_name or before(_DETERMINER, context.text, start) else _HOW_OFTEN[found[0]]


RULES = (
    Rule(rf"the past (?P<unit>{either(_LENGTHS)})", lambda found, _: _length(Decimal(1), found["unit"]), ["past"]),
    Rule(
        rf"(?:(?P<within>past|last|next|first|previous|coming|latest) )?{_COUNT}~(?:(?:{_FILLER}) )?{_UNIT}"
        rf"(?P<half> and a half)?(?:-long| or so)?(?:~(?:{_DIRECTION}))?",
        _counted,
        _UNITS,
    ),
    Rule(
        r"(?:(?<=for\s)|(?<=in\s)|(?<=take\s)|(?<=took\s)|(?=\w+ ago))"
        rf"(?P<unit>{either(_PLURALS.keys() - {'quarters'})})(?P<ago> ago)?",
        _some,
        _PLURALS,
    ),
    Rule(
        rf"(?:every|each|(?:once|twice) an?) (?:(?P<other>other) |{_COUNT} )?{_UNIT}",
        _every,
        ("every", "each", "once", "twice"),
        Part.SET,
    ),
    Rule(either(_HOW_OFTEN), _how_often, _HOW_OFTEN, Part.SET),
)
