import numpy as np
import pytest

from explorer.algorithms.knn.votes import vote_weights
from explorer.learn.tallies import lead, tally, top_class


@pytest.mark.parametrize(
    ("votes", "near", "expected"),
    [
        ("uniform", [0, 2, 4], [1, 1, 1]),
        ("distance", [1, 2, 4], [1, 0.5, 0.25]),
        ("distance-squared", [1, 2, 4], [1, 0.25, 0.0625]),
        ("distance", [0, 0, 4], [1, 1, 0]),
        ("distance-squared", [1e-160, 1, 4], [1, 0, 0]),
        ("gaussian", [0, 2, 4], np.exp([0, -0.125, -0.5])),
        ("gaussian", [0, 0, 0], [1, 1, 1]),
    ],
)
def test_weights(votes, near, expected):
    np.testing.assert_allclose(vote_weights(np.array([near], float), votes), [expected])


def test_tally_adds_weights_by_class():
    sums = tally(np.array([[0, 2, 0], [1, 1, 1]]), np.array([[1.0, 2, 4], [1, 1, 1]]), 4)
    assert sums.tolist() == [[5, 0, 2, 0], [0, 3, 0, 0]]


def test_a_tie_goes_to_the_first_class_even_through_rounding():
    winners, tied = top_class(
        np.array([[0, 2, 2], [1, 3, 2], [0.3, 0.1 + 0.2, 0], [1, 1 + 1e-9, 0]])
    )
    assert winners.tolist() == [1, 1, 0, 1]
    assert tied.tolist() == [True, False, True, False]


def test_lead_runs_from_a_tie_to_no_opposition():
    assert lead(np.array([[2.0, 2, 0], [1, 3, 0], [0, 0, 5]])).tolist() == [0, 0.5, 1]


@pytest.mark.parametrize("classes", [1, 255, 256, 257, 300])
def test_an_election_among_any_number_of_classes(classes):
    last_leads = np.arange(classes) + 1.0
    winners, tied = top_class(np.array([np.ones(classes), last_leads]))
    assert winners.tolist() == [0, classes - 1]
    assert tied.tolist() == [classes > 1, False]
