"""What each device of the scheduler gains: the same gestures with it and without it, in turns.

Run as `python -m benchmarks.scheduling`, on a display or under `xvfb-run`. Name some devices, such
as `grace cache`, to measure only those.
"""

import inspect
import statistics
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from unittest.mock import patch

from benchmarks.timing import chosen_parts, duration, print_header, print_row
from benchmarks.window import LOW_ENDS, STEPS, Hand, opened, pause, scene_of
from explorer.algorithms import load_algorithms_with_ui
from explorer.algorithms.knn.learner import Knn, KnnModel
from explorer.ui.canvas import canvas
from explorer.ui.canvas.canvas import Canvas
from explorer.ui.jobs.task import Job, Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.state import store
from explorer.ui.widgets import panel

TURNS = 3
FRAMES = 30
Switch = AbstractContextManager[object]


def held_c(hand: Hand) -> float:
    hand.store.open("Open", scene_of(LOW_ENDS["C"]))
    hand.rest()
    return hand.seconds_per_picture(hand.slide("C", [1] * STEPS))


def step_of_k(hand: Hand) -> float:
    return statistics.mean(hand.times(hand.slide("k", [1] * STEPS), exact=True))


def step_back(hand: Hand) -> float:
    hand.times(hand.slide("k", [1] * 15), exact=True)
    return statistics.mean(hand.times(hand.slide("k", [-1] * 15), exact=True))


def drag(hand: Hand) -> float:
    hand.store.tune("Change k", k=15)
    hand.rest()
    return statistics.mean(hand.times(hand.drag_a_point(FRAMES), exact=True))


def pan_beside_python(hand: Hand) -> float:
    """The first frame of a pan, while a slow job runs Python code, which holds the GIL."""

    def count(task: Task) -> None:
        while True:
            sum(each for each in range(10_000))
            task.progress(0)

    worker = Worker(hand.store.workers, "")
    worker.request(None, count)
    pause(300)
    times = [hand.until_painted(gesture, exact=False) for gesture in hand.pan(FRAMES)]
    worker.retire()
    return statistics.median(times)


def workers_without(argument: str) -> Switch:
    """Each worker is built with 0 for that argument."""
    build = Worker.__init__

    def build_without(*arguments: Any, **named: Any) -> None:
        call = inspect.signature(build).bind(*arguments, **named)
        call.arguments[argument] = 0.0
        build(*call.args, **call.kwargs)

    return patch.object(Worker, "__init__", build_without)


def without_adoption() -> Switch:
    """A request starts its job afresh, even if that job is being prefetched."""
    request = Worker.request

    def request_afresh(worker: Worker, key: object, job: Job) -> None:
        if worker._prefetching and key != worker._key and worker.cached(key) is None:
            worker.cancel()
        request(worker, key, job)

    return patch.object(Worker, "request", request_afresh)


def ignore(*_: object) -> None:
    pass


# For each device, the gesture that it serves and a patch that turns it off.
DEVICES: dict[str, tuple[Callable[[Hand], float], Switch]] = {
    "grace": (held_c, workers_without("grace")),
    "delay": (step_of_k, workers_without("delay")),
    "cache": (step_back, patch.object(store, "CACHED_VALUES", 0)),
    "prefetch": (step_of_k, patch.object(Worker, "prefetch", ignore)),
    "preparing": (step_of_k, patch.object(KnnModel, "prepare", ignore)),
    "adoption": (step_of_k, without_adoption()),
    "frame-wait": (drag, patch.object(canvas, "_FRAME_WAIT_MILLISECONDS", 0)),
    "regions-first": (held_c, patch.object(Canvas, "_paint_with_regions", Canvas._paint_soon)),
    "panel-delay": (drag, patch.object(panel, "_MID_GESTURE_MILLISECONDS", 0)),
    "pause": (pan_beside_python, patch.object(canvas, "slow_jobs_paused", nullcontext)),
    "switch-interval": (pan_beside_python, patch.object(sys, "setswitchinterval", ignore)),
}


def seconds_of(measure: Callable[[Hand], float], switch: Switch) -> float:
    with switch, opened(scene_of(Knn(1))) as hand:
        return measure(hand)


def main() -> None:
    names = chosen_parts(DEVICES, __doc__)
    load_algorithms_with_ui()
    print_header("device", "gesture", "with", "without")
    for name in names:
        measure, off = DEVICES[name]
        turns = [[seconds_of(measure, each) for each in (nullcontext(), off)] for _ in range(TURNS)]
        times = map(statistics.median, zip(*turns, strict=True))
        print_row(name, measure.__name__.replace("_", " "), *map(duration, times))


if __name__ == "__main__":
    main()
