"""The report: picture, settings, scores, confusion matrix and working, as HTML or PDF."""

import base64
import html
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument

from explorer.core.errors import InputError
from explorer.core.wording import AlignedCells, counted, listed, percent
from explorer.explain.explanation import EXPLANATIONS
from explorer.explain.working import working_lines
from explorer.learn.ranges import Choices
from explorer.scene.stages.scores import Scores, scores_table
from explorer.tables.text_table import TextTable
from explorer.tables.writing import write_atomically
from explorer.ui.canvas.offscreen.export import FinishedPicture
from explorer.ui.canvas.picture import Picture
from explorer.ui.charts.confusion_grid import confusion_table
from explorer.ui.widgets.pictures import picture_bytes
from explorer.ui.widgets.text import left_to_right

PICTURE_SIZE = (1800, 1200)
_WIDTH = 640  # of the text, in pixels at 96 to the inch
_MOST_ROWS, _MOST_COLUMNS, _MOST_CLASSES = 40, 10, 8
_STYLE = """
body { font-family: sans-serif; font-size: 10pt; color: #1d232b; background: #fff; }
h1 { font-size: 17pt; } h2 { font-size: 13pt; margin-top: 20px; }
h3 { font-size: 10.5pt; margin: 14px 0 4px; } p { margin: 6px 0; }
table { border-collapse: collapse; margin: 4px 0; }
th, td { padding: 2px 8px; border-bottom: 1px solid #d2d6dc; }
th { background: #f4f5f7; }
"""
_ON_SCREEN = (
    "body { max-width: 50em; margin: 2em auto; padding: 0 1em; line-height: 1.4; }\nimg { width: "
    "100%; height: auto; }"
)


def _tag(name: str, *lines: str) -> str:
    escaped = (html.escape(left_to_right(line)) for line in lines if line)
    return f"<{name}>{'<br>'.join(escaped)}</{name}>" if any(lines) else ""


def _blocks(lines: Iterable[str]) -> Iterator[str]:
    """Paragraphs, parted by empty lines and by tables."""
    for plain, group in groupby(lines, lambda line: line and not isinstance(line, AlignedCells)):
        if plain:
            yield _tag("p", *"\n".join(group).splitlines())
        else:
            tables = (each.rows for each in group if isinstance(each, AlignedCells))
            yield from (TextTable.of(rows[0], rows[1:]).html() for rows in tables)


def _data(half: Picture) -> Iterator[str]:
    scene, problem = half.state.scene, half.state.fit.problem
    validation, features = scene.validation, listed(scene.features.inputs, 12)
    held_out = f", and {len(problem.test):,} held out to test on" * bool(len(problem.test))
    folds = (
        "leave-one-out"
        if validation.folds == "loo"
        else f"{validation.folds} stratified folds, seed {validation.seed}"
    )
    limit = f", training on at most {validation.max_train_size} rows" * bool(
        validation.max_train_size
    )
    yield _tag(
        "p",
        f"{counted(len(problem.train), 'training row')} of "
        f"{counted(len(problem.classes), 'class', 'classes')}{held_out}.",
        f"Features: {features}.",
        f"Cross-validation: {folds}{limit}.",
    )


def _rows(half: Picture) -> Iterator[str]:
    fit, data = half.state.fit, half.state.scene.data
    columns = data.select(fit.problem.features.inputs)
    if len(data) <= _MOST_ROWS and len(columns) <= _MOST_COLUMNS:
        cells = [
            map(str, data.row_numbers),
            *(column.texts() for column in columns),
            data.class_names(),
        ]
        headers = ["row", *(column.name for column in columns), data.label or "class"]
        yield _tag("h2", "The rows") + TextTable.of(headers, list(zip(*cells, strict=True))).html()


def _confusions(scores: Scores) -> Iterator[str]:
    """The training rows flatter the model, so they are shown only for want of others."""
    for kind in scores.available[1:] or scores.available:
        table = confusion_table(scores.confusion(kind), scores.fit.problem.classes)
        title = f"Confusion matrix of the {kind} rows"
        if table.count > _MOST_CLASSES:  # a page is not wide enough
            title = f"Each class, on the {kind} rows"
            head, *lines = ([row[0], *row[-3:]] for row in table.rows)
            table = TextTable.of(head, lines)
        yield _tag("h3", title) + table.html()


def _model(half: Picture) -> Iterator[str]:
    state, scores = half.state, half.scores
    fit, settings = state.fit, state.fit.settings
    used = [
        each
        for each in settings.parameters()
        if settings.uses(each)
        and getattr(settings, each.name) is not None
        and not (each.rare and getattr(settings, each.name) == each.default)
    ]
    chosen = ((each, getattr(settings, each.name)) for each in used)
    values = [
        each.values.titles[value] if isinstance(each.values, Choices) else each.values.text(value)
        for each, value in chosen
    ]
    yield _tag("h2", settings.full_title())
    if used:
        yield _tag("h3", "Settings") + TextTable.of([each.title for each in used], [values]).html()
    yield _tag("p", fit.hint, *(notice.text for notice in fit.notices()))
    if fit.model is None or scores is None:
        return
    head, *lines = (row[1:] for row in scores_table([scores]).rows)
    baseline = f"Always guessing {scores.baseline_class} gets {percent(scores.baseline or 0)}."
    yield _tag("h3", "Scores") + TextTable.of(head, lines).html()
    yield _tag("p", baseline, scores.hint, *scores.notes)
    yield from _confusions(scores)
    if state.explanation is not None:
        yield _tag("h3", "The working for the probe")
        yield from _blocks(working_lines(state.explanation, state.scene))
    elif learnt := EXPLANATIONS[settings].model_lines(fit, state.scene):
        yield _tag("h3", "What it has learnt")
        yield from _blocks(learnt)


def report_body(picture: FinishedPicture) -> str:
    """All that comes under the picture. It may be worked out on any thread."""
    first = picture.halves[0]
    return "\n".join(
        [*_data(first), *(part for half in picture.halves for part in _model(half)), *_rows(first)]
    )


def save_report(path: Path, picture: FinishedPicture, body: str) -> None:
    suffix, name = path.suffix.lower(), picture.halves[0].state.scene.data.name
    if suffix not in (".pdf", ".html", ".htm"):
        raise InputError(f"{path.name} must end in .pdf or .html.")
    png = base64.b64encode(picture_bytes(".png", picture.paint, picture.size)).decode()
    height = _WIDTH * picture.size.height() // picture.size.width()
    page = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">{_tag("title", name)}
<meta name="viewport" content="width=device-width">
<style>{_STYLE}{"" if suffix == ".pdf" else _ON_SCREEN}</style></head>
<body>{_tag("h1", name)}
<p><img alt="The points and the decision regions" width="{_WIDTH}" height="{height}"
src="data:image/png;base64,{png}"></p>
{body}
</body></html>
"""
    write_atomically(path, _pdf(page, name) if suffix == ".pdf" else page.encode(errors="replace"))


def _pdf(page: str, title: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Boundary Explorer")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(19, 18, 19, 18), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setHtml(page)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    document.print_(writer)
    return bytes(buffer.data().data())
