"""What choosing the opening pair adds to reading a table, in processor time.

Run as `python -m benchmarks.best_pair`. It takes a few minutes.
"""

import tempfile
import time
from pathlib import Path

from benchmarks.reading import write_table
from benchmarks.timing import duration, print_header, print_row
from explorer.algorithms import load_algorithms
from explorer.scene.edits.pair import with_best_pair
from explorer.scene.opening import table_scene
from explorer.tables.reading import read_table

SHAPES = [(1_000, 10), (10_000, 100), (100_000, 10), (1_000_000, 10), (1_000, 9_999)]


def main() -> None:
    load_algorithms()
    print_header("Rows", "Features", "Reading", "Choosing", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows, features in SHAPES:
            write_table(path, rows, features)
            start = time.process_time()
            scene = table_scene(read_table(path).data)
            read = time.process_time()
            with_best_pair(scene)
            reading, choosing = read - start, time.process_time() - read
            cells = (f"{rows:,}", f"{features:,}", duration(reading), duration(choosing))
            print_row(*cells, f"{choosing / reading:.2f}")


if __name__ == "__main__":
    main()
