import re

import numpy as np
import pytest

from explorer.algorithms.knn.formulas import distance_formula, vote_formula
from explorer.algorithms.knn.learner import Knn
from explorer.explain.explanation import explain
from explorer.explain.formulas import normalization_formula
from tests.scene.small_fits import at, points_fit, sample_fit

POINTS = [[1, -2, 0.5], [-3, 4, 2], [5, 0.25, -7], [2, 2, 2]]


def worked_out(formula):
    """What a student gets by typing the formula into a calculator."""
    text = (
        re.sub(r" \[.* more]", "", formula).replace("−", "-").replace("×", "*").replace("²", "**2")
    )
    text = re.sub(r"√([\d.]+)", r"√(\1)", text).replace("√", "sqrt")
    return eval(re.sub(r"\|([^|]*)\|", r"abs(\1)", text), {"sqrt": np.sqrt, "exp": np.exp})


def sums_in(lines):
    """The parts of the lines that hold numbers and no words."""
    parts = [part.strip() for line in lines for part in line.split("=")]
    return [p for p in parts if p and not re.search("[a-z]", re.sub(r"max|exp|e[−+]|more]", "", p))]


@pytest.mark.parametrize("weights", [None, [4, 0.5, 1]])
@pytest.mark.parametrize("normalize", ["none", "minmax", "zscore", "length"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_the_filled_in_distance_works_out(metric, normalize, weights):
    fit = points_fit(POINTS, "ABAB", Knn("all", "uniform", metric, weights, normalize))
    why = explain(fit, at(-1, 3, 1.5))
    for place, distance in enumerate(why.vote.distances):
        lines = distance_formula(why.fit, why.vector, why.vote, place)[3:]
        if metric == "cosine":
            for line in lines:
                formula, result = map(worked_out, sums_in([line]))
                assert formula == pytest.approx(result, rel=2e-3, abs=2e-3)
            lines = lines[-1:]
        results = [worked_out(each) for each in sums_in(lines)]
        assert len(results) >= 2
        assert results == pytest.approx([distance] * len(results), rel=2e-3, abs=2e-3)


def test_a_plain_distance_reads_as_in_a_textbook():
    why = explain(points_fit([[3, -4]], "A", Knn(1)), at(0, 0))
    assert distance_formula(why.fit, why.vector, why.vote, 0)[-3:] == (
        "= √((0 − 3)² + (0 − (−4))²)",
        "= √(9 + 16)",
        "= 5",
    )


def test_a_long_formula_keeps_its_largest_terms():
    why = explain(points_fit([[1, 6, 2, 5, 3, 4]], "A", Knn(1, metric="manhattan")), at(*[0] * 6))
    assert distance_formula(why.fit, why.vector, why.vote, 0)[-2:] == (
        "= 6 + 5 + 3 + 4 + 3 [2 more]",
        "= 21",
    )


@pytest.mark.parametrize("votes", ["distance", "distance-squared", "gaussian"])
def test_the_filled_in_vote_works_out(votes):
    why = explain(points_fit(POINTS, "ABAB", Knn(3, votes)), at(0, 0, 0))
    for place, weight in enumerate(why.vote.weights):
        results = [
            worked_out(each)
            for each in sums_in(vote_formula(why.fit.settings.votes, why.vote, place))
        ]
        assert results == pytest.approx([weight, weight], rel=2e-3)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (1, [0.303, 0.150, 0.016, 0.269, 0.233, 0.630, 1, 0.250, 0.416, 0.513]),
        (5, [0.525, 0.300, 0.850, 1, 0.958, 0, 0.333, 0.423, 0.449, 0.382]),
    ],
)
def test_min_max_gives_the_worked_example(row, expected):
    fit = sample_fit("min-max")
    for feature, value in enumerate(expected):
        formula, result = map(worked_out, sums_in(normalization_formula(fit, row, feature)))
        assert round(formula, 3) == value
        assert result == pytest.approx(formula, rel=5e-4)


@pytest.mark.parametrize("normalize", ["minmax", "zscore", "length"])
def test_the_filled_in_normalization_works_out_also_for_a_constant_feature(normalize):
    fit = points_fit([[*point, 7] for point in POINTS], "ABAB", Knn(1, normalize=normalize))
    for (row, feature), value in np.ndenumerate(fit.model.points):
        results = [worked_out(each) for each in sums_in(normalization_formula(fit, row, feature))]
        assert len(results) >= 2
        assert results == pytest.approx([value] * len(results), rel=2e-3)


def assert_follows(formula, printed):
    """A calculator's answer to the formula rounds to the digits that are printed."""
    exact, shown = worked_out(formula), printed.replace("−", "-")
    digits = max(4, len(re.sub(r"e.*|\D", "", shown).lstrip("0")))
    assert float(f"{exact:.{digits}g}") == pytest.approx(float(shown), rel=1e-9, abs=1e-12), formula


def assert_each_line_follows(lines):
    for line in lines:
        sums = sums_in([line])
        if len(sums) == 2:
            assert_follows(*sums)
    if [line[0] for line in lines[-3:]] == ["="] * 3:
        filled, terms, result = sums_in(lines[-3:])
        assert_follows(terms, result)
        split = lambda text: re.split(r" \+ |, ", re.sub(r"^(√|max)\((.*)\)$", r"\2", text))  # noqa: E731
        for formula, term in zip(split(filled), split(terms), strict=True):
            assert_follows(formula, re.sub(r" \[.*", "", term))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("normalize", ["none", "minmax", "zscore", "length"])
@pytest.mark.parametrize(("width", "shift", "scale"), [(2, 0, 1), (2, 48.86, 1e-3), (6, 1e6, 30)])
def test_each_line_follows_from_the_one_before(metric, normalize, width, shift, scale):
    random = np.random.default_rng(width)
    *points, probe = (shift + scale * random.normal(size=(9, width))).tolist()
    weights = random.uniform(0.5, 3, width) if width > 2 else None
    fit = points_fit(points, "AB" * 4, Knn(8, "distance-squared", metric, weights, normalize))
    why = explain(fit, at(*probe))
    for place in range(8):
        lines = distance_formula(fit, why.vector, why.vote, place)
        assert lines[1].partition("=")[2] != lines[2].partition("=")[2]
        assert_each_line_follows(lines[3:])
        assert_each_line_follows(vote_formula("distance-squared", why.vote, place))
        assert_each_line_follows(normalization_formula(fit, place, 1))


def test_the_novels_at_unit_length_divide_out():
    last = normalization_formula(sample_fit("novels"), 0, 0)[-1]
    assert last == "= 115 / 115.45 = 0.9961"
