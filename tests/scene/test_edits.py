"""Edits to rows and classes."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.svm.options import with_margins
from explorer.core.classes import MAX_CLASSES
from explorer.core.dataset import UNLABELLED
from explorer.core.errors import InputError
from explorer.scene.edits import classes as class_edits
from explorer.scene.edits import rows as edits
from explorer.scene.opening import blank_documents_scene, blank_scene, sample_scene
from explorer.scene.scene import Probe
from tests.scene.test_file import assert_same_scene

PLACE = np.array([[40.0, 15.0]])


@pytest.fixture
def penguins():
    scene = sample_scene("penguins")
    yield scene
    assert_same_scene(scene, sample_scene("penguins"))  # no edit writes into its input


def row_of(scene, row):
    return {column.name: column.text(row) for column in scene.data.columns if column.text(row)}


def test_a_new_point_fills_the_plotted_columns_and_takes_the_next_number(penguins):
    scene = edits.add_points(penguins, PLACE, 2)
    assert row_of(scene, -1) == {"bill_length_mm": "40", "bill_depth_mm": "15"}
    assert (scene.data.class_names()[-1], scene.data.row_numbers[-1]) == ("Gentoo", 345)
    assert not scene.data.held_out[-1]


def test_in_a_slice_a_new_point_takes_the_probes_values_or_typical_ones(penguins):
    columns = ("bill_length_mm", "bill_depth_mm", "body_mass_g", "island")
    scene = penguins.with_features(replace(penguins.features, columns=columns, use_all=True))
    typical = row_of(edits.add_points(scene, PLACE, 0), -1)
    assert (typical["body_mass_g"], typical["island"]) == ("4050", "Biscoe")
    probed = replace(scene, probe=Probe({"body_mass_g": 3000, "island = Dream": 1}))
    chosen = row_of(edits.add_points(probed, PLACE, 0), -1)
    assert (chosen["body_mass_g"], chosen["island"]) == ("3000", "Dream")


def test_points_cannot_be_placed_or_moved_in_a_projection(penguins):
    scene = penguins.with_features(replace(penguins.features, projection=True))
    with pytest.raises(InputError, match="projection"):
        edits.add_points(scene, PLACE, 0)
    with pytest.raises(InputError, match="projection"):
        edits.move_points(scene, np.array([0]), PLACE)


def test_moving_changes_two_cells_and_shares_the_other_columns(penguins):
    scene = edits.move_points(penguins, np.array([1]), PLACE)
    assert row_of(scene, 1) == row_of(penguins, 1) | {"bill_length_mm": "40", "bill_depth_mm": "15"}
    assert row_of(scene, 0) == row_of(penguins, 0)
    assert scene.data.column("year") is penguins.data.column("year")


def test_deleting_keeps_the_other_rows_numbers(penguins):
    scene = edits.delete_rows(penguins, np.array([0, 2]))
    assert scene.data.row_numbers[:3].tolist() == [2, 4, 5]
    assert row_of(scene, 0) == row_of(penguins, 1)


def test_an_edit_that_changes_nothing_returns_the_same_scene(penguins):
    assert edits.delete_rows(penguins, np.array([], dtype=int)) is penguins
    assert edits.relabel(penguins, np.array([0]), 0) is penguins
    assert class_edits.rename_class(penguins, 0, " Adelie ") is penguins
    assert class_edits.choose_class_column(penguins, "species") is penguins


def test_relabelling(penguins):
    scene = edits.relabel(edits.relabel(penguins, np.array([0]), 2), np.array([1]), UNLABELLED)
    assert scene.data.class_names()[:3].tolist() == ["Gentoo", "", "Adelie"]


@pytest.mark.parametrize(
    ("column", "typed", "kept"),
    [
        ("year", " −1e3 ", "-1000"),
        ("year", "0", "0"),
        ("year", "", None),
        ("island", " 12 ", "12"),
        ("island", " ", None),
    ],
)
def test_typing_into_a_cell(penguins, column, typed, kept):
    assert row_of(edits.type_cell(penguins, 0, column, typed), 0).get(column) == kept


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("1,5", "with a point"), ("ten", "not a number"), ("nan", "between"), ("1e101", "between")],
)
def test_a_bad_number_is_refused(penguins, typed, cause):
    with pytest.raises(InputError, match=cause):
        edits.type_cell(penguins, 0, "year", typed)


def test_adding_a_document():
    scene = edits.add_document(blank_documents_scene(), " a fine film\n", 1)
    assert (row_of(scene, 0), scene.data.class_names()[0]) == ({"text": "a fine film"}, "B")
    with pytest.raises(InputError, match="Type a document"):
        edits.add_document(scene, "  ", 0)


def test_new_classes_have_names_and_looks_of_their_own_up_to_the_limit():
    scene = blank_scene()
    while len(scene.data.classes) < MAX_CLASSES:
        scene = class_edits.add_class(scene)
    classes = scene.data.classes
    assert [classes[2].name, classes[26].name] == ["C", "class 27"]
    assert len({(style.colour, style.marker) for style in classes}) == MAX_CLASSES
    with pytest.raises(InputError, match="limit"):
        class_edits.add_class(scene)


@pytest.mark.parametrize(("name", "cause"), [(" ", "needs a name"), ("Gentoo ", "already")])
def test_a_blank_or_taken_name_is_refused(penguins, name, cause):
    with pytest.raises(InputError, match=cause):
        class_edits.add_class(penguins, name)
    with pytest.raises(InputError, match=cause):
        class_edits.rename_class(penguins, 0, name)


def test_renaming_and_recolouring_keep_the_rest_of_a_class(penguins):
    scene = class_edits.rename_class(
        with_margins(penguins, margin_pair=("Adelie", "Gentoo")), 0, "Z"
    )
    scene = class_edits.recolour_class(scene, 0, "#101010")
    assert scene.chosen_classes == ("Z", "Gentoo")
    assert scene.data.classes[0] == replace(penguins.data.classes[0], name="Z", colour="#101010")


def test_removing_a_class_takes_its_rows_and_leaves_the_others_as_they_look(penguins):
    scene = edits.relabel(penguins, np.array([0]), UNLABELLED)
    names = scene.data.class_names()
    data = class_edits.remove_class(scene, 1).data
    assert data.class_names().tolist() == names[names != "Chinstrap"].tolist()
    assert data.classes == penguins.data.classes[::2]


def test_choosing_another_class_column_and_back_loses_nothing(penguins):
    by_year = class_edits.choose_class_column(penguins, "year")
    assert [style.name for style in by_year.data.classes] == ["2007", "2008", "2009"]
    assert "year" not in by_year.features.columns
    back = class_edits.choose_class_column(by_year, "species")
    assert back.data.column("year").kind == "number"
    assert back.data.class_names().tolist() == penguins.data.class_names().tolist()
    assert row_of(back, 100) == row_of(penguins, 100)


def test_an_axis_that_becomes_the_class_column_is_replaced():
    scene = class_edits.choose_class_column(sample_scene("iris"), "sepal width")
    assert (scene.features.x, scene.features.y) == ("sepal length", "petal length")
