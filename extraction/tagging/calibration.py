"""Turns what is known about a suggested span into the chance that it is exactly right."""

from enum import IntFlag

import numpy as np
from scipy.special import expit, logit

from extraction.kernels import Floats


class Sign(IntFlag):
    """What else speaks for a span."""

    GENERAL = 1  # the pretrained tagger
    NAME = 2
    TERM = 4


# Weights of a constant, the lattice's log odds and each Sign, where a project has no held-out spans to say otherwise.
WITH_ENCODER, WITH_WORDS, WITH_HMM = (
    np.array(weights, np.float32)
    for weights in ((-0.87, 0.5, 0.45, 0.5, 1.5), (-0.2, 0.9, 0.45, 0.2, 1.2), (-0.6, 0.8, 0.45, 1.2, 1.5))
)
WITH_PLENTY = np.array([0, 1.1, 0, 0, 1], np.float32)
# How firmly they are held. A few hundred held-out spans say less about new text than other projects' thousands do.
_FIRMNESS = np.array([100, 600, 100, 100, 2])
_SUREST = 7.5  # past these log odds, more says little


def evidence_of(chances: Floats, signs: np.ndarray) -> Floats:
    """(spans, 5), from the lattice's probabilities. The tagger's doubt of a name or a term counts only so far."""
    evidence = np.ones((len(chances), 5), np.float32)
    odds = _SUREST * np.tanh(logit(chances.clip(1e-5, 1 - 1e-5)) / _SUREST)
    evidence[:, 1] = np.where(signs > Sign.GENERAL, np.maximum(odds, 0), odds)
    for column, sign in enumerate(Sign, 2):
        evidence[:, column] = (signs & sign.value) > 0
    return evidence


def probabilities(weights: Floats, evidence: Floats) -> Floats:
    return expit(evidence @ weights)


def fitted(prior: np.ndarray, evidence: np.ndarray, is_right: np.ndarray, firmness: np.ndarray = _FIRMNESS) -> Floats:
    """Logistic regression near the prior, by Newton's method."""
    weights, rows = prior.astype(float), evidence.astype(float)
    for _ in range(30):
        chances = expit(rows @ weights)
        slope = rows.T @ (chances - is_right) + firmness * (weights - prior)
        step = np.linalg.solve((rows.T * chances * (1 - chances)) @ rows + np.diag(firmness), slope)
        weights -= step / max(1, 4 * np.abs(step).max())  # a full step can overshoot
        if np.abs(step).max() < 1e-3:
            break
    return weights.astype(np.float32)
