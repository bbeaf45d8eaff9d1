"""The jobs' part in rules: learning them from labelled records, and scoring them."""

from collections.abc import Sequence
from itertools import filterfalse

from annotate.actions import rules as stored
from annotate.jobs.steps import Steps, counted, part_of
from annotate.models import Job, Project
from annotate.queries import rules
from annotate.queries.labels import heirs
from annotate.queries.learning import some_teaching
from annotate.queries.relations import with_rejections
from extraction.document import Document
from extraction.rules import suggesting, whisk
from extraction.rules.matching import Texts
from extraction.scoring.held_out import guesses
from extraction.tagging.model import Recipe

LEARNED, SCORED = 100_000, 2_000_000  # characters


def learn_rules(job: Job) -> Steps:
    project, found = job.project, list[tuple[str, str]]()
    documents = [own for own in _sample(project, LEARNED) if own.state == "done" and not whisk.is_held_out(own)]
    if not any(own.spans for own in documents):
        return "Rules are learned from done documents that have spans."
    types = sorted({own.label for document in documents for own in document.relations})
    labels = sorted({own.label for document in documents for own in document.spans})
    learner = whisk.Learner(documents, guesses(documents) if types else [()] * len(documents), project.language)
    targets = [*((own, "") for own in types), *(("", own) for own in labels)]
    for number, (type, label) in enumerate(targets):
        learned = yield from part_of(learner.rules(type, label), number / len(targets), (number + 1) / len(targets))
        found += ((type, own) for own in learned)
    count = stored.replace_learned(project, found, by=job.author)
    score_rules(project)
    return f"Learned {counted(count, 'rule')} from {counted(len(documents), 'document')}."


def score_rules(project: Project) -> None:
    if not (saved := list(rules.rules_of(project.pk))):
        return
    labels, documents, scores = heirs(project.pk), _sample(project, SCORED), dict[int, tuple[int, int]]()
    for is_learned in {own.is_learned for own in saved}:
        alike = {own.pk: rules.usable(own, labels) for own in saved if own.is_learned == is_learned}
        judges, texts = _held_out(project, documents) if is_learned else (documents, Texts(documents, project.language))
        scores.update(zip(alike, suggesting.tallies(alike.values(), judges, texts), strict=True))
    stored.store_scores(project, scores)


def _held_out(project: Project, documents: Sequence[Document]) -> tuple[Sequence[Document], Texts]:
    held = list(filter(whisk.is_held_out, documents))
    model = Recipe().trained_on(list(filterfalse(whisk.is_held_out, documents)))
    return held, whisk.as_unseen(held, model.tag_all(own.text for own in held), project.language)


def _sample(project: Project, characters: int) -> Sequence[Document]:
    return list(with_rejections(some_teaching(project, characters)).values())
