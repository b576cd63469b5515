"""Least squares on the features and their powers, with an optional ridge penalty."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import comb
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.child_process import interruptibly
from explorer.core.errors import InputError, Notice
from explorer.core.glossary import definition
from explorer.core.progress import Progress, unwatched
from explorer.core.row_kinds import Images, Numbers
from explorer.core.settings import Normalize, Validation
from explorer.core.targets import Quantity
from explorer.core.wording import counted, figure
from explorer.learn.evaluation.folds import fewest_training_rows
from explorer.learn.learner import Learner
from explorer.learn.parameters import normalization, parameter
from explorer.learn.ranges import LogRangeFromZero, WholeRange
from explorer.learn.registry import register
from explorer.learn.regressor import Regressor
from explorer.learn.solvers.polynomial import fit_polynomial
from explorer.learn.vectors.encoding import Examples, TrainingRows
from explorer.learn.vectors.space import learn_space

_SWEPT_DEGREES = range(1, 11)
_MANY_TERMS = 500  # with more, one factorization takes long enough to be worth cancelling


class LinearModel(Regressor):
    """A fitted polynomial. Its variables are the features in model space."""

    def __init__(self, rows: TrainingRows, settings: "Linear") -> None:
        super().__init__(rows, learn_space(rows.vectors, settings.normalize))
        points, degree = self.space.transform(rows.vectors), settings.degree
        solve = partial(fit_polynomial, points, rows.labels, degree, settings.ridge)
        slow = comb(points.shape[1] + degree, degree) > _MANY_TERMS
        self.polynomial = interruptibly(solve) if slow else solve(rows.progress)
        terms = len(self.polynomial.terms)
        if terms > len(points) and not settings.ridge:
            text = (
                f"The equation has {terms:,} weights and only {counted(len(points), 'row')}, "
                "so many fit equally well. This is the one with the smallest weights."
            )
            self.notices = (Notice(text),)
            self.next_step = f"Add points: this equation needs {terms:,} to have only one best fit."

    def predict(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        return self.polynomial.values(self.space.transform(queries), progress)

    def coefficients(self) -> Floats:
        """The constant, and the weight of each of the other `polynomial.terms`, in data units.

        Under `length` they are for the row at unit length.
        """
        own, space = self.polynomial, self.space
        centre, reach = own.centre * space.spread + space.offset, own.reach * space.spread
        return np.asarray(own.to_powers(centre, reach) @ own.weights)

    def _plane(self) -> tuple[Floats, float] | None:
        own = self.polynomial
        if own.degree > 1:
            return None
        w = own.weights[1:] / own.reach
        return w, float(own.weights[0] - w @ own.centre)


@register
@dataclass(frozen=True)
class Linear(Learner):
    """Linear regression: the line or curve whose squared errors add up to the least.

    Args:
        degree: The highest power, from 1 to 20. The terms are those of `PolynomialFeatures`.
        ridge: The price of the squared weights, as `Ridge`'s alpha; 0 or more.
        normalize: "none", "minmax", "zscore" or "length". It applies before the powers.

    Example:
        >>> Linear(degree=3, ridge=0.1).summary()
        'Polynomial, degree 3, ridge 0.1'
    """

    title = "Linear regression"
    tip = definition("least-squares")
    order = 95
    row_kinds, targets = (Numbers, Images), (Quantity,)
    imports = ("scipy.linalg",)

    degree: int = parameter(
        1,
        WholeRange(1, 15, most=20),
        "The highest power: 1 is straight, and each higher degree allows one more bend.",
        simpler="lower",
        control="kernel",
    )
    ridge: float = parameter(
        0.0,
        LogRangeFromZero(1e-6, 1e4),
        definition("ridge"),
        simpler="higher",
        control="C",
    )
    normalize: Normalize = normalization()

    def fit(self, rows: TrainingRows) -> LinearModel:
        if not isinstance(rows.target, Quantity):
            raise InputError("Linear regression predicts a quantity, not classes.")
        return LinearModel(rows, self)

    def summary(self) -> str:
        title = self.title if self.degree == 1 else f"Polynomial, degree {self.degree}"
        return title + (f", ridge {figure(self.ridge, 3)}" if self.ridge else "")

    def for_other_data(self, rows: int) -> Self:
        """A ridge is in the old table's units, and a high degree may need more rows than these."""
        degree = self.degree if self.degree < rows else 1
        return super().for_other_data(rows).with_values(degree=degree, ridge=0.0)

    def sweep_values(
        self, label: str, examples: Examples, validation: Validation
    ) -> Sequence[float]:
        """The degrees stop before a fold would have more weights than rows."""
        if label != "degree":
            return super().sweep_values(label, examples, validation)
        features = examples.vectors().shape[1]
        most = min(fewest_training_rows(examples, validation), _MANY_TERMS)
        return [d for d in _SWEPT_DEGREES if comb(features + d, d) <= most] or [1]
