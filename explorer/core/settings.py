"""The settings of document vectors, of the folds and of the generators."""

from dataclasses import dataclass
from typing import Literal

from explorer.core.checks import require_choice, require_number, require_whole
from explorer.core.errors import InputError

Normalize = Literal["none", "minmax", "zscore", "length"]
ClassWeights = Literal["none", "balanced"]
TermWeights = Literal["counts", "binary", "tfidf"]
Shape = Literal[
    "blobs", "moons", "circles", "xor", "spirals", "unequal-scales", "stripes", "gaussians", "sine"
]
MAX_SEED = 2**32 - 1
MOST_POINTS = 1_000_000
MOST_GAUSSIANS = 4
LEAST_SPREAD, MOST_SPREAD = 0.05, 20.0
LEAST_SHARE = 0.01
FURTHEST_MEAN = 1000.0

NORMALIZATION_NAMES = {
    "none": "",
    "minmax": "min-max",
    "zscore": "z-score",
    "length": "unit length",
}


@dataclass(frozen=True)
class Terms:
    """How documents become vectors: n-grams of length 1 to n, of words, characters or both."""

    nwords: int = 1
    nchars: int = 0
    weights: TermWeights = "counts"

    def __post_init__(self) -> None:
        require_whole("nwords", self.nwords, 0, 10)
        require_whole("nchars", self.nchars, 0, 10)
        if not self.nwords and not self.nchars:
            raise InputError("Documents need word n-grams, character n-grams or both.")
        require_choice("The term weights", self.weights, TermWeights)


@dataclass(frozen=True)
class Validation:
    """Cross-validation. The seed also drives every other random choice in a scene."""

    folds: int | Literal["loo"] = 5
    seed: int = 0
    max_train_size: int | None = None

    def __post_init__(self) -> None:
        if self.folds != "loo":
            require_whole("The number of folds", self.folds, 2)
        require_whole("The seed", self.seed, 0, MAX_SEED)
        if self.max_train_size is not None:
            require_whole("The largest training size", self.max_train_size, 1)


@dataclass(frozen=True)
class Gaussian:
    """One class of the Gaussian generator."""

    x: float
    y: float
    along: float  # the standard deviation in the direction of the tilt
    across: float  # and at right angles to it
    tilt: float  # degrees anticlockwise from the x axis
    share: float  # of the points, in proportion to the other classes' shares

    def __post_init__(self) -> None:
        for value in (self.x, self.y):
            require_number("A mean", value, -FURTHEST_MEAN, FURTHEST_MEAN)
        for value in (self.along, self.across):
            require_number("A spread", value, LEAST_SPREAD, MOST_SPREAD)
        require_number("A tilt", self.tilt, -180, 180)
        require_number("A share", self.share, LEAST_SHARE, 1)


_FIRST_GAUSSIANS = (Gaussian(-1, 0, 1.2, 0.7, 60, 0.5), Gaussian(1, 0, 1.2, 0.7, 60, 0.5))


@dataclass(frozen=True)
class Recipe:
    """What a generator is asked for.

    `noise` is on one scale for all shapes but the Gaussians, which have their spreads instead.
    """

    shape: Shape = "moons"
    size: int = 200
    noise: float = 0.3
    label_noise: float = 0.0
    seed: int = 0
    gaussians: tuple[Gaussian, ...] = ()  # for that shape alone

    def __post_init__(self) -> None:
        require_choice("The shape", self.shape, Shape)
        require_whole("The size", self.size, 2, MOST_POINTS)
        require_number("The noise", self.noise, 0, 10)
        require_number("The label noise", self.label_noise, 0, 1)
        require_whole("The seed", self.seed, 0, MAX_SEED)
        if self.shape == "gaussians":
            object.__setattr__(self, "gaussians", self.gaussians or _FIRST_GAUSSIANS)
            require_whole("The number of Gaussians", len(self.gaussians), 2, MOST_GAUSSIANS)
        elif self.gaussians:
            raise InputError(f"The shape {self.shape!r} takes no Gaussians.")
        if self.label_noise and not self.class_count:
            raise InputError(
                f"The shape {self.shape!r} has no classes, so no label can be flipped."
            )

    @property
    def class_count(self) -> int:
        """0 for a shape whose points have a quantity in place of a class."""
        return len(self.gaussians) or {"blobs": 3, "sine": 0}.get(self.shape, 2)
