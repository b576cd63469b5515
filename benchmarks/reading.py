"""Time and peak memory of reading tables of growing size, each in a process of its own.

Run as `python -m benchmarks.reading` on Linux or macOS.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from explorer.core.errors import InputError
from explorer.tables.reading import read_table

SHAPES = [(10_000, 10), (100_000, 10), (1_000_000, 10), (1_000, 9_999), (1_100_000, 10)]


def write_table(path: Path, rows: int, features: int) -> None:
    random = np.random.default_rng(0)
    lines = [
        ",".join(f"{value:.4f}" for value in random.normal(size=features)) + f",{'abc'[row % 3]}\n"
        for row in range(1000)
    ]
    with path.open("w") as file:
        file.write(",".join(f"x{index}" for index in range(features)) + ",class\n")
        for _ in range(rows // len(lines)):
            file.writelines(lines)


def measure(path: Path) -> tuple[float, float, str]:
    start = time.perf_counter()
    try:
        outcome = f"{len(read_table(path).data):,} rows"
    except InputError:
        outcome = "refused"
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), outcome


def main() -> None:
    print("| Rows | Features | File, MB | Seconds | Peak memory, MB | Outcome |")
    print("|---:|---:|---:|---:|---:|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows, features in SHAPES:
            with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
                pool.submit(write_table, path, rows, features).result()
                seconds, peak, outcome = pool.submit(measure, path).result()
            size = path.stat().st_size / 1e6
            figures = f"{size:.1f} | {seconds:.2f} | {peak:,.0f}"
            print(f"| {rows:,} | {features:,} | {figures} | {outcome} |", flush=True)


if __name__ == "__main__":
    main()
