"""The rules by which the app is put together. `scripts/check-app` tries the app itself."""

import configparser
import os
import pkgutil
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import explorer.algorithms
from bundle import contents
from bundle.identity import write_icon
from bundle.licences import write_licences
from explorer.core.child_process import ChildProcess


def test_what_is_found_at_run_time_is_taken():
    found = pkgutil.walk_packages(explorer.algorithms.__path__, "explorer.algorithms.")
    assert {each.name for each in found} | {"explorer.ui.canvas.layers.grid"} <= set(
        contents.own_modules()
    )
    assert {"sklearn.svm", "sklearn.tree"} <= set(contents.modules_loaded_by_name())


def test_dependencies_are_followed_and_development_tools_are_not():
    whole, excluded = set(contents.whole_libraries()), set(contents.excluded_modules())
    assert {"cloudpickle", "ziamath", "ziafont", "joblib"} <= whole
    assert {"matplotlib", "pandas", "pytest"} <= excluded
    assert excluded.isdisjoint({*whole, "explorer", "numpy", "sklearn", "PySide6"})


def test_the_program_imports_nothing_that_is_left_out():
    absent = f"sys.modules.update(dict.fromkeys({contents.excluded_modules()}))"
    names = [*contents.own_modules(), *contents.modules_loaded_by_name()]
    code = f"import sys; {absent}; [*map(__import__, {names})]"
    assert subprocess.run([sys.executable], input=code.encode(), timeout=240).returncode == 0


CHART_WITHOUT_OPENGL = """
import sys, PySide6
PySide6.__path__.insert(0, sys.argv[1])
from explorer.cli.main import main
status = main(["evaluate", "iris", "--sweep", "k", "--plot", sys.argv[2]])
print(status, *(sys.modules[name].__file__ for name in sys.argv[3:]), sep="\\n", file=sys.stderr)
"""


def test_a_chart_is_the_same_without_opengl(tmp_path):
    replaced = contents.REPLACED_MODULES
    (folder,) = {path.parent for path in replaced.values()}
    for first, picture in ((tmp_path, "with.png"), (folder, "without.png")):
        command = [sys.executable, "-c", CHART_WITHOUT_OPENGL, first, tmp_path / picture, *replaced]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert said.splitlines()[-3:] == ["0", *map(str, replaced.values())]
    assert (tmp_path / "with.png").read_bytes() == (tmp_path / "without.png").read_bytes()


def test_the_trimming_keeps_what_a_desktop_needs():
    needed = (
        "platforms/qwindows.dll platforms/libqcocoa.dylib platforms/libqxcb.so "
        "platforms/libqwayland.so platforms/libqoffscreen.so imageformats/qjpeg.dll"
    )
    assert not any(contents.is_unused_plugin(f"Qt/plugins/{each}") for each in needed.split())
    assert contents.is_unused_plugin("Qt/plugins/platformthemes/libqgtk3.so")
    assert contents.is_unused_file("PySide6/opengl32sw.dll")
    assert not contents.is_unused_file("ziamath/fonts/STIXTwoMath-Regular.ttf")


def test_the_apps_entry_point_serves_as_a_child_process(monkeypatch):
    def as_the_app(command, popen=subprocess.Popen, **options):
        return popen([command[0], contents.CHECKOUT / "bundle/start.py", *command[1:]], **options)

    monkeypatch.setattr(subprocess, "Popen", as_the_app)
    child = ChildProcess()
    assert list(child.call(lambda: (n * n for n in range(3)))) == [0, 1, 4]
    child.end()


@pytest.mark.parametrize("suffix", [".ico", ".icns", ".png"])
def test_each_systems_icon_has_the_right_colours(tmp_path, suffix):
    with Image.open(write_icon(tmp_path, suffix)) as file:
        icon = file.convert("RGBA").resize((240, 240))
    assert icon.getpixel((60, 120)) == (0x00, 0x72, 0xB2, 255)
    assert icon.getpixel((0, 0))[3] == 0


def test_the_licences_hold_each_librarys_own_text(tmp_path):
    text = write_licences(tmp_path / "Licences.txt", []).read_text("utf-8")
    for holder in ("NumPy Developers", "scikit-learn developers", "GNU LESSER GENERAL PUBLIC"):
        assert holder in text


@pytest.mark.skipif(sys.platform != "linux", reason="the menu entry is for Linux desktops")
def test_the_menu_entry_quotes_the_apps_folder(tmp_path):
    folder = tmp_path / "Zoë's 100% $apps"
    folder.mkdir()
    script = shutil.copy(contents.CHECKOUT / "bundle/add-to-menu", folder)
    subprocess.run([script], env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}, check=True)
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(tmp_path / "applications/boundary-explorer.desktop", "utf-8")
    assert (
        entry["Desktop Entry"]["Exec"]
        == rf""""{tmp_path}/Zoë's 100%% \\$apps/Boundary Explorer" %f"""
    )
    assert Path(entry["Desktop Entry"]["Icon"]) == folder / "icon.png"
