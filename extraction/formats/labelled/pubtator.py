"""PubTator: a title, an abstract, and a line for each mention. The text is the two with one space between."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from extraction.document import Document, check_characters
from extraction.errors import InputError
from extraction.formats.json_values import id_of
from extraction.formats.labelled.markings import Markings
from extraction.formats.labelled.offsets import is_quote
from extraction.formats.losses import Writing, count_losses
from extraction.formats.records import Reading, Record

CONCEPT, RELATIONS = "concept", "concept relations"  # the latter join ids, and not spans, so they stay metadata

_PASSAGE = re.compile(r"([^|\t]+)\|([taTA])\|(.*)", re.DOTALL)
_NOT_IN_A_LINE = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]")

_Lines = list[tuple[int, str]]


def read(reading: Reading) -> Iterator[Record]:
    for block in reading.blocks():
        lines = [(number, line.rstrip("\r\n")) for number, line in block]
        for _, group in groupby(lines, key=lambda numbered: re.split(r"[|\t]", numbered[1], maxsplit=1)[0]):
            yield _record(reading, list(group))


def _record(reading: Reading, lines: _Lines) -> Record:
    """Spaces at the end of the title may or may not have been counted."""
    exact = _read(reading, lines)
    return _read(reading, [(n, line.rstrip(" ")) for n, line in lines]) if isinstance(exact[1], InputError) else exact


def _read(reading: Reading, lines: _Lines) -> Record:
    first = number = lines[0][0]
    try:
        passages = [found for _, line in lines if (found := _PASSAGE.match(line))]
        if not passages:
            raise InputError("a PubTator record starts with ID|t|title")
        title, abstract = ("".join(own[3] for own in passages if own[2].lower() == kind) for kind in "ta")
        marks, relations, misquoted = Markings(f"{title} {abstract}" if abstract else title, reading.notes), [], 0
        for number, line in lines:
            match [] if _PASSAGE.match(line) else check_characters(line).split("\t"):
                case [_, start, end, quote, label, *concepts] if re.fullmatch(
                    "[0-9]{1,9} [0-9]{1,9}", f"{start} {end}"
                ):
                    concept = " ".join(" ".join(concepts).split())
                    attributes = {} if concept in ("", "-") else {CONCEPT: concept}
                    marks.add_span(number, int(start), int(end), label, None, (), attributes)
                    misquoted += not is_quote(marks.text, [(int(start), int(end))], quote)
                case [_, type, _, _, *_] as cells if not type.isdigit():
                    relations.append(cells[1:])
                case [_, *_]:
                    raise InputError("a mention needs the id, start, end, text and type, with tabs between")
        number = first
        if misquoted > max(1, len(marks.spans) // 2):
            raise InputError("most of its mentions are not at their offsets, which count from the start of the title")
        reading.notes["mentions kept by their offsets, though their text differs"] += misquoted
        meta = {"title": title} | ({RELATIONS: relations} if relations else {})
        return first, marks.document(
            id=id_of(passages[0][1].strip()), meta=meta, state="done" if marks.spans else "open"
        )
    except InputError as error:
        return number, error


def write(documents: Iterable[Document], writing: Writing) -> Iterator[str]:
    losses = writing.losses
    for number, document in enumerate(documents, start=1):
        count_losses(document, losses, holds=("attributes", "meta"))
        text, id = _NOT_IN_A_LINE.sub(" ", document.text), re.sub(r"[|\s]", "_", document.id or str(number))
        losses["documents whose line breaks and tabs became spaces"] += text != document.text
        losses["documents whose metadata was dropped"] += bool(
            document.meta.keys() - {"title", "file", "line", RELATIONS}
        )
        title = _title(text, document.meta.get("title"))
        lines = [f"{id}|t|{title}", f"{id}|a|{text[len(title) + 1 :]}"]
        for span in document.spans:
            losses["attributes of spans dropped"] += len(span.attributes.keys() - {CONCEPT})
            concept = _NOT_IN_A_LINE.sub(" ", str(span.attributes.get(CONCEPT, "-")))
            lines.append(f"{id}\t{span.start}\t{span.end}\t{text[span.start : span.end]}\t{span.label}\t{concept}")
        relations = document.meta.get(RELATIONS)
        for cells in relations if isinstance(relations, list) else ():
            if isinstance(cells, list):
                lines.append("\t".join([id, *(_NOT_IN_A_LINE.sub(" ", str(cell)) for cell in cells)]))
        yield "\n".join(lines) + "\n\n"


def _title(text: str, known: object) -> str:
    """Up to a space that stands between two words, since readers put one back there."""
    if isinstance(known, str) and text.startswith(f"{known} ") and len(text) > len(known) + 1:
        return known
    found = re.search(r"[.?!] (?=\S)", text)
    return text[: found.start() + 1] if found else text
