"""The facts benchmark's corpora, as documents of one sentence, and the facts that they hold."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate, permutations
from pathlib import Path
from typing import NamedTuple

from extraction.document import Document, Relation, Span
from extraction.formats.labelled.conll import document_of
from extraction.relations.facts import Identity, Role, identity_of


class Task(NamedTuple):
    name: str
    documents: list[Document]
    roles: list[Role]
    gold: Counter[Identity]  # with the number of sentences that hold each
    seed_sets: list[list[tuple[str, str]]]


def tasks(data: Path) -> Iterator[Task]:
    for line in (data / "fact-tasks" / "tasks.jsonl").read_text(encoding="utf-8").splitlines():
        own = json.loads(line)
        documents = {"conll04": conll04, "redocred": redocred}[own["corpus"]](data)
        seed_sets = [[(head, tail) for head, tail in seeds] for seeds in own["seed_sets"]]
        yield task_of(f"{own['corpus']}_{own['relation']}", documents, own["relation"], own["roles"], seed_sets)


def task_of(
    name: str, documents: list[Document], relation: str, labels: list[str], seed_sets: list[list[tuple[str, str]]]
) -> Task:
    """Its documents come without their relations."""
    gold = Counter(
        identity_of(document.text[span.start : span.end] for span in spans)
        for document in documents
        for own in document.relations
        for spans in [[document.spans[filler] for (filler,) in own.args.values()]]
        if own.label == relation and [span.label for span in spans] == labels
    )
    roles = [Role(name, frozenset({label})) for name, label in zip(("head", "tail"), labels, strict=True)]
    return Task(name, [replace(own, relations=()) for own in documents], roles, gold, seed_sets)


def _relation(label: str, head: int, tail: int) -> Relation:
    return Relation(label, {"head": (head,), "tail": (tail,)})


def _distinct(documents: Iterable[Document]) -> list[Document]:
    return [replace(own, id=str(number)) for number, own in enumerate({own.text: own for own in documents}.values())]


@cache
def conll04(data: Path) -> list[Document]:
    paths = (data / "conll04" / f"conll04_{split}.json" for split in ("train", "dev", "test"))
    return _distinct(
        replace(
            document_of([(own["tokens"], own["tags"])]),
            relations=tuple(_relation(link["type"], link["head"], link["tail"]) for link in own["relations"]),
        )
        for path in paths
        for own in json.loads(path.read_bytes())
    )


@cache
def redocred(data: Path) -> list[Document]:
    """Two mentions of one sentence are related if the article relates their entities."""
    documents = []
    for split in "dev", "test":
        for article in json.loads(gzip.decompress((data / "redocred" / f"{split}_revised.json.gz").read_bytes())):
            links, mentions = defaultdict(list), defaultdict[int, dict[tuple[int, int, str], int]](dict)
            for link in article["labels"]:
                links[link["h"], link["t"]].append(link["r"])
            for entity, own in enumerate(article["vertexSet"]):
                for mention in own:
                    mentions[mention["sent_id"]][*mention["pos"], mention["type"]] = entity
            for number, words in enumerate(article["sents"]):
                starts, found = [0, *accumulate(len(word) + 1 for word in words)], sorted(mentions[number].items())
                spans = tuple(Span(starts[first], starts[end] - 1, label) for (first, end, label), _ in found)
                relations = tuple(
                    _relation(label, head, tail)
                    for head, tail in permutations(range(len(found)), 2)
                    for label in links[found[head][1], found[tail][1]]
                )
                documents.append(Document(" ".join(words), spans=spans, relations=relations, state="done"))
    return _distinct(documents)


def adverse_effects(data: Path) -> tuple[list[Document], list[Document]]:
    """The sentences that relate a Drug to an Effect, and those that do not, in which nothing is marked."""
    found = defaultdict(list)
    for line in gzip.decompress((data / "ade-v2" / "DRUG-AE.rel.gz").read_bytes()).decode().splitlines():
        _, text, effect, _, _, drug, _, _ = line.split("|")
        places = ((drug, "Drug"), (effect, "Effect"))
        found[text].append([Span(start := text.index(own), start + len(own), label) for own, label in places])
    documents = []
    for text, pairs in found.items():
        spans = sorted({span.place for pair in pairs for span in pair})
        relations = tuple(_relation("causes", *(spans.index(span.place) for span in pair)) for pair in pairs)
        documents.append(Document(text, spans=tuple(Span(*own) for own in spans), relations=relations, state="done"))
    lines = gzip.decompress((data / "ade-v2" / "ADE-NEG.txt.gz").read_bytes()).decode().splitlines()
    both = _distinct([*(Document(line.split(" ", 2)[2], state="done") for line in lines), *documents])
    return [own for own in both if own.spans], [own for own in both if not own.spans]
