"""Tells a file's format from its ending and, where formats share one, from how it starts."""

import re
from collections import Counter

from extraction.formats.catalogue import FORMATS, told_by
from extraction.formats.json_values import Json, sample_of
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
    told = told_by(reading.source.ending)
    if told in ("", "text", "conll") or reading.source.ending in (".tsv", ".tab"):
        head = reading.head()
        starts = (name for name, start in _STARTS.items() if re.match(start, head.lstrip()))
        told = next(starts, "") or ("conll" if conll.looks_like(head) else "") or told
        told = "inline" if told in ("", "text") and _has_inline_tags(head) else told
    if told == "jsonl":
        dialects = Counter(filter(None, map(_dialect, sample_of(reading))))
        return dialects.most_common(1)[0][0] if dialects else told
    return told if told and FORMATS[told].reader else ""


def _has_inline_tags(head: str) -> bool:
    """Some tag opens and closes that is not HTML's, and none closes without having opened."""
    tags = [(tag[1], tag[2].lower()) for tag in inline.TAG.finditer(head)]
    opened, closed = ({name for slash, name in tags if bool(slash) == closes} for closes in (False, True))
    return bool(closed - _HTML_TAGS) and closed <= opened and not closed & {"html", "body", "script"}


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
        case {"spans": _}:
            return "jsonl"
        case {"Comments": list()} | {"annotation_approver": _} | {"entities": [], "relations": []} | {"label": []}:
            return "doccano"
    for key in ("label", "labels", "entities", "annotations"):
        match value.get(key):
            case [[int(), int(), _], *_] | [{"start_offset": _}, *_]:
                return "doccano"
    return ""
