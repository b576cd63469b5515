import base64
import gc
import io
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget
from sklearn.linear_model import LogisticRegression

import explorer
from explorer.scene.edits.rows import add_points
from explorer.ui.window import guest
from explorer.ui.window.main_window import MainWindow

X, Y = [[1, 1], [2, 1], [5, 4], [6, 5]], [0, 0, 7, 7]
# Adds a point of the second class to the window that is open, and closes it.
EDIT = """
def edit_and_close():
    import numpy as np
    from PySide6.QtWidgets import QApplication
    from explorer.scene.edits.rows import add_points
    (window,) = [w for w in QApplication.topLevelWidgets() if w.isVisible() and hasattr(w, "store")]
    window.store.edit("Add", lambda scene: add_points(scene, np.array([[3.0, 9.0]]), 1))
    window.close()
"""


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr("explorer.ui.window.guest.own_folder", lambda: tmp_path)


def edit_and_close():
    (window,) = [w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow)]
    window.store.edit("Add", lambda scene: add_points(scene, np.array([[3.0, 9.0]]), 1))
    window.close()


def host_state(app):
    looks = app.styleSheet(), app.palette(), app.font(), app.quitOnLastWindowClosed()
    return *looks, app.applicationName(), sys.excepthook, sys.getswitchinterval(), gc.isenabled()


def test_a_picture_shows_the_estimators_regions(tmp_path):
    class Unimportable(LogisticRegression):
        pass

    with ThreadPoolExecutor() as threads:
        image = threads.submit(
            explorer.picture, X, Y, Unimportable(), ["regions"], (640, 480)
        ).result()
    pixels = np.asarray(Image.open(io.BytesIO(image._repr_png_())).convert("RGB"), dtype=int)
    assert pixels.shape == (480, 640, 3)
    low, high = pixels[380, 200], pixels[80, 450]
    assert low[2] > low[0] + 20  # blue
    assert high[0] > high[2] + 20  # orange
    image.save(tmp_path / "figure.svg")
    assert "Unimportable" in "".join(
        ElementTree.parse(tmp_path / "figure.svg").getroot().itertext()
    )


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"layers": ["regoins"]}, "no layer 'regoins'"),
        ({"size": (0, 5)}, "size must"),
        (
            {
                "model": explorer.Svm(C=np.inf),
                "y": [0, 1, 1, 0],
                "X": [[0, 0], [0, 1], [1, 0], [1, 1]],
            },
            "separat",
        ),
    ],
)
def test_a_picture_that_cannot_be_drawn_says_why(given, cause):
    with pytest.raises(ValueError, match=cause):
        explorer.picture(**{"X": X, "y": Y} | given)


def test_show_works_twice_beside_another_window_and_leaves_the_host_alone(qapp, qtbot):
    qtbot.addWidget(other := QWidget())
    other.show()
    before, points = host_state(qapp), (X, Y)
    for _ in range(2):
        QTimer.singleShot(0, edit_and_close)
        points = explorer.show(*points)
    assert points.X.tolist() == [*X, [3, 9], [3, 9]]
    assert points.y.tolist() == [*Y, 7, 7]
    assert host_state(qapp) == before
    assert other.isVisible()


def test_a_frame_comes_back_as_a_frame(qapp):
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(kind=["p", None, "q", "q"])
    QTimer.singleShot(0, edit_and_close)
    points = explorer.show(frame, "kind")
    assert points.X.to_dict("list") == {"a": [1, 2, 5, 6, 3], "b": [1, 1, 4, 5, 9]}
    assert points.y.tolist() == ["p", None, "q", "q", "q"]


def test_under_a_running_loop_it_returns_at_once_and_follows_the_edits(qapp):
    loop, seen = QEventLoop(), []

    def cell():
        seen.append(explorer.show())
        loop.quit()

    before = host_state(qapp)
    QTimer.singleShot(0, cell)
    loop.exec()
    assert seen[0].X.shape == (0, 2)
    assert host_state(qapp) == before
    edit_and_close()
    assert (seen[0].X.tolist(), seen[0].y.tolist()) == ([[3, 9]], ["B"])


def test_beside_another_binding_the_window_has_a_process_of_its_own():
    program = EDIT + textwrap.dedent("""
        import sys, types
        sys.modules["PyQt5.QtCore"] = types.ModuleType("PyQt5.QtCore")
        import explorer, explorer.api.showing as showing

        def edited(scene):
            from PySide6.QtCore import QTimer
            from explorer.api.showing import _edited
            from explorer.ui.application import application
            application()
            QTimer.singleShot(0, edit_and_close)
            return _edited(scene)

        showing._edited = edited
        print(explorer.show([[1, 1], [2, 2]], [4, 5]).y.tolist(), "PySide6" in sys.modules)
    """)
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[4, 5, 5] False"


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # the kernel's client, on Windows
def test_in_a_real_kernel():
    kernel, client = start_new_kernel()

    def cell(code):
        outputs = []
        reply = client.execute_interactive(code, output_hook=outputs.append, timeout=90)["content"]
        assert reply["status"] == "ok", reply
        return next(
            (o["content"]["data"] for o in outputs if o["msg_type"] == "execute_result"), {}
        )

    try:
        cell(f"import explorer\n{EDIT}")
        assert base64.b64decode(cell(f"explorer.picture({X}, {Y})")["image/png"])[1:4] == b"PNG"
        cell("from PySide6 import QtCore, QtWidgets\napp = QtWidgets.QApplication([])")
        cell(f"QtCore.QTimer.singleShot(0, edit_and_close)\npoints = explorer.show({X}, {Y})")
        assert cell("points.y.tolist()")["text/plain"] == "[0, 0, 7, 7, 7]"
        # One cell: ipykernel can miss a request that comes just as it goes back to Qt's loop.
        last = "%gui qt\npoints = explorer.show(*points)\nedit_and_close()\nlen(points.X)"
        assert cell(last)["text/plain"] == "6"
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


@pytest.mark.parametrize(("model", "axes"), [(None, ("b", "d")), (explorer.Knn(), ("a", "b"))])
def test_without_a_model_show_opens_on_the_most_telling_pair(qapp, monkeypatch, model, axes):
    rows = np.random.default_rng(0).normal(size=(100, 4))
    labels, opened = rows[:, 1] > rows[:, 3], []
    monkeypatch.setattr(guest, "show_scene", opened.append)
    explorer.show(pd.DataFrame(rows, columns=list("abcd")), labels, model)
    assert (opened[0].features.x, opened[0].features.y) == axes
