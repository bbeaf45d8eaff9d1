"""What people's own tables add to a tagger, and how well spans are linked to their rows."""

import csv
import html
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from zlib import crc32

from benchmarks import fielded
from benchmarks.teaching import predictions, recipe_for, shuffled
from extraction.document import Document, Span
from extraction.formats.labelled.conll import document_of
from extraction.formats.records import Reading, Source
from extraction.formats.reference import read_tables
from extraction.linking.tables.joint import Rows
from extraction.linking.tables.table import Table, with_guesses
from extraction.tagging.model import Recipe

POSTS, SAMPLES, CITATIONS = 20, 8, 20
HOTEL_LABELS, CITATION_LABELS = ("hotelname", "starrating", "localarea"), ("title", "authors", "venue", "year")


def figures(data: Path, quick: bool) -> dict[str, float]:
    """The quick form is scored on development data."""
    training, test = fielded.hotels(data)
    posts, hotels = shuffled(training), hotel_table(data)
    test = posts[-150:] if quick else test
    samples = [posts[number * POSTS :][:POSTS] for number in range(3 if quick else SAMPLES)]
    found: dict[str, float] = {}
    for name, recipe in [("table", recipe_for(training))] * (not quick) + [("table_words", Recipe())]:
        without, guided = (
            mean(errors(own, sample, test) for sample in samples) for own in (recipe, replace(recipe, tables=[hotels]))
        )
        found |= {
            f"{name}_error_cut": 1 - guided / without,
            f"{name}_errors": guided,
            f"{name}_errors_without": without,
        }
    papers, cited = citations(data, "dev" if quick else "test")
    return found | linking(papers, cited[: 150 if quick else None])


def errors(recipe: Recipe, training: Sequence[Document], test: Sequence[Document]) -> int:
    """False spans and missed ones."""
    pairs = zip(test, predictions(recipe.trained_on(training), test), strict=True)
    return sum(len({own.place for own in gold.spans} ^ {own.place for own in spans}) for gold, spans in pairs)


def uploaded(name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Through a CSV file, whose columns after the id are named as the labels."""
    with TemporaryDirectory() as folder:
        with (path := Path(folder) / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("id", *header), *rows])
        [table] = read_tables(Reading(Source(path.name, path)))
    return with_guesses(table, header, ())


def hotel_table(data: Path) -> Table:
    rows = []
    for block in (data / "bft-hotel-posts" / "bft_records.txt").read_text().strip().split("\n\n"):
        key, words, tags = block.splitlines()
        record = document_of([(words.split("\t"), tags.split("\t"))])
        cells = {span.label: record.text[span.start : span.end] for span in record.spans}
        rows.append([key, *(cells.get(label, "") for label in HOTEL_LABELS)])
    return uploaded("hotels", HOTEL_LABELS, rows)


def citations(data: Path, split: str) -> tuple[Table, list[Document]]:
    """DBLP's records as the table, and half of ACM's as citations, each with its row's id if it has one.

    A fifth of the cited papers are taken out of the table, as new ones are common.
    """

    def read(name: str) -> list[dict[str, str]]:
        with (data / "dblp-acm" / name).open(encoding="latin-1", newline="") as file:
            return [{key: html.unescape(own).strip() for key, own in row.items()} for row in csv.DictReader(file)]

    mapping = read("DBLP-ACM_perfectMapping.csv")
    removed = {own["idDBLP"] for own in random.Random(0).sample(mapping, len(mapping) // 5)}
    matches = {own["idACM"]: own["idDBLP"] for own in mapping if own["idDBLP"] not in removed}
    rows = ([row[key] for key in ("id", *CITATION_LABELS)] for row in read("DBLP2.csv") if row["id"] not in removed)
    cited = [own for own in read("ACM.csv") if crc32(own["id"].encode()) % 2 == (split == "test")]
    return uploaded("papers", CITATION_LABELS, rows), shuffled([_cited(own, matches.get(own["id"])) for own in cited])


def _cited(record: dict[str, str], row: str | None) -> Document:
    """In one of four styles, three of which cut first names to initials."""
    style, people = random.Random(record["id"]).randrange(4), [own.split() for own in record["authors"].split(",")]
    short = (f"{own[0][0]}. {own[-1]}" if style > 1 else f"{own[-1]}, {own[0][0]}." for own in people if own)
    cells = record | {"authors": ", ".join(short)} if style else record
    layout = [
        "{authors}. {title}. {venue}, {year}.",
        "{authors} ({year}) {title}. In {venue}.",
        "{authors}, {title}, {venue} {year}",
        "{title} {authors} {venue} {year}",
    ][style]
    source = layout.format(**{label: f"<{label}>{cells[label]}</{label}>" for label in CITATION_LABELS})
    return replace(fielded.inline(source, "|".join(CITATION_LABELS)), id=row)


def linking(papers: Table, cited: Sequence[Document]) -> dict[str, float]:
    """The share of citations that get the right row, or rightly none: from right spans, titles alone, and raw text."""
    training, test, rows = cited[:CITATIONS], cited[CITATIONS:], Rows.of([papers])

    def accuracy(spans: Iterable[Sequence[Span]]) -> float:
        found = (rows.matched(own.text, given) for own, given in zip(test, spans, strict=True))
        sure = ({match.id for match in own if match.probability > 0.5} for own in found)
        return 100 * mean(ids == {own.id} - {None} for own, ids in zip(test, sure, strict=True))

    return {
        "row_accuracy": accuracy(own.spans for own in test),
        "row_accuracy_by_title": accuracy([span for span in own.spans if span.label == "title"] for own in test),
        "row_accuracy_from_text": accuracy(predictions(Recipe(tables=[papers]).trained_on(training), test)),
        "row_accuracy_unguided": accuracy(predictions(Recipe().trained_on(training), test)),
    }
