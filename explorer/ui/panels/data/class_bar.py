"""The classes in the toolbar: pick one to paint with, or add, rename, recolour and remove."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QShowEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QColorDialog,
    QHBoxLayout,
    QInputDialog,
    QMenu,
    QSizePolicy,
    QToolButton,
)

from explorer.core.classes import ClassStyle
from explorer.core.errors import InputError
from explorer.core.targets import Quantity
from explorer.core.wording import counted, exact
from explorer.scene.edits.classes import add_class, recolour_class, remove_class, rename_class
from explorer.scene.edits.rows import parse_number
from explorer.scene.stages.axis_units import plots_height
from explorer.ui.state.store import NEW_VALUE, Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.controls import DropDown, Field, row
from explorer.ui.widgets.markers import class_icon, named_icon
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import describe, literal, plain_label, shortened

_MOST_CHIPS = 9  # one for each number key
_MOST_CHARACTERS = 16
_LIST_WIDTH = 150
_REST_OF_TOOLBAR = 820  # the tools and buttons that the chips must not push out


class ClassBar(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.choices_changed)
        line = QHBoxLayout()
        line.setSpacing(2)
        self.column.addLayout(line)
        self._group = QButtonGroup(self)
        self._group.idClicked.connect(self.choose)
        self.chips = [QToolButton() for _ in range(_MOST_CHIPS)]
        for label, chip in enumerate(self.chips):
            chip.setCheckable(True)
            self._group.addButton(chip, label)
            line.addWidget(chip)
        self.many = DropDown("Current class", "The class that the tools paint with.")
        self.many.setMinimumContentsLength(14)
        self.many.chosen.connect(self.choose)
        self.plus = QToolButton()
        describe(self.plus, "Add a class", "Adds a class. Right-click a class to change it.")
        self.plus.clicked.connect(self.add_class)
        line.addWidget(self.many)
        line.addWidget(self.plus)
        self.value = Field()
        describe(self.value, "Value of new points", "The number that a point gets when you add it.")
        self.value.editingFinished.connect(self._take_value)
        self._valued = row(plain_label("New points get"), self.value)
        self._valued.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        line.addWidget(self._valued)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_changes)
        self._shown: object = None

    def refresh(self) -> None:
        store, theme, classes = self.store, self.store.theme, self.store.scene.data.classes
        room = max(
            self.window().width() - theme.pixels(_REST_OF_TOOLBAR), theme.pixels(_LIST_WIDTH)
        )
        if (classes, theme, room) != self._shown:
            self._shown = (classes, theme, room)
            self._lay_out(classes, theme, room)
        quantity = isinstance(store.scene.data.target, Quantity)
        valued = quantity and store.scene.features.plots_columns and not plots_height(store.scene)
        self.plus.setVisible(not quantity)
        self._valued.setVisible(valued)
        if valued:
            self.value.setFixedWidth(theme.pixels(70))
            self.value.show_text(exact(store.new_value))
        self.many.show_value(store.view.label)
        if store.view.label < _MOST_CHIPS:
            self.chips[store.view.label].setChecked(True)

    def _lay_out(self, classes: tuple[ClassStyle, ...], theme: Theme, room: int) -> None:
        """Chips with names if there is room, else with their markers alone, else a list."""
        names = [shortened(style.name, _MOST_CHARACTERS) for style in classes]
        markers = len(classes) * theme.pixels(32)
        lettering = sum(QFontMetrics(theme.font()).horizontalAdvance(f" {n}  ") for n in names)
        few = len(classes) <= _MOST_CHIPS and markers <= room
        named, styles = markers + lettering <= room, Qt.ToolButtonStyle
        for label, chip in enumerate(self.chips):
            chip.setVisible(few and label < len(classes))
        for label, (chip, style) in enumerate(zip(self.chips, classes, strict=False)):
            chip.setText(literal(names[label]))
            chip.setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if named else styles.ToolButtonIconOnly
            )
            chip.setIcon(class_icon(style, theme))
            chip.setIconSize(QSize(theme.pixels(18), theme.pixels(18)))
            tip = f"Paint with {style.name} (key {label + 1}). Right-click to change it."
            describe(chip, f"Class {style.name}", tip)
        self.many.setVisible(not few)
        self.many.offer((label, style.name) for label, style in enumerate(classes))
        for label, style in enumerate(classes):
            self.many.setItemIcon(label, class_icon(style, theme))
        self.plus.setIcon(named_icon("add", theme))
        self.plus.setIconSize(QSize(theme.pixels(16), theme.pixels(16)))

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)
        super().showEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.refresh_soon()
        return False

    def choose(self, label: int) -> None:
        if label < len(self.store.scene.data.classes):
            self.store.edit_view(label=label)

    def _take_value(self) -> None:
        if self.value.isModified():
            self.value.setModified(False)
            try:
                self.store.choose(NEW_VALUE, parse_number(self.value.text()))
            except InputError as error:
                self.store.told.emit(str(error))
            self.value.show_text(exact(self.store.new_value), chosen=True)

    def add_class(self) -> None:
        if self.store.edit("Add a class", add_class):
            self.choose(len(self.store.scene.data.classes) - 1)

    def rename(self) -> None:
        label = self.store.view.label
        name = self.store.scene.data.classes[label].name
        name, accepted = QInputDialog.getText(self, "Rename the class", "Name:", text=name)
        if accepted:
            self.store.edit("Rename a class", partial(rename_class, label=label, name=name))

    def recolour(self) -> None:
        label = self.store.view.label
        present = QColor(self.store.scene.data.classes[label].colour)
        colour = QColorDialog.getColor(present, self, "Colour of the class")
        if colour.isValid():
            change = partial(recolour_class, label=label, colour=colour.name())
            self.store.edit("Recolour a class", change)

    def remove(self) -> None:
        self.store.edit("Remove a class", partial(remove_class, label=self.store.view.label))

    def _offer_changes(self, point: QPoint) -> None:
        chip, data = self.childAt(point), self.store.scene.data
        if isinstance(chip, QToolButton) and chip in self.chips:
            self.choose(self.chips.index(chip))
        if not data.classes:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename…", self.rename)
        menu.addAction("Recolour…", self.recolour)
        size = counted(int(data.class_sizes()[self.store.view.label]), "point")
        menu.addAction(f"Remove, with its {size}", self.remove)
        menu.popup(self.mapToGlobal(point))
