"""A classifier that is learnt in steps, in a script."""

from explorer.script.source import ScriptSource

_LINES = '''
class Lines(ClassifierMixin, BaseEstimator):
    """A line for the later of two classes, or for each against the rest. `learn` finds one."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        own = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        weights = compute_sample_weight(getattr(self, "class_weight", None), y)
        lines = [self.learn(X, np.where(y == c, 1.0, -1.0), weights) for c in own]
        self.coef_, self.intercept_ = map(np.array, zip(*lines))
        return self

    def decision_function(self, X):
        scores = X @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X):
        scores = self.decision_function(X)
        return self.classes_[1 * (scores > 0) if scores.ndim == 1 else scores.argmax(axis=1)]
'''


def define_lines(source: ScriptSource, subclass: str) -> str:
    """Define the class `Lines` and the source of a subclass of it, and give the latter's name."""
    source.use("sklearn.base.BaseEstimator")
    source.use("sklearn.base.ClassifierMixin")
    source.use("sklearn.utils.class_weight.compute_sample_weight")
    source.define(_LINES)
    return source.define(subclass)
