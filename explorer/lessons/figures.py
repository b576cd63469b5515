"""The figures in a lesson's text, filled in from the live model."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.wording import percent
from explorer.learn.registry import all_parameters
from explorer.lessons.results import accuracy, curve_of, probe_class
from explorer.scene.fit import Fit
from explorer.scene.scene import Scene
from explorer.scene.truth import bayes_error, known_recipe, resampled, true_error

NOT_APPLICABLE = "–"
RIGHT = "right_"
# The figure as text. None, or an InputError, where it does not apply.
Reader: TypeAlias = Callable[[Scene, Fit, Progress], str | None]


@dataclass(frozen=True)
class LiveFigure:
    meaning: str
    read: Reader


_registered: dict[str, LiveFigure] = {}


def live_figure(name: str, meaning: str) -> Callable[[Reader], Reader]:
    """A decorator that offers `{name}` to the text of lessons."""

    def registered(read: Reader) -> Reader:
        _registered[name] = LiveFigure(meaning, read)
        return read

    return registered


def _figures() -> dict[str, LiveFigure]:
    """Those registered, and for each parameter that can be swept its value and its best value."""
    figures = dict(_registered)
    for label in dict.fromkeys(each.label for _, each in all_parameters() if each.simpler):
        name = label.replace(" ", "_")
        figures[name] = LiveFigure(f"The model's {label}", partial(_setting, label))
        meaning = f"The {label} with the best cross-validated accuracy"
        figures[f"best_{name}"] = LiveFigure(meaning, partial(_best, label))
    return figures


def figure_meanings() -> dict[str, str]:
    """Every name that a lesson's text may hold in braces."""
    meanings = {name: each.meaning for name, each in _figures().items()}
    return meanings | {
        RIGHT + name: f"As {{{name}}}, for the right-hand model" for name in meanings
    }


_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def unfilled(text: str) -> str:
    """What is shown until the figures have been worked out."""
    known = figure_meanings()
    return _PLACEHOLDER.sub(lambda match: "…" if match[1] in known else match[0], text)


def filled(text: str, scene: Scene, fits: tuple[Fit, ...], progress: Progress = unwatched) -> str:
    """Braces that name no figure stay as typed. Only the figures named are computed."""
    known, figures = figure_meanings(), _figures()
    names = [name for name in dict.fromkeys(_PLACEHOLDER.findall(text)) if name in known]

    values = {}
    for index, name in enumerate(names):
        side = int(name.startswith(RIGHT))
        part = portion(progress, index, len(names))
        try:
            read = figures[name.removeprefix(RIGHT)].read
            value = read(scene, fits[side], part) if side < len(fits) else None
        except InputError:
            value = None
        values[name] = NOT_APPLICABLE if value is None else value
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)


def _setting(label: str, scene: Scene, fit: Fit, progress: Progress) -> str:
    swept = fit.settings.swept(label)
    return swept.values.text(getattr(fit.settings, swept.name))


def _best(label: str, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    best = curve_of(label, scene, fit, progress).best if fit.model else None
    return None if best is None else fit.settings.swept(label).values.text(best)


def _accuracy(kind: str, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    share = accuracy(kind, scene, fit, progress)
    return None if share is None else percent(share)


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
        "Accuracy on the training rows", partial(_accuracy, "train_accuracy")
    ),
    "cv_accuracy": LiveFigure("Cross-validated accuracy", partial(_accuracy, "cv_accuracy")),
    "test_accuracy": LiveFigure(
        "Accuracy on the held-out rows", partial(_accuracy, "test_accuracy")
    ),
    "baseline": LiveFigure(
        "Accuracy of always answering the most frequent class", partial(_accuracy, "baseline")
    ),
    "prediction": LiveFigure("The class of the pinned probe", probe_class),
}


@live_figure("bayes_error", "Generated points: the least error that any model can have")
def _bayes_error(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    return None if scene.recipe is None else percent(bayes_error(scene.recipe))


@live_figure("true_error", "Generated points: the model's error on new points")
def _true_error(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    truth = true_error(known_recipe(scene), fit, progress)
    return None if truth is None else percent(truth.error)


@live_figure("bias", "Generated points: what the average model adds to the Bayes error")
def _bias(scene: Scene, fit: Fit, progress: Progress) -> str:
    return resampled(scene, fit, progress=progress).texts()[1]


@live_figure("variance", "Generated points: what straying from the average model adds to that")
def _variance(scene: Scene, fit: Fit, progress: Progress) -> str:
    return resampled(scene, fit, progress=progress).texts()[2]


@live_figure("mean_true_error", "Generated points: the true error, averaged over fresh samples")
def _mean_true_error(scene: Scene, fit: Fit, progress: Progress) -> str:
    return resampled(scene, fit, progress=progress).texts()[3]
