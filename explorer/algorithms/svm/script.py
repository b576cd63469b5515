"""The SVM in a script."""

from explorer.core.progress import unwatched
from explorer.core.settings import Validation
from explorer.core.wording import exact
from explorer.learn.accuracies import CrossValidation
from explorer.learn.evaluation.folds import each_fold
from explorer.scene.stages.fit import Fit
from explorer.script.classifier import SCRIPTS, ClassifierScript
from explorer.script.source import ScriptSource

from .learner import Svm, SvmModel
from .solver import FEW_ROWS, MOST_ROWS, iteration_limit

_SVC_BY_ROWS = '''
class SvcByRows(SVC):
    """Stops where Boundary Explorer does, which depends on the number of training rows."""

    def fit(self, X, y):
        self.tol, self.max_iter = {limits}[len(y)]
        return super().fit(X, y)
'''
_FLAT_SVC = '''
class FlatSvc({base}):
    """Where a pair's decision value is only rounding noise, it counts as 0."""

    def decision_function(self, X):
        return super().decision_function(X) * self.real_ * (1 if len(self.classes_) == 2 else -1)

    def fit(self, X, y):
        self.decision_function_shape, self.real_ = "ovo", True
        self.real_ = abs(super().fit(X, y).decision_function(X)).max(axis=0) > {noise:.3g}
        return self

    def predict(self, X):
        first, second = np.triu_indices(len(self.classes_), 1)
        winners = np.where(self.decision_function(X).reshape(X.shape[0], -1) < 0, first, second)
        return self.classes_[[np.bincount(each).argmax() for each in winners]]
'''


class SvmScript(ClassifierScript):
    def steps(self) -> list[str]:
        return [_svc(self.source, self.fit, self.scene.validation, self.result)]

    @property
    def needs_two_classes(self) -> bool:
        return True

    def comments(self) -> list[str]:
        sampled = len(self.fit.problem.train) > MOST_ROWS
        return [
            f"# Boundary Explorer trains on {MOST_ROWS:,} rows at most; this uses all."
        ] * sampled

    @property
    def needs_grid(self) -> bool:
        scene = self.scene
        return (
            len(self.fit.classes) == 2 and scene.features.text is None and "margin" in scene.layers
        )

    def drawing(self, model: str) -> list[str]:
        lines = []
        if self.needs_grid:
            lines += [
                f"decision = {model}.decision_function(grid).reshape(xs.shape)",
                "ax.contour(xs, ys, decision, [-1, 0, 1], colors='k', "
                "linestyles=['--', '-', '--'])",
            ]
        if len(self.fit.classes) > 1 and "support-vectors" in self.scene.layers:
            support = f"points[{self.classifier}.support_]"
            lines.append(f"ax.scatter(*{support}.T, s=140, fc='none', ec='black')")
        return lines


SCRIPTS.register(Svm, SvmScript)


def _svc(source: ScriptSource, fit: Fit, validation: Validation, result: CrossValidation) -> str:
    assert isinstance(fit.model, SvmModel)
    settings = fit.model.settings
    if len(fit.classes) == 1:  # which SVC refuses
        return f"{source.use('sklearn.dummy.DummyClassifier')}()"
    arguments = [f"kernel={settings.kernel!r}", f"C={exact(settings.C)}".replace("inf", "np.inf")]
    if settings.class_weights == "balanced":
        arguments.append("class_weight='balanced'")
    if settings.kernel != "linear":
        gamma = settings.gamma
        arguments.append(f"gamma={repr(gamma) if isinstance(gamma, str) else exact(gamma)}")
    if settings.kernel == "poly":
        arguments += [f"degree={settings.degree}", f"coef0={exact(settings.coef0)}"]
    name = source.use("sklearn.svm.SVC")
    models = [fit.model]
    if result.accuracy is not None:
        folds = each_fold(fit.problem.examples, validation, unwatched)
        models += [SvmModel(fold.rows, settings) for fold, _ in folds]
    limits = {
        len(each.codes): (each.tolerance, iteration_limit(len(each.codes), each.stiffness))
        for each in models
        if each.pairs
    }
    if len({each.tolerance for each in models}) > 1 or not all(each.converged for each in models):
        name = source.define(_SVC_BY_ROWS.format(limits=limits))
    elif len(fit.model.codes) <= FEW_ROWS:
        arguments.append(f"tol={fit.model.tolerance}")
    if any(each.flat.any() for each in models):
        name = source.define(_FLAT_SVC.format(base=name, noise=fit.model.noise))
    return f"{name}({', '.join(arguments)})"
