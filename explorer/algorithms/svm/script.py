"""The SVM in a script."""

from typing import Any

from explorer.core.arrays import Floats, Matrix
from explorer.core.wording import exact
from explorer.learn.model import Model
from explorer.learn.solvers.one_against_one import FEW_ROWS, USUAL_LIMIT
from explorer.script.classifier import SCRIPTS, ClassifierScript

from .learner import Svm, SvmModel
from .machines import for_libsvm
from .regressor import SvmRegressor
from .settings import SvmSettings
from .training import fit_svc, fit_svr

_MOST_PLAIN_ROWS = 5000  # of a linear SVM; on more, `SVC` would keep the reader waiting


class SvmScript(ClassifierScript):
    """`SVC` where that ends with our answer in every fold, and otherwise our own solvers."""

    def steps(self) -> list[str]:
        model, source = self.fit.model, self.source
        if isinstance(model, SvmRegressor):
            return [self._regressor(model)]
        assert isinstance(model, SvmModel)
        if not model.pairs:  # which SVC refuses
            return [f"{source.use('sklearn.dummy.DummyClassifier')}()"]
        values = _arguments(model.settings)
        tol = 1e-8 if model.machines.normals is not None or len(model.codes) <= FEW_ROWS else 1e-3
        if all(_svc_agrees(each, queries, tol) for each, queries in self.every_fit()):
            values |= {"tol": tol} if tol < 1e-3 else {}
            words = ", ".join(f"{name}={_literal(value)}" for name, value in values.items())
            return [f"{source.use('sklearn.svm.SVC')}({words})"]
        from explorer.learn.solvers.exact_svc import ExactSvc

        return [source.estimator(ExactSvc(**values, seed=self.fit.seed))]

    def _regressor(self, model: SvmRegressor) -> str:
        from sklearn.svm import SVR

        from explorer.learn.solvers.exact_svr import ExactSvr

        values = _arguments(model.settings)
        values["epsilon"] = model.settings.epsilon
        tol = float(f"{1e-6 * model.labels.std() or 1e-6:.0e}")

        def plain(points: Matrix, labels: Floats) -> Any:
            svr = fit_svr(SVR(**values, tol=tol), USUAL_LIMIT // 4, for_libsvm(points), labels)
            if svr.fit_status_:
                raise ValueError("It would keep the reader waiting.")
            return svr

        if len(model.labels) > _MOST_PLAIN_ROWS or not self.matches(plain, 1e-4):
            return self.source.estimator(ExactSvr(**values, seed=self.fit.seed))
        words = ", ".join(f"{name}={_literal(value)}" for name, value in values.items())
        return f"{self.source.use('sklearn.svm.SVR')}({words}, tol={tol})"

    @property
    def needs_two_classes(self) -> bool:
        return True

    @property
    def needs_grid(self) -> bool:
        scene = self.scene
        return (
            len(self.fit.classes) == 2
            and scene.features.kind.fills_plane
            and "margin" in scene.layers
        )

    def drawing(self, model: str) -> list[str]:
        lines = []
        if self.needs_grid:
            lines += [
                f"decision = {model}.decision_function(grid).reshape(xs.shape)",
                "ax.contour(xs, ys, decision, [-1, 0, 1], colors='k', "
                "linestyles=['--', '-', '--'])",
            ]
        if isinstance(own := self.fit.model, SvmRegressor) and self.fit.problem.plots_target:
            reach = exact(own.settings.epsilon)
            lines.append(
                f"ax.fill_between(xs, curve - {reach}, curve + {reach}, color='C1', alpha=0.2)"
            )
        if len(self.fit.classes) != 1 and "support-vectors" in self.scene.layers:
            support = f"points[{self.classifier}.support_]"
            lines.append(f"ax.scatter(*{support}.T, s=140, fc='none', ec='black')")
        return lines


SCRIPTS.register(Svm, SvmScript)


def _literal(value: str | float) -> str:
    return repr(value) if isinstance(value, str) else exact(value).replace("inf", "np.inf")


def _arguments(settings: SvmSettings) -> dict[str, Any]:
    arguments: dict[str, Any] = {"kernel": settings.kernel, "C": settings.C}
    if settings.class_weights == "balanced":
        arguments["class_weight"] = "balanced"
    if settings.kernel != "linear":
        arguments["gamma"] = settings.gamma
    if settings.kernel == "poly":
        arguments |= {"degree": settings.degree, "coef0": settings.coef0}
    return arguments


def _svc_agrees(model: Model, queries: Matrix, tol: float) -> bool:
    """Whether `SVC` at that tolerance ends soon, and gives each query the model's class."""
    from sklearn.svm import SVC

    assert isinstance(model, SvmModel)
    if not model.pairs:
        return True
    if model.machines.normals is None:
        own = model.machines.svc
        return own is not None and own.tol == tol and not own.fit_status_ and not model.sample_size
    if len(model.codes) > _MOST_PLAIN_ROWS:
        return False
    svc = SVC(**_arguments(model.settings), tol=tol, decision_function_shape="ovo")
    try:
        svc = fit_svc(svc, USUAL_LIMIT, model.space.transform(model.vectors), model.codes)
    except ValueError:  # its single precision has overflowed
        return False
    theirs, ours = svc.decision_function(model.space.transform(queries)), model.pair_values(queries)
    errors = abs((theirs[:, None] if theirs.ndim == 1 else -theirs) - ours)
    room = abs(ours - (model.threshold or 0))
    return not svc.fit_status_ and errors.max() < 1e-3 and bool((room > 2 * errors + 1e-9).all())
