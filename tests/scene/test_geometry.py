"""Angles against the textbook and scikit-learn; the lift against libsvm and geometry by hand."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from explorer.core.errors import InputError
from explorer.core.settings import Recipe
from explorer.explain.angles import angles_in_all
from explorer.explain.lift import lift_of
from explorer.measures.figures import filled
from explorer.scene.opening import generated_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from tests.ui.canvas.drawn import scene_of


def text_of(text, scene):
    return filled(text, scene, fit_scene(scene))


def problem_of(scene):
    return fit_scene(scene)[0].problem


@pytest.mark.parametrize("kind", ["angles", "arrows"])
def test_the_three_novels(kind):
    novels = replace(sample_scene("novels"), geometry=kind)
    figures = "{cosine_1} {cosine_2} {cosine_3} {angle_1}"
    assert text_of(figures, novels) == "0.5093 0.08473 0.0735 59.4°"
    assert text_of(figures, replace(novels, probe=None)) == "0.9993 0.8889 – 2.2°"


def test_angles_of_documents_are_over_all_terms():
    problem, probe = problem_of(sample_scene("reviews")), Probe(text="a great great story")
    wanted = cosine_similarity(problem.vectors, problem.probe_vector(probe))[:, 0]
    angles = angles_in_all(problem, probe)
    assert angles.cosines == pytest.approx(np.sort(wanted)[::-1])
    assert angles.cosines == pytest.approx(wanted[angles.rows])


def test_what_has_no_length_has_no_angle():
    scene = scene_of([(0, 0), (3, 0), (-2, -2), (0, 5)], "ABAB", at=(2, 2))
    assert text_of("{angle_1} {angle_2} {angle_3}", scene) == "45° 45° 180°"
    assert text_of("{angle_1}", replace(scene, probe=Probe({"x": 0, "y": 0}))) == "–"


@pytest.mark.parametrize(("centre", "unit"), [((0, 0), 1), ((0.5, 0), 1), ((4e6, -7e5), 1e3)])
def test_two_rings_are_parted_half_way_up(centre, unit):
    """Radii of 1 and 3 rise to 1 and 9, so that the plane is at 5."""
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ring = np.column_stack([np.cos(turns), np.sin(turns)])
    scene = scene_of(centre + unit * np.vstack([ring, 3 * ring]), "A" * 24 + "B" * 24)
    lift = lift_of(problem_of(scene))
    assert not len(lift.mistakes)
    assert lift.circle[0] == pytest.approx(centre, abs=0.05 * unit)
    assert lift.circle[1] == pytest.approx(5**0.5 * unit, rel=0.02)


def test_the_plane_is_that_of_a_hard_margin():
    problem = problem_of(generated_scene(Recipe("circles", 160, 0.12)))
    raised = np.column_stack([problem.positions, (problem.positions**2).sum(axis=1)])
    scores = StandardScaler().fit_transform(raised)
    wanted = SVC(C=1e6, kernel="linear", tol=1e-8).fit(scores, problem.labels)
    lift = lift_of(problem)
    assert raised @ lift.normal + lift.offset == pytest.approx(
        wanted.decision_function(scores), abs=0.01
    )


def test_the_plane_errs_where_its_circle_does():
    scene = generated_scene(Recipe("circles", 300, 0.4))
    problem = problem_of(scene)
    centre, radius = lift_of(problem).circle
    inside = np.linalg.norm(problem.positions - centre, axis=1) < radius
    wrong = np.sum(inside != (problem.labels == 1))
    assert 0 < wrong < 50
    assert text_of("{lift_mistakes} {lift_radius}", scene) == f"{wrong} {radius:.3g}"


@pytest.mark.parametrize(
    ("points", "labels", "cause"),
    [([(1, 2), (3, 4)], "AA", "two classes"), ([(1, 2), (1, 2)], "AB", "one place")],
)
def test_what_cannot_be_lifted_is_refused(points, labels, cause):
    with pytest.raises(InputError, match=cause):
        lift_of(problem_of(scene_of(points, labels)))
