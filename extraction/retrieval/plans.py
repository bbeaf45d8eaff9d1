"""Four ways to choose the next documents (Ipeirotis, Agichtein, Jain and Gravano, 2006), and what each would find."""

from collections.abc import Callable, Iterable
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np

from extraction.retrieval import qxtract
from extraction.retrieval.postings import NOTHING, Ids, with_words_of
from extraction.retrieval.recall import reachability
from extraction.retrieval.survey import EXPANSION, FILTER, QXTRACT, SCAN, Notes, Offer, Survey, Values
from extraction.rules.language import literal
from extraction.rules.matching import words_in

FILTERING = 0.002  # what classifying a text costs, beside 1 for reading it
RESULTS, SAMPLED_QUERIES, MOST_QUERIES = 20, 50, 300  # documents for a query of set expansion; facts; facts
WORTH_STAYING = 0.7  # in a window: its best documents, beside the best of all
RETRIEVED, TAUGHT = 4_000, 1_500  # documents


class Forecast(NamedTuple):
    ids: Ids  # to read, from the first
    # As reading goes on. A cost is in characters.
    costs: np.ndarray
    recalls: np.ndarray
    note: str = ""


def scan(survey: Survey) -> Forecast:
    shares = np.linspace(0, 1, 200)
    return Forecast(at_random(survey), shares * _unread_length(survey), survey.degrees.recall_after(shares))


def at_random(survey: Survey) -> Ids:
    """The first that are unread. Random ones have been read from the start, so no more than those can be in the way."""
    ids = np.array(survey.notes.corpus.at_random(0, len(survey.read) + 5_000), np.int64)
    return ids[~np.isin(ids, survey.read_ids)]


def filtered_scan(survey: Survey) -> Forecast:
    """Through the random order, a window at a time. It moves on once a window falls behind the rest."""
    sample, window = survey.sample.by_promise(), survey.window().by_promise()
    for _ in range(survey.windows - 1):
        if _cream(window) > WORTH_STAYING * _cream(sample):
            break
        window = survey.next_window().by_promise()
    scale = survey.unread / max(len(sample.ids), 1)
    costs, mentions = (np.append(0, np.cumsum(own)) * scale for own in (sample.lengths, sample.mentions))
    return Forecast(window.ids, costs + FILTERING * _unread_length(survey), _recalls(survey, mentions))


def _cream(offer: Offer) -> float:
    return float(offer.mentions[: len(offer.ids) // 50 + 1].mean()) if len(offer.ids) else 0


def set_expansion(survey: Survey) -> Forecast:
    """Each value of each fact is a query. No more facts can be found than the graph of facts lets it reach."""
    facts = list(dict.fromkeys([*survey.seeds, *survey.facts]))
    waiting = (own for own in results(survey.notes, facts) if not np.isin(own, survey.read_ids).all())
    offer = survey.offer(EXPANSION, in_turns(islice(waiting, MOST_QUERIES)))
    degree = out_degree(survey, facts)
    # The documents that are in sight, and then more like them.
    shares = np.linspace(0, survey.unread / max(len(offer.ids), 1), 200)
    recalls = np.minimum(
        _recalls(survey, shares * offer.mentions.sum() / 2), max(reachability(degree), survey.degrees.recall)
    )
    note = f"A fact leads to {degree:.1f} others, so it can reach about {reachability(degree):.0%} of them."
    return Forecast(offer.ids, shares * offer.lengths.sum(), recalls, note)


def out_degree(survey: Survey, facts: list[Values]) -> float:
    """The mean number of other facts that a query brings: counted in what has been read, and expected in the rest."""
    chosen = [facts[own] for own in np.random.default_rng(0).permutation(len(facts))[:SAMPLED_QUERIES]]
    found = list(results(survey.notes, chosen))
    offer = survey.offer("degree", in_turns(found))
    mentions = dict(zip(survey.read, survey.yields, strict=True)) | dict(zip(offer.ids, offer.mentions, strict=True))
    total = sum(mentions[id] for own in found for id in own) - sum(len(survey.facts.get(own, ())) for own in chosen)
    degrees = [len(own) for own in survey.facts.values()]
    return max(float(total), 0) / max(len(chosen), 1) / (sum(degrees) / len(degrees) if degrees else 1)


def results(notes: Notes, facts: Iterable[Values], *, together: bool = False) -> Iterable[Ids]:
    """For each fact, the best documents that have either of its values, or else both `together`."""
    for fact in facts:
        queries = [" ".join(fact)] if together else fact
        for query in (own for own in queries if own not in notes.results):
            pattern = tuple(element for word in query.split() for element in literal(word))
            notes.results[query] = (with_words_of(pattern, notes.corpus.postings(words_in(pattern))) or NOTHING).best(
                RESULTS
            )
        yield in_turns(notes.results[own] for own in queries)


def in_turns(lists: Iterable[Ids]) -> Ids:
    ids = (id for row in zip_longest(*(own.tolist() for own in lists)) for id in row if id is not None)
    return np.array(list(dict.fromkeys(ids)), np.int64)


def queries(survey: Survey) -> Forecast:
    """QXtract's results, in the classifier's order. After those it has nothing better than a scan."""
    corpus, taught = survey.notes.corpus, survey.lessons
    taught = np.sort(np.random.default_rng(0).permutation(taught)[:TAUGHT])
    learned = qxtract.learned(
        [own[:5_000] for own in corpus.texts(survey.read_ids[taught].tolist())], survey.yields[taught] > 0
    )
    found = qxtract.retrieved(learned, corpus.postings(key for own in learned for key in own.keys))
    found.scores[np.isin(found.documents, survey.read_ids)] = 0
    offer: Offer = survey.offer(QXTRACT, found.best(RETRIEVED)).by_promise()
    costs, mentions = (np.append(0, np.cumsum(own)) for own in (offer.lengths, offer.mentions))
    rest = np.linspace(0, 1, 100)
    costs = np.append(costs, costs[-1] + rest * max(_unread_length(survey) - costs[-1], 0)) + FILTERING * costs[-1]
    mentions = np.append(mentions, mentions[-1] + rest * max(survey.unread_mentions - mentions[-1], 0))
    note = f"It asks for {'; '.join(' '.join(own.words) for own in learned[:6])}…" if learned else ""
    return Forecast(offer.ids, costs, _recalls(survey, mentions), note)


def _unread_length(survey: Survey) -> float:
    return float(survey.sample.lengths.sum()) * survey.unread / max(len(survey.sample.ids), 1)


def _recalls(survey: Survey, mentions: np.ndarray) -> np.ndarray:
    return survey.degrees.recall_after(mentions / max(survey.unread_mentions, 1e-9))


PLANS: dict[str, Callable[[Survey], Forecast]] = {
    SCAN: scan,
    FILTER: filtered_scan,
    EXPANSION: set_expansion,
    QXTRACT: queries,
}
