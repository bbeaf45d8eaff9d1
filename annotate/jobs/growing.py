"""What dictionaries teach: more terms, and hints for the tagger."""

from collections.abc import Generator
from dataclasses import replace

from annotate.actions.dictionaries import store_proposals
from annotate.jobs.steps import Steps, counted, part_of
from annotate.models import Job, Project, StoredDocument, StoredSpan
from annotate.queries.dictionaries import unknown_labels
from annotate.queries.documents import in_chunks, sample_of
from annotate.queries.recipes import recipe_of
from extraction.batches import in_batches
from extraction.document import Document
from extraction.errors import InputError
from extraction.tagging import growing, reading
from extraction.tagging.model import Recipe
from extraction.text import vectors

# Characters: looked through for the terms, learned from, and searched for more.
SCANNED, LEARNED, SEARCHED = 50_000_000, 100_000, 200_000


def hinted(project: Project, recipe: Recipe) -> Generator[float, None, Recipe]:
    """With hints for labels that have terms, and that no tagger knows. It takes an encoder to learn from them."""
    labels = {str(label.pk) for label in unknown_labels(project)}.intersection(recipe.terms.scheme.labels)
    if not labels or not recipe.encoders:
        return recipe
    sheets, found, scanned = project.sheets.shared().filter(revision=0), list[Document](), 0
    for sheet_ids in in_chunks(sheets):
        texts = list(StoredDocument.objects.filter(sheets__in=sheet_ids).order_by("pk").values_list("text", flat=True))
        found += growing.sentences_with(recipe.terms, labels, texts, project.language)
        yield 0
        if (scanned := scanned + sum(map(len, texts))) > SCANNED / 10 or len(found) > 2_000:
            break
    others = sample_of(sheets, growing.HINTS_ON, longest=growing.LONGEST_HINT).values()
    return replace(recipe, hints=growing.hints(recipe.encoders, found, others))


def grow(job: Job) -> Steps:
    project = job.project
    if not (label := project.labels.filter(pk=int(job.subject)).first()):
        return "Its label has been deleted."
    rows = list(label.terms.values_list("text", "key", "is_refused"))
    marked = StoredSpan.objects.filter(label=label, sheet__annotator=None).order_by("-pk")
    names = [text[start:end] for start, end, text in marked.values_list("start", "end", "sheet__document__text")[:50]]
    terms, refused = ([text for text, _, is_refused in rows if is_refused == wanted] for wanted in (False, True))
    finder, found, scanned = growing.finder(terms or names, refused), list[Document](), 0
    for sheet_ids in in_chunks(project.sheets.shared()) if terms or names else ():
        texts = list(StoredDocument.objects.filter(sheets__in=sheet_ids).values_list("text", flat=True))
        found += growing.lessons(finder, reading.to_tag(texts))
        yield 0
        if (scanned := scanned + sum(map(len, texts))) > SCANNED or sum(len(own.text) for own in found) > 10 * LEARNED:
            break
    lessons = next(in_batches(growing.varied(found), lambda own: len(own.text), LEARNED), [])
    if not any(own.spans for own in lessons):
        raise InputError("No document has any of its terms. Add a few that occur in the documents.")

    sample = reading.to_tag(list(sample_of(project.sheets.shared(), SEARCHED, longest=SEARCHED // 10).values()))
    searched = list(dict.fromkeys([*(own.text for own in lessons), *sample]))
    encoders = recipe_of(project).encoders
    yield from part_of(vectors.read(encoders, searched), 0, 0.95)
    model = Recipe("crf", encoders).trained_on(lessons)
    proposals = growing.proposals(model, {key for _, key, _ in rows}, searched)
    store_proposals(label, proposals)
    return f"Proposed {counted(len(proposals), 'term')}."
