"""The job that runs Snowball over people's spans and the tagger's."""

from dataclasses import replace

from annotate.actions.findings import store_facts
from annotate.jobs.steps import Steps, counted
from annotate.models import FactVerdict, Job
from annotate.queries import knowledge
from annotate.queries.documents import in_chunks, load, with_suggestions
from extraction.relations import snowball
from extraction.relations.candidates import Candidates
from extraction.relations.seed_spans import SeedSpans


def bootstrap(job: Job) -> Steps:
    project = job.project
    type = project.relation_types.filter(pk=int(job.subject)).first()
    if type is None or len(roles := knowledge.roles_of(type)) != 2:
        return "Snowball needs a relation type with two roles."
    known, candidates = (
        knowledge.verdicts_on(type),
        Candidates(roles, type.is_symmetric, project.language, str(type.pk)),
    )
    if known.true or type.relations.exists():
        sheets, done = project.sheets.shared(), 0
        total = sheets.count()
        seed_spans = SeedSpans(
            roles, type.verdicts.filter(status=FactVerdict.Status.SEED).values_list("values", flat=True)
        )
        for sheet_ids in in_chunks(sheets):
            document_of = dict(sheets.filter(pk__in=sheet_ids).values_list("pk", "document"))
            loaded = with_suggestions(project.pk, load(sheet_ids))
            documents = [replace(document, id=str(document_of[sheet])) for sheet, document in loaded.items()]
            candidates.add([seed_spans.added_to(document) for document in documents])
            done += len(documents)
            yield 0.7 * done / total
    for last in snowball.bootstrap(candidates, known):  # noqa: B007
        yield 0.8
    judged = {*known.true, *known.false}
    facts = [fact for fact in last.ranked() if fact.probability >= snowball.WORTH_REVIEWING or fact.identity in judged]
    yield from (0.8 + 0.2 * done / max(len(facts), 1) for done in store_facts(type, facts, last.patterns))
    if not known.true and not candidates.stated:
        return "Waiting for a seed, or for a relation drawn in the editor."
    if not last.patterns:
        return "No sentence names both values of a seed."
    return f"Found {counted(len(facts), 'fact')} with {counted(len(last.patterns), 'pattern')}."
