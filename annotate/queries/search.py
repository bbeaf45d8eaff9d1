"""Hits of keywords and patterns, and the values that fill their slots."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from typing import NamedTuple

from annotate.models import Project, Sheet
from annotate.queries.documents import among, load
from annotate.queries.index import Index
from annotate.queries.suggestions import open_to_suggestions, with_suggestions
from extraction.batches import in_batches
from extraction.relations.facts import Identity, identity_of
from extraction.rules.language import Query, parse
from extraction.rules.matching import Hit, Stretch, Texts, takes_phrases
from extraction.rules.suggesting import hits_of
from extraction.text.phrases import context_of

REACHES = 200, 5_000, 100_000  # documents that are looked through: at once, unasked, and at most
CHARACTERS_EACH, MOST_HITS = 3_000, 50_000
NEAR = 150  # characters within which keywords share a quote


class Found(NamedTuple):
    sheet_id: int
    document_id: int
    public_id: str
    title: str
    hit: Hit
    values: tuple[str, ...]  # of its slots, or else its words
    pieces: list[tuple[str, bool]]  # the text around it, with whether each piece is a value


class Binding(NamedTuple):
    values: tuple[str, ...]
    hits: int
    documents: int


@dataclass
class Results:
    query: Query
    candidates: int  # documents that have its words, or are not indexed yet
    examined: int = 0
    is_whole: bool = True
    hits: list[Found] = field(default_factory=list)

    def bindings(self) -> list[Binding]:
        """The commonest first, each in its commonest spelling."""
        groups: dict[Identity, list[Found]] = defaultdict(list)
        for found in self.hits:
            groups[identity_of(found.values)].append(found)
        rows = (
            Binding(
                Counter(own.values for own in hits).most_common(1)[0][0], len(hits), len({own.sheet_id for own in hits})
            )
            for hits in groups.values()
        )
        return sorted(rows, key=lambda row: -row.hits)

    def having(self, values: Sequence[Sequence[str]] | None) -> list[Found]:
        wanted = set(map(identity_of, values or ()))
        return [own for own in self.hits if values is None or identity_of(own.values) in wanted]


def query_of(project: Project, text: str) -> Query:
    return parse(text, {name: str(pk) for pk, name in project.labels.values_list("pk", "name")})


def search(project: Project, query: Query, reach: int, *, skipped: int = 0) -> Results:
    """Looks through so many of the candidates: the best first for keywords, and in file order for a pattern."""
    index = Index(project)
    candidates = index.candidates(query.patterns)
    if candidates and not query.is_pattern:
        ids = chain(
            candidates.best(skipped + reach + 1).tolist(), *islice(index.in_order(None, index.last), skipped + reach)
        )
    else:
        ids = chain.from_iterable(index.in_order(candidates))
    taken = list(islice(ids, skipped, skipped + reach + 1))
    unindexed = index.unindexed()[: REACHES[-1]].count()
    results = Results(
        query, len(candidates.documents) + unindexed if candidates else index.total, is_whole=len(taken) <= reach
    )
    budget = max(reach, REACHES[0]) * CHARACTERS_EACH
    for rows in in_batches(_sheets(taken[:reach]), lambda row: row[2], 200_000):
        if budget <= 0 or len(results.hits) >= MOST_HITS:
            results.is_whole = False
            break
        results.hits += _hits(index, query, {sheet: id for id, sheet, _ in rows if sheet})
        results.examined, budget = results.examined + len(rows), budget - sum(row[2] for row in rows)
    results.is_whole &= len(results.hits) < MOST_HITS
    return results


def _sheets(ids: list[int]) -> Iterator[tuple[int, int, int]]:
    """Each id with its shared sheet and its length. The index can outlive a document."""
    for batch in in_batches(ids, lambda _: 1, 1_000):
        rows = (
            Sheet.objects.shared().filter(document__in=among(batch)).values_list("document", "pk", "document__length")
        )
        found = {row[0]: row for row in rows}
        yield from (found.get(id, (id, 0, 0)) for id in batch)


def _hits(index: Index, query: Query, document_of: dict[int, int]) -> Iterator[Found]:
    project, loaded = index.project, load(list(document_of), with_relations=False)
    if query.slots:
        loaded |= with_suggestions(project.pk, {pk: loaded[pk] for pk in open_to_suggestions(project, loaded)})
    sheets, documents = list(loaded), list(loaded.values())
    phrases = index.noun_phrases([document_of[sheet] for sheet in sheets]) if takes_phrases(query.patterns[0]) else ()
    hits = hits_of(query, Texts(documents, project.language, phrases), MOST_HITS)
    for number, own in groupby(hits, lambda hit: hit.document):
        sheet, document = sheets[number], documents[number]
        for position, hit in enumerate(listed := list(own)):
            marked = hit.slots or ((hit.start, hit.end),)
            values = tuple(" ".join(document.text[start:end].split()) for start, end in marked)
            names = document_of[sheet], str(document.id), document.title
            near = (
                []
                if query.is_pattern
                else [own[1:3] for own in listed[position + 1 : position + 9] if own.start < hit.start + NEAR]
            )
            yield Found(sheet, *names, hit, values, _pieces(document.text, hit, [*marked, *near]))


def _pieces(text: str, hit: Hit, marked: Sequence[Stretch]) -> list[tuple[str, bool]]:
    reach = max(hit.end, *(end for _, end in marked))
    (before, _, after), position = context_of(text, hit.start, reach), hit.start
    pieces = [(before, False)]
    for start, end in marked:
        pieces += [(text[position:start], False), (text[max(start, position) : end], True)]
        position = max(position, end)
    return [*pieces, (text[position:reach] + after, False)]
