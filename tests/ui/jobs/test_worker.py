import threading
import time

import pytest

from explorer.core.errors import InputError
from explorer.ui.jobs.worker import Worker, WorkerPool
from tests.driving import pause, wait_until


@pytest.fixture
def workers(qtbot):
    workers = WorkerPool()
    yield workers
    workers.shutdown(timeout=10)


def watched(workers, **options):
    worker, seen = Worker(workers, "Testing", needs_scikit_learn=False, **options), []
    worker.done.connect(seen.append)
    worker.refused.connect(seen.append)
    return worker, seen


def finish(workers):
    wait_until(lambda: workers.idle)


def test_a_job_runs_off_the_gui_thread_and_only_once_per_key(workers):
    worker, seen = watched(workers)
    for _ in range(2):
        worker.request("key", lambda task: threading.current_thread())
        finish(workers)
    assert len(seen) == 1
    assert seen[0] is not threading.main_thread()


def test_a_job_that_cannot_be_stopped_neither_blocks_nor_overwrites_a_newer_one(workers):
    worker, seen = watched(workers, grace=0.05)
    started, release = threading.Event(), threading.Event()
    worker.request(1, lambda task: (started.set(), release.wait(60), "stale")[-1])
    started.wait(60)
    worker.request(2, lambda task: "new")
    wait_until(lambda: seen)
    release.set()
    finish(workers)
    assert seen == ["new"]


def test_a_held_slider_keeps_getting_results(workers):
    def slow(task):
        time.sleep(0.02)
        task.progress(0.5)
        return task.key

    worker, seen = watched(workers, grace=60)
    requests = 0
    while len(seen) < 3:
        requests += 1
        worker.request(requests, slow)
        pause(1)
    finish(workers)
    assert seen == sorted(seen)
    assert seen[-1] == requests


def test_refusals_and_failures_are_told_apart(workers):
    def raising(error):
        def job(task):
            raise error

        return job

    (worker, seen), failures = watched(workers), []
    workers.failed.connect(failures.append)
    for error in (InputError("Too few rows."), KeyError("bug")):
        worker.request(error, raising(error))
        finish(workers)
    assert seen == ["Too few rows.", "This could not be computed."]
    assert [type(each) for each in failures] == [KeyError]


def test_the_cache_keeps_the_latest_results_and_no_more(workers):
    (worker, seen), runs = watched(workers), []
    worker.cache_size = 2
    for key in "ababcba":
        worker.request(key, lambda task: runs.append(task.key) or task.key.upper())
        finish(workers)
    assert ("".join(seen), "".join(runs)) == ("ABABCBA", "abca")


def test_work_begun_ahead_is_shown_only_once_it_is_asked_for(workers, monkeypatch):
    monkeypatch.setattr("explorer.ui.jobs.worker.QUICK_SECONDS", 60)
    (worker, seen), release = watched(workers), threading.Event()
    worker.cache_size = 5
    worker.request(1, lambda task: "first")
    finish(workers)
    worker.prefetch([(2, lambda task: "unwanted"), (3, lambda task: release.wait(60) and "ahead")])
    wait_until(lambda: worker.cached(2))
    assert seen == ["first"] and not worker.busy
    worker.request(3, lambda task: "begun again")
    release.set()
    finish(workers)
    assert seen == ["first", "ahead"]


def endless(stopped):
    """A job that runs until it is cancelled, and then sets the event."""

    def job(task):
        try:
            while True:
                task.progress(0.5)
                time.sleep(0.001)
        finally:
            stopped.set()

    return job


def test_a_slow_job_is_cancelled_when_its_grace_ends_and_only_the_newest_follows(workers):
    (worker, seen), started, stopped = watched(workers, grace=0.3), [], threading.Event()
    worker.request(0, endless(stopped))
    wait_until(lambda: worker.current.share)
    worker.current.started = time.monotonic()
    for key in (1, 2, 3):
        worker.request(key, lambda task: started.append(task.key) or task.key)
    finish(workers)
    assert stopped.is_set() and seen == started == [3]


def test_an_older_result_never_follows_a_cached_one(workers):
    (worker, seen), release = watched(workers, grace=60), threading.Event()
    worker.cache_size = 5
    worker.request("a", lambda task: "A")
    finish(workers)
    worker.request("b", lambda task: release.wait(60) and "B")
    worker.request("a", lambda task: "A again")
    release.set()
    finish(workers)
    assert seen == ["A", "A"] and not worker.outdated


def test_an_overtaken_result_is_given_but_stays_outdated(workers):
    (worker, seen), release, outdated = watched(workers, grace=60), threading.Event(), []
    worker.done.connect(lambda _: outdated.append(worker.outdated))
    worker.request(1, lambda task: release.wait(60) and "old")
    worker.request(2, lambda task: "new")
    release.set()
    finish(workers)
    assert (seen, outdated) == (["old", "new"], [True, False])


def test_slow_work_begun_ahead_is_given_up(workers, monkeypatch):
    monkeypatch.setattr("explorer.ui.jobs.worker.QUICK_SECONDS", 60)
    worker, seen = watched(workers)
    worker.cache_size = 5
    worker.request(1, lambda task: "first")
    finish(workers)
    monkeypatch.setattr("explorer.ui.jobs.worker.QUICK_SECONDS", 0.1)
    worker.prefetch([(2, endless(threading.Event())), (3, lambda task: "never")])
    assert not workers.idle
    finish(workers)
    assert seen == ["first"] and worker.cached(3) is None


def test_work_ahead_stops_after_a_while_and_goes_on_with_the_next_request(workers, monkeypatch):
    monkeypatch.setattr("explorer.ui.jobs.worker.QUICK_SECONDS", 60)
    monkeypatch.setattr("explorer.ui.jobs.task.Task.age", 25)
    worker, seen = watched(workers)
    worker.cache_size = 20
    worker.request(1, lambda task: task.key)
    for key, last in ((1, 4), (2, 7)):
        worker.request(key, lambda task: "begun again")
        worker.prefetch([(each, lambda task: task.key) for each in range(key + 1, 12)])
        finish(workers)
        assert [each for each in range(12) if worker.cached(each)] == list(range(1, last + 1))
    assert seen == [1, 2]


def test_a_delayed_job_waits_for_a_pause_unless_the_pool_is_told_to_finish(workers):
    worker, seen = watched(workers, delay=600)
    for key in (1, 2):
        worker.request(key, lambda task: task.key)
        pause(5)
    assert worker.busy and not seen
    workers.finish(lambda: None)
    assert seen == [2]
