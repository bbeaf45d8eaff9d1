"""A corpus of any size, made by varying Reuters' sentences."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import sentencex

from benchmarks import sentences
from benchmarks.reuters import articles
from extraction.formats.labelled import native_writer
from extraction.formats.labelled.conll import document_of
from extraction.formats.losses import Writing

DONE, SENTENCES, LABELS = 200, 2, ("ORG", "PER", "LOC")
RARE = 20  # sentences: a capitalised word in fewer is taken for a name


def write(data: Path, path: Path, count: int) -> int:
    """Returns its words. A document is two sentences at random, with every number and rare name made up anew."""
    real = [" ".join(own.split()) for article in articles(data) for own in sentencex.segment("en", article.text)]
    real = [own for own in real if 60 < len(own) < 300]
    counts = Counter(word for own in real for word in set(re.findall(r"(?<= )[A-Z][a-z]{3,}", own)))
    names, chooser, words = sorted(word for word, count in counts.items() if count < RARE), random.Random(0), 0
    rare = set(names)

    def varied(found: re.Match[str]) -> str:
        if found[0].isdigit():
            return str(chooser.randrange(10 ** (len(found[0]) - 1), 10 ** len(found[0])))
        return chooser.choice(names)[:4] + chooser.choice(names)[-3:] if found[0] in rare else found[0]

    done = [document_of([own]) for own in list(sentences.redocred(data, "dev"))[:DONE]]
    done = [replace(own, spans=tuple(span for span in own.spans if span.label in LABELS)) for own in done]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(native_writer.write(done, Writing()))
        for number in range(count - DONE):
            text = re.sub(r"\d+|(?<= )[A-Z][a-z]{3,}", varied, " ".join(chooser.choices(real, k=SENTENCES)))
            words += text.count(" ") + 1
            file.write(json.dumps({"id": f"n{number}", "text": text, "meta": {"desk": number // 1_000}}) + "\n")
    return words
