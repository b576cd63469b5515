"""A column of categories as an axis, and the counts of the rows that then lie on one spot."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.core.dataset import Column, new_dataset, strings
from explorer.core.errors import InputError
from explorer.core.rounding import Rounded
from explorer.core.viewport import Viewport
from explorer.explain.formulas import linear_equation
from explorer.explain.lift import lift_of
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.registry import learners
from explorer.scene.edits.pair import as_first_seen, with_pair
from explorer.scene.edits.rows import add_points, move_points
from explorer.scene.opening import table_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.storage.file import load_scene, save_scene
from explorer.ui.canvas.layer import all_layers
from tests.ui.canvas.drawn import captions, scene_of, written

RANDOM = np.random.default_rng(0)
AGE, FARE = RANDOM.uniform(0, 4, (2, 60))
SEX, PORT = RANDOM.choice(["female", "male"], 60), RANDOM.choice(["C", "Q", "S", "S", ""], 60)
SAVED = np.where((SEX == "female") ^ (PORT == "C"), "yes", "no")
COLUMNS = [
    Column("age", "number", AGE),
    Column("fare", "number", FARE),
    Column("sex", "category", strings(SEX.tolist())),
    Column("port", "category", strings(PORT.tolist())),
]
TABLE = table_scene(new_dataset("ship", COLUMNS, "saved", SAVED.tolist()))
PORTS = np.where(PORT == "", "S", PORT)[:, None] == ["C", "Q", "S"]


def test_each_band_has_the_regions_of_its_category():
    (fit,) = fit_scene(with_pair(TABLE, "port", "age"))
    view = Viewport((-2, 4, 0, 4), 60, 20)
    x, y = view.positions.T
    asked = np.column_stack([x < 0.5, abs(x - 1) < 0.5, x > 1.5, y])
    rival = KNeighborsClassifier(5).fit(np.column_stack([PORTS, AGE]), SAVED == "yes")
    raster = fit.model.raster(fit.problem.plane(None), view)
    assert (raster.winners.ravel() == rival.predict(asked)).all()
    assert not fit.problem.is_slice
    assert fit.problem.positions[:, 0].tolist() == PORTS.argmax(axis=1).tolist()
    probe = fit.problem.probe_at(1.3, 2.5)
    assert fit.problem.probe_vector(probe).tolist() == [[0, 1, 0, 2.5]]
    assert fit.problem.probe_position(probe).tolist() == [1, 2.5]


def test_points_are_added_and_moved_to_a_category_and_the_scene_is_saved(tmp_path):
    scene = add_points(with_pair(TABLE, "port", "age"), np.array([[0.7, 3.0]]), 0)
    scene = move_points(scene, np.array([0]), np.array([[-9, 1.0]]))
    assert scene.data.column("port").values[[0, -1]].tolist() == ["C", "Q"]
    save_scene(tmp_path / "a.json", scene)
    assert load_scene(tmp_path / "a.json").features == scene.features


def test_the_best_pair_may_be_two_categories():
    scene = as_first_seen(TABLE)
    assert scene.features.inputs == ("sex", "port")
    problem = fit_scene(scene)[0].problem
    one_hot = np.column_stack([SEX == "female", SEX == "male", PORTS])
    assert problem.examples.vectors().tolist() == problem.vectors.tolist() == one_hot.tolist()
    assert cross_validate(problem.examples, Knn(1), scene.validation).score == 1


def test_the_window_names_the_bands_counts_the_stacks_and_says_what_is_held(launch):
    app = launch(with_pair(TABLE, "sex", "port"))
    texts = written(app)
    assert {"female", "male", "C", "Q", "S"} <= set(texts)
    assert f"×{np.sum((SEX == 'male') & PORTS[:, 2])}" in texts
    app.choose("y axis", "age")
    app.menu("use-all")
    assert f"with port = S and fare = {np.median(FARE):.4g} (typical" in captions(app)
    app.menu("layer-cv-predictions")
    predicted = app.canvas.picture().results["cv-predictions"].cv_predictions
    assert predicted.tolist() == app.store.score.cv_predictions.tolist()


@pytest.mark.parametrize("name", ["knn", "svm", "dt", "centroid"])
def test_every_layer_draws_on_categories_or_says_why_not(launch, name):
    layers = frozenset(layer.name for layer in all_layers()) - {"large-errors"}
    scene = replace(with_pair(TABLE, "sex", "age"), layers=layers, models=(learners()[name](),))
    app = launch(scene)
    app.hover((1, 2))
    drawn = {layer.name for layer in app.canvas.picture().drawn_layers()}
    assert "regions" in drawn and not drawn & {"margin", "w", "kd-tree", "tree-boxes"}


@pytest.mark.parametrize(
    ("spot", "k", "told"),
    [("AABBBBB", 3, True), ("AABBBBB", 5, False), ("BABBBBA", 3, False)],
)
def test_a_caption_says_when_the_first_rows_of_a_spot_outvote_the_rest(launch, spot, k, told):
    points = [(0, 0)] * 7 + [(5, 5), (6, 4)]
    app = launch(scene_of(points, spot + "AB", Knn(k)))
    assert app.store.fit.predicted_names()[0] == ("A" if told else "B")
    assert (f"takes the first {k} of them" in captions(app)) == told


def test_a_category_is_not_squared_by_the_lift():
    (fit,) = fit_scene(with_pair(TABLE, "port", "age"))
    with pytest.raises(InputError, match="two columns of numbers"):
        lift_of(fit.problem)


def test_an_equation_puts_a_one_hot_feature_in_brackets():
    w, names = [Rounded(2), Rounded(-1)], ["sex = male", "age"]
    assert linear_equation(w, Rounded(3), names) == "2 × (sex = male) − 1 × age + 3"
