import subprocess
import sys

import numpy as np
import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.core.errors import InputError
from tests.fitting import fit_model


@pytest.mark.parametrize(("shape", "cause"), [((0, 2), "no rows"), ((3, 0), "no features")])
def test_nothing_to_learn_from_is_refused(shape, cause):
    with pytest.raises(InputError, match=cause):
        fit_model(np.zeros(shape), np.zeros(shape[0], int), Knn())


def test_heavy_libraries_wait_until_they_are_needed():
    script = """
import sys
import numpy as np
import explorer

rows = np.random.default_rng(0).normal(size=(2000, 2))
model = explorer.fit(rows, rows[:, 0] > 0, explorer.Knn())
model.regions((-1, 1, -1, 1), (50, 50))
assert not {"scipy", "sklearn", "PySide6"} & set(sys.modules)
model.predict(rows)
assert not {"sklearn", "PySide6"} & set(sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
