"""Any scikit-learn classifier or pipeline, in `explorer.fit` and in the window."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

import explorer
from explorer.api.scenes import scene_from
from explorer.core.wording import without_shared_start
from explorer.learn.user_estimator import UserEstimator
from explorer.scene.storage.file import load_scene
from tests.reference import pixel_centres
from tests.ui.canvas.drawn import POINTS, TWO, Shot, captions, shrink

Y = np.where(TWO == "A", 10, 9)
FRAME = pd.DataFrame(POINTS, columns=["x", "y"])
ESTIMATORS = [
    make_pipeline(PolynomialFeatures(2), StandardScaler(), LogisticRegression(class_weight={9: 3})),
    RandomForestClassifier(5, random_state=0),
    Perceptron(random_state=0),
]


class Failing(ClassifierMixin, BaseEstimator):
    def __init__(self, rows=0, queries=10**9):
        self.rows, self.queries = rows, queries

    def fit(self, X, y):
        if len(X) > self.rows:
            raise KeyError("<too many rows>")
        self.label_ = y[0]
        return self

    def predict(self, X):
        if len(X) > self.queries:
            raise RuntimeError("too many queries")
        return np.full(len(X), self.label_)


@pytest.mark.parametrize("X", [POINTS, POINTS.tolist(), FRAME], ids=["array", "lists", "frame"])
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_fit_clones_it_and_gives_its_regions(estimator, X):
    model = explorer.fit(X, Y, estimator)
    expected = clone(estimator).fit(POINTS, Y).predict(pixel_centres((0, 9, 1, 8), 30, 20))
    assert (
        model.classes[model.regions((0, 9, 1, 8), (30, 20))].ravel().tolist() == expected.tolist()
    )
    assert not hasattr(estimator, "classes_")


@pytest.mark.parametrize("model", [explorer.Knn(1), ESTIMATORS[1]], ids=["knn", "forest"])
def test_columns_are_matched_by_name(model):
    labels = POINTS[:, 0] > 5
    fitted = explorer.fit(FRAME, labels, model)
    assert fitted.predict(FRAME.assign(z="extra")[["y", "z", "x"]]).tolist() == labels.tolist()
    assert fitted.predict(POINTS).tolist() == labels.tolist()
    with pytest.raises(ValueError, match="no column 'y'"):
        fitted.predict(FRAME.rename(columns={"y": "height"}))


def test_a_pipeline_may_read_text():
    pipeline = make_pipeline(CountVectorizer(), MultinomialNB())
    model = explorer.fit(["good film", "bad film"], ["up", "down"], pipeline)
    assert model.predict(["so good"]).tolist() == ["up"]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (Failing(), "KeyError.*too many rows"),
        (Perceptron, "must be"),
        ("knn", "must be"),
    ],
)
def test_one_that_cannot_be_used_is_refused_in_one_line(model, cause):
    with pytest.raises(ValueError, match=cause):
        explorer.fit(POINTS, Y, model)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_the_window_has_its_regions_and_scores_beside_another_model(launch, estimator):
    app = launch(replace(scene_from(FRAME, Y, estimator), layers=frozenset({"regions"})))
    app.menu("compare")
    shrink(app)
    shot = Shot(app)
    clear = ~shot.near(POINTS, 12)
    expected = clone(estimator).fit(POINTS, Y).predict(shot.positions[clear])
    assert shot.names()[clear].tolist() == expected.astype(str).tolist()
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    assert app.store.score.cv_score == np.mean(
        cross_val_predict(estimator, POINTS, Y, cv=folds) == Y
    )
    app.click((5, 5), modifier=Qt.KeyboardModifier.ShiftModifier)
    assert app.tab("why").verdict.text().startswith("Class")


def test_a_pipeline_gets_its_named_columns_and_categories_back(launch):
    frame = FRAME.assign(kind=["big", "small"] * 9)
    columns = make_column_transformer((StandardScaler(), ["y", "x"]), (OneHotEncoder(), ["kind"]))
    pipeline = make_pipeline(columns, LogisticRegression())
    fit = launch(scene_from(frame, TWO, pipeline)).store.fit
    ours = fit.model.probabilities(fit.problem.vectors)
    assert ours == pytest.approx(clone(pipeline).fit(frame, TWO).predict_proba(frame))


def test_it_can_be_chosen_again_after_another_classifier(launch):
    app = launch(scene_from(POINTS, Y, ESTIMATORS[2]))
    app.push("kNN")
    app.choose("More classifiers", "estimator")
    assert app.store.fit.settings.summary() == "Perceptron"


@pytest.mark.parametrize(
    ("failing", "cause"),
    [(Failing(18), "<too many rows>"), (Failing(99, 1000), "too many queries")],
)
def test_an_error_takes_the_place_of_the_picture(launch, failing, cause):
    app = launch(scene_from(POINTS, Y, failing))
    app.click((5, 5))
    assert cause in captions(app)
    assert not any(image.isVisible() for image in app.canvas.images.values())


def test_a_saved_scene_keeps_the_data_and_says_that_the_model_was_left_out(launch, tmp_path):
    app = launch(scene_from(POINTS, Y, ESTIMATORS[2]))
    app.store.history.mark_saved(tmp_path / "a.json")
    app.menu("save")
    assert "Perceptron was left out" in app.banner
    saved = load_scene(tmp_path / "a.json")
    assert saved.data.columns[1].values.tolist() == POINTS[:, 1].tolist()
    assert "Perceptron was left out" in launch(saved).banner


def test_two_estimators_of_one_class_are_told_apart_by_their_settings():
    pair = (SVC(), make_pipeline(StandardScaler(), SVC(C=10, kernel="poly")))
    titles = [UserEstimator(each).full_title() for each in pair]
    assert titles == ["SVC", "StandardScaler → SVC(C=10, kernel='poly')"]
    assert without_shared_start("SVC(C=10, gamma=2)", "SVC(C=10)")[-1] == "…gamma=2)"
    assert without_shared_start(*titles) == []
