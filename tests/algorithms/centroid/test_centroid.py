import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn import neighbors
from sklearn.datasets import load_wine
from sklearn.preprocessing import StandardScaler, normalize

from explorer.algorithms.centroid.learner import NearestCentroid
from explorer.explain.explanation import explain
from explorer.scene.opening import sample_scene
from explorer.scene.scene import Probe
from explorer.ui.panels.documents.telling_terms import TellingTermsPanel
from tests.calculator import sums_checked
from tests.fitting import fit_model
from tests.scene.small_fits import at, points_fit, sample_fit
from tests.ui.canvas.drawn import LABELS, POINTS, Shot, scene_of

WINE = load_wine(return_X_y=True)


def test_it_is_scikit_learns():
    rows, labels = WINE
    scaled = StandardScaler().fit_transform(rows)
    for name, seen in (("none", rows), ("zscore", scaled), ("length", normalize(rows))):
        expected = neighbors.NearestCentroid().fit(seen, labels).predict(seen)
        assert (
            fit_model(rows, labels, NearestCentroid(name)).predict(rows).tolist()
            == expected.tolist()
        )


def test_rocchio_on_four_documents_worked_by_hand():
    half = 0.5**0.5
    documents = csr_matrix(
        [[0, 0, 0, 0, 1, 0], [0, 0, 0, 0, 0, 1], [0, 0, 0, 1, 0, 0], [0, half, half, 0, 0, 0]]
    )
    model = fit_model(documents, np.array([0, 0, 0, 1]), NearestCentroid("length"))
    assert model.distances(documents[3]) == pytest.approx([(1 + 3 / 9) ** 0.5, 0], abs=1e-7)


def test_a_tie_goes_to_the_first_class_and_is_told():
    why = explain(points_fit([(0.1, 0), (0.5, 0)], "BA", NearestCentroid()), at(0.3, 4))
    assert (why.winner, why.tied) == (0, True) and why.verdict.startswith("A tie between A and B")


@pytest.mark.parametrize("shift", [0, 1e7])
@pytest.mark.parametrize("scaling", ["none", "zscore"])
def test_the_distances_survive_a_calculator(scaling, shift):
    rows, labels = WINE[0][:, :6] + shift, WINE[1]
    why = explain(
        points_fit(rows, labels.astype(str), NearestCentroid(scaling)), at(*rows[70] + 0.1)
    )
    spread = rows.std(axis=0) if scaling == "zscore" else 1
    means = np.array([rows[labels == code].mean(axis=0) for code in range(3)])
    assert why.tally == pytest.approx(np.linalg.norm((rows[70] + 0.1 - means) / spread, axis=1))
    assert sums_checked(why.working) == 3


def test_the_working_for_a_sentence_survives_a_calculator():
    why = explain(sample_fit("reviews", NearestCentroid("length")), Probe(text="a good film"))
    assert sums_checked(why.working) == 2


def test_class_weights_are_not_advised_and_are_said_to_do_nothing():
    rows, labels = np.random.default_rng(0).normal(size=(60, 2)), "A" * 55 + "B" * 5
    assert not points_fit(rows, labels, NearestCentroid()).notices()
    (notice,) = points_fit(rows, labels, NearestCentroid(class_weights="balanced")).notices()
    assert "change nothing" in notice.text


def test_the_centroids_are_drawn_at_the_means(launch):
    shot = Shot(launch(scene_of(POINTS, LABELS, NearestCentroid("zscore"), layers={"centroids"})))
    means = [POINTS[name == LABELS].mean(axis=0) for name in "ABC"]
    drawn = shot.inked() & ~shot.near(POINTS, 12)
    assert not (drawn & ~shot.near(means, 16)).any()
    for mean, style in zip(means, shot.classes, strict=True):
        assert shot.coloured(style.colour)[shot.near(mean, 2)].all()


@pytest.mark.parametrize("name", ["centroid", "nb", "logistic"])
def test_the_telling_terms_are_commoner_in_their_class(name, launch):
    app = launch(sample_scene("reviews"))
    app.menu(name)
    app.tab("documents")
    table, problem = (
        app.control("Most important terms", app.window.findChild(TellingTermsPanel)).text_table(),
        app.store.fit.problem,
    )
    assert table.count == 10
    for place in range(table.count):
        own, term = table.line(place)[0].split(": ")
        counts = problem.vectors[:, problem.names.index(term)].toarray().ravel()
        inside = problem.labels == problem.class_names.index(own)
        assert counts[inside].mean() > counts[~inside].mean()
