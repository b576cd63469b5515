"""Large tables in the window, and memory over a long run of edits.

Run as `python -m benchmarks.scale` on Linux, on a display or under `xvfb-run`.
"""

import gc
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from benchmarks.window import LEFT, PLAIN, Hand, opened

# isort: split
import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from benchmarks.timing import duration, print_header, print_row, timed
from explorer.core.settings import Recipe
from explorer.scene.history import History
from explorer.scene.opening import blank_scene, generated_scene
from explorer.tables.generators import generate
from explorer.tables.writing import write_csv


def megabytes(field: str) -> float:
    """VmRSS is the memory in use now, and VmHWM the most so far."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1000


def until_loaded(hand: Hand, path: Path, rows: int) -> None:
    hand.window.opener.open_path(path)
    while len(hand.store.scene.data) != rows or not hand.is_exact():
        hand.until_painted(int, exact=False)


def large(rows: int) -> tuple[float, ...]:
    with tempfile.TemporaryDirectory() as folder, opened(blank_scene()) as hand:
        for size in (100, rows):  # the small one loads the libraries
            path = Path(folder, f"{size}.csv")
            write_csv(path, generate(Recipe(size=size)))
            load = timed(partial(until_loaded, hand, path, size))
            hand.rest()
        pan, probe = hand.times(hand.pan(40)), hand.times(hand.probe(40))
        return load, float(np.percentile(pan, 95)), statistics.median(probe), megabytes("VmHWM")


def everyone_votes(rows: int) -> tuple[float, float]:
    with opened(generated_scene(Recipe(size=rows))) as hand:
        seconds = hand.until_painted(partial(hand.store.tune, "k", k="all"), exact=True)
        hand.times(hand.probe(5))
        return seconds, megabytes("VmHWM")


def edits(rounds: int) -> list[float]:
    """The memory in use after each 500 edits, with the undo history let go."""
    sizes = []
    with opened(generated_scene(Recipe(size=2000))) as hand:
        for _ in range(rounds):
            places = (hand.middle + QPoint(step % 200, step % 90) for step in range(100))
            hand.times(
                (partial(QTest.mouseClick, hand.canvas.viewport(), LEFT, PLAIN, p) for p in places),
                True,
            )
            hand.times(hand.drag_a_point(300), exact=True)
            hand.times([hand.store.undo] * 100, exact=True)
            hand.store.swap_history(History(hand.store.scene))
            gc.collect()
            sizes.append(megabytes("VmRSS"))
    return sizes


def main() -> int:
    # A process each, so that one's memory does not count towards the next.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        print_header("rows", "load to exact picture", "pan, 95th", "probe, median", "peak memory")
        loads = []
        for rows in (10_000, 100_000):
            *times, peak = pool.submit(large, rows).result()
            print_row(f"{rows:,}", *map(duration, times), f"{peak:.0f} MB")
            loads.append(times[0])
        print(f"\nTen times the rows take {loads[1] / loads[0]:.1f}× the time; the target is 12×.")
        seconds, peak = pool.submit(everyone_votes, 100_000).result()
        print(f"k = all on 100,000 rows: {duration(seconds)}, {peak:.0f} MB at most.")
        sizes = ", ".join(f"{size:.0f}" for size in pool.submit(edits, 5).result())
        print(f"Memory after each 500 edits of 2,000 points: {sizes} MB.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
