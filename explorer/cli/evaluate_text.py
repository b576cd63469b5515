"""The results of `evaluate` as text."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import get_args

import numpy as np

from explorer.cli.evaluate import Result
from explorer.cli.terminal import printable
from explorer.core.settings import Validation
from explorer.core.targets import Quantity, Target
from explorer.core.wording import as_printed, counted, figure, percent
from explorer.learn.evaluation.curves import Curve
from explorer.scene.stages.scores import ScoredRows, Scores, r_squared_text


def _width(text: str) -> int:
    """In terminal cells."""
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text
    )


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column is aligned left and the others right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for first, *others in cells:
        padded = [
            " " * (w - _width(cell)) + cell for cell, w in zip(others, widths[1:], strict=True)
        ]
        lines.append("  ".join([first + " " * (widths[0] - _width(first)), *padded]).rstrip())
    return lines


def _score(target: Target, value: float | None) -> str:
    return "-" if value is None else target.score_text(value)


def evaluation_text(results: Sequence[Result], validation: Validation, confusion: bool) -> str:
    blocks = [_heading(results[0].scores, validation), *_score_tables(results)]
    if (truth := results[0].scores.truth) is not None:
        blocks.append(_true_errors(results, truth.bayes_error))
    for result in results:
        if result.curve is not None:
            blocks.append([*_sweep(result.title, result.curve), result.verdict])
        if confusion:
            # The training rows flatter the model, so they are shown only for want of others.
            available = result.scores.available
            blocks += [_confusion(result, kind) for kind in available[1:] or available]
    return "\n\n".join("\n".join(block) for block in blocks)


def _heading(scores: Scores, validation: Validation) -> list[str]:
    problem = scores.fit.problem
    rows = counted(len(problem.train), "row")
    if len(problem.test):
        rows = f"{counted(len(problem.train), 'training row')}, {len(problem.test):,} held out"
    features = problem.features_text()
    folds = "leave-one-out" if validation.folds == "loo" else f"{validation.folds} folds"
    limit = validation.max_train_size
    sample = "" if limit is None else f", training on {counted(limit, 'row')} at most"
    classes = counted(len(scores.class_names), "class", "classes")
    target = classes if scores.class_names else f"predicting {problem.data.label}"
    lines = [
        f"{problem.data.name}: {rows}, {target}",
        f"Features: {features}",
        f"Cross-validation: {folds}, seed {validation.seed}{sample}",
    ]
    return [printable(line) for line in lines]


def _score_tables(results: Sequence[Result]) -> list[list[str]]:
    first, kinds = results[0].scores, get_args(ScoredRows)
    baselines = (first.baseline, None, first.test_baseline)

    def table(
        title: str,
        cell: Callable[[Scores, ScoredRows], str],
        baseline: Callable[[float], str] | None,
    ) -> list[str]:
        rows = [[title, *kinds]]
        for result in results:
            scores = result.scores
            rows.append(
                [result.title, *(cell(scores, k) if k in scores.by_rows else "-" for k in kinds)]
            )
        if baseline is not None:
            cells = ["" if score is None else baseline(score) for score in baselines]
            rows.append([f"Baseline: always {first.baseline_answer}", *cells])
        return _table(rows if first.test_score is not None else [row[:-1] for row in rows])

    if not isinstance(first.target, Quantity):
        return [table("Accuracy", lambda scores, kind: percent(scores.by_rows[kind]), percent)]

    def root(error: float) -> str:
        return figure(error**0.5)

    return [
        table(
            "Mean squared error (MSE)", lambda scores, kind: figure(scores.by_rows[kind]), figure
        ),
        table("Root of the MSE", lambda scores, kind: root(scores.by_rows[kind]), root),
        table("R²", lambda scores, kind: r_squared_text(scores.r_squared(kind)) or "-", None),
    ]


def _true_errors(results: Sequence[Result], bayes_error: float) -> list[str]:
    resampled, target = results[0].resampled is not None, results[0].scores.target
    title, bias, least = "Error", "+ bias", "Bayes error"
    if isinstance(target, Quantity):
        title, bias, least = "MSE", "+ bias²", "The noise's variance"
    rows = [
        [f"{title} on new points", "true", *["noise", bias, "+ variance", "= mean"] * resampled]
    ]
    for result in results:
        truth, parts = result.scores.truth, result.resampled
        rows.append(
            [
                result.title,
                _score(target, truth.error if truth else None),
                *(parts.texts() if parts else ()),
            ]
        )
    rows.append(
        [f"{least}, the least possible", target.score_text(bayes_error), *[""] * 4 * resampled]
    )
    return _table(rows)


def _sweep(title: str, curve: Curve) -> list[str]:
    rows = [
        [
            curve.parameter,
            "training",
            "cross-validated",
            "spread",
            *["test"] * (curve.test is not None),
            *["true"] * (curve.true is not None),
            "",
        ]
    ]
    target, true = curve.target, curve.true
    if true is not None and not isinstance(
        target, Quantity
    ):  # so that it and the error sum to 100%
        true = np.array([1 - as_printed(round(1 - score, 9)) for score in true])
    columns = [curve.train, curve.validation, curve.spread]
    columns += [scores for scores in (curve.test, true) if scores is not None]
    for place, value in enumerate(curve.values):
        cells = [_score(target, None if each is None else each[place]) for each in columns]
        rows.append([figure(value), *cells, "best" if place == curve.best_index else ""])
    return [f"{title}: {target.score_name} as {curve.parameter} varies", *_table(rows)]


def _confusion(result: Result, kind: ScoredRows) -> list[str]:
    confusion = result.scores.confusion(kind)
    names = confusion.class_names
    matrix = [["true \\ predicted", *names]]
    report = [["class", "precision", "recall", "F1", "rows"]]
    for place, name in enumerate(names):
        matrix.append([name, *map(str, confusion.counts[place])])
        shares = (confusion.precision[place], confusion.recall[place], confusion.f1[place])
        report.append([name, *(f"{share:.3f}" for share in shares), str(confusion.support[place])])
    heading = f"{result.title}: confusion matrix of the {kind} rows"
    roc, area = result.scores.cv_roc, []
    if roc is not None and kind == "cross-validated":
        area = [printable(f"Area under the ROC curve, for {names[1]}: {roc.curve.auc:.3f}")]
        area += filter(None, [roc.note])
    return [heading, *_table(matrix), "", *_table(report), *area]
