"""The scores and curves of `evaluate`, and their JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from explorer.cli.model_flags import needed_for
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.core.settings import Validation
from explorer.explain.explanation import EXPLANATIONS
from explorer.learn.evaluation.confusion import Confusion
from explorer.learn.evaluation.curves import Curve, sweep
from explorer.learn.evaluation.nested import NestedScore, nested_sweep
from explorer.learn.ranges import parse_list
from explorer.scene.edits.remedies import with_flag
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.scores import ScoredRows, Scores, cross_validated, training_scores
from explorer.truth.bias_variance import BiasVariance


@dataclass(frozen=True, eq=False)
class Result:
    key: str  # the algorithm; the second of two alike is numbered
    scores: Scores
    curve: Curve | None
    nested: NestedScore | None = None  # of choosing the curve's best value
    resampled: BiasVariance | None = None

    @property
    def title(self) -> str:
        return self.scores.fit.settings.summary()

    @property
    def verdict(self) -> str:
        """The curve's best value, and the error to expect of it."""
        if self.curve is None:
            return ""
        return self.curve.verdict(self.nested.sentence(self.curve.parameter) if self.nested else "")


def evaluation(
    fits: Sequence[Fit],
    scene: Scene,
    parameter: str | None,
    typed_values: str | None,
    notes: list[str],
    progress: Progress,
) -> list[Result]:
    validation = scene.validation
    if typed_values is not None and parameter is None:
        raise InputError("--values needs --sweep, to say what they are values of.")
    swept = [parameter in fit.settings.sweeps() for fit in fits]
    if parameter is not None and not any(swept):
        needed = needed_for(lambda each: each.label == parameter)
        raise InputError(f"--sweep {parameter} needs {needed}.")
    results: list[Result] = []
    for index, fit in enumerate(fits):
        part, steps = portion(progress, index, len(fits)), 2 + 2 * swept[index]
        scores = training_scores(fit, portion(part, 0, steps))
        scores = cross_validated(scores, validation, portion(part, 1, steps))
        notes += filter(None, [with_flag(scores.hint, scores.remedy), *scores.notes])
        curve = nested = None
        if parameter is not None and swept[index]:
            examples = fit.problem.examples
            values = scene.sweep_values.get(parameter)
            if typed_values is not None:
                try:
                    values = parse_list(typed_values, fit.settings.swept(parameter).values)
                except InputError as error:
                    raise InputError(f"--values: {str(error).rstrip('.')}.") from None
            curve = sweep(
                examples,
                fit.settings,
                parameter,
                validation,
                portion(part, 2, steps),
                values,
                fit.problem.test_examples,
            )
            if not curve.values:
                raise InputError(with_flag(f"--sweep {parameter}: {curve.hint}", curve.remedy))
            nested = nested_sweep(
                examples, fit.settings, parameter, curve.values, validation, portion(part, 3, steps)
            )
            notes += filter(None, [with_flag(curve.hint, curve.remedy)])
        elif parameter is not None:
            notes.append(f"--sweep {parameter} does not apply to {fit.settings.name}.")
        key = fit.settings.name
        repeated = any(result.key == key for result in results)
        results.append(Result(f"{key} 2" if repeated else key, scores, curve, nested))
    return results


def evaluation_json(results: Sequence[Result], validation: Validation) -> dict[str, Any]:
    first = results[0].scores
    problem = first.fit.problem
    return {
        "features": problem.features.inputs,
        "classes": first.class_names,
        "rows_used": len(problem.train) + len(problem.test),
        "train_rows": len(problem.train),
        "test_rows": len(problem.test),
        **asdict(validation),
        "baseline": first.baseline,
        "test_baseline": first.test_baseline,
        **({} if first.truth is None else {"bayes_error": first.truth.bayes_error}),
        "results": {result.key: _result_json(result) for result in results},
    }


def _result_json(result: Result) -> dict[str, Any]:
    scores, curve = result.scores, result.curve

    def counts(kind: ScoredRows) -> object:
        return scores.confusion(kind).counts.tolist() if kind in scores.available else None

    validated = scores.cv_score is not None
    entries = {
        "settings": scores.fit.settings.json_values(),
        "trained_rows": scores.fit.trained_count,
        "scored_rows": len(scores.fit.scored),
        "train_accuracy": scores.train_score,
        "cv_accuracy": scores.cv_score,
        "cv_spread": scores.cv_spread,
        "beats_baseline": scores.beats_baseline,
        "test_accuracy": scores.test_score,
        "confusion": counts("cross-validated"),
        "train_confusion": counts("training"),
        "test_confusion": counts("test"),
        "report": _report_json(scores.confusion("cross-validated")) if validated else None,
        "auc": scores.auc,
        "auc_folds": None if scores.cv_roc is None else scores.cv_roc.folds,
        "ties_met": scores.ties_met,
        "hint": scores.hint or None,
    }
    entries |= EXPLANATIONS[scores.fit.settings].model_entries(scores.fit)
    if scores.truth is not None:
        entries["true_error"] = scores.truth.error
    if (parts := result.resampled) is not None:
        entries |= {
            "mean_true_error": parts.mean_error,
            "bias": parts.bias,
            "variance": parts.variance,
        }
    if curve is None:
        return entries
    points = [
        {
            "value": value,
            "train_accuracy": float(curve.train[place]),
            "cv_accuracy": None if curve.validation is None else float(curve.validation[place]),
            "cv_spread": None if curve.spread is None else float(curve.spread[place]),
            "test_accuracy": None if curve.test is None else float(curve.test[place]),
            **(
                {} if curve.true is None else {"true_error": round(1 - float(curve.true[place]), 9)}
            ),
        }
        for place, value in enumerate(curve.values)
    ]
    tied = curve.best_values(curve.test if curve.validation is None else curve.validation)
    return entries | {
        "sweep": points,
        "best": curve.best,
        "tied_for_best": tied,
        "nested_accuracy": None if result.nested is None else result.nested.score,
    }


def _report_json(confusion: Confusion) -> dict[str, Any]:
    return {
        name: {
            "precision": float(confusion.precision[place]),
            "recall": float(confusion.recall[place]),
            "f1": float(confusion.f1[place]),
            "rows": int(confusion.support[place]),
        }
        for place, name in enumerate(confusion.class_names)
    }
