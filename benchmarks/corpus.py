import gzip
import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from extraction.document import Document
from extraction.formats.labelled.conll import document_of


def shuffled_documents(data: Path, count: int, words: int) -> Iterator[Document]:
    """Re-DocRED's sentences, drawn at random into documents of about so many words."""
    sentences: list[tuple[list[str], list[str]]] = []
    for article in json.loads(gzip.decompress((data / "redocred" / "dev_revised.json.gz").read_bytes())):
        tags = [["O"] * len(sentence) for sentence in article["sents"]]
        mentions = [mention for entity in article["vertexSet"] for mention in entity]
        for mention in sorted(mentions, key=lambda mention: mention["pos"][0] - mention["pos"][1]):
            own, (first, end) = tags[mention["sent_id"]], mention["pos"]
            if set(own[first:end]) == {"O"}:
                own[first:end] = [f"{'I' if i else 'B'}-{mention['type']}" for i in range(end - first)]
        sentences += zip(article["sents"], tags, strict=True)
    chooser = random.Random(0)
    for number in range(count):
        chosen: list[tuple[list[str], list[str]]] = []
        length = 0
        while length < words - 15:
            chosen.append(chooser.choice(sentences))
            length += len(chosen[-1][0])
        yield replace(document_of(chosen), id=str(number))
