"""The learning benchmark's corpora, as done documents of one sentence each."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

import sentencex

from extraction.document import Document, Span
from extraction.formats.intake import read_all
from extraction.formats.labelled.conll import document_of

Tagged = tuple[list[str], list[str]]  # words and tags


def redocred(data: Path, split: str) -> Iterator[Tagged]:
    """Its mentions are the spans, longest first where they overlap."""
    for article in json.loads(gzip.decompress((data / "redocred" / f"{split}_revised.json.gz").read_bytes())):
        tags = [["O"] * len(sentence) for sentence in article["sents"]]
        mentions = [mention for entity in article["vertexSet"] for mention in entity]
        for mention in sorted(mentions, key=lambda mention: mention["pos"][0] - mention["pos"][1]):
            own, (first, end) = tags[mention["sent_id"]], mention["pos"]
            if set(own[first:end]) == {"O"}:
                own[first:end] = [f"{'I' if i else 'B'}-{mention['type']}" for i in range(end - first)]
        yield from zip(article["sents"], tags, strict=True)


def read(path: Path) -> list[Document]:
    return [Document(own.text, spans=own.spans, state="done") for own in read_all([path])[0]]


def ncbi(data: Path, split: str) -> Iterator[Document]:
    """With one label. No sentence ends inside a span."""
    for abstract in read(data / "ncbi-disease" / f"NCBI{split}set_corpus.txt"):
        start = 0
        for end in (own["end_index"] for own in sentencex.get_sentence_boundaries("en", abstract.text)):
            if abstract.text[start:end].strip() and not any(span.start < end < span.end for span in abstract.spans):
                inside = (span for span in abstract.spans if start <= span.start < end)
                spans = tuple(Span(span.start - start, span.end - start, "Disease") for span in inside)
                yield Document(abstract.text[start:end].rstrip(), meta={"is_running": True}, spans=spans, state="done")
                start = end


def english(data: Path) -> dict[str, tuple[list[Document], list[Document]]]:
    """Training and test sentences, by corpus."""
    dev, test = ([document_of([sentence]) for sentence in redocred(data, split)] for split in ("dev", "test"))
    return {
        "redocred": (dev, test),
        "wnut17": (read(data / "wnut17" / "wnut17train.conll"), read(data / "wnut17" / "emerging.test.annotated")),
        "ncbi": (list(ncbi(data, "train")), list(ncbi(data, "test"))),
    }
