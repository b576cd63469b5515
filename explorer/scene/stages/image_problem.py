"""Images as vectors of their pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, ImageShape
from explorer.scene.scene import Probe
from explorer.scene.stages.image_style import ImageStyle, learn_style
from explorer.scene.stages.problem import Problem

_SAMPLED_PAIRS = 500


@dataclass(frozen=True, eq=False, kw_only=True)
class ImageProblem(Problem):
    """Each row of `vectors` holds the pixels of an image of `shape`, line by line."""

    shape: ImageShape

    @cached_property
    def style(self) -> ImageStyle:
        return learn_style(self.vectors, self.rows_for_axes(), self.shape)

    @cached_property
    def typical(self) -> Floats:
        """An empty image."""
        return np.full(len(self.names), self.style.paper)

    @cached_property
    def usual_distance(self) -> float:
        """The median Euclidean distance between two images that are picked at random."""
        first, second = np.random.default_rng(0).choice(self.rows_for_axes(), (2, _SAMPLED_PAIRS))
        return float(np.median(np.linalg.norm(self.vectors[first] - self.vectors[second], axis=1)))

    def image(self, row: int) -> Floats:
        """Of the row at that index: (height, width)."""
        return np.reshape(self.vectors[row], self.shape)

    def probe_image(self, probe: Probe) -> Floats:
        return np.reshape(self.probe_vector(probe), self.shape)

    def probe_of(self, image: Floats) -> Probe:
        return Probe(dict(zip(self.names, image.ravel().tolist(), strict=True)))

    def features_text(self) -> str:
        return f"images of {self.shape[0]} × {self.shape[1]} pixels"

    def projection_text(self) -> str:
        return f"A projection of {len(self.names):,} pixels onto two axes."

    def probe_text(self, probe: Probe) -> str:
        return f"an image of {self.shape[0]} × {self.shape[1]} pixels"
