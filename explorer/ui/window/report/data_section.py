"""The report's account of the table, of its target and of what was done to it."""

from collections.abc import Iterator

import numpy as np

from explorer.core.dataset import Column
from explorer.core.errors import Notice
from explorer.core.settings import NORMALIZATION_NAMES
from explorer.core.wording import counted, exact, figure, listed, percent
from explorer.scene.features import categories_of
from explorer.scene.results import features_text, folds_text
from explorer.scene.scene import Scene
from explorer.scene.stages.advice import chosen_pair
from explorer.scene.stages.problem import Problem
from explorer.tables.text_table import TextTable
from explorer.ui.window.report.markup import bullets, table, tag

_MOST_FEATURES = 25  # that are described one by one
_MOST_ROWS, _MOST_COLUMNS = 40, 10  # of a table that is printed whole


def data_section(scene: Scene, problem: Problem) -> Iterator[str]:
    data, features = scene.data, scene.features
    labels = problem.labels[np.union1d(problem.train, problem.test)]
    spread = f"; {problem.target.spread_text(labels)}" if len(labels) else ""
    unused = [column.name for column in data.columns if column.name not in features.inputs]
    yield tag("h2", "The data")
    yield tag(
        "p",
        f"Table: {data.name}, with {counted(len(data), 'row')}.",
        f"Target (what is predicted): {data.label or problem.target.noun}{spread}.",
        f"Features: {features_text(features)}.",
        f"Not used: {listed(unused, 12)}." if unused else "",
    )
    if not features.kind.own_columns and 0 < len(features.inputs) <= _MOST_FEATURES:
        lines = [_feature_line(column) for column in data.select(features.inputs)]
        yield table(["feature", "values", "missing", "given to the model as"], lines)
    yield tag("h3", "What was done to it") + bullets(_preparation(scene, problem))


def _feature_line(column: Column) -> list[str]:
    missing = column.missing()
    if column.kind == "number":
        present = column.values[~missing]
        values = f"{figure(present.min())} to {figure(present.max())}" if len(present) else ""
        given_as = "a number"
    else:
        categories = categories_of(column)
        values, given_as = listed(categories, 5), f"{counted(len(categories), 'column')} of 0 or 1"
    return [column.name, values, f"{missing.sum():,}", given_as]


def preparation_notices(problem: Problem) -> tuple[Notice, ...]:
    """Those that are about the table, whatever the model."""
    return (*problem.data.notices, *chosen_pair(problem), *problem.notices)


def _preparation(scene: Scene, problem: Problem) -> Iterator[str]:
    validation = scene.validation
    if recipe := scene.recipe:
        flipped = f", {percent(recipe.label_noise)} wrong labels" if recipe.label_noise else ""
        noise = "" if recipe.gaussians else f", noise {exact(recipe.noise)}"
        yield f"The points were generated: {recipe.shape}{noise}{flipped}, seed {recipe.seed}."
    if scene.data_edits:
        yield f"The table was changed with these commands: {'; '.join(scene.data_edits)}."
    yield from (notice.text for notice in preparation_notices(problem))
    scalings = dict.fromkeys(NORMALIZATION_NAMES[model.normalize] for model in scene.models)
    if named := [name for name in scalings if name]:
        whom = "" if len(scalings) == 1 else ", where a model's title says so"
        yield f"The features are scaled by {' or '.join(named)}{whom}."
    else:
        yield "The features are not scaled."
    if unknown := len(problem.unlabelled):
        yield f"No model learns from the {counted(unknown, 'row')} without a {problem.target.noun}."
    training = counted(len(problem.train), "training row")
    if tested := len(problem.test):
        yield f"The models learn from {training}, and {tested:,} more are held out to test on."
    else:
        yield f"The models learn from {training}, and no rows are held out."
    yield (
        f"Cross-validation of the training rows: {folds_text(validation)}, seed {validation.seed}. "
        "Each fold learns any filling and scaling from its own training rows."
    )


def rows_section(scene: Scene) -> Iterator[str]:
    """The rows of a table that is as small as an exercise's."""
    data = scene.data
    columns = data.select(scene.features.inputs)
    if len(data) <= _MOST_ROWS and len(columns) <= _MOST_COLUMNS:
        texts = (column.texts() for column in (*columns, data.label_column()))
        cells = [map(str, data.row_numbers), *texts]
        headers = ["row", *(column.name for column in columns), data.label or data.target.noun]
        yield tag("h2", "The rows") + TextTable.of(headers, list(zip(*cells, strict=True))).html()
