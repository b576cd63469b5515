from dataclasses import replace

import numpy as np

from explorer.ui.panels.data.column_dialog import ColumnDialog
from tests.ui.canvas.drawn import LABELS, POINTS, Shot, legend, scene_of


def with_gaps():
    points = POINTS.copy()
    points[0, 0] = points[1, 1] = np.nan
    points[2] = np.nan
    return scene_of(points, LABELS, layers=()), np.nanmedian(points, axis=0)


def test_a_filled_point_has_a_whisker_along_the_axis_that_is_not_known(launch):
    scene, medians = with_gaps()
    app = launch(scene)
    shot = Shot(app)
    assert legend(app)[-2:] == ["x filled in", "y filled in"]
    for place, along in (
        ((medians[0], POINTS[0, 1]), (1, 0)),
        ((POINTS[1, 0], medians[1]), (0, 1)),
    ):
        for direction, drawn in ((along, True), (along[::-1], False)):
            beside = shot.near(place + 11 * shot.step * direction, 1.5)
            assert (shot.inked() & beside).any() == drawn


def test_the_banner_offers_to_leave_the_rows_out(launch):
    app = launch(with_gaps()[0])
    assert len(app.store.fits[0].problem.train) == 17
    app.push("Leave them out")
    assert len(app.store.fits[0].problem.train) == 15
    assert "x filled in" not in legend(app)


def test_the_choice_of_columns_counts_rows_by_the_rule_in_force(app):
    scene = with_gaps()[0]
    for rule, said in (
        ("fill", "missing values filled in for 2 rows; 1 row left out for missing values"),
        ("drop", "3 rows left out for missing values"),
    ):
        chosen = scene.with_features(replace(scene.features, missing=rule))
        assert ColumnDialog(chosen, app.window).total.text() == f"2 features; {said}."
