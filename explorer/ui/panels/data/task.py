"""Whether a numeric target is predicted as a number or as classes."""

from functools import partial

from PySide6.QtWidgets import QInputDialog, QWidget

from explorer.core.dataset import Dataset
from explorer.core.targets import Quantity, Task
from explorer.scene.edits.target import cut_target, set_task
from explorer.tables.columns.numerals import number
from explorer.ui.state.store import Store

TASK_TITLES = {"regress": "A number", "classify": "Classes", "cut": "Cut into classes…"}
_CUT_PROMPT = (
    "Cut at the median, or at these values, with commas between them.\n"
    "A value that is equal to a cut goes below it."
)


def has_numeric_target(data: Dataset) -> bool:
    """Whether it is a quantity, or could be one."""
    if isinstance(data.target, Quantity):
        return bool(data.labelled.any())
    names = [style.name for style in data.classes]
    return len(names) > 2 and all(number(name, ".") is not None for name in names)


def choose_task(store: Store, task: Task) -> None:
    store.edit("Change the task", partial(set_task, task=task), handmade=False)


def ask_for_cuts(store: Store, parent: QWidget) -> None:
    typed, accepted = QInputDialog.getText(parent, "Cut into classes", _CUT_PROMPT, text="median")
    if accepted:
        store.edit("Cut into classes", partial(cut_target, typed=typed), handmade=False)
