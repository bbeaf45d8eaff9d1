"""From the odds of pairs to groups, under people's verdicts."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from extraction.linking.matching.items import Item, Pair, Verdicts
from extraction.linking.matching.kinship import clash
from extraction.linking.matching.partition import Partition
from extraction.linking.matching.rows import one_to_one
from extraction.relations.pool import Numbers, Positions, numbered

_CLEAR_LEAD = 5  # a name joins a group only if that is so many times likelier than all others together
_CERTAIN = 30  # odds at which a name joins a group even though a person has put it in another
_MOST_CHECKED = 5  # members of a group that a newcomer must not clash with
_SUREST = 0.99  # without a person's word


def bound(items: Sequence[Item], verdicts: Verdicts) -> Partition:
    """What the tables and the verdicts settle."""
    partition = Partition((own, item.table) for own, item in enumerate(items) if item.table)
    for a, b in verdicts.different:
        partition.part(a, b)
    for a, b in reversed(verdicts.same):
        partition.join(a, b)
    return partition


class Grouping:
    """Groups in the making. Each step returns its pairs' probabilities, now that their rivals are counted."""

    def __init__(self, items: Sequence[Item], verdicts: Verdicts) -> None:
        self.items = items
        self.settled, self.partition = bound(items, verdicts), bound(items, verdicts)
        self.chances = [1.0] * len(items)  # that each item belongs where it is
        self._judged = np.array([*verdicts.same, *verdicts.different], np.int64).ravel()
        self._families: dict[int, list[int]] = {}  # the names that have followed one another, fullest first

    def join_twins(self, pairs: Iterable[Pair]) -> None:
        for twin, leader in pairs:
            self.partition.join(leader, twin)

    def match_rows(self, pairs: Positions, odds: Numbers) -> Numbers:
        odds = odds.copy()
        for own in np.flatnonzero(np.isin(pairs, self._judged).any(axis=1)):
            a, b = pairs[own].tolist()
            odds[own] = 1e12 if self.settled.group(a) == self.settled.group(b) else odds[own]
            odds[own] *= not self.settled.are_apart(a, b)
        chances = one_to_one(pairs, odds)
        likely = np.flatnonzero(chances > 0.5)
        for own in likely[np.argsort(-chances[likely], kind="stable")]:
            a, b = pairs[own].tolist()
            if self.partition.join(a, b):
                self.chances[a] = self.chances[b] = min(self.chances[a], self.chances[b], chances[own])
        return chances

    def place_names(self, pairs: Positions, odds: Numbers, ranks: Positions) -> Numbers:
        """Each name follows at most one fuller name, so a short one can never be a bridge between two groups."""
        chances = np.zeros(len(pairs))
        order = np.lexsort((-odds, ranks[pairs[:, 0]]))
        offers = zip(*pairs[order].T.tolist(), odds[order].tolist(), order.tolist(), strict=True)
        for name, own in groupby(offers, itemgetter(0)):
            for pair, chance in self._place(name, [offer[1:] for offer in own]):
                chances[pair] = chance
        return chances

    def outcome(self) -> tuple[Positions, Numbers]:
        """Each item's group, and how sure that is. A verdict between two names does not vouch for their row."""
        groups, settled = (
            numbered(np.array([partition.group(own) for own in range(len(self.items))], np.int64))
            for partition in (self.partition, self.settled)
        )
        is_row = np.array([bool(item.table) for item in self.items], bool)
        row_is_guessed = np.isin(groups, groups[is_row]) & ~np.isin(settled, settled[is_row])
        is_sure = (np.bincount(groups)[groups] == 1) | (np.bincount(settled)[settled] > 1) & ~row_is_guessed
        return groups, np.where(is_sure, 1, np.minimum(self.chances, _SUREST))

    def _place(self, name: int, offers: list[tuple[int, float, int]]) -> list[tuple[int, float]]:
        """Offers are fuller names with their odds and pair numbers, best first. A group's best speaks for it."""
        partition, best = self.partition, dict[int, tuple[int, float, int]]()
        for offer in offers:
            if not partition.are_apart(name, offer[0]):
                best.setdefault(partition.group(offer[0]), offer)
        if partition.group(name) in best:
            best = {group: offer for group, offer in best.items() if offer[1] > _CERTAIN}
        if not best:
            return []
        total = sum(odds for _, odds, _ in best.values())
        group, (_, lead, _) = next(iter(best.items()))
        # Doubt adds up along a chain, which ends it.
        chance, host = max(
            (self.chances[host] * odds / (1 + total - lead + odds), host)
            for host, odds, _ in offers
            if partition.group(host) == group
        )
        if chance > 0.5 and lead >= _CLEAR_LEAD * (total - lead) and self._follow(name, host):
            self.chances[name] = chance
        return [(pair, odds / (1 + total)) for _, odds, pair in best.values()]

    def _follow(self, name: int, host: int) -> bool:
        family = self._families.setdefault(host, [host])
        if any(clash(self.items[name].name, self.items[own].name) for own in family[:_MOST_CHECKED] if own != host):
            return False
        family.append(name)
        self._families[name] = family
        return self.partition.join(host, name)
