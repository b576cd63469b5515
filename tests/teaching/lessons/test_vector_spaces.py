"""What the lecture on vector spaces says, against brute force and scikit-learn."""

import re
import shlex
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import ttest_ind
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.svm.options import margins
from explorer.cli.main import main
from explorer.learn.evaluation.curves import noise_curve
from explorer.measures.figures import NOT_APPLICABLE, figure_values, figures_in
from explorer.scene.stages.fit import fit_scene
from explorer.tables.generators import draw_points
from explorer.teaching.editor.review import text_faults
from explorer.teaching.lessons.file import bundled_lesson
from tests.teaching.lessons.test_claims import changed, shown, table
from tests.teaching.lessons.test_played import STEPS as SHORT_STEPS
from tests.teaching.lessons.test_played import Student
from tests.truth.independent import large_sample

LECTURE = bundled_lesson("lecture-vector-spaces")
STEPS = {step.name: step for step in LECTURE.steps}
REUSED_TEXTS = {step.text for step in SHORT_STEPS.values()}  # checked with the short lessons
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
MOONS_BAYES_ERROR = 8.5  # by numerical integration, at noise 0.3
# These are worked out in the tests of their own steps.
CHECKED_BELOW = re.compile(r".*(error|bias|variance|depth)|best_.*|(angle|cosine|margin|w)_.")


def scene_of(name):
    return STEPS[name].scene


def says(name, words):
    return any(words in text for text in STEPS[name].texts)


def ticked(name):
    question = STEPS[name].question
    if isinstance(question.answer, str):
        return shown(scene_of(name), question.answer.strip("{}"))
    return question.choices[int(question.answer) - 1]


def numbers(scene, *names):
    values = figure_values(list(names), scene, fit_scene(scene))
    return [float(values[name].rstrip("%°").replace("−", "-")) for name in names]


def tree(depth=None):
    return DecisionTreeClassifier(max_depth=depth, random_state=0)


def cross_validated(estimator, X, y):
    return 100 * cross_val_score(estimator, X, y, cv=FOLDS).mean()


@cache
def new_points(recipe):
    """An error measured on these is good to about 0.4 in a hundred."""
    return large_sample(recipe, 10_000)


def true_error(estimator, recipe):
    X, y = new_points(recipe)
    return 100 * np.mean(estimator.fit(*draw_points(recipe)).predict(X) != y)


def bias_and_variance(estimator, recipe):
    """In per cent, from 25 samples of moons other than the program's."""
    X, y = new_points(recipe)
    samples = (draw_points(replace(recipe, seed=seed)) for seed in range(100, 125))
    wrong = np.array([estimator.fit(*sample).predict(X) != y for sample in samples])
    of_the_vote = 100 * np.mean(wrong.mean(axis=0) > 0.5)
    return of_the_vote - MOONS_BAYES_ERROR, 100 * wrong.mean() - of_the_vote


def test_the_opening_lists_the_sections():
    sections = [step.section for step in LECTURE.steps if step.section]
    assert len(re.findall(r"^\d\. ", STEPS["opening"].text, re.M)) == len(sections[:-1])
    assert len(STEPS) == len(LECTURE.steps) >= 25


@pytest.mark.parametrize("name", [name for name in STEPS if STEPS[name].text not in REUSED_TEXTS])
def test_a_step_shows_the_figures_that_a_student_would_work_out(name):
    step = STEPS[name]
    assert not list(text_faults(step))
    assert not step.view.tab or step.view.tab in step.view.controls
    names = [each for each in figures_in(step.texts) if not CHECKED_BELOW.fullmatch(each)]
    values = figure_values(names, step.scene, fit_scene(step.scene)) if names else {}
    for figure, value in values.items():
        student = Student(step.scene, int(figure.startswith("right_")))
        assert value == student.says(figure.removeprefix("right_")) != NOT_APPLICABLE


def test_the_minute_cancels_in_naive_bayes_and_misleads_the_tree():
    X, y = table(scene_of("an-irrelevant-feature"))
    words, minute = ttest_ind(X[y == "spam"], X[y == "wanted"]).statistic
    assert words > 8 > 2 > abs(minute)
    answers = [GaussianNB().fit(each, y).predict(each) for each in (X, X[:, :1])]
    assert np.mean(answers[0] == answers[1]) > 0.98
    assert cross_validated(tree(), X, y) < cross_validated(tree(), X[:, :1], y) - 3
    assert cross_validated(tree(), X, y) < cross_validated(GaussianNB(), X, y) - 3
    share = tree().fit(*table(scene_of("importances"))).feature_importances_[1]
    assert share > 0.25
    assert says("importances", f"**{share:.0%}**")
    assert ticked("importances") == "Over a quarter"


def test_one_noise_feature_hurts_the_tree_and_twenty_leave_naive_bayes_alone():
    scene, counts = scene_of("more-noise"), (0, 1, 20)
    on_the_chart = [
        100
        * noise_curve(
            fit.problem.examples, fit.settings, scene.validation, counts=counts
        ).validation
        for fit in fit_scene(scene)
    ]
    X, y = table(scene)
    other = np.hstack([X, np.random.default_rng(1).normal(size=(len(y), 200))])

    def scores(estimator, counts=counts):
        return np.array([cross_validated(estimator, other[:, : 1 + n], y) for n in counts])

    for bayes, grown in (on_the_chart, (scores(GaussianNB()), scores(tree()))):
        assert bayes == pytest.approx(grown[0], abs=2)
        assert np.all(grown[1:] < grown[0] - 5)
    assert np.ptp(scores(tree(2))) < 2
    few, many = scores(GaussianNB(), (0, 200))
    assert many < few - 2


def test_many_equal_features_suit_naive_bayes():
    (two, y), (X, _) = table(scene_of("weak-clues")), table(scene_of("all-thirty"))
    assert (two.shape[1], X.shape[1]) == (2, 30)
    gaps = X[y == "B"].mean(axis=0) - X[y == "A"].mean(axis=0)
    assert gaps.std() < 1.5 * np.sqrt(4 / len(y))  # no more than sampling explains
    bayes, grown = (
        np.array([cross_validated(estimator, each, y) for each in (two, X)])
        for estimator in (GaussianNB(), tree())
    )
    assert np.diff(bayes) > np.diff(grown) + 5
    assert bayes[1] > grown[1] + 20
    assert tree().fit(X, y).get_depth() <= 7


def test_features_that_work_together_suit_the_tree():
    X, y = table(scene_of("features-that-work-together"))
    assert cross_validated(GaussianNB(), X, y) < 55 < 95 < cross_validated(tree(), X, y)


def test_what_a_tree_costs_and_how_it_fares_with_many_classes():
    assert int(ticked("the-cost-of-training")) == np.ceil(np.log2(1e6))
    scene = scene_of("many-classes")
    X, y = table(scene)
    shallow = tree(scene.models[1].max_depth)
    assert len(set(shallow.fit(X, y).predict(X))) <= 8 < len(set(y)) == 10
    assert cross_validated(shallow, X, y) < 80 < 95 < cross_validated(GaussianNB(), X, y)
    assert cross_validated(tree(), X, y) > cross_validated(shallow, X, y) + 10


def test_naive_bayes_has_the_bias_and_the_tree_the_variance():
    scene = scene_of("two-ways-to-be-wrong")
    wanted = [
        *bias_and_variance(GaussianNB(), scene.recipe),
        *bias_and_variance(tree(), scene.recipe),
    ]
    found = numbers(scene, "bias", "variance", "right_bias", "right_variance")
    assert found == pytest.approx(wanted, abs=1)
    assert min(found[0], found[3]) > 4 > 1 > max(found[1], found[2])


def test_deepening_trades_bias_for_variance():
    step, names = STEPS["the-trade"], ("bayes_error", "bias", "variance", "mean_true_error")
    depths = (step.scene.models[0].max_depth, *map(int, step.stops))
    found = np.array([numbers(changed(step.scene, max_depth=depth), *names) for depth in depths])
    wanted = [bias_and_variance(tree(depth), step.scene.recipe) for depth in depths]
    assert found[:, 1:3] == pytest.approx(np.array(wanted), abs=1.5)
    noise, bias, variance, error = found.T
    assert noise == pytest.approx(MOONS_BAYES_ERROR, abs=0.2)
    assert error == pytest.approx(noise + bias + variance)
    assert np.all(np.diff(bias) < 0)
    assert np.all(np.diff(variance[1:]) > 0)
    assert np.sign(np.diff(error)).tolist() == [-1, 1, 1]


def test_averaging_cures_variance():
    scene = scene_of("averaging")
    names = ("variance", "right_variance", "mean_true_error", "right_mean_true_error")
    alone, averaged, error, lower = numbers(scene, *names)
    forest = RandomForestClassifier(scene.models[1].trees, random_state=0)
    bias, variance = bias_and_variance(forest, scene.recipe)
    assert [averaged, lower] == pytest.approx(
        [variance, MOONS_BAYES_ERROR + bias + variance], abs=1
    )
    assert averaged < alone - 2
    assert lower < error - 2


def test_more_data_cures_variance_and_not_bias():
    many, few = scene_of("more-data"), scene_of("two-ways-to-be-wrong")
    assert replace(many.recipe, size=200) == few.recipe
    names = ("bias", "right_variance", "right_depth")
    bias, variance, depth = numbers(many, *names)
    before = numbers(replace(few, models=many.models), *names)
    assert bias == pytest.approx(before[0], abs=0.5)
    assert variance < before[1] / 2
    assert depth in STEPS["the-trade"].stops  # so the room has seen what it was
    assert bias == pytest.approx(bias_and_variance(GaussianNB(), many.recipe)[0], abs=1)
    assert variance == pytest.approx(bias_and_variance(tree(int(depth)), many.recipe)[1], abs=1)


def test_tilted_classes_defeat_the_generative_model_only():
    upright, tilted = scene_of("model-the-classes"), scene_of("a-wrong-picture")
    estimators = (GaussianNB(), LogisticRegression())
    assert np.ptp([true_error(each, upright.recipe) for each in estimators]) < 2
    found = numbers(tilted, "true_error", "right_true_error")
    assert found == pytest.approx([true_error(each, tilted.recipe) for each in estimators], abs=1)
    assert found[0] > 20 > 4 > found[1]


def test_the_tilt_harms_neighbours_and_trees_less_than_naive_bayes():
    scene = scene_of("trees-and-neighbours-discriminate")
    assert scene.recipe == scene_of("a-wrong-picture").recipe
    found = numbers(scene, "true_error", "right_true_error")
    wanted = [true_error(each, scene.recipe) for each in (KNeighborsClassifier(5), tree())]
    assert found == pytest.approx(wanted, abs=1)
    assert max(found) < true_error(GaussianNB(), scene.recipe) / 2


def test_distance_measures_length_and_the_angle_does_not():
    scene, probe = scene_of("compare-directions"), np.array([[4, 1]])
    assert list(scene.probe.values.values()) == probe[0].tolist()
    X, y = table(scene)
    nearest = np.linalg.norm(X - probe, axis=1).argmin()
    assert y[nearest] == ticked("count-the-words") == "politics"
    assert scene.data.row_numbers[nearest] == STEPS["compare-directions"].view.neighbour == 1
    cosines = cosine_similarity(X, probe)[:, 0]
    assert y[cosines.argmax()] == shown(scene, "prediction") == "sport"
    assert shown(scene, "angle_1") == f"{np.degrees(np.arccos(cosines.max())):.1f}°"
    assert ((normalize(X) - normalize(probe)) ** 2).sum(axis=1) == pytest.approx(2 - 2 * cosines)


def test_the_three_novels_and_the_new_document():
    novels, new = scene_of("three-novels"), scene_of("a-new-document")
    X, y = table(novels)
    typed = re.findall(r"\| (\w+) \| (\d+) \| (\d+) \| (\d+) \|", STEPS["three-novels"].text)
    assert {word: list(map(int, row)) for word, *row in typed} == dict(
        zip(novels.features.inputs, X.T.tolist(), strict=True)
    )
    assert y.tolist() == ["A", "A", "B"]
    assert np.linalg.norm(X[1]) / np.linalg.norm(X[0]) == pytest.approx(0.5, abs=0.01)
    assert numbers(novels, "cosine_1", "cosine_2") == [0.9993, 0.8889]
    assert list(new.probe.values.values()) == [0, 1, 1]
    cosines = numbers(new, "cosine_1", "cosine_2", "cosine_3")
    assert cosines == pytest.approx([0.5093, 0.0847, 0.0735], abs=5e-5)
    assert rf"\frac{{0 + 11 + 6}}{{\sqrt{{2}}\,\sqrt{{{X[2] @ X[2]:g}}}}}" in (
        STEPS["a-new-document"].reveal
    )
    assert ticked("a-new-document") == f"Class {shown(new, 'prediction')}" == "Class B"


def test_the_lengths_and_dot_products_of_the_novels():
    lengths, products = "the-lengths-worked-out", "the-dot-product-worked-out"
    X = table(scene_of("three-novels"))[0].astype(int)
    norms = np.linalg.norm(X, axis=1).round(2)
    for row, norm in zip(X.tolist(), norms, strict=True):
        squares = " + ".join(f"{count}^2" for count in row)
        assert says(lengths, str(tuple(row)))
        assert says(lengths, rf"\sqrt{{{squares}}} = \sqrt{{{np.dot(row, row)}}} = {norm:.2f}")
    for other in (1, 2):
        dot, norm = X[0] @ X[other], norms[other]
        cosine = dot / norms[0] / norm
        assert says(products, rf"\frac{{{dot}}}{{{norms[0]} \times {norm:.2f}}} = {cosine:.4f}")
    assert says(products, " + ".join(rf"{a} \times {b}" for a, b in X[:2].T))
    assert says(products, " + ".join(map(str, X[0] * X[2])))
    assert [STEPS[name].question.answer for name in (lengths, products)] == [norms[2], X[0] @ X[2]]


def test_tf_idf_moves_weight_from_a_common_word_to_a_rare_one():
    scene, step = scene_of("neighbours-by-tf-idf"), STEPS["tf-idf"]
    texts, sentence = scene.data.column("text").values, scene.probe.text
    weighted, counted = (
        TfidfVectorizer(token_pattern=r"\w+", use_idf=idf).fit(texts) for idf in (True, False)
    )
    rows = [line.strip("| ").split(" | ")[1:] for line in step.text.splitlines()[-4:]]
    words, _, holders, idfs = rows
    columns = [weighted.vocabulary_[word] for word in words]
    assert list(map(int, holders)) == weighted.transform(texts).getnnz(axis=0)[columns].tolist()
    assert idfs == [f"{idf:.2f}" for idf in weighted.idf_[columns]]
    assert step.question.answer == 2 * float(idfs[0]) == pytest.approx(float(idfs[-1]), abs=0.05)

    def added_to_the_best_cosine(vectorizer):
        products = vectorizer.transform(texts).multiply(vectorizer.transform([sentence])).toarray()
        return products[products.sum(axis=1).argmax(), [columns[0], columns[-1]]]

    change = added_to_the_best_cosine(weighted) - added_to_the_best_cosine(counted)
    assert change[0] < 0 < change[1]
    assert (scene.features.terms.weights, scene.probe) == (
        "tfidf",
        scene_of("every-word-an-axis").probe,
    )


def test_one_wrong_label_misleads_one_neighbour_but_not_five():
    assert ticked("which-class-is-the-star") == "science"
    scene = scene_of("one-wrong-label")
    assert len(scene.data) == len(scene_of("which-class-is-the-star").data) + 1
    assert Student(scene, 0).tally() == "1 for sport"
    assert Student(scene, 1).tally() == "4 for science, 1 for sport"


def test_noise_and_the_choice_of_k():
    scene = scene_of("noise-everywhere")
    assert scene.recipe.label_noise == 0.1
    found = numbers(scene, "true_error", "right_true_error")
    wanted = [true_error(KNeighborsClassifier(model.k), scene.recipe) for model in scene.models]
    assert found == pytest.approx(wanted, abs=1)
    assert found[0] > found[1] + 5
    step = STEPS["choosing-k"]
    ks = (step.scene.models[0].k, *map(int, step.stops))
    small, best, large = (Student(changed(step.scene, k=k), 0).cv_accuracy() for k in ks)
    assert best > max(small, large) + 0.05
    assert shown(step.scene, "best_k") == str(ks[1])


def test_science_stories_turn_politics_into_sport():
    before, after = scene_of("before-the-ripple"), scene_of("the-ripple")
    (X, y), (more, labels) = table(before), table(after)
    assert (more[:-2].tolist(), labels.tolist()) == (X.tolist(), [*y, "science", "science"])
    assert (before.probe, before.models) == (after.probe, after.models)
    assert Student(before, 0).tally() == "4 for politics, 3 for sport"
    assert Student(after, 0).tally() == "2 for politics, 2 for science, 3 for sport"
    assert ticked("the-ripple") == "sport"


def test_three_separators_and_the_widest_margin():
    scene = scene_of("which-separator")
    X, y = table(scene)
    widths = []
    for x0, y0, x1, y1 in margins(scene).candidates:
        beyond = (X - (x0, y0)) @ (y0 - y1, x1 - x0) / np.hypot(x1 - x0, y1 - y0)
        assert np.array_equal(beyond > 0, y == "negative")
        widths.append(2 * np.abs(beyond).min())
    assert numbers(scene, "margin_A", "margin_B", "margin_C") == pytest.approx(widths, abs=0.005)
    assert shown(scene, "best_candidate") == "ABC"[np.argmax(widths)] == "B"
    assert ticked("which-separator") == "Line B"
    svc = SVC(kernel="linear", C=1000).fit(X, y)
    *w, width = numbers(scene_of("the-widest-margin"), "w_x", "w_y", "margin_width")
    assert w == pytest.approx(svc.coef_[0], abs=1e-3)
    assert width > max(widths)


def test_a_stray_point_swings_the_hard_margin_and_not_the_soft_one():
    def w(name):
        scene = scene_of(name)
        return SVC(kernel="linear", C=scene.models[0].C).fit(*table(scene)).coef_[0] @ (1, 1j)

    clean, hard, soft = map(w, ("the-widest-margin", "one-stray-point", "the-price-c"))
    assert abs(hard) > 4 * abs(clean) > 4 * abs(soft)
    assert abs(np.angle(hard / clean, deg=True)) > 15 > 5 > abs(np.angle(soft / clean, deg=True))
    assert shown(scene_of("one-stray-point"), "violators") == "0"
    hard_and_soft = (scene_of(name).models[0] for name in ("one-stray-point", "the-price-c"))
    assert scene_of("regularization").models == tuple(hard_and_soft)


def test_every_slack_is_long_enough_to_be_seen():
    scene = scene_of("the-price-c")
    X, y = table(scene)
    svc = SVC(kernel="linear", C=scene.models[0].C, tol=1e-8).fit(X, y)
    slack = 1 - np.where(y == "positive", 1, -1) * svc.decision_function(X)
    assert np.sum(slack > 0.3) == np.sum(slack > 1e-4) == int(shown(scene, "violators"))


def test_a_plane_parts_the_lifted_rings():
    X, y = table(scene_of("no-line-will-do"))
    heights = (X**2).sum(axis=1)
    assert cross_validated(SVC(kernel="linear"), X, y) < 70
    assert heights[y == "B"].max() < heights[y == "A"].min()
    mistakes, radius = numbers(scene_of("the-kernel-trick"), "lift_mistakes", "lift_radius")
    assert mistakes == 0
    assert heights[y == "B"].max() < radius**2 < heights[y == "A"].min()


def test_every_mistake_mixes_up_danish_and_norwegian():
    student = Student(scene_of("close-relatives"), 0)
    X, y = student.X, student.y
    confused = {
        frozenset(pair)
        for train, test in FOLDS.split(X, y)
        for pair in zip(y[test], student.predict(X[train], y[train], X[test]), strict=True)
        if pair[0] != pair[1]
    }
    assert confused == {frozenset({"Danish", "Norwegian"})}


@pytest.mark.parametrize(
    "line", re.findall(r"`boundary-explorer (.*)`", STEPS["the-commands"].text)
)
def test_a_command_of_the_practical_prints_a_score(line, capsys):
    assert main(shlex.split(line)) == 0
    assert re.search(r"cross-validated.*\d%", capsys.readouterr().out, re.S | re.I)
