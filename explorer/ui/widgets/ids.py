"""The stable ids by which a view names a section, a chart or a table."""

from PySide6.QtCore import QRegularExpression
from PySide6.QtWidgets import QWidget

_PREFIX = "id:"  # of the object's name, since Qt and pyqtgraph name widgets too


def set_id(widget: QWidget, name: str) -> None:
    """Let a view enlarge the widget or scroll to it. Files hold the id, so never change one."""
    widget.setObjectName(_PREFIX + name)


def id_of(widget: QWidget) -> str:
    return widget.objectName().removeprefix(_PREFIX)


def widgets_with_id(holder: QWidget, name: str | None = None) -> list[QWidget]:
    """Those inside `holder` that have this id, or by default any id."""
    wanted = QRegularExpression(f"^{_PREFIX}") if name is None else _PREFIX + name
    return list(holder.findChildren(QWidget, wanted))
