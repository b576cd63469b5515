"""Live figures: names in braces in a text, which are filled in from the present model."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.targets import Classes, Quantity
from explorer.core.wording import figure, percent
from explorer.explain.angles import angle_text, scene_angles
from explorer.explain.lift import lift_of
from explorer.learn.registry import all_parameters
from explorer.measures.results import curve_of, probe_prediction, score_of, scores_of
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.scores import ScoredRows, r_squared_text, training_scores
from explorer.scene.stages.truth import bayes_error, known_recipe, resampled, true_error
from explorer.view.hiding import BOUNDARY, EVERYTHING, NOTHING, PREDICTION, SCORES

NOT_APPLICABLE = "–"
HIDDEN = "?"
PENDING = "…"
RIGHT = "right_"
# The figure as text. None, or an InputError, where it does not apply.
Reader: TypeAlias = Callable[[Scene, Fit, Progress], str | None]


@dataclass(frozen=True)
class LiveFigure:
    meaning: str
    read: Reader
    gives_away: frozenset[str] = NOTHING
    shown_by: frozenset[str] = NOTHING  # see `live_figure`


_registered: dict[str, LiveFigure] = {}


def live_figure(
    name: str,
    meaning: str,
    gives_away: frozenset[str] = EVERYTHING,
    shown_by: frozenset[str] = NOTHING,
) -> Callable[[Reader], Reader]:
    """A decorator that registers the figure `{name}`.

    The function takes the scene, the fit of one of its models and a `Progress`, and runs on a
    worker. It returns the figure as text. Where the figure does not apply, it returns None or
    raises an `InputError`.

    Args:
        name: The id by which texts name the figure. It must never change.
        meaning: A phrase that tells an author what the figure is.
        gives_away: The figure reads "?" while the view hides any of these.
        shown_by: What else a view must hide, so that the figure cannot be read off the window.
    """

    def registered(read: Reader) -> Reader:
        _registered[name] = LiveFigure(meaning, read, gives_away, shown_by)
        return read

    return registered


def _figures() -> dict[str, LiveFigure]:
    """Those registered, and for each parameter that can be swept its value and its best value."""
    figures = dict(_registered)
    for label in dict.fromkeys(each.label for _, each in all_parameters() if each.simpler):
        name = label.replace(" ", "_")
        figures[name] = LiveFigure(f"The model's {label}", partial(_setting, label))
        meaning = f"The {label} with the best cross-validated score"
        figures[f"best_{name}"] = LiveFigure(meaning, partial(_best, label), SCORES)
    return figures


def figure_meanings() -> dict[str, str]:
    """Every name that a text may hold in braces."""
    meanings = {name: each.meaning for name, each in _figures().items()}
    return meanings | {
        RIGHT + name: f"As {{{name}}}, for the right-hand model" for name in meanings
    }


def concealing(name: str) -> frozenset[str]:
    """What a view must hide to conceal that figure. Empty for one that is always shown, like k."""
    live = _figures()[name.removeprefix(RIGHT)]
    return live.gives_away | live.shown_by


PLACEHOLDER = re.compile(r"\{(\w+)\}")


def figures_in(texts: Iterable[str]) -> list[str]:
    """The names in braces that are those of figures, each once."""
    known = figure_meanings()
    found = (name for text in texts for name in PLACEHOLDER.findall(text))
    return [name for name in dict.fromkeys(found) if name in known]


def figure_values(
    names: list[str],
    scene: Scene,
    fits: tuple[Fit, ...],
    hidden: frozenset[str] = NOTHING,
    progress: Progress = unwatched,
) -> dict[str, str]:
    """Each figure as text."""
    figures, values = _figures(), {}
    for index, name in enumerate(names):
        side, live = int(name.startswith(RIGHT)), figures[name.removeprefix(RIGHT)]
        value: str | None = None
        if live.gives_away & hidden:
            value = HIDDEN
        elif side < len(fits):
            with suppress(InputError):
                value = live.read(scene, fits[side], portion(progress, index, len(names)))
        values[name] = NOT_APPLICABLE if value is None else value
    return values


def with_values(text: str, values: Mapping[str, str]) -> str:
    """Braces that name no figure stay as typed."""
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)


def filled(text: str, scene: Scene, fits: tuple[Fit, ...], progress: Progress = unwatched) -> str:
    """Plain text with its figures. Only those named are computed."""
    return with_values(text, figure_values(figures_in([text]), scene, fits, NOTHING, progress))


def _probe_place(axis: int, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    if scene.probe is None or not scene.features.plots_columns or not fit.problem.names:
        return None
    return figure(fit.problem.probe_position(scene.probe)[axis])


def _setting(label: str, scene: Scene, fit: Fit, progress: Progress) -> str:
    swept = fit.settings.swept(label)
    return swept.values.text(getattr(fit.settings, swept.name))


def _best(label: str, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    best = curve_of(label, scene, fit, progress).best if fit.model else None
    return None if best is None else fit.settings.swept(label).values.text(best)


def _accuracy(rows: ScoredRows, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    share = (
        score_of(rows, scene, fit, progress) if isinstance(fit.problem.target, Classes) else None
    )
    return None if share is None else percent(share)


def _error(
    power: float, rows: ScoredRows, scene: Scene, fit: Fit, progress: Progress
) -> str | None:
    error = (
        score_of(rows, scene, fit, progress) if isinstance(fit.problem.target, Quantity) else None
    )
    return None if error is None else figure(error**power)


def _r_squared(rows: ScoredRows, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    return r_squared_text(scores_of(rows, scene, fit, progress).r_squared(rows)) or None


def _baseline(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    score = training_scores(fit, progress).baseline
    return None if score is None else fit.problem.target.score_text(score)


def _plane_part(place: int, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    plane = None if fit.regressor is None else fit.regressor.plane()
    return None if plane is None else fit.problem.target.value_text((plane[0][0], plane[1])[place])


_registered |= {
    "model": LiveFigure(
        "The model and its main settings", lambda scene, fit, _: fit.settings.summary()
    ),
    "rows": LiveFigure(
        "The number of training rows", lambda scene, fit, _: f"{len(fit.problem.train):,}"
    ),
    "features": LiveFigure(
        "The number of features or terms that the model uses",
        lambda scene, fit, _: f"{len(fit.problem.names):,}",
    ),
    "train_accuracy": LiveFigure(
        "Accuracy on the training rows", partial(_accuracy, "training"), SCORES
    ),
    "cv_accuracy": LiveFigure(
        "Cross-validated accuracy", partial(_accuracy, "cross-validated"), SCORES
    ),
    "test_accuracy": LiveFigure(
        "Accuracy on the held-out rows", partial(_accuracy, "test"), SCORES
    ),
    "baseline": LiveFigure(
        "The score of always answering the most frequent class, or the mean",
        _baseline,
        shown_by=SCORES,
    ),
    "prediction": LiveFigure(
        "The class or value of the pinned probe", probe_prediction, PREDICTION, BOUNDARY
    ),
    "probe_x": LiveFigure("The pinned probe's place along the x axis", partial(_probe_place, 0)),
    "probe_y": LiveFigure("The pinned probe's place along the y axis", partial(_probe_place, 1)),
    "line_slope": LiveFigure(
        "A straight model of a quantity: its first feature's weight",
        partial(_plane_part, 0),
        BOUNDARY,
    ),
    "line_intercept": LiveFigure(
        "A straight model of a quantity: its value at 0", partial(_plane_part, 1), BOUNDARY
    ),
}
_ROWS: dict[str, ScoredRows] = {"train": "training", "cv": "cross-validated", "test": "test"}
for _prefix, _rows in _ROWS.items():
    for _name, _title, _read in [
        ("mse", "mean squared error", partial(_error, 1, _rows)),
        ("rmse", "root of the mean squared error", partial(_error, 0.5, _rows)),
        ("r2", "R²", partial(_r_squared, _rows)),
    ]:
        _registered[f"{_prefix}_{_name}"] = LiveFigure(
            f"A quantity: the {_rows} {_title}", _read, SCORES
        )


@live_figure("bayes_error", "Generated points: the least error that any model can have", SCORES)
def _bayes_error(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    return (
        None if scene.recipe is None else fit.problem.target.score_text(bayes_error(scene.recipe))
    )


@live_figure("true_error", "Generated points: the model's error on new points")
def _true_error(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    truth = true_error(known_recipe(scene), fit, progress)
    return None if truth is None else fit.problem.target.score_text(truth.error)


@live_figure("bias", "Generated points: what the average model adds to the least error")
def _bias(scene: Scene, fit: Fit, progress: Progress) -> str:
    return resampled(scene, fit, progress=progress).texts()[1]


@live_figure("variance", "Generated points: what the differences between the models add to that")
def _variance(scene: Scene, fit: Fit, progress: Progress) -> str:
    return resampled(scene, fit, progress=progress).texts()[2]


@live_figure("mean_true_error", "Generated points: the true error, averaged over fresh samples")
def _mean_true_error(scene: Scene, fit: Fit, progress: Progress) -> str:
    return resampled(scene, fit, progress=progress).texts()[3]


# A quantity's names for the same figures, as `evaluate --json` has them.
for _name, _same in [
    ("baseline_mse", "baseline"),
    ("noise_variance", "bayes_error"),
    ("true_mse", "true_error"),
    ("mean_true_mse", "mean_true_error"),
]:
    _registered[_name] = replace(_registered[_same], meaning=f"As {{{_same}}}, for a quantity")


def _cosine(place: int, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    cosines = scene_angles(scene, fit.problem).cosines
    return figure(cosines[place]) if place < len(cosines) else None


def _angle(place: int, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    degrees = scene_angles(scene, fit.problem).degrees
    return angle_text(degrees[place]) if place < len(degrees) else None


for _place, _rank in enumerate(["smallest", "second smallest", "third smallest"]):
    _meaning = f"{_rank} angle between the pinned probe and a row"
    live_figure(f"angle_{_place + 1}", f"The {_meaning}", PREDICTION)(partial(_angle, _place))
    live_figure(f"cosine_{_place + 1}", f"The cosine of the {_meaning}", PREDICTION)(
        partial(_cosine, _place)
    )


@live_figure("lift_mistakes", "How many lifted points lie on the wrong side of the plane", BOUNDARY)
def _lift_mistakes(scene: Scene, fit: Fit, progress: Progress) -> str:
    return f"{len(lift_of(fit.problem, scene.chosen_classes).mistakes):,}"


@live_figure("lift_radius", "The radius of the circle under the plane's cut", BOUNDARY)
def _lift_radius(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    circle = lift_of(fit.problem, scene.chosen_classes).circle
    return circle and figure(circle[1], 3)
