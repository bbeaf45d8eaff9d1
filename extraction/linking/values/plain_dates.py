"""Dates and times that name their parts, in any language: "3. März 2021", "2021年3月3日", "14:30"."""

import re
from collections.abc import Iterator

from babel.dates import tokenize_pattern

from extraction.linking.values.context import Context, Readings
from extraction.linking.values.conventions import Conventions
from extraction.linking.values.rules import Part, Rule
from extraction.linking.values.spelling import before, compiled, either, folded, spaced
from extraction.linking.values.value import days_of

YEAR = r"(?:1\d|2[01])\d\d"
ALONE, ENDED = r"(?<!\d[.,:/])", r"(?![.,:/]\d|\d| ?%)"  # not part of a longer number
ZONE = r"(?: ?\(?(?:utc|gmt|[ecmp][sd]t|[ecp]t(?=[,.)])|bst|ces?t|jst|local time)\b(?:(?<=t)\)(?=\W))?)?"

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
_ORDINALS += " fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
ORDINALS = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
ORDINALS |= {f"twenty-{word}": 20 + number for word, number in ORDINALS.items() if number < 10}
ORDINALS |= {"thirtieth": 30, "thirty-first": 31}

_DAY = rf"{ALONE}(?:[12]\d|3[01]|0?[1-9])(?!\d|[.:]\d|,\d{{3}}\b| ?%)"
_COMMON_LAYOUTS = ("d MMM y", "MMM y", "d MMM")
_ENGLISH_LAYOUTS = ("MMM d y", "MMM d", "y MMM d")
_ALSO_WORDS = ("may", "march", "mar", "august")
_ALSO_NAMES = ("march", "april", "may", "june", "august")
_PREPOSITION = compiled(
    r"(?:\b(?:in|since|until|till|by|from|during|through|before|after|between|last|next|this|early|late|year|circa)"
    r" |\bmid~|\()\Z"
)
_WEAK_PREPOSITION = compiled(r"(?:\b(?:of|to|and|for|the|its|his|her|their|fiscal|a) |\d-)\Z")
_COUNTED = compiled(r" (?:people|men|women|children|feet|staff|(?!was|has|its|his|this|as|is)[a-z]+[^\Wsu]s)\b")
_CODE = compiled(r"(?:[#+]|\b(?:no|room|suite|box|flight|ext|pp?)\.? |(?<!\d)\d{3}[-.]|(?<!\w)-)\Z")
_NAME_BEFORE, _NAME_AFTER = re.compile(r"\b[A-Z][a-z]+\.? \Z"), re.compile(r" [A-Z][a-z]")


def plain_rules(conventions: Conventions) -> Iterator[Rule]:
    months, has_english_names = conventions.months, "january" in conventions.months
    day, month, year = f"(?P<day>{_DAY})", f"(?P<month>{either(months)})", f"(?P<year>{YEAR})"
    # The days of a range share their month and year: "3-5 April 1998", "April 3-5, 1998".
    yield Rule(rf"{day}(?=\.? ?- ?{_DAY}\.? (?:de )?{month}\.?,? (?:de )?{year}\b)", _date)
    if has_english_names:
        yield Rule(rf"{month}\.? {day}(?= ?- ?{_DAY},? {year}\b)", _date, months)
        yield Rule(rf"(?<=\d-){day},? {year}", _last_day)
    layouts = [*conventions.layouts, *_COMMON_LAYOUTS, *(_ENGLISH_LAYOUTS if has_english_names else ())]
    for pattern in dict.fromkeys(_pattern(layout, conventions) for layout in layouts if layout.strip("y. ")):
        keywords = months if "<month>" in pattern and conventions.is_spaced else ()
        yield Rule(pattern, _date, keywords, Part.WHOLE if "<year>" in pattern else Part.YEARLESS)
    yield Rule(rf"{day}(?P<mark>[-/]?){month}(?P=mark)(?P<year>{YEAR}|\d\d){ENDED}", _date, months)
    yield Rule(rf"{day} {month} (?P<year>[04-9]\d){ENDED}(?! [a-z])", _date, months)
    names = [name for name in months if name not in conventions.abbreviations or not conventions.is_spaced]
    yield Rule(f"(?P<month>{either(names)})", _month, names, Part.YEARLESS)
    yield Rule(either(conventions.weekdays), _weekday, conventions.weekdays, Part.WEEKDAY)
    yield Rule(rf"{ALONE}{YEAR}(?![.,:]\d| ?%)(?:[-/]\d\d(?![-/.]?\d)|[a-d](?=[).,;]|$))?", _year)
    half = rf"{either(conventions.half_days)}(?:(?<=\.m)\.)?"
    lead = "" if conventions.is_spaced else f"(?:(?P<lead>{half}) ?)?"
    minutes = rf"(?:[:h]|\.(?=\d\d ?{half}))(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?"
    clock = rf"{lead}{ALONE}(?P<hour>[0-2]?\d)(?:{minutes}|(?= ?{half}(?!\w))){ENDED}(?: ?(?P<half>{half}))?{ZONE}"
    yield Rule(clock, _clock, part=Part.CLOCK)


def _pattern(layout: str, conventions: Conventions) -> str:
    """People leave out a layout's punctuation, and add their own."""
    day = rf"(?P<day>{_DAY})(?:st|nd|rd|th|er|\.?[º°])?"
    if conventions.is_english:
        day = rf"(?P<day>{_DAY}|{either(ORDINALS)})(?:st|nd|rd|th)?"
    fields = {"d": day, "y": rf"{ALONE}(?P<year>{YEAR}|(?<=')\d\d){ENDED}", "M": r"(?P<number>1[0-2]|0?[1-9])"}
    tokens, pieces = tokenize_pattern(layout), list[str]()
    for position, (kind, token) in enumerate(tokens):
        if kind == "field" and isinstance(token, tuple):
            is_name = token[0] in "ML" and token[1] > 2
            pieces.append(f"(?P<month>{either(conventions.months)})" if is_name else fields.get(token[0], ""))
            continue
        words = r"\.? ?".join(map(re.escape, re.findall(r"[^\s.,]+", folded(str(token)))))
        if position == len(tokens) - 1:
            pieces.append(f"(?: ?{words})?" if words and conventions.is_spaced else f" ?{words}" if words else "")
        elif conventions.is_english:
            pieces.append(r"(?:\.?, ?|\.| of |\.? )'?")
        else:
            pieces.append(rf"\.?,? ?{words}\.? ?" if words else r"\.?,? ?")
    return "".join(pieces)


def _date(found: re.Match[str], context: Context) -> str | None:
    parts = found.groupdict("")
    year, name, day = parts.get("year"), spaced(parts.get("month", "")), parts.get("day", "")
    if context.conventions.is_english and not year:
        if name in _ALSO_WORDS and context.original[found.start("month")].islower():
            return None
        if day.isalpha() and found.start("day") < found.start("month") and "of" not in found[0].split():
            return None  # "the first March meeting"
    month = context.conventions.months.get(name) or int(parts.get("number") or 0)
    rest = "-".join(f"{own:02}" for own in (month, ORDINALS.get(day) or int(day or 0)) if own)
    if not year:
        return context.in_some_year(rest, found) if days_of(f"2020-{rest}") else None
    return possible(f"{context.full_year(year)}-{rest}".rstrip("-"))


def _last_day(found: re.Match[str], context: Context) -> str | None:
    first = context.latest[0] if context.latest else ""
    is_range = len(first) == 10 and first.startswith(found["year"]) and first[8:] < found["day"].zfill(2)
    return possible(first[:8] + found["day"].zfill(2)) if is_range else None


def possible(value: str) -> str:
    """Of a day that its month does not have, only the month is known."""
    return value if "X" in value or days_of(value) else f"{value[:7]}-XX"


def _month(found: re.Match[str], context: Context) -> str | None:
    name, (start, end), original = spaced(found[0]), found.span(), context.original
    if name in _ALSO_NAMES and context.conventions.is_english and len(original) > len(name) + 3:
        if original[start].islower() and name in _ALSO_WORDS:
            return None
        if not before(_PREPOSITION, context.text, start):
            is_name = before(_NAME_BEFORE, original, start) or _NAME_AFTER.match(original, end)
            if is_name or (name == "may" and not before(_WEAK_PREPOSITION, context.text, start)):
                return None
    return context.in_some_year(f"{context.conventions.months[name]:02}", found)


def _weekday(found: re.Match[str], context: Context) -> Readings:
    return context.in_some_week(context.conventions.weekdays[spaced(found[0])], found)


def _year(found: re.Match[str], context: Context) -> str | None:
    """Four digits may as well be a count, above all if they are round or long ago."""
    text, (start, end), year = context.text, found.span(), int(found[0][:4])
    if before(_CODE, text, start, 8) or year >= 2100:
        return None
    if not context.conventions.is_english:
        return str(year) if year >= 1800 or year % 50 else None
    is_led = before(_PREPOSITION, text, start)
    if _COUNTED.match(text, end) and not (year % 100 and (is_led or before(_WEAK_PREPOSITION, text, start))):
        return None
    is_likely = year >= 1800 or is_led or (year % 50 and (len(text) < 8 or before(_WEAK_PREPOSITION, text, start)))
    return str(year) if is_likely else None


def _clock(found: re.Match[str], context: Context) -> Readings | None:
    hour, written = int(found["hour"]), found["half"] or found.groupdict().get("lead")
    halves = context.conventions.half_days
    half = halves.get(spaced(written).rstrip(".")) if written else None
    if hour > 24 or (hour == 24 and found["minute"] != "00"):
        return None
    rest = ":".join(filter(None, [found["minute"] or "00", found["second"]]))
    is_open = context.conventions.has_12_hours and found["hour"][0] != "0" and not found[0].endswith(("gmt", "utc"))
    return clock_readings(hour, rest, half) if half or is_open else (f"T{hour:02}:{rest}",)


def clock_readings(hour: int, minutes: str, half: str | None) -> Readings:
    hours = [hour] if hour > 12 else [hour % 12 + 12 * (own == "pm") for own in ([half] if half else ["am", "pm"])]
    return tuple(f"T{own:02}:{minutes}" for own in hours)
