"""What a row is. Each kind of row is a type that answers for itself."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol, TypeAlias, get_args

from explorer.core.arrays import ImageShape
from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.core.settings import Normalize
from explorer.core.targets import Target
from explorer.core.wording import counted

_MOST_LISTED_VALUES = 8


class RowKind(ABC):
    """What is known about a kind of row before any row is encoded. `Features.kind` gives it.

    How rows become vectors, places on the canvas and probes is the other half of a kind: its
    `Problem`, in `scene/stages/`. A subclass of a kind is served by all that serves that kind.

    Attributes:
        noun: What a row is called, such as "point".
        feature_noun: What one entry of a row's vector is called.
        axes_noun: What can be chosen as axes, in the plural.
        probe_flag: The flag that gives a probe on the command line, with an example value.
        probe_request: A sentence that asks the user for a probe.
        probe_place: Where the user points for a probe, after the words "Point at".
        no_rows_hint: What an empty canvas says where points cannot be placed by clicking.
        first_tab: The tab that opens when the rows become of this kind, or "".
        terms_title: The title of the tab that shows rows as vectors of terms.
        normalizations: Those that can be chosen.
        usual_normalization: The one that a model starts with. With None, the user's choice is
            kept when another algorithm is chosen.
        by_direction: Whether rows are alike when their vectors point the same way. The canvas
            then keeps the origin in view, and kNN starts with the cosine.
        sparse: Whether the vectors are a SciPy CSR matrix of very many columns, nearly all 0.
            Such a vector, or a weight for each column, is too long to print.
        one_scale: Whether all features are in one unit, as pixels are. One that hardly varies is
            then not enlarged in a projection, and no value stands out as a code for "missing".
        why_no_plane: A sentence that says why a place on the canvas is not a row that could be
            classified, or "" if it is one. It also explains the layers that are switched off.
    """

    noun: ClassVar[str]
    feature_noun: ClassVar[str]
    axes_noun: ClassVar[str]
    probe_flag: ClassVar[str]
    probe_request: ClassVar[str]
    probe_place: ClassVar[str]
    no_rows_hint: ClassVar[str]
    first_tab: ClassVar[str] = ""
    terms_title: ClassVar[str] = "Terms"
    normalizations: ClassVar[tuple[Normalize, ...]] = get_args(Normalize)
    usual_normalization: ClassVar[Normalize | None] = None
    by_direction: ClassVar[bool] = False
    sparse: ClassVar[bool] = False
    one_scale: ClassVar[bool] = False
    why_no_plane: ClassVar[str] = ""

    @property
    def fills_plane(self) -> bool:
        """Whether every place on the canvas is a row, so that it can be probed and coloured."""
        return not self.why_no_plane

    @property
    def own_columns(self) -> tuple[str, ...]:
        """The columns that are encoded as a whole; () if the user chooses among the columns."""
        return ()

    @abstractmethod
    def check(self, data: Dataset, axes: Sequence[str], columns: Sequence[str]) -> None:
        """Raise an InputError unless `data` holds rows of this kind.

        Args:
            data: The data set of a scene that was read from a file.
            axes: The names that the scene plots; "" stands for none.
            columns: The columns that "all features" means in the scene.
        """

    def row_values(self, data: Dataset, inputs: Sequence[str], row: int) -> list[str]:
        """Short lines that name the row at that index. `inputs` are the columns in use."""
        return []

    def row_text(self, data: Dataset, row: int) -> list[str]:
        """Paragraphs that are shown under `row_values`, at their full length."""
        return []


@dataclass(frozen=True)
class Numbers(RowKind):
    """A row is its values in columns of numbers and of categories."""

    noun, feature_noun, axes_noun = "point", "feature", "columns of numbers"
    probe_flag, probe_request = "--at=X,Y", "Pin the probe first."
    probe_place = "the canvas"
    no_rows_hint = "There are no points left. Undo, or open a sample."

    def check(self, data: Dataset, axes: Sequence[str], columns: Sequence[str]) -> None:
        data.select(columns)
        for column in data.select([name for name in axes if name]):
            if column.kind not in ("number", "category"):
                raise InputError(f"the axis {column.name!r} holds neither numbers nor categories.")

    def row_values(self, data: Dataset, inputs: Sequence[str], row: int) -> list[str]:
        columns = data.select([*data.names("identifier"), *inputs][:_MOST_LISTED_VALUES])
        return [f"{column.name} = {column.text(row)}" for column in columns]


@dataclass(frozen=True)
class Documents(RowKind):
    """A row is the text in `column`, and its vector weighs the terms of that text."""

    column: str

    noun, feature_noun, axes_noun = "document", "term", "terms"
    probe_flag, probe_request = '--text "..."', "Type a sentence first."
    probe_place = "a document, or type one in the Documents tab,"
    no_rows_hint = "Type a document in the Documents tab, and add it to a class."
    first_tab, terms_title = "documents", "Documents"
    normalizations, usual_normalization = ("none", "length"), "length"
    by_direction = sparse = True
    why_no_plane = "A model uses all the terms of a document, which two axes cannot show."

    @property
    def own_columns(self) -> tuple[str, ...]:
        return (self.column,)

    def check(self, data: Dataset, axes: Sequence[str], columns: Sequence[str]) -> None:
        if data.column(self.column).kind == "number":
            raise InputError("the documents are numbers.")

    def row_text(self, data: Dataset, row: int) -> list[str]:
        return [data.column(self.column).text(row)]


@dataclass(frozen=True)
class Images(RowKind):
    """A row is an image of `shape`, whose pixels are in `columns`, line by line from the top."""

    columns: tuple[str, ...]
    shape: ImageShape

    noun, feature_noun, axes_noun = "image", "pixel", "pixels"
    probe_flag, probe_request = "--at with a value for each pixel,", "Draw an image first."
    probe_place = "an image, or draw one in the Images tab,"
    no_rows_hint = "There are no images left. Undo, or open a sample."
    first_tab = "images"
    one_scale = True
    why_no_plane = "A model uses all the pixels of an image, which two axes cannot show."

    @property
    def own_columns(self) -> tuple[str, ...]:
        return self.columns

    def check(self, data: Dataset, axes: Sequence[str], columns: Sequence[str]) -> None:
        height, width = self.shape
        numbers = sum(column.kind == "number" for column in data.select(self.columns))
        if min(self.shape) < 1 or not height * width == numbers == len(self.columns):
            raise InputError(
                f"An image of {height}x{width} has {counted(height * width, 'pixel')}, but there "
                f"{'is' if numbers == 1 else 'are'} {counted(numbers, 'numeric column')} for them."
            )


RowKinds: TypeAlias = tuple[type[RowKind], ...]
Targets: TypeAlias = tuple[type[Target], ...]
ANY_ROWS: RowKinds = (RowKind,)
ANY_TARGET: Targets = (Target,)


class Offer(Protocol):
    """An algorithm, layer, tool, tab or menu entry, which declares the kinds that it serves."""

    @property
    def row_kinds(self) -> RowKinds: ...

    @property
    def targets(self) -> Targets: ...


def serves(offer: Offer, kind: RowKind, target: Target) -> bool:
    """Whether it can be offered for such rows with such a target."""
    return isinstance(kind, offer.row_kinds) and isinstance(target, offer.targets)
