"""Tells a file's format from its ending and, where formats share one, from how it starts."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from extraction.formats.catalogue import FORMATS, told_by
from extraction.formats.json_values import Json, objects_in, sample_of
from extraction.formats.labelled import conll, inline
from extraction.formats.labelled.tagged_tokens import TAG_KEYS
from extraction.formats.records import Reading

_STARTS = {
    "pdf": r"%PDF-",
    "conll-2012": r"#begin document",
    "pubtator": r"[^|\s]+\|t\|.*\s+[^|\s]+\|a\|",
    "medline": r"PMID- ",
    "ris": r"(?:.*\n){0,5}TY  - ",
    "mbox": r"From \S+ .*\d{4}.*\n[\w-]+: ",
    "html": r"(?i:<!doctype html|<html[\s>])",
    "jsonl": r'(\[\s*)?\{\s*"[^"\n]*"\s*:',
}
_ANNOTATION_KEY = re.compile(
    r'"(?:labels?|entities|annotations)"\s*:\s*\[|"_input_hash"|"answer"\s*:\s*"(?:accept|reject|ignore)"'
)
_HTML_TAGS = {
    "a",
    "b",
    "br",
    "code",
    "div",
    "em",
    "font",
    "i",
    "li",
    "p",
    "span",
    "strong",
    "sub",
    "sup",
    "td",
    "u",
    "ul",
}


def format_of(reading: Reading) -> str:
    """Empty if nothing tells it."""
    told = by_ending = told_by(reading.source.ending)
    if told in ("", "text", "conll") or reading.source.ending in (".tsv", ".tab"):
        head = reading.head()
        starts = (name for name, start in _STARTS.items() if re.match(start, head.lstrip()))
        told = next(starts, "") or ("conll" if conll.looks_like(head) else "") or told
        told = "inline" if told in ("", "text") and _has_inline_tags(head) else told
    if told == "jsonl":
        dialects = Counter(filter(None, map(_dialect, sample_of(reading))))
        return dialects.most_common(1)[0][0] if dialects else _later_dialect(reading) or told
    if told != by_ending and by_ending == "text":
        reading.notes[f"text files read as {FORMATS[told].title}"] += 1
    return told if told and FORMATS[told].reader else ""


def _later_dialect(reading: Reading) -> str:
    """Where the first records have no annotations. The file is parsed only if it could have some."""
    if not any(_ANNOTATION_KEY.search(piece) for piece in _pieces(reading)):
        return ""
    return next(filter(None, (_dialect(value) for _, value in objects_in(reading) if isinstance(value, dict))), "")


def _pieces(reading: Reading) -> Iterator[str]:
    with reading.open() as stream:
        yield from iter(partial(stream.read, 1 << 20), "")


def _has_inline_tags(head: str) -> bool:
    """Most of the tags that open and close are not HTML's, and none closes without having opened."""
    tags = [(tag[1], tag[2].lower()) for tag in inline.TAG.finditer(head)]
    opened, closed = ({name for slash, name in tags if bool(slash) == closes} for closes in (False, True))
    return (
        len(closed - _HTML_TAGS) > len(closed & _HTML_TAGS)
        and closed <= opened
        and not closed & {"html", "body", "script"}
    )


def _dialect(value: Json) -> str:
    match value:
        case {"done": bool()} | {"relations": [{"args": _}, *_]}:
            return "jsonl"
        case {"data": dict()} if "text" not in value:
            return "label-studio"
        case {"annotation_id": _, "annotator": _} | {"label": [{"labels": _}, *_]}:
            return "label-studio"
        case {"_input_hash": _} | {"_task_hash": _} | {"answer": "accept" | "reject" | "ignore", "text": _}:
            return "prodigy"
        case {"tokens": [{"start": _}, *_]} | {"relations": [{"child": _}, *_]}:
            return "prodigy"
        case {"tokens": [str(), *_]} if "spans" not in value and not value.keys().isdisjoint(TAG_KEYS):
            return "tokens"
        case {"spans": _} | {"entities": [{"start": _}, *_]}:
            return "jsonl"
        case {"Comments": list()} | {"annotation_approver": _} | {"cats": list()}:
            return "doccano"
    for key in ("label", "labels", "entities", "annotations"):
        match value.get(key):
            case [] | [[int(), int(), _], *_] | [{"start_offset": _}, *_]:
                return "doccano"
    return ""
