"""Ranking a task's facts, and scoring that."""

from collections.abc import Collection, Sequence
from statistics import mean
from zlib import crc32

import numpy as np

from benchmarks.fact_tasks import Task
from extraction.document import Document
from extraction.kernels import Flags
from extraction.relations import asking, ranking, states
from extraction.relations.candidates import Candidates
from extraction.relations.facts import DEFAULT, Identity, Knowledge, Role, identity_of
from extraction.relations.pool import Pool
from extraction.relations.ranking import Ranking
from extraction.tagging.model import Model
from extraction.text.pretrained import default_encoder, models_of
from ieweb.cli.encoders import shown

VERDICTS, ROUND = 100, 10


def pool_of(documents: Sequence[Document], roles: Sequence[Role], *, with_states: bool = True) -> Pool:
    """A document's id is its position."""
    (candidates := Candidates(roles)).add(documents)
    pool, encoders = candidates.pool(), states.usable(models_of(default_encoder("en")))
    assert pool
    if not (encoders and with_states):
        return pool
    return shown(states.with_states(pool, encoders, lambda ids: [documents[id] for id in ids]))


def with_suggestions(documents: Sequence[Document], model: Model) -> list[Document]:
    """In place of their own spans."""
    found = model.tag_all(own.text for own in documents)
    return [Document(own.text, own.id, suggestions=spans) for own, spans in zip(documents, found, strict=True)]


def average_precision(found: Ranking, gold: Collection[Identity], left_out: Collection[Identity]) -> float:
    """A gold fact that is no candidate counts as never found."""
    ranked = (found.pool.identities[fact] for fact in found.order)
    is_right = np.array([identity in gold for identity in ranked if identity not in left_out])
    precisions = np.cumsum(is_right) / np.arange(1, len(is_right) + 1)
    return float(100 * precisions[is_right].sum() / sum(identity not in left_out for identity in gold))


def from_seeds(task: Task, pool: Pool, method: str = DEFAULT) -> float:
    seed_sets = [set(map(identity_of, seeds)) for seeds in task.seed_sets]
    return mean(average_precision(ranking.rank(pool, Knowledge(own), method), task.gold, own) for own in seed_sets)


def after_verdicts(task: Task, pool: Pool) -> float:
    """It asks about one half of the facts, and is scored on the other."""
    asked_half = {own for own in (*pool.identities, *task.gold) if crc32("\n".join(own).encode()) % 2}
    allowed, scores = np.array([own in asked_half for own in pool.identities]), []
    for seeds in (set(map(identity_of, own)) for own in task.seed_sets):
        found = judged(ranking.rank(pool, known := Knowledge(seeds)), known, task.gold, VERDICTS, allowed)
        scores.append(average_precision(found, task.gold, asked_half | seeds))
    return mean(scores)


def judged(
    found: Ranking, known: Knowledge, gold: Collection[Identity], verdicts: int, allowed: Flags | None = None
) -> Ranking:
    """After the answers to so many of its questions."""
    for _ in range(verdicts // ROUND):
        asked = {found.pool.identities[fact] for fact in asking.questions(found, ROUND, allowed)}
        right = {own for own in asked if own in gold}
        known = Knowledge({*known.true, *right}, {*known.false, *asked - right}, reviewed={*known.reviewed, *asked})
        found = ranking.rank(found.pool, known)
    return found
