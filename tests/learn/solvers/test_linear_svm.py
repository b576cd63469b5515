"""The interior point SVM, against SVC, worked examples and the conditions of an optimum."""

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.svm import SVC

from explorer.core.progress import Cancelled
from explorer.learn.solvers import working_set
from explorer.learn.solvers.linear_svm import InseparableError, linear_svm

MOONS, LATER = make_moons(150, noise=0.3, random_state=0)
SIDES = 2.0 * LATER - 1


def solved(points, sides, C):
    points, sides = np.array(points, float), np.array(sides, float)
    return linear_svm(points, sides, C * np.ones(len(sides)))


def assert_optimal(points, sides, costs, found):
    """The Karush-Kuhn-Tucker conditions in the units of the data, which prove an optimum."""
    alphas, centred = found.alphas, points - points[0]
    shortfalls = 1 - sides * (points @ found.w + found.b)
    assert (alphas >= 0).all() and (alphas <= costs * (1 + 1e-12)).all()
    assert shortfalls[alphas < costs * (1 - 1e-9)].max(initial=0) < 1e-6
    assert shortfalls[alphas > 0].min() > -1e-6
    assert abs(alphas @ sides) < 1e-7 * alphas.sum()
    errors = abs(found.w - (alphas * sides) @ centred)
    assert (errors <= 1e-7 * alphas.sum() * abs(centred).max(axis=0)).all()


@pytest.mark.parametrize("C", [1e-3, 0.02, 1, 100])
@pytest.mark.parametrize("weight", [1, 3])
def test_it_agrees_with_svc(C, weight):
    found = linear_svm(MOONS, SIDES, C * np.where(LATER, weight, 1))
    rival = SVC(kernel="linear", C=C, class_weight={1: weight}, tol=1e-9).fit(MOONS, LATER)
    assert [*found.w, found.b] == pytest.approx([*rival.coef_[0], *rival.intercept_], abs=1e-4)
    assert np.flatnonzero(found.alphas).tolist() == sorted(rival.support_)


@pytest.mark.parametrize("C", [1e-3, 1, 1e4])
@pytest.mark.parametrize("across", [1e-6, 1, 1e4, 1e10])
@pytest.mark.parametrize("up", [1e-6, 1, 1e10])
@pytest.mark.parametrize("apart", [0, 3])
def test_the_optimum_at_every_scale(C, across, up, apart):
    points = (MOONS + apart * SIDES[:, None])[:111] * (across, up)
    assert_optimal(points, SIDES[:111], C, solved(points, SIDES[:111], C))


@pytest.mark.parametrize("seed", range(60))
def test_the_optimum_of_awkward_tables(seed):
    """Whole numbers with many ties, wide tables, and repeated, constant and summed columns."""
    random = np.random.default_rng(seed)
    rows, columns = random.choice([3, 8, 60]), random.choice([1, 2, 5, 40])
    sides = np.append([-1.0, 1], random.choice([-1, 1], rows - 2))
    points = (random.normal(size=(rows, columns)) + sides[:, None] / 2).round()
    points = np.column_stack([points, points[:, 0], np.full(rows, 0.1), points.sum(axis=1)])
    points *= 10.0 ** random.integers(-6, 11, points.shape[1] if seed % 2 else None)
    C = random.choice([1e-3, 1, 1e4])
    assert_optimal(points, sides, C, solved(points, sides, C))


def test_a_repeated_column_shares_its_weight_even_beside_a_far_smaller_one():
    points = MOONS[:, [0, 0, 1]] * (1e10, 1e10, 1)
    single = solved(MOONS * (1e10 * 2**0.5, 1), SIDES, 1).w
    expected = single[[0, 0, 1]] / (2**0.5, 2**0.5, 1)
    np.testing.assert_allclose(solved(points, SIDES, 1).w, expected, rtol=1e-5)


def test_tiny_columns_keep_the_digits_of_w():
    sides = np.where(np.arange(150) < 100, SIDES, -1)
    tiny, small = solved(MOONS * 1e-9, sides, 1), solved(MOONS * 1e-3, sides, 1)
    np.testing.assert_allclose(tiny.w * 1e6, small.w, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e10])
def test_a_hard_margin_has_a_textbooks_figures(scale):
    """The last row is on the margin, but does not push."""
    points = np.array([(1, 1), (2, 0), (2, 3), (4, 2)]) * scale
    found = solved(points, [-1, -1, 1, 1], np.inf)
    assert [*found.w * scale, found.b] == pytest.approx([0.4, 0.8, -2.2], rel=1e-12)
    assert found.alphas * scale**2 == pytest.approx([0.4, 0, 0.4, 0], rel=1e-12, abs=0)


@pytest.mark.parametrize("points", [MOONS, MOONS * 1e10, np.zeros((150, 2))])
def test_overlapping_classes_have_no_hard_margin(points):
    with pytest.raises(InseparableError):
        solved(points, SIDES, np.inf)


@pytest.mark.parametrize("C", [1e-3, 1, 1e8])
def test_xor_has_no_direction(C):
    found = solved(np.array([(1, 1), (-1, -1), (1, -1), (-1, 1)]) * 0.3 + 0.1, [1, 1, -1, -1], C)
    assert not found.w.any() and found.b == 0


def test_one_stray_row_does_not_make_every_other_a_support_vector():
    points, sides = np.vstack([MOONS, (0.5, 0.2)]), np.append(-np.ones(150), 1)
    found = solved(points, sides, 1)
    assert_optimal(points, sides, 1, found)
    assert not found.w.any() and found.b == -1 and np.count_nonzero(found.alphas) == 4


@pytest.mark.parametrize("share", [0.5, 0.02])
def test_a_working_set_gives_the_optimum_of_all_rows(monkeypatch, share):
    points, later = make_moons((6000, int(12_000 * share)), noise=0.3, random_state=1)
    sides, sizes = 2.0 * later - 1, []
    solve = working_set.interior_point
    monkeypatch.setattr(
        working_set,
        "interior_point",
        lambda p, watch: sizes.append(len(p.costs)) or solve(p, watch),
    )
    assert_optimal(points * (1, 1e5), sides, 1, solved(points * (1, 1e5), sides, 1))
    assert max(sizes) < len(sides) / 2


def test_it_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        linear_svm(MOONS, SIDES, np.ones(150), cancel)
