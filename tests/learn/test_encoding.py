import numpy as np
import pytest

from explorer.learn.vectors.encoding import Components

ROWS = np.random.default_rng(0).normal(size=(20, 3))


def test_a_feature_whose_deviation_underflows_counts_as_constant():
    inputs = ROWS * [1, 1, 1e-200]
    expected = Components(ROWS[:, :2]).transform(ROWS[:, :2])
    assert abs(Components(inputs).transform(inputs)) == pytest.approx(abs(expected))


def test_there_are_no_components_when_every_deviation_underflows():
    components = Components(ROWS * 1e-200)
    assert not components.transform(ROWS * 1e-200).any()
    assert not components.explained.any()
