import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal, format_percent

from extraction.errors import InputError
from extraction.linking.values.finding import date_of, value_of, values_in
from extraction.linking.values.value import Value, checked, days_of
from extraction.relations.facts import Role

WEDNESDAY = date(2024, 3, 6)
LANGUAGES = ["en-US", "en-GB", "de", "fr", "es", "pt-BR", "ru", "tr", "zh", "ja", "ko", "ar", "hi"]


def read(text, language="en", today=None, corrected=()):
    """Each value with its unit, and a question mark if it is ambiguous."""
    values = values_in(text, language, today, corrected)
    return "; ".join(f"{own.value} {own.unit}".strip() + "?" * own.is_ambiguous for own in values)


def examples(table):
    rows = [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]
    return pytest.mark.parametrize("row", rows, ids=[row[-2] for row in rows])


@examples("""
    It opened yesterday and closes tomorrow. | 2024-03-05; 2024-03-07
    the day after tomorrow | 2024-03-08
    She left on Friday. | 2024-03-01
    She will leave on Friday. | 2024-03-08
    Dinner on Friday | 2024-03-XX?
    She said Monday that she will leave. | 2024-03-04
    It will rain. The mayor on Monday resigned. | 2024-03-04
    last Wednesday, or next Wednesday | 2024-02-28; 2024-03-13
    Tuesday of next week | 2024-03-12
    last week, this month and next year | 2024-W09; 2024-03; 2025
    the week after next | 2024-W12
    They met over the weekend. | 2024-W09-WE
    It sank on Nov. 12. | 2023-11-12
    It will sail on Nov. 12. | 2024-11-12
    last March | 2023-03
    in June of last year | 2023-06
    the fourth of July, 1976 | 1976-07-04
    Friday, March 1st, at 5:30 p.m. EST | 2024-03-01T17:30
    It was at 10 pm Monday, January 8. | 2024-01-08T22:00
    last night, and yesterday morning | 2024-03-05TNI; 2024-03-05TMO
    at eight o'clock in the evening | 2024-03-06T20:00
    at 3:30 | 2024-03-06TXX:30?
    three days ago | 2024-03-03
    two and a half years ago | 2021-09
    It will open in two weeks. | 2024-W12
    It was built in two weeks. | P2W
    a ten-year plan for the past few months | P10Y; PXM
    an hour and a half, half an hour, 1.5 days | PT1H30M; PT30M; P1DT12H
    every Tuesday, every other week, each July, daily | XXXX-WXX-2; P2W; XXXX-07; P1D
    Third-quarter sales rose. | 2023-Q3
    Fourth-quarter sales beat those of a year earlier. | 2023-Q4; 2022-Q4
    the first half of 2019, Q3 2020, the summer of 1994 | 2019-H1; 2020-Q3; 1994-SU
    the 1990s, the sixties and the 19th century | 199; 196; 18
    from November to February 1995 | 1994-11; 1995-02
    nineteen ninety-six | 1996
    April 3-5, 1998 or 7-9 May 1999 | 1998-04-03; 1998-04-05; 1999-05-07; 1999-05-09
    12 Jan 95 (Lee, 1994a) | 1995-01-12; 1994
    on 28 February 2020, and the day after that | 2020-02-28; 2020-02-29
    on 31 December 1999. Two days later, and the following month | 1999-12-31; 2000-01-02; 2000-02
    It began in 1994, and ended in June of that year. | 1994; 1994-06
    It began in 1994. The next day it ended. | 1994; XXXX-XX-XX?
    30 February 2021 | 2021-02-XX?
    2000 people came in 2000. | 2000; 2000
""")
def test_english_times_follow_the_document_and_the_text(row):
    assert read(row[0], today=WEDNESDAY) == row[1]


@examples("""
    en | 1,234.50 and -7 and .5 | 1234.5; -7; 0.5
    en | two hundred and fifty-one thousand, a dozen, half a million | 251000; 12; 500000
    en | between one million and two million | 1000000; 2000000
    en | 2.5 bn, or 3.1 mln dlrs, or 12 cts | 2500000000; 3100000 USD; 0.12 USD
    en | -$5m, €3.20, 40 CHF, EUR 7 and 9 yen | -5000000 USD; 3.2 EUR; 40 CHF; 7 EUR; 9 JPY
    en | $2-3 million, or 5 to 10% | 2000000 USD; 3000000 USD; 5; 10
    en | up 7-1/2 pct, or minus two per cent | 7.5; -2
    en | 5 pesos, 6 pounds, 7 pounds sterling | 5?; 6?; 7 GBP
    en | 1,5 | 1.5?
    en-CA | $5 or US$4 | 5 CAD; 4 USD
    en-IN | ₹1,23,456 or 2 crore | 123456 INR; 20000000
    de | 1.234,56 € und 2,5 Mio. Euro | 1234.56 EUR; 2500000 EUR
    de | am 3. März, um 14:30 | XXXX-03-03T14:30?
    de | Mittwoch, den 3. März 2021 | 2021-03-03
    fr | le 1er août 2021, 1 234,5 euros et 3 millions de dollars | 2021-08-01; 1234.5 EUR; 3000000 USD
    es | 3 de marzo de 2021 | 2021-03-03
    pt-BR | R$ 1.500,00 ou 2 bilhões de reais | 1500 BRL; 2000000000 BRL
    zh | 他于2021年3月3日下午3:30付了3万5000元 | 2021-03-03T15:30; 35000 CNY
    ja | ２０２１年３月に１００円 | 2021-03; 100 JPY
    und | 1,234 on 2021-03-03 | 1234?; 2021-03-03
    x-klingon!! | 1.234,5 | 1234.5
    en | Tuesday, March 3 | XXXX-03-03?
    en | Tuesday or yesterday | XXXX-WXX-2?; XXXX-XX-XX?
    en | 03/04/2005 | 2005-XX-XX?
    en | 03/04/2005 and 25/04/2005 | 2005-04-03; 2005-04-25
    en | 03/04/2005 and 25.04.2005 | 2005-XX-XX?; 2005-04-25
    en | 03/04/2005, 25/04/2005, 04/25/2005 | 2005-XX-XX?; 2005-04-25; 2005-04-25
    en-GB | 03/04/05 | 2005-04-03
    en-US | 03/04/05 | 2005-03-04
    zh | 03/04/05 | 2003-04-05
    en | 2024-03-05T14:30:00Z | 2024-03-05T14:30:00
""")
def test_plain_values_follow_the_language(row):
    assert read(row[1], row[0]) == row[2]


@pytest.mark.parametrize(
    "text",
    ["Theresa May may march.", "Good morning, no one saw the fall.", "3M's B-52, v1.2.3 at 10.0.0.1", "a second try"],
)
def test_lookalikes_are_no_values(text):
    assert values_in(text, today=WEDNESDAY) == []


def test_a_value_has_its_place_and_kind():
    text = "İt cost $4 (5%) for 3 in early\nMay 2020, for about two days, weekly, from 9:15 am."
    assert [(text[own.start : own.end], own.kind) for own in values_in(text)] == [
        ("$4", "money"),
        ("5%", "percent"),
        ("3", "number"),
        ("early\nMay 2020", "date"),
        ("about two days", "duration"),
        ("weekly", "set"),
        ("9:15 am", "time"),
    ]


def test_every_reading_is_kept_and_carried_forward():
    first, second = values_in("On 03/04/05, and the day after that.")
    assert first.readings == ("2003-04-05", "2005-03-04", "2005-04-03")
    assert second.readings == ("2003-04-06", "2005-03-05", "2005-04-04")
    assert values_in("am Montag", "de", WEDNESDAY)[0].readings == ("2024-03-04", "2024-03-11")


def test_corrections_replace_and_anchor():
    text = "On 03/04/05 came 7, and the next day 8."
    corrected = [Value(17, 18, "", ""), Value(3, 11, "date", "2005-04-03")]
    assert read(text, corrected=corrected) == "2005-04-03; 2005-04-04; 8"
    with pytest.raises(InputError):
        values_in("short", corrected=corrected)


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_cldr_writes_is_read_back(language):
    rng, locale = random.Random(language), language.replace("-", "_")
    for _ in range(12):
        day, number = date(1970, 1, 1) + timedelta(rng.randrange(25_000)), Decimal(rng.randrange(10**9) * 2 + 1) / 100
        for width in ("full", "long", "medium", "short"):
            assert read(format_date(day, width, locale), language) == day.isoformat()
        assert read(format_decimal(number, locale=locale), language) == str(number)
        assert read(format_currency(number, "EUR", locale=locale), language) == f"{number} EUR"
    assert values_in(format_percent(0.25, locale=locale), language)[0][2:4] == ("percent", "25")


def test_any_jumble_gives_ordered_values_that_could_have_been_typed():
    words = "the a last next that of to and ago later every May Friday week day years quarter half second night"
    words += " two hundred million 0 3 29 1994 0000 9999999 1/2 03/04/05 5:30 pm $ % - , . February summer 1990s"
    rng = random.Random(0)
    for today in [None, WEDNESDAY, date.min, date.max] * 8:
        text = " ".join(rng.choices(words.split(), k=150))
        values = values_in(text, today=today)
        offsets = [offset for own in values for offset in own[:2]]
        assert offsets == sorted(offsets)
        for own in values:
            assert checked(own.kind, f"{own.value} {own.unit}") == (own.value, own.unit), text[own.start : own.end]


def test_a_short_string_has_one_value_or_none():
    found = [value_of(text, "en") for text in ("(1994).", "June 1994", "May", "one", "pp. 12-19", "How 3 firms grew")]
    assert [own and own.value for own in found] == ["1994", "1994-06", "XXXX-05", "1", None, None]


@pytest.mark.parametrize(
    ("meta", "language", "expected"),
    [
        ({"date": "2024-03-06T23:30:00-05:00"}, "en", WEDNESDAY),
        ({"Date": "Wed, 06 Mar 2024 10:00:00 +0100"}, "zh", WEDNESDAY),
        ({"created": "2020-01-01", "PUBLISHED": "6. März 2024"}, "de", WEDNESDAY),
        ({"published_at": "10:15, March 6th, 2024"}, "en", WEDNESDAY),
        ({"date": " 6-MAR-2024 15:01:01.79"}, "en", WEDNESDAY),
        ({"date": 20240306}, "en", WEDNESDAY),
        ({"date": datetime(2024, 3, 6, 9)}, "en", WEDNESDAY),
        ({"date": "06/03/2024"}, "fr", WEDNESDAY),
        ({"date": "06/03/2024", "created": "2020-01-01"}, "en", None),
        ({"date": "2024-03", "created": "2020-01-01"}, "en", None),
        ({"date": None, "title": "2024-03-06"}, "en", None),
    ],
)
def test_the_documents_date(meta, language, expected):
    assert date_of(meta, language) == expected


@examples("""
    199 | 1990-01-01 | 1999-12-31
    2024 | 2024-01-01 | 2024-12-31
    2024-Q2 | 2024-04-01 | 2024-06-30
    2024-WI | 2023-12-01 | 2024-02-29
    2023-02-XX | 2023-02-01 | 2023-02-28
    2020-W53 | 2020-12-28 | 2021-01-03
    2024-W10-WE | 2024-03-09 | 2024-03-10
    2024-03-05T14:30 | 2024-03-05 | 2024-03-05
""")
def test_the_days_of_a_value(row):
    assert tuple(map(str, days_of(row[0]))) == row[1:]


def test_unknown_values_have_no_days():
    assert not any(map(days_of, ["XXXX-03-05", "P3D", "PAST_REF", "2023-02-29", "2021-W53", "0000", ""]))


def test_typed_values_are_tidied():
    assert checked("money", " 1234.50 eur") == ("1234.5", "EUR")
    assert checked("duration", "p3d") == ("P3D", "")
    assert checked("time", "2024-03-05 14:30") == ("2024-03-05T14:30", "")
    assert checked("date", "xxxx-02-29") == ("XXXX-02-29", "")
    assert checked("percent", "+12.0 %") == ("12", "")


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("date", "2023-02-29"),
        ("date", "03/04/05"),
        ("time", "2024-03-05T25:00"),
        ("duration", "PT"),
        ("number", "NaN"),
        ("money", "1,5 EUR"),
        ("colour", "red"),
    ],
)
def test_bad_typed_values_are_refused(kind, typed):
    with pytest.raises(InputError, match=r"like|one of"):
        checked(kind, typed)


def test_a_role_with_bounds_needs_a_number_between_them():
    role = Role("year", frozenset(), bounds=(1900, 2100))
    assert all(map(role.allows, ["1994", "03.04.1994", "1850-1950", "the 1990s", "1,994", "2 thousand"]))
    assert not any(map(role.allows, ["", "-1994", "19.94", "1994 mln"]))
