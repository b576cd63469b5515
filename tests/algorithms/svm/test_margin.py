import numpy as np
import pytest
from sklearn.svm import SVC

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.drawn_lines import judge_guess
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.margin import feet_of, margin_of, support_only
from explorer.algorithms.svm.working import objective, probe_sum, row_line
from explorer.core.errors import InputError
from explorer.core.viewport import Plane, Viewport
from explorer.explain.explanation import explain
from tests.scene.small_fits import at, points_fit, sample_fit

GAP = [[np.nan, np.nan], [0, 0], [0, 10], [-2, 5], [4, 0], [4, 10], [6, 5]], "AAAABBB"
KERNELS = [{}, {"kernel": "rbf"}, {"kernel": "poly", "coef0": 1.0}]


def test_a_hard_margin_worked_by_hand():
    margin = margin_of(points_fit([[np.nan, np.nan], [0, 0], [-1, 0], [4, 0]], "AAAB", Svm(C=100)))
    assert margin.support.tolist() == [1, 3]
    assert margin.coefficients == pytest.approx([-1 / 8, 1 / 8])
    assert (margin.width, *margin.w, margin.b) == pytest.approx((4, 0.5, 0, -1))
    assert margin.equation == "decision = 0.5 × x + 0 × y − 1"
    assert not margin.at_bound.any()
    assert len(margin.violators) == 0


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_pair_of_three_classes_is_that_pairs_own_svc(kernel):
    fit = sample_fit("iris", Svm(gamma=0.5, normalize="zscore", **kernel))
    margin = margin_of(fit, ("virginica", "versicolor"))
    points, sides = fit.model.space.transform(fit.model.vectors)[50:], np.repeat([-1, 1], 50)
    svc = SVC(**(kernel or {"kernel": "linear", "tol": 1e-9}), gamma=0.5).fit(points, sides)
    duals, values = svc.dual_coef_[0], svc.decision_function(points)
    assert (margin.pair, margin.classes) == (2, (1, 2))
    # Rows that are level on the margin can share their push in many ways.
    others = np.setxor1d(margin.support - 50, svc.support_)
    assert values[others] == pytest.approx(sides[others], abs=1e-5)
    assert abs(margin.coefficients).sum() == pytest.approx(abs(duals).sum())
    assert margin.width == pytest.approx(2 / np.sqrt(duals @ values[svc.support_]))
    assert (
        margin.wrong_side.tolist() == (np.flatnonzero(svc.predict(points) != sides) + 50).tolist()
    )
    assert margin.slacks == pytest.approx((1 - sides * values)[margin.violators - 50], abs=1e-5)
    assert sorted([*margin.inside, *margin.wrong_side]) == margin.violators.tolist()
    assert set(margin.violators) <= set(margin.support[margin.at_bound])


@pytest.mark.parametrize("normalize", ["none", "minmax", "zscore"])
def test_w_and_b_are_in_data_units(normalize):
    fit = sample_fit("iris", Svm(normalize=normalize))
    margin, vectors = margin_of(fit, ("setosa", "virginica")), fit.model.vectors
    assert vectors @ margin.w + margin.b == pytest.approx(fit.model.pair_values(vectors)[:, 1])


@pytest.mark.parametrize("normalize", ["none", "zscore", "length"])
@pytest.mark.parametrize("kernel", KERNELS)
def test_slack_segments_end_on_their_own_margin_line(kernel, normalize):
    fit = sample_fit("moons", Svm(normalize=normalize, **kernel))
    margin = margin_of(fit)
    found = ~np.isnan(feet_of(margin)).any(axis=1)
    sides = 2 * fit.model.codes[margin.violators[found]] - 1
    assert fit.model.pair_values(feet_of(margin)[found])[:, 0] == pytest.approx(sides, abs=1e-5)
    assert found.all() if not kernel and normalize != "length" else found.mean() > 0.7
    assert (margin.w is None) == (bool(kernel) or normalize == "length")


@pytest.mark.parametrize("sample", ["moons", "iris"])
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_support_vectors_alone_give_the_same_boundary(kernel, sample):
    fit = sample_fit(sample, Svm(C=5, normalize="zscore", **kernel))
    reduced, sentence = support_only(fit)
    vectors = fit.model.vectors
    assert len(reduced.codes) == len(fit.model.support) < len(vectors)
    np.testing.assert_allclose(
        reduced.pair_values(vectors), fit.model.pair_values(vectors), atol=0.02, rtol=0.02
    )
    assert "stays the same" in sentence


def test_all_at_the_bound_warns_that_the_offset_may_shift():
    assert "may move" in support_only(points_fit(*GAP, Svm(C=1e-4)))[1]


def test_rows_at_one_place_have_an_endless_margin():
    margin = margin_of(points_fit([[1, 1], [1, 1]], "AB", Svm()))
    assert margin.width == np.inf
    assert np.isnan(feet_of(margin)).all()
    assert "no direction" in margin.sentences[0]


@pytest.mark.parametrize(
    ("labels", "settings", "cause"), [("AA", Svm(), "two classes"), ("AB", Knn(), "Only an SVM")]
)
def test_no_margin_is_refused(labels, settings, cause):
    with pytest.raises(InputError, match=cause):
        margin_of(points_fit([[0, 0], [1, 1]], labels, settings))


def test_a_guess_is_judged_the_same_in_either_direction():
    fit = points_fit(*GAP, Svm())
    up, down = judge_guess(fit, None, (1, 0, 1, 5)), judge_guess(fit, None, (1, 5, 1, 0))
    assert (up.left, down.left) == (0, 1)
    assert (len(up.mistakes), len(down.mistakes), up.width, down.width) == (0, 0, 2, 2)
    assert up.margin_lines == ((0, 0, 0, 5), (2, 0, 2, 5))
    assert judge_guess(fit, None, (5, 0, 5, 1)).mistakes.tolist() == [4, 5]
    assert judge_guess(fit, None, (0, 0, 0, 1)).mistakes.tolist() == [1, 2]
    with pytest.raises(InputError, match="two different points"):
        judge_guess(fit, None, (1, 1, 1, 1))


def test_guessing_the_svms_own_line_gives_its_margin():
    fit = sample_fit("iris", Svm(C=1e5, normalize="minmax"))
    margin = margin_of(fit)
    (wx, wy), b = margin.w, margin.b
    guess = judge_guess(fit, None, (4, -(4 * wx + b) / wy, 7, -(7 * wx + b) / wy))
    assert len(guess.mistakes) == 0
    assert guess.width == pytest.approx(margin.width, rel=2e-3)
    ends = np.reshape(guess.margin_lines, (4, 2))
    assert abs(ends @ margin.w + b) == pytest.approx(1, abs=2e-3)


ISL = [(3, 4), (2, 2), (4, 4), (1, 4), (2, 1), (4, 3), (4, 1)]


def test_the_solvers_tolerance_does_not_show_in_a_textbook_answer():
    fit = points_fit(ISL, "BBBBAAA", Svm(C=1000))
    margin = margin_of(fit)
    assert margin.equation == "decision = −2 × x + 2 × y + 1"
    assert len(margin.inside) == 0
    for point in [(2, 2), (4, 4), (2, 1), (4, 3)]:
        assert "on the edge of the margin" in explain(fit, at(*point)).verdict


def test_the_equation_keeps_the_digits_that_points_far_from_the_origin_need():
    points = np.array(ISL) * 0.37 + (5e5, 5.4e6)
    equation = margin_of(points_fit(points, "BBBBAAA", Svm(C=1000))).equation
    code = equation.removeprefix("decision = ").replace("−", "-").replace("×", "*")
    values = eval(code, {"x": points[:, 0], "y": points[:, 1]})
    assert values == pytest.approx(np.array(ISL) @ (-2, 2) + 1, abs=0.02)


def test_no_boundary_is_drawn_out_of_rounding_noise():
    corners = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) * 0.3
    fit = points_fit(corners, "ABBA", Svm(kernel="poly"))
    assert fit.model.raster(Plane(), Viewport((-1, 1, -1, 1), 50, 50)).winners.all()
    assert "0 everywhere" in fit.notices()[0].text
    assert margin_of(fit).width == np.inf


def test_the_hard_margins_of_the_textbooks():
    margin = margin_of(points_fit([(1, 1), (2, 0), (2, 3)], "AAB", Svm(np.inf)))
    assert margin.equation == "decision = 0.4 × x + 0.8 × y − 2.2"
    assert margin.boundary == "boundary: 0.4 × x + 0.8 × y − 2.2 = 0"
    assert margin.width == pytest.approx(5**0.5)
    assert [row_line(margin, place) for place in range(3)] == [
        ("1", "on the margin", "0.4", "−1", "0"),
        ("2", "outside", "0", "−1.4", "0"),
        ("3", "on the margin", "0.4", "1", "0"),
    ]
    margin = margin_of(points_fit(ISL, "BBBBAAA", Svm(np.inf)))
    assert objective(margin) == ("objective = ½‖w‖² = 4", "Σα = 8")
    on = [ISL[place] for place in range(7) if row_line(margin, place)[1] == "on the margin"]
    assert on == [(2, 2), (4, 4), (2, 1), (4, 3)]


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        (Svm(np.inf), False),
        (Svm(np.inf, "poly"), False),
        (Svm(np.inf, "poly", degree=2), True),
        (Svm(np.inf, "rbf"), True),
    ],
)
def test_a_hard_margin_on_xor_is_found_or_refused_with_the_reason(settings, parts):
    fit = points_fit([(1, 1), (1, -1), (-1, 1), (-1, -1)], "ABBA", settings)
    assert fit.predicted_names() == list("ABBA") if parts else "separates A and B" in fit.hint


def test_rows_on_top_of_one_another_have_no_hard_margin():
    assert "on top of" in points_fit([(1, 1), (1, 1), (2, 2)], "ABB", Svm(np.inf, "rbf")).hint


@pytest.mark.parametrize("weights", ["none", "balanced"])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_objective_equals_the_dual_and_the_sum_gives_the_decision(kernel, weights):
    random = np.random.default_rng(0)
    points, labels = random.normal(size=(30, 2)), random.choice(list("AAB"), 30)
    fit = points_fit(
        points + (labels == "B")[:, None], labels, Svm(2, kernel, class_weights=weights)
    )
    margin, vector = margin_of(fit), np.array([[0.3, 0.7]])
    dual = np.abs(margin.coefficients).sum() - 2 / margin.width**2
    filled, total = objective(margin)[1].replace("×", "*").split("=")[1:]
    assert [dual, eval(filled)] == pytest.approx([float(total)] * 2, rel=1e-3)
    numbers = [float(line.split()[-1].replace("−", "-")) for line in probe_sum(margin, vector)[1:]]
    rival = SVC(C=2, kernel=kernel, class_weight=None if weights == "none" else weights, tol=1e-8)
    expected = rival.fit(fit.model.vectors, labels).decision_function(vector)[0]
    assert numbers[-1] == pytest.approx(expected, rel=1e-3)
    assert kernel == "linear" or float(f"{sum(numbers[:-1]):.4g}") == numbers[-1]
