import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from explorer.core.dataset import Column, new_dataset, strings
from explorer.scene.opening import table_scene
from explorer.scene.stages.pairs import ranked_pairs
from tests.ui.panels.scoring import arrays, click_on, open_dialog, press_ok, shown, validated

NUMBERS = ("<b>x", "a&b", "c", "d")


@pytest.fixture
def table():
    """The last two numeric columns tell the classes apart."""
    random = np.random.default_rng(1)
    codes = np.arange(40) % 2
    values = random.normal(size=(40, 4)) + codes[:, None] * [0, 0.5, 2, 2]
    columns = [Column(name, "number", values[:, i].copy()) for i, name in enumerate(NUMBERS)]
    columns.append(Column("colour", "category", strings(["red", "green", "blue", "red"] * 10)))
    return table_scene(new_dataset("Table", columns, "class", ["AB"[code] for code in codes]))


def test_a_generator_follows_its_sliders(app):
    app.choose("Data", ("shape", "circles"))
    app.push("Size and noise")
    app.type_into("Size value", "60")
    app.type_into("Noise value", "0")
    X, y = arrays(app.scene)
    assert app.control("Data").currentText() == "Circles, 60 rows"
    assert all(np.ptp(np.hypot(*X[y == name].T)) < 0.02 for name in "AB")
    app.type_into("Flipped value", "0.1")
    assert np.sum(arrays(app.scene)[1] != y) == 6
    app.type_into("Size value", "1")
    assert len(app.scene.data) == 60


def test_generating_again_drops_the_noise_features(app):
    app.menu("add-noise")
    assert app.control("x axis").count() == 7
    app.push("Size and noise")
    app.type_into("Seed value", "4")
    assert app.scene.features.inputs == ("x", "y")
    assert not app.workspace.data.more.isVisible()


def test_axes_and_class_are_chosen_by_name(launch, table):
    app = launch(table)
    assert app.control("x axis").currentText() == "<b>x"
    app.choose("x axis", "d")
    app.choose("y axis", "d")
    assert np.array_equal(app.store.positions, arrays(table, ("a&b", "d"))[0])
    app.choose("Column to predict", "colour")
    assert {style.name for style in app.scene.data.classes} == {"red", "green", "blue"}
    app.choose("Data", ("sample", "iris"))
    assert app.control("Data").currentText() == "Iris, 150 rows"


@pytest.mark.parametrize("place", [0, 1])
def test_the_gallery_offers_the_score_that_its_first_pair_then_gets(launch, table, place):
    app = launch(table)
    app.menu("pairs")
    dialog, ranked = open_dialog(app), ranked_pairs(table.data)
    caption, item, pair = dialog.note.text(), dialog.list.item(place), ranked[place]
    assert dialog.list.count() == 10  # of four columns of numbers and one of categories
    assert item.text() == f"x: {pair.x}\ny: {pair.y}\nrating {100 * pair.accuracy:.0f}"
    click_on(app, dialog.list.viewport(), dialog.list.visualItemRect(item).center())
    press_ok(app, dialog)
    assert app.scene.features.inputs == (pair.x, pair.y)
    assert app.scene.features.chooses_pair == (place == 0)
    assert place or f"scores {100 * app.store.score.cv_score:g}%." in caption


def test_all_features_and_principal_components(launch, table):
    app = launch(table)
    X, y = arrays(table, NUMBERS)
    X = np.column_stack(
        [X, table.data.column("colour").values[:, None] == ["blue", "green", "red"]]
    )
    app.push("More than two features")
    app.push("Use all features")
    assert shown(app, "cv_score") == pytest.approx(validated(KNeighborsClassifier(5), X, y))
    app.push("Principal components")
    candidates = [abs(PCA(2).fit_transform(each)) for each in (X, scale(X))]
    assert any(np.allclose(abs(app.store.positions), each) for each in candidates)
    app.push("More than two features")
    app.type_into("k value", "3")
    assert not app.workspace.data.more.is_open


def test_a_category_column_joins_one_hot(launch, table):
    app = launch(table)
    app.menu("columns")
    dialog = open_dialog(app)
    app.push("None", dialog)
    assert not dialog.buttons.button(dialog.buttons.StandardButton.Ok).isEnabled()
    app.push("All", dialog)
    dialog.list.setCurrentRow(0)
    QTest.keyClick(dialog.list, Qt.Key.Key_Space)
    app.settle()
    assert dialog.total.text() == "6 features."
    press_ok(app, dialog)
    X, y = arrays(table, NUMBERS[1:])
    X = np.hstack([X, table.data.column("colour").values[:, None] == ["red", "green", "blue"]])
    assert shown(app, "cv_score") == pytest.approx(validated(KNeighborsClassifier(5), X, y))
