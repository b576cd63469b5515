import json
import re
from dataclasses import replace

import numpy as np
from hypothesis import example, given
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

from explorer.algorithms.knn.learner import Knn
from explorer.cli.main import main
from explorer.core.settings import Validation
from explorer.core.wording import percent
from explorer.explain.explanation import explain
from explorer.explain.formulas import normalization_formula
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.evaluation.curves import sweep
from explorer.scene.edits.holdout import hold_out
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from tests.algorithms.problems import random_case, random_knn, seeds
from tests.fitting import fit_model
from tests.scene.small_fits import at, points_fit, sample_fit
from tests.ui.canvas.drawn import Shot, captioned, captions, shrink
from tests.ui.panels.scoring import FOLDS, arrays

MOONS = sample_scene("moons")
X, Y = arrays(MOONS)


def hart(rows, labels):
    """As Hart describes it, for rows without ties."""
    kept, before = [0], 0
    while len(kept) > before:
        before = len(kept)
        for row in range(len(rows)):
            if labels[kept[np.linalg.norm(rows[kept] - rows[row], axis=1).argmin()]] != labels[row]:
                kept.append(row)
    return sorted(kept)


def nearest(rows, labels, kept=slice(None)):
    return KNeighborsClassifier(1).fit(rows[kept], labels[kept])


def test_the_command_lists_the_prototypes_and_condenses_inside_each_fold(capsys):
    assert main(["evaluate", "--condense", "moons", "--k=1", "--normalize=minmax", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)["results"]["knn"]
    assert result["prototypes"] == [row + 1 for row in hart(MinMaxScaler().fit_transform(X), Y)]
    right = 0
    for train, test in FOLDS.split(X, Y):
        scaled = MinMaxScaler().fit(X[train]).transform(X)
        model = nearest(scaled, Y, train[hart(scaled[train], Y[train])])
        right += np.sum(model.predict(scaled[test]) == Y[test])
    assert (result["train_accuracy"], result["cv_accuracy"]) == (1, right / 200)


@given(seed=seeds)
@example(seed=420)  # cosine distances at the edge of what counts as 0
def test_the_prototypes_get_right_all_that_the_whole_set_does(seed):
    random = np.random.default_rng(seed)
    case = random_case(random)
    settings = random_knn(random, 2, k=1, votes="uniform")
    whole, condensed = (
        fit_model(case.vectors, case.labels, replace(settings, condense=each)).predict(case.vectors)
        for each in (False, True)
    )
    assert (condensed == case.labels)[whole == case.labels].all()


def test_the_working_names_the_rows_of_the_data_and_scales_by_them_all():
    scene = hold_out(MOONS.with_model(0, Knn(1, normalize="minmax", condense=True)), 0.3)
    (fit,), (whole,) = fit_scene(scene), fit_scene(scene.with_model(0, Knn(1, normalize="minmax")))
    train = fit.problem.train
    scaled = MinMaxScaler().fit(X[train]).transform([*X, (-1.2, 1)])
    kept = train[hart(scaled[train], Y[train])]
    why = explain(fit, at(-1.2, 1))
    assert why.deciding_rows.tolist() == [
        kept[np.linalg.norm(scaled[kept] - scaled[-1], axis=1).argmin()]
    ]
    assert why.json_entries(scene)["kd_root"] - 1 in kept
    assert all(
        normalization_formula(fit, 5, n) == normalization_formula(whole, 5, n) for n in (0, 1)
    )


def test_a_sweep_equals_refitting_even_past_the_number_of_prototypes():
    examples, ks = sample_fit("moons").problem.examples, [1, 4, 55, 150]
    curve = sweep(examples, Knn(condense=True), "k", Validation(), values=ks)
    assert curve.validation.tolist() == [
        cross_validate(examples, Knn(k, condense=True), Validation()).score for k in ks
    ]


def test_what_can_go_wrong_is_told():
    assert "chosen for k = 1" in sample_fit("moons", Knn(condense=True)).notices()[0].text
    model = points_fit([(0, 0), (0, 0), (1, 1)], "ABB", Knn(1, condense=True)).model
    assert "No prototypes can get 1 training row right" in model.training_notes(np.array([1]))[1]


def test_the_menu_condenses_and_the_picture_shows_how_the_boundary_moved(app):
    app.menu("condense")
    assert app.store.settings == Knn(1, condense=True)
    shrink(app)
    shot, kept = Shot(app), hart(X, Y)
    before, after = (nearest(X, Y, rows).predict(shot.positions) for rows in (slice(None), kept))
    assert f"Prototypes: {len(kept)} of 200." in captions(app)
    assert re.search(r"class of ([\d.]+%)", captions(app))[1] == percent(np.mean(before != after))
    assert shot.traces(
        shot.coloured(shot.theme.accent), before, ~shot.near(X, 9) & ~captioned(app, shot)
    )
    app.menu("layer-kd-tree")
    assert app.tab("kd-tree").diagram.text_table().count == len(kept)
    app.menu("condense")
    assert app.store.settings == Knn(1) and not captions(app)
