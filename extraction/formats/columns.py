"""Which column of a table, or key of a JSON record, holds the text."""

from collections.abc import Mapping, Sequence
from typing import Any

from extraction.document import normalised
from extraction.errors import Unclear
from extraction.formats.records import Reading

TEXT_NAMES = frozenset(["text", "abstract", "body", "content", "contents", "document", "message", "sentence", "tweet"])


def text_column(reading: Reading, sample: Sequence[Mapping[str, Any]]) -> str:
    """The one that was asked for; else the one with a usual name; else the only one that holds prose."""
    reading.columns = names = [*{name: None for row in sample for name, cell in row.items() if isinstance(cell, str)}]
    wanted = normalised(reading.options.text_column)
    named = [name for name in names if normalised(name) == (wanted or "text")]
    if not named and not wanted:
        prose = [name for name in names if _is_prose([row.get(name) for row in sample])]
        named = (
            [name for name in names if normalised(name) in TEXT_NAMES]
            or [name for name in prose if normalised(name).endswith("text")]
            or (prose if len(prose) == 1 else [name for name in prose if normalised(name) == "title"])
            or [name for name in names if len(names) == 1 and normalised(name) != "id"]
        )
        if len(named) == 1:
            reading.notes[f"files whose text was taken from “{named[0]}”"] += 1
    if len(named) == 1:
        return named[0]
    choices = ", ".join(names[:20]) or "none"
    cause = (
        f"no column is called {reading.options.text_column}" if wanted and not named else "the text column is unclear"
    )
    raise Unclear("text_column", f"{cause}; name one of: {choices}")


def _is_prose(cells: list[Any]) -> bool:
    texts = [cell for cell in cells if isinstance(cell, str) and cell]
    return bool(texts) and sum(text.count(" ") + len(text) / 20 for text in texts) >= 3 * len(texts)


def key_called(name: str, row: Mapping[str, Any]) -> str:
    """As the row spells it."""
    return name if name in row else next((key for key in row if normalised(key) == name), name)
