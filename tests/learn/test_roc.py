"""ROC curves, their area, and every classifier under a threshold."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.core.progress import Cancelled
from explorer.core.settings import Validation
from explorer.core.viewport import Plane, Viewport
from explorer.explain.explanation import explain
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.evaluation.curves import sweep
from explorer.learn.evaluation.roc import roc_curve
from explorer.learn.user_estimator import UserEstimator
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores
from tests.algorithms.problems import pick, seeds
from tests.fitting import classifiers, usual
from tests.scene.small_fits import at, points_fit, sample_fit
from tests.ui.panels.scoring import FOLDS, arrays

MOONS = sample_scene("moons")
X, Y = arrays(MOONS)
VIEW = Viewport((-2, 3, -1.5, 2), 41, 33)
RIVALS = {
    "knn": KNeighborsClassifier(),
    "svm": SVC(kernel="linear", tol=1e-9),
    "dt": DecisionTreeClassifier(random_state=0),
    "nb": GaussianNB(),
    "logistic": LogisticRegression(tol=1e-12),
    "lda": LinearDiscriminantAnalysis(),
    "qda": QuadraticDiscriminantAnalysis(),
    "forest": RandomForestClassifier(7, random_state=0),
}
every_classifier = pytest.mark.parametrize("kind", classifiers().values(), ids=list(classifiers()))


def pooled(estimator, rows=X, labels=Y, folds=FOLDS):
    if hasattr(estimator, "predict_proba"):
        return cross_val_predict(estimator, rows, labels, cv=folds, method="predict_proba")[:, 1]
    return cross_val_predict(estimator, rows, labels, cv=folds, method="decision_function")


def scores_of(fit, folds=5):
    return cross_validated(training_scores(fit), Validation(folds))


@given(seed=seeds)
def test_the_curves_are_scikit_learns_and_each_point_has_a_threshold(seed):
    random = np.random.default_rng(seed)
    positive = np.append([True, False], random.random(random.integers(40)) < 0.4)
    scores = (random.normal(size=len(positive)) + positive).round(pick(random, (0, 1, 15)))
    if shares := random.random() < 0.5:
        scores = 1 / (1 + np.exp(-pick(random, (1, 40)) * scores))
    curve = roc_curve(scores, positive, shares)
    false, true, _ = metrics.roc_curve(positive, scores, drop_intermediate=False)
    assert (curve.false_positive_rate.tolist(), curve.recall.tolist()) == (
        false.tolist(),
        true.tolist(),
    )
    assert curve.auc == pytest.approx(metrics.roc_auc_score(positive, scores))
    assert curve.average_precision == pytest.approx(
        metrics.average_precision_score(positive, scores)
    )
    for point in range(len(true)):
        threshold = curve.threshold_for(point)
        assert curve.point_at(threshold) == point
        np.testing.assert_array_equal(
            curve.counts(point), metrics.confusion_matrix(positive, scores >= threshold)
        )


def test_thresholds_are_round():
    curve = roc_curve(np.arange(6) / 5, np.arange(6) > 2, True)
    assert [curve.threshold_for(point) for point in range(7)] == [1.01, 0.9, 0.7, 0.5, 0.3, 0.1, 0]


@pytest.mark.parametrize("name", RIVALS)
def test_the_area_and_a_threshold_follow_scikit_learns_pooled_scores(name):
    given = {"C": 3} if name == "svm" else {}  # at C = 1, one fold has many optimal values of b
    expected = pooled(clone(RIVALS[name]).set_params(**given))
    scores = scores_of(sample_fit("moons", usual(classifiers()[name], threshold=0.3, **given)))
    assert scores_of(sample_fit("moons", usual(classifiers()[name], **given))).auc == scores.auc
    assert scores.auc == pytest.approx(metrics.roc_auc_score(Y == "B", expected))
    assert scores.cv_predictions.tolist() == (expected >= 0.3).tolist()


def test_a_centroids_score_is_the_place_between_the_two():
    model = points_fit([(0, 0), (0, 2), (4, 1)], "AAB", classifiers()["centroid"]()).model
    assert model.class_scores(np.array([(0, 9), (2, 0), (3, 5), (4, 1)], float)).tolist() == [
        -1,
        0,
        0.5,
        1,
    ]


@pytest.mark.parametrize("folds", ["loo", 5])
def test_under_leave_one_out_the_area_comes_from_five_folds(folds):
    iris = load_iris()
    rows, labels = iris.data[50:, :2], iris.target[50:]
    svm = SVC(kernel="linear", C=0.01)
    assert metrics.roc_auc_score(labels, pooled(svm, rows, labels, LeaveOneOut())) == 0
    scores = scores_of(points_fit(rows, labels.astype(str), classifiers()["svm"](C=0.01)), folds)
    expected = metrics.roc_auc_score(labels, pooled(svm, rows, labels))
    assert scores.auc == pytest.approx(expected, abs=0.002)
    assert ("from 5 folds" in scores.cv_roc.note) == (folds == "loo")


@pytest.mark.parametrize(("rare", "folds"), [(1, None), (3, 3), (9, 5)])
def test_every_fold_of_a_roc_curve_tests_both_classes(rare, folds):
    labels = ["A"] * rare + ["B"] * (30 - rare)
    roc = scores_of(points_fit(X[:30], labels, Knn()), "loo").cv_roc
    assert (roc and roc.folds) == folds


@pytest.mark.parametrize("name", ["knn", "nb", "svm"])
def test_a_fold_of_one_class_scores_its_rows_as_that_class(name):
    fit = points_fit([(0, 0), (1, 0), (0, 1), (5, 5)], "AAAB", classifiers()[name]())
    result = cross_validate(fit.problem.examples, fit.settings, Validation("loo"))
    assert result.class_scores[3] == (-1 if name == "svm" else 0)


def test_a_users_estimator_is_scored_by_what_it_offers():
    expected = metrics.roc_auc_score(Y, pooled(RidgeClassifier()))
    for names in (("A", "B"), ("9", "10")):  # as text, the second pair sorts the other way
        fit = points_fit(X, np.where(Y == "A", *names), UserEstimator(RidgeClassifier()))
        assert scores_of(fit).auc == pytest.approx(expected)
    mute = scores_of(
        points_fit(X, Y, UserEstimator(OutputCodeClassifier(GaussianNB(), random_state=1)))
    )
    assert mute.auc is None and mute.cv_score is not None


@every_classifier
def test_under_a_threshold_the_picture_the_working_and_the_curve_agree(kind):
    (plain,) = fit_scene(MOONS.with_model(0, usual(kind)))
    scene = MOONS.with_model(0, usual(kind, threshold=0.2))
    expected = plain.model.class_scores(VIEW.positions) >= 0.2
    for (fit,) in (fit_scene(scene), fit_scene(scene, (plain,))):
        assert fit.model.raster(Plane(), VIEW).winners.ravel().tolist() == expected.tolist()
        assert fit.model.predict(VIEW.positions).tolist() == expected.tolist()
        for place in range(0, len(expected), 97):
            why = explain(fit, at(*VIEW.positions[place]))
            assert why.winner == expected[place] and "threshold of 0.2" in why.verdict
        assert (
            0
            <= fit.model.shading(VIEW.positions).min()
            <= fit.model.shading(VIEW.positions).max()
            <= 1
        )
        back = fit.model.with_threshold(None).raster(
            Plane(), VIEW, previous=fit.model.raster(Plane(), VIEW)
        )
        np.testing.assert_array_equal(back.winners, plain.model.raster(Plane(), VIEW).winners)
    assert fit.model.vectors is plain.model.vectors  # it was not refitted
    assert "'B' is predicted where" in fit.notices()[0].text and fit.settings.full_title().endswith(
        "threshold 0.2"
    )
    examples = fit.problem.examples
    for label in list(fit.settings.sweeps())[:1]:
        curve = sweep(examples, fit.settings, label, Validation(3), values=[3], test=examples)
        assert (
            curve.validation[0]
            == cross_validate(examples, fit.settings.at(label, 3), Validation(3)).score
        )
        assert curve.test[0] == curve.train[0]


def test_with_three_classes_there_is_no_area_and_a_threshold_is_said_to_do_nothing():
    fit = sample_fit("iris", Knn(threshold=0.1))
    assert "no effect" in fit.notices()[0].text and scores_of(fit).auc is None
    assert scores_of(fit).cv_score == scores_of(sample_fit("iris", Knn())).cv_score


def test_a_drag_scores_each_pixel_once_even_when_cancelled(monkeypatch):
    model, asked = sample_fit("moons", UserEstimator(SVC())).model, []
    view, real = replace(VIEW, width=200, height=200), type(model).class_scores

    def class_scores(self, queries, progress):
        scores = real(self, queries, progress)
        asked.append(len(queries))
        return scores

    def impatient(share):
        if asked:
            raise Cancelled

    monkeypatch.setattr(type(model), "class_scores", class_scores)
    with pytest.raises(Cancelled):
        model.with_threshold(0.1).raster(Plane(), view, impatient)
    for threshold in (0.3, 0.9):
        model.with_threshold(threshold).raster(Plane(), view)
    assert sum(asked) == 200 * 200
