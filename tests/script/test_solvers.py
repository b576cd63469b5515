"""Scripts for the models that scikit-learn's own solvers would get wrong, or never finish."""

import ast
from collections import Counter

import numpy as np
import pytest
from sklearn.datasets import make_moons

from explorer.algorithms.lda.learner import Lda
from explorer.algorithms.logistic.learner import Logistic
from explorer.algorithms.qda.learner import Qda
from explorer.algorithms.svm.learner import Svm
from explorer.learn.solvers import one_against_one
from explorer.script import solvers, source
from tests.script.test_program import run_and_compare, small_pictures_off_screen, table  # noqa: F401

MOONS, LATER = make_moons(120, noise=0.3, random_state=0)
CLASSES = LATER.astype(str)


@pytest.mark.parametrize(
    ("settings", "name"), [(Svm(), "SVC"), (Logistic(), "LogisticRegression")], ids=str
)
def test_scikit_learn_serves_where_it_is_right(settings, name):
    assert type(run_and_compare(table(MOONS, CLASSES), settings)["model"][-1]).__name__ == name


@pytest.mark.parametrize("settings", [Svm(), Svm(class_weights="balanced"), Logistic()], ids=str)
@pytest.mark.parametrize("classes", [CLASSES, np.where(MOONS[:, 0] > 1.5, "2", CLASSES)])
def test_columns_of_unlike_scales(settings, classes):
    variables = run_and_compare(table(MOONS * (1e9, 1), classes), settings, folds=3)
    assert type(variables["model"][-1]).__name__.startswith("Exact")
    assert "from explorer" not in variables["source"]


def test_a_kernel_on_which_libsvm_stalls():
    settings = Svm(100, "poly", 1, 3, 1)
    assert "ExactSvc" in run_and_compare(table(MOONS * 20, CLASSES), settings, folds=2)


def test_a_kernel_svm_on_a_sample(monkeypatch):
    def with_smaller_limit(module):
        return [piece.replace("= 20_000", "= 40") for piece in solvers.solver_source(module)]

    monkeypatch.setattr(one_against_one, "MOST_LIBSVM_ROWS", 40)
    monkeypatch.setattr(source, "solver_source", with_smaller_limit)
    model = run_and_compare(table(MOONS, CLASSES), Svm(kernel="rbf"), seed=3)["model"][-1]
    assert len(model.points_) == 40


@pytest.mark.parametrize("settings", [Lda(), Qda()], ids=str)
def test_a_constant_column(settings):
    run_and_compare(table(MOONS * (1, 0) + 0.1, CLASSES), settings)


def test_no_name_is_defined_twice_among_the_solvers():
    modules = ("exact_svc", "exact_logistic", "discriminants")
    pieces = {it for m in modules for it in solvers.solver_source(f"explorer.learn.solvers.{m}")}
    names = Counter()
    for node in ast.parse("\n".join(pieces)).body:
        if isinstance(node, ast.Assign):
            names.update(n.id for t in node.targets for n in ast.walk(t) if isinstance(n, ast.Name))
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] += 1
    assert len(names) > 30 and max(names.values()) == 1
