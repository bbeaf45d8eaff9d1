"""Groups items into entities, learns from verdicts, and picks the pairs to ask about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from extraction.errors import InputError
from extraction.kernels import Floats
from extraction.linking.matching import rows
from extraction.linking.matching.evidence import Evidence, codes
from extraction.linking.matching.grouping import Grouping
from extraction.linking.matching.items import Item, Pair, Verdicts
from extraction.linking.matching.kinship import Spelling
from extraction.linking.matching.spellings import Spellings, are_unlike, signs_of
from extraction.relations.pool import Numbers, Positions

QUESTIONS = 30
_LEAST_DOUBT = 0.015
_HINT, _LEAST_HINTED = 3, -1  # log odds that a hint adds, and that it leaves even between unlike names
_MOST_UNLIKE = -0.2  # only a person joins those, however many have been joined before


class Linking(NamedTuple):
    groups: Positions  # a number for each item
    chances: Numbers  # how sure each item's place is: 1 where a person said so, or it is alone
    questions: list[tuple[int, int, float]]  # doubtful pairs with their probabilities, the most useful first


@dataclass(frozen=True, eq=False)
class Matcher:
    spellings: Spellings
    tables: Sequence[Evidence]  # for each two tables
    handicaps: Sequence[Numbers]  # for the pairs of each two tables, and then for those of the spellings

    @staticmethod
    def of(items: Sequence[Item], kind: str = "") -> "Matcher":
        """The slow part, which no verdict changes. `kind` is PER, ORG or LOC, if the items' label is one of those."""
        by_table = defaultdict(list)
        for own, item in enumerate(items):
            if item.table:
                by_table[item.table].append(own)
        tables = [
            rows.evidence_of(items, np.array(a), np.array(b), kind) for a, b in combinations(by_table.values(), 2)
        ]
        matcher = Matcher(Spellings.of(tuple(items), kind), tables, ())
        evidence = [*tables, matcher.spellings.evidence]
        odds = [(own.signs @ own.prior).astype(float).clip(-20, 20) for own in evidence]
        _, chances = matcher._grouped(Verdicts(), [own.pairs for own in evidence], odds)
        after = (logit(own.clip(1e-9, 1 - 1e-9)) for own in chances)
        lost = [np.where(own > -20, before - own, 0) for before, own in zip(odds, after, strict=True)]
        return replace(matcher, handicaps=lost)

    def linked(self, verdicts: Verdicts) -> Linking:
        """The quick part."""
        same, different, hinted = map(self._leaders, (verdicts.same, verdicts.different, verdicts.hinted))
        evidence = [*self.tables, self.spellings.evidence]
        weights = [own.weights(same, different, lost) for own, lost in zip(evidence, self.handicaps, strict=True)]
        pairs = [own.pairs for own in evidence]
        odds = [(own.signs @ by).astype(float) for own, by in zip(evidence, weights, strict=True)]
        pairs[-1], odds[-1] = self._with_hints(hinted, odds[-1], weights[-1])
        grouping, chances = self._grouped(verdicts, pairs, odds)
        groups, sureness = grouping.outcome()
        questions = _questions(grouping, groups, np.concatenate(pairs), np.concatenate(chances))
        return Linking(groups, sureness, questions)

    def _leaders(self, pairs: Sequence[Pair]) -> Positions:
        own, leaders = np.array(pairs, np.int64).reshape(-1, 2), self.spellings.leaders
        if ((own < 0) | (own >= len(leaders))).any():
            raise InputError(f"A verdict is about an item that is not among the {len(leaders)} being matched.")
        return leaders[own]

    def _with_hints(self, hinted: Positions, odds: Numbers, weights: Floats) -> tuple[Positions, Numbers]:
        spellings, pairs = self.spellings, self.spellings.evidence.pairs
        hinted = np.take_along_axis(hinted, np.argsort(-spellings.ranks[hinted]), axis=1)
        is_open = np.array([a != b and not spellings.items[a].table for a, b in hinted.tolist()], bool)
        new = np.unique(hinted[is_open & ~np.isin(codes(hinted), codes(pairs))], axis=0)
        signs = signs_of(spellings.items, new, spellings.contexts)
        pairs, odds = np.concatenate([pairs, new]), np.append(odds, signs @ weights)
        odds = np.where(np.isin(codes(pairs), codes(hinted)), np.maximum(odds + _HINT, _LEAST_HINTED), odds)
        is_unlike = np.append(are_unlike(spellings.evidence.signs), are_unlike(signs))
        return pairs, np.where(is_unlike, np.minimum(odds, _MOST_UNLIKE), odds)

    def _grouped(
        self, verdicts: Verdicts, pairs: list[Positions], log_odds: list[Numbers]
    ) -> tuple[Grouping, list[Numbers]]:
        grouping = Grouping(self.spellings.items, verdicts)
        odds = [np.exp(own.clip(-20, 20)) for own in log_odds]
        grouping.join_twins(
            (own, leader) for own, leader in enumerate(self.spellings.leaders.tolist()) if own != leader
        )
        of_rows = list(map(grouping.match_rows, pairs[:-1], odds[:-1]))
        return grouping, [*of_rows, grouping.place_names(pairs[-1], odds[-1], self.spellings.ranks)]


def _questions(
    grouping: Grouping, groups: Positions, pairs: Positions, chances: Numbers
) -> list[tuple[int, int, float]]:
    """By the chance that the groups are wrong about a pair, and the mentions that would then move."""
    counts = np.array([max(item.count, 1) for item in grouping.items], float)
    is_joined = np.equal(*groups[pairs.T])
    at_stake = np.where(
        is_joined, np.minimum(*counts[pairs.T]), np.minimum(*np.bincount(groups, counts)[groups[pairs.T]])
    )
    doubts = np.where(is_joined, 1 - chances, chances) * (chances > 0)
    doubtful = np.flatnonzero(doubts > _LEAST_DOUBT)
    settled, asked = grouping.settled, dict[frozenset[int], tuple[int, int, float]]()
    for own in doubtful[np.argsort(-(doubts * np.log1p(at_stake))[doubtful], kind="stable")]:
        a, b = pairs[own].tolist()
        if settled.group(a) != settled.group(b) and not settled.are_apart(a, b):
            asked.setdefault(frozenset(groups[[a, b]].tolist()), (a, b, float(chances[own])))
        if len(asked) == QUESTIONS:
            break
    return list(asked.values())


def canonical(items: Sequence[Item]) -> int:
    """The position of the name to show for a group: a row's, or else a full and frequent spelling."""
    most = max(item.count for item in items)

    def merit(position: int) -> tuple[float, ...]:
        item = items[position]
        if item.table:
            return (1,)
        core = Spelling.of(item.name).name.core
        is_usual = 20 * item.count >= most  # a rare one may be a slip
        fullness = min(sum(len(word) > 1 for word in core), 2), min(len(core), 2)
        is_tidy = not item.name.endswith((",", ";", ":"))
        return 0, is_usual, *fullness, is_tidy, item.count, not item.name.isupper(), "," not in item.name

    return max(range(len(items)), key=merit)
