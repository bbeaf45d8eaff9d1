"""Time expressions in news, found with any overlap and with the right value, as in TempEval-3."""

import tarfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from extraction.linking.values.finding import date_of, values_in
from extraction.linking.values.value import Value
from extraction.scoring.spans import Score, overall

TIMELY = ("date", "time", "duration", "set")


class Article(NamedTuple):
    text: str
    meta: dict[str, str]
    gold: list[Value]


def figures(data: Path, quick: bool) -> dict[str, float]:
    """The rules were developed on TimeBank, and AQUAINT tests them. It is short enough to be quick in full."""
    return measured([*articles(data, "AQUAINT")], "date") | measured([*articles(data, "TimeBank")], "timebank_date")


def measured(corpus: Sequence[Article], name: str) -> dict[str, float]:
    predicted(corpus[0])
    start = time.perf_counter()
    found = [*map(predicted, corpus)]
    speed = sum(len(own.text.split()) for own in corpus) / (time.perf_counter() - start)
    right, overlapping = list[Score](), list[Score]()
    for article, values in zip(corpus, found, strict=True):
        pairs = [*paired(article.gold, values)]
        right.append(Score(sum(gold.value == own.value for gold, own in pairs), len(values), len(article.gold)))
        overlapping.append(right[-1]._replace(correct=len(pairs)))
    score = overall(right)
    shares = {"f1": score.f1, "precision": score.precision, "recall": score.recall, "found_f1": overall(overlapping).f1}
    return {f"{name}_{key}": 100 * share for key, share in shares.items()} | {f"{name}_words_per_second": speed}


def predicted(article: Article) -> list[Value]:
    return [own for own in values_in(article.text, "en", date_of(article.meta, "en")) if own.kind in TIMELY]


def paired(gold: Sequence[Value], found: Sequence[Value]) -> Iterator[tuple[Value, Value]]:
    """One to one, each with the first that overlaps it, whatever its value."""
    left = list(found)
    for own in gold:
        if partner := next((other for other in left if other.start < own.end and own.start < other.end), None):
            left.remove(partner)
            yield own, partner


def articles(data: Path, corpus: str) -> Iterator[Article]:
    with tarfile.open(data / "timeml-tbaq" / f"{corpus}.tar.gz") as archive:
        for member in archive:
            if member.name.endswith(".tml") and (file := archive.extractfile(member)):
                root = ElementTree.parse(file).getroot()
                (body,), (created,) = root.findall("TEXT"), root.findall("DCT/TIMEX3")
                text, gold = body.text or "", []
                for mark in body:
                    start, text = len(text), text + "".join(mark.itertext())
                    if mark.tag == "TIMEX3":
                        gold.append(Value(start, len(text), mark.attrib["type"].lower(), mark.attrib["value"]))
                    text += mark.tail or ""
                yield Article(text, {"date": created.attrib["value"]}, gold)
