"""A simulated user who wants a relation between labels that no tagger knows, and has 200 actions."""

import random
from collections.abc import Sequence
from dataclasses import replace

from benchmarks.effort import actions, as_the_editor
from benchmarks.fact_tasks import Task
from benchmarks.ranking import judged, pool_of, with_suggestions
from extraction.document import Document
from extraction.relations import ranking
from extraction.relations.facts import WORTH_REVIEWING, Identity, Knowledge
from extraction.tagging import growing
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.kinds import FEW_SPANS
from extraction.tagging.model import Model, Recipe
from extraction.text.pretrained import default_encoder, models_of

SEEDS, ACTIONS, VERDICTS, ROUND = 10, 200, 30, 5


def f1(task: Task, seed: int) -> list[float]:
    """Of the table, and of its facts that are at least 50% likely. It corrects random sentences, then judges facts."""
    chooser, seeds = random.Random(seed), set[Identity]()
    while len(seeds) < SEEDS:
        seeds.update(chooser.choices(list(task.gold), list(task.gold.values())))
    waiting, done, left = chooser.sample(task.documents, len(task.documents)), list[Document](), ACTIONS - VERDICTS
    labels = [min(role.labels) for role in task.roles]
    terms = Gazetteer.listed((value, label) for own in sorted(seeds) for value, label in zip(own, labels, strict=True))
    recipe, texts = Recipe("crf", models_of(default_encoder("en")), terms=terms), [own.text for own in waiting]
    sentences = list(growing.sentences_with(terms, labels, texts, "en"))
    hints = growing.hints(recipe.encoders, sentences, texts[-growing.HINTS_ON // 150 :]) if recipe.encoders else []
    for gold in waiting:
        if not gold.spans:  # it states no fact, and is skipped
            left -= 1
            continue
        if len(done) % ROUND == 0:
            model = _trained(recipe, hints, done, labels)
        if (left := left - actions(gold, as_the_editor(model, gold.text)) - 1) < 0:  # finishing is an action too
            break
        done.append(gold)
    documents = with_suggestions(task.documents, _trained(recipe, hints, done, labels))
    for own in done:
        documents[int(own.id or 0)] = own
    pool = pool_of(documents, task.roles)
    found = judged(ranking.rank(pool, known := Knowledge(seeds)), known, task.gold, VERDICTS)
    tables = (
        ((found.probabilities >= own) | found.said.is_true) & ~found.said.is_false for own in (WORTH_REVIEWING, 0.5)
    )
    taken = ({pool.identities[fact] for fact in found.order if is_taken[fact]} for is_taken in tables)
    return [200 * len(own & task.gold.keys()) / (len(own) + len(task.gold)) for own in taken]


def _trained(recipe: Recipe, hints: Sequence[Document], done: Sequence[Document], labels: Sequence[str]) -> Model:
    is_new = any(sum(span.label == label for own in done for span in own.spans) < FEW_SPANS for label in labels)
    return replace(recipe, hints=hints if is_new else ()).trained_on(done)
