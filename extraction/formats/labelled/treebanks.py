"""CoNLL's later forms, which have no column of span tags: CoNLL-U, and CoNLL-2012 with its coreference brackets."""

import re
from collections import defaultdict
from collections.abc import Iterator

from extraction.document import Document, check_text
from extraction.errors import InputError
from extraction.formats.json_values import id_of
from extraction.formats.labelled.markings import Markings
from extraction.formats.records import Reading, Record, record

BEGIN = "#begin document"


def read_conllu(reading: Reading) -> Iterator[Record]:
    """The running text alone: a document per "# newdoc" or, where there is none, per sentence."""
    first, id, parts, has_documents = 0, None, list[str](), False
    for block in reading.blocks():
        comments = dict(re.findall(r"^#\s*(newdoc|newpar|text\b)(?: id)? *=? *([^\r\n]*)", _joined(block), re.M))
        has_documents = has_documents or "newdoc" in comments
        if "newdoc" in comments or not has_documents:
            if parts:
                yield record(first, _document, parts, id)
            first, id, parts = block[0][0], comments.get("newdoc"), []
        rows = [line.split("\t") for _, line in block if not line.startswith("#")]
        if any(len(row) != 10 for row in rows):
            yield block[0][0], InputError("a row of this sentence does not have CoNLL-U's ten columns")
        elif rows:
            reading.notes["sentences whose parts of speech and syntax were passed over"] += 1
            words = comments.get("text") or " ".join(row[1] for row in rows if row[0].isdigit())
            parts += ["\n\n" if "newpar" in comments else " ", words]
    if parts:
        yield record(first, _document, parts, id)


def _joined(block: list[tuple[int, str]]) -> str:
    return "".join(line for _, line in block)


def _document(parts: list[str], id: str | None) -> Document:
    return Document(check_text("".join(parts[1:])), id_of(id))


def read_coreference(reading: Reading) -> Iterator[Record]:
    """Each mention is a span, with its chain's number as an attribute."""
    first, id, rows = 0, "", list[list[str]]()
    for number, line in reading.lines():
        if line.startswith(BEGIN):
            first, id, rows = number, re.sub(r"[()]|; part 0+$", "", line[len(BEGIN) :].strip()), []
        elif line.startswith("#end document"):
            yield record(first, _with_mentions, reading, rows, id)
            rows = []
        else:
            rows.append([] if line.isspace() else line.rstrip("\r\n").split("\t" if "\t" in line else None))
    if any(rows):
        yield first, InputError('the document has no "#end document"')


def _with_mentions(reading: Reading, rows: list[list[str]], id: str) -> Document:
    parts, length, gap, mentions, opened = [], 0, "", [], defaultdict[str, list[int]](list)
    for row in rows:
        if not row:
            gap = gap and "\n"
            continue
        if len(row) < 5:
            raise InputError("a row needs the word in its fourth column, and the brackets in its last")
        start, length = length + len(gap), length + len(gap) + len(row[3])
        parts += [gap, row[3]]
        gap = " "
        for opens, chain, closes in re.findall(r"(\(?)(\d+)(\)?)", row[-1]):
            opened[chain] += [start] if opens else []
            if closes and not opened[chain]:
                raise InputError(f"a bracket of chain {chain} closes without having opened")
            mentions += [(opened[chain].pop(), length, chain)] if closes else []
    if any(opened.values()):
        raise InputError("a bracket is never closed")
    marks = Markings("".join(parts), reading.notes)
    for start, end, chain in sorted(mentions):
        marks.add_span(None, start, end, "mention", None, (), {"chain": chain})
    return marks.document(id=id_of(id), state="done")
