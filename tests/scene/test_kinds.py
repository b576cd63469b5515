"""Kinds of row and of target, and what is offered for each."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.core.dataset import Dataset
from explorer.core.row_kinds import Documents, Numbers
from explorer.core.targets import Classes, Target
from explorer.learn.registry import learners
from explorer.scene.edits.choices import side_by_side
from explorer.scene.features import Features
from explorer.scene.opening import blank_documents_scene, default_settings, sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.ui.canvas.layer import all_layers


def test_classes_score_as_scikit_learn_does():
    labels, predictions = np.random.default_rng(0).integers(3, size=(2, 50))
    target, dummy = Classes(("a", "b", "c")), DummyClassifier().fit(labels, labels)
    assert target.score(predictions, labels) == pytest.approx(accuracy_score(labels, predictions))
    assert target.baseline(labels) == dummy.predict([0])[0]
    assert target.constant_score(target.baseline(labels), labels) == dummy.score(labels, labels)


def test_a_new_kind_of_row_has_its_own_defaults_and_is_served_as_its_base_is(monkeypatch):
    @dataclass(frozen=True)
    class Pixels(Numbers):
        usual_normalization = "minmax"

    scene = sample_scene("moons")
    listed = [layer.name for layer in all_layers() if layer.is_listed(scene, 0)]
    predictions = fit_scene(scene)[0].predictions()
    monkeypatch.setattr(Features, "kind", Pixels())
    assert default_settings("knn", scene.features) == Knn(normalize="minmax")
    assert [layer.name for layer in all_layers() if layer.is_listed(scene, 0)] == listed
    assert fit_scene(scene)[0].predictions().tolist() == predictions.tolist()


def test_a_layer_for_other_rows_is_disabled_with_a_reason_or_left_out():
    layers = {layer.name: layer for layer in all_layers()}
    points, documents = sample_scene("moons"), blank_documents_scene()
    assert layers["regions"].is_listed(documents, 0) and not layers["regions"].is_on(documents, 0)
    assert "two axes cannot show" in layers["regions"].unavailable(documents, 0)
    for_documents = [each for each in layers.values() if each.row_kinds == (Documents,)]
    assert for_documents and not any(each.is_listed(points, 0) for each in for_documents)


def test_nothing_that_serves_only_classes_is_offered_for_another_target(monkeypatch):
    class Ranks(Target):
        pass

    scene, Ranks.__abstractmethods__ = sample_scene("moons"), frozenset()
    monkeypatch.setattr(Dataset, "target", property(lambda data: Ranks()))
    assert not any(map(scene.offers, learners().values()))
    assert all(layer.targets == (Target,) for layer in all_layers() if layer.is_listed(scene, 0))


def test_an_algorithm_is_offered_only_for_the_rows_that_it_serves(monkeypatch, launch):
    monkeypatch.setattr(Svm, "row_kinds", (Documents,))
    app = launch("moons")
    assert not app.window.menus.actions["svm"].isEnabled()
    assert app.window.menus.actions["knn"].isEnabled()
    assert side_by_side(app.scene, lambda name: None).models[1].name not in ("knn", "svm")
    [fit] = fit_scene(replace(app.scene, models=(Svm(),)))
    assert (fit.model, fit.hint) == (None, f"{Svm.title} cannot predict the class of points.")
