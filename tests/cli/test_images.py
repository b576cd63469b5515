"""Images on the command line, and in the generated script."""

import runpy

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

DIGITS = load_digits()


@pytest.fixture
def table(tmp_path):
    np.savetxt(path := tmp_path / "a.tra", np.c_[DIGITS.data, DIGITS.target][:100], "%d", ",")
    return path


def test_the_shape_is_guessed_and_can_be_overruled(run, table):
    for source in ("digits", table):
        for flag, shape in (
            ("", [8, 8]),
            ("--image-shape 4x16", [4, 16]),
            ("--image-shape none", None),
        ):
            assert run(f"describe --json {flag}", source).json["image_shape"] == shape
    assert run("describe iris --json").json["image_shape"] is None
    assert len(run("evaluate --json", table).json["features"]) == 64
    assert len(run("evaluate --json --image-shape none", table).json["features"]) == 2
    assert len(run("evaluate iris --json --image-shape 2x2").json["features"]) == 4
    assert "25 pixels, but there are 64" in run("describe --image-shape 5x5", table).err
    assert "HEIGHTxWIDTH" in run("evaluate --image-shape 8", table).err


def test_the_script_projects_and_scores_as_the_program_does(run, table, capsys, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    ours = run("evaluate --json", table).json["results"]["knn"]["cv_accuracy"]
    run("script", table, "-o", script := table.with_suffix(".py"))
    names = runpy.run_path(str(script))
    names["plt"].close("all")
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(ours)
    assert np.allclose(names["points"], PCA(2).fit_transform(DIGITS.data[:100]))
