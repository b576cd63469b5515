"""The scores and curves of `evaluate`, and their JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, get_args

from explorer.cli.model_flags import needed_for
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.core.settings import Validation
from explorer.core.targets import Quantity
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
    problem, suffix, least = first.fit.problem, "", "bayes_error"
    if isinstance(first.target, Quantity):
        suffix, least = "_mse", "noise_variance"
    return {
        "task": first.target.task,
        "label": problem.data.label,
        "features": problem.features.inputs,
        "classes": first.class_names,
        "rows_used": len(problem.train) + len(problem.test),
        "train_rows": len(problem.train),
        "test_rows": len(problem.test),
        **asdict(validation),
        f"baseline{suffix}": first.baseline,
        f"test_baseline{suffix}": first.test_baseline,
        **({} if first.truth is None else {least: first.truth.bayes_error}),
        "results": {result.key: _result_json(result) for result in results},
    }


def _class_entries(scores: Scores) -> dict[str, Any]:
    def counts(kind: ScoredRows) -> object:
        return scores.confusion(kind).counts.tolist() if kind in scores.available else None

    validated = scores.cv_score is not None
    return {
        "confusion": counts("cross-validated"),
        "train_confusion": counts("training"),
        "test_confusion": counts("test"),
        "report": _report_json(scores.confusion("cross-validated")) if validated else None,
        "auc": scores.auc,
        "auc_folds": None if scores.cv_roc is None else scores.cv_roc.folds,
    }


def _quantity_entries(scores: Scores) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for prefix, kind in zip(("train", "cv", "test"), get_args(ScoredRows), strict=True):
        error = scores.by_rows.get(kind)
        entries[f"{prefix}_rmse"] = None if error is None else error**0.5
        entries[f"{prefix}_r2"] = scores.r_squared(kind)
    return entries


def _result_json(result: Result) -> dict[str, Any]:
    scores, curve, settings, target = (
        result.scores,
        result.curve,
        result.scores.fit.settings,
        result.scores.target,
    )
    key, regresses = target.score_key, isinstance(target, Quantity)
    true_key, values = "true_mse" if regresses else "true_error", settings.json_values()
    entries = {
        "settings": {p.name: values[p.name] for p in settings.parameters() if p.suits(target)},
        "trained_rows": scores.fit.trained_count,
        "scored_rows": len(scores.fit.scored),
        f"train_{key}": scores.train_score,
        f"cv_{key}": scores.cv_score,
        "cv_spread": scores.cv_spread,
        "beats_baseline": scores.beats_baseline,
        f"test_{key}": scores.test_score,
        **(_quantity_entries if regresses else _class_entries)(scores),
        "ties_met": scores.ties_met,
        "hint": scores.hint or None,
    }
    entries |= EXPLANATIONS[scores.fit.settings].model_entries(scores.fit)
    if scores.truth is not None:
        entries[true_key] = scores.truth.error
    if (parts := result.resampled) is not None:
        entries |= {
            f"mean_{true_key}": parts.mean_error,
            "bias": parts.bias,
            "variance": parts.variance,
        }
    if curve is None:
        return entries
    points = [
        {
            "value": value,
            f"train_{key}": float(curve.train[place]),
            f"cv_{key}": None if curve.validation is None else float(curve.validation[place]),
            "cv_spread": None if curve.spread is None else float(curve.spread[place]),
            f"test_{key}": None if curve.test is None else float(curve.test[place]),
            **(
                {}
                if curve.true is None
                else {true_key: round(target.error(float(curve.true[place])), 9)}
            ),
        }
        for place, value in enumerate(curve.values)
    ]
    tied = curve.best_values(curve.test if curve.validation is None else curve.validation)
    return entries | {
        "sweep": points,
        "best": curve.best,
        "tied_for_best": tied,
        f"nested_{key}": None if result.nested is None else result.nested.score,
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
