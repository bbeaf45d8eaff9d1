"""Training and tagging on CoNLL-2000 chunking, against CRFsuite."""

import gzip
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import crfsuite
from benchmarks.crfsuite import Sentence
from extraction.document import Span
from extraction.formats.labelled.conll import document_of
from extraction.scoring import held_out
from extraction.scoring.spans import Tally, overall
from extraction.tagging.model import Model, Recipe


def run(data: Path, quick: bool) -> dict[str, float]:
    training, test = (_sentences(data / "conll2000" / f"{split}.txt.gz") for split in ("train", "test"))
    turns = 2 if quick else 4

    def train() -> Model:
        return held_out.train([document_of([sentence]) for sentence in training], Recipe())

    model = train()

    def texts() -> Iterable[str]:
        return (" ".join(words) for words, _ in test)

    with TemporaryDirectory() as folder:
        file = Path(folder) / "model"
        peer_f1 = {}
        for algorithm in ["ap"] if quick else crfsuite.TRAINERS:
            tags = crfsuite.tag(crfsuite.train(training, algorithm, file), test)
            predicted = (document_of([(words, own)]).spans for (words, _), own in zip(test, tags, strict=True))
            peer_f1[f"crfsuite_{algorithm}_f1"] = _f1(test, predicted)
        train_s, peer_train_s = _medians(turns, 3, train, lambda: crfsuite.train(training, "ap", file))
        peer = crfsuite.train(training, "ap", file)
        tag_s, objects_s, peer_tag_s = _medians(
            3 * turns,
            4,
            lambda: list(model.tag_in_batches(texts())),
            lambda: list(model.tag_all(texts())),
            lambda: crfsuite.tag(peer, test),
        )
    f1 = _f1(test, model.tag_all(texts()))
    return {
        "train_ratio": peer_train_s / train_s,
        "tag_ratio": peer_tag_s / tag_s,
        "f1_gain": f1 - max(peer_f1.values()),
        "tag_objects_ratio": peer_tag_s / objects_s,
        "train_s": train_s,
        "crfsuite_train_s": peer_train_s,
        "tag_ms": 1000 * tag_s,
        "crfsuite_tag_ms": 1000 * peer_tag_s,
        "f1": f1,
        **peer_f1,
    }


def _sentences(path: Path) -> list[Sentence]:
    blocks = gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")
    tables = [[line.split() for line in block.splitlines()] for block in blocks]
    return [([row[0] for row in rows], [row[-1] for row in rows]) for rows in tables]


def _f1(test: Sequence[Sentence], predictions: Iterable[Sequence[Span]]) -> float:
    gold = [document_of([sentence]) for sentence in test]
    tally = Tally.for_gold(gold)
    for document, predicted in zip(gold, predictions, strict=True):
        tally.add(document, predicted)
    return 100 * overall(tally.by_label().values()).f1


def _medians(turns: int, runs: int, *jobs: Callable[[], object]) -> list[float]:
    """Seconds for each job. They take turns, so that noise hits them alike, and a turn's first run only warms up."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(turns):
        for job, own in zip(jobs, seconds, strict=True):
            job()
            for _ in range(runs - 1):
                start = perf_counter()
                job()
                own.append(perf_counter() - start)
    return [median(own) for own in seconds]
