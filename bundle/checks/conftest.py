import os

import numpy as np
import pytest

from bundle.checks.built_app import BuiltApp
from explorer.algorithms import load_algorithms_with_ui
from tests.tables.workbooks import cells_of, write_workbook

load_algorithms_with_ui()


@pytest.fixture
def built(tmp_path):
    (tmp_path / "home").mkdir()
    return BuiltApp(os.environ["BUILT_APP"], tmp_path / "home")


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Données de Zoë (année 1)"
    folder.mkdir()
    return folder


@pytest.fixture
def rows():
    """Two classes so far apart that every classifier gets every row right."""
    points = np.random.default_rng(0).uniform(-1, 1, (40, 2)).round(2) + [[-3, -3], [3, 3]] * 20
    return [
        ["größe", "poids", "espèce"],
        *([*p, k] for p, k in zip(points.tolist(), ["épi", "Ж"] * 20, strict=True)),
    ]


@pytest.fixture
def workbook(folder, rows):
    return write_workbook(folder / "mes mesures é.xlsx", {"Feuille": cells_of(rows)})


@pytest.fixture
def table(folder, rows):
    path = folder / "mes mesures é.csv"
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path
