"""Edits that only images have."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats, ImageShape
from explorer.core.row_kinds import Images
from explorer.scene.edits.rows import append_rows
from explorer.scene.features import image_features, plain_features
from explorer.scene.scene import Scene
from explorer.tables.columns.pixels import pixel_names


def with_image_shape(scene: Scene, shape: ImageShape | None, pixels: Sequence[str] = ()) -> Scene:
    """Read the rows as images of that shape, or with None as a plain table.

    Args:
        pixels: The columns that hold them. By default they are found among the numeric ones.

    Raises:
        InputError: If the shape does not have as many pixels as there are such columns.
    """
    if shape is None and scene.features.image_shape is None:
        return scene
    if shape is None:
        features = plain_features(scene.data)
    else:
        pixels = pixels or pixel_names(scene.data.columns, shape)
        images = Images(tuple(pixels), shape)
        images.check(scene.data, (), pixels)
        features = image_features(images)
    features = replace(features, missing=scene.features.missing)
    if features == scene.features:
        return scene
    return replace(scene.with_features(features), probe=None, geometry=None)


def add_image(scene: Scene, image: Floats, label: int) -> Scene:
    """As a training row of that class. The probe is unpinned, since it would lie on the row."""
    values = dict(zip(scene.features.inputs, image.reshape(-1, 1), strict=True))
    return replace(scene.with_data(append_rows(scene.data, values, np.array([label]))), probe=None)
