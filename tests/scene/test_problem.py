from dataclasses import replace

import numpy as np

from explorer.scene.stages.preparing import prepare
from tests.scene.small_fits import documents_scene


def test_progress_goes_on_while_held_out_documents_are_read():
    scene = documents_scene([f"word{row % 7} and more" for row in range(1000)], "ab" * 500)
    data = replace(scene.data, held_out=np.arange(1000) >= 10)
    shares = []
    prepare(data, scene.features, shares.append)
    assert shares == sorted(shares)
    assert 0.9 < shares[-1] <= 1
