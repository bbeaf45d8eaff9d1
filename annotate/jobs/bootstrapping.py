"""The jobs that look for facts in the whole corpus, among people's spans and the tagger's."""

from collections.abc import Generator
from itertools import chain
from typing import Any

import numpy as np

from annotate.actions import findings, jobs
from annotate.actions.writing import locked
from annotate.jobs import encoding, reranking
from annotate.jobs.candidates import Gathering, loaded, loader
from annotate.jobs.steps import Steps, counted, part_of
from annotate.models import Job, RelationType
from annotate.models.facts import fact_key
from annotate.queries import knowledge
from annotate.queries.documents import in_chunks
from annotate.queries.encoders import ready_encoders
from annotate.queries.naming import naming_of
from annotate.queries.sheets import state_counts
from extraction.relations import ranking, snowball, states
from extraction.relations.catalogue import Catalogue
from extraction.relations.facts import DEFAULT, WORTH_REVIEWING
from extraction.relations.judgements import Judgements
from extraction.relations.links import Links
from extraction.relations.pool import Pool
from extraction.text import vectors

SHORTLIST = 12_000  # pairs
# Characters: that a search waits for the encoders to read, that their cache is sure to hold, and that are explored.
UNREAD, MOST_READ, EXPLORED = 30_000, 4_000_000, 30_000_000
PHRASES = 200


def bootstrap(job: Job) -> Steps:
    if not (type := knowledge.of_two_roles(job)):
        return "Facts are found for relation types with two roles."
    gathering = yield from part_of(_candidates(job, type), 0, 0.4)
    pool, seed_spans, count = gathering.candidates.pool(), gathering.seed_spans, gathering.candidates.total
    del gathering
    naming = naming_of(type)
    reasons = {fact_key(type, naming(seed)): reason for seed, reason in seed_spans.reasons().items()}
    if not pool:
        yield from (0.9 for _ in findings.store_facts(type, []))
        nothing: dict[str, Any] = {"outlook": None, "patterns": [], "questions": [], "arrays": None}
        findings.store_search(type, {"shortlist": b"", "catalogue": b""}, candidates=0, reasons=reasons, **nothing)
        return "No sentence has spans for both roles yet."
    if knowledge.has_examples(type):
        pool = yield from part_of(_with_states(type, pool), 0.4, 0.7)
    known = knowledge.verdicts_on(type)
    settings = snowball.chosen_settings(pool, Judgements.of(pool, known))
    found = ranking.rank(pool, known, type.method, settings)
    yield 0.8
    is_kept = (found.probabilities >= WORTH_REVIEWING) | reranking.is_wanted(type, found)
    listed = found.order[is_kept[found.order]]
    yield from (0.8 + 0.2 * done / len(is_kept) for done in findings.store_facts(type, found.findings(listed)))
    findings.store_search(
        type,
        {"shortlist": found.shortlist(SHORTLIST).to_bytes(), "catalogue": Catalogue.of(pool).to_bytes()},
        candidates=count,
        has_states=bool(pool.states.size),
        settings=list(settings),
        reasons=reasons,
        **reranking.summary(type, found, known, reranking.questions(found)),
    )
    if job.project.versions.exclude(student="").exists():
        with locked(job.project):
            jobs.request(job.project, "verify")
    if knowledge.verdicts_on(type) != known:  # what it has just stored is older than the last round's
        with locked(type.project):
            jobs.request(type.project, "rerank", type.pk, name=f"for {type.name}")
    if not found.last:
        return f"{counted(len(pool), 'candidate')} wait for a seed that a sentence has."
    return f"Found {counted(len(listed), 'fact')} among {counted(count, 'candidate')}."


def refine(job: Job) -> Steps:
    """Reads the passages that have candidates, which can take minutes."""
    if (type := knowledge.of_two_roles(job)) and (
        pool := (yield from part_of(_candidates(job, type), 0, 0.02)).candidates.pool()
    ):
        encoders, passages = _encoders(type), list(chain.from_iterable(states.to_read(pool, loader(job.project))))
        yield from part_of(encoding.read(job, encoders, passages), 0.02, 1)
        if all(vectors.are_read(encoders, passages)):
            jobs.request_now(job.project, "bootstrap", type.pk, name=f"for {type.name}")
            return f"Read {counted(len(passages), 'passage')}."
    return "The encoder's cache cannot hold them all." if type and pool else "There was nothing to read."


def explore(job: Job) -> Steps:
    links, seen, done, total = Links(), 0, 0, state_counts(job.project)["all"]
    for sheet_ids in in_chunks(job.project.sheets.shared()):
        for document in (documents := loaded(job.project, sheet_ids)):
            links.add(document)
        yield min((done := done + len(sheet_ids)) / max(total, 1), 1)
        if (seen := seen + sum(len(own.text) for own in documents)) > EXPLORED:
            break
    findings.store_joining_phrases(job.project, found := links.commonest(PHRASES))
    return f"Found {counted(len(found), 'phrase')}."


def _candidates(job: Job, type: RelationType) -> Generator[float, None, Gathering]:
    gathering, total = Gathering(type), state_counts(job.project)["all"]
    yield from (min(done / max(total, 1), 1) for done in gathering.add(job, in_chunks(job.project.sheets.shared())))
    return gathering


def _encoders(type: RelationType) -> tuple[str, ...]:
    return states.usable(ready_encoders(type.project)) if type.method == DEFAULT else ()


def _with_states(type: RelationType, pool: Pool) -> Generator[float, None, Pool]:
    """If the encoders have much to read first, it goes without, and asks for that."""
    if not (encoders := _encoders(type)):
        return pool
    total = unread = 0
    for passages in states.to_read(pool, loader(type.project)):
        lengths = np.array([len(own) for own in passages])
        total, unread = (
            total + lengths.sum(),
            unread + lengths[np.logical_not(vectors.are_read(encoders, passages))].sum(),
        )
        yield 0
        if total > MOST_READ:
            return pool
    if unread <= UNREAD:
        return (yield from states.with_states(pool, encoders, loader(type.project)))
    with locked(type.project):
        if not type.project.jobs.unfinished().filter(kind="refine", subject=type.pk).exists():
            jobs.request(type.project, "refine", type.pk, name=f"for {type.name}")
    return pool
