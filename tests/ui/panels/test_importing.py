from functools import partial

import pytest

from explorer.tables.options import GUESS
from explorer.tables.reading import read_table
from explorer.ui.panels.data.import_dialog import ImportDialog
from tests.ui.panels.scoring import open_dialog, press_ok

ROWS = "".join(f"{n},5;{n % 7};{'ab'[n % 2]};{('<b>x', 'a&b')[n % 3 > 0]}\n" for n in range(50))


@pytest.fixture
def importing(app, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(f"width;height;sort;class\n{ROWS}")
    app.window.opener.open_path(path)
    app.settle()
    app.menu("read-again")
    return open_dialog(app)


def line(dialog, place):
    table = dialog.preview
    return [table.item(place, column).text() for column in range(table.columnCount())]


def test_the_guesses_and_a_preview_are_shown(importing):
    chosen = {name: each.value() for name, each in importing.choices.items() if each.isVisible()}
    assert chosen == {
        "separator": ";",
        "decimal": ",",
        "encoding": "utf-8",
        "header": True,
        "label": "class",
    }
    assert line(importing, 1) == ["0.5", "0", "a", "<b>x"]


def test_overruled_guesses_apply_to_the_whole_file(app, importing):
    app.choose("Column to predict", "sort", importing)
    assert importing.preview.cellWidget(0, 2).currentText() == "the class"
    app.choose("Kind of height", "category", importing)
    press_ok(app, importing)
    data = app.scene.data
    assert (len(data), data.label, data.column("height").kind) == (50, "sort", "category")


def test_skipping_the_header_renames_the_columns(app, importing):
    importing.skip.setValue(3)
    app.settle()
    app.choose("First row", False, importing)
    assert importing.preview.horizontalHeaderItem(0).text() == "column 1"
    assert line(importing, 1)[0] == "2.5"
    press_ok(app, importing)
    assert len(app.scene.data) == 48


def test_a_refused_choice_can_be_taken_back(app, importing):
    ok = importing.buttons.button(importing.buttons.StandardButton.Ok)
    importing.skip.setValue(500)
    app.settle()
    assert importing.doubts.isVisible()
    assert not ok.isEnabled()
    assert importing.preview.isRowHidden(1)
    assert app.control("Kind of height", importing).value() == "number"
    importing.skip.setValue(0)
    app.settle()
    assert ok.isEnabled()
    assert not importing.preview.isRowHidden(1)


def test_cancel_keeps_the_data(app, importing):
    before = app.scene
    app.choose("Column to predict", "sort", importing)
    app.press("Esc", importing)
    assert app.scene is before


def test_an_encoding_is_chosen_with_its_preview(app, tmp_path):
    path = tmp_path / "fish.csv"
    path.write_bytes("длина,y,class\n1.5,2,треска\n2.5,4,скат\n".encode("cp1251"))
    app.window.opener.open_path(path)
    app.settle()
    assert "Windows-1252" in app.banner
    app.menu("read-again")
    dialog = open_dialog(app)
    assert (dialog.choices["encoding"].value(), line(dialog, 1)[2]) == ("cp1252", "òðåñêà")
    app.choose("Encoding", "utf-8", dialog)
    assert "not text in UTF-8" in dialog.doubts.text()
    app.choose("Encoding", "cp1251", dialog)
    assert line(dialog, 1)[2] == "треска"
    press_ok(app, dialog)
    assert (app.scene.features.x, app.scene.data.class_names()[1]) == ("длина", "скат")
    assert "Windows-1252" not in app.banner


def test_an_encoding_can_be_chosen_for_a_file_that_is_refused(app, tmp_path):
    path = tmp_path / "pets.csv"
    path.write_bytes("x,y,class\n1.5,2,ねこ、\n2.5,4,いぬ\n".encode("shift_jis"))
    read = partial(read_table, path)
    ImportDialog(path.name, read, GUESS, app.store.workers, app.window).open()
    app.settle()
    dialog = open_dialog(app)
    app.choose("Encoding", "cp932", dialog)
    assert line(dialog, 1) == ["1.5", "2", "ねこ、"]
    assert dialog.buttons.button(dialog.buttons.StandardButton.Ok).isEnabled()


def test_the_column_that_a_short_header_leaves_out_can_be_chosen(app, tmp_path):
    path = tmp_path / "short.csv"
    path.write_text("a,b\n" + "".join(f"{n}.5,{n % 5}.25,{n % 7}.75\n" for n in range(20)))
    app.window.opener.open_path(path)
    app.settle()
    dialog = open_dialog(app)
    app.choose("No name for", "first", dialog)
    press_ok(app, dialog)
    assert app.scene.data.names("number") == ("column 1", "a", "b")


def test_the_doubtful_class_that_was_shown_is_the_one_that_opens(app, tmp_path):
    path = tmp_path / "long.csv"
    last = [f"{n % 3}" for n in range(5000)] + ["0.5"]  # a measurement, as only the last row shows
    rows = (f"{'pq'[n % 2]},{n}.5,{'uvw'[n % 3]},{n % 7}.5,{cell}\n" for n, cell in enumerate(last))
    path.write_text("a,b,c,d,result\n" + "".join(rows))
    dialog = ImportDialog(
        path.name, partial(read_table, path), GUESS, app.store.workers, app.window
    )
    chosen = []
    dialog.chosen.connect(chosen.append)
    app.settle()
    assert dialog.choices["label"].value() == "result" != read_table(path).data.label
    dialog.accept()
    app.settle()
    assert chosen[0].label == "result"
