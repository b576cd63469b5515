import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.scene.opening import sample_scene
from tests.ui.panels.working import cloud, tab_stops


def test_the_fields_follow_the_pointer_and_typing_pins_the_probe(launch):
    app = launch(cloud(probe=None)[0])
    app.hover((1, 2))
    shown = [float(app.control(f"Probe {axis}").text()) for axis in "xy"]
    assert shown == pytest.approx([1, 2], abs=0.06)
    app.type_into("Probe x", "0.5")
    app.type_into("Probe y", "-1.25")
    assert app.scene.probe.values == {"x": 0.5, "y": -1.25}
    app.push("Unpin")
    assert app.scene.probe is None


def test_a_word_is_refused_and_the_value_comes_back(launch, qtbot):
    app = launch(cloud()[0])
    with qtbot.waitSignal(app.store.told) as told:
        app.type_into("Probe x", "far")
    assert told.args == ["'far' is not a number."]
    assert app.control("Probe x").text() == "0.3"


def test_features_off_the_canvas_can_be_typed_in_tab_order(launch):
    app = launch("novels")
    app.type_into("Probe gossip", "7")
    assert app.scene.probe.values == {"affection": 0, "jealous": 1, "gossip": 7}
    stops = tab_stops(app, app.control("Probe x"), 3)
    assert stops == ["Probe y", "Probe gossip", "Unpin"]


@pytest.mark.parametrize("sample", ["iris", "wine"])
def test_values_typed_with_tab_between_them_each_reach_their_feature(launch, sample):
    app = launch(sample)
    app.menu("use-all")
    names = app.store.fit.problem.names
    app.control("Probe x").setFocus()
    for value in range(1, len(names) + 1):
        QApplication.focusWidget().selectAll()
        QTest.keyClicks(QApplication.focusWidget(), f"{value}\t")
        app.settle()
    assert app.scene.probe.values == {name: place + 1 for place, name in enumerate(names)}


def test_fields_come_and_go_with_the_features_while_one_is_typed_in(launch):
    app = launch("novels")
    for _ in range(4):
        field = app.control("Probe gossip")
        field.setFocus()
        QTest.keyClicks(field, "2")
        app.settle()
        app.menu("use-all")
        assert not app.tab("why").probe.hidden
        app.menu("use-all")
    assert list(app.tab("why").probe.hidden) == ["gossip"]


def test_the_fields_fill_again_after_documents(launch):
    scene = cloud()[0]
    app = launch(scene)
    for each in (sample_scene("reviews"), scene):
        app.store.edit("Open", lambda _, each=each: each)
        app.settle()
        app.tab("why").probe.refresh()
    assert [app.control(f"Probe {axis}").text() for axis in "xy"] == ["0.3", "-0.2"]


def test_a_category_is_chosen_and_not_typed_as_numbers(launch):
    app = launch("penguins")
    app.menu("use-all")
    app.push("More values of the probe")
    app.choose("Probe island", "island = Dream")
    why = app.store.explanation
    values = dict(zip(why.fit.problem.names, why.vector[0], strict=True))
    assert [values[f"island = {name}"] for name in ("Biscoe", "Dream", "Torgersen")] == [0, 1, 0]
    assert app.control("Probe island").currentText() == "Dream"
    assert not any("=" in name for name in app.tab("why").probe.hidden)
