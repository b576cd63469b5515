"""Naive Bayes in a script."""

from explorer.script.classifier import SCRIPTS, ClassifierScript

from .learner import NaiveBayes

_BALANCED = '''
class Balanced({base}):
    """Each class weighs the same in all."""

    def fit(self, X, y):
        return super().fit(X, y, sample_weight=compute_sample_weight("balanced", y))
'''


class BayesScript(ClassifierScript):
    def steps(self) -> list[str]:
        (call,) = super().steps()
        if self.fit.settings.class_weights == "none":
            return [call]
        self.source.use("sklearn.utils.class_weight.compute_sample_weight")
        return [f"{self.source.define(_BALANCED.format(base=call.partition('(')[0]))}()"]


SCRIPTS.register(NaiveBayes, BayesScript)
