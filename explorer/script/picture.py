"""The lines of a script that draw the scene with matplotlib."""

from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.classes import MARKERS
from explorer.core.viewport import Bounds, Plane
from explorer.core.wording import exact
from explorer.scene.features import axis_categories
from explorer.scene.scene import Scene
from explorer.scene.stages.problem import Problem
from explorer.script.classifier import ClassifierScript
from explorer.script.model import component_steps, encoding_steps, pipeline
from explorer.script.source import ScriptSource, array, number_list, text_list

_MARKERS = dict(zip(MARKERS, "o^sDPv*pXh", strict=True))
_PIXELS = 200
_SCALE = "cmap='viridis', vmin=y.min(), vmax=y.max()"


def row_groups(problem: Problem) -> dict[str, Ints]:
    """The data rows by the suffix of their variables: X, X_test and X_unlabelled."""
    groups = {"": problem.train, "_test": problem.test, "_unlabelled": problem.unlabelled}
    return {suffix: rows for suffix, rows in groups.items() if len(rows)}


def position_lines(source: ScriptSource, problem: Problem) -> list[str]:
    """Define `points`, where the rows of X lie in the picture, and likewise for the others."""
    groups = row_groups(problem)
    lines, placed = _placing(source, problem)
    if not placed:
        return [array(f"points{end}", problem.positions[rows]) for end, rows in groups.items()]
    return [*lines, *(f"points{end} = {placed.format(f'X{end}')}" for end in groups)]


def _placing(source: ScriptSource, problem: Problem) -> tuple[list[str], str]:
    """Lines that prepare, and the expression for rows `{}`; "" where the positions are data."""
    features, names = problem.features, problem.names
    if not features.plots_columns and (len(problem.train) <= 2 or problem.vectors.shape[1] < 2):
        return [], ""
    if not features.plots_columns:
        sparse = problem.kind.sparse  # such vectors are projected without being centred
        steps = (encoding_steps if sparse else component_steps)(source, problem)
        if sparse and features.projection:
            steps.append(f"{source.use('sklearn.preprocessing.Normalizer')}()")
            svd = source.use("sklearn.decomposition.TruncatedSVD")
            steps.append(f"{svd}(2, n_iter=20, random_state=0)")
        lines = [pipeline(source, "projection", steps), "projection.fit(X)"]
        if features.projection:
            return lines, "projection.transform({})"
        columns = [names.index(name) for name in problem.axis_names]
        return lines, f"projection.transform({{}})[:, {columns}].toarray()"
    if problem.is_filled or problem.plots_target:
        return [], ""
    if names == problem.axis_names:
        return [], "{}"
    if set(problem.axis_names) <= set(names):
        return [], f"{{}}[:, {[names.index(name) for name in problem.axis_names]}]"
    if (*names, "") == problem.axis_names:
        return [], "np.pad({}, [(0, 0), (0, 1)])"
    return [], ""


def draws_regions(scene: Scene) -> bool:
    """A plane of two terms or latent components holds no documents to classify."""
    return scene.features.kind.fills_plane and "regions" in scene.layers


def canvas_lines(scene: Scene, scripts: Sequence[ClassifierScript], view: Bounds) -> list[str]:
    """The figure, and the `grid` of feature vectors that its pixels stand for."""
    problem = scripts[0].fit.problem
    lines = [
        text_list("colours", [style.colour for style in problem.classes]),
        text_list("markers", [_MARKERS[style.marker] for style in problem.classes]),
    ] * bool(problem.classes)
    lines.append(f"x0, x1, y0, y1 = {', '.join(map(exact, view))}")
    if problem.plots_target:
        origin, across = problem.plane(scene.probe).origin, problem.plane(scene.probe).across
        lines.append(f"xs = np.linspace(x0, x1, {10 * _PIXELS})")
        lines.append(f"grid = np.outer(xs, {number_list(across)}) + {number_list(origin)}")
    elif draws_regions(scene) or any(each.needs_grid for each in scripts):
        lines += [
            f"steps = (np.arange({_PIXELS}) + 0.5) / {_PIXELS}",
            "xs, ys = np.meshgrid(x0 + steps * (x1 - x0), y0 + steps * (y1 - y0))",
            "grid = np.column_stack([xs.ravel(), ys.ravel()])",
        ]
        if (plane := problem.plane(scene.probe)) != Plane():
            lines += [
                "# The picture is a flat slice through the space of all the features.",
                array("origin", np.array(plane.origin)),
                array("directions", np.array([plane.across, plane.up])),
                "grid = origin + grid @ directions",
            ]
    if any(line.startswith("grid =") for line in lines):
        for name, features in zip(("xs", "ys"), problem.plane(scene.probe).one_hot, strict=True):
            if count := len(features):
                bands = f"np.rint({name}.ravel()).clip(0, {count - 1}).astype(int)"
                lines.append(f"grid[:, {list(features)}] = np.eye({count})[{bands}]  # one-hot")
    return [
        *lines,
        'plt.rcParams["text.parse_math"] = False  # a $ in a name is only a $',
        f"figure = plt.figure(figsize=({7 * len(scripts)}, 5.5), layout='constrained')",
    ]


def _class_points(problem: Problem) -> list[str]:
    hollow = "points_test[y_test == code].T, fc='white', ec=colour, marker=marker"
    return [
        "    handles = []",
        "    for code, (colour, marker) in enumerate(zip(colours, markers)):",
        "        handles.append(ax.scatter(*points[y == code].T, color=colour, marker=marker))",
        *[f"        ax.scatter(*{hollow})"] * bool(len(problem.test)),
    ]


def _valued_points(problem: Problem) -> list[str]:
    """Their height shows the value, or else their colour does. Test rows are squares."""
    tested = bool(len(problem.test))
    if problem.plots_target:
        hollow = "    ax.scatter(*points_test.T, fc='white', ec='C0', marker='s')"
        return ["    ax.scatter(*points.T, color='C0')", *[hollow] * tested]
    return [
        f"    dots = ax.scatter(*points.T, c=y, ec='black', {_SCALE})",
        *[f"    ax.scatter(*points_test.T, c=y_test, ec='black', marker='s', {_SCALE})"] * tested,
        f"    figure.colorbar(dots, label={problem.data.label!r})",
    ]


def points_definition(scene: Scene, problem: Problem) -> str:
    x_name, y_name = map(repr, problem.axis_names)
    lines = [
        "def draw_points(ax):",
        *(_class_points if problem.classes else _valued_points)(problem),
    ]
    if len(problem.unlabelled):
        lines.append("    ax.scatter(*points_unlabelled.T, color='grey', marker='.')")
    if scene.probe is not None and problem.plots_target:
        x = exact(problem.probe_position(scene.probe)[0])
        lines.append(f"    ax.axvline({x}, color='black', linestyle=':')  # the probe")
    elif scene.probe is not None:
        x, y = map(exact, problem.probe_position(scene.probe))
        lines.append(f"    ax.scatter({x}, {y}, s=200, color='black', marker='+')  # the probe")
    if any(style.name.startswith("_") for style in problem.classes):
        lines += [
            "    legend = ax.legend(handles, colours)  # it would drop a name that starts with _",
            "    for text, name in zip(legend.get_texts(), classes):",
            "        text.set_text(name)",
        ]
    elif problem.classes:
        lines.append("    ax.legend(handles, classes)")
    for axis, names in zip("xy", axis_categories(problem.data, problem.features), strict=True):
        if names:
            lines.append(f"    ax.set_{axis}ticks(range({len(names)}), {list(names)!r})")
    lines.append(f"    ax.set(xlim=(x0, x1), ylim=(y0, y1), xlabel={x_name}, ylabel={y_name})")
    return "\n".join(lines)


def drawing_lines(own: ClassifierScript, side: int) -> list[str]:
    source, scene, fit = own.source, own.scene, own.fit
    title = f"{fit.problem.data.name}: {fit.settings.summary()}"
    title += "" if own.threshold is None else f", threshold {exact(own.threshold)}"
    lines = [f"ax = figure.add_subplot(1, {len(scene.models)}, {side + 1}, title={title!r})"]
    # The grid is in the space of the components, so it skips the steps that lead there.
    skipped = len(encoding_steps(source, fit.problem))
    model = f"model[{skipped}:]" if skipped else "model"
    if fit.problem.plots_target:
        lines += [f"curve = {model}.predict(grid)", "ax.plot(xs, curve, color='C1')"]
    elif draws_regions(scene) and fit.regressor is not None:
        lines += [
            f"values = {model}.predict(grid).reshape(xs.shape)",
            f"ax.pcolormesh(xs, ys, values, {_SCALE})",
        ]
    elif draws_regions(scene):
        to_colours = source.use("matplotlib.colors.to_rgba_array")
        lines += [
            f"regions = {model}.predict(grid).reshape(xs.shape)",
            f"tints = {to_colours}(colours, alpha=0.2)[regions]",
            "ax.imshow(tints, extent=(x0, x1, y0, y1), origin='lower', aspect='auto')",
        ]
    return [*lines, *own.drawing(model), "draw_points(ax)"]
