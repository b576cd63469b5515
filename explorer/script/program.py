"""A scene as a self-contained scikit-learn and matplotlib script."""

from collections.abc import Sequence

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.scene.features import input_names
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.scene.stages.framing import EMPTY_VIEW, fitted_view
from explorer.scene.stages.problem import Problem
from explorer.script.classifier import SCRIPTS
from explorer.script.model import fold_lines, model_lines, score_lines
from explorer.script.picture import (
    canvas_lines,
    drawing_lines,
    points_definition,
    position_lines,
    row_groups,
)
from explorer.script.source import ScriptSource, array, text_list

_DOCSTRING = '"""A Boundary Explorer scene, redrawn and scored with scikit-learn and matplotlib."""'


def python_script(scene: Scene, fits: Sequence[Fit] = (), progress: Progress = unwatched) -> str:
    """The script draws each model and prints its scores, ending with the cross-validated one.

    Writing it takes a cross-validation, to learn whether plain scikit-learn would score the same.
    `fits` are earlier ones to reuse.
    """
    fits = fit_scene(scene, tuple(fits))
    for fit in fits:
        if fit.model is None:
            raise InputError(fit.hint)
    problem, validation = fits[0].problem, scene.validation
    source = ScriptSource()
    view = scene.view or fitted_view(scene, fits) or EMPTY_VIEW
    results = [
        cross_validate(problem.examples, fit.settings, validation, portion(progress, n, len(fits)))
        for n, fit in enumerate(fits)
    ]
    scripts = [
        SCRIPTS[fit.settings](source, scene, fit, result)
        for fit, result in zip(fits, results, strict=True)
    ]
    paragraphs = [[*position_lines(source, problem), *canvas_lines(scene, scripts, view)]]
    if any(result.score is not None for result in results):
        paragraphs.append(fold_lines(source, validation, problem.target))
    for side, own in enumerate(scripts):
        heading = [f"print({own.fit.settings.summary()!r})"] if len(fits) > 1 else []
        paragraphs += [
            model_lines(own),
            drawing_lines(own, side),
            heading + score_lines(own),
        ]
    paragraphs.append(["plt.show()"])
    head = _joined([[_DOCSTRING], source.imports(), _data_lines(problem)])
    definitions = [*source.definitions(), points_definition(scene, problem)]
    return "\n\n\n".join([head, *definitions, _joined(paragraphs)]) + "\n"


def _joined(paragraphs: Sequence[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _data_lines(problem: Problem) -> list[str]:
    lines = [text_list("classes", problem.class_names)] if problem.classes else []
    if not problem.kind.own_columns:
        lines.append(text_list("features", input_names(problem.data, problem.features)))
    if shape := problem.features.image_shape:
        lines.append(f"# Each row is an image: plt.imshow(X[0].reshape{shape}) shows the first.")
    held = "place in `classes`" if problem.classes else "value"
    lines.append(f"# X holds the training rows, and y each one's {held}.")
    for suffix, rows in row_groups(problem).items():
        lines.append(array(f"X{suffix}", problem.inputs[rows]))
        if suffix != "_unlabelled":
            lines.append(array(f"y{suffix}", problem.labels[rows]))
    if problem.features.chooses_pair:
        columns = problem.data.select(problem.features.chosen_from)
        lines.append("# X_all has the columns among which the two of X were chosen.")
        if any(column.categories for column in columns):
            lines.append("# Categories are numbered from 0. This is how many each column has.")
        lines.append(f"category_counts = {[len(column.categories) for column in columns]}")
        lines.append(text_list("all_features", problem.features.chosen_from))
        for suffix, rows in (("", problem.train), ("_test", problem.test)):
            if len(rows):
                table = np.column_stack([column.coordinates[rows] for column in columns])
                lines.append(array(f"X_all{suffix}", table))
    return lines
