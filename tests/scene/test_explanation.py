import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.explain.explanation import explain
from explorer.scene.opening import blank_documents_scene, blank_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from tests.scene.small_fits import at, documents_scene, points_fit, sample_fit


@pytest.mark.parametrize(
    "settings",
    [
        Knn(4),
        Knn("all"),
        Knn("all", "distance-squared", "manhattan"),
        Knn(7, "gaussian", "cosine", [1, 4], "zscore"),
        Knn(3, "distance", "chebyshev", normalize="length"),
        Svm(),
        Svm(kernel="rbf", normalize="minmax"),
        DecisionTree(3, normalize="length"),
        DecisionTree(normalize="zscore"),
        NaiveBayes(),
    ],
)
def test_the_explanation_agrees_with_the_model(settings):
    fit = sample_fit("iris", settings)
    for x, y in np.random.default_rng(0).uniform((4, 2), (8, 4.5), (40, 2)).round(1):
        why = explain(fit, fit.problem.probe_at(x, y))
        winners, tied = fit.model.classify(np.array([[x, y]]))
        assert (why.winner, why.tied) == (winners[0], tied[0])
        assert why.tally[why.winner] == pytest.approx(why.tally.max())
        assert fit.classes[why.winner].name in why.verdict
        assert why.position.tolist() == [x, y]


def test_the_vote_is_scikit_learns():
    fit = sample_fit("moons", Knn(9, "distance"))
    reference = KNeighborsClassifier(9, weights="distance").fit(fit.model.vectors, fit.model.codes)
    why = explain(fit, fit.problem.probe_at(0.31, 0.2))
    distances, rows = reference.kneighbors([[0.31, 0.2]])
    assert why.vote.rows.tolist() == rows[0].tolist()
    assert why.vote.weights == pytest.approx(1 / distances[0])
    assert why.tally / why.tally.sum() == pytest.approx(reference.predict_proba([[0.31, 0.2]])[0])
    assert why.vote.similarities is None


def test_rows_index_the_data_set_past_rows_that_are_left_out():
    fit = points_fit([[np.nan, 0], [0, 0], [5, 5], [1, 1]], ["A", "", "A", "B"], Knn(1))
    why = explain(fit, at(0, 0))
    assert why.vote.rows.tolist() == [3]
    assert "row 4" in why.verdict


def test_ties_are_told_with_their_rules():
    why = explain(points_fit([[1, 0], [0, 1], [-1, 0]], "BAB", Knn(2)), at(0, 0))
    assert (why.winner, why.tied, why.vote.rows.tolist()) == (0, True, [0, 1])
    assert "A tie between A and B, with 1 vote each" in why.verdict
    assert "the earlier row" in why.notes[0]


def test_a_row_at_distance_zero_takes_the_whole_vote():
    why = explain(points_fit([[0, 0], [0, 1], [1, 0]], "BAA", Knn(3, "distance")), at(0, 0))
    assert why.tally.tolist() == [0, 1]
    assert why.notes[0].startswith("Row 1 is at distance 0.")


def test_a_zero_vector_has_no_similarity():
    fit = points_fit([[0, 0], [0, 1], [1, 0]], "ABB", Knn(3, "distance", "cosine"))
    why = explain(fit, at(0, 0))
    assert why.vote.similarities.tolist() == [0, 0, 0]
    assert "zero vector" in why.notes[0]
    why = explain(fit, at(1, 1))
    assert np.isnan(why.vote.unit_distances).tolist() == [False, False, True]
    assert why.notes[0].startswith("Row 1 is all zeros")


@pytest.mark.parametrize("settings", [Knn(3, metric="cosine"), Knn(3, normalize="length")])
def test_the_new_novel_scores_as_in_the_worked_example(settings):
    probe = Probe({"affection": 0, "jealous": 1, "gossip": 1})
    vote = explain(sample_fit("novels", settings), probe).vote
    assert vote.rows.tolist() == [2, 1, 0]
    assert vote.similarities.round(4).tolist() == [0.5093, 0.0847, 0.0735]
    assert vote.unit_distances**2 == pytest.approx(2 - 2 * vote.similarities)
    if settings.metric == "euclidean":
        assert vote.unit_distances == pytest.approx(vote.distances)
    assert explain(sample_fit("novels"), probe).verdict.startswith("B wins")


def test_pairwise_decisions_are_positive_for_the_later_class():
    fit = sample_fit("iris", Svm())
    reference = SVC(kernel="linear", tol=1e-9, decision_function_shape="ovo")
    reference.fit(fit.model.vectors, fit.model.codes)
    why = explain(fit, fit.problem.probe_at(7.5, 3))
    decisions = [contest.decision for contest in why.contests]
    # libsvm keeps its kernel in single precision. The optima of the last two are small fractions.
    assert decisions == pytest.approx(-reference.decision_function([[7.5, 3]])[0], rel=1e-5)
    assert decisions[1:] == pytest.approx([(60 * 7.5 - 50 * 3 - 179) / 29, 12 + 2.4 - 12.36], 1e-9)
    assert why.tally.tolist() == [0, 1, 2]


def test_bayes_gives_posteriors():
    fit = sample_fit("iris", NaiveBayes())
    expected = GaussianNB().fit(fit.model.vectors, fit.model.codes).predict_proba([[6, 3]])[0]
    assert explain(fit, fit.problem.probe_at(6, 3)).tally == pytest.approx(expected)


def test_a_trees_path_is_in_data_units():
    fit = points_fit([[10, 0], [20, 0], [30, 0]], "ABB", DecisionTree(normalize="minmax"))
    assert explain(fit, at(17, 0)).working == ("x = 17 > 15",)
    assert explain(fit, at(12, 0)).working == ("x = 12 ≤ 15",)


@pytest.mark.parametrize("settings", [Knn(), Svm(), DecisionTree(), NaiveBayes()])
def test_a_lone_class_wins(settings):
    assert explain(points_fit([[0, 0], [1, 2]], "AA", settings), at(3, 3)).winner == 0


def test_unseen_words_are_named_and_no_known_term_gets_a_hint():
    (fit,) = fit_scene(documents_scene(["good film", "bad film"], "AB"))
    assert "zebra" in explain(fit, Probe(text="bad zebra")).notes[0]
    lost = explain(fit, Probe(text="zebra"))
    assert (lost.winner, lost.vote) == (None, None)
    assert "None of these terms" in lost.hint
    assert "Type a sentence" in explain(fit, Probe(text=" ")).hint


@pytest.mark.parametrize("blank", [blank_scene, blank_documents_scene])
def test_without_a_model_the_fits_hint_is_passed_on(blank):
    (fit,) = fit_scene(blank())
    why = explain(fit, at(0, 0))
    assert (why.winner, why.hint) == (None, "There are no rows to learn from.")


def test_a_class_named_by_a_number_does_not_read_as_a_count():
    why = explain(points_fit([[0, 0], [1, 1], [5, 5]], "110", Knn(3)), at(0, 0))
    assert why.verdict == "Class 1 wins with 2 of the 3 votes."
