"""The figures in a lesson's text, filled in from the live model."""

import re
from typing import TYPE_CHECKING

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.scene.scene import Scene

if TYPE_CHECKING:
    from explorer.scene.fit import Fit

NOT_APPLICABLE = "–"
RIGHT = "right_"
_OF_ONE_MODEL = {
    "model": "The model and its main settings",
    "k": "kNN's k",
    "C": "The SVM's C",
    "rows": "The number of training rows",
    "features": "The number of features or terms that the model uses",
    "train_accuracy": "Accuracy on the training rows",
    "cv_accuracy": "Cross-validated accuracy",
    "test_accuracy": "Accuracy on the held-out rows",
    "baseline": "Accuracy of always answering the most frequent class",
    "best_k": "The k with the best cross-validated accuracy",
    "prediction": "The class of the pinned probe",
    "tally": "The votes for the pinned probe, class by class",
    "nearest_distance": "The distance from the pinned probe to its nearest neighbour",
    "nearest_similarity": "The cosine similarity of the pinned probe to its nearest neighbour",
    "distances_computed": "How many distances the kd-tree search computes for the pinned probe",
    "support_vectors": "The number of support vectors of the margin shown",
    "margin_width": "The width of the margin",
    "violators": "The number of points inside the margin or on the wrong side",
}
FIGURES = _OF_ONE_MODEL | {
    RIGHT + name: f"As {{{name}}}, for the right-hand model" for name in _OF_ONE_MODEL
}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def unfilled(text: str) -> str:
    """What is shown until the figures have been worked out."""
    return _PLACEHOLDER.sub(lambda match: "…" if match[1] in FIGURES else match[0], text)


def filled(text: str, scene: Scene, fits: "tuple[Fit, ...]", progress: Progress = unwatched) -> str:
    """Braces that name no figure stay as typed. Only the figures named are computed."""
    names = [name for name in dict.fromkeys(_PLACEHOLDER.findall(text)) if name in FIGURES]
    if not names:
        return text
    from explorer.lessons.results import reading  # brings in scikit-learn

    values = {}
    for index, name in enumerate(names):
        side = int(name.startswith(RIGHT))
        part = portion(progress, index, len(names))
        try:
            applies = side < len(fits)
            value = reading(name.removeprefix(RIGHT), scene, fits[side], part) if applies else None
        except InputError:
            value = None
        values[name] = NOT_APPLICABLE if value is None else value
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)
