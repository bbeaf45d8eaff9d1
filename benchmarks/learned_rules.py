"""WHISK's rules on the hotel posts, each of which is taken for one record."""

from collections import defaultdict
from dataclasses import replace

from annotate.jobs.steps import outcome_of
from benchmarks.fielded import Split
from benchmarks.teaching import f1, predictions
from extraction.document import Document, Relation
from extraction.overlaps import longest_first
from extraction.rules import suggesting, whisk
from extraction.rules.language import parse
from extraction.scoring.held_out import guesses
from extraction.scoring.spans import Score, overall
from extraction.tagging.model import Recipe

TYPE = "offer"


def figures(split: Split) -> dict[str, float]:
    training, test = ([*map(_as_record, own)] for own in split)
    labels = {span.label: span.label for own in training for span in own.spans}
    learner, tagged = whisk.Learner(training, guesses(training), "en"), predictions(Recipe().trained_on(training), test)

    def rules(type: str, label: str) -> list[suggesting.Rule]:
        return [
            suggesting.Rule(parse(own, labels), None, "", 1, type) for own in outcome_of(learner.rules(type, label))
        ]

    documents = [Document(own.text, suggestions=spans) for own, spans in zip(test, tagged, strict=True)]
    spans = suggesting.suggestions([own for label in labels for own in rules("", label)], documents, "en")
    scores = []
    for document, (_, relations) in zip(test, suggesting.suggestions(rules(TYPE, ""), documents, "en"), strict=True):
        found, wanted = {frozenset(own.fillers) for own in relations}, suggesting.records_in(document, TYPE)
        scores.append(Score(len(found & wanted), len(found), len(wanted)))
    return {
        "whisk_span_f1": f1(test, [tuple(longest_first(own)) for own, _ in spans]),
        "whisk_record_f1": 100 * overall(scores).f1,
        "whisk_record_precision": 100 * overall(scores).precision,
    }


def _as_record(document: Document) -> Document:
    roles = defaultdict[str, tuple[int, ...]](tuple)
    for number, span in enumerate(document.spans):
        roles[span.label] += (number,)
    return replace(document, relations=(Relation(TYPE, roles),) if len(roles) > 1 else ())
