"""How many facts are left, from how often those that were found recur."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Degrees(NamedTuple):
    """The numbers of documents that mention each fact are taken to fall off geometrically, at a rate that the
    rarest facts show. That holds for a sample too, if its mentions are drawn at random.

    A plan that picks its documents has seen more of the mentions than of the documents, so `share` is of the mentions.
    """

    found: int
    once: int  # facts with a single document so far
    twice: int
    share: float

    @classmethod
    def of(cls, degrees: Sequence[int], unread_mentions: float) -> "Degrees":
        counts, mentions = np.bincount(np.array(degrees, np.intp), minlength=3).tolist(), sum(degrees)
        return cls(len(degrees), counts[1], counts[2], max(mentions, 0.5) / (max(mentions, 0.5) + unread_mentions))

    @property
    def recall(self) -> float:
        return float(self.recall_after(np.zeros(1))[0])

    def recall_after(self, shares: np.ndarray) -> np.ndarray:
        """Once these shares of the unread mentions have been read too."""
        once, odds, shares = max(self.once, 0.5), (1 - self.share) / self.share, shares.clip(0, 1)
        repeats = self.twice / once * odds  # of a fact that is still unseen
        unseen = once * odds / (1 + repeats)
        return 1 - unseen * (1 - shares) / (1 + repeats * shares) / max(self.found + unseen, 1e-9)


def reachability(out_degree: float) -> float:
    """The share of a random graph that its giant component holds: the root of r = 1 - exp(-degree * r)."""
    share = 1.0
    for _ in range(200):
        share = 1 - np.exp(-out_degree * share)
    return float(share)
