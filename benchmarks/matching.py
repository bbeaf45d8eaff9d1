"""The matcher, on two bibliographies and on names across documents. A simulated person answers its questions."""

import csv
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from pathlib import Path
from zlib import crc32

from extraction.linking.matching.items import Item, Pair, Verdicts
from extraction.linking.matching.matcher import Linking, Matcher
from extraction.scoring.spans import Score, overall

VERDICTS = 50


def figures(data: Path, quick: bool) -> dict[str, float]:
    """Both forms are the same, as the whole takes seconds."""
    return bibliography_figures(data) | name_figures(data, "dev")


def answered(matcher: Matcher, are_one: Callable[[int, int], bool], count: int) -> Linking:
    """After the first question has been answered, so many times over."""
    said: list[tuple[int, int, bool]] = []
    while (linking := matcher.linked(Verdicts.of(said))).questions and len(said) < count:
        a, b, _ = linking.questions[0]
        said.append((a, b, are_one(a, b)))
    return linking


def pairs_in(groups: Iterable[int]) -> set[Pair]:
    members = defaultdict(list)
    for item, group in enumerate(groups):
        members[group].append(item)
    return {pair for own in members.values() for pair in combinations(own, 2)}


def score(found: set[Pair], gold: set[Pair]) -> Score:
    return Score(len(found & gold), len(found), len(gold))


def bibliographies(data: Path) -> tuple[list[Item], list[int]]:
    """The rows of dblp-acm, each named by its first cell, and a number for the paper that each is.

    The matcher was developed on the papers whose numbers divide by three.
    """

    def read(name: str) -> list[list[str]]:
        with (data / "dblp-acm" / f"{name}.csv").open(encoding="latin-1", newline="") as file:
            return list(csv.reader(file))[1:]

    in_dblp = {acm: dblp for dblp, acm in read("DBLP-ACM_perfectMapping")}
    items, papers = [], []
    for table in ("DBLP2", "ACM"):
        for key, *cells in read(table):
            items.append(Item(cells[0], fields={f"{table} {n}": cell for n, cell in enumerate(cells)}, table=table))
            papers.append(crc32(in_dblp.get(key, key).encode()))
    return items, papers


def bibliography_figures(data: Path) -> dict[str, float]:
    items, papers = bibliographies(data)
    matcher, gold, found = Matcher.of(items), pairs_in(papers), dict[str, float]()
    for name, count in (("match", VERDICTS), ("unaided_match", 0)):
        pairs = pairs_in(answered(matcher, lambda a, b: papers[a] == papers[b], count).groups)
        unseen = ({(a, b) for a, b in own if papers[a] % 3 or papers[b] % 3} for own in (pairs, gold))
        found |= {f"{name}_f1": 100 * score(pairs, gold).f1, f"{name}_held_out_f1": 100 * score(*unseen).f1}
    return found


def names(data: Path, split: str, kind: str) -> tuple[list[Item], set[Pair], set[Pair]]:
    """The spellings of all of Re-DocRED's articles, the pairs that some article joins, and all that share one."""
    counts, contexts = Counter[str](), defaultdict[str, list[str]](list)
    positions: dict[str, int] = {}
    same, known = set[Pair](), set[Pair]()
    for article in json.loads(gzip.decompress((data / "redocred" / f"{split}_revised.json.gz").read_bytes())):
        entities = [[own for own in entity if own["type"] == kind] for entity in article["vertexSet"]]
        for mention in (own for entity in entities for own in entity):
            words, (start, end) = article["sents"][mention["sent_id"]], mention["pos"]
            positions.setdefault(mention["name"], len(positions))
            counts[mention["name"]] += 1
            contexts[mention["name"]] += words[max(start - 5, 0) : start] + words[end : end + 5]
        spelled = [{positions[own["name"]] for own in entity} for entity in entities]
        same.update(pair for own in spelled for pair in combinations(sorted(own), 2))
        known.update(combinations(sorted(set().union(*spelled)), 2))
    return [Item(name, counts[name], contexts[name]) for name in positions], same, known


def name_figures(data: Path, split: str, kinds: Sequence[str] = ("PER", "ORG", "LOC")) -> dict[str, float]:
    """With no verdicts and no coreference. Only pairs that share an article can be scored.

    Precision is understated: the corpus often lists "Ho-Chunk" and "Ho - Chunk" as two entities.
    """
    scores = []
    for kind in kinds:
        items, same, known = names(data, split, kind)
        scores.append(score(pairs_in(Matcher.of(items, kind).linked(Verdicts()).groups) & known, same))
    total = overall(scores)
    return {"pooled_name_precision": 100 * total.precision, "pooled_name_recall": 100 * total.recall}
