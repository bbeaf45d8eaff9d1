from collections.abc import Iterator

from annotate.models import Fact, FactVerdict, Project, RelationType
from annotate.queries import facts
from annotate.queries.documents import in_chunks, load
from annotate.queries.names import Names
from extraction.batches import in_batches
from extraction.document import Document
from extraction.formats import facts as facts_format


def documents(project: Project) -> Iterator[Document]:
    for sheet_ids in in_chunks(project.sheets.shared()):
        yield from _spelled(project, load(sheet_ids))


def _spelled(project: Project, loaded: dict[int, Document]) -> Iterator[Document]:
    return map(Names.of(project).spell, loaded.values())


def facts_csv(type: RelationType, *, with_unreviewed: bool = True) -> Iterator[str]:
    """Seeds and accepted facts, then the unreviewed ones, best first. Rejected facts are left out."""
    return facts_format.write([role.name for role in type.roles.all()], _rows(type, with_unreviewed))


def _rows(type: RelationType, with_unreviewed: bool) -> Iterator[facts_format.FactRow]:
    # Found facts are read first, so that one which is judged meanwhile is neither lost nor written twice.
    found = list(type.facts.order_by("-probability", "pk")) if with_unreviewed else []
    verdicts = list(type.verdicts.order_by("pk"))
    judged = {verdict.key for verdict in verdicts}
    true = [verdict for verdict in verdicts if verdict.status != FactVerdict.Status.REJECTED]
    rows: list[Fact | FactVerdict] = [*true, *(fact for fact in found if fact.key not in judged)]
    for batch in in_batches(rows, lambda _: 1, 500):
        for fact in facts.describe(type, batch, quotes=1):
            quote, document = (fact.quotes[0].text, fact.quotes[0].public_id) if fact.quotes else ("", "")
            probability = fact.probability if fact.status == facts.UNREVIEWED else 1.0
            yield facts_format.FactRow(fact.values, probability, fact.status, fact.documents, quote, document)
