"""The perceptron in a script: scikit-learn's where it has the same rule, and else the loop."""

from explorer.script.classifier import SCRIPTS, ClassifierScript
from explorer.script.stepwise import define_lines

from .learner import Perceptron

_LOOP = '''
class PerceptronLoop(Lines):
    """The perceptron's rule, which can be stopped after any update."""

    def __init__(self, epochs=100, stop_after=None):
        self.epochs, self.stop_after = epochs, stop_after

    def learn(self, X, y, weights):
        w, b, updates = np.zeros(X.shape[1]), 0.0, 0
        for _ in range(self.epochs):
            before = updates
            for row, side in zip(X, y):
                if updates == self.stop_after:
                    return w, b
                at, x = {entries}
                if side * (np.cumsum([0, *(w[at] * x)])[-1] + b) <= 0:  # added up in order
                    w[at] += side * x
                    b, updates = b + side, updates + 1
            if updates == before:
                break
        return w, b
'''


class PerceptronScript(ClassifierScript):
    def steps(self) -> list[str]:
        settings, source, sparse = self.fit.settings, self.source, self.fit.problem.kind.sparse
        assert isinstance(settings, Perceptron)
        if len(self.fit.classes) == 1:
            return [f"{source.use('sklearn.dummy.DummyClassifier')}()"]
        if settings.stop_after is None and not sparse:  # on sparse rows, it slows b down
            name = source.use("sklearn.linear_model.Perceptron")
            return [f"{name}(max_iter={settings.epochs}, tol=None, shuffle=False)"]
        entries = "row.indices, row.data" if sparse else "slice(None), row"
        name = define_lines(source, _LOOP.format(entries=entries))
        return [f"{name}(epochs={settings.epochs}, stop_after={settings.stop_after})"]

    @property
    def needs_two_classes(self) -> bool:
        return True


SCRIPTS.register(Perceptron, PerceptronScript)
