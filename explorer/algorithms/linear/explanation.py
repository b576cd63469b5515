"""The fitted equation, with the probe's numbers filled in."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress
from explorer.core.rounding import Rounded, datum
from explorer.core.wording import figure, finite, text_table
from explorer.explain.explanation import EXPLANATIONS, Explanation
from explorer.explain.formulas import equation_working, flat, linear_equation
from explorer.learn.solvers.polynomial import Term
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

from .learner import Linear, LinearModel

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_LISTED = 50
_MOST_CANCELLED = 1e7  # terms so many times their sum have too many digits for a calculator


def term_names(terms: Sequence[Term], names: Sequence[str]) -> list[str]:
    """Such as 'x²' and 'TV × Radio', for all but the constant."""

    def factor(name: str, power: int) -> str:
        return (
            name
            if power == 1
            else (f"({name})" if " " in name else name) + str(power).translate(_RAISED)
        )

    return [" × ".join(factor(names[at], power) for at, power in term) for term in terms[1:]]


def _powers(terms: Sequence[Term], x: Floats) -> Floats:
    return np.array([math.prod(x[at] ** power for at, power in term) for term in terms[1:]])


def _model_of(fit: Fit) -> LinearModel:
    assert isinstance(fit.model, LinearModel)
    return fit.model


def _coefficients(fit: Fit) -> Floats:
    return fit.memo.get("coefficients", _model_of(fit).coefficients)


@dataclass(frozen=True, eq=False)
class LinearExplanation(Explanation):
    @np.errstate(over="ignore", invalid="ignore")
    def estimated(self, value: float, progress: Progress) -> Self:
        model, names = _model_of(self.fit), self.fit.problem.names
        own, space, weights = model.polynomial, model.space, _coefficients(self.fit)
        placed = flat(space.transform(self.vector))
        opening = ["With the row at unit length:"] * space.radial
        powers = _powers(own.terms, placed if space.radial else flat(self.vector))
        if not abs(weights[1:] * powers).sum() <= _MOST_CANCELLED * (
            abs(value) + model.labels.std()
        ):
            centres, reaches = own.centre * space.spread + space.offset, own.reach * space.spread
            mapped = (placed - own.centre) / own.reach
            opening += [
                f"u({name}) = ({name} − {Rounded(centre, 15).operand}) / {datum(reach)}"
                f" = {datum(at)}"
                for name, centre, reach, at in zip(names, centres, reaches, mapped, strict=True)
            ]
            weights = own.to_powers(np.zeros(len(names)), np.ones(len(names))) @ own.weights
            names, powers = tuple(f"u({name})" for name in names), _powers(own.terms, mapped)
        title, terms = self.fit.problem.data.label or "", term_names(own.terms, names)
        working = equation_working(title, weights[1:], weights[0], powers, terms, value)
        verdict = f"{self.predicts}: it puts the probe's numbers into its equation."
        return replace(self, verdict=verdict, working=(*opening, *working))

    def json_entries(self, scene: Scene) -> dict[str, Any]:
        return super().json_entries(scene) | self.model_entries(self.fit)

    @classmethod
    def model_entries(cls, fit: Fit) -> dict[str, Any]:
        model = _model_of(fit)
        if model.space.radial:
            return {}
        b, *w = map(finite, _coefficients(fit))
        return {"terms": term_names(model.polynomial.terms, fit.problem.names), "w": w, "b": b}

    @classmethod
    def model_lines(cls, fit: Fit, scene: Scene) -> list[str]:
        model = _model_of(fit)
        names = term_names(model.polynomial.terms, fit.problem.names)
        b, *w = _coefficients(fit).tolist()
        unit = ", for the row at unit length" * model.space.radial
        equation = linear_equation([Rounded(each, 6) for each in w], Rounded(b, 6), names)
        pairs = [("intercept", b), *zip(names, w, strict=True)]
        cells = [[name, figure(weight, 6)] for name, weight in pairs[:_MOST_LISTED]]
        more = [f"  and {len(pairs) - _MOST_LISTED:,} more"] * (len(pairs) > _MOST_LISTED)
        return [
            f"{fit.problem.data.label} = {equation}{unit}",
            "",
            *text_table([["term", "weight"], *cells]),
            *more,
        ]

    def text_lines(self, scene: Scene) -> list[str]:
        return [*super().text_lines(scene), "", *self.model_lines(self.fit, scene)]


EXPLANATIONS.register(Linear, LinearExplanation)
