"""Slow work that two threads want at once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from explorer.core.memo import Memo
from explorer.core.progress import Cancelled, unwatched


def test_a_second_thread_waits_for_the_result_and_can_be_cancelled():
    memo, started, waited_for = Memo(), threading.Event(), threading.Event()

    def slow():
        started.set()
        assert waited_for.wait(30)
        return "first"

    def cancel(share):
        raise Cancelled

    with ThreadPoolExecutor(1) as pool:
        pool.submit(memo.get_in_turn, "work", slow, unwatched)
        assert started.wait(30)
        with pytest.raises(Cancelled):
            memo.get_in_turn("work", lambda: "second", cancel)
        assert memo.get_in_turn("work", lambda: "third", lambda _: waited_for.set()) == "first"
