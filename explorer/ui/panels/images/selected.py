"""The images that a cell of the confusion matrix counts."""

from typing import ClassVar

from explorer.core.row_kinds import Images, RowKinds, Targets
from explorer.core.targets import Classes
from explorer.core.wording import counted
from explorer.explain.galleries import Gallery, row_tiles
from explorer.ui.charts.gallery import GalleryChart
from explorer.ui.state.store import Store
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import plain_label

_SHOWN = 6
_SIDE, _HEIGHT = 46, 82


class SelectedImages(Panel):
    """The first of the selected rows. Its height is fixed, so that the matrix holds still."""

    row_kinds: ClassVar[RowKinds] = (Images,)
    targets: ClassVar[Targets] = (Classes,)

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.highlighted, store.fitted)
        self.caption = plain_label(wrap=True, quiet=True)
        self.chart = GalleryChart("selected-images", _SHOWN, _SIDE)
        self.chart.picked.connect(self._probe)
        self.add(self.caption, self.chart)

    def refresh(self) -> None:
        store, fit = self.store, self.store.fit
        rows = store.selected_rows()
        tiles = row_tiles(fit.problem, rows[:_SHOWN]) if fit and store.is_current(fit) else []
        self.chart.show_gallery(Gallery("Selected images", tiles), store.theme)
        self.chart.setFixedHeight(store.theme.pixels(_HEIGHT))
        some = f"{_SHOWN} of " if len(rows) > _SHOWN else ""
        self.caption.setText(
            f"{some}{counted(len(rows), 'image')}. Click one to see why."
            if tiles
            else "Click a cell to see its images here."
        )

    def _probe(self, number: int) -> None:
        store = self.store
        row = int(store.scene.data.row_numbers.searchsorted(number))
        store.probe_row(row, store.highlights.cross_validated)
        store.action_wanted.emit("tab-images")
