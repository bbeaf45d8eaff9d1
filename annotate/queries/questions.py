"""Turns a question into the tables that answer it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from annotate.models import Label, Project, RelationType, StoredMention
from annotate.queries.exports import Download, marked
from annotate.queries.known import details_of, known_facts
from extraction.document import normalised
from extraction.errors import InputError
from extraction.formats import spreadsheets, writing
from extraction.questions.conditions import condition
from extraction.questions.worlds import MOST_ROWS, Answer, Row, Source, answers, stretches

DOCUMENT = "document"
SAMPLED = 200  # documents whose metadata's keys are offered


@dataclass(frozen=True)
class Question:
    each: str
    count: str = DOCUMENT
    where: Sequence[tuple[str, str, str]] = ()  # a column, a test and a value
    joining: Sequence[str] = ()  # two columns that have the same value


class Column(NamedTuple):
    owner: Label | RelationType | None  # None for documents
    key: str = ""  # of the metadata


def columns_of(project: Project) -> dict[str, Column]:
    sample = details_of(project, project.documents.order_by("pk").values_list("pk", flat=True)[:SAMPLED])
    keys = sorted({key for own in sample.values() for key in own})
    columns = {DOCUMENT: Column(None)} | {f"{DOCUMENT}.{key}": Column(None, key) for key in keys}
    for type in project.relation_types.prefetch_related("roles"):
        name = type.name + " (relation)" * (type.name in columns)
        columns |= dict.fromkeys([name, *(f"{name}.{own.name}" for own in type.roles.all())], Column(type))
    for label in project.labels.all() if project.is_linking else ():
        columns[label.name + " (label)" * (label.name in columns)] = Column(label)
    return columns


def answer(project: Project, question: Question) -> list[Answer]:
    """Tables meet in their documents, unless the question joins them."""
    columns = columns_of(project)
    spelled = {normalised(own): own for own in columns} | {own: own for own in columns}

    def column(name: str) -> str:
        if not (found := spelled.get(name) or spelled.get(normalised(name))):
            raise InputError(f"There is no column called {name[:100]}. There are: {', '.join(columns)}.")
        return found

    each, count, joining = column(question.each), column(question.count), [*map(column, question.joining)]
    tests = [
        (column(name), condition(test, typed, project.language, are_normal=project.is_linking))
        for name, test, typed in question.where
    ]
    used = list(dict.fromkeys([each, count, *joining, *(name for name, _ in tests)]))
    owners, loader = [own for own in dict.fromkeys(columns[name].owner for name in used) if own], _Loader(project)
    joined = [columns[name].owner for name in joining]
    if not owners:
        raise InputError("Ask about a label or a relation.")
    if joining and (None in joined or joined[0] == joined[1]):
        raise InputError("Join the columns of two different labels or relations.")
    # Of two that are joined, the second is not tied to the first one's documents.
    apart = joined[0 if columns[each].owner == joined[1] else 1] if joining else None
    in_documents = len(owners) > 1 + bool(joining) or any(not columns[name].owner for name in used)
    sources = [
        loader.source(own, [name for name, it in columns.items() if it.owner == own], in_documents and own != apart)
        for own in owners
    ]
    keys = {name: columns[name].key for name in used if columns[name].key}
    sources += [loader.documents(keys)] if keys else []
    for name, holds in tests:
        sources = [_kept(own, name, holds) for own in sources]
    same = {joining[0]: joining[1]} if joining else {}
    sources = [own._replace(columns=tuple(same.get(name, name) for name in own.columns)) for own in sources]
    for name in each, count, *joining:  # an optional role or a missing detail is no value
        sources = [_kept(own, same.get(name, name), bool) for own in sources]
    return answers(sources, same.get(each, each), same.get(count, count))


def _kept(source: Source, column: str, holds: Callable[[str], bool]) -> Source:
    if column not in source.columns:
        return source
    at = source.columns.index(column)
    return source._replace(rows=[own for own in source.rows if own.values[at] and holds(own.values[at])])


class _Loader:
    def __init__(self, project: Project) -> None:
        self._project, self._spellings = project, dict[str, str]()
        self._documents: dict[str, int] = {}  # by public id

    def source(self, owner: Label | RelationType, columns: list[str], with_documents: bool) -> Source:
        rows = self._mentions(owner) if isinstance(owner, Label) else self._facts(owner, with_documents)
        return Source((*columns, DOCUMENT if with_documents else f" {columns[0]}"), list(rows))

    def documents(self, keys: dict[str, str]) -> Source:
        details = details_of(self._project, self._documents.values())
        rows = (
            (name, *(details.get(id, {}).get(key, "") for key in keys.values())) for name, id in self._documents.items()
        )
        return Source((DOCUMENT, *keys), [*map(Row, rows)])

    def _spelled(self, value: str) -> str:
        return self._spellings.setdefault(normalised(value), value)

    def _mentions(self, label: Label) -> Iterator[Row]:
        """The segmentations of a text are one choice. Any other mention is a choice of its own."""
        rows = StoredMention.objects.filter(variant__label=label, variant__entity__isnull=False, is_stand_in=False)
        columns = "variant__entity__name", "document", "document__public_id", "document__gathered__segmentations"
        if len(found := rows.values_list(*columns, "segmentations", "probability", "pk")[: MOST_ROWS + 1]) > MOST_ROWS:
            raise InputError(f"{label.name} has more than {MOST_ROWS:,} mentions. Export the database, and ask that.")
        for name, document, public_id, chances, chosen, probability, pk in found:
            self._documents[public_id], values = document, (self._spelled(name), public_id)
            if chosen:
                yield from (Row(values, 3 * document, *own) for own in stretches(chances, chosen))
            else:
                yield Row(values, 3 * pk + 1, 0, probability)

    def _facts(self, type: RelationType, with_documents: bool) -> Iterator[Row]:
        quoted = self._project.documents.filter(evidence__fact__type=type)
        names = dict(quoted.values_list("pk", "public_id").distinct()) if with_documents else {}
        self._documents |= {name: pk for pk, name in names.items()}
        for number, fact in enumerate(known_facts(self._project)):
            if fact.type == type:
                roles = ([*map(self._spelled, own)] or [""] for own in fact.fillers)
                documents = [names[own] for own in fact.documents if own in names] if with_documents else [""]
                for values in product([" → ".join(fact.values)], *roles, documents):
                    yield Row(values, 3 * number + 2, 0, fact.probability)


def examples(columns: dict[str, Column]) -> list[str]:
    """The labels and roles."""
    return [name for name, (owner, _) in columns.items() if owner and (isinstance(owner, Label) or name != owner.name)]


def download(question: Question, found: Sequence[Answer]) -> Download:
    rows = [[question.each, *Answer._fields[1:]], *found]
    return Download("answers.csv", marked(writing.as_bytes(spreadsheets.write_csv(rows, Counter())), "csv", True))
