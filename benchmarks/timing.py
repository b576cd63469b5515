"""What the benchmarks share: timing, data and the table they print."""

import argparse
import statistics
import time
from collections.abc import Callable, Collection

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.viewport import Bounds


def chosen_parts(parts: Collection[str], description: str | None) -> list[str]:
    """Those that the command line names, or else all, in the order of `parts`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    names = parser.parse_args().parts or parts
    if unknown := set(names) - set(parts):
        parser.error(f"there is no part named {', '.join(sorted(unknown))}")
    return [name for name in parts if name in names]


def timed(work: Callable[[], object]) -> float:
    """Seconds for one call."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_time(work: Callable[[], object], repeats: int = 9, patience: float = 3.0) -> float:
    """The median seconds of `repeats` calls, or of fewer once `patience` seconds are spent."""
    times = [timed(work)]
    while len(times) < repeats and sum(times) < patience:
        times.append(timed(work))
    return statistics.median(times)


def moons(rows: int, noise: float = 0.3, seed: int = 0) -> tuple[Floats, Ints]:
    from sklearn.datasets import make_moons

    points, labels = make_moons(rows, noise=noise, random_state=seed)
    return np.asarray(points), np.asarray(labels)


def bounds_around(points: Floats, margin: float = 0.05) -> Bounds:
    """The points' extent, with the share `margin` of it added on each side."""
    spare = margin * np.ptp(points, axis=0)
    (x0, y0), (x1, y1) = points.min(axis=0) - spare, points.max(axis=0) + spare
    return float(x0), float(x1), float(y0), float(y1)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def print_header(*titles: str) -> None:
    """The head of a Markdown table, whose rows `print_row` adds as they are measured."""
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
