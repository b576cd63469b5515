"""Support vector machines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from explorer.core.arrays import Floats
from explorer.core.glossary import definition
from explorer.core.progress import Progress, unwatched
from explorer.core.settings import Validation
from explorer.core.targets import Classes, Quantity
from explorer.core.viewport import Plane, Viewport
from explorer.core.wording import figure
from explorer.learn.losses import Objective
from explorer.learn.model import Raster
from explorer.learn.pixels.pixel_labels import PixelLabels
from explorer.learn.ranges import log_stops
from explorer.learn.registry import register
from explorer.learn.solvers.one_against_one import resolved_gamma
from explorer.learn.vectors.encoding import Examples, TrainingRows
from explorer.learn.vectors.space import learn_space

from .predictor import SvmPredictor
from .regions import paint_svm, pair_grid
from .regressor import SvmRegressor
from .settings import SvmSettings


class SvmModel(SvmPredictor):
    """A fitted SVM, with regions that are worked out in closed form."""

    def pair_grid(
        self, plane: Plane, viewport: Viewport, pair: int, progress: Progress = unwatched
    ) -> Floats:
        """One pair's decision value at every pixel, (height, width)."""
        return pair_grid(self, plane, viewport, pair, progress)

    def _paint(
        self, plane: Plane, viewport: Viewport, progress: Progress, previous: Raster | None
    ) -> PixelLabels:
        return paint_svm(self, plane, viewport, progress)


@register
@dataclass(frozen=True)
class Svm(SvmSettings):
    """A support vector machine, as scikit-learn's `SVC`: the boundary with the widest margin.

    For a quantity it is `SVR`.

    Args:
        C: The price of a point inside the margin; above 0. `math.inf` is the hard margin.
        kernel: "linear", "rbf" or "poly".
        gamma: For "rbf" and "poly": a number above 0, "scale" or "auto".
        degree: For "poly": from 1 to 20.
        coef0: For "poly": the constant term.
        normalize: "none", "minmax", "zscore" or "length" (each row to unit length).
        class_weights: "balanced" multiplies a row's C by n / (classes × its class's n).
        threshold: Of two classes, the later wins where the decision value is at least this.
        epsilon: For a quantity: the largest miss that costs nothing; 0 or more.

    Example:
        >>> Svm(C=10, kernel="rbf").summary()
        'SVM, RBF, C = 10'
    """

    title = "SVM"
    tip = definition("svm")
    quantity_tip = "Support vector machine: the flattest curve that keeps the points near its tube."
    targets = (Classes, Quantity)
    order = 20
    has_button = compares_rows = measures_distances = can_tie = True
    imports = ("sklearn.svm", "sklearn.metrics", "scipy.spatial")
    default_layers = ("support-vectors", "margin")

    def fit(self, rows: TrainingRows) -> SvmModel | SvmRegressor:
        return (SvmRegressor if isinstance(rows.target, Quantity) else SvmModel)(rows, self)

    def summary(self) -> str:
        kernel = {"linear": "linear", "rbf": "RBF", "poly": f"degree {self.degree}"}[self.kernel]
        margin = "hard margin" if math.isinf(self.C) else f"C = {figure(self.C, 3)}"
        title = f"SVM, {kernel}, {margin}"
        title += f", ε = {figure(self.epsilon, 3)}" * (self.epsilon != SvmSettings.epsilon)
        if self.kernel == "linear" or isinstance(self.gamma, str):
            return title
        return f"{title}, gamma = {figure(self.gamma, 3)}"

    @property
    def is_linear(self) -> bool:
        return self.kernel == "linear"

    @property
    def objective(self) -> Objective | None:
        return Objective("hinge", self.C) if self.is_linear else None

    def for_comparison(self) -> Self:
        return self.with_values(kernel="rbf")

    def ties_are_likely(self, class_count: int) -> bool:
        return class_count > 2

    def sweep_values(
        self, label: str, examples: Examples, validation: Validation
    ) -> Sequence[float]:
        """Three decades each way: from 1 for C, and from "scale" for gamma, which has units."""
        power = 0
        if label == "gamma":
            vectors = examples.vectors()
            points = learn_space(vectors, self.normalize).transform(vectors)
            scale = resolved_gamma("scale", points)
            power = round(math.log10(scale))
        return log_stops(float(f"1e{power - 3}"), float(f"1e{power + 3}"), (1, 3))

    def sweep_grid(self) -> tuple[str, str] | None:
        return ("C", "gamma") if self.kernel == "rbf" else None
