"""Coreference within documents: the scorer, chains in fiction, and the variants of names in Wikipedia."""

import csv
import gzip
import json
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations
from pathlib import Path

from extraction.document import Document, Span, normalised
from extraction.linking.coreference.resolver import Resolver
from extraction.linking.coreference.said import Mention, Said
from extraction.scoring.chains import Credit, chain_scores, mean_f1
from extraction.scoring.spans import Score, overall
from extraction.tagging.kinds import kinds_of

Example = tuple[Document, Said]
TRAINING = 24  # of LitBank's excerpts
_METRICS = {"muc": "muc", "bcub": "b_cubed", "ceafe": "ceaf_e", "ceafm": "ceaf_m"}


def figures(data: Path, quick: bool) -> dict[str, float]:
    """It is quick as it is."""
    excerpts = litbank(data)
    trained = Resolver().trained_on(excerpts[:TRAINING], {}, "en", finds_mentions=False)
    scores, variants = scored(trained, excerpts[TRAINING:]), variant_score(redocred(data, "test"))
    return {
        "scorer_cases_wrong": scorer_cases_wrong(data),
        "coref_f1": 100 * mean_f1(scores),
        **{f"coref_{metric}_f1": 100 * score.f1 for metric, score in scores.items()},
        "coref_untrained_f1": 100 * mean_f1(scored(Resolver(), excerpts[TRAINING:])),
        "variant_f1": 100 * variants.f1,
        "variant_precision": 100 * variants.precision,
        "variant_recall": 100 * variants.recall,
    }


def scorer_cases_wrong(data: Path) -> int:
    folder, wrong = data / "coref-scorer-cases", 0
    for case in csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        if case["metric"] in _METRICS:
            key, response = (
                _conll((folder / case[side]).read_text(), has_words=False)[1].chains for side in ("key", "response")
            )
            score = chain_scores([(key, response)])[_METRICS[case["metric"]]]
            wrong += any(abs(getattr(score, part) - float(case[part])) > 1e-4 for part in ("recall", "precision", "f1"))
    return wrong


def scored(resolver: Resolver, examples: Iterable[Example]) -> dict[str, Credit]:
    """Mentions that stand alone count, as they do in LitBank's published scores."""
    return chain_scores((said.chains, resolved(resolver, document)) for document, said in examples)


def resolved(resolver: Resolver, document: Document) -> list[list[Mention]]:
    """Each of its spans is in one chain."""
    kinds = kinds_of({span.label for span in document.spans})
    found = resolver.chains(document, kinds=kinds, language="en", finds_mentions=False)
    chains = [[link[:2] for link in chain.mentions] for chain in found]
    return chains + [[alone] for alone in {span[:2] for span in document.spans}.difference(*chains)]


def variant_score(examples: Iterable[Example]) -> Score:
    scores = []
    for document, said in examples:
        gold, given = (variant_pairs(document.text, own) for own in (said.chains, resolved(Resolver(), document)))
        scores.append(Score(len(gold & given), len(given), len(gold)))
    return overall(scores)


def variant_pairs(text: str, chains: Iterable[Sequence[Mention]]) -> set[tuple[Mention, Mention]]:
    """Letter case and spacing make no variant."""
    pairs = (pair for chain in chains for pair in combinations(sorted(chain), 2))
    return {(a, b) for a, b in pairs if normalised(text[slice(*a)]) != normalised(text[slice(*b)])}


def litbank(data: Path) -> list[Example]:
    with tarfile.open(data / "litbank-coref" / "conll.tar.gz") as archive:
        files = (archive.extractfile(name) for name in sorted(archive.getnames()))
        return [_conll(file.read().decode()) for file in files if file]


def redocred(data: Path, split: str) -> Iterator[Example]:
    for article in json.loads(gzip.decompress((data / "redocred" / f"{split}_revised.json.gz").read_bytes())):
        words = [word for sentence in article["sents"] for word in sentence]
        firsts = [0, *accumulate(map(len, article["sents"]))]
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        spans, chains = {}, []
        for entity in article["vertexSet"]:
            chain = set()
            for mention in entity:
                start, after = (starts[firsts[mention["sent_id"]] + word] for word in mention["pos"])
                spans[start, after - 1] = Span(start, after - 1, mention["type"])
                chain.add((start, after - 1))
            chains.append(tuple(sorted(chain)))
        yield Document(" ".join(words), spans=tuple(sorted(spans.values()))), Said(tuple(chains), is_complete=True)


def _conll(content: str, has_words: bool = True) -> Example:
    """Any words are in the fourth column and the chains' brackets in the last. The spans have no label."""
    text, opened, chains = "", defaultdict[str, list[int]](list), defaultdict[str, list[Mention]](list)
    for line in content.splitlines():
        if not line.strip():
            text = text.removesuffix(" ") + "\n"
        elif not line.startswith("#"):
            columns = line.split()
            word, brackets = columns[3] if has_words else "-", columns[-1]
            for opens, chain, closes in re.findall(r"(\(?)(\d+)(\)?)", brackets):
                own = chains[chain]
                if opens:
                    opened[chain].append(len(text))
                if closes:
                    own.append((opened[chain].pop(), len(text) + len(word)))
            text += f"{word} "
    spans = tuple(Span(*mention, "") for mention in sorted(set().union(*chains.values())))
    return Document(text, spans=spans), Said(tuple(map(tuple, chains.values())), is_complete=True)
