"""Attempts that do not count, checks without a target, and figures that do not apply."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.options import with_margins
from explorer.core.errors import InputError
from explorer.core.progress import Cancelled
from explorer.core.settings import Validation
from explorer.measures.checks import CHECKS, judge
from explorer.measures.figures import RIGHT, figure_meanings, filled
from explorer.scene.edits import classes as class_edits
from explorer.scene.edits import rows as edits
from explorer.scene.opening import blank_documents_scene, blank_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from explorer.view.controls import control_titles
from tests.fitting import classifiers, usual


def with_points(scene, label, *places):
    return edits.add_points(scene, np.array(places, dtype=float), label)


def probed(scene, x, y):
    return replace(scene, probe=Probe({"x": x, "y": y}))


PAIRS = with_points(with_points(blank_scene(), 0, (0, 0), (0, 1)), 1, (4, 0), (4, 1))
START = probed(PAIRS.with_model(0, Knn(1)), 1, 0)
FLIPPED = with_points(START, 1, (1.1, 0))
MOONS = sample_scene("moons").with_model(0, Knn(1))


def judged(check, start, scene, target=None):
    return judge(check, target, start, scene, fit_scene(scene))


def text_of(text, scene):
    return filled(text, scene, fit_scene(scene))


@pytest.mark.parametrize(
    ("scene", "reason"),
    [
        (START, "no point has been added"),
        (with_points(START, 0, (1.1, 0)), "still A"),
        (probed(FLIPPED, 4, 0), "moved the probe"),
        (replace(FLIPPED, probe=None), "removed the probe"),
        (with_points(FLIPPED, 1, (1.2, 0)), "added 2 points instead of 1"),
        (FLIPPED.with_model(0, Knn(2)), "changed k"),
        (FLIPPED.with_model(0, Svm()), "changed the algorithm"),
        (FLIPPED.with_features(replace(START.features, y="")), "changed the features"),
        (edits.relabel(START, np.array([0]), 1), "changed the points"),
        (edits.delete_rows(FLIPPED, np.array([0])), "changed the points"),
        (edits.move_points(START, np.array([2]), np.array([[1.0, 0]])), "changed the points"),
    ],
)
def test_flipping_the_probe_by_other_means_does_not_count(scene, reason):
    judgement = judged("flip-by-point", START, scene)
    assert not judgement.solved
    assert reason in judgement.sentence


def test_panning_layers_and_colours_do_not_spoil_an_answer():
    scene = replace(FLIPPED, view=(0, 1, 0, 1), layers=frozenset())
    judgement = judged("flip-by-point", START, class_edits.recolour_class(scene, 0, "#000000"))
    assert judgement.solved
    assert judgement.sentence == "With 1 new point the probe went from A to B."


def test_renaming_a_class_does_not_flip_the_probe():
    renamed = class_edits.rename_class(START, 0, "Alpha")
    for check in ("flip-by-settings", "probe-class"):
        assert not judged(check, START, renamed).solved
    assert not judged("flip-by-point", START, with_points(renamed, 0, (9, 9))).solved


def test_a_score_must_come_from_the_same_rows_and_folds():
    better = MOONS.with_model(0, Knn(17))
    for check in ("cv-accuracy", "best-k"):
        assert judged(check, MOONS, better).solved
        fewer = edits.delete_rows(better, np.array([0]))
        assert "changed the data" in judged(check, MOONS, fewer).sentence
        reseeded = replace(better, validation=Validation(seed=1))
        assert "changed the folds" in judged(check, MOONS, reseeded).sentence


def test_a_line_is_judged_by_its_mistakes_and_its_margin():
    assert (
        "2 mistakes"
        in judged("separate", START, with_margins(START, guess=(0, 0.5, 4, 0.5))).sentence
    )
    upright = with_margins(START, guess=(1, 0, 1, 1))
    assert judged("separate", START, upright, 2).solved
    assert not judged("separate", START, upright, 2.1).solved


SVM, SOFT = START.with_model(0, Svm(100)), MOONS.with_model(0, Svm(0.01))


@pytest.mark.parametrize(
    ("check", "start", "answer"),
    [
        ("probe-class", START, probed(START, 3, 0)),
        ("search-cost", probed(START, 4.1, 0), probed(START, 2, 0.5)),
        ("train-accuracy", MOONS.with_model(0, Knn(9)), MOONS),
        ("cv-accuracy", MOONS, MOONS.with_model(0, Knn(9))),
        ("narrow-margin", SVM, with_points(SVM, 0, (3, 0.5))),
        ("support-vectors", SOFT, SOFT.with_model(0, Svm(10))),
    ],
)
def test_without_a_target_a_check_has_a_goal_of_its_own(check, start, answer):
    assert not judged(check, start, start).solved
    assert judged(check, start, answer).solved


def test_any_check_and_any_figure_cope_with_any_scene():
    one_class = probed(with_points(blank_scene(), 0, (0, 0)), 1, 1)
    reviews = replace(sample_scene("reviews"), probe=Probe(text="zzz"), validation=Validation(2))
    reviews = reviews.with_data(reviews.data.take(np.arange(0, len(reviews.data), 7)))
    bases = (blank_scene(), blank_documents_scene(), one_class, PAIRS, START, reviews)
    everything = " ".join(f"{{{name}}}" for name in figure_meanings())
    for base in bases:
        for model in map(usual, classifiers().values()):
            scene = with_margins(replace(base, models=(model, model)), guess=(0, 0, 1, 1))
            fits = fit_scene(scene)
            assert "{" not in filled(everything, scene, fits)
            for check in CHECKS:
                for start, target in ((scene, None), (scene, 2.5), (START, None)):
                    assert judge(check, target, start, scene, fits).sentence


def test_an_unknown_check_is_refused():
    with pytest.raises(InputError, match="no check 'luck'"):
        judged("luck", START, START)


def test_other_braces_stay_as_typed():
    typed = "{0} {} {K} {k.__class__} {k:>9} { k } {right_} {"
    assert text_of(typed + " {k}", START) == typed + " 1"
    assert text_of("{prediction}", class_edits.rename_class(START, 0, r"{k}\1")) == r"{k}\1"


def test_a_figure_that_does_not_apply_is_a_dash():
    for name in ("C", "margin_width", "test_accuracy", "cv_accuracy", "right_k"):
        assert text_of(f"{{{name}}}", START) == "–"
    assert text_of("{prediction} {tally} {distances_computed}", PAIRS) == "– – –"
    assert text_of("{k} {best_k} {margin_width}", SVM) == "– – 4"


def test_filling_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        filled("{cv_accuracy}", MOONS, fit_scene(MOONS), cancel)


def test_the_manual_names_every_control_figure_and_check():
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    figures = [f"{{{name}}}" for name in figure_meanings() if not name.startswith(RIGHT)]
    assert [
        name for name in (*control_titles(), *CHECKS, *figures) if f"`{name}`" not in manual
    ] == []


def test_a_score_cannot_be_raised_by_dropping_the_rows_that_lack_a_feature():
    start = sample_scene("penguins")
    features = replace(start.features, use_all=True, missing="drop")  # some rows lack "sex"
    assert judged("cv-accuracy", start, start.with_features(features), 1).fault


def test_a_margin_is_not_narrowed_by_replacing_the_points():
    fewer = edits.delete_rows(with_points(SVM, 0, (3, 0.5)), np.array([0]))
    assert judged("narrow-margin", SVM, fewer).fault == "removed or relabelled points"


def test_figures_of_places_and_of_the_separator():
    assert (
        text_of("{probe_x} {probe_y} {nearest_x} {nearest_y}", probed(START, 3, 0.9)) == "3 0.9 4 1"
    )
    assert text_of("{w_x} {w_y} {intercept}", SVM) == "0.5 0 −1"  # 0.5 x - 1 is -1 at 0 and 1 at 4
