"""English expressions that point at a time: "last week", "the day after that", "tonight"."""

import re

from extraction.linking.values.context import UNKNOWN, Context, Readings
from extraction.linking.values.numbers import BELOW_100, from_words
from extraction.linking.values.plain_dates import ZONE, clock_readings
from extraction.linking.values.rules import Part, Rule
from extraction.linking.values.spelling import compiled, either, spaced
from extraction.linking.values.value import days_of

_DAYS = {"today": 0, "yesterday": -1, "tomorrow": 1}
_STEPS = {"this": 0, "current": 0, "last": -1, "this past": -1, "next": 1, "coming": 1}
_STEPS_IN_TEXT = {"that": 0, "same": 0, "previous": -1, "preceding": -1, "prior": -1, "following": 1}
_PARTS_OF_DAY = {"morning": "TMO", "afternoon": "TAF", "evening": "TEV", "night": "TNI"}
_HOURS = {"noon": "T12:00", "midday": "T12:00", "midnight": "T24:00"}
_VAGUE = dict.fromkeys(("now", "currently", "nowadays", "these days", "at present"), "PRESENT_REF")
_VAGUE |= dict.fromkeys(("recently", "the past"), "PAST_REF")
_VAGUE |= dict.fromkeys(("the future", "the near future"), "FUTURE_REF")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAYS_PLURAL = tuple(f"{day}s" for day in _WEEKDAYS)

_UNIT, _PART_OF_DAY = f"(?P<unit>{either(UNKNOWN)})", f"(?P<part>{either(_PARTS_OF_DAY)})"
_WEEKDAY = f"(?P<weekday>{either(_WEEKDAYS)})"
_OF = compiled(r" (?:of|in)\b")


def _day(found: re.Match[str], context: Context) -> str:
    return context.from_today("day", _DAYS[found["day"]] + {"before": -1, "after": 1, None: 0}[found["side"]])


def _stepped(found: re.Match[str], context: Context) -> str | Readings | None:
    """Where "next year" counts from the document's date, "the next year" counts from the last date in the text."""
    word, unit = spaced(found["step"]), found["unit"]
    part = _PARTS_OF_DAY.get(unit, "")
    unit = "day" if part else unit
    if found["the"] and word in ("last", "next") and _OF.match(context.text, found.end()):
        return None  # the last day of the trial
    if word in _STEPS_IN_TEXT or (word == "next" and (found["the"] or unit == "day")):
        return tuple(own + part for own in context.from_latest(unit, (_STEPS | _STEPS_IN_TEXT)[word]))
    if unit == "day" and not part and word != "this":
        return None
    if unit == "weekend" and word == "this" and context.tense(found) < 0 and context.today:
        return context.from_today(unit, -(context.today.isoweekday() < 6))
    return context.from_today(unit, _STEPS[word]) + part


def _beside(found: re.Match[str], context: Context) -> str | Readings:
    step = 1 if found["side"] == "after" else -1
    if found["step"]:  # the week after next
        return context.from_today(found["unit"], 2 * step)
    return context.from_latest(found["unit"], step)


def _current(found: re.Match[str], context: Context) -> str:
    return context.from_today(found["unit"] or "year")


def _weekend(found: re.Match[str], context: Context) -> str:
    is_past = context.today and context.today.isoweekday() < 6 and context.tense(found) <= 0
    return context.from_today("weekend", -1 if is_past else 0)


def _weekday_of_week(found: re.Match[str], context: Context) -> str:
    week = context.from_today("week", _STEPS[found["step"]])
    value = f"{week}-{_WEEKDAYS.index(found['weekday']) + 1}"
    return days[0].isoformat() if (days := days_of(value)) else value


def _o_clock(found: re.Match[str], context: Context) -> Readings | None:
    hour = int(found["hour"]) if found["hour"].isdigit() else int(from_words(found["hour"]))
    half = found["half"] or found["part"]
    return clock_readings(hour, "00", half and ("am" if half in ("a", "morning") else "pm")) if hour <= 12 else None


def _recurring_day(found: re.Match[str], context: Context) -> str | None:
    if not found["weekday"] and not found["part"]:
        return None
    day = f"XXXX-WXX-{_WEEKDAYS.index(found['weekday']) + 1}" if found["weekday"] else UNKNOWN["day"]
    return day + _PARTS_OF_DAY.get(found["part"], "")


RULES = (
    Rule(rf"(?:the day (?P<side>before|after) )?(?P<day>{either(_DAYS)})", _day, _DAYS),
    Rule("tonight", lambda _, context: context.from_today("day") + "TNI", ["tonight"]),
    Rule(
        rf"(?P<the>the )?(?P<step>{either(_STEPS | _STEPS_IN_TEXT)}) (?:(?:fiscal|financial|calendar) )?"
        rf"(?P<unit>{either(UNKNOWN | _PARTS_OF_DAY)})",
        _stepped,
        UNKNOWN | _PARTS_OF_DAY,
    ),
    Rule(
        rf"the {_UNIT} (?P<side>before|after)(?: (?:that|this)| (?P<step>next|last)(?! {either(UNKNOWN)})|(?! \w))",
        _beside,
        UNKNOWN,
    ),
    Rule(
        r"(?:(?:end|start|beginning|middle|rest) of|(?:earlier|later|early|late) in) the "
        r"(?P<unit>week|month|year|decade|century)(?! \d| of)|year(?:'s)?(?:~|)end(?! \d)"
        r"|(?:the (?:full|fiscal)|(?:(?<=for\s)|(?<=of\s)|(?<=during\s))the) year(?! \d| of| end|-)",
        _current,
        [*UNKNOWN, "yearend"],
    ),
    Rule("the weekend", _weekend, ["weekend"]),
    Rule(rf"{_WEEKDAY} (?:of )?(?P<step>last|this|next) week", _weekday_of_week, ["week"]),
    Rule(rf"(?:12 )?(?P<hour>{either(_HOURS)}){ZONE}", lambda found, _: _HOURS[found["hour"]], _HOURS, Part.CLOCK),
    Rule(
        rf"(?P<hour>\d\d?|{BELOW_100}) (?:o'clock(?: (?:in the|at) {_PART_OF_DAY})?|(?P<half>[ap])\.m\.?)",
        _o_clock,
        ("clock", "m"),
        Part.CLOCK,
    ),
    Rule(_PART_OF_DAY, lambda found, _: _PARTS_OF_DAY[found[0]], _PARTS_OF_DAY, Part.TIME_OF_DAY),
    Rule(rf"(?:every|each)(?: {_WEEKDAY})?(?: {_PART_OF_DAY})?", _recurring_day, ("every", "each"), Part.SET),
    Rule(
        rf"{_WEEKDAY}(?: {_PART_OF_DAY})?s",
        _recurring_day,
        [*_WEEKDAYS_PLURAL, *(f"{own}s" for own in _PARTS_OF_DAY)],
        Part.SET,
    ),
    Rule(
        f"(?!the past (?!and|but|when|the)\\w){either(_VAGUE)}",
        lambda found, _: _VAGUE[spaced(found[0])],
        [own.split()[-1] for own in _VAGUE],
    ),
)
