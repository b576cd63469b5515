"""Remembers how each classifier was last set, so that it comes back as it was left."""

from dataclasses import dataclass
from itertools import zip_longest

from explorer.core.row_kinds import RowKind
from explorer.learn.learner import Learner
from explorer.scene.features import feature_names
from explorer.scene.history import Document
from explorer.scene.scene import Scene


@dataclass(frozen=True)
class _Left:
    settings: Learner
    features: tuple[str, ...]
    source: Document


class LastSettings:
    """`source`, below, is the history's: it tells one table from the next."""

    def __init__(self) -> None:
        self._left: dict[tuple[str, type[RowKind]], _Left] = {}  # by name, and whether on documents

    def note(self, before: Scene, after: Scene, source: Document) -> None:
        """Keep the settings of each classifier that an edit has taken off the canvas."""
        for old, new in zip_longest(before.models, after.models):
            if old is not None and type(old) is not type(new):
                names = feature_names(before.data, before.features)
                self._left[old.name, type(before.features.kind)] = _Left(old, names, source)

    def recall(self, algorithm: str, scene: Scene, source: Document) -> Learner | None:
        """Its last settings, as far as they suit the scene's data; None if it has not been used."""
        left = self._left.get((algorithm, type(scene.features.kind)))
        if left is None:
            return None
        if left.source is not source:
            return left.settings.for_other_data(len(scene.data))
        if left.features != feature_names(scene.data, scene.features):
            return left.settings.without_feature_lists()
        return left.settings
