"""Codes for missing values, in the banner and the import dialog."""

import pytest
from PySide6.QtTest import QTest

from explorer.ui.panels.data.import_dialog import ImportDialog


@pytest.fixture
def coded(tmp_path):
    """-1 is a code in `age` and in `mass`, which is not plotted, but a value in `tilt`."""
    ages, masses = [-1] * 4 + list(range(24, 50)), list(range(50, 77)) + [-1] * 3
    rows = [f"{ages[row]},{row % 3 - 1},{masses[row]},{'ab'[row % 2]}" for row in range(30)]
    (path := tmp_path / "coded.csv").write_text("\n".join(["age,tilt,mass,class", *rows]))
    return path


def gaps(app):
    return [int(column.missing().sum()) for column in app.scene.data.columns]


def test_one_click_treats_a_code_as_missing(app, coded):
    app.window.opener.open_path(coded, adjust=lambda scene: scene)
    app.settle()
    assert "'age' has -1 in 4 rows" in app.banner
    app.push("Treat as missing")
    assert (gaps(app), "has -1" in app.banner) == ([4, 0, 3], False)
    app.press("Ctrl+Z")
    assert gaps(app) == [0, 0, 0]


def test_missing_values_typed_in_the_import_dialog_apply_to_a_test_file_too(app, coded, replies):
    replies(coded)
    app.menu("import")
    (dialog,) = app.window.findChildren(ImportDialog)
    QTest.keyClicks(dialog.na_values, "age=-1, mass=-1")
    app.settle()
    assert dialog.preview.item(1, 0).text() == ""
    dialog.accept()
    app.settle()
    replies(coded)
    app.menu("test-file")
    assert gaps(app) == [8, 0, 6]
