"""The tables that come with the program. data/CREDITS.md says where each is from."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

import numpy as np

from explorer.core.dataset import Column, Dataset, Kind, new_dataset, quantity_dataset, strings
from explorer.core.errors import InputError
from explorer.core.settings import Recipe
from explorer.core.targets import Task
from explorer.tables.generators import generate


@dataclass(frozen=True)
class Sample:
    """The last column is the target; the others are numbers unless `kinds` says otherwise."""

    title: str
    description: str
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    task: Task = "classify"


SINE_SAMPLE = Recipe("sine", size=40, seed=9)  # its points leave no wide gap
SAMPLES = {
    "moons": Sample("Moons", "Two noisy half-moons, on which k = 1 overfits."),
    "iris": Sample("Iris", "Sepal and petal sizes of 150 irises of three species."),
    "penguins": Sample(
        "Palmer penguins",
        "Bills, flippers and weights of 344 penguins of three species, a few values missing.",
        {"island": "category", "sex": "category"},
    ),
    "wine": Sample(
        "Wine", "Thirteen measurements, on very different scales, of 178 Italian wines."
    ),
    "breast-cancer": Sample(
        "Breast cancer",
        "Thirty measurements of the cell nuclei of 569 benign or malignant tumours.",
    ),
    "digits": Sample("Digits", "1,797 handwritten digits, as images of 8 × 8 pixels."),
    "sine": Sample(
        "Sine wave", "A noisy wave: predict a number, and watch k = 1 overfit.", task="regress"
    ),
    "diabetes": Sample(
        "Diabetes",
        "Ten measurements of 442 patients, and a number for how far their disease progressed in a "
        "year.",
        task="regress",
    ),
    "novels": Sample(
        "Three novels",
        "Counts of three words in three novels, to work out cosine similarity by hand.",
        {"document": "identifier"},
    ),
    "min-max": Sample(
        "Min-max example", "Six rows of ten features, to work out min-max normalization by hand."
    ),
    "languages": Sample(
        "Languages",
        "Paragraphs of the Universal Declaration of Human Rights in six languages, "
        "of which Danish and Norwegian are close relatives.",
        {"text": "text"},
    ),
    "reviews": Sample(
        "Reviews",
        "Two hundred short positive and negative reviews, model-written and model-labelled.",
        {"text": "text"},
    ),
}


def _column(name: str, kind: Kind, cells: Sequence[str]) -> Column:
    if kind == "number":
        return Column(name, kind, np.array([cell or "nan" for cell in cells], dtype=float))
    return Column(name, kind, strings(cells))


def load_sample(name: str) -> Dataset:
    """Our own files need no guessing, which keeps the file libraries out of start-up."""
    if name not in SAMPLES:
        raise InputError(f"There is no sample {name!r}; the samples are {', '.join(SAMPLES)}.")
    sample = SAMPLES[name]
    if name == "sine":
        return generate(SINE_SAMPLE)
    with (files("explorer.data") / f"{name}.csv").open("r", encoding="utf-8") as file:
        *features, (label, *class_names) = zip(*csv.reader(file), strict=True)
    columns = [_column(head, sample.kinds.get(head, "number"), cells) for head, *cells in features]
    if sample.task == "regress":
        return quantity_dataset(sample.title, columns, _column(label, "number", class_names))
    return new_dataset(sample.title, columns, label, class_names)
