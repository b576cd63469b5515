"""Works out what the report says. It may run on any thread."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from explorer.core.progress import Progress, at_start, portion
from explorer.core.wording import figure, listed
from explorer.explain.explanation import EXPLANATIONS
from explorer.explain.working import working_lines
from explorer.learn.ranges import Choices
from explorer.scene.results import (
    SCORED_ROWS,
    score_heading,
    score_text,
    scored_alike,
    setting_text,
)
from explorer.scene.scene import KeptResult, Scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import Scores, scores_table
from explorer.scene.stages.tuning import Tuning, tuning_of
from explorer.tables.text_table import TextTable
from explorer.ui.canvas.offscreen.export import FinishedPicture
from explorer.ui.canvas.picture import Picture
from explorer.ui.charts.confusion_grid import confusion_table
from explorer.ui.charts.curve_chart import setting_of
from explorer.ui.panels.scores.score_table import SIDES
from explorer.ui.window.report.data_section import data_section, preparation_notices, rows_section
from explorer.ui.window.report.images import example_images, mistaken_images, model_images
from explorer.ui.window.report.markup import blocks, table, tag
from explorer.view.hiding import SCORES

MOST_TUNED_ROWS = 2000  # tuning a larger table can take many minutes, so it has to be asked for
_MOST_CLASSES = 8
_MAP_KEY = "Each cell holds the cross-validated error. A frame marks this model's place."

# HTML, or something that is drawn once the report is back on the GUI thread.
Part: TypeAlias = str | FinishedPicture | Tuning


@dataclass(frozen=True)
class Report:
    title: str
    parts: list[Part]


def is_tuned(scene: Scene) -> bool:
    """Whether the scene's report has tuning curves."""
    wanted = scene.report.tuning
    return len(scene.data) <= MOST_TUNED_ROWS if wanted is None else wanted


def report_of(picture: FinishedPicture, varied: str | None, progress: Progress) -> Report:
    """The report on the picture's scene. It keeps back what the picture keeps back.

    Args:
        varied: The label of the setting to tune, in the models that have it.
    """
    halves, state = picture.halves, picture.halves[0].state
    scene, options = state.scene, state.scene.report
    tunes = is_tuned(scene) and not state.hidden
    others = _best_of_other_algorithms(scene) if tunes else []
    steps = len(halves) + len(others)
    tunings = [
        tuning_of(half.state.fit, scene, varied, portion(progress, side, steps)) if tunes else None
        for side, half in enumerate(halves)
    ]
    title = options.title.strip() or scene.data.name
    parts: list[Part] = [tag("h1", title), tag("p", options.name.strip())]
    if notes := options.notes.strip():
        parts += [tag("h2", "Notes"), *blocks(notes.splitlines())]
    parts += data_section(scene, state.fit.problem)
    parts += example_images(state.fit.problem)
    names = _model_names(halves)
    parts += [tag("h2", "Results"), *_overview(halves, names, tunings), picture]
    if not state.hidden & SCORES:
        parts += _kept_results(scene)
    for half, name, tuning in zip(halves, names, tunings, strict=True):
        parts += _model(half, name, tuning)
    for step, result in enumerate(others, start=len(halves)):
        parts += _kept_tuning(result, varied, portion(progress, step, steps))
    return Report(title, [*parts, *rows_section(scene)])


def _model_names(halves: Sequence[Picture]) -> list[str]:
    titles = [half.state.fit.settings.full_title() for half in halves]
    if len(set(titles)) == len(titles):
        return titles
    return [f"{side}: {title}" for side, title in zip(SIDES, titles, strict=True)]


def _overview(
    halves: Sequence[Picture], names: Sequence[str], tunings: Sequence[Tuning | None]
) -> Iterator[str]:
    """A line for each model that has scores, and the baseline."""
    target, lines, baseline = halves[0].state.fit.problem.target, [], ""
    for half, name, tuning in zip(halves, names, tunings, strict=True):
        if (scores := half.scores) is None or scores.baseline is None:
            continue
        fair = tuning.nested.score if tuning and tuning.nested else None
        figures = [*map(scores.by_rows.get, SCORED_ROWS), fair]
        lines.append([name, *("" if each is None else target.score_text(each) for each in figures)])
        baseline = (
            f"The scores are the {target.score_name}. Always guessing {scores.baseline_answer} "
            f"gets {target.score_text(scores.baseline)}."
        )
    if lines:
        yield table(["model", *SCORED_ROWS, "tuned, fair score"], lines)
        explained = (
            "The fair score is what to expect on new rows from taking the best setting on the "
            "model's chart below. Each fold makes that choice again without its test rows "
            "(nested cross-validation)."
        )
        yield tag("p", baseline, explained if any(line[-1] for line in lines) else "")


def _model(half: Picture, name: str, tuning: Tuning | None) -> Iterator[Part]:
    state, scores = half.state, half.scores
    fit, settings = state.fit, state.fit.settings
    used = [
        each
        for each in settings.parameters()
        if settings.uses(each)
        and each.suits(fit.problem.target)
        and getattr(settings, each.name) is not None
        and not (each.rare and getattr(settings, each.name) == each.default)
    ]
    chosen = ((each, getattr(settings, each.name)) for each in used)
    values = [
        each.values.titles[value] if isinstance(each.values, Choices) else each.values.text(value)
        for each, value in chosen
    ]
    yield tag("h2", name)
    if used:
        yield tag("h3", "Settings") + table([each.title for each in used], [values])
    told = (
        notice.text for notice in fit.notices() if notice not in preparation_notices(fit.problem)
    )
    yield tag("p", fit.hint, *told)
    if fit.model is None or scores is None:
        return
    head, *lines = (  # the baseline and the best possible score keep their names
        [rows if model in ("model", settings.summary()) else f"{model} ({rows})", *figures]
        for model, rows, *figures in scores_table([scores]).rows
    )
    yield tag("h3", "Scores") + TextTable.of(head, lines).html()
    yield tag("p", scores.hint, *scores.notes)
    if fit.classes:
        yield from _confusions(scores)
        yield from mistaken_images(scores)
    if tuning is not None:
        yield from _tuning(tuning)
    if not state.hidden:
        yield from model_images(state.scene, fit, state.explanation)
    if state.explanation is not None:
        yield tag("h3", "The calculation for the probe")
        yield from blocks(working_lines(state.explanation, state.scene))
    elif not state.hidden and (learnt := EXPLANATIONS[settings].model_lines(fit, state.scene)):
        yield tag("h3", "What it has learnt")
        yield from blocks(learnt)


def _confusions(scores: Scores) -> Iterator[str]:
    """The training rows flatter the model, so they are shown only for want of others."""
    for kind in scores.available[1:] or scores.available:
        counts = confusion_table(scores.confusion(kind), scores.fit.problem.classes)
        title = f"Confusion matrix of the {kind} rows"
        if counts.count > _MOST_CLASSES:  # a page is not wide enough
            title = f"Each class, on the {kind} rows"
            head, *lines = ([row[0], *row[-3:]] for row in counts.rows)
            counts = TextTable.of(head, lines)
        yield tag("h3", title) + counts.html()


def _tuning(tuning: Tuning) -> Iterator[Part]:
    settings = tuning.fit.settings
    own = {label: setting_of(settings, label, tuning.fit) for label in tuning.best}
    named = [f"{label} = {figure(value, 3)}" for label, value in own.items() if value is not None]
    best = ", which is that best choice" if own == tuning.best else ""
    yield tag("h3", f"Choosing {tuning.varied}")
    yield tuning
    yield tag(
        "p",
        _MAP_KEY if len(own) > 1 else "",
        tuning.scores.hint,
        tuning.verdict,
        f"This model has {listed(named)}{best}." if named else "",
    )


def _kept_results(scene: Scene) -> Iterator[str]:
    """A table for each group of results that differ in their models alone."""
    groups: list[list[KeptResult]] = []
    for result in scene.results:
        alike = (each for each in groups if scored_alike(each[0].scene, result.scene))
        if group := next(alike, None):
            group.append(result)
        else:
            groups.append([result])
    if groups:
        yield tag("h2", "Kept results")
    for group in groups:
        edits = "; ".join(group[0].scene.data_edits)
        changed = f" The table was changed with: {edits}." if edits else ""
        yield tag(
            "p", f"{setting_text(group[0])}{changed} The scores are the {score_heading(group)}."
        )
        headers = ["#", "model", *SCORED_ROWS, "AUC"]
        yield table(headers, [_result_line(result) for result in group])


def _result_line(result: KeptResult) -> list[str]:
    return [
        str(result.number),
        result.settings.full_title(),
        *(score_text(result, rows) for rows in SCORED_ROWS),
        "" if result.auc is None else f"{result.auc:.3f}",
    ]


def _best_of_other_algorithms(scene: Scene) -> list[KeptResult]:
    """The best kept result of each algorithm that the scene no longer shows, for its target."""
    shown, target = {model.name for model in scene.models}, scene.data.target
    best: dict[str, KeptResult] = {}
    for result in scene.results:
        name, score = result.settings.name, result.scores.get("cross-validated")
        if name in shown or score is None or result.scene.data.label != scene.data.label:
            continue
        if name not in best or target.is_better(score, best[name].scores["cross-validated"]):
            best[name] = result
    return list(best.values())


def _kept_tuning(result: KeptResult, varied: str | None, progress: Progress) -> Iterator[Part]:
    fit = fit_scene(result.scene, (), at_start(progress))[result.side]
    if tuning := tuning_of(fit, result.scene, varied, progress):
        yield tag("h2", f"Kept result {result.number}: {result.settings.full_title()}")
        yield from _tuning(tuning)
