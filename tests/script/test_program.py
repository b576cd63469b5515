import io
import os
import subprocess
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from typing import get_args

import matplotlib
import numpy as np
import pytest

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.centroid.learner import NearestCentroid
from explorer.algorithms.descent.learner import Descent
from explorer.algorithms.forest.learner import RandomForest
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.settings import MetricName, Votes
from explorer.algorithms.perceptron.learner import Perceptron
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.dataset import UNLABELLED, Column, new_dataset, strings
from explorer.core.errors import InputError
from explorer.core.settings import Normalize, Terms, Validation
from explorer.core.viewport import Viewport
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.pair import with_best_pair, with_pair
from explorer.scene.edits.rows import relabel
from explorer.scene.features import Features
from explorer.scene.opening import blank_scene, sample_scene, table_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores
from explorer.script import picture as script_picture
from explorer.script.picture import row_groups
from explorer.script.program import python_script
from tests.fitting import classifiers, usual
from tests.learn.labelled import on_a_grid
from tests.scene.test_category_axes import TABLE as SHIP

PIXELS = 24


@pytest.fixture(autouse=True)
def small_pictures_off_screen(monkeypatch):
    matplotlib.use("Agg")
    from matplotlib import pyplot

    monkeypatch.setattr(pyplot, "show", lambda: None)
    monkeypatch.setattr(script_picture, "_PIXELS", PIXELS)
    with matplotlib.rc_context():
        yield
    pyplot.close("all")


def run_and_compare(scene, *models, **validation):
    """Run the script, hold its scores, points and regions to ours, and give its variables."""
    scene = replace(scene, models=models or scene.models, validation=Validation(**validation))
    source = python_script(scene)
    variables = {"source": source}
    with redirect_stdout(io.StringIO()) as output:
        exec(compile(source, "script.py", "exec"), variables)
    lines, fit = output.getvalue().splitlines(), fit_scene(scene)[-1]
    scores, problem = cross_validated(training_scores(fit), scene.validation), fit.problem
    assert lines[-1] == str(scores.cv_score)
    assert f"train_accuracy: {scores.train_score}" in lines
    assert scores.test_score is None or f"test_accuracy: {scores.test_score}" in lines
    if scores.cv_score is not None:
        assert variables["predicted"].tolist() == scores.cv_predictions[problem.train].tolist()
    for suffix, rows in row_groups(problem).items():
        np.testing.assert_allclose(variables[f"points{suffix}"], problem.positions[rows], atol=1e-6)
    if scene.features.text is None:
        bounds = tuple(variables[name] for name in ("x0", "x1", "y0", "y1"))
        raster = fit.model.raster(problem.plane(scene.probe), Viewport(bounds, PIXELS, PIXELS))
        assert variables["regions"].tolist() == fit.model.classes[raster.winners].tolist()
    return variables


def table(inputs, class_names, names=("x", "y"), title="table"):
    columns = [Column(name, "number", inputs[:, place]) for place, name in enumerate(names)]
    return table_scene(new_dataset(title, columns, "class", list(class_names)))


def with_features(name, **changes):
    scene = sample_scene(name)
    return scene.with_features(replace(scene.features, **changes))


@pytest.mark.parametrize("metric", get_args(MetricName))
@pytest.mark.parametrize("votes", get_args(Votes))
def test_every_vote_and_metric_with_ties_and_without(votes, metric):
    plain = run_and_compare(sample_scene("moons"), Knn(4, votes, metric, (1, 4), "zscore", p=3))
    assert "StableKnn" not in plain or metric == "cosine"
    grid = on_a_grid()
    numbered = np.array(["10", "9", "-1"])[grid.labels]
    tied = run_and_compare(
        table(grid.inputs, numbered), Knn(4, votes, metric, (4, 1), "minmax", p=3)
    )
    assert "StableKnn" in tied
    assert tied["classes"] == ["-1", "9", "10"]


def test_categories_as_axes_and_in_the_best_pair():
    assert "set_xticks" in run_and_compare(with_pair(SHIP, "port", "age"), Knn(3))["source"]
    assert run_and_compare(with_best_pair(SHIP), Knn(3))["category_counts"] == [0, 0, 2, 3]


@pytest.mark.parametrize("normalize", get_args(Normalize))
@pytest.mark.parametrize(
    "settings",
    [
        Knn(1),
        Svm(C=3),
        Svm(1, "poly", 0.1, 2, 1),
        DecisionTree(4, 2),
        *map(usual, classifiers().values()),
    ],
    ids=lambda settings: settings.summary(),
)
def test_every_algorithm_and_normalization(settings, normalize):
    run_and_compare(sample_scene("iris"), replace(settings, normalize=normalize), seed=3)


@pytest.mark.parametrize(
    ("sample", "settings"),
    [
        ("iris", Perceptron(stop_after=9)),
        ("reviews", Perceptron(3, "length")),
        ("moons", Descent("log", stop_after=7, class_weights="balanced", threshold=0.1)),
    ],
    ids=["stopped", "documents", "descent"],
)
def test_a_model_that_is_learnt_in_steps(sample, settings):
    scene = sample_scene(sample)
    run_and_compare(scene.with_data(scene.data.take(np.arange(len(scene.data)) % 3 < 1)), settings)


@pytest.mark.parametrize(
    "changes",
    [
        {"use_all": True},
        {"projection": True},
        {"projection": True, "use_all": True},
        {"projection": True, "columns": ("body_mass_g",)},
        {"use_all": True, "columns": ("island", "body_mass_g", "sex")},
        {"y": ""},
    ],
    ids=str,
)
def test_slices_projections_and_categories_with_test_and_unlabelled_rows(changes):
    scene = relabel(hold_out(with_features("penguins", **changes), 0.3), np.arange(2), UNLABELLED)
    scene = replace(scene, probe=Probe({"body_mass_g": 5000.0}))
    run_and_compare(scene, Knn(3, normalize="zscore"))


@pytest.mark.parametrize(
    ("terms", "settings"),
    [
        (Terms(), Knn(3, metric="cosine", normalize="length")),
        (Terms(0, 2, "tfidf"), Knn(1, metric="cosine")),
        (Terms(1, 0, "binary"), Knn(5, "distance", "manhattan")),
        (Terms(1, 0, "tfidf"), Knn(3, "gaussian", normalize="length")),
        (Terms(2, 1, "tfidf"), Svm(kernel="rbf", normalize="length")),
        (Terms(), NaiveBayes()),
        (Terms(), DecisionTree()),
    ],
)
def test_documents(terms, settings):
    scene = with_features("reviews", terms=terms, projection=terms.weights != "binary")
    scene = scene.with_data(scene.data.take(np.arange(0, len(scene.data), 3)))
    run_and_compare(hold_out(scene, 0.2), settings, folds=3)


@pytest.mark.parametrize(
    ("settings", "validation"),
    [
        (Knn(3), {"folds": "loo"}),
        (Knn(3), {"max_train_size": 20, "seed": 5}),
        (Knn(30), {"max_train_size": 20}),
        (Knn("all", "distance"), {}),
        (Svm(), {"max_train_size": 1}),
        (Svm(), {"folds": 40}),
    ],
)
def test_other_folds(settings, validation):
    scene = sample_scene("moons")
    run_and_compare(scene.with_data(scene.data.take(np.arange(0, 200, 4))), settings, **validation)


def test_two_models_are_drawn_side_by_side():
    variables = run_and_compare(sample_scene("moons"), Knn(1), Svm(kernel="rbf"))
    titles = [ax.get_title() for ax in variables["figure"].axes]
    assert titles == ["Moons: kNN, k = 1", "Moons: SVM, RBF, C = 1"]


def test_an_svm_with_one_class():
    run_and_compare(table(on_a_grid().inputs, "A" * 45), Svm())


def test_the_names_of_users_stay_text():
    names = ['"""\nraise SystemExit', "$\\nosuch{$ 'a'", "_hidden {0}"]
    grid = on_a_grid()
    scene = table(grid.inputs, strings(names)[grid.labels], names[:2], names[0] + names[1])
    variables = run_and_compare(scene)
    variables["figure"].savefig(io.BytesIO(), format="svg")
    ax = variables["ax"]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == sorted(names)
    assert [ax.get_xlabel(), ax.get_ylabel()] == names[:2]


def test_odd_documents_survive():
    texts = ['a "b"\nc', "b\\ '''", "ü\u2028c", "a\x00c", "c a", "b b"]
    data = new_dataset("typed", [Column("text", "text", strings(texts))], "class", list("ABABAB"))
    scene = table_scene(data).with_features(Features("a", "b", text="text"))
    assert run_and_compare(scene, folds=2)["X"].tolist() == texts


def test_the_script_runs_on_its_own_and_is_short(tmp_path):
    source = python_script(sample_scene("moons"))
    (tmp_path / "figure.py").write_text(source, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "figure.py"],
        cwd=tmp_path,
        env=os.environ | {"MPLBACKEND": "Agg"},
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    )
    scores = cross_validated(training_scores(fit_scene(sample_scene("moons"))[0]), Validation())
    assert float(done.stdout.splitlines()[-1]) == scores.cv_score
    assert "import explorer" not in source
    assert "from explorer" not in source
    assert len(source[source.index("def draw_points") :].splitlines()) < 45


def test_a_scene_without_a_model_is_refused():
    with pytest.raises(InputError, match="no rows"):
        python_script(blank_scene())


@pytest.mark.parametrize(
    "settings",
    [Svm(), Svm(kernel="rbf"), Svm(kernel="rbf", gamma=2), DecisionTree()],
    ids=lambda each: each.summary(),
)
@pytest.mark.parametrize(("shift", "scale"), [(1.7e9, 1), (48.86, 1e-4)])
def test_far_from_the_origin(settings, shift, scale):
    moons = fit_scene(sample_scene("moons"))[0].problem
    variables = run_and_compare(
        table(moons.inputs[:110] * scale + shift, moons.labels[:110].astype(str)), settings
    )
    assert "Recentre" in variables


@pytest.mark.parametrize("classes", ["ABBA", "ABBAC"])
def test_an_svm_whose_boundary_would_be_rounding_noise(classes):
    corners = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1), (4, 1)])[: len(classes)] * 0.3
    variables = run_and_compare(table(corners, classes), Svm(kernel="poly"), folds="loo")
    assert 0 not in variables["regions"]


def test_words_with_vowel_signs():
    texts = ["किताब अच्छी", "कातिब बुरी", "किताब नई", "कातिब पुरानी"] * 3
    data = new_dataset("Hindi", [Column("text", "text", strings(texts))], "class", list("AB" * 6))
    variables = run_and_compare(table_scene(data), NaiveBayes(), folds=3)
    assert set(variables["model"][0].vocabulary_) == set(" ".join(texts).split())


@pytest.mark.parametrize("kind", classifiers().values(), ids=list(classifiers()))
def test_balanced_classes_and_filled_values(kind):
    scene = sample_scene("penguins")
    columns = ("bill_length_mm", "bill_depth_mm", "sex")
    columns = columns[:2] if kind.name == "qda" else columns  # one-hot columns are singular
    scene = scene.with_features(
        replace(scene.features, columns=columns, use_all=True, missing="fill-all")
    )
    variables = run_and_compare(
        scene, usual(kind, normalize="zscore", class_weights="balanced"), folds=3
    )
    assert len(variables["X"]) == 344


@pytest.mark.parametrize("projection", [False, True])
def test_filled_numbers_are_scikit_learns_simple_imputer(projection):
    numbers = ("bill_length_mm", "bill_depth_mm", "body_mass_g")
    scene = with_features("penguins", missing="fill-all", projection=projection, columns=numbers)
    assert "SimpleImputer(strategy='median'" in run_and_compare(scene, Knn(3))["source"]


def test_a_hard_margin():
    rows = np.array([(1, 1), (2, 0), (2, 3), (0, 1), (3, 3), (4, 2)], float)
    assert "C=np.inf" in run_and_compare(table(rows, "AABABB"), Svm(np.inf), folds=3)["source"]


@pytest.mark.parametrize("kind", classifiers().values(), ids=list(classifiers()))
def test_a_threshold(kind):
    scene = hold_out(sample_scene("moons"), 0.2)
    assert "FixedThresholdClassifier" in run_and_compare(scene, usual(kind, threshold=0.2), folds=3)


def test_a_threshold_with_a_fold_of_one_class_and_with_a_flat_svm():
    rows = np.array([(-1, -1), (1, 1), (-1, 1), (1, -1)], float)
    run_and_compare(table(rows, "AAAB"), Knn(3, threshold=0.3), folds="loo")
    assert not run_and_compare(table(rows, "AABB"), Svm(threshold=0.3))["regions"].any()


@pytest.mark.parametrize(
    "settings",
    [Knn(1, normalize="zscore"), Knn(3, "distance", "manhattan", class_weights="balanced")],
)
def test_condensing_keeps_the_same_prototypes_among_ties(settings):
    grid, settings = on_a_grid(), replace(settings, condense=True)
    scene = table(grid.inputs, grid.labels.astype(str)).with_model(0, settings)
    kept = run_and_compare(scene, folds=3)["model"][-1].prototypes_
    assert kept == fit_scene(scene)[0].model.prototypes.tolist()


@pytest.mark.parametrize(
    "settings", [NearestCentroid("length"), RandomForest(3), Knn(1, metric="cosine", condense=True)]
)
def test_centroids_forests_and_prototypes_of_documents(settings):
    scene = sample_scene("reviews")
    assert (
        len(
            run_and_compare(
                scene.with_data(scene.data.take(np.arange(0, 200, 5))), settings, folds=2
            )["X"]
        )
        == 40
    )


def test_nearest_centroid_is_scikit_learns_unless_rows_tie():
    assert "Centroids" not in run_and_compare(sample_scene("iris"), NearestCentroid())
    rows = np.array([(0, 0), (2, 2), (2, 2), (4, 4)], float)
    assert "Centroids" in run_and_compare(table(rows, "AABB"), NearestCentroid(), folds="loo")


@pytest.mark.parametrize(
    ("rows", "columns", "settings"),
    [(60, 120, Knn()), (520, 6, Knn(normalize="zscore")), (45, 8, Svm(kernel="rbf"))],
)
def test_each_fold_chooses_the_same_pair_as_the_program(rows, columns, settings):
    random = np.random.default_rng(0)
    inputs = (random.normal(size=(rows, columns)) * (1 + np.arange(columns) % 4)).round(1)
    inputs[random.random(inputs.shape) < 0.05] = np.nan
    names = [f"column {place}" for place in range(columns)]
    scene = with_best_pair(table(inputs, (np.arange(rows) % 3).astype(str), names))
    assert "choosing" in run_and_compare(scene, settings, folds=3)
    run_and_compare(hold_out(scene, 0.3), settings, folds=2)
