import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.sentences import redocred
from extraction.document import Document
from extraction.formats.labelled.conll import document_of


def shuffled_documents(data: Path, count: int, words: int) -> Iterator[Document]:
    """Re-DocRED's sentences, drawn at random into documents of about so many words."""
    sentences = list(redocred(data, "dev"))
    chooser = random.Random(0)
    for number in range(count):
        chosen: list[tuple[list[str], list[str]]] = []
        length = 0
        while length < words - 15:
            chosen.append(chooser.choice(sentences))
            length += len(chosen[-1][0])
        yield replace(document_of(chosen), id=str(number))
