import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn import feature_weights as module
from explorer.algorithms.knn.feature_weights import classroom_rule, score_learning, search_weights
from explorer.algorithms.knn.learner import Knn
from explorer.core.errors import InputError
from explorer.core.settings import Validation
from explorer.learn.vectors.encoding import Examples
from tests.learn.labelled import splitter

SEEDS = range(8)


def stripes(noise_features, seed, rows=300, bands=6):
    """The class alternates along the first feature; the others are noise on the same scale."""
    vectors = np.random.default_rng(seed).random((rows, 1 + noise_features))
    names = [f"f{index}" for index in range(vectors.shape[1])]
    return vectors, (vectors[:, 0] * bands).astype(int) % 2, Knn(1), names


def test_a_round_of_the_classroom_rule_by_hand():
    vectors, labels, settings, names = stripes(2, 0, rows=40)
    rows, _ = module._dealt_rows(vectors, labels, 0)
    first, second = rows[0::2], rows[1::2]
    blame = np.zeros(3)
    for row in second:
        nearest = min(first, key=lambda other: np.linalg.norm(vectors[other] - vectors[row]))
        if labels[nearest] != labels[row]:
            blame[abs(vectors[nearest] - vectors[row]).argmin()] += 1
    start, after = classroom_rule(vectors, labels, settings, names, step=0.5, rounds=1).rounds
    expected = 1 + 0.5 * blame / blame.sum()
    assert start.accuracy == pytest.approx(1 - blame.sum() / 20)
    assert after.weights == pytest.approx(expected / expected.mean())


# Six bands under four noise features start near chance, which leaves the rule little to lose.
@pytest.mark.parametrize(("noise_features", "bands"), [(1, 6), (4, 4)])
def test_on_stripes_the_classroom_rule_hurts_and_tiny_steps_change_little(noise_features, bands):
    changes = {1.0: [], 0.001: []}
    for step, found in changes.items():
        for seed in SEEDS:
            data = stripes(noise_features, seed, bands=bands)
            rounds = classroom_rule(*data, step=step, seed=seed).rounds
            assert len(rounds) == 31
            found.append(rounds[-1].accuracy - rounds[0].accuracy)
    assert max(changes[1.0]) < 0
    assert np.abs(changes[0.001]).max() < 0.03


@pytest.mark.parametrize(("noise_features", "equal_at_most"), [(1, 0.92), (4, 0.65)])
def test_on_stripes_the_search_helps_on_rows_it_never_saw(noise_features, equal_at_most):
    vectors, labels, settings, names = stripes(noise_features, 0)
    score = score_learning(Examples(vectors, labels, "AB"), settings, search_weights, Validation())
    assert score.equal < equal_at_most and score.learnt > 0.93
    run = search_weights(vectors, labels, settings, names)
    accuracies = [each.accuracy for each in run.rounds]
    assert accuracies == sorted(accuracies)
    assert np.argmax(run.weights) == 0


@pytest.mark.parametrize("learn", [classroom_rule, search_weights])
def test_each_fold_learns_its_own_weights(learn):
    vectors, labels, settings, names = stripes(2, 0, rows=60)
    right = {"learnt": [], "equal": []}
    for train, test in splitter(Validation(3)).split(vectors, labels):
        learnt = learn(vectors[train], labels[train], settings, names).weights
        for kind, roots in (("learnt", np.sqrt(learnt)), ("equal", 1)):
            model = KNeighborsClassifier(1).fit(vectors[train] * roots, labels[train])
            right[kind] += list(model.predict(vectors[test] * roots) == labels[test])
    score = score_learning(Examples(vectors, labels, "AB"), settings, learn, Validation(3))
    assert vars(score) == {kind: np.mean(each) for kind, each in right.items()}


def test_a_large_table_is_sampled_and_says_so():
    assert "1,200 of the 20,000 rows" in search_weights(*stripes(1, 0, rows=20_000)).notes[0]


@pytest.mark.parametrize("learner", [classroom_rule, search_weights])
@pytest.mark.parametrize(
    ("vectors", "labels", "cause"),
    [
        (np.eye(4), np.arange(4) % 2, "8 labelled rows"),
        (np.eye(9), np.zeros(9, int), "two classes"),
        (np.ones((9, 1)), np.arange(9) % 2, "two features"),
        (csr_matrix(np.eye(9)), np.arange(9) % 2, "Terms"),
    ],
)
def test_refusals_name_the_cause(learner, vectors, labels, cause):
    with pytest.raises(InputError, match=cause):
        learner(vectors, labels, Knn(), "abcdefghi")
