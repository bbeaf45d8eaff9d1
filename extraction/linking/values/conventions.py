"""How a language writes dates and amounts, from CLDR."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_currency_name, get_decimal_symbol, get_group_symbol, get_territory_currencies
from babel.units import format_unit

from extraction.linking.values.numbers import SCALES, Numerals
from extraction.linking.values.spelling import folded, spaced

_UNSPACED = ("zh", "yue", "ja", "ko", "th", "lo", "km", "my")  # Korean joins particles to its words
_COUNTS = (1, 2, 5)  # which between them take most languages' plural forms
_TRADED = "USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD INR BRL MXN RUB KRW SEK NOK DKK PLN TRY ZAR DEM FRF"
_CODES_THAT_ARE_WORDS = {"ALL", "AMD", "BAM", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "PHP", "SOS", "TOP"}
_SYMBOLS = {"$": "USD", "us$": "USD", "c$": "CAD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW"}
_SYMBOLS |= {"a$": "AUD", "hk$": "HKD", "nz$": "NZD", "s$": "SGD", "r$": "BRL", "₽": "RUB", "₺": "TRY", "₪": "ILS"}
_ENGLISH_NAMES = {
    "USD": "u.s. dollars,u.s. dlrs",
    "CAD": "canadian dlrs",
    "GBP": "stg,sterling,pounds sterling",
    "JPY": "yen",
    "CNY": "yuan,renminbi",
    "DEM": "deutsche marks",
    "": "peso,pesos,franc,francs,rupee,rupees,crowns,kronor,kroner,dinars,lira,lire,shillings",  # of many countries
}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "tn": 10**12}


@dataclass(frozen=True, eq=False)
class Conventions:
    """All names are folded."""

    is_english: bool
    is_spaced: bool
    months: Mapping[str, int]
    abbreviations: frozenset[str]  # those of the months' names that are no date by themselves
    weekdays: Mapping[str, int]
    layouts: tuple[str, ...]  # CLDR's patterns for dates
    order: str  # of a date in digits, such as "dmy"; nothing if it is not settled
    half_days: Mapping[str, str]  # "am" or "pm"
    has_12_hours: bool
    numerals: Numerals
    short_scales: Mapping[str, int]  # only of money, as "5m" may be metres
    symbols: Mapping[str, str]  # which may stand before the number
    currencies: Mapping[str, str]  # names, which follow it
    codes: frozenset[str]
    percent: frozenset[str]
    is_percent_first: bool


@lru_cache(maxsize=32)
def conventions_of(language: str) -> Conventions:
    """An unknown language gets English names, with no order for dates and no decimal mark."""
    known = _locale(language)
    locale = known or Locale("en")
    is_english, is_spaced = bool(known) and locale.language == "en", locale.language not in _UNSPACED
    wide, short = _months(locale, "wide"), _months(locale, "abbreviated")
    if locale.language == "en":
        short |= {name[:3]: month for name, month in wide.items()} | {"sept": 9}
    scales = SCALES | ({} if is_spaced else {"百": 100, "千": 1000}) | dict(_scales(locale))
    short_scales = {name: scales.pop(name) for name in [*scales] if name.isascii() and len(name) < 3}
    scales |= {name: short_scales.pop(name) for name in ("bn", "mn")}
    marks = (get_decimal_symbol(locale), folded(get_group_symbol(locale))) if known else ("", "")
    order = "".join(dict.fromkeys(re.findall("[dmy]", locale.date_formats["short"].pattern.lower())))
    skeletons = ("yMMMd", "yMMMM", "yMMM", "MMMMd", "MMMd", "y")
    layouts = [locale.date_formats["long"], *filter(None, map(locale.datetime_skeletons.get, skeletons))]
    periods = locale.day_periods["format"]["abbreviated"]
    symbols, currencies = _currencies(locale)
    return Conventions(
        is_english=is_english,
        is_spaced=is_spaced,
        months=short | wide,
        abbreviations=frozenset(short.keys() - wide.keys()),
        weekdays={
            _name(name): day + 1 for own in ("format", "stand-alone") for day, name in locale.days[own]["wide"].items()
        },
        layouts=tuple(dict.fromkeys(layout.pattern for layout in layouts)),
        order="" if str(locale) == "en" else order,
        half_days={name: half for half in ("am", "pm") for name in (half, f"{half[0]}.m", _name(periods[half]))}
        if locale.language != "de"  # where "am" is "on the"
        else {},
        has_12_hours=is_english or "h" in re.sub("'.*?'", "", locale.time_formats["short"].pattern),
        numerals=Numerals(*marks, scales, is_spaced),
        short_scales=_SHORT_SCALES | short_scales,
        symbols=symbols,
        currencies=currencies,
        codes=frozenset(get_global("all_currencies").keys() - _CODES_THAT_ARE_WORDS),
        percent=frozenset({"%", "pct", "percent", "per cent", *_percent(locale)}),
        is_percent_first=locale.percent_formats[None].pattern.startswith("%"),
    )


def _locale(language: str) -> Locale | None:
    """The closest that CLDR has."""
    parts = re.findall("[a-z0-9]+", language.lower())[:3]
    while parts and parts[0] not in ("und", "root"):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(parts))
        parts.pop()
    return None


def _name(written: str) -> str:
    return spaced(folded(re.sub("['\u200e\u200f]", "", written))).rstrip(".")


def _months(locale: Locale, width: str) -> dict[str, int]:
    names = (pair for use in ("format", "stand-alone") for pair in locale.months[use][width].items())
    return {folded(name).rstrip("."): month for month, name in names if not name.isdigit()}


def _scales(locale: Locale) -> Iterator[tuple[str, int]]:
    for width in ("short", "long"):
        for patterns in locale.compact_decimal_formats.get(width, {}).values():
            for size, own in patterns.items():
                if found := re.fullmatch(r"(0+) ?([^0;]+)", _name(own.pattern)):
                    yield found[2], int(size) // 10 ** (len(found[1]) - 1)


def _percent(locale: Locale) -> set[str]:
    written = (_name(format_unit(count, "concentr-percent", "long", locale=locale)) for count in _COUNTS)
    return {own[1:].strip() for own in written if own[0].isdigit()} - {""}


def _currencies(locale: Locale) -> tuple[dict[str, str], dict[str, str]]:
    """Symbols and names. A bare "$", "dollars" or "francs" is the region's own, if it has such a currency."""
    likely = get_global("likely_subtags").get(locale.language, "").rpartition("_")[2]
    local = get_territory_currencies(locale.territory or likely)[:1]
    codes = [*_TRADED.split(), *local]
    symbols = _SYMBOLS | {
        folded(own): code for code in codes if (own := locale.currency_symbols.get(code, code)) != code
    }
    names = {_name(get_currency_name(code, count, locale)): code for code in codes for count in _COUNTS}
    names = {name: code for name, code in names.items() if name != code.lower()}

    def words(code: str) -> list[list[str]]:
        return [re.split("[ -]", name) for name, own in names.items() if own == code]

    # The noun is the word that two dollars have in common, and it stands at the same end of every name.
    noun = 0 if {own[0] for own in words("USD")} & {own[0] for own in words("CAD")} else -1
    bare = {own[noun]: code for code in ("USD", *local) for own in words(code)}
    if locale.language == "en":
        bare = {name: code for code, own in _ENGLISH_NAMES.items() for name in own.split(",")} | bare
        bare |= dict.fromkeys(("dlr", "dlrs", "cent", "cents", "ct", "cts"), bare["dollars"])
        bare |= {"pound": "", "pounds": "", "pence": "GBP"}  # pounds may be a weight
    elif locale.language in ("zh", "ja") and local:
        bare["元" if locale.language == "zh" else "円"] = local[0]
    return symbols, {"euro": "EUR", "euros": "EUR"} | bare | names
