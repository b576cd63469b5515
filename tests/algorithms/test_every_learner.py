"""What follows from declaring an algorithm: its flags, scene entries, sweeps and controls."""

import json
from dataclasses import replace

import pytest

from explorer.cli.arguments import parse
from explorer.cli.main import main
from explorer.cli.scenes import with_flags
from explorer.core.errors import InputError
from explorer.core.settings import Validation
from explorer.core.targets import Classes, Quantity
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.evaluation.curves import sweep
from explorer.learn.ranges import Choices, OnOff, PerFeature
from explorer.learn.registry import learners
from explorer.scene.opening import sample_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.storage.file import load_scene, save_scene
from explorer.ui.canvas.layer import all_layers
from explorer.ui.panels.registry import TABS
from tests.fitting import classifiers, usual
from tests.ui.canvas.drawn import LABELS, POINTS, scene_of

pytestmark = pytest.mark.parametrize("kind", learners().values(), ids=list(learners()))


def samples(kind):
    """For each kind of target that it predicts, a sample with that target."""
    named = {Classes: "moons", Quantity: "sine"}
    return [(named[target], target()) for target in kind.targets]


def changed(kind, target):
    """For each parameter but the feature weights, settings in which it is not at its default."""
    for each in (each for each in kind.parameters() if each.suits(target)):
        if isinstance(each.values, OnOff):
            yield each, kind(**{each.name: not each.default})
        elif not isinstance(each.values, PerFeature):
            offered = (
                list(each.values.titles)
                if isinstance(each.values, Choices)
                else each.values.stops(50)[2:]
            )
            needed = {each.only_with[0]: each.only_with[1][0]} if each.only_with else {}
            value = next(value for value in offered if value != each.default)
            yield each, usual(kind, **needed).with_values(**{each.name: value})


def test_it_is_described(kind):
    assert kind.title and kind.tip.endswith(".") and kind().summary()
    assert all(each.tip.endswith(".") for each in kind.parameters())
    assert "normalize" in [each.name for each in kind.parameters()]
    assert set(kind.tabs) <= set(TABS)
    assert set(kind.default_layers) <= {layer.name for layer in all_layers()}


def test_each_parameter_is_checked(kind):
    for each in kind.parameters():
        with pytest.raises(InputError):
            kind(**{each.name: [-1] if isinstance(each.values, PerFeature) else "nonsense"})


def test_each_parameter_has_a_flag_and_a_scene_entry(kind, tmp_path):
    cases = [(sample, *each) for sample, target in samples(kind) for each in changed(kind, target)]
    for sample, each, settings in cases:
        names = [each.name, *([each.only_with[0]] if each.only_with else [])]
        names += ["trees"] * hasattr(settings, "trees")
        words = [f"--{name.replace('_', '-')}={getattr(settings, name)}" for name in names]
        words = [word.removesuffix("=True") for word in words]
        flags = parse(["evaluate", sample, "--algorithms", kind.name, *words])
        scene = with_flags(sample_scene(sample), flags, notes := [])
        assert (scene.models, notes) == ((settings,), [])
        save_scene(tmp_path / "scene.json", scene)
        assert load_scene(tmp_path / "scene.json").models == (settings,)


def test_each_parameter_has_a_control(kind, launch):
    sample, target = samples(kind)[0]
    app = launch(sample)
    app.menu(kind.name)
    for each, settings in changed(kind, target):
        if each.rare:
            continue
        start = settings.with_values(**{each.name: each.default})
        app.store.set("Start", models=(start,))
        app.settle()
        value = getattr(settings, each.name)
        if isinstance(each.values, Choices):
            app.choose(each.title, value)
        else:
            app.type_into(f"{each.title} value", str(value))
        assert app.store.fit.settings == settings


@pytest.mark.parametrize(("sample", "target"), [("iris", Classes()), ("diabetes", Quantity())])
def test_a_sweep_gives_the_scores_of_each_value(kind, sample, target):
    if type(target) not in kind.targets:
        pytest.skip("it does not predict that")
    examples = fit_scene(sample_scene(sample))[0].problem.examples.take(slice(150))
    others = (settings for _, settings in changed(kind, target))
    swept = {label: s for s in others for label in s.sweeps() if label not in kind().sweeps()}
    for label, settings in (dict.fromkeys(kind().sweeps(), usual(kind)) | swept).items():
        values = settings.sweep_values(label, examples, Validation(3))[1:4:2]
        curve = sweep(examples, settings, label, Validation(3), values=values)
        expected = [
            cross_validate(examples, settings.at(label, v), Validation(3)).score for v in values
        ]
        assert curve.validation.tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sample", "probe"),
    [("iris", "--at=5.5,3"), ("reviews", "--text=a good film"), ("sine", "--at=0.3")],
)
def test_the_explanation_is_of_the_models_prediction(kind, sample, probe, capsys):
    words = ["explain", sample, "--algorithms", kind.name, probe]
    if not isinstance(sample_scene(sample).data.target, kind.targets):
        assert main(words) == 2 and "does not suit this target" in capsys.readouterr().err
        return
    fit = fit_scene(scene := with_flags(sample_scene(sample), parse(words), []))[0]
    if fit.model is None:
        assert "documents" in fit.hint
        return
    label = fit.model.predict(fit.problem.probe_vector(scene.probe))[0]
    expected = fit.problem.target.value_text(label)
    assert main([*words, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["prediction"] == (
        label if fit.regressor else expected
    )
    assert main(words) == 0
    assert f"Prediction: {expected}" in capsys.readouterr().out


@pytest.mark.usefixtures("short_curves")
def test_the_window_shows_it_with_every_layer(kind, launch):
    if kind.name not in classifiers():
        pytest.skip("these points have classes")
    layers = frozenset(layer.name for layer in all_layers()) - {"resample"}
    scene = scene_of(POINTS, LABELS, usual(kind), layers=layers, at=(5, 5))
    app = launch(replace(scene, validation=Validation(folds=2)))  # nested scores cost folds²
    assert app.canvas.images["regions"].isVisible()
    assert app.tab("why").verdict.text() == app.store.explanation.verdict != ""
    assert app.tab("scores").curve.chart.curve is not None
