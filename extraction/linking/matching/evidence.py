"""Pairs with the signs for and against them, and what verdicts teach about those."""

from dataclasses import dataclass

import numpy as np

from extraction.kernels import Floats
from extraction.relations.pool import Numbers, Positions
from extraction.tagging.calibration import fitted


def codes(pairs: Positions) -> Positions:
    """A number for each pair, the same in either order."""
    return np.minimum(*pairs.T) << 32 | np.maximum(*pairs.T)


@dataclass(frozen=True, eq=False)
class Evidence:
    pairs: Positions  # (pairs, 2)
    signs: Floats  # (pairs, signs)
    prior: Floats  # what each sign adds to the log odds where no verdict says otherwise,
    firmness: Numbers  # and how firmly that is held

    def weights(self, same: Positions, different: Positions, handicaps: Numbers) -> Floats:
        """`handicaps` are the log odds that each pair loses to its rivals, so that their signs are not blamed."""
        own = codes(self.pairs)
        is_same = np.isin(own, codes(same))
        judged = np.flatnonzero(is_same | np.isin(own, codes(different)))
        signs = np.column_stack([self.signs[judged], handicaps[judged]])
        return fitted(np.append(self.prior, -1), signs, is_same[judged], np.append(self.firmness, 1e6))[:-1]
