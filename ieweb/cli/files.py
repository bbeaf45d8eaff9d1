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
    rows = {label: _figures(own, tally.words, options.beta) for label, own in scores}
    write_text(options.output, _table(rows) if options.to == "table" else _json_lines(rows))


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


def _figures(score: Score, words: int, beta: float | None) -> dict[str, float]:
    shares = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
    shares |= ({} if beta is None else {"f_beta": score.f_beta(beta)}) | {"fallout": score.fallout(words)}
    return {name: round(own, 6) for name, own in shares.items()} | score._asdict()


def _json_lines(rows: dict[str, dict[str, float]]) -> Iterator[str]:
    return (json.dumps({"label": label, **own}, ensure_ascii=False) + "\n" for label, own in rows.items())


def _table(rows: dict[str, dict[str, float]]) -> Iterator[str]:
    width, names = max(map(len, rows)), [own for own in next(iter(rows.values())) if own not in Score._fields]
    yield f"{'label':{width}}{''.join(f'{own:>11}' for own in names)}   spans\n"
    for label, own in rows.items():
        shares = (f"{own[name]:11.{2 if name == 'fallout' else 1}%}" for name in names)
        yield f"{label:{width}}{''.join(shares)}  {own['gold']:6}\n"
