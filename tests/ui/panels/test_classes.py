import numpy as np
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtWidgets import QApplication, QColorDialog, QInputDialog

from tests.driving import pixels_of
from tests.ui.panels.working import cloud


def choose_from_menu_of(app, chip, start):
    middle = chip.rect().center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, middle, chip.mapToGlobal(middle))
    QApplication.sendEvent(chip, event)
    menu = QApplication.activePopupWidget()
    (action,) = [each for each in menu.actions() if each.text().startswith(start)]
    action.trigger()
    app.settle()
    menu.close()
    app.settle()


def test_a_new_class_is_the_one_that_is_painted(launch):
    app = launch(cloud()[0])
    app.push("Add a class")
    app.click((0, 0))
    assert app.control("Class C").isChecked()
    app.push("Class B")
    app.click((1, 1))
    assert app.scene.data.class_names()[-2:].tolist() == ["C", "B"]


def test_renaming_keeps_the_name_literal_and_refuses_a_double(launch, monkeypatch):
    app = launch(cloud()[0])
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("<b>a&b", True))
    choose_from_menu_of(app, app.control("Class B"), "Rename")
    chip = app.control("Class <b>a&b")
    assert chip.text() == "<b>a&&b"
    assert "&lt;b&gt;a&amp;b" in chip.toolTip()
    choose_from_menu_of(app, app.control("Class A"), "Rename")
    assert [style.name for style in app.scene.data.classes] == ["A", "<b>a&b"]


def test_a_new_colour_reaches_the_chip_and_the_canvas(launch, monkeypatch):
    app = launch(cloud()[0])
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#c81ec8"))
    choose_from_menu_of(app, app.control("Class B"), "Recolour")
    for picture in (app.screenshot(), pixels_of(app.control("Class B").grab().toImage())):
        assert (picture == (200, 30, 200)).all(axis=2).any()


def test_removing_a_class_takes_its_points_and_can_be_undone(launch):
    scene, _, labels = cloud(classes="ABC")
    app = launch(scene)
    choose_from_menu_of(app, app.control("Class B"), f"Remove, with its {np.sum(labels == 'B')} ")
    assert app.scene.data.class_names().tolist() == labels[labels != "B"].tolist()
    assert app.scene.data.classes == scene.data.classes[::2]
    app.menu("undo")
    assert app.scene.data.class_names().tolist() == labels.tolist()


def test_many_classes_become_a_list(launch):
    app = launch(cloud(classes=[f"c{n:02}" for n in range(100)], count=200)[0])
    app.choose("Current class", 57)
    app.click((20, 20))
    assert app.scene.data.class_names()[-1] == "c57"
    app.push("Add a class")
    assert len(app.scene.data.classes) == 100


def test_long_names_give_way_to_the_rest_of_the_toolbar(launch):
    app = launch(cloud(classes=[f"{n} has a rather long name" for n in range(6)])[0])
    bar = app.window.classes
    assert bar.parentWidget().sizeHint().width() <= 1280
    narrow = bar.sizeHint().width()
    app.window.resize(2200, 720)
    app.settle()
    assert bar.sizeHint().width() > 2 * narrow
