"""Each kind of tagger on five kinds of text, and what the HMM, the edges and the layers are for."""

import gzip
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks import baum_welch, fielded, learned_rules
from benchmarks.teaching import Predictions, f1, predictions, recipe_for, shuffled
from extraction.document import Document
from extraction.formats.records import Reading, Source
from extraction.formats.terms import read_columns_of_terms
from extraction.tagging.examples import Entry
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.methods import METHODS, encoders_for
from extraction.tagging.model import Recipe

FEW_HEADERS, ABSTRACTS, SENTENCES, SAMPLES = 25, 50, 447, 3


def run(data: Path, quick: bool) -> dict[str, float]:
    """The quick form has no encoder, and leaves out the table of methods."""
    figures = _headers(data) | {"hmm_ratio": baum_welch.ratio(fielded.headers(data))} | _seminars(data, quick)
    figures |= _collective(data) | _layered(data, quick) | learned_rules.figures(fielded.hotels(data))
    for name, corpus in {} if quick else fielded.CORPORA.items():
        training, test = corpus(data)
        for method in METHODS:
            figures |= {f"{name}_{method}_{key}": own for key, own in _timed(Recipe(method), training, test).items()}
        figures[f"{name}_encoder_f1"] = f1(test, predictions(recipe_for(training).trained_on(training), test))
    return figures


def _timed(recipe: Recipe, training: list[Document], test: list[Document]) -> dict[str, float]:
    predictions(recipe.trained_on(training[:20]), test[:20])
    start, model = time.perf_counter(), recipe.trained_on(training)
    middle, found = time.perf_counter(), predictions(model, test)
    speed = sum(len(own.text.split()) for own in test) / (time.perf_counter() - middle)
    return {"f1": f1(test, found), "train_s": middle - start, "words_per_s": speed}


def _headers(data: Path) -> dict[str, float]:
    training, test = fielded.headers(data)
    entries = _bibtex(data, {span.label for own in training for span in own.spans})
    plain, raw = Recipe("hmm"), [Document(own.text) for own in training[FEW_HEADERS:]]
    listed = replace(plain, terms=Gazetteer.listed(entries), entries=entries)
    trials = {
        "hmm_headers": (listed, training),
        "hmm_headers_without_bibtex": (plain, training),
        "hmm_few": (plain, few := training[:FEW_HEADERS]),
        "hmm_few_with_bibtex": (listed, few),
        "hmm_few_with_raw_text": (replace(plain, raw=raw), few),
    }
    return {
        name: word_accuracy(test, predictions(recipe.trained_on(own), test)) for name, (recipe, own) in trials.items()
    }


def _bibtex(data: Path, labels: set[str]) -> list[Entry]:
    paths = sorted((data / "bibtex-plume").glob("*.gz"), key=lambda own: ("bibstring" not in own.name, own))
    with TemporaryDirectory() as folder:
        (joined := Path(folder) / "all.bib").write_bytes(b"\n".join(gzip.decompress(own.read_bytes()) for own in paths))
        return list(
            dict.fromkeys(own[1:] for own in read_columns_of_terms(Reading(Source(joined.name, joined)), labels))
        )


def word_accuracy(test: Sequence[Document], found: Predictions) -> float:
    """A word is what stands between spaces, and has the label of its first character."""
    verdicts = []
    for document, spans in zip(test, found, strict=True):
        wanted, given = ({at: span.label for span in own for at in range(*span[:2])} for own in (document.spans, spans))
        verdicts += [wanted.get(word.start()) == given.get(word.start()) for word in re.finditer(r"\S+", document.text)]
    return 100 * mean(verdicts)


def _seminars(data: Path, quick: bool) -> dict[str, float]:
    training, test = fielded.seminars(data)
    figures, encoders = dict[str, float](), encoders_for("boundaries", recipe_for(training).encoders)
    for name, own in [("boundary_seminars", encoders)] * (not quick) + [("boundary_seminars_words", ())]:
        found = predictions(Recipe("boundaries", own).trained_on(training), test)
        scores = {f"{name}_{label}": _f1_of(label, test, found) for label in ("speaker", "location", "stime")}
        figures |= {name: mean(scores.values())} | scores
    return figures


def _collective(data: Path) -> dict[str, float]:
    training, test = shuffled(fielded.abstracts(data, "train")), fielded.abstracts(data, "test")
    samples = [training[first : first + ABSTRACTS] for first in range(0, SAMPLES * ABSTRACTS, ABSTRACTS)]
    linked, alone = (
        mean(f1(test, predictions(Recipe(method).trained_on(own), test)) for own in samples)
        for method in ("crf", "chain")
    )
    return {"collective_gain": linked - alone, "chain_alone_f1": alone}


def _layered(data: Path, quick: bool) -> dict[str, float]:
    training, test = shuffled(list(fielded.phrases(data, "train")))[:SENTENCES], list(fielded.phrases(data, "test"))
    figures = {}
    for name, recipe in [("layered", recipe_for(training))] * (not quick) + [("layered_words", Recipe())]:
        figures[f"{name}_f1"] = _f1_of("NP", test, predictions(recipe.trained_on(training), test))
        figures[f"{name}_phrases_alone_f1"] = _f1_of(
            "NP", test, predictions(recipe.trained_on(_only("NP", training)), test)
        )
    return figures


def _only(label: str, documents: Sequence[Document]) -> list[Document]:
    return [replace(own, spans=tuple(span for span in own.spans if span.label == label)) for own in documents]


def _f1_of(label: str, test: Sequence[Document], found: Predictions) -> float:
    return f1(_only(label, test), [tuple(span for span in own if span.label == label) for own in found])
