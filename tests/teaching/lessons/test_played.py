"""Every step of every bundled lesson: its figures by other means, and an answer to its question."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.centroid.learner import NearestCentroid
from explorer.algorithms.knn.feature_weights import search_weights
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.options import with_margins
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.wording import figure, percent
from explorer.measures.checks import judge
from explorer.measures.figures import NOT_APPLICABLE, filled
from explorer.scene.edits.rows import add_points
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from explorer.teaching.lessons.file import bundled_lesson, bundled_lessons
from tests import reference
from tests.handwriting import strokes_of

LESSONS = {name[:2]: bundled_lesson(name) for name, _ in bundled_lessons()}
STEPS = {
    f"{lesson}.{number}": step
    for lesson in LESSONS
    if lesson != "16"  # on regression, in test_regression.py
    for number, step in enumerate(LESSONS[lesson].steps[:-1], start=1)  # but for the summary
}


class Student:
    """Works out a scene's figures with scikit-learn and brute force."""

    def __init__(self, scene, side):
        self.scene, self.settings = scene, scene.models[side]
        data, names = scene.data, scene.features.inputs
        self.documents = scene.features.text is not None
        rows = np.column_stack([data.column(name).values for name in names])
        usable = np.ones(len(data), bool) if self.documents else ~np.isnan(rows).any(axis=1)
        labels, train = data.class_names().astype(str), usable & ~data.held_out
        self.X, self.y = rows[train], labels[train]
        self.test = rows[data.held_out], labels[data.held_out]
        if scene.probe and self.documents:
            self.probe = np.array([[scene.probe.text]], dtype=object)
        elif scene.probe:
            medians = zip(names, np.median(self.X, axis=0), strict=True)
            self.probe = np.array([[scene.probe.values.get(*median) for median in medians]])

    def vectorizer(self, X):
        terms = self.scene.features.terms
        if terms.nchars:
            return CountVectorizer(analyzer="char", ngram_range=(1, terms.nchars)).fit(X[:, 0])
        if terms.weights == "tfidf":
            return TfidfVectorizer(token_pattern=r"\w+").fit(X[:, 0])
        return CountVectorizer(token_pattern=r"\w+(?:['’]\w+)*").fit(X[:, 0])

    def distances(self, X, queries):
        if not self.documents:
            return reference.distances(X, queries, self.settings)
        count = self.vectorizer(X).transform
        return 1 - cosine_similarity(count(queries[:, 0]), count(X[:, 0]))

    def tallies(self, X, y, queries):
        if not self.documents:
            return reference.knn_tallies(X, y, queries, self.settings)
        voters = y[reference.nearest_first(self.distances(X, queries))[:, : self.settings.k]]
        return np.column_stack([(voters == name).sum(axis=1) for name in np.unique(y)])

    def estimator(self):
        match self.settings:
            case Svm(C=C, kernel=kernel, gamma=gamma, degree=degree):
                return SVC(C=C, kernel=kernel, gamma=gamma, degree=degree)
            case DecisionTree(max_depth=depth):
                return DecisionTreeClassifier(max_depth=depth, random_state=0)
            case NaiveBayes():
                return GaussianNB()

    def predict(self, X, y, queries):
        if isinstance(self.settings, Knn):
            return np.unique(y)[self.tallies(X, y, queries).argmax(axis=1)]
        if isinstance(self.settings, NearestCentroid):
            means = np.array([X[y == name].mean(axis=0) for name in np.unique(y)])
            return np.unique(y)[((queries[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)]
        return self.estimator().fit(X, y).predict(queries)

    def cv_accuracy(self):
        X, y = self.X, self.y
        folds = StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)
        return sum(np.sum(self.predict(X[a], y[a], X[b]) == y[b]) for a, b in folds) / len(y)

    def distances_computed(self):
        points = reference.normalized(self.X, self.X, self.settings.normalize)
        probe = reference.normalized(self.X, self.probe, self.settings.normalize)[0]
        measured = []

        def visit(rows, depth, gaps):
            if not rows or np.linalg.norm(gaps) > min(measured, default=np.inf):
                return
            axis = depth % len(probe)
            rows = sorted(rows, key=lambda row: (points[row, axis], row))
            middle = (len(rows) - 1) // 2
            beyond = probe[axis] - points[rows[middle], axis]
            near, far = (rows[:middle], rows[middle + 1 :])[:: -1 if beyond > 0 else 1]
            visit(near, depth + 1, gaps)
            measured.append(np.linalg.norm(probe - points[rows[middle]]))
            visit(far, depth + 1, np.where(np.arange(len(probe)) == axis, beyond, gaps))

        visit(list(range(len(points))), 0, np.zeros(len(probe)))
        return len(measured)

    def searched_weights_accuracy(self):
        X, y, right = self.X, self.y, 0
        for a, b in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
            codes = np.unique(y[a], return_inverse=True)[1]
            weights = search_weights(X[a], codes, self.settings, range(X.shape[1])).weights
            weighted = self.settings.with_values(feature_weights=weights)
            right += np.sum(reference.knn_predict(X[a], y[a], X[b], weighted) == y[b])
        return right / len(y)

    def margin(self):
        svc = self.estimator().fit(self.X, self.y)
        sides = np.where(self.y == svc.classes_[1], 1, -1)
        return {
            "margin_width": figure(2 / np.linalg.norm(svc.coef_), 3),
            "support_vectors": str(len(svc.support_)),
            "violators": str(np.sum(sides * svc.decision_function(self.X) < 0.999)),
        }

    def objective(self, least=False):
        """Of gradient descent on the hinge loss, where it stops or at the SVM's line."""
        X, y, given = self.X, np.where(self.y == max(self.y), 1, -1), self.settings
        w, b = np.zeros(2), 0
        for _ in range(given.stop_after or given.steps):
            pulls = y * (y * (X @ w + b) < 1) / len(y)
            w, b = w + given.rate * (pulls @ X - w / len(y)), b + given.rate * pulls.sum()
        if least:
            svc = SVC(kernel="linear", tol=1e-8).fit(X, y)
            w, b = svc.coef_[0], svc.intercept_[0]
        return figure(np.maximum(0, 1 - y * (X @ w + b)).mean() + w @ w / 2 / len(y))

    def tally(self):
        votes = zip(np.unique(self.y), self.tallies(self.X, self.y, self.probe)[0], strict=True)
        return ", ".join(f"{weight:.3g} for {name}" for name, weight in votes if weight)

    def says(self, name):
        X, y = self.X, self.y
        if name in ("margin_width", "support_vectors", "violators"):
            return self.margin()[name]
        return {
            "model": self.settings.summary,
            "k": lambda: str(self.settings.k),
            "C": lambda: f"{self.settings.C:g}",
            "rows": lambda: f"{len(y):,}",
            "features": lambda: (
                f"{len(self.vectorizer(X).vocabulary_) if self.documents else X.shape[1]:,}"
            ),
            "train_accuracy": lambda: percent(np.mean(self.predict(X, y, X) == y)),
            "test_accuracy": lambda: percent(
                np.mean(self.predict(X, y, self.test[0]) == self.test[1])
            ),
            "cv_accuracy": lambda: percent(self.cv_accuracy()),
            "searched_weights_accuracy": lambda: percent(self.searched_weights_accuracy()),
            "baseline": lambda: percent(np.unique(y, return_counts=True)[1].max() / len(y)),
            "prediction": lambda: self.predict(X, y, self.probe)[0],
            "tally": self.tally,
            "rate": lambda: f"{self.settings.rate:g}",
            "objective": self.objective,
            "least_objective": lambda: self.objective(least=True),
            "nearest_distance": lambda: f"{self.distances(X, self.probe).min():.3g}",
            "nearest_similarity": lambda: f"{cosine_similarity(X, self.probe).max():.4g}",
            "distances_computed": lambda: f"{self.distances_computed():,}",
        }[name]()


def worked_out(text, scene):
    def answer(match):
        return Student(scene, int(bool(match[1]))).says(match[2])

    return re.sub(r"\{(right_)?(\w+)\}", answer, text)


def setting(**changes):
    return lambda scene: scene.with_model(0, replace(scene.models[0], **changes))


def probing(x, y):
    return lambda scene: replace(scene, probe=Probe({scene.features.x: x, scene.features.y: y}))


def typing(text):
    return lambda scene: replace(scene, probe=Probe(text=text))


def placing(label, *places):
    return lambda scene: add_points(scene, np.array(places), label)


def drawing(*line):
    return lambda scene: with_margins(scene, guess=line)


def writing(digit):
    def written(scene):
        problem = fit_scene(scene)[0].problem
        return replace(scene, probe=problem.probe_of(problem.style.drawn(strokes_of(digit))))

    return written


def nudging(scene):
    problem = fit_scene(scene)[0].problem
    moved = problem.style.shifted(problem.probe_image(scene.probe), 1, 0)
    return replace(scene, probe=problem.probe_of(moved))


def learning_weights(scene):
    problem = fit_scene(scene)[0].problem
    learnt = search_weights(problem.vectors, problem.labels, scene.models[0], problem.names)
    return setting(feature_weights=learnt.weights)(scene)


# Each answer, after the control or tool with which a student gives it.
ANSWERS = {
    "01.2": ("probe", probing(5.6, 4.4)),
    "01.4": ("point", placing(1, (4.8, 4.4))),
    "01.5": ("point", placing(1, (4.4, 4.4), (4.5, 4.6))),
    "02.5": ("k", setting(k=9)),
    "03.2": ("k", setting(k=17)),
    "03.3": ("probe", probing(4.6, 3.0)),
    "04.1": ("votes", setting(votes="distance")),
    "05.3": ("normalize", setting(normalize="zscore")),
    "06.2": ("weights", setting(feature_weights=(1, 0.1))),
    "06.4": ("weights", learning_weights),
    "07.3": ("probe", probing(5.6, 3.0)),
    "08.1": ("guess", drawing(3.6, 1, 5.4, 6)),
    "08.2": ("guess", drawing(2.5, 1.5, 6.2, 5.5)),
    "08.5": ("point", placing(0, (5.2, 3.1))),
    "09.1": ("C", setting(C=1)),
    "09.3": ("kernel", setting(kernel="rbf")),
    "09.5": ("kernel", setting(C=1, gamma=1)),
    "10.1": ("metric", setting(metric="cosine")),
    "10.5": ("documents", typing("The food was cold and bland")),
    "11.1": ("documents", typing("la llave de la casa")),
    "11.4": ("k", setting(k=9)),
    "12.3": ("probe", probing(-0.7, -0.3)),
    "12.4": ("algorithm", lambda scene: scene.with_model(0, Knn())),
    "13.4": ("data", lambda scene: scene.with_features(replace(scene.features, use_all=True))),
    "14.3": ("guess", drawing(1, 2.6, 3, -1.5)),
    "14.5": ("rate", setting(rate=0.2)),
    "15.2": ("images", writing(5)),
    "15.3": ("images", nudging),
}


def test_short_lessons_of_three_to_six_steps_each_with_a_question():
    assert list(LESSONS) == [f"{number:02}" for number in range(1, 17)]
    assert [title for _, title in bundled_lessons()] == [each.title for each in LESSONS.values()]
    for lesson in LESSONS.values():
        assert 3 <= len(lesson.steps[:-1]) <= 6
        assert any(step.question for step in lesson.steps)
    assert list(ANSWERS) == [name for name, step in STEPS.items() if step.question]


@pytest.mark.parametrize("name", STEPS)
def test_a_step_shows_the_figures_that_a_student_would_work_out(name):
    step = STEPS[name]
    fits = fit_scene(step.scene)
    assert all(fit.model is not None for fit in fits)
    text = filled(step.text, step.scene, fits)
    assert text == worked_out(step.text, step.scene)
    assert NOT_APPLICABLE not in text
    assert "{" not in text
    assert len(text) <= 300
    assert not step.view.tab or step.view.tab in step.view.controls


@pytest.mark.parametrize("name", ANSWERS)
def test_a_question_starts_open_and_is_solved_with_the_controls_shown(name):
    step, (means, answer) = STEPS[name], ANSWERS[name]
    question, start = step.question, step.scene
    assert means == step.view.tool or means in step.view.controls
    opening = judge(question.check, question.target, start, start, fit_scene(start))
    assert not opening.solved
    assert opening.sentence

    scene = answer(start)
    fits = fit_scene(scene)
    judgement = judge(question.check, question.target, start, scene, fits)
    assert judgement.solved, judgement.sentence
    assert filled(question.success, scene, fits) == worked_out(question.success, scene)
    assert filled(step.text, scene, fits) == worked_out(step.text, scene)
