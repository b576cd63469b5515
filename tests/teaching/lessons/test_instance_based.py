"""What the lecture on instance-based learning says, against brute force and scikit-learn."""

import re
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from sklearn.preprocessing import minmax_scale

from explorer.algorithms.knn.curse import as_shares, on_random_points, probe_distances, tree_work
from explorer.algorithms.knn.feature_weights import classroom_rule, search_weights
from explorer.learn.vectors.collocations import collocations
from explorer.measures.figures import NOT_APPLICABLE, figure_values, figures_in
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from explorer.teaching.editor.review import text_faults
from explorer.teaching.lessons.file import bundled_lesson
from explorer.ui.canvas.picture import shows_score_line
from tests import reference
from tests.teaching.lessons.test_claims import changed, grid, number, shown, table, tied_share
from tests.teaching.lessons.test_played import Student

STEPS = {step.name: step for step in bundled_lesson("lecture-instance-based").steps}
# These are worked out in the tests of their own steps.
CHECKED_BELOW = re.compile(r"(probe|nearest)_[xy]|.*_error|best_k")


def scene_of(name):
    return STEPS[name].scene


def says(name, words):
    return any(words in text for text in STEPS[name].texts)


def ticked(name):
    question = STEPS[name].question
    return question.choices[int(question.answer) - 1]


def typed_table(name):
    """The numbers and the classes of the table in a step's text."""
    lines = [line for line in STEPS[name].text.splitlines() if line.startswith("|")][2:]
    cells = np.array([re.findall(r"[\w.?]+", line)[1:] for line in lines])
    return cells[:, :-1].astype(float), cells[:, -1].tolist()


def answers(scene, side=0):
    X, y = table(scene)
    return reference.knn_predict(X, y, grid(X), scene.models[side])


@pytest.mark.parametrize("name", STEPS)
def test_a_step_shows_the_figures_that_a_student_would_work_out(name):
    step = STEPS[name]
    assert not list(text_faults(step))
    assert not step.view.tab or step.view.tab in step.view.controls
    names = [each for each in figures_in(step.texts) if not CHECKED_BELOW.fullmatch(each)]
    if name == "searching-four-points":  # the student's tree is not built by hand
        names.remove("distances_computed")
    values = figure_values(names, step.scene, fit_scene(step.scene)) if names else {}
    for figure, value in values.items():
        student = Student(step.scene, int(figure.startswith("right_")))
        assert value == student.says(figure.removeprefix("right_")) != NOT_APPLICABLE


@pytest.mark.parametrize(
    ("name", "differences", "answer"),
    [("an-exact-match", [3, 2, 2, 2, 0, 4], "work"), ("a-near-match", [1, 2, 2, 4, 4, 2], "spam")],
)
def test_the_typed_e_mails_are_those_of_the_scene(name, differences, answer):
    (X, y), (typed, classes) = table(scene_of(name)), typed_table(name)
    assert (typed[:-1].tolist(), classes) == (X.tolist(), [*y, "?"])
    assert typed[-1].tolist() == list(scene_of(name).probe.values.values())
    assert (typed[-1] != X).sum(axis=1).tolist() == differences
    assert shown(scene_of(name), "prediction") == answer == y[np.argmin(differences)]
    assert says("a-near-match", "**1**, 2, 2, 4, 4, 2")


def test_the_distance():
    scene = scene_of("the-distance-worked-out")
    X, probe = table(scene)[0], list(scene.probe.values.values())
    nearest = X[np.linalg.norm(X - probe, axis=1).argmin()]
    places = [number(scene, f"{point}_{axis}") for point in ("probe", "nearest") for axis in "xy"]
    assert places == pytest.approx([*probe, *nearest])
    both = scene_of("another-distance")
    assert [model.metric for model in both.models] == ["euclidean", "manhattan"]
    assert shown(both, "prediction") != shown(both, "right_prediction")


def test_the_outlier_has_an_island_that_three_neighbours_sink():
    both = scene_of("let-k-neighbours-vote")
    among_the_as = grid(table(both)[0])[:, 0] < 4.5
    assert shown(scene_of("an-outlier"), "prediction") == "B"
    assert [set(answers(both, side)[among_the_as]) for side in (0, 1)] == [{"A", "B"}, {"A"}]
    even = scene_of("an-even-k-can-tie")
    assert (shown(even, "tally"), shown(even, "prediction")) == ("2 for A, 2 for B", "A")
    assert [tied_share(changed(even, k=k)) for k in (3, 5)] == [0, 0]


def test_overfitting_and_the_choice_of_k():
    scene = scene_of("a-perfect-score")
    assert (Student(scene, 0).says("train_accuracy"), ticked("a-perfect-score")) == ("100%", "None")
    assert number(scene, "true_error") == pytest.approx(13.1, abs=1.5)  # the mean of many draws
    # By numerical integration.
    assert number(scene_of("the-best-possible"), "bayes_error") == pytest.approx(8.5, abs=0.15)
    assert scene_of("fold-by-fold").validation.folds == 5
    step = STEPS["choosing-k"]
    scores = {k: Student(changed(step.scene, k=int(k)), 0).cv_accuracy() for k in (1, *step.stops)}
    assert max(scores, key=scores.get) == number(step.scene, "best_k")
    assert max(scores[1], scores[max(step.stops)]) < max(scores.values()) - 0.05


def test_weighted_votes():
    assert shown(scene_of("outvoted-from-afar"), "tally") == "3 for A, 2 for B"
    assert shown(changed(scene_of("outvoted-from-afar"), k=2), "tally") == "2 for B"
    assert shown(scene_of("nearer-counts-for-more"), "prediction") == "B"
    everyone = scene_of("let-everyone-vote")
    assert [(m.k, m.votes) for m in everyone.models][1] == ("all", "distance-squared")
    assert [len(set(answers(everyone, side))) for side in (0, 1)] == [1, 2]


def test_min_max_on_the_six_rows():
    X, y = table(scene_of("min-max"))
    for name in ("who-decides-the-distance", "min-max"):
        assert (typed_table(name)[0].tolist(), typed_table(name)[1]) == (X.tolist(), y.tolist())
    squares = (X[:5] - X[5]) ** 2
    assert (squares.sum(axis=1).argmin(), y[4] == y[5]) == (4, False)
    shares = 100 * squares[4] / squares[4].sum()
    for words in (
        f"distance of {squares[4].sum() ** 0.5:.1f}",
        f"**w10** makes up {shares[9]:.0f}%",
        f"**w6** another {shares[5]:.0f}%",
        f"share {100 - shares[9] - shares[5]:.1f}%",
    ):
        assert says("who-decides-the-distance", words)

    scaled = minmax_scale(X)
    assert float(STEPS["min-max"].question.answer) == round(scaled[1, 0], 3)
    assert typed_table("the-table-rescaled")[0] == pytest.approx(scaled, abs=5e-4)
    distances = np.linalg.norm(scaled[:5] - scaled[5], axis=1)
    assert (distances.argmin(), y[3] == y[5]) == (3, True)
    assert says("the-table-rescaled", f"at {distances.min():.2f}")


def test_raw_penguins_are_told_apart_by_mass_alone():
    both = scene_of("grams-against-millimetres")
    assert np.mean(answers(both) == answers(changed(both, feature_weights=(0, 1)))) > 0.85
    assert number(both, "right_cv_accuracy") > number(both, "cv_accuracy") + 15


def test_a_weight_multiplies_the_squared_difference():
    scene = scene_of("weighted-distance")
    X, probe = table(scene)[0], list(scene.probe.values.values())
    squares = ((X - probe) / np.ptp(X, axis=0)) ** 2
    nearest = np.sqrt(squares @ scene.models[0].feature_weights).min()
    assert number(scene, "nearest_distance") == pytest.approx(nearest, rel=0.01)
    equal = scene_of("a-feature-that-says-nothing")
    assert number(scene, "cv_accuracy") > number(equal, "cv_accuracy") + 10


def test_the_first_rule_hurts_and_the_search_finds_the_weights_shown():
    both = scene_of("the-learnt-weights")
    problem = fit_scene(scene_of("learn-the-weights"))[0].problem
    given = (problem.vectors, problem.labels, both.models[0], problem.names)
    first, *later = (each.accuracy for each in classroom_rule(*given).rounds)
    assert max(later) < first
    learnt = np.array(search_weights(*given).weights)
    assert learnt / learnt[1] == pytest.approx(both.models[1].feature_weights, rel=0.02)
    assert says("the-learnt-weights", f"{both.models[1].feature_weights[0]:g} times")
    assert number(both, "right_cv_accuracy") > 95
    assert number(both, "searched_weights_accuracy") > number(both, "cv_accuracy") + 20


def test_the_cost_of_a_search():
    assert ticked("the-cost") == "100 million"
    four = scene_of("searching-four-points")
    assert table(four)[0].tolist() == [[2, 2], [3, 8], [6, 7], [7, 4]]
    # The root and the leaf below it: the ball through (2, 2) stops short of y = 4.
    assert number(four, "nearest_distance") < 4 - four.probe.values["y"]
    assert number(four, "distances_computed") == 2
    name = "the-more-points-the-more-it-saves"
    assert number(scene_of(name), "distances_computed") == pytest.approx(int(ticked(name)), abs=3)
    wide = scene_of("where-it-stops-paying")
    assert number(wide, "distances_computed") > 0.75 * number(wide, "rows")


def test_the_chart_of_the_curse():
    scene = scene_of("the-curse-of-dimensionality")
    experiment, knn = on_random_points(scene.validation.seed), scene.models[0]
    work = dict(zip(experiment.dimensions, tree_work(experiment, knn), strict=True))
    assert work[2] < 0.05 < 0.5 < work[10] < 0.95 < work[20]
    assert np.all(np.diff(as_shares(probe_distances(experiment, knn, Probe())).min(axis=1)) > 0)
    assert len(experiment.problem.train) == 500


def test_no_score_is_shown_before_cross_validation_is_explained():
    earlier = list(STEPS.values())[: list(STEPS).index("fold-by-fold")]
    for step in earlier:
        assert step.text_place == "alone" or not shows_score_line(step.view)
        assert "scores" not in step.view.controls
        assert not re.search("cross-valid|Bayes", " ".join(step.texts))


def test_mutual_information():
    scene = scene_of("mutual-information")
    texts = scene.data.column(scene.features.text).values
    documents = [sorted(set(re.findall(r"\w+(?:'\w+)*", text.lower()))) for text in texts]
    alone = Counter(word for words in documents for word in words)
    together = Counter(pair for words in documents for pair in combinations(words, 2))
    pmi = {
        (a, b): np.log2(count * len(texts) / (alone[a] * alone[b]))
        for (a, b), count in together.items()
        if count >= 5
    }
    top = max(pmi, key=pmi.get)
    a, b = top
    counts = f"{alone[a]} have *{a}*, {alone[b]} have *{b}*, and {together[top]} have both"
    assert says("mutual-information", counts)
    assert says("mutual-information", f"{2 ** pmi[top]:.1f} = {pmi[top]:.2f}$ bits")
    assert ticked("mutual-information") == "0"
    assert sorted(pmi.values())[-5] > 2 * collocations(texts).shuffled_level
