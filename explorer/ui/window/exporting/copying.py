"""Copies and saves the table, chart or working that has the focus or was right-clicked."""

import weakref
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QMenuBar, QWidget
from shiboken6 import isValid

from explorer.core.errors import InputError
from explorer.core.wording import counted
from explorer.tables.text_table import TextTable
from explorer.tables.writing import write_for_excel
from explorer.ui.actions import Action
from explorer.ui.application import application
from explorer.ui.state.store import Store
from explorer.ui.widgets.exportable import Drawable, Tabular, chart_painting
from explorer.ui.widgets.ids import id_of, widgets_with_id
from explorer.ui.widgets.pictures import painted_image, save_picture
from explorer.ui.window.exporting.exports import Exporter

_CHART_SIZE = QSize(1200, 800)


class Copier(QObject):
    def __init__(self, window: QWidget, store: Store, exporter: Exporter) -> None:
        super().__init__(window)
        self._window, self._store, self._exporter = window, store, exporter
        self._focused: Callable[[], QWidget | None] = lambda: None
        application().focusChanged.connect(self._follow_focus)

    def _follow_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        """The menu bar takes the focus on the way to Copy."""
        if focused and focused.window() is self._window and not isinstance(focused, QMenuBar):
            self._focused = weakref.ref(focused)

    def _target(self) -> QWidget | None:
        widget: QWidget | None = self._window.focusWidget()
        if isinstance(widget, QMenuBar):
            widget = self._focused()
        return widget if widget is not None and isValid(widget) and widget.isVisible() else None

    def _is(self, kind: type) -> bool:
        return issubclass(type(self._target()), kind)  # unlike `isinstance`, quick for a protocol

    def _charts(self) -> list[QWidget]:
        """Those on show. The enlarged one, the focused one and those in sight come first."""
        target, enlarged = self._target(), self._store.view.enlarged
        shown = (each for each in widgets_with_id(self._window) if each.isVisible())
        return sorted(
            (each for each in shown if isinstance(each, Drawable) and each.text_table().count),
            key=lambda chart: (
                not enlarged or id_of(chart) != enlarged,
                chart is not target,
                chart.visibleRegion().isEmpty(),
                chart.mapTo(self._window, QPoint()).y(),
            ),
        )

    def _required_charts(self) -> list[QWidget]:
        """The entries are not disabled instead, since the search is too slow for every edit."""
        if not (charts := self._charts()):
            raise InputError("No chart is showing. Open the Scores tab, and try again.")
        return charts

    def _title(self) -> str:
        kinds = ((Drawable, "chart"), (Tabular, "table"), (QLabel, "text"))
        return f"Copy {next((name for kind, name in kinds if self._is(kind)), 'picture')}"

    def copy_action(self) -> Action:
        return Action(
            "copy",
            "Copy",
            partial(self._run, self._copy),
            ("Ctrl+C",),
            "Copies the picture, or the table, chart or calculation that has the focus.",
            retitled=self._title,
        )

    def format_actions(self) -> tuple[Action, ...]:
        formats = {
            "Cells": TextTable.delimited,
            "Markdown": TextTable.markdown,
            "LaTeX": TextTable.latex,
        }
        return tuple(
            Action(
                f"copy-{name.lower()}",
                name,
                partial(self._run, partial(self._copy_table, write)),
                tip="Of the table or chart that has the focus.",
                enabled=partial(self._is, Tabular),
            )
            for name, write in formats.items()
        )

    def save_actions(self) -> tuple[Action, ...]:
        return (
            Action(
                "export-chart",
                "Chart…",
                partial(self._run, self._save_chart),
                tip="A chart of the open tab, as a picture.",
            ),
            Action(
                "export-numbers",
                "Numbers as CSV…",
                partial(self._run, self._save_numbers),
                tip="Of the table or chart that has the focus, or else of the first chart.",
            ),
        )

    def offer_menu(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            widget = self._window.childAt(event.pos())
            while widget is not None and not isinstance(widget, Tabular):
                widget = widget.parentWidget()
            if widget is None:
                return
            widget.setFocus()
        if not self._is(Tabular):
            return
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        entries = [(self._title(), self.copy_action())] * self._is(Drawable)
        entries += [
            (f"Copy as {each.title.replace('Cells', 'cells')}", each)
            for each in self.format_actions()
        ]
        chart, numbers = self.save_actions()
        entries += [("Save chart…", chart)] if self._target() in self._charts() else []
        entries.append(("Save as CSV…", numbers))
        for title, action in entries:
            menu.addAction(title, action.run)
        menu.popup(event.globalPos())

    def _run(self, act: Callable[[], str]) -> None:
        try:
            if message := act():
                self._store.announced.emit(message)
        except InputError as error:
            self._store.told.emit(str(error))

    def _copy(self) -> str:
        target = self._target()
        if isinstance(target, Drawable):
            _table_of(target)
            QApplication.clipboard().setImage(
                painted_image(*chart_painting(target, _CHART_SIZE, self._store.theme.dark))
            )
            return "The chart is on the clipboard."
        if isinstance(target, Tabular):
            return self._copy_table(TextTable.delimited)
        if isinstance(target, QLabel):
            text = target.selectedText() or target.text()
            QApplication.clipboard().setText(
                "\n".join(text.translate({0xA0: " ", 0x200E: ""}).splitlines())
            )
            return "The text is on the clipboard."
        self._exporter.copy_picture()
        return ""

    def _copy_table(self, write: Callable[[TextTable], str]) -> str:
        table = _table_of(self._target())
        QApplication.clipboard().setText(write(table))
        return f"Copied {counted(table.count, 'row')}."

    def _save_chart(self) -> str:
        charts = self._required_charts()
        names = [chart.accessibleName() for chart in charts]
        if (chosen := self._exporter.choose_picture("Export chart", _CHART_SIZE, names)) is None:
            return ""
        path, options = chosen
        chart = charts[options.chart]
        assert isinstance(chart, Drawable)
        save_picture(path, *chart_painting(chart, options.size, options.dark))
        return f"Wrote {path.name}."

    def _save_numbers(self) -> str:
        target = self._target() if self._is(Tabular) else self._required_charts()[0]
        assert target is not None
        text = _table_of(target).delimited(",")
        if path := self._exporter.choose_file(
            "Export numbers", target.accessibleName().lower(), ".csv"
        ):
            write_for_excel(path, text)
        return f"Wrote {path.name}." if path else ""


def _table_of(widget: QWidget | None) -> TextTable:
    if not isinstance(widget, Tabular) or not (table := widget.text_table()).count:
        raise InputError("There is nothing in it yet.")
    return table
