"""Scenes and fits made from a few arrays or sentences."""

from dataclasses import replace

import numpy as np

from explorer.core.dataset import Column, new_dataset, strings
from explorer.scene.opening import sample_scene, table_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene

NAMES = "xyzuvw"


def points_scene(points, labels, *models):
    values = np.array(points, dtype=float).T
    columns = [Column(name, "number", each) for name, each in zip(NAMES, values, strict=False)]
    scene = table_scene(new_dataset("points", columns, "class", list(labels)))
    return replace(scene, features=replace(scene.features, use_all=True), models=models)


def points_fit(points, labels, settings):
    return fit_scene(points_scene(points, labels, settings))[0]


def documents_scene(documents, labels):
    column = Column("text", "text", strings(documents))
    return table_scene(new_dataset("documents", [column], "class", list(labels)))


def sample_fit(name, settings=None):
    scene = sample_scene(name)
    return fit_scene(scene if settings is None else scene.with_model(0, settings))[0]


def at(*values):
    return Probe(dict(zip(NAMES, map(float, values), strict=False)))
