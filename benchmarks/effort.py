"""A simulated annotator: how much there is to correct, what the queue's order gains, and what updates lose."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import mean

from benchmarks import crfsuite, sentences
from benchmarks.teaching import f1, predictions, recipe_for, shuffled
from extraction.batches import in_batches
from extraction.document import Document, Span
from extraction.overlaps import is_corrected, left_open
from extraction.tagging import choosing
from extraction.tagging.model import LESSON_CHARACTERS, Model, Recipe
from extraction.text.tokens import Batch

FINISHED, ROUND, WORDS = 300, 10, 4_000  # sentences; sentences between two trainings; words to choose

Suggest = Callable[[Document], Sequence[Span]]


def run(data: Path, quick: bool) -> dict[str, float]:
    figures, corpora, seeds = dict[str, float](), sentences.english(data), range(1 if quick else 3)
    for name, (training, test) in corpora.items():
        recipe, test = recipe_for(training), shuffled(test)[: 150 if quick else None]

        def score(model: Model, test: list[Document] = test) -> float:
            return f1(test, predictions(model, test))

        streams = [shuffled(training, seed)[: 400 if quick else None] for seed in seeds]
        finished = [stream[: 100 if quick else FINISHED] for stream in streams]
        figures[f"{name}_actions"] = mean(sum(_our_actions(recipe, own)) for own in finished)
        figures[f"{name}_crfsuite_actions"] = mean(sum(_peers_actions(own)) for own in finished)
        figures[f"{name}_action_ratio"] = figures[f"{name}_actions"] / figures[f"{name}_crfsuite_actions"]
        chosen, at_random = (
            mean(score(recipe.trained_on(order(recipe, own))) for own in streams) for order in (_chosen, _at_random)
        )
        figures[f"{name}_selection_gain"] = chosen - at_random
        figures[f"{name}_update_loss"] = mean(
            score(scratch) - score(updated) for own in streams for scratch, updated in [_updated(recipe, own[:600])]
        )
    totals = {key: sum(figures[f"{name}_{key}"] for name in corpora) for key in ("actions", "crfsuite_actions")}
    means = {
        key: mean(figures[f"{name}_{key}"] for name in corpora)
        for key in ("action_ratio", "selection_gain", "update_loss")
    }
    return (
        {"action_ratio": totals["actions"] / totals["crfsuite_actions"], "mean_action_ratio": means.pop("action_ratio")}
        | means
        | figures
    )


def actions(gold: Document, suggest: Suggest) -> int:
    """From left to right, mending one thing at a time. Accepting a right suggestion is free."""
    sheet, count = Document(gold.text), 0
    while True:
        shown = {span.place: Span(*span.place) for span in left_open(sheet, suggest(sheet))}
        missing = [span for span in gold.spans if span.place not in {*shown, *(own.place for own in sheet.spans)}]
        wrong = [span for place, span in shown.items() if place not in {own.place for own in gold.spans}]
        if not missing and not wrong:
            return count
        first = min(missing + wrong, key=lambda span: span.start)
        # What comes before it is right, and has been accepted on the way.
        accepted = tuple(span for span in shown.values() if span.start < first.start)
        if wanted := next((span for span in missing if span.overlaps(first)), None):
            near = [span for span in wrong if span.overlaps(wanted)]
            is_one_step = any(span[:2] == wanted[:2] or span.label == wanted.label for span in near)
            count += 1 + len(near) - is_one_step  # relabel or resize one, or else add it; remove the others
            sheet = replace(sheet, spans=(*sheet.spans, *accepted, wanted))
        else:
            count += 1
            sheet = replace(sheet, spans=(*sheet.spans, *accepted), rejected=(*sheet.rejected, first))


def _our_actions(recipe: Recipe, stream: list[Document]) -> Iterator[int]:
    for start in range(0, len(stream), ROUND):
        model = recipe.trained_on(stream[:start])
        yield from (actions(gold, as_the_editor(model, gold.text)) for gold in stream[start : start + ROUND])


def as_the_editor(model: Model, text: str) -> Suggest:
    opinion, spans = model.opinion_of(Batch.of([text])), model.tag(text)
    return lambda sheet: opinion.corrected(sheet, spans) if is_corrected(sheet, spans) else spans


def _peers_actions(stream: list[Document]) -> Iterator[int]:
    for start in range(0, len(stream), ROUND):
        following = stream[start : start + ROUND]
        found = crfsuite.spans_after(stream[:start], following) if start else [()] * ROUND
        yield from (actions(gold, lambda _, spans=spans: spans) for gold, spans in zip(following, found, strict=True))  # type: ignore[misc]


def _at_random(recipe: Recipe, stream: list[Document]) -> list[Document]:
    return next(in_batches(stream, lambda document: len(document.text.split()), WORDS))


def _chosen(recipe: Recipe, stream: list[Document]) -> list[Document]:
    """As the job that orders the queue does. The stream stands for the documents' lots."""
    waiting, done, reserved_from = (
        dict(enumerate(stream)),
        list[Document](),
        len(stream) - len(stream) // choosing.RANDOM_EVERY,
    )
    while sum(len(document.text.split()) for document in done) < WORDS:
        model, at_random = recipe.trained_on(done), [lot for lot in waiting if lot >= reserved_from]
        size, chosen = choosing.offer_size(sum(len(document.text) for document in done)), []
        if model.has_learned:
            offered = next(
                in_batches((lot for lot in waiting if lot < reserved_from), lambda lot: len(stream[lot].text), size)
            )
            promises = choosing.promises(model.tagger, [stream[lot].text for lot in offered])
            chosen = [offered[position] for position in choosing.best_first(promises, ROUND)]
        done += [waiting.pop(lot) for lot, _ in islice(choosing.mixed(chosen, at_random, len(done)), ROUND)]
    return _at_random(recipe, done)


def _updated(recipe: Recipe, stream: list[Document]) -> tuple[Model, Model]:
    """A model from scratch, and one that has had only updates since its first 100 sentences, with no refit.

    In each round one sentence gets wrong labels. They are deleted and put right, or undone, a round later.
    """
    sheets, chooser = dict(enumerate(stream[:100])), random.Random(0)
    model, mended = recipe.trained_on(stream[:100]), dict[int, Document]()
    for start in range(100, len(stream) + ROUND, ROUND):
        new, mended = dict(enumerate(stream[start : start + ROUND], start)) | mended, {}
        if start < len(stream):
            gold, label = stream[start], chooser.choice(model.scheme.labels)
            wrong = Span(0, len(gold.text.split()[0]), label)
            new[start] = replace(gold, spans=(wrong,))
            mended[start] = Document(gold.text) if start // ROUND % 2 else gold
        others = [sheet for number, sheet in sheets.items() if number not in new]
        replayed = next(
            in_batches(chooser.sample(others, len(others)), lambda sheet: len(sheet.text), LESSON_CHARACTERS)
        )
        model, sheets = model.updated(list(new.values()), replayed), sheets | new
    return recipe.trained_on(list(sheets.values())), model
