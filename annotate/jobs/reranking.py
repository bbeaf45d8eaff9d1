"""The job that ranks a shortlist of facts again after each verdict. Its cost does not grow with the corpus."""

from functools import lru_cache
from typing import Any

import numpy as np
from django.core.files.storage import default_storage

from annotate.actions import findings, jobs
from annotate.actions.writing import locked
from annotate.jobs.steps import Steps, counted
from annotate.models import Job, RelationType, Search
from annotate.models.facts import fact_key
from annotate.queries import knowledge
from annotate.queries.naming import naming_of
from extraction.batches import in_batches
from extraction.kernels import Flags
from extraction.relations import asking, ranking
from extraction.relations.facts import WORTH_REVIEWING, Knowledge, Role, identity_of
from extraction.relations.outlook import outlook
from extraction.relations.pool import Pool, Positions
from extraction.relations.ranking import Ranking
from extraction.relations.snowball import Settings

QUESTIONS, PATTERNS = 30, 300
BEST, NEW, QUOTES = 60, 300, 20  # facts that are written in full: the best, and those that have no row yet


def rerank(job: Job) -> Steps:
    type = knowledge.of_two_roles(job)
    if not type or not (
        row := Search.objects.filter(type=type).exclude(shortlist="").values_list("shortlist", "settings").first()
    ):
        return "The corpus has not been searched yet."
    try:
        pool, keys = _shortlist(row[0], tuple(knowledge.roles_of(type)), type)
    except FileNotFoundError:
        jobs.request_now(job.project, "bootstrap", type.pk, name=f"for {type.name}")
        return "The corpus will be searched again."
    found = ranking.rank(pool, known := knowledge.verdicts_on(type), type.method, Settings(*row[1]))
    yield 0.5
    rows = (type.facts.filter(key__in=some) for some in in_batches(keys, lambda _: 1, 5_000))
    stored = {key: (id, chance) for some in rows for key, id, chance in some.values_list("key", "pk", "probability")}
    chances = np.zeros(len(keys))
    chances[found.order] = found.probabilities[found.order].round(3)
    changed = {
        own[0]: chance
        for key, chance in zip(keys, chances.tolist(), strict=True)
        if (own := stored.get(key)) and own[1] != chance
    }
    asked, is_listed, is_new = (
        questions(found),
        chances >= WORTH_REVIEWING,
        np.array([key not in stored for key in keys]),
    )
    is_written = is_new & is_wanted(type, found)
    for flags, count in (is_listed & ~found.said.is_true & ~found.said.is_false, BEST), (is_listed & is_new, NEW):
        is_written[found.order[flags[found.order]][:count]] = True
    is_written[asked] = True
    written, columns = (
        list(found.findings(found.order[is_written[found.order]], QUOTES)),
        summary(type, found, known, asked),
    )
    with locked(job.project):
        findings.update_facts(type, changed, written)
        findings.store_search(type, **columns)
    return f"Ranked {counted(len(pool), 'candidate')}."


@lru_cache(maxsize=3)
def _shortlist(name: str, roles: tuple[Role, ...], type: RelationType) -> tuple[Pool, list[str]]:
    """With its facts' keys."""
    with default_storage.open(name) as file:
        pool = Pool.read(file, roles, type.is_symmetric)
    return pool, [fact_key(type, values) for values in pool.values]


def is_wanted(type: RelationType, found: Ranking) -> Flags:
    """The facts that keep their evidence however unlikely they are: the judged ones, and those under audit."""
    naming = naming_of(type)
    audited = (
        identity_of(naming(values), type.is_symmetric)
        for facts in type.audits.values_list("facts", flat=True)
        for values, _ in facts
    )
    return found.said.is_true | found.said.is_false | found.pool.among(audited)


def questions(found: Ranking) -> Positions:
    return asking.questions(found, QUESTIONS, found.probabilities >= WORTH_REVIEWING)


def summary(type: RelationType, found: Ranking, known: Knowledge, asked: Positions) -> dict[str, Any]:
    """A Search's columns for one round."""
    return {
        "outlook": outlook(found.pool, found.said)._asdict(),
        "patterns": [own._asdict() for own in found.pattern_summaries()[:PATTERNS]],
        "questions": [fact_key(type, found.pool.values[fact]) for fact in asked],
        "verdicts": len(known.true) + len(known.false),
        "arrays": found.last and found.last.patterns.to_bytes(),
    }
