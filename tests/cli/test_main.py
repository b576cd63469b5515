import os
import signal
import subprocess
import sys
import threading
import types
from dataclasses import replace
from pathlib import Path

import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.cli.arguments import parse
from explorer.cli.names import COMMANDS
from explorer.cli.terminal import watched
from explorer.core.progress import Cancelled
from explorer.core.settings import Validation
from explorer.scene.edits.holdout import hold_out
from explorer.scene.opening import sample_scene
from explorer.scene.storage.file import save_scene
from explorer.script.program import python_script

MAIN = "import sys; from explorer.cli.main import main; sys.exit(main())"


@pytest.fixture
def calls(monkeypatch):
    """What the modules that need Qt are asked to do."""
    made = []

    def stand_in(module, result, *names):
        fake = types.ModuleType(module)
        for name in names:
            setattr(fake, name, lambda *arguments, n=name: made.append((n, *arguments)) or result)
        monkeypatch.setitem(sys.modules, module, fake)

    stand_in("explorer.ui.window.launch", 0, "run_window")
    stand_in("explorer.cli.render", (), "render", "write_report")
    stand_in("explorer.cli.plot", None, "plot_confusion", "plot_curves")
    return made


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evaluate", "needs a FILE"),
        ("evaluate nowhere.csv", "no file or sample 'nowhere.csv'"),
        ("evaluate .", "is a folder"),
        ("evaluate iris --csv wine", "not both"),
        ("evalute iris", "boundary-explorer evaluate FILE"),
        ("evaluate iris --colour red", "'--colour' is not understood"),
        ("evaluate iris --k", "--k: expected one argument"),
        ("evaluate iris --k 2.5", "'2.5' is not a whole number or all"),
        ("evaluate iris --k -1", "k must be a whole number, 1 or more"),
        ("evaluate iris --C -1e3", "C must be above 0"),
        ("evaluate iris --gamma nan", "finite"),
        ("evaluate iris --votes loud", "--votes: invalid choice"),
        ("evaluate iris --algorithms jungle", "'jungle' is not one of"),
        ("evaluate iris --folds 1", "folds must be"),
        ("evaluate iris --test-share 30", "such as 0.3"),
        ("evaluate iris --test-share 0.3 --test iris", "not both"),
        ("evaluate iris --test wine", "--test wine: There is no column"),
        ("evaluate iris --sweep C", "needs --algorithms svm"),
        ("evaluate iris --plot curve.txt", "must end in .png"),
        ("evaluate penguins --feature-weights 1,2,3", "3 weights but the model has 2 features"),
        ("evaluate moons --feature-weights -1,2", "0 or more"),
        ("evaluate moons --features x,z", "no column 'z'"),
        ("evaluate moons --features x,X", "twice"),
        ("evaluate penguins --features species", "is the class column"),
        ("evaluate novels --features document", "only names the rows"),
        ("evaluate moons --label colour", "no column 'colour'"),
        ("evaluate reviews --normalize zscore", "does not apply to documents"),
        ("evaluate reviews --nwords 0", "word n-grams, character n-grams or both"),
        ("explain penguins", "give --at"),
        ("explain penguins --at 1,2,3", "3 values but the model has 2 features"),
        ("explain iris --at 1,inf", "'inf' is not a number"),
        ("explain iris --text hello", "give --at"),
        ("explain reviews --at 1,2", "give --text"),
        ("render iris", "required: -o"),
        ("render iris -o no/such/folder.png", "no folder"),
        ("render iris -o a.png --size 800", "WIDTHxHEIGHT"),
        ("render iris -o a.png --size 0x5", "each side"),
        ("render iris -o a.png --algorithms knn svm nb", "two side by side"),
        ("iris --algorithms knn svm nb", "two side by side"),
        ("iris --features a,b", "no column 'a'"),
        ("nowhere.csv", "no file or sample"),
    ],
)
def test_a_refusal_is_one_line_that_names_the_cause(run, calls, line, cause):
    outcome = run(line)
    assert (outcome.status, outcome.out, calls) == (2, "", [])
    (said,) = outcome.err.splitlines()
    assert cause in said


@pytest.mark.parametrize(
    ("flags", "note"),
    [
        ("--C 3", "--C has no effect without --algorithms svm or logistic or descent."),
        ("--algorithms svm --k 3", "--k has no effect without --algorithms knn."),
        ("--algorithms svm --gamma 2", "--gamma has no effect without --kernel rbf or poly."),
        ("--max-depth none", "--max-depth has no effect without --algorithms dt or forest."),
        ("--nchars 2", "--nchars has no effect: the features are not documents."),
    ],
)
def test_a_flag_that_cannot_apply_is_mentioned(run, flags, note):
    outcome = run(f"evaluate moons {flags}")
    assert (outcome.status, outcome.err) == (0, note + "\n")


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_the_example_in_each_help_is_valid(run, command):
    outcome = run(f"{command} --help")
    assert outcome.status == 0
    example = outcome.out.splitlines()[-1].partition(">")[0].split()[1:]
    assert parse(example).command == (command or "window")


def test_columns_match_in_any_case_and_may_hold_commas(run, tmp_path):
    path = tmp_path / "t.csv"
    rows = "".join(f"{n * 0.7},{n % 4}.5,{n % 5}.2,{n % 3}.1,{'pq'[n % 2]}\n" for n in range(12))
    path.write_text('"Size, cm",Mass,ab,AB,Kind\n' + rows)
    found = run("evaluate --json --label kind", path, "--features", "mass, size, cm,AB").json
    assert found["features"] == ["Mass", "Size, cm", "AB"]
    assert "could be 'ab' or 'AB'" in run("evaluate --features Ab", path).err
    described = run("describe --json --label KIND --csv", path).json
    assert (described["label"], described["classes"]) == ("Kind", {"p": 6, "q": 6})


def test_the_file_may_follow_the_algorithms(run):
    assert list(run("evaluate --json --algorithms nb,dt KNN iris").json["results"]) == [
        "nb",
        "dt",
        "knn",
    ]


def test_a_probe_may_be_negative_a_category_or_a_document(run):
    assert (
        run("explain moons --at -1,-.5 --json").json
        == run("explain moons --at=-1,-0.5 --json").json
    )
    line = "explain penguins --features island,bill_length_mm --k 1 --at torgersen,46 --json"
    assert run(line).json["prediction"] == "Adelie"
    assert len(run("explain reviews --json --k 2 --text", "-good").json["neighbours"]) == 2


def test_flags_override_a_saved_scene_and_the_rest_is_kept(run, tmp_path):
    scene = hold_out(sample_scene("iris"), 0.2)
    models = (Knn(9, "distance"), Svm(C=7))
    save_scene(tmp_path / "s.json", replace(scene, models=models, validation=Validation(3, 4)))
    found = run("evaluate --k 2 --folds 6 --json", tmp_path / "s.json").json
    knn, svm = (result["settings"] for result in found["results"].values())
    assert (knn["k"], knn["votes"], svm["C"]) == (2, "distance", 7)
    assert (found["folds"], found["seed"], found["test_rows"]) == (6, 4, 30)
    only = run("evaluate --algorithms svm --json", tmp_path / "s.json").json["results"]
    assert [result["settings"]["C"] for result in only.values()] == [7]
    save_scene(tmp_path / "s.json", replace(scene, models=(Knn(1), Knn(9))))
    assert list(run("evaluate --json", tmp_path / "s.json").json["results"]) == ["knn", "knn 2"]


def test_script_prints_the_script(run):
    assert run("script moons --k 3").out == python_script(
        sample_scene("moons").with_model(0, Knn(3))
    )


def test_pictures_are_asked_for_as_typed(run, calls, tmp_path):
    out = tmp_path / "a.svg"
    run("render moons --algorithms knn svm --size 640x480 --layers regions,margin -o", out)
    run("evaluate moons --plot", out)
    run("evaluate moons --sweep k --plot")
    render, confusion, curves = calls
    assert render[1].models == (Knn(), Svm())
    assert render[2:] == (out, (640, 480), ["regions", "margin"], False)
    assert (confusion[0], confusion[2]) == ("plot_confusion", out)
    assert confusion[1][0].fit.settings == Knn()
    assert (curves[0], curves[1][0][1].parameter, curves[2]) == ("plot_curves", "k", None)


def test_the_window_gets_a_sample_ready_and_a_file_unread(run, calls, tmp_path):
    path = tmp_path / "t.csv"
    path.touch()
    assert [run("").status, run("--k 1").status, run("--k 2 --label class", path).status] == [0] * 3
    bare, flagged, (_, source, adjust, options, _) = calls
    assert bare == ("run_window", None, None, None, None)
    assert (flagged[1].data.name, flagged[1].models) == ("Moons", (Knn(1),))
    assert (source, options.label) == (path, "class")
    assert adjust(sample_scene("moons")).models == (Knn(2),)


def test_the_window_opens_a_bundled_lesson_by_name(run, calls, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "07-kd-tree").touch()
    assert [run(name).status for name in ("Lecture-instance-based", "07-kd-tree")] == [0, 0]
    assert (calls[0][1].title, calls[1][1].name) == ("Instance-based learning", "07-kd-tree")
    assert "lecture-instance-based" in run("lecture-knitting").err
    assert "takes no flags" in run("lecture-instance-based --k 3").err


def test_nothing_heavy_is_imported_before_the_window():
    code = (
        "import sys, explorer.cli.main, explorer.cli.arguments\n"
        "assert 'PySide6' not in sys.modules\n"
        "from explorer.ui.window import launch\n"
        "launch.run_window = lambda *arguments: print(*sys.modules)\n" + MAIN
    )
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True, timeout=120
    )
    loaded = set(done.stdout.split())
    assert "explorer.algorithms.svm.ui.layers" in loaded
    assert loaded.isdisjoint({"scipy", "sklearn", "tqdm"})


def test_numpy_waits_until_its_threads_can_be_limited():
    code = "import sys, explorer.cli.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-c", MAIN, "describe", "iris"],
        stdout=writing,
        stderr=subprocess.PIPE,
        timeout=120,
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_cancels_the_work(run, monkeypatch):
    stopped = threading.Event()

    def endless(*arguments):
        progress = arguments[-1]
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            while not stopped.wait(0.01):
                progress(0.5)
        except Cancelled:
            stopped.set()
            raise

    monkeypatch.setattr("explorer.cli.commands.evaluation", endless)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        outcome = run("evaluate moons")
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert (outcome.status, outcome.out, outcome.err) == (130, "", "Cancelled.\n")
    assert stopped.wait(10)


def test_a_terminal_gets_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setattr("explorer.cli.terminal._QUIET_SECONDS", 0)
    assert watched("Fitting", lambda progress: 7) == 7
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    watched("Fitting", lambda progress: progress(0.5))
    assert "Fitting:" in capsys.readouterr().err


def test_a_released_scene_is_read_with_no_ui_loaded():
    scene = Path(__file__).parents[1] / "fixtures" / "scene-v1.json"
    words = [sys.executable, "-c", MAIN, "describe", str(scene)]
    assert "Class column" in subprocess.check_output(words, text=True, timeout=120)
