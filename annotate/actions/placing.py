"""Decides what becomes of each imported document. Nothing that is stored already is replaced."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from annotate.actions.storing import Shelf, Target
from annotate.models import Sheet, Suggestions
from annotate.queries import exports
from extraction.document import MAX_ID_LENGTH, PAIR_ROLES, Document, Relation, Span, normalised
from extraction.errors import InputError
from extraction.formats.reading import Found
from extraction.merging import links_of

ADDED, FILLED, SUGGESTED, THERE = "added", "given annotations", "given suggestions", "there already"

Outcome = tuple[str, str] | InputError  # the id, and one of those


class _Held(NamedTuple):
    document: Document  # with the suggestions that were imported
    document_id: int
    sheet_id: int
    is_taken: bool  # someone has worked on it
    added_by: int


def with_ids(records: Iterable[Found]) -> Iterator[Found]:
    """One with none gets it from its text, and from how often its file or folder has had that text."""
    repeats: Counter[tuple[str, str]] = Counter()
    for found in records:
        if found.document.id is None:
            key = found.file if found.line else "", _digest(found.document.text)
            repeats[key] += 1
            id = key[1] if repeats[key] == 1 else f"{key[1]}-{repeats[key]}"
            found = found._replace(document=replace(found.document, id=id))
        yield found


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


class Placer:
    def __init__(self, shelf: Shelf, notes: Counter[str]) -> None:
        self.shelf, self.notes, self.project = shelf, notes, shelf.project
        self._seen: set[str] = set()

    def place(self, batch: Sequence[Found]) -> list[Outcome]:
        """Call this under the project's lock."""
        self.project.refresh_from_db(fields=["blind_percent"])
        if not self.shelf.is_current():
            raise InputError("A label or relation type was deleted during the import. Import the file again.")
        outcomes: list[Outcome] = []
        for documents in _without_repeats(self._with_free_ids(batch)):
            outcomes += self._place_distinct(documents)
        return outcomes

    def _place_distinct(self, documents: list[Document]) -> list[Outcome]:
        held, outcomes = self._held([str(document.id) for document in documents]), list[Outcome]()
        new, filling, suggesting = list[Document](), list[Target](), list[Target]()
        for document in documents:
            id = str(document.id)
            try:
                document = self._with_known_roles(document)
                outcome = self._outcome(document, known) if (known := held.get(id)) else ADDED
            except InputError as error:
                outcomes.append(error)
                continue
            if not known:
                new.append(document)
            elif outcome in (FILLED, SUGGESTED):
                merged = replace(document, comments=tuple(dict.fromkeys(known.document.comments + document.comments)))
                (filling if outcome == FILLED else suggesting).append(Target(merged, known.document_id, known.sheet_id))
            self._seen.add(id)
            outcomes.append((id, outcome))
        self.shelf.add(new)
        self.shelf.fill(filling)
        self.shelf.suggest(suggesting)
        return outcomes

    def _held(self, ids: list[str]) -> dict[str, _Held]:
        documents = list(self.project.documents.filter(public_id__in=ids).values_list("pk", flat=True))
        if not documents:
            return {}
        sheets = Sheet.objects.shared().filter(document__in=documents)
        rows = {pk: rest for pk, *rest in sheets.values_list("pk", "document", "revision", "document__added_by")}
        imported = Suggestions.objects.filter(document__in=documents, source=Suggestions.Source.IMPORTED)
        packed, names = dict(imported.values_list("document", "spans")), {pk: n for n, pk in self.shelf.labels.items()}
        held = {}
        for pk, own in exports.in_full(self.project, list(rows), with_sheets=True).items():
            document_id, revision, added_by = rows[pk]
            guesses = tuple(
                Span(a, b, names.get(label, ""), chance) for a, b, label, chance in packed.get(document_id, ())
            )
            held[str(own.id)] = _Held(
                replace(own, suggestions=guesses), document_id, pk, bool(revision or own.sheets), added_by
            )
        return held

    def _with_free_ids(self, batch: Sequence[Found]) -> Iterator[Document]:
        """Other tools number each file's rows from 1, so there a taken id does not mean the same document."""
        ids = [found.document.id for found in batch if found.format != "jsonl"]
        stored = self.project.documents.filter(public_id__in=ids).values_list("public_id", "text", "meta")
        holders, met = {id: (text, meta) for id, text, meta in stored}, set[str]()
        for _, _, format, document in batch:
            id = str(document.id)
            text, meta = holders.setdefault(id, (document.text, document.meta))
            content = document.text if text != document.text and format != "jsonl" else ""
            # Two people can give one answer to a survey. But a row with its own id, once, is that document.
            is_row = format in ("csv", "xlsx") and (id in met or id in self._seen or id.startswith(_digest(text)))
            met.add(id)
            if is_row and any(meta.get(key, own) != own for key, own in document.meta.items()):
                content = content or str((document.text, sorted(document.meta.items())))
            if content:
                document = replace(document, id=f"{id[: MAX_ID_LENGTH - 13]}-{_digest(content)}")
                self.notes["ids that another record had, made unique with a suffix"] += 1
            yield document

    def _outcome(self, document: Document, known: _Held) -> str:
        held, id = known.document, str(document.id)
        is_ours = known.added_by == self.shelf.change.pk
        whose = "an earlier record" if is_ours else "the project"
        if held.text != document.text:
            raise InputError(f"{whose} has another text with the id {id!r}")
        if known.is_taken and _differs(document, held):
            raise InputError(f"{whose} has other annotations for {id!r}, and they were kept")
        is_filling = not known.is_taken and (document.has_work or bool(document.sheets))
        meta = {
            key: own for key, own in document.meta.items() if key not in ("file", "line") and held.meta.get(key) != own
        }
        if meta or not (is_filling or set(document.comments) <= set(held.comments)):
            self.notes["records whose metadata or comments were not taken, as their document was there"] += 1
        if is_filling:
            return FILLED
        if document.suggestions and [span[:4] for span in document.suggestions] != [
            span[:4] for span in held.suggestions
        ]:
            return SUGGESTED
        return ADDED if is_ours and id not in self._seen else THERE  # added before this import was interrupted

    def _with_known_roles(self, document: Document) -> Document:
        for type, places in document.rejected_relations:
            if (roles := len(self.shelf.roles.get(type, ()))) < 2 or roles == 2 != len(places):
                raise InputError(f"the project has no relation type called {type} with {len(places)} roles")
        if not document.relations and not document.sheets:
            return document
        if len({self.shelf.users[sheet.annotator] for sheet in document.sheets}) < len(document.sheets):
            raise InputError("two of its sheets are one person's")
        relations = [self._relation(relation, document.spans) for relation in document.relations]
        return replace(document, relations=tuple(relations), sheets=tuple(map(self._with_known_roles, document.sheets)))

    def _relation(self, relation: Relation, spans: Sequence[Span]) -> Relation:
        """Where a format does not name the roles, they are the type's two, in the order that their labels fit."""
        roles = self.shelf.roles[relation.label]

        def fits(names: Iterable[str]) -> bool:
            pairs = zip(names, relation.args.values(), strict=True)
            return all((roles[role], spans[i].label) in self.shelf.allowed for role, own in pairs for i in own)

        names = list(relation.args)
        if unknown := [role for role in names if role not in roles]:
            if tuple(names) != PAIR_ROLES or len(roles) != 2:
                raise InputError(f"the project's relation type {relation.label} has no role called {unknown[0]}")
            is_reversed = not fits(roles) and fits(reversed(roles))
            self.notes["relations turned round, so that their labels fit the roles"] += is_reversed
            names = list(reversed(roles) if is_reversed else roles)
        self.notes["relations kept, though a role does not take its span's label"] += not fits(names)
        renamed = dict(zip(relation.args, names, strict=True))
        inner = {renamed[role]: own for role, own in relation.inner.items()}
        return relation._replace(args={renamed[role]: own for role, own in relation.args.items()}, inner=inner)


def _without_repeats(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Runs in which no id comes twice, so that each record meets the earlier ones as stored documents."""
    run: dict[str | None, Document] = {}
    for document in documents:
        if document.id in run:
            yield list(run.values())
            run = {}
        run[document.id] = document
    yield list(run.values())


def _differs(document: Document, held: Document) -> bool:
    """Whether it has work that the held one does not."""
    sheets = {normalised(sheet.annotator): _work(sheet) for sheet in held.sheets}
    has_rejections = {span.place for span in document.rejected} <= {span.place for span in held.rejected}
    has_rejections &= set(document.rejected_relations) <= set(held.rejected_relations)
    has_meanings = all(set(own) <= set(theirs) for own, theirs in zip(document.meanings, held.meanings, strict=True))
    return (
        not (has_rejections and has_meanings)
        or (document.has_work and _work(document) != _work(held))
        or any(sheets.get(normalised(sheet.annotator)) != _work(sheet) for sheet in document.sheets)
    )


def _work(sheet: Document) -> tuple[object, ...]:
    """A sheet's content, whatever its order."""
    relations = links_of(sheet, symmetric=()).keys()
    return (
        {(*span.place, span.fragments): span for span in sheet.spans},
        set(relations),
        sheet.state,
        sheet.document_labels,
    )
