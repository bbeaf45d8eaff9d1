"""A project's documents, facts and model on their way out."""

from codecs import BOM_UTF8
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, starmap
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils.text import slugify

from annotate.models import Fact, FactVerdict, Project, RelationType, Sheet, User
from annotate.models.facts import fact_key
from annotate.queries import facts, schema
from annotate.queries.curation import audit_progress
from annotate.queries.documents import among, in_chunks, load, meanings_of
from annotate.queries.names import Names
from annotate.queries.naming import naming_of
from annotate.queries.relations import rejected_relations
from annotate.queries.suggestions import open_to_suggestions, with_suggestions
from extraction.batches import in_batches
from extraction.document import Document, Element
from extraction.errors import InputError
from extraction.formats import facts as facts_format
from extraction.formats import spreadsheets, writing
from extraction.formats.catalogue import FORMATS
from extraction.formats.losses import Writing
from extraction.relations.facts import WORTH_REVIEWING

_CHUNK = 2_000_000  # characters


@dataclass
class Download:
    name: str
    chunks: Iterator[bytes]
    losses: Counter[str] = field(default_factory=Counter)  # complete once the chunks have been read

    def trial(self) -> Counter[str]:
        """What it would lose, found by making it and throwing it away."""
        deque(self.chunks, maxlen=0)
        return +self.losses


class Extras(NamedTuple):
    """What an export holds besides the shared sheets."""

    suggestions: bool = False
    sheets: bool = False
    shown_to: User | None = None  # who gets nothing that blind annotation hides from them
    most: int | None = None  # documents, for a trial


_NO_EXTRAS = Extras()


def annotations(project: Project, format: str, extras: Extras = _NO_EXTRAS, *, for_excel: bool = False) -> Download:
    job, own = (
        Writing(project.relation_types.exists(), project.language),
        project.sheets.filter(annotator__isnull=False),
    )
    if extras.sheets:
        hidden = own.filter(document__in=_in_hand(project, extras.shown_to))
        job.losses["annotators' own sheets left out, as you are still annotating those documents"] = hidden.count()
    else:
        job.losses["annotators' own sheets left out, as they were not asked for"] = own.count()
    job.losses["original files left out, which a project archive keeps"] = project.documents.filter(
        source__gt=""
    ).count()
    ending = FORMATS[format].endings.split()[0]
    stem = project.slug if format in ("jsonl", ending[1:]) else f"{project.slug}-{format}"
    chunks = writing.write(islice(documents(project, extras), extras.most), format, job)
    return Download(stem + ending, marked(chunks, format, for_excel), job.losses)


def documents(project: Project, extras: Extras = _NO_EXTRAS) -> Iterator[Document]:
    """The first carries the label settings."""
    settings: Any = schema.of(project)
    in_hand = _in_hand(project, extras.shown_to)
    for sheet_ids in in_chunks(project.sheets.shared(), _CHUNK):
        suggested = None
        if extras.suggestions:
            suggested = open_to_suggestions(project, sheet_ids) if extras.shown_to else set(sheet_ids)
        for document in in_full(
            project, sheet_ids, with_sheets=extras.sheets, but_not=in_hand, suggested=suggested
        ).values():
            yield replace(document, schema=settings) if settings and any(settings.values()) else document
            settings = None


def _in_hand(project: Project, user: User | None) -> list[int]:
    """The documents that they are annotating blind."""
    own = project.sheets.filter(annotator=user, state=Sheet.State.OPEN, document__sheets__is_blind=True)
    return list(own.values_list("document", flat=True)) if user else []


def in_full(
    project: Project,
    sheet_ids: Sequence[int],
    *,
    with_sheets: bool = False,
    but_not: Collection[int] = (),
    suggested: set[int] | None = None,
) -> dict[int, Document]:
    """Sheets with all that the native format holds, and with names for ids."""
    shared = Sheet.objects.filter(pk__in=among(sheet_ids))
    others = Sheet.objects.filter(document__in=shared.values("document"), annotator__isnull=False).exclude(
        document__in=but_not
    )
    private = list(others.order_by("pk").values_list("pk", "document")) if with_sheets else []
    loaded = load([*sheet_ids, *(pk for pk, _ in private)])
    if suggested:
        loaded |= with_suggestions(project.pk, {pk: loaded[pk] for pk in suggested if pk in loaded})
    named, sheets = spelled(project, loaded), defaultdict(list)
    for pk, document in private:
        sheets[document].append(replace(named.pop(pk), id=None, meta={}, page_starts=(), elements=()))
    for pk, document in shared.values_list("pk", "document") if sheets else ():
        named[pk] = replace(named[pk], sheets=tuple(sheets[document]))
    return named


def spelled(project: Project, loaded: dict[int, Document]) -> dict[int, Document]:
    details, names = _details(list(loaded)), Names.of(project)
    return {pk: names.spell(replace(own, **details[pk]) if pk in details else own) for pk, own in loaded.items()}


def _details(sheet_ids: list[int]) -> dict[int, dict[str, Any]]:
    """The fields of Document that only exports need, for the sheets that have any."""
    details: dict[int, dict[str, Any]] = defaultdict(dict)
    sheets = Sheet.objects.filter(pk__in=among(sheet_ids))
    signed = sheets.filter(Q(annotator__isnull=False) | Q(finished_by__isnull=False))
    for pk, annotator, finisher in signed.values_list("pk", "annotator__username", "finished_by__username"):
        details[pk]["annotator"] = str(annotator or finisher).removesuffix(User.STAND_IN)
    laid_out = sheets.exclude(document__page_starts=[], document__elements=[])
    for pk, page_starts, elements in laid_out.values_list("pk", "document__page_starts", "document__elements"):
        details[pk] |= {"page_starts": tuple(page_starts), "elements": tuple(starmap(Element, elements))}
    for pk, rejected in rejected_relations(sheet_ids).items():
        details[pk]["rejected_relations"] = rejected
    for pk, meanings in meanings_of(sheet_ids).items():
        details[pk]["meanings"] = meanings
    return details


def fact_table(type: RelationType, format: str, *, unreviewed: str = "all", for_excel: bool = False) -> Download:
    """Seeds and accepted facts, then `all` unreviewed ones, the `audited` ones or `none`, best first."""
    losses: Counter[str] = Counter()
    table = facts_format.table_of([role.name for role in type.roles.all()], _rows(type, _unreviewed(type, unreviewed)))
    chunks = marked(writing.as_bytes(spreadsheets.WRITERS[format](table, losses)), format, for_excel)
    return Download(f"{type.project.slug}-{slugify(type.name, allow_unicode=True)}.{format}", chunks, losses)


def marked(chunks: Iterator[bytes], format: str, for_excel: bool) -> Iterator[bytes]:
    """Without a byte-order mark, Excel misreads UTF-8."""
    return chain([BOM_UTF8], chunks) if for_excel and format == "csv" else chunks


def _unreviewed(type: RelationType, which: str) -> list[Fact]:
    if which != "audited":
        return (
            list(type.facts.filter(probability__gte=WORTH_REVIEWING).order_by("-probability", "pk"))
            if which == "all"
            else []
        )
    if not (progress := audit_progress(type)) or not progress.precision:
        raise InputError("No audit of these facts is finished.")
    rows = {fact.key: fact for fact in type.facts.all()}
    audited, naming = dict[str, Fact](), naming_of(type)
    for values, probability in sorted(progress.audit.facts, key=lambda own: -own[1]):
        if (key := fact_key(type, values := naming(values))) not in audited:
            audited[key] = rows.get(key) or Fact(**Fact.columns(type, values), documents=0)
            audited[key].probability = probability
    return list(audited.values())


def _rows(type: RelationType, found: list[Fact]) -> Iterator[facts_format.FactRow]:
    """The found facts have been read first, so one that is judged meanwhile is neither lost nor written twice."""
    verdicts = list(type.verdicts.order_by("pk"))
    judged = {verdict.key for verdict in verdicts}
    true = [verdict for verdict in verdicts if verdict.status != FactVerdict.Status.REJECTED]
    rows: list[Fact | FactVerdict] = [*true, *(fact for fact in found if fact.key not in judged)]
    for batch in in_batches(rows, lambda _: 1, 500):
        for fact in facts.describe(type, batch, quotes=1):
            best = fact.quotes[0] if fact.quotes else None
            probability = fact.probability if fact.status == facts.UNREVIEWED else 1.0
            where = (best.text, best.public_id, best.page) if best else ("", "", None)
            yield facts_format.FactRow(fact.values, probability, fact.status, fact.documents, *where)


def model(project: Project, number: int | None = None) -> Download:
    # Here, as the other exports should not wait for numba.
    from annotate.queries.taggers import named_model
    from extraction.tagging import model_file

    name = project.slug if number is None else f"{project.slug}-{number}"
    return Download(f"{name}.model", iter([model_file.to_bytes(named_model(project, number))]))
