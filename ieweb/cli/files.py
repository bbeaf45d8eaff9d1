"""Commands that only read and compare files."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from extraction.document import Document
from extraction.errors import InputError
from extraction.formats.catalogue import told_by
from extraction.formats.losses import Writing
from extraction.formats.records import Options
from extraction.scoring.spans import Score, Tally, overall
from ieweb.cli.inputs import Inputs, say
from ieweb.cli.outputs import format_for, write_documents, write_text


def convert(options: Namespace, inputs: Inputs) -> None:
    if (intake := inputs.intake(options.files)).total:
        job = Writing(has_relations=bool(intake.inventory.types.counts), language=inputs.options.language)
        write_documents(
            options.output, (found.document for found in intake), format_for(options.output, options.to), job
        )


def score(options: Namespace, inputs: Inputs) -> None:
    gold = inputs.documents([options.gold])
    is_json = options.predicted == "-" or told_by(Path(options.predicted).suffix.lower()) == "jsonl"
    predicted = inputs.documents([options.predicted], Options() if is_json else None)
    tally = Tally.for_gold(gold)
    for document, prediction in _paired(gold, predicted, inputs):
        tally.add(document, () if prediction is None else prediction.spans + prediction.suggestions)
    if not tally.documents:
        raise InputError(f"{options.gold} has no done documents to score against.")
    if left_out := len(gold) - tally.documents:
        say(f"Left out {left_out:,} gold documents that are not done.")
    scores = [*tally.by_label().items(), ("(all)", overall(tally.by_label().values()))]
    write_text(options.output, _table(scores) if options.to == "table" else _json_lines(scores))


def _paired(gold: list[Document], predicted: list[Document], inputs: Inputs) -> list[tuple[Document, Document | None]]:
    """By text, and among equal texts by id and then by order."""
    waiting: dict[str, list[Document]] = {}
    for prediction in predicted:
        waiting.setdefault(prediction.text, []).append(prediction)
    pairs: list[tuple[Document, Document | None]] = []
    for document in gold:
        alike = waiting.get(document.text, [])
        position = next((i for i, other in enumerate(alike) if other.id == document.id), 0)
        pairs.append((document, alike.pop(position) if alike else None))
    if missing := sum(prediction is None and document.state == "done" for document, prediction in pairs):
        inputs.report(f"{missing:,} gold documents have no prediction with the same text; their spans count as missed.")
    if extra := sum(map(len, waiting.values())):
        say(f"Left out {extra:,} predictions that have no gold document with the same text.")
    return pairs


def _json_lines(scores: list[tuple[str, Score]]) -> Iterator[str]:
    for label, own in scores:
        shares = {name: round(getattr(own, name), 6) for name in ("precision", "recall", "f1")}
        yield json.dumps({"label": label, **shares, **own._asdict()}, ensure_ascii=False) + "\n"


def _table(scores: list[tuple[str, Score]]) -> Iterator[str]:
    width = max(len(label) for label, _ in scores)
    yield f"{'label':{width}}  precision  recall      F1   spans\n"
    for label, own in scores:
        yield f"{label:{width}}  {own.precision:9.1%}  {own.recall:6.1%}  {own.f1:6.1%}  {own.gold:6}\n"
