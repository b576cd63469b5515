"""The parameters of a support vector machine."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Literal, Self

from explorer.core.settings import Normalize
from explorer.core.targets import Quantity, Target
from explorer.learn.learner import Learner
from explorer.learn.parameters import Alias, normalization, parameter
from explorer.learn.ranges import Choices, LinearRange, LogRange, LogRangeFromZero, WholeRange
from explorer.learn.vectors.space import Recentring

Kernel = Literal["linear", "rbf", "poly"]
_KERNELS = {"linear": "Linear", "rbf": "RBF", "poly": "Polynomial"}
_CURVED, _POLYNOMIAL = ("kernel", ("rbf", "poly")), ("kernel", ("poly",))


_SIGMA = Alias(
    "sigma",
    "σ",
    "The same setting as gamma, written as the RBF kernel's width σ: gamma = 1 / (2σ²).",
    LogRange(0.02, 80),
    lambda sigma: 0.5 / sigma / sigma,
    lambda gamma: math.sqrt(0.5 / gamma),
    ("kernel", ("rbf",)),
)


@dataclass(frozen=True)
class SvmSettings(Learner):
    """The parameters alone, which the fitted model reads. `Svm` adds the fitting."""

    C: float = parameter(
        1.0,
        LogRange(
            0.001, 10_000, words={"inf": math.inf, "hard": math.inf, "∞": math.inf}, last="inf"
        ),
        "The penalty for a point inside the margin, or outside the tube. A high C fits the "
        "training points more closely, and a low C gives more regularization. "
        'With classes, "inf" is the hard margin.',
        simpler="lower",
    )
    kernel: Kernel = parameter(
        "linear", Choices(_KERNELS), "Linear draws a straight line; the others curve."
    )
    gamma: float | Literal["scale", "auto"] = parameter(
        "scale",
        LogRange(1e-4, 1000, words={"scale": "scale", "auto": "auto"}),
        'With a high gamma, each point affects only a small area, and the model overfits. "scale" '
        "chooses gamma from the data.",
        simpler="lower",
        control="kernel",
        only_with=_CURVED,
        alias=_SIGMA,
    )
    degree: int = parameter(
        3,
        WholeRange(1, 8, most=20),
        "How many bends the curve may have.",
        control="kernel",
        only_with=_POLYNOMIAL,
    )
    coef0: float = parameter(
        0.0,
        LinearRange(-2, 5),
        "The constant in the polynomial kernel. Above 0, the lower powers are used too.",
        control="kernel",
        only_with=_POLYNOMIAL,
    )
    normalize: Normalize = normalization()
    _: KW_ONLY
    epsilon: float = parameter(
        0.1,
        LogRangeFromZero(0.001, 1000),
        "Half the tube's height, in the target's units. An error smaller than ε costs nothing.",
        title="ε",
        control="C",
        targets=(Quantity,),
    )

    @property
    def recentring(self) -> Recentring | None:
        """A shift changes a polynomial kernel, and gamma's "scale" unless all features share it."""
        if self.kernel == "poly":
            return None
        return "together" if self.kernel == "rbf" and self.gamma == "scale" else "each"

    def for_target(self, target: Target) -> Self:
        """A quantity has no hard margin."""
        soft = isinstance(target, Quantity) and math.isinf(self.C)
        return super().for_target(target).with_values(C=SvmSettings.C if soft else self.C)

    def for_other_data(self, rows: int) -> Self:
        """Few tables allow a hard margin, and numbers for gamma and ε are in the old units."""
        price = SvmSettings.C if math.isinf(self.C) else self.C
        gamma = self.gamma if isinstance(self.gamma, str) else SvmSettings.gamma
        return (
            super()
            .for_other_data(rows)
            .with_values(C=price, gamma=gamma, epsilon=SvmSettings.epsilon)
        )
