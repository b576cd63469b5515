"""Gradient descent in a script, as a loop: scikit-learn has only the stochastic kind."""

from explorer.core.errors import InputError
from explorer.script.classifier import SCRIPTS, ClassifierScript
from explorer.script.stepwise import define_lines

from .learner import Descent, DescentModel

_LOOP = '''
class GradientDescent(Lines):
    """Full-batch gradient descent on mean(loss) + |w|^2 / (2 C n)."""

    def __init__(self, loss="hinge", rate=0.1, steps=100, C=1.0, class_weight=None):
        self.loss, self.rate, self.steps, self.C = loss, rate, steps, C
        self.class_weight = class_weight

    def learn(self, X, y, weights):
        w, b, n = np.zeros(X.shape[1]), 0.0, len(y)
        for _ in range(self.steps):
            margins = y * (X @ w + b)
            pulls = y * weights / n * (margins < 1 if self.loss == "hinge" else expit(-margins))
            w = w - self.rate * (w / (self.C * n) - X.T @ pulls)
            b = b + self.rate * pulls.sum()
        return w, b
'''


class DescentScript(ClassifierScript):
    def steps(self) -> list[str]:
        settings, model, source = self.fit.settings, self.fit.model, self.source
        assert isinstance(settings, Descent) and isinstance(model, DescentModel)
        if not model.runs:
            return [f"{source.use('sklearn.dummy.DummyClassifier')}()"]
        if any(run.cut_short for run in model.runs):
            raise InputError("This gradient descent diverges, so a script of it would overflow.")
        source.use("scipy.special.expit")
        values = f"{settings.loss!r}, rate={settings.rate}, steps={model.step}, C={settings.C}"
        balanced = ', class_weight="balanced"' * (settings.class_weights == "balanced")
        return [f"{define_lines(source, _LOOP)}({values}{balanced})"]

    @property
    def needs_two_classes(self) -> bool:
        return True


SCRIPTS.register(Descent, DescentScript)
