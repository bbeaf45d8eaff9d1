"""What people's words mean for each fact and pair of a pool."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from extraction.kernels import Flags
from extraction.relations import doubts
from extraction.relations.facts import Identity, Knowledge, Occurrence
from extraction.relations.pool import Numbers, Pool

LIKE_BANNED = 0.7  # the similarity from which a context falls under a banned pattern
RIVAL = 0.25  # what is left of a fact's odds when it contradicts a true one


@dataclass(frozen=True, eq=False)
class Judgements:
    # By fact.
    is_true: Flags
    is_false: Flags
    is_reviewed: Flags  # judged after it was found
    conflicts: Flags  # with a true fact, by a key or as a rival relation's
    is_out_of_bounds: Flags
    # By pair.
    is_denied: Flags  # the sentence does not say so
    is_approved: Flags
    is_banned: Flags
    is_wrong: Flags  # for any of those reasons
    weights: Numbers  # how far it counts as evidence

    @classmethod
    def of(cls, pool: Pool, known: Knowledge) -> "Judgements":
        is_denied = (_pairs_among(pool, known.not_stated) | pool.is_unstated) & ~pool.is_stated
        is_true, is_false = pool.among(known.true), pool.among(known.false)
        is_true[pool.fact_of[pool.is_stated]] = True
        is_true &= ~is_false
        true = [*known.true, *(pool.identities[fact] for fact in np.flatnonzero(is_true))]
        conflicts = (_sharing_a_key(pool, true) | pool.among(known.of_rivals)) & ~is_true
        is_out = _out_of_bounds(pool) & ~is_true
        is_approved = _worded(pool, known.approved)
        is_banned = _like(pool, known.banned) & ~pool.is_stated & ~is_approved
        is_wrong = (is_false | conflicts | is_out)[pool.fact_of] & ~pool.is_stated | is_denied | is_banned
        weights = pool.trust * doubts.WEIGHTS[pool.doubts] * ~(is_denied | is_banned)
        is_reviewed = pool.among(known.reviewed)
        return cls(
            is_true, is_false, is_reviewed, conflicts, is_out, is_denied, is_approved, is_banned, is_wrong, weights
        )

    @property
    def discounts(self) -> Numbers:
        """By fact."""
        return np.where(self.conflicts, RIVAL, 1) * ~self.is_out_of_bounds


def _pairs_among(pool: Pool, occurrences: Collection[Occurrence]) -> Flags:
    wanted, flags = set(occurrences), np.zeros(len(pool), np.bool_)
    if pool.is_symmetric:
        wanted |= {(document, second, first) for document, first, second in wanted}
    for number in np.flatnonzero(np.isin(pool.documents, [int(document) for document, _, _ in wanted])).tolist():
        document, (first, second), *_ = pool.pair(number)
        flags[number] = (document, first.place, second.place) in wanted
    return flags


def _sharing_a_key(pool: Pool, true: Collection[Identity]) -> Flags:
    flags = np.zeros(len(pool.identities), np.bool_)
    for position, role in enumerate(pool.roles):
        if role.is_key:
            # A symmetric fact's values are sorted, so the key can stand on either side.
            sides = slice(0, 2) if pool.is_symmetric else slice(position, position + 1)
            settled = {value for identity in true for value in identity[sides]}
            flags |= [not settled.isdisjoint(identity[sides]) for identity in pool.identities]
    return flags


def _out_of_bounds(pool: Pool) -> Flags:
    flags = np.zeros(len(pool.identities), np.bool_)
    for position, role in enumerate(pool.roles):
        if not role.allows(""):
            flags |= [not role.allows(values[position].lower()) for values in pool.values]
    return flags


def _worded(pool: Pool, wordings: Collection[str]) -> Flags:
    wanted = set(wordings)
    return np.isin(
        pool.wording_of, [number for number, own in enumerate(pool.wordings if wanted else ()) if own in wanted]
    )


def _like(pool: Pool, wordings: Collection[str]) -> Flags:
    flags, vectors = _worded(pool, wordings), pool.contexts[0].vectors
    for wording in np.unique(pool.wording_of[flags]):
        centroid = vectors[np.flatnonzero(pool.wording_of == wording)].sum(axis=0)
        flags |= vectors @ centroid >= LIKE_BANNED * np.linalg.norm(centroid)
    return flags
