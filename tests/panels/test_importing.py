import pytest

from tests.panels.scoring import open_dialog, press_ok

ROWS = "".join(f"{n},5;{n % 7};{'ab'[n % 2]};{('<b>x', 'a&b')[n % 3 > 0]}\n" for n in range(50))


@pytest.fixture
def importing(app, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(f"width;height;sort;class\n{ROWS}")
    app.window.opener.open_path(path)
    app.menu("read-again")
    return open_dialog(app)


def line(dialog, place):
    table = dialog.preview
    return [table.item(place, column).text() for column in range(table.columnCount())]


def test_the_guesses_and_a_preview_are_shown(importing):
    chosen = {name: each.value() for name, each in importing.choices.items() if each.isVisible()}
    assert chosen == {"separator": ";", "decimal": ",", "header": True, "label": "class"}
    assert line(importing, 1) == ["0.5", "0", "a", "<b>x"]


def test_overruled_guesses_apply_to_the_whole_file(app, importing):
    app.choose("Class column", "sort", importing)
    assert line(importing, 0) == ["", "", "the class", ""]
    app.choose("Kind of height", "category", importing)
    press_ok(app, importing)
    data = app.scene.data
    assert (len(data), data.label, data.column("height").kind) == (50, "sort", "category")


def test_skipping_the_header_renames_the_columns(app, importing):
    importing.skip.setValue(3)
    app.choose("First row", False, importing)
    assert importing.preview.horizontalHeaderItem(0).text() == "column 1"
    assert line(importing, 1)[0] == "2.5"
    press_ok(app, importing)
    assert len(app.scene.data) == 48


def test_a_refused_choice_can_be_taken_back(app, importing):
    ok = importing.buttons.button(importing.buttons.StandardButton.Ok)
    importing.skip.setValue(500)
    assert importing.doubts.isVisible()
    assert not ok.isEnabled()
    assert importing.preview.isRowHidden(1)
    assert app.control("Kind of height", importing).value() == "number"
    importing.skip.setValue(0)
    assert ok.isEnabled()
    assert not importing.preview.isRowHidden(1)


def test_cancel_keeps_the_data(app, importing):
    before = app.scene
    app.choose("Class column", "sort", importing)
    app.press("Esc", importing)
    assert app.scene is before
