"""An algorithm's own lines of the generated script."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from explorer.core.arrays import Floats, Matrix
from explorer.core.errors import InputError
from explorer.core.progress import unwatched
from explorer.learn.estimator import EstimatorModel
from explorer.learn.evaluation.folds import each_fold
from explorer.learn.model import Model
from explorer.learn.registry import PerLearner, is_registered
from explorer.learn.regressor import Regressor
from explorer.learn.scoring import CrossValidation
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.script.source import ScriptSource


@dataclass(frozen=True, eq=False)
class ClassifierScript:
    """The default writes out the model's `estimator`. An algorithm may register a subclass."""

    source: ScriptSource
    scene: Scene
    fit: Fit
    result: CrossValidation  # ours, which the script must equal

    def steps(self) -> list[str]:
        """The pipeline's steps after normalization, the classifier last."""
        estimator = getattr(self.fit.model, "estimator", None)
        if estimator is None or not is_registered(self.fit.settings):
            raise InputError(f"A script cannot be written for {self.fit.settings.summary()}.")
        if len(self.fit.classes) == 1 and self.needs_two_classes:
            return [f"{self.source.use('sklearn.dummy.DummyClassifier')}()"]
        return [self.source.estimator(estimator)]

    def every_fit(self) -> Iterator[tuple[Model, Matrix]]:
        """Each model that the script must match, with the rows that it is scored on."""
        model, problem = self.fit.model, self.fit.problem
        assert model is not None
        yield model, problem.vectors[[*problem.train, *problem.test]]
        if self.result.score is not None:
            for fold, _ in each_fold(problem.examples, self.scene.validation, unwatched):
                yield self.fit.settings.fit(fold.rows), fold.test_vectors

    def matches(self, fit: Callable[[Matrix, Floats], Any], tolerance: float) -> bool:
        """Whether scikit-learn predicts the quantity as we do in `every_fit`.

        Args:
            fit: Gives the fitted estimator for rows in model space, or raises a ValueError.
            tolerance: The largest difference, as a share of the values' standard deviation.
        """
        for model, queries in self.every_fit():
            assert isinstance(model, Regressor)
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("error")  # the script's reader should meet none either
                    theirs = fit(model.space.transform(model.vectors), model.labels)
            except (ValueError, Warning):
                return False
            gaps = theirs.predict(model.space.transform(queries)) - model.predict(queries)
            if not abs(gaps).max() <= tolerance * model.labels.std():
                return False
        return True

    @property
    def threshold(self) -> float | None:
        return None if self.fit.classifier is None else self.fit.classifier.threshold

    @property
    def classifier(self) -> str:
        """The expression for the fitted estimator that is the last of `steps`."""
        return "model[-1]" if self.threshold is None else "model[-1].estimator_"

    def steps_with_threshold(self) -> list[str]:
        *steps, last = self.steps()
        if self.threshold is not None:
            fixed = self.source.use("sklearn.model_selection.FixedThresholdClassifier")
            last = f"{fixed}({last}, threshold={float(self.threshold)!r})"
        return [*steps, last]

    @property
    def needs_two_classes(self) -> bool:
        """Whether scikit-learn refuses to fit it to one class."""
        return isinstance(self.fit.model, EstimatorModel)

    def comments(self) -> list[str]:
        """Lines above the pipeline."""
        return []

    @property
    def needs_grid(self) -> bool:
        """Whether `drawing` reads `grid`, `xs` and `ys`."""
        return False

    def drawing(self, model: str) -> list[str]:
        """Lines that draw on `ax`. `model` is the expression for the part that takes `grid`."""
        return []


SCRIPTS = PerLearner[type[ClassifierScript]](ClassifierScript)
