"""The classifier and its settings. Only the controls that matter to it are shown."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from explorer.classifiers.svm.predictor import SvmModel
from explorer.core.settings import ALGORITHMS, DecisionTree, Knn, Settings, Svm
from explorer.qt.controls import DropDown, NumberSlider, SegmentedButtons, even_stops, log_stops
from explorer.qt.form import Form, editing_slider, tuner
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import heading
from explorer.scene.edits.choices import choose_algorithm
from explorer.scene.features import feature_names

_ALGORITHM_TIPS = {
    "knn": "k-nearest neighbours: a point gets the class that most of its neighbours have.",
    "svm": "Support vector machine: the boundary that leaves the widest margin.",
    "dt": "Decision tree: yes-or-no questions about one feature at a time.",
    "nb": "Naive Bayes: the class under which the point is most likely.",
}
_VOTES = {
    "uniform": "One each",
    "distance": "1 / distance",
    "distance-squared": "1 / distance²",
    "gaussian": "Gaussian",
}
METRICS = {name: name.capitalize() for name in ("euclidean", "manhattan", "chebyshev", "cosine")}
_NORMALIZATIONS = {
    "none": "None",
    "minmax": "Min-max",
    "zscore": "Z-score",
    "length": "Unit length",
}
_KERNELS = {"linear": "Linear", "rbf": "RBF", "poly": "Polynomial"}
_KERNEL_FIELDS = {"gamma": ("rbf", "poly"), "degree": ("poly",), "coef0": ("poly",)}
# The name under which a lesson step shows a field, where that is not the field's own.
_CONTROLS = dict.fromkeys(_KERNEL_FIELDS, "kernel") | {"max_depth": "tree", "min_leaf": "tree"}
MODEL_CONTROLS = ("algorithm", "k", "votes", "metric", "normalize", "C", "kernel", "tree")
_DEEPEST = 21  # the last stop stands for no limit


class ModelPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.fitted)
        self._earlier: dict[tuple[str, bool], tuple[Settings, tuple[str, ...]]] = {}
        self.side = SegmentedButtons(
            [
                (side, name, f"Set up the model on the {name.lower()}.")
                for side, name in enumerate(("Left", "Right"))
            ]
        )
        self.side.chosen.connect(self._choose_side)
        self.algorithm = SegmentedButtons(
            [(name, kind.title, _ALGORITHM_TIPS[name]) for name, kind in ALGORITHMS.items()]
        )
        self.algorithm.chosen.connect(self.choose_algorithm)
        self._form = Form()
        self.controls: dict[str, DropDown | NumberSlider] = {}
        self.k = self._slider(
            "k", "k", "How many neighbours vote. Small k follows every stray point.", [1], ["all"]
        )
        self._choice("votes", "Votes", "How much each neighbour's vote counts.", _VOTES)
        self._choice(
            "metric", "Metric", "How the distance between two points is measured.", METRICS
        )
        tip = "The price of a point inside the margin: high C narrows it to fit every point."
        self._slider("C", "C", tip, log_stops(0.001, 10_000))
        self._choice(
            "kernel", "Kernel", "Linear draws a straight line; the others curve.", _KERNELS
        )
        tip = 'High gamma gives each point a short reach and makes islands; "scale" fits the data.'
        self._slider("gamma", "Gamma", tip, log_stops(1e-4, 1000), ["scale", "auto"])
        self._slider("degree", "Degree", "How many bends the boundary may have.", range(1, 9))
        tip = "Above 0, the lower powers count too."
        self._slider("coef0", "Coef0", tip, even_stops(-2, 5, 0.1))
        tip = "The most questions in a row; fewer prune the tree."
        self._slider("max_depth", "Depth", tip, range(1, _DEEPEST + 1), ["any"])
        tip = "The fewest points that a box may hold; more prune the tree."
        self._slider("min_leaf", "Leaf size", tip, range(1, 51))
        tip = "Puts the features on one scale, so that none swamps the others."
        self._normalize = self._choice("normalize", "Normalize", tip, _NORMALIZATIONS)
        self._heading = heading("Model")
        self.add(self._heading, self.side, self.algorithm, self._form)

    def _slider(
        self, field: str, title: str, tip: str, stops: Sequence[float], words: Sequence[str] = ()
    ) -> NumberSlider:
        own = {"k": self._set_k, "max_depth": self._set_depth}
        changed = own.get(field) or tuner(
            self.store, field, title if field == "C" else title.lower()
        )
        whole = isinstance(stops[0], int)
        slider = editing_slider(self.store, title, tip, stops, changed, whole, words)
        self.controls[field] = self._form.add(title, slider)
        return slider

    def _choice(self, field: str, title: str, tip: str, options: dict[str, str]) -> DropDown:
        choice = DropDown(title, tip, options.items())
        choice.chosen.connect(tuner(self.store, field, f"the {title.lower()} setting"))
        choice.chosen.connect(self.store.end_gesture)
        self.controls[field] = self._form.add(title, choice)
        return choice

    def refresh(self) -> None:
        store = self.store
        scene, mode, settings, fit = store.scene, store.mode, store.settings, store.fit
        self.side.setVisible(len(scene.models) == 2)
        self.side.show_value(mode.side)
        self.algorithm.setVisible(mode.shows("algorithm"))
        self.algorithm.show_value(settings.algorithm)
        scaled = () if scene.features.text is None else ("minmax", "zscore")
        self._normalize.offer(each for each in _NORMALIZATIONS.items() if each[0] not in scaled)
        self.k.set_stops(_k_stops(len(fit.problem.train) if fit else len(scene.data)))
        shown = [
            f for f in self.controls if _matters(settings, f) and mode.shows(_CONTROLS.get(f, f))
        ]
        self._heading.setVisible(bool(shown) or mode.shows("algorithm"))
        for field, control in self.controls.items():
            self._form.show_row(control, field in shown)
            value = getattr(settings, field, None)
            if field == "gamma" and field in shown and isinstance(control, NumberSlider):
                model = fit.model if fit else None
                control.show_value(value or 1, model.gamma if isinstance(model, SvmModel) else 1)
            elif field in shown:
                control.show_value("any" if value is None else value)

    def _choose_side(self, side: int) -> None:
        self.store.set_mode(side=side)

    def choose_algorithm(self, algorithm: str) -> None:
        """Each algorithm comes back as it was left."""
        store, scene, present = self.store, self.store.scene, self.store.settings
        documents, names = (
            scene.features.text is not None,
            feature_names(scene.data, scene.features),
        )
        self._earlier[present.algorithm, documents] = (present, names)
        earlier, weighted = self._earlier.get((algorithm, documents), (None, names))
        if isinstance(earlier, Knn) and weighted != names:
            earlier = replace(earlier, feature_weights=None)
        change = partial(
            choose_algorithm, side=store.mode.side, algorithm=algorithm, earlier=earlier
        )
        store.edit("Change the classifier", change)

    def _set_k(self, k: Any) -> None:
        slider = self.k.slider
        at_end = slider.value() == slider.maximum() and k == self.k.value()
        self.store.tune("Change k", "k", k="all" if at_end else k)

    def _set_depth(self, depth: Any) -> None:
        slid_to_end = depth == _DEEPEST == self.controls["max_depth"].value()
        unlimited = depth == "any" or slid_to_end
        self.store.tune("Change the depth", "depth", max_depth=None if unlimited else depth)


def _matters(settings: Settings, field: str) -> bool:
    if isinstance(settings, Svm) and field in _KERNEL_FIELDS:
        return settings.kernel in _KERNEL_FIELDS[field]
    if field == "normalize" and isinstance(settings, DecisionTree):
        return settings.normalize != "none"  # rescaling a feature does not change a tree
    return hasattr(settings, field)


def _k_stops(rows: int) -> list[int]:
    """Every k up to 31, then ever fewer; the last is all the rows."""
    rows = max(rows, 2)
    thinned = [int(stop) for stop in log_stops(40, max(40, rows))]
    return [*(k for k in (*range(1, 32), *thinned) if k < rows), rows]
