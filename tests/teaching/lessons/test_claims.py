"""What the bundled lessons say in words. test_lessons_played.py checks the figures quoted."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.knn.feature_weights import classroom_rule
from explorer.algorithms.knn.learner import Knn
from explorer.measures.figures import filled
from explorer.scene.stages.fit import fit_scene
from explorer.teaching.lessons.file import bundled_lesson, bundled_lessons
from tests import reference


def scene_of(lesson, step):
    return bundled_lesson(bundled_lessons()[lesson - 1][0]).steps[step - 1].scene


def shown(scene, name):
    return filled(f"{{{name}}}", scene, fit_scene(scene))


def number(scene, name):
    return float(shown(scene, name).rstrip("%").replace(",", ""))


def changed(scene, **settings):
    return scene.with_model(0, replace(scene.models[0], **settings))


def table(scene):
    X = np.column_stack([scene.data.column(name).values for name in scene.features.inputs])
    complete = ~np.isnan(X).any(axis=1)
    return X[complete], scene.data.class_names().astype(str)[complete]


def grid(X):
    (x0, y0), (x1, y1) = X.min(axis=0), X.max(axis=0)
    return reference.pixel_centres((x0, x1, y0, y1), 40, 40)


def tied_share(scene):
    X, y = table(scene)
    return reference.knn_verdicts(X, y, grid(X), scene.models[0])[1].mean()


def test_similar_things():
    assert shown(scene_of(1, 1), "prediction") == "plum"
    assert [style.name for style in scene_of(1, 4).data.classes] == ["plum", "tangerine"]
    assert shown(scene_of(1, 5), "tally") == "3 for plum"  # so one new point cannot flip it


def test_overfitting():
    assert number(scene_of(2, 1), "train_accuracy") == 100
    assert number(scene_of(2, 2), "test_accuracy") < 85
    both = scene_of(2, 3)
    assert number(both, "right_train_accuracy") < number(both, "train_accuracy")
    assert number(both, "right_test_accuracy") > number(both, "test_accuracy") + 5

    resampled = scene_of(2, 4)
    assert number(resampled, "variance") > 4 * number(resampled, "right_variance")


def test_choosing_k_and_ties():
    blurred = scene_of(3, 1)
    assert number(blurred, "train_accuracy") < number(changed(blurred, k=15), "cv_accuracy") - 10
    X, y = table(blurred)
    assert len(set(reference.knn_predict(X, y, grid(X), Knn("all")))) == 1
    assert scene_of(3, 2).validation.folds == 5
    assert shown(scene_of(3, 2), "best_k") == "17"
    for k in (15, 19):
        assert number(changed(blurred, k=17), "cv_accuracy") == pytest.approx(
            number(changed(blurred, k=k), "cv_accuracy"), abs=2
        )
    assert tied_share(scene_of(3, 3)) > 0.1
    assert tied_share(scene_of(3, 4)) == 0
    assert tied_share(scene_of(3, 5)) > 0.02
    assert shown(scene_of(3, 5), "tally") == "1 for A, 1 for B, 1 for C"


def test_weighted_votes():
    assert shown(scene_of(4, 1), "tally") == "3 for A, 2 for B"
    assert shown(changed(scene_of(4, 1), k=2), "tally") == "2 for B"
    assert shown(scene_of(4, 2), "prediction") == "B"
    everyone = scene_of(4, 3)
    assert number(everyone, "cv_accuracy") == number(everyone, "baseline")
    assert number(everyone, "right_cv_accuracy") > 85
    for k in (1, 15, "all"):
        assert number(changed(scene_of(4, 4), k=k), "train_accuracy") == 100


def test_why_normalize():
    raw = scene_of(5, 1)
    X, y = table(raw)
    millimetres, grams = np.ptp(X, axis=0)
    assert 10 < millimetres < 100
    assert 1000 < grams < 10_000
    by_mass = replace(raw.models[0], feature_weights=(0, 1))
    answers = [reference.knn_predict(X, y, grid(X), each) for each in (raw.models[0], by_mass)]
    assert np.mean(answers[0] == answers[1]) > 0.85
    assert number(scene_of(5, 4), "cv_accuracy") > number(raw, "cv_accuracy") + 15
    wine = scene_of(5, 5)
    assert shown(wine, "features") == "13"
    assert wine.data.column("proline").values.max() > 1000
    assert number(wine, "right_cv_accuracy") > number(wine, "cv_accuracy") + 25


def test_feature_weights():
    assert number(changed(scene_of(6, 1), feature_weights=(1, 0)), "cv_accuracy") > 95
    noisy = scene_of(6, 3)
    assert shown(noisy, "features") == "6"
    assert number(noisy, "cv_accuracy") < number(scene_of(6, 1), "cv_accuracy") - 10
    assert number(changed(noisy, feature_weights=(1, 0, 0, 0, 0, 0)), "cv_accuracy") > 95
    problem = fit_scene(scene_of(6, 5))[0].problem
    rule = classroom_rule(problem.vectors, problem.labels, noisy.models[0], problem.names)
    assert rule.rounds[-1].accuracy < rule.rounds[0].accuracy


def test_kd_tree():
    few, many, wide = (
        number(scene, "distances_computed") / number(scene, "rows")
        for scene in (scene_of(7, 2), scene_of(7, 4), scene_of(7, 5))
    )
    assert few < 1 / 3
    assert many < 0.03
    assert wide > 0.75


def test_which_line():
    X, y = table(scene_of(8, 3))
    svc = SVC(kernel="linear", C=1000).fit(X, y)
    assert np.abs(svc.decision_function(X[svc.support_])) == pytest.approx(1, abs=1e-2)
    assert svc.score(X, y) == 1
    alone = SVC(kernel="linear", C=1000).fit(X[svc.support_], y[svc.support_])
    assert alone.decision_function(X) == pytest.approx(svc.decision_function(X), abs=1e-2)
    assert number(scene_of(8, 3), "margin_width") > 2.5  # the goal of the step before


def test_soft_margins():
    hard, soft = scene_of(9, 1), scene_of(9, 2)
    assert number(hard, "violators") == 0 < number(soft, "violators")
    assert number(soft, "margin_width") > 5 * number(hard, "margin_width")
    for C in (0.01, 1, 100):
        assert number(changed(scene_of(9, 3), C=C), "train_accuracy") < 75
    both = scene_of(9, 4)
    assert number(both, "right_train_accuracy") > number(both, "train_accuracy")
    assert number(both, "right_cv_accuracy") < number(both, "cv_accuracy") - 5


def test_documents_and_cosine():
    assert list(scene_of(10, 1).probe.values.values()) == [4, 1]
    for metric in ("euclidean", "manhattan", "chebyshev"):
        assert shown(changed(scene_of(10, 1), metric=metric), "prediction") == "politics"
    X, _ = table(scene_of(10, 2))
    by_angle, on_circle = (
        reference.nearest_first(reference.distances(X, [[4, 1]], scene_of(10, step).models[0]))
        for step in (2, 3)
    )
    assert by_angle.tolist() == on_circle.tolist()
    novels = scene_of(10, 4)
    assert novels.probe.values == {"affection": 0, "jealous": 1, "gossip": 1}
    assert (shown(novels, "nearest_similarity"), shown(novels, "prediction")) == ("0.5093", "B")


def test_which_language():
    data = scene_of(11, 1).data
    texts, y = data.column("text").values, data.class_names()
    assert len(set(y)) == 6
    assert shown(scene_of(11, 1), "prediction") == "English"
    places = fit_scene(scene_of(11, 1))[0].problem.positions
    assert np.abs(places[y == "Finnish"]).max() < 0.02 * np.abs(places).max()
    assert not any("kaffeemaschinen" in text.lower() for text in texts)
    assert shown(scene_of(11, 2), "prediction") == "German"

    counts = CountVectorizer(token_pattern=r"\w+").fit_transform(texts)
    nearest = np.empty(len(y), int)
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(texts, y):
        nearest[test] = train[cosine_similarity(counts[test], counts[train]).argmax(axis=1)]
    wrong = np.flatnonzero(y[nearest] != y)
    assert np.mean([{y[r], y[nearest[r]]} == {"Danish", "Norwegian"} for r in wrong]) > 0.9
    # A translation has about the same place among its language's paragraphs.
    place = np.array([np.sum(y[:row] == y[row]) for row in range(len(y))])
    assert np.mean(np.abs(place[wrong] - place[nearest[wrong]]) <= 2) > 0.7


def test_four_classifiers():
    X, y = table(scene_of(12, 1))
    assert DecisionTreeClassifier(random_state=0).fit(X, y).score(X, y) == 1
    both = scene_of(12, 3)
    assert number(both, "cv_accuracy") > number(both, "right_cv_accuracy") + 5
    bells = GaussianNB().fit(*table(scene_of(12, 4)))
    assert np.all(np.abs(bells.theta_[0] - bells.theta_[1]) < 0.2 * np.sqrt(bells.var_[0]))
    assert number(scene_of(12, 4), "cv_accuracy") < 55
    stripes = scene_of(12, 5)
    assert number(stripes, "right_cv_accuracy") > number(stripes, "cv_accuracy") + 20
    tree = DecisionTreeClassifier(random_state=0).fit(*table(stripes))
    assert tree.feature_importances_[1] == 0
