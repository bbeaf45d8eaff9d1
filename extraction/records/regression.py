"""Logistic regression on a few measures, whose weights start from a prior, and on any number of hashed cues."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from extraction.kernels import Floats, Keys
from extraction.keys import Vocabulary

STEPS = 80
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Rows(NamedTuple):
    measures: np.ndarray  # (rows, measures)
    owners: np.ndarray  # (cues,) the row of each
    cues: Keys
    strengths: np.ndarray

    @classmethod
    def stacked(cls, parts: Sequence["Rows"]) -> "Rows":
        firsts = np.cumsum([0, *(len(own.measures) for own in parts)])
        moved = (own._replace(owners=own.owners + first) for own, first in zip(parts, firsts, strict=False))
        return cls(*map(np.concatenate, zip(*moved, strict=True)))


def salted(keys: np.ndarray, *salts: np.ndarray | int) -> Keys:
    """Other keys for each salt."""
    keys = keys.astype(np.uint64)
    for salt in salts:
        keys = (keys ^ (keys >> np.uint64(29))) * _ODD + np.asarray(salt).astype(np.uint64)
    return keys * _ODD


@dataclass(frozen=True, eq=False)
class Regression:
    weights: Floats
    cues: Vocabulary
    cue_weights: Floats  # the last is zero, and stands for any unknown cue

    @classmethod
    def fitted(cls, prior: np.ndarray, rows: Rows, answers: np.ndarray) -> "Regression":
        """`prior` has each measure's mean and spread. `answers` has, for each row, what weighs for yes and for no."""
        keys, numbers = np.unique(rows.cues, return_inverse=True)
        table = csr_array((rows.strengths.astype(float), (rows.owners, numbers)), (len(answers), len(keys)))
        (means, spreads), (yes, no) = prior.T, answers.T
        start, measures = rows.measures @ means, rows.measures * spreads
        # In these units the measures are uncorrelated and as steep as the cues, so few steps are needed.
        units = np.linalg.inv(np.linalg.cholesky((measures.T * (yes + no)) @ measures / 100 + np.eye(len(means)))).T

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            shifts, of_cues = units @ point[: len(means)], point[len(means) :]
            odds = start + measures @ shifts + table @ of_cues
            errors = (yes + no) * expit(odds) - yes
            misfit = (yes + no) @ np.logaddexp(0, odds) - yes @ odds
            slope = np.append((errors @ measures + shifts) @ units, errors @ table + of_cues)
            return misfit + (shifts @ shifts + of_cues @ of_cues) / 2, slope

        options = {"maxiter": STEPS, "maxcor": 5, "ftol": 1e-5}
        best = minimize(loss, np.zeros(len(means) + len(keys)), jac=True, method="L-BFGS-B", options=options).x
        weights = means + spreads * (units @ best[: len(means)])
        return cls(weights.astype(np.float32), Vocabulary(keys), np.append(best[len(means) :], 0).astype(np.float32))

    def log_odds(self, rows: Rows) -> np.ndarray:
        of_cues = self.cue_weights[self.cues.find(rows.cues)] * rows.strengths
        return rows.measures @ self.weights + np.bincount(rows.owners, of_cues, len(rows.measures))
