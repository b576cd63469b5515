"""Every pixel of the tree's and of naive Bayes' regions against scikit-learn."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.settings import Normalize
from tests import reference
from tests.algorithms.problems import CUTS, pick, random_case, seeds, ties_of
from tests.fitting import fit_model


@pytest.mark.parametrize("kind", [DecisionTree, NaiveBayes])
@pytest.mark.parametrize("cut", CUTS)
@given(seed=seeds)
def test_equals_the_estimator(kind, cut, seed):
    random = np.random.default_rng(seed)
    case, normalize = random_case(random, cut), pick(random, get_args(Normalize))
    model = fit_model(case.vectors, case.labels, kind(normalize=normalize))
    raster = model.raster(case.plane, case.viewport)
    pixels = reference.normalized(case.vectors, case.pixels, normalize)
    if normalize == "none":
        pixels = (pixels - model.space.offset) / model.space.spread
    if np.ptp(reference.normalized(case.vectors, case.vectors, normalize), axis=0).any():
        expected = model.estimator.predict(pixels)
    else:
        expected = np.bincount(model.codes).argmax()
    np.testing.assert_array_equal(raster.winners.ravel(), expected)
    np.testing.assert_array_equal(ties_of(raster).ravel(), model.classify(case.pixels)[1])
