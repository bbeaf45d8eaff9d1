"""How soon the plans find the facts of a full scan, and whether the recall that is shown is true."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks.ranking import pool_of, with_suggestions
from benchmarks.reuters import articles
from benchmarks.texts import Texts
from extraction.document import Document
from extraction.relations import ranking
from extraction.relations.candidates import Candidates
from extraction.relations.facts import DEFAULT, Identity, Knowledge, Role
from extraction.retrieval import marking
from extraction.retrieval.planner import Goal, next_step
from extraction.retrieval.plans import PLANS
from extraction.retrieval.survey import Notes, Survey, Visit
from extraction.tagging.kinds import KINDS
from extraction.tagging.model import Recipe
from extraction.text.pretrained import default_encoder, models_of

BEST, SEEDS, TARGETS = 1_000, 10, (0.1, 0.5, 0.9)
# Each relation's labels, and the words between a seed's two values.
RELATIONS = {
    "acquired": ("ORG ORG", r">.*\b(acquired|acquire|bought)$"),
    "works_for": ("PER ORG", r"[<>].*\b(chairman|president|analyst|spokesman)( of| at| with| for)?$"),
    "based_in": ("ORG LOC", r">.*\bbased in$|<.*\bbased$"),
}


class Task(NamedTuple):
    documents: Sequence[Document]
    corpus: Texts
    roles: list[Role]
    seeds: list[Identity]
    best: dict[Identity, dict[int, int]]  # a full scan's facts, with their documents
    sought: dict[Identity, dict[int, int]]  # those that a run aims at, which can be more or fewer


class Point(NamedTuple):
    documents: int
    characters: int
    recall: float  # whose documents have been read
    listed: float  # that the run's own table has, after the last whole round
    shown: float | None
    of_sought: float


def run(data: Path, quick: bool) -> dict[str, float]:
    """The quick form has a tenth of the articles, one relation and a tenth of the facts."""
    model = Recipe("crf", models_of(default_encoder("en")), {kind: kind for kind in KINDS}).trained_on([])
    documents, figures = (
        with_suggestions(articles(data)[: 2_000 if quick else None], model),
        dict[str, dict[str, float]](),
    )
    corpus = Texts([own.text for own in documents])
    for name, (labels, wording) in list(RELATIONS.items())[: 1 if quick else None]:
        figures[name] = measures(task_of(documents, corpus, labels, wording, BEST // 10 if quick else BEST))
    means = {key: mean(own[key] for own in figures.values()) for key in figures["acquired"]}
    return means | {f"{name}_{key}": value for name, own in figures.items() for key, value in own.items()}


def task_of(documents: Sequence[Document], corpus: Texts, labels: str, wording: str, count: int) -> Task:
    roles = [Role(str(number), frozenset({label})) for number, label in enumerate(labels.split())]
    pool = pool_of(documents, roles, with_states=False)  # as in a project of this size
    fitting = [number for number, own in enumerate(pool.wordings) if len(own) < 35 and re.fullmatch(wording, own)]
    facts = np.unique(pool.fact_of[np.isin(pool.wording_of, fitting) & (pool.trust > 0.7)]).tolist()
    seeds = [pool.identities[own] for own in random.Random(0).sample(facts, SEEDS)]
    found = ranking.rank(pool, Knowledge(set(seeds)))
    best = found.order[~found.said.is_true[found.order]][:count]
    return Task(
        documents, corpus, roles, seeds, *(marking.mentions_of(found, own) for own in (best, marking.sought(found, 1)))
    )


def measures(task: Task) -> dict[str, float]:
    """A plan's cost is the characters that it reads until it truly has the recall."""
    tenth, runs = (
        len(task.documents) // 10,
        {
            own: _until(points(task, Goal(own)), own, len(task.documents) // 10 * (own == max(TARGETS)))
            for own in TARGETS
        },
    )
    longest = runs[max(TARGETS)]
    singles = [_until(points(task, Goal(), plan), max(TARGETS), most=longest[-1].characters) for plan in PLANS]
    regrets = {own: _cost(runs[own], own) / min(_cost(single, own) for single in singles) for own in TARGETS}
    errors = [abs(own.shown - own.recall) for own in longest if own.shown is not None]
    at_tenth = longest[tenth - 1]
    return {
        "recall_at_10": 100 * at_tenth.recall,
        "listed_at_10": 100 * at_tenth.listed,
        "text_at_10": 100 * at_tenth.characters / sum(len(own.text) for own in task.documents),
        "plan_regret": mean(regrets.values()),
        "estimate_error": 100 * mean(errors),
        "estimate_error_of_sought": 100
        * mean(abs(own.shown - own.of_sought) for own in longest if own.shown is not None),
        "worst_estimate_error": 100 * max(errors),
    } | {f"regret_{100 * own:.0f}": regret for own, regret in regrets.items()}


def points(task: Task, goal: Goal, only: str = "") -> Iterator[Point]:
    """One for each document, as the product's job reads them. It goes on where that would think its goal met."""
    notes, candidates, known = Notes(task.corpus), Candidates(task.roles), Knowledge(set(task.seeds))
    read, facts, reached, characters = dict[int, Visit](), dict[Identity, dict[int, int]](), set[Identity](), 0
    facts_of = defaultdict(list)
    for fact, ids in task.best.items():
        for id in ids:
            facts_of[id].append(fact)
    while True:
        survey = Survey(notes, read, facts, task.seeds)
        if not (step := next_step(survey, goal, only)).batch and not (step := next_step(survey, Goal(), only)).batch:
            return
        listed = len(facts.keys() & task.best.keys()) / len(task.best)
        of_sought = mean(not read.keys().isdisjoint(own) for own in task.sought.values())
        for number, id in enumerate(step.batch):
            reached.update(facts_of[id])
            characters += len(task.documents[id].text)
            shown = None if number else step.recall
            yield Point(len(read) + number + 1, characters, len(reached) / len(task.best), listed, shown, of_sought)
        read = read | step.batch
        candidates.add([task.documents[id] for id in step.batch])
        facts = marking.facts_in(candidates.pool(), read, known, DEFAULT, step.recall)


def _until(run: Iterator[Point], recall: float, documents: int = 0, most: float = inf) -> list[Point]:
    """A plan that has cost more than the planner need not be followed further."""
    taken = []
    for point in run:
        taken.append(point)
        if (point.recall >= recall and point.documents >= documents) or point.characters > 1.3 * most:
            break
    return taken


def _cost(run: list[Point], recall: float) -> float:
    return next((own.characters for own in run if own.recall >= recall), inf)
