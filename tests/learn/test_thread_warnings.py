import pickle
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from explorer.core.thread_warnings import isolate_warning_filters
from explorer.learn.estimator import fitted


@pytest.fixture
def workers():
    with ThreadPoolExecutor(4, initializer=isolate_warning_filters) as pool:
        yield pool


def test_forests_on_several_workers_leave_the_filters_alone(workers):
    points = np.random.default_rng(0).normal(size=(20, 2))
    filters, interval = warnings.filters, sys.getswitchinterval()
    before = list(filters)
    sys.setswitchinterval(1e-5)
    try:
        forests = [RandomForestClassifier(25) for _ in range(8)]
        grown = list(workers.map(lambda each: fitted(each, points, points[:, 0] > 0), forests))
    finally:
        sys.setswitchinterval(interval)
    assert all(len(each.estimators_) == 25 for each in grown)
    assert warnings.filters is filters
    assert filters == before


def test_a_workers_filter_holds_on_that_thread_alone_and_ends_with_its_block(workers):
    inside, go_on = threading.Event(), threading.Event()

    def quiet():
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "harm")
            pickle.dumps(warnings.filters)
            inside.set()
            go_on.wait(5)
            warnings.warn("harmless", stacklevel=1)
            with pytest.raises(UserWarning):  # the tests turn warnings into errors
                warnings.warn("other", stacklevel=1)
        with pytest.raises(UserWarning):
            warnings.warn("harmless", stacklevel=1)

    job = workers.submit(quiet)
    assert inside.wait(5)
    with pytest.raises(UserWarning):
        warnings.warn("harmless", stacklevel=1)
    go_on.set()
    job.result()


def test_other_threads_keep_pythons_own_behaviour(workers):
    workers.submit(int).result()
    with warnings.catch_warnings(record=True, action="always") as caught:
        warnings.warn("seen", stacklevel=1)
        warnings.resetwarnings()
        assert not warnings.filters
    assert [str(each.message) for each in caught] == ["seen"]
    assert warnings.filters
