"""The arithmetic behind an SVM's prediction of a quantity."""

from explorer.core.arrays import Matrix
from explorer.core.rounding import Rounded
from explorer.core.wording import counted, figure, listed
from explorer.explain.formulas import equation_working, flat, linear_equation
from explorer.scene.stages.fit import Fit

from .regressor import SvmRegressor


def support_numbers(fit: Fit, model: SvmRegressor) -> list[int]:
    """The support vectors' row numbers."""
    return list(fit.problem.data.row_numbers[fit.problem.train[model.support]].tolist())


def tube_working(fit: Fit, model: SvmRegressor, vector: Matrix, value: float) -> tuple[str, ...]:
    """The equation if the model is flat, and otherwise the sum over the support vectors."""
    title = fit.problem.data.label or ""
    if (plane := model.plane()) is not None:
        return equation_working(title, *plane, flat(vector), fit.problem.names, value)
    if not len(model.support):
        return (f"{title} = {Rounded(value)} everywhere",)
    names = [f"K(row {number})" for number in support_numbers(fit, model)]
    sums = equation_working(
        title, model.weights, model.tube.intercept, model.kernel_values(vector), names, value
    )
    return ("K is the kernel between the probe and a support vector.", *sums)


def tube_lines(fit: Fit, model: SvmRegressor) -> list[str]:
    """What the tube is, and which rows hold it in place."""
    lines, epsilon = [], figure(model.settings.epsilon)
    if (plane := model.plane()) is not None:
        w, b = [Rounded(each) for each in plane[0]], Rounded(plane[1])
        lines.append(f"{fit.problem.data.label} = {linear_equation(w, b, fit.problem.names)}")
    lines.append(
        f"The tube reaches ε = {epsilon} above and below the prediction. It depends on "
        f"{counted(len(model.support), 'support vector')}: the rows on its edges or outside it."
    )
    if len(model.support):
        lines.append(f"Support vectors: rows {listed(support_numbers(fit, model), 20)}")
    return lines
