"""A column of dates, however they are spelled, in ISO 8601."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

_SPELLINGS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
_EITHER_WAY = ("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y")


def date_reader(sample: Sequence[str], notes: Counter[str]) -> Callable[[str], str]:
    """Whether 03/04/2024 is in March or in April is told by the column's other dates, or not at all."""
    shown = [own for own in _EITHER_WAY if any(_only_reading(cell) == own for cell in sample)]
    spellings = [*_SPELLINGS, *(shown if len(shown) == 1 else ())]

    @lru_cache(maxsize=4096)
    def in_iso(cell: str) -> str | None:
        return next(filter(None, (_parsed(cell, spelling) for spelling in spellings)), None)

    def read(cell: str) -> str:
        if not (date := in_iso(cell)) and len(cell) <= 10 and any(_parsed(cell, own) for own in _EITHER_WAY):
            notes["dates kept as they are written, as day and month could be either way round"] += 1
        return date or cell

    return read


def _only_reading(cell: str) -> str | None:
    readings = [spelling for spelling in _EITHER_WAY if _parsed(cell, spelling)]
    return readings[0] if len(readings) == 1 else None


def _parsed(cell: str, spelling: str) -> str | None:
    with suppress(ValueError):
        return datetime.strptime(cell, spelling).date().isoformat()
    return None
