"""The app's window, driven with xdotool on the display that `scripts/check-app` gives it."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from bundle.checks.built_app import PIPES
from explorer.algorithms.knn.learner import Knn
from explorer.learn.registry import learners
from explorer.scene.opening import sample_scene
from explorer.scene.storage.file import load_scene
from explorer.teaching.lessons.file import bundled_lesson, bundled_lessons, save_lesson
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.view.controls import tab_names
from tests.desktop import BLUE_TINT, ORANGE_TINT, Desktop, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="xdotool drives only X displays")
MAIN_WINDOW = ". Boundary Explorer$"


class AppWindow(Desktop):
    def __init__(self, built, folder):
        super().__init__(dict(os.environ))
        self.built, self.folder = built, folder

    def launch(self, *words):
        command = [*self.built.window, *map(self.built.word, words)]
        self.start(*command, env=self.built.environment, cwd=self.folder, **PIPES)

    def drop(self, *files):
        """As the desktop starts the app for files that are dropped on it."""
        self.launch(*files)
        self.drawn()

    def drawn(self):
        until(lambda: self.share_of(BLUE_TINT, ORANGE_TINT) > 0.01)

    def still(self):
        """Waits until the screen has stopped changing."""
        shots = [None]
        until(lambda: shots.append(self.screenshot()) or shots[-1] == shots[-2], pause=0.7)
        return shots[-1]

    def press(self, *keys):
        self.focus(MAIN_WINDOW)
        self.xdotool("key", "--delay", 150, *keys)

    def click(self, x, y, button):
        self.xdotool("mousemove", "--window", self.focus(MAIN_WINDOW), x, y, "click", button)
        self.still()

    def answer(self, title, *keys):
        self.focus(f"^{title}$")
        self.still()
        self.xdotool("key", "--delay", 80, *keys)

    def name_file(self, title, name):
        """In a file dialog, which starts in the working folder."""
        self.answer(title, "Home", "shift+End")
        self.xdotool("type", "--delay", 40, name)
        self.xdotool("key", "Return")
        until((self.folder / name).exists)
        return self.folder / name

    def saved_scene(self, name):
        self.press("ctrl+shift+s")
        return load_scene(self.name_file("Save scene", f"{name}.scene.json"))

    def quit(self):
        self.still()
        self.press("ctrl+q")
        _, errors = self.programs[-1].communicate(timeout=90)
        assert self.programs[-1].returncode == 0
        assert b"Traceback" not in errors, errors


@pytest.fixture
def window(built, folder, tmp_path):
    shutil.rmtree(built.own_folder, ignore_errors=True)
    window = AppWindow(built, folder)
    yield window
    window.screenshot().save(tmp_path / "screen.png")
    print("The last of the screen is in", tmp_path / "screen.png")
    window.end_programs()
    until(lambda: not window.windows("Boundary Explorer"))
    log = built.own_folder / "errors.log"
    assert not log.exists(), log.read_text("utf-8")


def test_open_click_fit_save_and_export(window, workbook):
    window.drop(workbook)
    until(lambda: window.windows("mes mesures"))
    window.click(520, 300, 1)
    window.click(700, 520, 3)
    before = window.still()
    window.press(f"ctrl+{list(learners()).index('svm') + 1}")
    until(lambda: window.still() != before)
    window.drawn()
    scene = window.saved_scene("my work")
    assert scene.models[0].name == "svm"
    assert scene.data.labels.tolist()[40:] == [0, 1]
    window.press("ctrl+e")
    window.answer("Export picture", "End", "Return")
    assert window.name_file("Export picture", "my picture.pdf").read_bytes().startswith(b"%PDF")
    window.quit()
    window.drop(window.folder / "my work.scene.json")
    until(lambda: window.windows("^my work"))
    window.quit()


def child_processes(window):
    """Found by their command line, since under Wine they are not the window's children."""
    search = ["pgrep", "--full", f"{window.built.folder.name}.*-m explorer.core.child_process"]
    return subprocess.run(search, capture_output=True).stdout.split()


def is_fitting(children):
    """One has worked for longer than the spare. Cancel would not end one that is still starting."""
    listing = ["ps", "-o", "times=", "-p", b",".join(children)]
    seconds = list(map(int, subprocess.run(listing, capture_output=True).stdout.split()))
    return max(seconds) - min(seconds) >= 3


def test_a_slow_svm_can_be_cancelled_and_its_processes_end_with_the_app(window, folder):
    random = np.random.default_rng(0)
    age, pay = random.integers(18, 60, 20_000), random.integers(15_000, 150_000, 20_000)
    rows = np.column_stack([age, pay, random.normal(2000 * age + pay, 30_000) > 160_000])
    np.savetxt(folder / "raw.csv", rows, "%d", ",", header="age,pay,bought", comments="")
    window.launch(folder / "raw.csv", "--algorithms", "svm", "--kernel", "rbf", "--C", "1e6")
    until(lambda: len(child_processes(window)) > 1)  # one fits, and a spare waits
    started = set(child_processes(window))
    until(lambda: is_fitting(started), pause=0.5)
    assert len(window.windows(".")) == 1, "a child opened a window or a console"
    size = window.xdotool("getwindowgeometry", window.focus(MAIN_WINDOW))
    width, height = map(int, re.search(r"(\d+)x(\d+)", size).groups())
    window.click(width - 45, height - 13, 1)  # Cancel
    until(lambda: started - set(child_processes(window)))
    assert window.share_of(BLUE_TINT, ORANGE_TINT) < 0.01, "the fit went on to its end"
    window.press("ctrl+1")
    window.drawn()
    window.quit()
    until(lambda: not child_processes(window))


def test_every_classifier_and_tab_needs_nothing_from_outside(window):
    window.drop()
    for place in range(1, min(len(learners()), 9) + 1):
        window.press(f"ctrl+{place}")
        for tab in range(1, min(len(tab_names()), 9) + 1):
            window.press(f"alt+{tab}")
            time.sleep(0.3)
        window.still()
    assert window.saved_scene("last").models[0].name == list(learners())[:9][-1]
    mapped = Path(f"/proc/{window.programs[-1].pid}/maps").read_text()
    outside = {path for path in re.findall(r"/.*", mapped) if str(window.built.folder) not in path}
    assert not [path for path in outside if re.search("python|site-packages|Qt6", path)]
    window.quit()


def test_a_bundled_lesson_plays_to_its_end(window):
    lesson = bundled_lesson(bundled_lessons()[0][0])
    window.drop()
    window.press("alt+l", "s", "Return")
    until(lambda: window.windows(f"^{lesson.title}"))
    for _ in lesson.steps[1:]:
        before = window.still()
        window.press("ctrl+shift+Down")
        until(lambda before=before: window.still() != before)
    window.quit()


def test_a_dropped_lesson_with_formulas_plays(window, folder):
    text = r"The distance is $\sqrt{\sum_i (x_i - y_i)^2}$, and **k** is {k}."
    steps = [Step(f"Step {k}", text, sample_scene("moons").with_model(0, Knn(k))) for k in (1, 9)]
    save_lesson(folder / "leçon 1.json", Lesson("Formulas", tuple(steps)))
    window.drop(folder / "leçon 1.json")
    until(lambda: window.windows("^Formulas"))
    window.press("Next")
    assert window.saved_scene("second step").models == (Knn(9),)
    window.quit()


def test_the_manual_opens(window):
    window.drop()
    window.press("shift+F1")
    window.answer("Manual", "Escape")
    window.quit()


def test_a_refusal_is_shown(window, folder):
    command = [*window.built.window, window.built.word(folder)]
    program = window.start(*command, env=window.built.environment, **PIPES)
    window.answer("Boundary Explorer", "Return")
    assert program.wait(90) == 2
