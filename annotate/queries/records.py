"""The records of rules and wrappers: those that a sheet leaves open, and all of them as a table."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.text import slugify

from annotate.models import Project, RelationType, Sheet, Site
from annotate.queries.documents import in_chunks
from annotate.queries.exports import Download, marked
from annotate.queries.relations import open_relations, with_rejections
from annotate.queries.suggestions import open_to_suggestions, with_suggestions
from extraction.document import Document, Span
from extraction.formats import spreadsheets, writing
from extraction.rules.wrappers.records import Key, in_order

Record = dict[str, list[Span]]  # by column


class Row(NamedTuple):
    document: str
    source: str
    values: list[str]
    probability: float


class Table(NamedTuple):
    name: str
    columns: list[str]
    rows: Iterator[Row]

    def download(self, format: str, *, for_excel: bool = False) -> Download:
        def cells() -> Iterator[list[spreadsheets.Cell]]:
            yield [*self.columns, "probability", "document", "source"]
            for own in self.rows:
                yield [*own.values, own.probability, own.document, own.source]

        losses = Counter[str]()
        chunks = writing.as_bytes(spreadsheets.WRITERS[format](cells(), losses))
        return Download(f"{slugify(self.name, allow_unicode=True)}.{format}", marked(chunks, format, for_excel), losses)


def of_site(project: Project, site: Site) -> Table:
    """With people's corrections."""
    names = {str(pk): name for pk, name in project.labels.values_list("pk", "name")}
    labels = list(dict.fromkeys(own["label"] for own in site.fields if own["label"] in names))

    def records(document: Document) -> Iterator[Record]:
        spans = sorted(
            (own for own in document.spans + document.suggestions if own.label in labels), key=lambda own: own.place
        )
        for group in _grouped(document, spans) if site.is_list else filter(None, [spans]):
            yield {label: [own for own in group if own.label == label] for label in labels}

    sheets = project.sheets.shared().filter(document__wrapped__project=project, document__wrapped__site=site.number)
    return Table(
        f"{project.slug}-records-{site.number + 1}",
        [names[own] for own in labels],
        _rows(project, sheets, labels, records),
    )


def of_type(project: Project, type: RelationType) -> Table:
    """People's relations, and those that are suggested."""
    roles = {str(own.pk): own.name for own in type.roles.all()}

    def records(document: Document) -> Iterator[Record]:
        for relation in (own for own in document.relations if own.label == str(type.pk)):
            yield {role: [document.spans[own] for own in fillers] for role, fillers in relation.args.items()}
        for _, fillers, chance in (own for own in open_relations(document) if own.type == str(type.pk)):
            yield {role: [Span(*place, chance) for own, place in fillers if own == role] for role in roles}

    return Table(
        f"{project.slug}-{type.name}-records",
        [*roles.values()],
        _rows(project, project.sheets.shared(), [*roles], records),
    )


def _grouped(document: Document, spans: list[Span]) -> list[list[Span]]:
    """By the wrapper's records. What a person has marked outside them goes by its order."""
    reaches = sorted(
        (min(at[0] for _, at in own.fillers), max(at[1] for _, at in own.fillers))
        for own in document.suggested_relations
    )
    groups, strays, number = defaultdict[int, list[Span]](list), {}, 0
    for span in spans:
        while number < len(reaches) and reaches[number][1] <= span.start:
            number += 1
        if number < len(reaches) and reaches[number][0] < span.end:
            groups[number].append(span)
        else:
            strays[span[:2], Key(span.label)] = span
    rest = ([strays[at, key] for key, values in record.items() for at in values] for record in in_order(strays))
    return sorted([*groups.values(), *rest], key=lambda own: own[0].start)


def _rows(
    project: Project, sheets: QuerySet[Sheet], columns: Sequence[str], records: Callable[[Document], Iterable[Record]]
) -> Iterator[Row]:
    for sheet_ids in in_chunks(sheets, 100_000):
        loaded = with_rejections(sheet_ids)
        loaded |= with_suggestions(project.pk, {pk: loaded[pk] for pk in open_to_suggestions(project, loaded)})
        for document in loaded.values():
            for record in records(document):
                texts = [
                    [" ".join(document.text[own.start : own.end].split()) for own in record.get(key, ())]
                    for key in columns
                ]
                chance = min(
                    1 if own.probability is None else own.probability for spans in record.values() for own in spans
                )
                yield Row(str(document.id), document.source, ["; ".join(own) for own in texts], chance)
