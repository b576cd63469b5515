import numpy as np
import pytest
from hypothesis import given
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier

from explorer.algorithms.forest import learner
from explorer.algorithms.forest.learner import RandomForest
from explorer.core.progress import Cancelled
from explorer.core.wording import percent
from explorer.explain.explanation import explain
from explorer.scene.stages.fit import fit_scene
from tests.algorithms.problems import CUTS, pick, random_case, seeds, ties_of
from tests.calculator import sums_checked
from tests.fitting import fit_model
from tests.scene.small_fits import at, points_fit
from tests.ui.canvas.drawn import LABELS, POINTS, Shot, scene_of, shrink

ROWS, CODES = load_wine(return_X_y=True)


@pytest.mark.parametrize("weights", [None, "balanced"])
def test_grown_a_few_trees_at_a_time_it_is_scikit_learns_forest(weights, monkeypatch):
    monkeypatch.setattr(learner, "_ROWS_AT_ONCE", 5 * len(ROWS))
    model = fit_model(ROWS, CODES, RandomForest(12, 4, 2, class_weights=weights or "none"), seed=3)
    rival = RandomForestClassifier(
        12, max_depth=4, min_samples_leaf=2, class_weight=weights, random_state=3
    ).fit(ROWS, CODES)
    np.testing.assert_array_equal(
        model.probabilities(ROWS * 1.05), rival.predict_proba(ROWS * 1.05)
    )
    np.testing.assert_array_equal(model.importances(), rival.feature_importances_)


def test_the_fit_can_be_cancelled_between_trees(monkeypatch):
    monkeypatch.setattr(learner, "_ROWS_AT_ONCE", 1)
    shares = []

    def progress(share):
        shares.append(share)
        if len(shares) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        fit_scene(scene_of(POINTS, LABELS, RandomForest()), (), progress)
    assert shares == pytest.approx([0.5, 0.505, 0.51])


@pytest.mark.parametrize("cut", CUTS)
@given(seed=seeds)
def test_every_pixel_is_the_estimators(cut, seed):
    random = np.random.default_rng(seed)
    case = random_case(random, cut)
    settings = RandomForest(
        pick(random, (1, 2, 4)),
        pick(random, (None, 2)),
        normalize=pick(random, ("none", "zscore", "length")),
    )
    model = fit_model(case.vectors, case.labels, settings)
    raster, pixels = model.raster(case.plane, case.viewport), model.space.transform(case.pixels)
    np.testing.assert_array_equal(ties_of(raster).ravel(), model.classify(case.pixels)[1])
    if model.trees:
        np.testing.assert_array_equal(raster.winners.ravel(), model.estimator.predict(pixels))
        single = model.tree_regions(0, case.plane, case.viewport, lambda share: None)
        np.testing.assert_array_equal(single.ravel(), model.estimator[0].predict(pixels))


@pytest.mark.parametrize("depth", [None, 2])
def test_the_vote_survives_a_calculator(depth):
    why = explain(points_fit(ROWS[:, :2], CODES.astype(str), RandomForest(15, depth)), at(13, 2))
    rival = RandomForestClassifier(15, max_depth=depth, random_state=0).fit(ROWS[:, :2], CODES)
    assert why.leaf_shares == pytest.approx(
        np.vstack([tree.predict_proba([[13, 2]]) for tree in rival])
    )
    assert why.working[-1].endswith(percent(rival.predict_proba([[13, 2]]).max()))
    assert sums_checked(why.working) == 1


def test_the_window_shows_single_trees_their_votes_and_the_importances(launch):
    app = launch(scene_of(POINTS, LABELS, RandomForest(3), layers={"forest-trees"}, at=(5, 5)))
    shrink(app)
    rival, shot = RandomForestClassifier(3, random_state=0).fit(POINTS, LABELS), Shot(app)
    verdicts = sum(3**place * tree.predict(shot.positions) for place, tree in enumerate(rival))
    assert shot.traces(shot.inked(), verdicts, ~shot.near(POINTS, 12) & ~shot.near((5, 5), 90))
    votes = app.control("Votes of the trees").text_table()
    assert [votes.line(n)[1] for n in range(3)] == [
        "ABC"[int(tree.predict([[5, 5]])[0])] for tree in rival
    ]
    shown = app.control("Feature importances").text_table()
    assert dict(map(shown.line, range(2))) == dict(
        zip("xy", map(percent, rival.feature_importances_), strict=True)
    )
