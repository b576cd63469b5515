"""An SVM's margin between two classes, in terms of the data set's rows."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.errors import InputError
from explorer.core.progress import Progress, at_start, blocks, portion, unwatched
from explorer.core.rounding import Rounded
from explorer.core.wording import counted, figure
from explorer.explain.formulas import linear_equation
from explorer.explain.terms import TermWeight, largest_weights
from explorer.learn.model import Classifier
from explorer.learn.vectors.space import is_dense
from explorer.scene.stages.fit import Fit

from .drawn_lines import chosen_pair
from .learner import Svm, SvmModel
from .separator import SupportOnly, margin_feet, plane_in_data_units, separator_of

_VALUES_AT_ONCE = 1 << 22


@dataclass(frozen=True, eq=False)
class Margin:
    """Rows are indices into the data set, ascending."""

    fit: Fit
    pair: int  # an index into `model.pairs`
    classes: tuple[int, int]  # indices into `fit.classes`; the second is on the positive side
    support: Ints
    coefficients: Floats  # per support vector; signed, and at most C in size
    at_bound: Bools  # per support vector
    inside: Ints  # within the margin, but on their own side of the boundary
    wrong_side: Ints
    violators: Ints  # both kinds
    slacks: Floats  # per violator: how far its decision value falls short of its margin line
    width: float  # in the model's space, or a kernel's feature space; inf if w is 0
    w: Floats | None  # in data units; None unless the kernel is linear and the space affine
    b: float | None
    rows: Ints  # of the two classes
    decisions: Floats  # per entry of `rows`

    @property
    def sentences(self) -> tuple[str, ...]:
        first, second = (self.fit.classes[code].name for code in self.classes)
        hard = math.isinf(_svm_of(self.fit).settings.C)
        bounded = "" if hard else f", {int(self.at_bound.sum()):,} with α = C"
        return (
            f"The margin between {first} and {second} {self._width_in_words()}.",
            f"{counted(len(self.support), 'support vector')}{bounded}.",
            f"{counted(len(self.inside), 'row')} inside the margin on the correct side, and "
            f"{len(self.wrong_side):,} on the wrong side.",
        )

    def plane(self) -> tuple[list[Rounded], Rounded] | None:
        """w and b, with the digits that it takes to get the decision values of the rows back."""
        if self.w is None or self.b is None:
            return None
        vectors = self.fit.problem.vectors[self.support]
        values = vectors @ self.w + self.b
        for digits in range(4, 18):
            w, b = [Rounded(each, digits) for each in self.w], Rounded(self.b, digits)
            if np.allclose(vectors @ np.array(w) + b, values, rtol=5e-3, atol=5e-3):
                break
        return w, b

    @property
    def equation(self) -> str:
        """'decision = 0.5 × x − 2 × y + 1' in data units, or "" where there is no w."""
        plane = self.plane()
        return (
            "" if plane is None else f"decision = {linear_equation(*plane, self.fit.problem.names)}"
        )

    @property
    def boundary(self) -> str:
        """'boundary: 0.5 × x − 2 × y + 1 = 0', as a textbook writes it; "" where there is no w."""
        plane, names = self.plane(), self.fit.problem.names
        return "" if plane is None else f"boundary: {linear_equation(*plane, names)} = 0"

    def _width_in_words(self) -> str:
        if np.isnan(self.width):
            return "has no width, since a negative coef0 leaves this kernel without distances"
        if np.isinf(self.width):
            return "covers everything: the SVM found no direction that separates them"
        settings = _svm_of(self.fit).settings
        if settings.kernel != "linear":
            return f"is {figure(self.width)} wide in the kernel's feature space"
        normalized = "" if settings.normalize == "none" else " after normalization"
        return f"is {figure(self.width)} wide{normalized}"


def _svm_of(fit: Fit) -> SvmModel:
    if not isinstance(fit.model, SvmModel):
        raise InputError(fit.hint or "Only an SVM has a margin.")
    if not fit.model.pairs:
        raise InputError("A margin needs two classes.")
    return fit.model


def margin_of(
    fit: Fit, pair_names: tuple[str, str] | None = None, progress: Progress = unwatched
) -> Margin:
    """Between the named classes, or the first two. Only rows that the SVM was trained on count."""
    model, train = _svm_of(fit), fit.problem.train
    classes = chosen_pair(fit, pair_names)
    pair = model.pairs.index(classes)
    support, coefficients = model.pair_support(pair)
    order = np.argsort(support)
    separator = separator_of(model, pair)

    rows = model.trained_rows[np.isin(model.codes[model.trained_rows], classes)]
    values = np.empty(len(rows))
    for part in blocks(len(rows), _VALUES_AT_ONCE // len(model.pairs), portion(progress, 0, 2)):
        values[part] = model.pair_values(model.vectors[rows[part]], at_start(progress))[:, pair]
    sides = np.where(model.codes[rows] == classes[1], 1.0, -1.0)
    slacks = 1 - sides * values
    short = slacks > model.precision
    wrong = (values < 0) != (sides < 0)
    w, b = plane_in_data_units(separator, model.space) or (None, None)
    if w is not None and b is not None:
        w, b = _without_noise(w, b, model.vectors)
    return Margin(
        fit=fit,
        pair=pair,
        classes=classes,
        support=train[support[order]],
        coefficients=coefficients[order],
        at_bound=model.at_bound(pair)[order],
        inside=train[rows[short & ~wrong]],
        wrong_side=train[rows[wrong]],
        violators=train[rows[short]],
        slacks=slacks[short],
        width=separator.width(portion(progress, 1, 2)),
        w=w,
        b=b,
        rows=train[rows],
        decisions=values,
    )


def _without_noise(w: Floats, b: float, vectors: Matrix) -> tuple[Floats, float]:
    """What the solver leaves of a 0 would print as 3.1e-09."""
    if not is_dense(vectors):
        return w, b
    effects = abs(w) * abs(vectors).max(axis=0)
    noise = 1e-6 * min(1.0, float(effects.max()))
    return np.where(effects < noise, 0.0, w), 0.0 if abs(b) < noise else b


def feet_of(margin: Margin, progress: Progress = unwatched) -> Floats:
    """Per violator, the point in data units where it would reach its own margin line.

    (violators, features), with NaN where none was found; no columns for documents.
    """
    model = _svm_of(margin.fit)
    if not is_dense(model.vectors):
        return np.empty((len(margin.violators), 0))
    rows = np.searchsorted(margin.fit.problem.train, margin.violators)
    sides = np.where(model.codes[rows] == margin.classes[1], 1.0, -1.0)
    separator = separator_of(model, margin.pair)
    return margin_feet(separator, model.space, model.vectors[rows], sides, progress)


def support_only(fit: Fit) -> tuple[Classifier, str]:
    """The SVM trained again on its support vectors alone, and what to make of it."""
    model = _svm_of(fit)
    reduced = SupportOnly(model, fit.seed)
    held = ["the normalization"] if model.settings.normalize in ("minmax", "zscore") else []
    held += [] if model.settings.kernel == "linear" else ["gamma"]
    opening = (
        f"Trained again on only the {counted(len(model.support), 'support vector')} of "
        f"{counted(len(model.codes), 'row')}"
        + (f", with {' and '.join(held)} held fixed." if held else ".")
    )
    pairs = range(len(model.pairs))
    if any(model.at_bound(pair).all() for pair in pairs):
        whose = "" if len(pairs) == 1 else " of one pair of classes"
        outcome = (
            f"Every support vector{whose} has α = C, so none of them fixes the offset b, and the "
            "boundary may move."
        )
    else:
        outcome = "The boundary stays the same: the other rows had no effect on it."
    return reduced.with_threshold(model.threshold), f"{opening} {outcome}"


def weightiest_terms(fit: Fit, most: int = 10) -> tuple[tuple[TermWeight, ...], ...]:
    """Per class of `fit.classes`, the terms that pull hardest toward it; () unless a linear SVM.

    With more than two classes, a weight is the mean over the class's contests with the others.
    """
    model, settings = fit.model, fit.settings
    linear = isinstance(settings, Svm) and settings.kernel == "linear"
    if not linear or not isinstance(model, SvmModel) or len(model.classes) < 2:
        return ()
    pulls = np.zeros((len(model.classes), len(fit.problem.names)))
    for pair, (earlier, later) in enumerate(model.pairs):
        normal = separator_of(model, pair).normal / (len(model.classes) - 1)
        pulls[later] += normal
        pulls[earlier] -= normal
    return tuple(largest_weights(fit.problem.names, pull, most) for pull in pulls)
