"""The corpora of citations, headers, addresses, announcements and adverts, each as training and test documents."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

from benchmarks import sentences
from extraction.document import Document, Span
from extraction.formats.labelled.conll import document_of

Split = tuple[list[Document], list[Document]]


def inline(source: str, labels: str) -> Document:
    """Spans lose the space around them."""
    text, spans, starts = "", [], {}
    for number, piece in enumerate(re.split(rf"<(/?(?:{labels}))>", source)):
        if number % 2 == 0:
            text += piece
        elif piece[0] != "/":
            starts[piece] = len(text)
        elif (start := starts.pop(piece[1:], None)) is not None and (words := text[start:].strip()):
            start = text.index(words, start)
            spans.append(Span(start, start + len(words), piece[1:]))
    return Document(text, spans=tuple(sorted(spans, key=lambda own: own.place)), state="done")


def citations(data: Path) -> Split:
    documents = sentences.read(data / "cora-citations" / "tagged_references.txt")
    return documents[:350], documents[350:]


def headers(data: Path) -> Split:
    labels = "title|author|affiliation|address|email|phone|web|date|abstract|keyword|note|pubnum|degree|intro"
    records = (data / "cora-headers" / "tagged_headers.txt").read_text().split("<NEW_HEADER>")[1:]
    documents = [inline(own.strip(), labels) for own in records]
    return documents[:500], documents[500:]


def addresses(data: Path) -> Split:
    """Without repeats or test addresses that training has. The us50 files are labelled otherwise, so are left out."""

    def read(folder: str) -> dict[str, Document]:
        rows = ElementTree.parse(data / "usaddress" / folder / "labeled.xml").getroot()
        parts = (
            [(tag, " ".join(own.text or "" for own in run)) for tag, run in groupby(row, lambda own: own.tag)]
            for row in rows
        )
        documents = (inline(" ".join(f"<{tag}>{words}</{tag}>" for tag, words in own), r"\w+") for own in parts)
        return {own.text: own for own in documents if own.spans}

    training = read("training")
    return list(training.values()), [own for text, own in read("test_data").items() if text not in training]


def seminars(data: Path) -> Split:
    def read(folder: str) -> list[Document]:
        sources = (path.read_text() for path in sorted((data / "cmu-seminars" / folder).glob("*.txt")))
        return [inline(re.sub("</?(sentence|paragraph)>", "", own), "speaker|location|stime|etime") for own in sources]

    return read("training"), read("test")


def hotels(data: Path) -> Split:
    blocks = (
        own.splitlines() for own in (data / "bft-hotel-posts" / "bft_texts.txt").read_text().strip().split("\n\n")
    )
    documents = [document_of([(words.split("\t"), tags.split("\t"))]) for _, words, tags in blocks]
    return documents[:750], documents[750:]


CORPORA = {"citations": citations, "headers": headers, "addresses": addresses, "seminars": seminars, "hotels": hotels}


def abstracts(data: Path, split: str) -> list[Document]:
    """NCBI's, with one label."""
    documents = sentences.read(data / "ncbi-disease" / f"NCBI{split}set_corpus.txt")
    return [replace(own, spans=tuple(Span(*span[:2], "Disease") for span in own.spans)) for own in documents]


def phrases(data: Path, split: str) -> Iterator[Document]:
    """CoNLL-2000's noun phrases, and a span for each word's part of speech."""
    for block in gzip.decompress((data / "conll2000" / f"{split}.txt.gz").read_bytes()).decode().strip().split("\n\n"):
        words, parts, chunks = map(list, zip(*map(str.split, block.splitlines()), strict=True))
        outer = document_of([(words, [own if own.endswith("-NP") else "O" for own in chunks])])
        yield replace(outer, spans=outer.spans + document_of([(words, [f"B-{own}" for own in parts])]).spans)
