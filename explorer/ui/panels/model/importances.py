"""How much each feature counts in a model made of trees."""

from functools import partial

import numpy as np

from explorer.core.wording import percent
from explorer.scene.stages.fit import Fit
from explorer.ui.jobs.task import Task
from explorer.ui.state.store import Store
from explorer.ui.widgets.form import stack
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import ReadOnlyTable
from explorer.ui.widgets.text import heading

_TIP = (
    "How much the questions about each feature lower the impurity (Gini, or the MSE), as a share "
    "of the total. It is measured on the training points, so even a noise feature gets some."
)


class ImportancesPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted)
        self.table = ReadOnlyTable("importances", "Feature importances", 6, _TIP)
        self._whole = stack(heading("Feature importances"), self.table)
        self.add(self._whole)
        self._whole.hide()
        self._worker = self.new_worker("Ranking the features", 0.2, needs_scikit_learn=False)
        self._worker.done.connect(self._show)

    def refresh(self) -> None:
        self._worker.request(
            (self.store.shown_fit, self.store.theme), partial(_ranked, self.store.shown_fit)
        )

    def _show(self, lines: list[list[str]]) -> None:
        self.table.fill(["Feature", "Importance"], len(lines), lines.__getitem__)
        self._whole.setVisible(bool(lines))


def _ranked(fit: Fit | None, task: Task) -> list[list[str]]:
    """Of documents, only the terms that count at all."""
    shares = fit.model.importances() if fit and fit.model else None
    if fit is None or shares is None or not shares.any():
        return []
    order = np.argsort(-shares, kind="stable")
    shown = order[: np.count_nonzero(shares)] if fit.problem.kind.sparse else order
    return [[fit.problem.names[place], percent(shares[place])] for place in shown]
