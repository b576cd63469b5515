"""The numbers of the Gaussian generator, for the class that is chosen in the toolbar."""

from functools import partial

from explorer.core.settings import MOST_GAUSSIANS
from explorer.learn.ranges import even_stops
from explorer.scene.edits.recipes import (
    change_gaussian,
    change_share,
    count_gaussians,
    share_covariance,
)
from explorer.scene.scene import Scene
from explorer.scene.stages.truth import true_classes
from explorer.tables.generators import shares_of
from explorer.truth.gaussians import have_one_covariance
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.form import Form, editing_slider
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import plain_label, shortened

_MEANS, _SPREADS = even_stops(-4, 4, 0.1), even_stops(0.05, 3, 0.05)
_FIELDS = (
    ("x", "Mean x", "The x of the centre of this class.", _MEANS),
    ("y", "Mean y", "The y of the centre of this class.", _MEANS),
    ("along", "Along", "Its standard deviation in the direction of its tilt.", _SPREADS),
    ("across", "Across", "Its standard deviation at right angles to its tilt.", _SPREADS),
    ("tilt", "Tilt", "Degrees anticlockwise from the x axis.", range(-180, 181, 5)),
    (
        "share",
        "Share",
        "Its share of the points; the others divide the rest.",
        even_stops(0.05, 0.95, 0.05),
    ),
)


def _chosen(store: Store) -> int:
    """The generator's class that the toolbar has chosen, or else its first."""
    scene = store.scene
    own = true_classes(scene.recipe, scene.data) if scene.recipe else ()
    chosen = scene.data.classes[store.view.label : store.view.label + 1]
    return own.index(chosen[0]) if chosen and chosen[0] in own else 0


def _change(store: Store, field: str, value: float) -> None:
    code = _chosen(store)

    def change(scene: Scene) -> Scene:
        if field == "share":
            return change_share(scene, code, value)
        return change_gaussian(scene, code, **{field: value})

    store.edit("Change a Gaussian", change, (field, code), handmade=False)


def _count(store: Store, count: int) -> None:
    change = partial(count_gaussians, count=count)
    store.edit("Change the number of classes", change, "gaussians", handmade=False)


class GaussianForm(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        form, counts = Form(), range(2, MOST_GAUSSIANS + 1)
        tip = "How many Gaussians there are."
        self.count = editing_slider(store, "Classes", tip, counts, partial(_count, store), True)
        form.add("Classes", self.count)
        self._whose = form.add("", plain_label(wrap=True, quiet=True))
        self.sliders = {
            field: form.add(
                title, editing_slider(store, title, tip, stops, partial(_change, store, field))
            )
            for field, title, tip, stops in _FIELDS
        }
        tip = (
            "Gives every class the spreads and tilt of this one, which makes the Bayes boundary "
            "straight."
        )
        self.alike = button("Same spreads and tilt for all", tip, self._make_alike)
        self.add(form, self.alike)

    def _make_alike(self) -> None:
        change = partial(share_covariance, code=_chosen(self.store))
        self.store.edit("Make the Gaussians alike", change, handmade=False)

    def refresh(self) -> None:
        scene, code = self.store.scene, _chosen(self.store)
        if (recipe := scene.recipe) is None or not recipe.gaussians:
            return
        name = shortened(true_classes(recipe, scene.data)[code].name, 20)
        self._whose.setText(f"Class {name}, as chosen in the toolbar:")
        self.count.show_value(recipe.class_count)
        values = vars(recipe.gaussians[code]) | {"share": float(shares_of(recipe)[code])}
        for field, slider in self.sliders.items():
            slider.show_value(values[field])
        self.alike.setEnabled(not have_one_covariance(recipe))
