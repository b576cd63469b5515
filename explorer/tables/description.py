"""How a table was read, for scripts and for people."""

from typing import Any

from explorer.core.arrays import ImageShape
from explorer.core.dataset import Column, Dataset, Kind
from explorer.core.wording import counted, figure, listed

_OTHER_KINDS: dict[Kind, str] = {
    "category": "Categories",
    "text": "Text",
    "identifier": "Identifiers",
}


def _range(column: Column) -> dict[str, Any]:
    present = column.values[~column.missing()]
    return {
        "min": float(present.min()) if len(present) else None,
        "max": float(present.max()) if len(present) else None,
        "missing": len(column.values) - len(present),
    }


def describe(data: Dataset, image_shape: ImageShape | None = None) -> dict[str, Any]:
    return {
        "rows": len(data),
        "label": data.label,
        "task": data.target.task,
        **data.target.describe(data.labels[data.labelled]),
        "unlabelled": int((~data.labelled).sum()),
        "features": {name: _range(data.column(name)) for name in data.names("number")},
        "categories": list(data.names("category")),
        "identifiers": list(data.names("identifier")),
        "text": data.text_column,
        "image_shape": image_shape and list(image_shape),
    }


def _aligned(rows: list[list[str]]) -> list[str]:
    """Names to the left and figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  " + "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
        for name, *figures in rows
    ]


def description_text(data: Dataset, image_shape: ImageShape | None = None) -> str:
    facts = describe(data)
    lines = [f"{data.name}: {counted(len(data), 'row')}", ""]
    role = "Quantity to predict" if "target" in facts else "Class column"
    lines.append("No class column" if data.label is None else f"{role}: {data.label}")
    classes = [[name, f"{size:,}"] for name, size in facts["classes"].items()]
    classes += [
        [name, figure(at, 6)] for name, at in facts.get("target", {}).items() if at is not None
    ]
    if facts["unlabelled"]:
        classes.append(["(unlabelled)", f"{facts['unlabelled']:,}"])
    lines += _aligned(classes)
    if image_shape is not None:  # a line for each pixel would bury the rest
        lines += ["", f"Images: {image_shape[0]} × {image_shape[1]} pixels"]
    elif facts["features"]:
        rows = [["", "min", "max", "missing"]]
        for name, span in facts["features"].items():
            ends = ["-" if span[end] is None else figure(span[end], 6) for end in ("min", "max")]
            rows.append([name, *ends, f"{span['missing']:,}"])
        lines += ["", "Numeric features:", *_aligned(rows)]
    others = [
        f"{'Documents' if kind == 'text' and data.text_column else title}: {listed(names, most=20)}"
        for kind, title in _OTHER_KINDS.items()
        if (names := data.names(kind))
    ]
    return "\n".join(lines + (["", *others] if others else []))
