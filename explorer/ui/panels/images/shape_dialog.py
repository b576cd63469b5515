"""Asks whether the rows are images, and of which shape."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.core.arrays import ImageShape
from explorer.scene.edits.images import with_image_shape
from explorer.scene.scene import Scene
from explorer.tables.columns.pixels import pixel_names, shapes_for
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import DropDown
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.text import plain_label


def _pixels(scene: Scene) -> tuple[str, ...]:
    features = scene.features
    return features.columns if features.image_shape else pixel_names(scene.data.columns)


def image_shapes(scene: Scene) -> list[ImageShape]:
    """Those that the numeric columns could have, the present one first."""
    present = [scene.features.image_shape] if scene.features.image_shape else []
    fitting = scene.memo.get("shapes", lambda: shapes_for(len(_pixels(scene)), shortest_side=3))
    return list(dict.fromkeys(present + fitting))


class ImageShapeDialog(Dialog):
    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__("Read rows as images", parent)
        self._store, self._pixels = store, _pixels(store.scene)
        shapes = image_shapes(store.scene)
        self.shape = DropDown(
            "Image shape",
            "The pixels fill an image line by line, from the top left.",
            [
                *((each, f"Images, {each[0]} high and {each[1]} wide") for each in shapes),
                (None, "Ordinary numbers, not images"),
            ],
        )
        asked = plain_label(f"What do the {len(self._pixels):,} numeric columns hold?")
        self.lay_out(asked, self.shape, accept="OK")
        self.accepted.connect(self._apply)

    def _apply(self) -> None:
        change = partial(with_image_shape, shape=self.shape.value(), pixels=self._pixels)
        self._store.edit("Choose the image shape", change, handmade=False)
