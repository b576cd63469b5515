import os
import time
from functools import partial

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.svm import SVC

from explorer.algorithms.svm import training
from explorer.core.child_process import (
    ChildProcess,
    cancellable_by,
    end_idle_processes,
    interruptibly,
)
from explorer.core.errors import InputError
from explorer.core.progress import Cancelled


@pytest.fixture(autouse=True, scope="module")
def no_process_left():
    yield
    end_idle_processes()


def test_only_slow_work_that_can_be_cancelled_leaves_the_process():
    assert interruptibly(os.getpid) == os.getpid()
    with cancellable_by(lambda: None):
        assert interruptibly(os.getpid, slow=False) == os.getpid()
        assert interruptibly(os.getpid) != os.getpid()
        with pytest.raises(ZeroDivisionError):
            interruptibly(lambda: 1 / 0)


@pytest.mark.parametrize("quick", [1, 40, 100_000])
def test_an_svm_is_the_same_wherever_it_is_fitted(monkeypatch, quick):
    points, codes = make_moons(300, noise=0.3, random_state=0)
    monkeypatch.setattr(training, "quick_iterations", lambda *_: quick)
    with cancellable_by(lambda: None):
        ours = training.fit_svc(SVC(C=10), 10**6, points, codes)
    np.testing.assert_array_equal(ours.dual_coef_, SVC(C=10).fit(points, codes).dual_coef_)


def test_cancelling_ends_a_call_that_never_returns(tmp_path):
    child, sign = ChildProcess(), tmp_path / "started"

    def progress(share):
        if sign.exists():
            raise Cancelled

    with pytest.raises(Cancelled):
        child.call(lambda: (sign.touch(), time.sleep(600)), progress)
    assert not child.alive


def test_a_process_that_dies_is_an_error_in_words():
    with pytest.raises(InputError, match="ended with status 3"):
        ChildProcess().call(partial(os._exit, 3))
