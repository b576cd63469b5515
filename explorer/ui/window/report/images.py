"""The report's pictures of rows that are images. For other rows there are none."""

import html
from collections.abc import Iterator, Sequence

from explorer.explain.explanation import Explanation
from explorer.explain.galleries import Gallery, Tile, examples_of, galleries_of, row_tile
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.image_problem import ImageProblem
from explorer.scene.stages.problem import Problem
from explorer.scene.stages.scores import Scores
from explorer.ui.charts.gallery import tile_html
from explorer.ui.window.report.markup import tag

_PER_LINE, _SIDE = 8, 56
_MOST_MISTAKES = 24


def example_images(problem: Problem) -> Iterator[str]:
    if isinstance(problem, ImageProblem) and problem.classes:
        yield _gallery(examples_of(problem))


def mistaken_images(scores: Scores) -> Iterator[str]:
    problem, predicted = scores.fit.problem, scores.cv_predictions
    if not isinstance(problem, ImageProblem) or predicted is None or not problem.classes:
        return
    wrong = problem.train[predicted[problem.train] != problem.labels[problem.train]]
    tiles: list[Tile] = []
    for row in wrong[:_MOST_MISTAKES]:
        number, name = problem.data.row_numbers[row], problem.classes[predicted[row]].name
        tiles += filter(None, [row_tile(problem, row, f"predicted {name}\nrow {number}")])
    if tiles:
        some = f"These are the first {len(tiles)} of {len(wrong):,}." * (len(wrong) > len(tiles))
        yield _gallery(Gallery("The images that cross-validation got wrong", tiles, some))


def model_images(scene: Scene, fit: Fit, why: Explanation | None) -> Iterator[str]:
    problem = fit.problem
    if why is not None and isinstance(problem, ImageProblem):
        yield _gallery(
            Gallery("The probe", [Tile(problem.style.shades(problem.probe_image(why.probe)))])
        )
    yield from map(_gallery, galleries_of(scene, fit, why))


def _gallery(gallery: Gallery) -> str:
    starts = range(0, len(gallery.tiles), _PER_LINE)
    lines = "".join(_line(gallery.tiles[start : start + _PER_LINE]) for start in starts)
    return f"{tag('h3', gallery.title)}<table>{lines}</table>{tag('p', gallery.note)}"


def _line(tiles: Sequence[Tile]) -> str:
    cells = []
    for tile in tiles:
        words = [f"class {tile.label}" if tile.style else tile.label, *tile.caption.splitlines()]
        if tile.row is not None and f"row {tile.row}" not in words:
            words.append(f"row {tile.row}")
        under = "<br>".join(map(html.escape, filter(None, words)))
        cells.append(f'<td align="center">{tile_html(tile, _SIDE)}<br><small>{under}</small></td>')
    return f"<tr>{''.join(cells)}</tr>"
