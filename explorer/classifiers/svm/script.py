"""The SVM in a script."""

from explorer.core.settings import Validation
from explorer.core.wording import exact
from explorer.learn.accuracies import CrossValidation
from explorer.learn.folds import splits
from explorer.scene.fit import Fit
from explorer.script.classifier import SCRIPTS, ClassifierScript
from explorer.script.source import ScriptSource

from .learner import Svm, SvmModel
from .predictor import MOST_ROWS, iteration_limit

_BOUNDED_SVC = '''
class BoundedSvc(SVC):
    """Gives up where Boundary Explorer does; on these rows it would run for very long."""

    def fit(self, X, y):
        self.max_iter = {limits}[len(y)]  # by the number of training rows
        return super().fit(X, y)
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
            lines.append("ax.scatter(*points[model[-1].support_].T, s=140, fc='none', ec='black')")
        return lines


SCRIPTS.register(Svm, SvmScript)


def _svc(source: ScriptSource, fit: Fit, validation: Validation, result: CrossValidation) -> str:
    assert isinstance(fit.model, SvmModel)
    settings = fit.model.settings
    if len(fit.classes) == 1:  # which SVC refuses
        return f"{source.use('sklearn.dummy.DummyClassifier')}()"
    arguments = [f"kernel={settings.kernel!r}", f"C={exact(settings.C)}"]
    if settings.kernel != "linear":
        gamma = settings.gamma
        arguments.append(f"gamma={repr(gamma) if isinstance(gamma, str) else exact(gamma)}")
    if settings.kernel == "poly":
        arguments += [f"degree={settings.degree}", f"coef0={exact(settings.coef0)}"]
    name = source.use("sklearn.svm.SVC")
    if result.stopped_early or not fit.model.converged:
        labels = fit.problem.examples.labels
        sizes = {len(labels)}
        if result.accuracy is not None:
            sizes |= {len(train) for train, _ in splits(labels, validation)}
        limits = {size: iteration_limit(size, fit.model.stiffness) for size in sorted(sizes)}
        name = source.define(_BOUNDED_SVC.format(limits=limits))
    return f"{name}({', '.join(arguments)})"
