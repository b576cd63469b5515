"""LDA and QDA against Gaussian densities, and their refusals."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from explorer.algorithms.lda.learner import Lda
from explorer.algorithms.qda.learner import Qda
from explorer.core.settings import Validation
from explorer.explain.explanation import explain
from explorer.scene.edits.remedies import REMEDIES
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores
from tests.algorithms.problems import pick, seeds
from tests.calculator import sums_checked
from tests.fitting import fit_model
from tests.scene.small_fits import at, points_fit
from tests.ui.canvas.drawn import Shot, scene_of

ROWS, LABELS = (each[20:135] for each in load_iris(return_X_y=True))  # classes of 30, 50 and 35


def covariances(kind, rows, labels, lost):
    """Each class loses `lost` degrees of freedom to its mean."""
    groups = [rows[labels == each] for each in np.unique(labels)]
    scatters = [np.cov(own.T, ddof=0) * len(own) for own in groups]
    if kind is Lda:
        return [sum(scatters) / (len(rows) - lost * len(groups))] * len(groups)
    return [scatter / (len(own) - lost) for scatter, own in zip(scatters, groups, strict=True)]


@pytest.mark.parametrize("weights", ["none", "balanced"])
@pytest.mark.parametrize("kind", [Lda, Qda])
def test_the_probabilities_follow_from_the_gaussians_that_it_shows(kind, weights):
    model = fit_model(ROWS, LABELS, kind(class_weights=weights))
    shown = [factor.T @ factor for factor in model.gaussians.factors]
    assert np.allclose(shown, covariances(kind, ROWS, LABELS, 0), 1e-9)
    priors = np.bincount(LABELS) / len(LABELS) if weights == "none" else np.ones(3) / 3
    queries = ROWS + np.random.default_rng(0).normal(0, 0.3, ROWS.shape)
    logs = [
        multivariate_normal(ROWS[code == LABELS].mean(axis=0), shown[code]).logpdf(queries)
        for code in range(3)
    ]
    expected = softmax(np.array(logs).T + np.log(priors), axis=1)
    assert model.probabilities(queries) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("kind", [Lda, Qda])
def test_the_units_change_nothing(kind):
    rows, labels = load_breast_cancer(return_X_y=True)
    raw = fit_model(rows, labels, kind()).probabilities(rows)
    assert fit_model(rows, labels, kind("zscore")).probabilities(rows) == pytest.approx(
        raw, abs=1e-6
    )


@pytest.mark.parametrize("kind", [Lda, Qda])
@given(seed=seeds)
@example(seed=884)  # in these three, terms of the sums nearly cancel
@example(seed=68396)
@example(seed=18831716)
@example(seed=29371)  # in these two, a difference lies half-way between two roundings
@example(seed=47937)
@example(seed=22939828)  # the term for the unlisted classes decides the last digit
def test_the_working_survives_a_calculator(kind, seed):
    random = np.random.default_rng(seed)
    features, classes = pick(random, (1, 2, 2, 2, 3, 6)), pick(random, (2, 3, 6))
    labels = np.arange(12 * classes) % classes
    rows = random.normal(size=(classes, features))[labels] + random.normal(
        size=(len(labels), features)
    )
    rows[:, -1] += pick(random, (0, 0, 300)) * rows[:, 0]  # a thin, tilted ellipse
    probe = rows[0] + pick(random, (0.1, 1, 50)) * random.normal(size=features)
    scale, shift = pick(random, (1, 1e-5, 1e4)), pick(random, (0, 0, 1e6))
    settings = kind(
        pick(random, ("none", "zscore")), class_weights=pick(random, ("none", "balanced"))
    )
    fit = points_fit((rows + shift) * scale, labels.astype(str), settings)
    why = explain(fit, at(*(probe + shift) * scale))
    assert why.winner == fit.model.winners(why.vector)[0]
    assert sums_checked(why.working) >= 2


def test_a_probe_beyond_all_numbers_still_gets_an_answer():
    fit = points_fit(ROWS[:, :2] * 1e-90, LABELS.astype(str), Qda())
    why = explain(fit, at(1e100, -1e100))
    assert why.tally[why.winner] == 1 and "so far" in why.working[-1]


SPREAD = [(0, 0), (1, 0), (0, 1), (1, 2)]


@pytest.mark.parametrize(
    ("settings", "second", "reason"),
    [
        (Qda(), [(5, 5)], "Class 'B' has 1 row, and with 2 features QDA needs 3"),
        (Qda(), [(5, 5), (6, 7), (8, 11)], "class 'B' lie on one line"),
        (Qda(), [(5, 5), (6, 5), (8, 5)], "Feature 'y' does not vary in class 'B'"),
    ],
)
def test_qda_names_the_class_without_a_covariance_where_lda_fits(settings, second, reason):
    labels = "A" * len(SPREAD) + "B" * len(second)
    assert reason in points_fit(SPREAD + second, labels, settings).hint
    assert points_fit(SPREAD + second, labels, Lda()).model is not None


def test_a_fold_that_cannot_be_fitted_gives_a_hint():
    fit = points_fit([*SPREAD, (5, 5), (6, 7), (8, 6)], "AAAABBB", Qda())
    scores = cross_validated(training_scores(fit), Validation("loo"))
    assert scores.train_score == 1 and scores.cv_score is None
    assert scores.hint.startswith("A training fold cannot be fitted. Class ")


def test_lda_says_when_it_ignores_what_parts_the_classes():
    rows = [(0, 0), (1, 0), (2, 0), (0.5, 1), (1.5, 1), (2.5, 1)]
    fit = points_fit(rows, "AAABBB", Lda())
    assert "LDA ignores that direction" in fit.notices()[0].text
    assert sums_checked(explain(fit, at(1, 1)).working) == 2
    assert not points_fit([(x, 7) for x, _ in rows], "AAABBB", Lda()).notices()


@pytest.mark.parametrize("kind", [Lda, Qda])
@pytest.mark.parametrize("constant", [0, 0.1, 1e9 / 7])
@pytest.mark.parametrize("width", [1, 2])
def test_a_constant_column_changes_nothing_and_the_working_says_so(kind, constant, width):
    rows = np.column_stack([np.full(len(ROWS), constant), ROWS[:, :width]])
    expected = fit_model(ROWS[:, :width], LABELS, kind()).probabilities(ROWS[:, :width])
    fit = points_fit(rows, LABELS.astype(str), kind())
    assert fit.model.probabilities(rows + np.eye(width + 1)[0] * 5) == pytest.approx(expected)
    working = explain(fit, at(*rows[40])).working
    assert "number of rows n" in working[0] and working[1].startswith("Ignored")
    assert sums_checked(working) >= 2 and not fit.notices()


@pytest.mark.parametrize("kind", [Lda, Qda])
@pytest.mark.parametrize("scales", [(1e-6, 1e10), (1, 1e10, 1e-6)])
def test_columns_of_very_unlike_scales_give_the_same_model(kind, scales):
    rows = ROWS[:, : len(scales)]
    fit = points_fit(rows * scales, LABELS.astype(str), kind())
    expected = fit_model(rows, LABELS, kind()).probabilities(rows)
    assert fit.model.probabilities(rows * scales) == pytest.approx(expected, abs=1e-9)
    assert sums_checked(explain(fit, at(*rows[40] * scales)).working) >= 2


def test_the_divisor_is_n_whichever_scikit_learn_uses(monkeypatch):
    expected = fit_model(ROWS, LABELS, Lda()).probabilities(ROWS)
    usual = LinearDiscriminantAnalysis.fit

    def with_another_divisor(self, X, y):
        logs = np.log(usual(self, X, y).priors_)
        self.scalings_, self.coef_ = self.scalings_ / 2, self.coef_ / 4
        self.intercept_ = (self.intercept_ - logs) / 4 + logs

    monkeypatch.setattr(LinearDiscriminantAnalysis, "fit", with_another_divisor)
    assert fit_model(ROWS, LABELS, Lda()).probabilities(ROWS) == pytest.approx(expected)


def test_lda_takes_one_hot_features_as_scikit_learn_does():
    rows = np.hstack([ROWS[:, :2], np.eye(2)[np.arange(len(ROWS)) % 2]])
    model = fit_model(rows, LABELS, Lda())
    assert not model.notices
    assert (
        model.predict(rows).tolist()
        == LinearDiscriminantAnalysis().fit(rows, LABELS).predict(rows).tolist()
    )


@pytest.mark.parametrize("kind", [Lda, Qda])
def test_the_ellipses_lie_at_one_and_two_deviations(kind, launch):
    rows, labels = ROWS[30:, 1:3], LABELS[30:]
    app = launch(scene_of(rows, labels, kind("minmax"), layers={"gaussians"}))
    shot = Shot(app)
    for code, covariance in enumerate(covariances(kind, rows, labels, 0)):
        mean = rows[labels == code + 1].mean(axis=0)
        drawn = shot.coloured(shot.classes[code].colour, 40) & ~shot.near([*rows, mean], 12)
        gaps = shot.positions[drawn] - mean
        reach = np.sqrt((gaps @ np.linalg.inv(covariance) * gaps).sum(axis=1))
        assert abs(reach - reach.round()).max() < 0.08 and set(reach.round()) == {1, 2}


def test_qda_refuses_categories_and_its_remedy_keeps_the_numbers():
    scene = sample_scene("penguins").with_model(0, Qda())
    scene = scene.with_features(replace(scene.features, x="island", use_all=True))
    refused = fit_scene(scene)[0]
    assert "cannot use categories" in refused.hint
    assert REMEDIES[refused.remedy].flag == "--features numeric"
    mended = REMEDIES[refused.remedy].change(scene, [0])
    assert mended.features.inputs == scene.data.names("number")
    assert mended.features.x != mended.features.y and fit_scene(mended)[0].model is not None
