"""Records filled from raw text: seminars, one to a post, and MUC-4's incidents, of which a report has any number."""

import gzip
import json
import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np

from benchmarks import fielded
from benchmarks.teaching import recipe_for, shuffled
from extraction.document import Document, Place, Relation, Span, SuggestedRelation
from extraction.records.filler import Filler, Form, affordable
from extraction.relations.facts import Role
from extraction.scoring import records as scoring
from extraction.scoring.records import Answer, Value, answer_of, values_in
from extraction.scoring.spans import Score, overall

SEMINAR, INCIDENT = (
    Form(type, tuple(Role(name, frozenset([name])) for name in names.split()))
    for type, names in [
        ("seminar", "speaker location stime etime"),
        ("incident", "PerpInd PerpOrg Target Victim Weapon"),
    ]
)
FEW = 30, 100
SHOWN = 0.25  # the least probability of a record in the editor

Gold = list[list[Answer]]
Found = list[tuple[SuggestedRelation, ...]]
Measure = Callable[[Sequence[Collection[Answer]], Sequence[Collection[Value]]], Score]


class Corpus(NamedTuple):
    """The documents teach with one mention of each filler, and the answers list all its wordings."""

    documents: list[Document]
    answers: list[Gold]

    def part(self, which: slice) -> "Corpus":
        return Corpus(self.documents[which], self.answers[which])


def run(data: Path, quick: bool) -> dict[str, float]:
    """The quick form uses no encoder and no test split."""
    posts, test_posts = fielded.seminars(data)
    talks, reports, dev = seminars(shuffled(posts)), incidents(data, "train"), incidents(data, "dev")
    if quick:
        figures = measured("seminar", SEMINAR, talks.part(slice(200)), talks.part(slice(200, None)), ())
        return figures | measured("muc", INCIDENT, reports.part(slice(300)), dev, ())
    figures, test_talks, test_reports = {}, seminars(test_posts), incidents(data, "test")
    for name, form, training, test in ("seminar", SEMINAR, talks, test_talks), ("muc", INCIDENT, reports, test_reports):
        characters = sum(len(own.text) for own in training.documents + test.documents)
        if encoders := affordable(recipe_for(training.documents).encoders, characters):
            figures |= measured(f"{name}_words_alone", form, training, test, ())
        figures |= measured(name, form, training, test, encoders)
    return figures | grouping(dev, found_in(Filler.trained_on(INCIDENT, reports.documents), dev))


def measured(name: str, form: Form, training: Corpus, test: Corpus, encoders: tuple[str, ...]) -> dict[str, float]:
    """The whole is timed last, when the kernels are compiled and the test documents encoded."""
    figures = {}
    for size in FEW:
        found = found_in(Filler.trained_on(form, training.documents[:size], encoders=encoders), test)
        figures[f"f1_{size}"] = 100 * score(scoring.of_fillers, test, found).f1
    started = process_time()
    filler = Filler.trained_on(form, training.documents, encoders=encoders)
    trained = process_time()
    found = found_in(filler, test)
    speed = sum(len(own.text.split()) for own in test.documents) / (process_time() - trained)
    fillers = score(scoring.of_fillers, test, found)
    shown = [tuple(own for own in records if own.probability >= SHOWN) for records in found]
    figures |= {
        "f1": 100 * fillers.f1,
        "precision": 100 * fillers.precision,
        "recall": 100 * fillers.recall,
        "shown_f1": 100 * score(scoring.of_fillers, test, shown).f1,
        "paired_f1": 100 * score(scoring.of_records, test, found).f1,
        "calibration_error": calibration_error(test, found),
        "training_seconds": trained - started,
        "words_per_second": speed,
    }
    return {f"{name}_{key}": figure for key, figure in figures.items()}


def grouping(corpus: Corpus, found: Found) -> dict[str, float]:
    """In the reports that have several records, beside putting all of a report's fillers into one."""
    merged: Found = [(SuggestedRelation("", sum((own.fillers for own in records), ()), 1),) for records in found]
    return {
        f"muc_dev_{name}_{kind}f1": 100 * score(measure, corpus, records, fewest_records=2).f1
        for name, measure in [("grouping", scoring.of_grouping), ("several_paired", scoring.of_records)]
        for kind, records in [("", found), ("merged_", merged)]
    }


def seminars(posts: Sequence[Document]) -> Corpus:
    """A slot's first span is linked, and any of its spans is right."""
    corpus = Corpus([], [])
    for post in posts:
        slots: dict[str, list[str]] = {}
        args: dict[str, tuple[int, ...]] = {}
        for index, span in enumerate(post.spans):
            slots.setdefault(span.label, []).append(post.text[span.start : span.end])
            args.setdefault(span.label, (index,))
        corpus.documents.append(replace(post, relations=(Relation(SEMINAR.type, args),) if args else ()))
        corpus.answers.append([[answer_of(*slot) for slot in slots.items()]] if slots else [])
    return corpus


def incidents(data: Path, split: str) -> Corpus:
    """An entity's first wording is marked and linked. An incident with no filler is no record."""
    corpus = Corpus([], [])
    lines = gzip.decompress((data / "muc4" / f"{split}.json.gz").read_bytes()).splitlines()
    for line in random.Random(0).sample(lines, len(lines)):
        report, spans, relations, gold = json.loads(line), dict[Place, int](), [], []
        for template in report["templates"]:
            entities = [(role.name, entity) for role in INCIDENT.roles for entity in template[role.name]]
            args: dict[str, tuple[int, ...]] = {}
            for role, ((words, start), *_) in entities:
                index = spans.setdefault((start, start + len(words), role), len(spans))
                args[role] = (*args.get(role, ()), index)
            if entities:
                relations.append(Relation(INCIDENT.type, args))
                gold.append([answer_of(role, [words for words, _ in entity]) for role, entity in entities])
        marked = tuple(Span(*place) for place in spans)
        corpus.documents.append(Document(report["doctext"], spans=marked, relations=tuple(relations), state="done"))
        corpus.answers.append(gold)
    return corpus


def found_in(filler: Filler, corpus: Corpus) -> Found:
    return [records for _, records in filler.filled([Document(own.text) for own in corpus.documents])]


def score(measure: Measure, corpus: Corpus, found: Found, fewest_records: int = 0) -> Score:
    return overall(
        measure(gold, [values_in(record, document.text) for record in records])
        for document, gold, records in zip(*corpus, found, strict=True)
        if len(gold) >= fewest_records
    )


def calibration_error(corpus: Corpus, found: Found) -> float:
    """In five bins. A record is right if all its fillers are of one true record, though it may lack some."""
    chances, are_right = [], []
    for document, gold, records in zip(*corpus, found, strict=True):
        for record in records:
            values = values_in(record, document.text)
            chances.append(record.probability)
            are_right.append(any(scoring.matched(own, values) == len(values) for own in gold))
    gaps = np.bincount(np.digitize(chances, [0.2, 0.4, 0.6, 0.8]), np.subtract(chances, are_right))
    return float(np.abs(gaps).sum() / max(len(chances), 1))
