"""Which fillers belong to one record: the evidence for each pair, and the records that suit the pairs best."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import expit

from extraction.records.regression import Rows, salted
from extraction.records.sections import Section
from extraction.records.values import Mention, Value
from extraction.records.weighing import tokens_between
from extraction.relations.facts import WORTH_REVIEWING
from extraction.text.tokens import LOWER

# The mean and spread of each measure's weight.
PRIOR = np.array(
    [
        (2.0, 1.5),  # a constant
        (0.5, 0.5),  # they share a sentence
        (-0.3, 0.3),  # the sentences between them,
        (0.0, 0.2),  # and the tokens
        (-1.0, 1.0),  # they have one role,
        (0.0, 1.0),  # and also one sentence
        (-1.0, 0.7),  # how much nearer in sentences a rival is, for the one that has the less choice,
        (-0.5, 0.5),  # and for the other
        (-1.0, 1.0),  # each has a rival that is nearer in tokens
        (0.0, 0.5),  # the number of fillers
    ]
)
CLOSE = 12  # tokens, up to which the words between two fillers count
MOST_MENTIONS = 8
INDEPENDENCE = 0.25  # of a record's fillers, from 0 to 1


def pairs_of(count: int) -> tuple[np.ndarray, np.ndarray]:
    return np.triu_indices(count, 1)


def evidence(section: Section, values: Sequence[Value]) -> Rows:
    """For each of `pairs_of`, by their nearest mentions."""
    roles, (ones, others) = np.array([value.role for value in values], int), pairs_of(len(values))
    most = min(max((len(value.mentions) for value in values), default=1), MOST_MENTIONS)
    places = np.zeros((len(values), most, 2), int)
    for row, value in zip(places, values, strict=True):
        row[:] = np.resize([own[1:3] for own in value.mentions[:most]], row.shape)
    firsts, ends = places[:, :, 0], places[:, :, 1]
    apart = np.abs(section.sentences[firsts[ones, :, None]] - section.sentences[firsts[others, None]]).astype(np.int32)
    starts, stops = (
        np.minimum(ends[ones, :, None], ends[others, None]),
        np.maximum(firsts[ones, :, None], firsts[others, None]),
    )
    flat = len(ones), most**2
    nearest = np.arange(len(ones)), (apart * len(section.batch) + stops - starts).reshape(flat).argmin(axis=1)
    apart, starts, stops = (own.reshape(flat)[nearest] for own in (apart, starts, stops))
    sentences, tokens, is_same_role = np.log1p(apart), np.log1p((stops - starts).clip(0)), roles[ones] == roles[others]
    by_sentences, by_tokens = (_behind_rivals(own, roles) * ~is_same_role for own in (sentences, tokens))
    measures = [
        np.ones(len(ones)),
        apart == 0,
        sentences,
        tokens,
        is_same_role,
        is_same_role & (apart == 0),
        by_sentences.min(axis=0),
        by_sentences.max(axis=0),
        by_tokens.min(axis=0) > 0,
        np.full(len(ones), np.log(max(len(values), 2) / 2)),
    ]
    is_in_order = ends[ones, nearest[1] // most] == starts
    earlier, later = np.where(is_in_order, [roles[ones], roles[others]], [roles[others], roles[ones]])
    counts = np.zeros((len(section.batch) + 1, roles.max(initial=0) + 1), int)
    counts[firsts + 1, roles[:, None]] = 1
    counts = counts.cumsum(axis=0)
    intruders = sum(worth * (counts[stops, role] > counts[starts, role]) for worth, role in [(1, earlier), (2, later)])
    kinds = [
        salted(np.minimum(earlier, later), np.maximum(earlier, later)),
        salted(earlier, later, apart.clip(0, 3), 1),
        salted(earlier, later, intruders, 2),
    ]
    which, between = tokens_between(starts, np.where(stops - starts <= CLOSE, stops, starts))
    words = salted(section.batch.attributes[between, LOWER], is_same_role[which])
    return Rows(
        np.column_stack(measures),
        np.concatenate([*[np.arange(len(ones))] * len(kinds), which]),
        np.concatenate([*kinds, words]),
        np.repeat([1, 0.3], [len(ones) * len(kinds), len(which)]),
    )


def _behind_rivals(distances: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """(2, pairs): for each of the two, how much nearer it is to some filler of the other's role."""
    ones, others = pairs_of(len(roles))
    nearest = np.full((len(roles), roles.max(initial=0) + 1), np.inf)
    sides = [(ones, roles[others]), (others, roles[ones])]
    for side in sides:
        np.minimum.at(nearest, side, distances)
    return np.array([distances - nearest[side] for side in sides])


def answers_for(section: Section, values: Sequence[Value]) -> np.ndarray:
    """(pairs, 2): what weighs for their being in one record, and against. A rejection may be any one pair's fault."""
    drawn, refused = (
        [
            {
                own.record
                for own in links
                if own.role in (value.role, None) and section.wording(own.span) == value.wording
            }
            for value in values
        ]
        for links in (section.drawn, section.refused)
    )
    answers = [
        (1, 0)
        if drawn[one] & drawn[other]
        else (0, 1 if drawn[one] and drawn[other] else 0.3 * bool(refused[one] & refused[other]))
        for one, other in zip(*pairs_of(len(values)), strict=True)
    ]
    return np.array(answers, float).reshape(-1, 2)


def grouped(odds: np.ndarray, roles: Sequence[int]) -> list[list[int]]:
    """From each pair's log odds, which are -inf where it is barred.

    The two groups whose pairs are the likeliest on average are joined, while those are likely. Then a record that
    lacks a role may share another's filler that suits all its own, as two successions do their firm.
    """
    groups, sums, sizes = {own: [own] for own in range(len(roles))}, odds.copy(), np.ones(len(roles))
    np.fill_diagonal(sums, -np.inf)
    while groups and (means := sums / np.outer(sizes, sizes)).max() > 0:
        kept, joined = sorted(divmod(int(means.argmax()), len(roles)))
        groups[kept] += groups.pop(joined)
        sums[kept] = sums[:, kept] = sums[kept] + sums[joined]
        sums[joined] = sums[:, joined] = -np.inf
        sizes[kept] += sizes[joined]
    for members in groups.values():
        pull = odds[members].min(axis=0)
        for own in np.argsort(-pull, kind="stable")[: (pull > 0).sum()].tolist():
            if all(roles[own] != roles[member] and odds[own, member] > 0 for member in members):
                members.append(own)
    return widest(groups.values())


def widest(groups: Iterable[list[int]]) -> list[list[int]]:
    """Each once, without those that are part of another."""
    distinct = sorted({frozenset(own) for own in groups}, key=sorted)
    return [sorted(own) for own in distinct if not any(own < other for other in distinct)]


def chance_of(members: list[int], chances: np.ndarray, odds: np.ndarray) -> float:
    """That all its fillers are right and belong together. They mostly stand or fall with the weakest."""
    links = expit(odds[np.ix_(members, members)][pairs_of(len(members))])
    if_independent = chances[members].prod() * links.prod() ** (2 / len(members))
    return float(chances[members].min() ** (1 - INDEPENDENCE) * if_independent**INDEPENDENCE)


def trimmed(members: list[int], chances: np.ndarray, odds: np.ndarray) -> list[int]:
    """A record is judged whole, so it gives up its weakest fillers until it is worth reviewing."""
    kept = sorted(members, key=lambda own: -chances[own])
    while len(kept) > 1 and chance_of(kept, chances, odds) < WORTH_REVIEWING:
        kept.pop()
    return kept


def mentions_for(section: Section, values: Sequence[Value]) -> list[Mention]:
    """One of each filler of a record: a person's if there is one, and the nearest to the others."""
    sentences = [section.sentences[[own.first for own in value.mentions[:MOST_MENTIONS]]] for value in values]

    def cost(mention: Mention) -> tuple[bool, float]:
        distance = sum(np.log1p(np.abs(own - section.sentences[mention.first]).min()) for own in sentences)
        return mention.trust < 1, distance - mention.inside - mention.trust

    return [min(value.mentions[:MOST_MENTIONS], key=cost) for value in values]
