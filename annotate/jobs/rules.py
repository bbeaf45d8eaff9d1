"""The jobs' part in rules: learning them from labelled records, and scoring them."""

from collections.abc import Sequence

from annotate.actions import rules as stored
from annotate.jobs.steps import Steps, counted, part_of
from annotate.models import Job, Project
from annotate.queries import rules
from annotate.queries.labels import heirs
from annotate.queries.learning import some_teaching
from annotate.queries.relations import with_rejections
from extraction.document import Document
from extraction.rules import suggesting, whisk
from extraction.scoring.held_out import guesses

LEARNED, SCORED = 80_000, 2_000_000  # characters


def learn_rules(job: Job) -> Steps:
    project, found = job.project, list[tuple[str, str]]()
    documents = [own for own in _sample(project, LEARNED) if own.state == "done"]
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
    if saved := list(rules.rules_of(project.pk)):
        labels, documents = heirs(project.pk), _sample(project, SCORED)
        tallies = suggesting.tallies([rules.usable(own, labels) for own in saved], documents, project.language)
        stored.store_scores(project, dict(zip((own.pk for own in saved), tallies, strict=True)))


def _sample(project: Project, characters: int) -> Sequence[Document]:
    return list(with_rejections(some_teaching(project, characters)).values())
