from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QScrollArea
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from explorer.core.wording import listed
from explorer.scene.opening import sample_scene
from tests.driving import pixels_of
from tests.ui.panels.scoring import FOLDS, arrays

pytestmark = pytest.mark.usefixtures("qapp")
ACCENT = (0x5B, 0x47, 0xD0)


def words_in(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return [text.text.strip() for text in texts if text.text]


def curve_pixels(image):
    return np.all(pixels_of(image) == ACCENT, axis=2).sum()


def test_each_algorithm_gets_its_confusion_matrix(run, tmp_path):
    out = tmp_path / "matrix.svg"
    assert run("evaluate moons --algorithms knn nb --plot", out).status == 0
    (X, y), expected = arrays(sample_scene("moons")), []
    for model in (KNeighborsClassifier(5), GaussianNB()):
        predicted = cross_val_predict(model, X, y, cv=FOLDS)
        expected += map(str, confusion_matrix(y, predicted).flat)
        by_class = precision_recall_fscore_support(y, predicted, average=None)
        expected += [f"{v:.2f}" for v in np.ravel(by_class[:3])]
    assert [word for word in words_in(out) if word[0].isdigit()] == expected


def test_class_names_are_written_out_as_text(run, tmp_path):
    names = ["<=50K", "<b>x", "a&b and a longer name"]
    table, out = tmp_path / "names.csv", tmp_path / "matrix.svg"
    table.write_text("x,y,class\n" + "".join(f"{n / 7},{n % 4},{names[n % 3]}\n" for n in range(9)))
    assert run("evaluate", table, "--plot", out).status == 0
    assert [words_in(out).count(name) for name in names] == [3, 3, 3]
    assert any(word.startswith("training accuracy") for word in words_in(out))


def test_a_sweep_is_drawn_in_each_format(run, tmp_path):
    for suffix in ("png", "svg", "pdf"):
        result = run("evaluate moons --sweep k --json --plot", tmp_path / f"curve.{suffix}").json
    assert curve_pixels(QImage(str(tmp_path / "curve.png"))) > 1000
    assert (tmp_path / "curve.pdf").read_bytes().startswith(b"%PDF")
    words = words_in(tmp_path / "curve.svg")
    assert {"← overfitting", "underfitting →", "k = 5", "training"} <= set(words)
    tied = listed(result["results"]["knn"]["tied_for_best"], 5)
    assert f"is at k = {tied}, which tie." in " ".join(words)


def test_no_line_of_an_svg_relies_on_the_reader_to_keep_its_width(run, tmp_path):
    out = tmp_path / "curve.svg"
    assert run("evaluate moons --sweep k --plot", out).status == 0
    lines = [
        group
        for group in ElementTree.parse(out).iter("{http://www.w3.org/2000/svg}g")
        if group.get("stroke") == "#5b47d0" and group.find("{*}path") is not None
    ]
    assert lines
    assert all(line.get("transform").startswith("matrix(1,0,0,1,") for line in lines)


def test_without_a_file_it_opens_a_window(run):
    pictures = []

    def look_and_close():
        for window in QApplication.topLevelWidgets():
            if isinstance(window, QScrollArea) and window.isVisible():
                pictures.append(window.grab().toImage())
                window.close()
                timer.stop()

    timer = QTimer(interval=20)
    timer.timeout.connect(look_and_close)
    timer.start()
    assert run("evaluate moons --sweep k --plot").status == 0
    assert curve_pixels(pictures[0]) > 1000
