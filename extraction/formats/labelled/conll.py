"""CoNLL columns: a token per line, in any of the schemes IOB1, IOB2, BILOU and IOBES."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise, starmap
from typing import Any, NamedTuple

from extraction.document import Document, Span, check_characters, check_name, check_text, normalised
from extraction.errors import InputError, Unclear
from extraction.formats.losses import Writing, count_losses
from extraction.formats.records import Reading, Record, record
from extraction.overlaps import longest_first

DOCUMENT_START = "-DOCSTART-"
TAG = re.compile(r"O|[BIESLU][-_].+", re.IGNORECASE)
_STRICT_TAG = re.compile(TAG.pattern)
_SENTENCES_SAMPLED = 200
_TAG_HEADINGS = ("tag", "tags", "label", "labels", "ner", "entity")
_CHUNKS = {"NP", "VP", "PP"}

Row = tuple[int, list[str]]  # a line's number and its cells
Sentence = list[Row]


class Columns(NamedTuple):
    word: int
    tag: int
    width: int


def read(reading: Reading) -> Iterator[Record]:
    """A document per -DOCSTART- line or, where there is none, per sentence."""
    sentences = _sentences(reading)
    sample = list(islice(sentences, _SENTENCES_SAMPLED))
    if not sample:
        return
    columns = _find_columns(sample, reading)
    if len(header := sample[0][0][1]) == columns.width and header[columns.tag].lower() in _TAG_HEADINGS:
        sample = [sentence for sentence in (sample[0][1:], *sample[1:]) if sentence]
    # Label Studio starts its file with the marker, and then has a task between blank lines.
    has_documents = not sample or sample[-1][-1][1][1:3] != ["-X-", "_"]
    document: list[Sentence] | None = None
    for sentence in chain(sample, sentences):
        if sentence[0][1][0] == DOCUMENT_START and not has_documents:
            yield from _records([sentence[1:]], columns)
        elif sentence[0][1][0] == DOCUMENT_START:
            yield from _records(document or [], columns)
            document = [sentence[1:]]
        elif document is None:
            yield from _records([sentence], columns)
        else:
            document.append(sentence)
    yield from _records(document or [], columns)


def document_of(sentences: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Document:
    """From each sentence's words and tags. Words are joined by spaces, and sentences by line breaks."""
    lines, start = [], 0
    spans: list[list[Any]] = []
    for words, tags in sentences:
        open_label = None
        for word, tag in zip(words, tags, strict=True):
            end = start + len(word)
            label, continues, leaves_open = _meaning(tag)
            if continues == open_label:
                spans[-1][1] = end
            elif label:
                spans.append([start, end, label])
            open_label, start = leaves_open, end + 1
        lines.append(" ".join(words))
    return Document(check_text("\n".join(lines)), spans=tuple(starmap(Span, spans)), state="done")


@lru_cache(maxsize=1024)
def _meaning(tag: str) -> tuple[str, str | bool, str | None]:
    """Its label, the label that it can continue, and the label that the next tag can continue."""
    prefix, label = tag[0].upper(), tag[2:] and check_name(tag[2:], "a label")
    return label, prefix in "IEL" and normalised(label), normalised(label) if prefix in "BI" else None


def _sentences(reading: Reading) -> Iterator[Sentence]:
    for block in reading.blocks():
        rows = [(number, _cells(line)) for number, line in block]
        starts = [i for i, (_, cells) in enumerate(rows) if i == 0 or cells[0] == DOCUMENT_START]
        yield from (rows[first:end] for first, end in pairwise([*starts, len(rows)]))


def looks_like(head: str) -> bool:
    """Nearly all rows are as wide as each other and have a tag, and some tag starts a span."""
    rows = [_cells(line) for line in head.split("\n")[:2000] if line.strip() and not line.startswith(("# ", "-DOC"))]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    tags = [[cell for cell in cells if _STRICT_TAG.fullmatch(cell)] for cells in rows if len(cells) == width > 1]
    return sum(map(bool, tags)) >= max(0.8 * len(rows), 2) and any(set(own) - {"O"} for own in tags)


def _cells(line: str) -> list[str]:
    cells = line.split("\t" if "\t" in line.strip() else " ")
    return [stripped for cell in cells if (stripped := cell.strip())]


def _find_columns(sample: list[Sentence], reading: Reading) -> Columns:
    """Of the columns of tags, one of names goes before one of phrases. The words' is the most varied other one."""
    rows = [cells for sentence in sample for _, cells in sentence if cells[0] not in ("#", DOCUMENT_START)]
    if not rows:
        return Columns(0, 1, 2)
    count = Counter(map(len, rows)).most_common(1)[0][0]
    table = list(zip(*(cells for cells in rows if len(cells) == count), strict=True))
    tags = [i for i, cells in enumerate(table) if 2 * sum(bool(TAG.fullmatch(cell)) for cell in cells) >= len(cells)]
    others = [i for i in range(count) if i not in tags] or tags[:-1]
    if not tags or not others:
        check_characters("".join(rows[0]))
        raise InputError("CoNLL needs a column of words and one of tags such as O and B-ORG, split by tabs or spaces")

    def as_words(i: int) -> tuple[bool, bool, int]:
        letters = "".join(table[i])
        return any(map(str.isalpha, letters)), not letters.isupper(), len(set(table[i]))

    def as_tags(i: int) -> tuple[bool, int, int]:
        labels = [cell[2:] for cell in table[i] if cell[2:]]
        return _CHUNKS.isdisjoint(labels), len(labels), i

    reading.columns = [str(number + 1) for number in range(count)]
    if (asked := reading.options.text_column) and asked not in reading.columns:
        raise Unclear("text_column", f"the column of words must be a number from 1 to {count}")
    word = int(asked) - 1 if asked else max(others, key=as_words)
    tags = [i for i in tags if i != word] or tags
    reading.notes["further columns of tags passed over"] += len(tags) - 1
    return Columns(word, max(tags, key=as_tags), count)


def _records(sentences: list[Sentence], columns: Columns) -> Iterator[Record]:
    parsed, first_line = [], 0
    for sentence in sentences:
        words, tags = [], []
        for number, cells in sentence:
            if len(cells) == columns.width and TAG.fullmatch(cells[columns.tag]):
                words.append(cells[columns.word])
                tags.append(cells[columns.tag])
                first_line = first_line or number
            elif words or not cells[0].startswith("#"):  # comments stand before a sentence
                yield number, _fault(cells, columns)
                return
        if words:
            parsed.append((words, tags))
    if parsed:
        yield record(first_line, document_of, parsed)


def _fault(cells: list[str], columns: Columns) -> InputError:
    if len(cells) != columns.width:
        return InputError(f"the other rows have {columns.width} columns, and this one has {len(cells)}")
    return InputError(f"{cells[columns.tag][:40]!r} is not a tag such as O, B-ORG or I-ORG")


def write(documents: Iterable[Document], writing: Writing) -> Iterator[str]:
    """IOB2. Tokens end at white space and at the edges of spans; each line of the text is a sentence."""
    losses = writing.losses
    for document in documents:
        if document.state != "done":
            losses["documents left out, as they are not done"] += 1
            losses["spans left out with them"] += sum(len(sheet.spans) for sheet in (document, *document.sheets))
            continue
        spans = longest_first(document.spans)
        losses["overlapping spans dropped"] += len(document.spans) - len(spans)
        count_losses(document, losses, holds=["state"])
        yield f"{DOCUMENT_START}\tO\n\n{''.join(_rows(document.text, spans)).rstrip()}\n\n"


def _rows(text: str, spans: list[Span]) -> Iterator[str]:
    position, is_in_sentence = 0, False
    for span in [*spans, Span(len(text), len(text), "")]:
        for token in re.findall(r"\S+|\n", text[position : span.start]):
            if token != "\n":
                yield f"{token}\tO\n"
            elif is_in_sentence:
                yield "\n"
            is_in_sentence = token != "\n"
        for number, token in enumerate(text[span.start : span.end].split()):
            yield f"{token}\t{'I' if number else 'B'}-{span.label}\n"
            is_in_sentence = True
        position = span.end
