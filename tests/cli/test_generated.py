import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from explorer.core.settings import Recipe
from explorer.tables.generators import draw_points
from tests.truth.independent import large_sample
from tests.ui.canvas.drawn import texts_in


def test_generated_points_are_scored_against_their_truth(run):
    recipe = Recipe("circles", 120, 0.3, 0.1, 4)
    found = run(
        "evaluate --generate circles --rows 120 --noise 0.3 --label-noise 10% --seed 4 --k 3 "
        "--resamples 5 --sweep k --values 3,9 --json"
    ).json
    result, model = found["results"]["knn"], KNeighborsClassifier(3).fit(*draw_points(recipe))
    assert found["bayes_error"] == pytest.approx(0.141, abs=0.001)
    assert result["train_accuracy"] == pytest.approx(model.score(*draw_points(recipe)))
    assert result["true_error"] == pytest.approx(1 - model.score(*large_sample(recipe)), abs=0.003)
    assert result["sweep"][0]["true_error"] == result["true_error"]
    parts = found["bayes_error"] + result["bias"] + result["variance"]
    assert parts == pytest.approx(result["mean_true_error"], abs=1e-9)


def test_the_text_has_the_same_figures(run):
    line = "evaluate --generate moons --k 1 --resamples 3"
    result = run(line, "--json").json["results"]["knn"]
    *_, figures, floor = run(line).out.splitlines()
    shares = [float(word[:-1]) / 100 for word in figures.split()[-5:]]
    keys = ("true_error", "bias", "variance", "mean_true_error")
    assert np.delete(shares, 1) == pytest.approx([result[key] for key in keys], abs=0.001)
    assert floor.startswith("Bayes error") and floor.endswith("8.6%")


def test_the_moons_sample_has_a_recipe_and_a_table_has_none(run):
    assert run("evaluate moons --json").json == run("evaluate --generate moons --json").json
    assert run("evaluate moons --noise 0 --json").json["bayes_error"] == 0
    found = run("evaluate iris --json").json
    assert "bayes_error" not in found and "true_error" not in found["results"]["knn"]


def test_the_other_commands_take_generated_points(run, qapp, tmp_path):
    assert run("describe --generate blobs --rows 9 --json").json["classes"] == dict.fromkeys(
        "ABC", 3
    )
    assert run("explain --generate xor --noise 0 --at=1,-1 --json").json["prediction"] == "B"
    out = tmp_path / "truth.svg"
    drawn = run(
        "render --generate gaussians --size 700x600 --layers bayes-boundary,large-errors -o", out
    )
    assert (drawn.status, drawn.err) == (0, "")
    assert {"Bayes boundary", "true error", "Bayes error 9.6%"} <= set(texts_in(out.read_bytes()))
    assert "needs generated points" in run("render iris --layers bayes-boundary -o", out).err
    assert "no effect" in run("describe --generate gaussians --noise 1").err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("iris --generate moons", "not both"),
        ("--generate squares", "invalid choice"),
        ("--generate moons --rows 1", "--rows"),
        ("--generate moons --rows 2000000", "1,000,000"),
        ("--generate moons --noise -1", "--noise"),
        ("--generate moons --noise nan", "finite"),
        ("--generate moons --label-noise 1.5", "from 0 to 1"),
        ("--generate moons --resamples 0", "--resamples"),
        ("iris --resamples 5", "needs generated points"),
        ("iris --noise 0.1", "needs generated points"),
    ],
)
def test_refusals(run, line, cause):
    outcome = run(f"evaluate {line}")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err
