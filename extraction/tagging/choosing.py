"""What to label next: the texts that promise most for each word read, and that promise different things."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from extraction.kernels import Floats, Ints, Keys
from extraction.tagging.chain import Chain
from extraction.tagging.layered import Layered
from extraction.tagging.tagger import Tagger
from extraction.text.tokens import LOWER, Batch

SOFTENING = 2.5  # a tagger is too sure of itself, and most of all where it has seen little
OVERHEAD = 10  # words: what opening and finishing a document costs
REPEATED = 0.6  # what a word is still worth once a chosen text has it
FEWEST_OFFERED, MOST_OFFERED = 250_000, 600_000  # characters
RANDOM_EVERY = 5  # one document in so many is not chosen, so that there is something fair to score on


Item = TypeVar("Item")


class Promise(NamedTuple):
    words: Keys  # distinct, in lower case
    doubts: Floats  # the chance that each is tagged wrongly
    effort: int


def offer_size(done_characters: int) -> int:
    """How many characters to choose from. It grows, as the best of a fixed sample get used up."""
    return min(FEWEST_OFFERED + 5 * done_characters, MOST_OFFERED)


def promises(tagger: Tagger | Layered, texts: Sequence[str]) -> Iterator[Promise]:
    batch = Batch.of(texts)
    transitions = tagger.transitions + tagger.scheme.legal_steps()
    marginals = Chain(
        tagger.scores(batch) / np.float32(SOFTENING), transitions / SOFTENING, batch.first_tokens
    ).marginals()
    doubts = 1 - marginals.max(axis=1)
    for first, end in zip(batch.first_tokens[:-1], batch.first_tokens[1:], strict=True):
        order = np.argsort(-doubts[first:end]) + first
        words, places = np.unique(batch.attributes[order, LOWER], return_index=True)
        yield Promise(words, doubts[order[places]], int(end - first) + OVERHEAD)


def best_first(offered: Iterable[Promise], count: int) -> list[int]:
    """Positions. A text's gain only falls as others are chosen, so few need working out again."""
    offered = list(offered)
    if not offered:
        return []
    _, numbers = np.unique(np.concatenate([own.words for own in offered]), return_inverse=True)
    words: list[Ints] = np.split(numbers.astype(np.int32), np.cumsum([len(own.words) for own in offered])[:-1])
    worth, chosen = np.ones(len(numbers)), list[int]()

    def rank(text: int) -> tuple[float, int]:
        return -float(offered[text].doubts @ worth[words[text]]) / offered[text].effort, text

    waiting = sorted(map(rank, range(len(offered))))
    while waiting and len(chosen) < count:
        text = heapq.heappop(waiting)[1]
        if waiting and (now := rank(text)) > waiting[0]:
            heapq.heappush(waiting, now)
        else:
            chosen.append(text)
            worth[words[text]] *= REPEATED
    return chosen


def mixed(chosen: Iterable[Item], at_random: Iterable[Item], drawn: int) -> Iterator[tuple[Item, bool]]:
    """The queue, with whether each was chosen. It keeps its beat, after so many documents have been `drawn`."""
    others = iter(at_random)
    for item in chosen:
        for other in islice(others, (drawn := drawn + 1) % RANDOM_EVERY == 0):
            drawn += 1
            yield other, False
        yield item, True
    yield from ((other, False) for other in others)
