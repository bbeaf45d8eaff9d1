"""Dates in digits alone, whose order the language or the text's other dates may settle."""

import re
from collections.abc import Iterator

from extraction.linking.values.context import Context, Readings
from extraction.linking.values.plain_dates import YEAR
from extraction.linking.values.value import days_of

_CLOCK = r"t(?P<clock>(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?:\.\d+)?(?:z|[-+]\d\d(?::?\d\d)?)?"
_DATE = re.compile(
    r"(?=\d)(?<!\w)(?<!\d[-/.,])(?:"
    rf"(?P<a>{YEAR}|\d\d?)(?P<mark>-|\u200f?/|\. ?)(?P<b>\d\d?)(?P=mark)(?P<c>{YEAR}|\d\d?)(?:{_CLOCK})?"
    rf"|(?P<year>{YEAR})-(?P<part>0[1-9]|1[0-2]|w[0-5]\d|q[1-4])|(?P<month>0[1-9]|1[0-2])/(?P<of>{YEAR})"
    r")(?!\w|[/.]\d|-\d(?!\d?[/.]))",
    re.ASCII,
)


def digit_dates(context: Context) -> Iterator[tuple[int, int, Readings]]:
    dates = []
    fitting: dict[tuple[str, int, int], set[str]] = {}  # the orders that suit every date of a shape
    for found in _DATE.finditer(context.text):
        if not found["mark"]:
            if days_of((parts := _part_of_year(found))[0]):
                yield *found.span(), parts
        elif readings := _by_order(found, context):
            shape = found["mark"], len(found["a"]) // 4, len(found["c"]) // 4
            fitting[shape] = fitting.get(shape, set(readings)) & readings.keys()
            dates.append((found, shape, readings))
    for found, shape, readings in dates:
        orders = {context.conventions.order} & fitting[shape] or fitting[shape] or set(readings)
        clock = f"T{found['clock']}" if found["clock"] else ""
        yield *found.span(), tuple(sorted({readings[order] + clock for order in orders}))


def _part_of_year(found: re.Match[str]) -> Readings:
    """2001-02 may be a month, or the season that began in 2001."""
    if found["month"]:
        return (f"{found['of']}-{found['month']}",)
    is_season = found["part"] == str(int(found["year"]) + 1)[2:]
    return (found[0].upper(), found["year"]) if is_season else (found[0].upper(),)


def _by_order(found: re.Match[str], context: Context) -> dict[str, str]:
    """The date in each order that gives one."""
    written, readings = found.group("a", "b", "c"), {}
    has_full_year = max(map(len, written)) == 4
    if "." in found["mark"] and not has_full_year:
        may_be_version = min(map(len, written)) == 1 and context.conventions.numerals.decimal != ","
        if may_be_version if found["mark"] == "." else context.conventions.order != "ymd":
            return {}
    for order in ("dmy", "mdy", "ymd"):
        year, month, day = (written[order.index(part)] for part in "ymd")
        value = f"{context.full_year(year):04}-{month:0>2}-{day:0>2}"
        if len(year) > 1 and days_of(value):
            readings[order] = value
    return readings
