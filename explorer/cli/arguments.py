"""The commands and their flags. Those of the classifiers follow from their parameters."""

import re
import textwrap
from argparse import (
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    Namespace,
    RawTextHelpFormatter,
)
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any, NoReturn, get_args

from explorer.cli.lessons import LESSON_USAGES, add_lesson_arguments
from explorer.cli.names import COMMANDS, PROGRAM
from explorer.core.errors import InputError
from explorer.core.settings import Recipe, Shape, TermWeights
from explorer.core.targets import Task
from explorer.learn.parameters import Parameter
from explorer.learn.ranges import NumberRange, OnOff
from explorer.learn.registry import all_parameters, default_learner, learners
from explorer.scene.options import OPTION_TYPES
from explorer.tables.options import DECIMALS, ReadOptions, split_na_values

_EXAMPLES = {
    "window": "penguins --features bill_length_mm,body_mass_g --k 15 --normalize zscore",
    "describe": "describe my-table.csv --label species",
    "explain": "explain iris --k 3 --at=5.5,3",
    "evaluate": "evaluate moons --algorithms knn svm --kernel rbf --folds 10 --cm",
    "render": "render moons --k 1 -o moons.png --size 1600x900",
    "predict": "predict train.csv --new new.csv --features all -o predicted.csv",
    "report": "report iris --k 3 --at=5.5,3 -o iris.pdf",
    "script": "script iris --algorithms svm -o figure.py",
    "handout": "handout 03-choosing-k -o choosing-k.pdf",
    "mark": "mark week-3.lesson.json hand-ins/ -o marks.csv",
}
_LONGEST_SIDE = 16_384
_HEADERS = {"yes": True, "no": False}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message.removeprefix('argument ')} (see {self.prog} --help).")


def _either(kind: Callable[[str], object], *words: str) -> Callable[[str], object]:
    """A reader for a number of that kind, or one of the words."""

    def read(text: str) -> object:
        try:
            return text.lower() if text.lower() in words else kind(text.replace("−", "-"))
        except ValueError:
            wanted = " or ".join(["a whole number" if kind is int else "a number", *words])
            raise ArgumentTypeError(f"{text!r} is not {wanted}") from None

    return read


_whole = _either(int)


def _share(text: str, whole_too: bool = False) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not (0 <= share < 1 or (whole_too and share == 1)):
        most = "1" if whole_too else "below 1"
        raise ArgumentTypeError(f"{text!r} is not a share from 0 to {most}, such as 0.3 or 30%")
    return share


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})[x×](\d{1,9})", text.strip().lower())
    if not match:
        raise ArgumentTypeError(f"{text!r} is not WIDTHxHEIGHT, such as 1200x900")
    width, height = map(int, match.groups())
    if not (min(width, height) >= 1 and max(width, height) <= _LONGEST_SIDE):
        raise ArgumentTypeError(f"each side must be from 1 to {_LONGEST_SIDE:,} pixels")
    return width, height


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _one_of(choices: object) -> dict[str, Any]:
    return {"choices": get_args(choices), "type": str.lower}


def _add_data(parser: ArgumentParser, command: str) -> None:
    add = parser.add_argument_group("data").add_argument
    lesson = "; a lesson, or a bundled one's name" * (command == "window")
    add(
        "file", nargs="?", metavar="FILE", help=f"a table, a saved scene or a sample's name{lesson}"
    )
    add("--csv", metavar="FILE", help="the same as FILE")
    add("--label", metavar="COLUMN", help="the column to predict (default: guessed)")
    add("--task", **_one_of(Task), help="predict a class or a number (default: guessed)")
    add("--cut", metavar="X,Y,...", help="make classes of a number: cut at these, or at median")
    add("--sheet", metavar="NAME", help="a workbook's sheet, or a matrix of a .mat or .npz file")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1251, gbk or shift_jis")
    add(
        "--header",
        choices=_HEADERS,
        type=str.lower,
        help="whether the first row names the columns (default: guessed)",
    )
    add("--decimal", choices=DECIMALS.values(), type=str.lower, help="as in 1.5 or 1,5")
    add(
        "--na-values",
        type=split_na_values,
        action="extend",
        metavar="A,B,...",
        help="more spellings of a missing value, such as -999;\nCOLUMN=VALUE is for one column",
    )
    add(
        "--image-shape",
        metavar="HxW",
        help="the numeric columns are pixels, as in 28x28;\nor none (default: guessed)",
    )
    _add_generator(parser, command)
    if command == "describe":
        return
    add(
        "--features",
        metavar="A,B,...",
        help="columns; or best, all or numeric (default: the first two numeric ones)",
    )
    add(
        "--missing",
        choices=("fill", "drop"),
        type=str.lower,
        help="drop leaves out a row with a missing value (default: fill)",
    )
    add("--test-share", type=_share, metavar="SHARE", help="hold out this share, such as 0.3")
    add("--test", metavar="FILE", help="a second table to use as the test set")


def _add_generator(parser: ArgumentParser, command: str) -> None:
    add = parser.add_argument_group("generated points").add_argument
    shapes = _wrapped(f"in place of FILE: {', '.join(get_args(Shape))}")
    add("--generate", **_one_of(Shape), metavar="SHAPE", help=shapes)
    add("--rows", type=_whole, metavar="N", help=f"how many points (default: {Recipe.size})")
    add(
        "--noise",
        type=_either(float),
        metavar="X",
        help=f"how far the points scatter (default: {Recipe.noise})",
    )
    flipped = partial(_share, whole_too=True)
    add("--label-noise", type=flipped, metavar="SHARE", help="the share with a wrong label")
    if command == "describe":
        add("--seed", type=_whole, metavar="N", help="another gives other points (default: 0)")
    if command == "evaluate":
        add("--resamples", type=_whole, metavar="N", help="bias and variance, over N fresh samples")


def _parameter_help(declared: Sequence[tuple[str, Parameter]]) -> str:
    """A line for each meaning of a flag, which several classifiers may share."""
    meanings: dict[str, list[str]] = {}
    for name, each in declared:
        words = each.values.words if isinstance(each.values, NumberRange) else {}
        typed = f"; also {', '.join(words)}" if words else ""
        default = each.values.text(each.default).lower()
        meanings.setdefault(f"{each.tip} (default: {default}{typed})", []).append(name)
    lines = (
        meaning if len(names) == len(learners()) > 1 else f"{', '.join(names)}: {meaning}"
        for meaning, names in meanings.items()
    )
    return "\n".join(map(_wrapped, lines))


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 56).replace("%", "%%")


def _add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    names = f"any of {' '.join(learners())} (default: {default_learner().name})"
    add("--algorithms", nargs="+", metavar="NAME", help=names)
    owners: dict[str, list[tuple[str, Parameter]]] = {}
    for kind, each in all_parameters():
        owners.setdefault(each.flag, []).append((kind.name, each))
    for flag, declared in owners.items():
        values = declared[0][1].values
        if isinstance(values, OnOff):
            add(flag, action=BooleanOptionalAction, help=_parameter_help(declared))
        else:
            add(flag, metavar=values.metavar, help=_parameter_help(declared))
        for name, each in declared[:1]:
            if each.alias:
                add(f"--{each.alias.name}", metavar="X", help=_wrapped(f"{name}: {each.alias.tip}"))
    for each in (each for options in OPTION_TYPES for each in options.parameters()):
        add(each.flag, metavar=each.values.metavar, help=_wrapped(each.tip))

    add = parser.add_argument_group("documents").add_argument
    add("--nwords", type=_whole, metavar="N", help="word n-grams of length 1 to N (default: 1)")
    add("--nchars", type=_whole, metavar="N", help="character n-grams; alone, it means no words")
    add("--term-weights", **_one_of(TermWeights), help="default: counts")
    add = parser.add_argument_group("cross-validation").add_argument
    add("--folds", type=_either(int, "loo"), metavar="N", help="or loo: leave one out (default: 5)")
    add("--seed", type=_whole, metavar="N", help="for folds and every other draw (default: 0)")
    add(
        "--score-all",
        action="store_true",
        default=None,
        help="score all documents, even above 20,000",
    )
    add("--max-train-size", type=_whole, metavar="N", help="train each fold on N rows at most")


def _add_output(parser: ArgumentParser, command: str) -> None:
    if command not in ("describe", "evaluate", "predict"):
        probe = parser.add_argument_group("probe")
        add = (probe.add_mutually_exclusive_group() if command == "explain" else probe).add_argument
        add("--at", metavar="X,Y,...", help="the point to predict: a value per feature")
        add("--text", metavar="TEXT", help="the document to classify")
        if command == "explain":
            add("--row", type=_whole, metavar="N", help="row N, as cross-validation saw it")
    add = parser.add_argument_group("output").add_argument
    if command in ("describe", "explain", "evaluate", "predict"):
        add("--json", action="store_true", help="print one JSON object")
    if command == "evaluate":
        add("--cm", action="store_true", help="the confusion matrix and the per-class report")
    if command in ("evaluate", "report"):
        swept = {each.label.lower(): each.label for _, each in all_parameters() if each.simpler}
        add(
            "--sweep",
            choices=swept.values(),
            type=lambda text: swept.get(text.lower(), text),
            help="the scores over a range of this setting",
        )
    if command == "evaluate":
        add("--values", metavar="A,B,...", help="the values for --sweep, such as 1,3,5")
        add(
            "--plot",
            nargs="?",
            const="",
            metavar="OUT",
            help="draw the confusion matrix, or with --sweep the curve,\n"
            "to a .png, .svg or .pdf; without OUT, in a window",
        )
    if command == "render":
        add("-o", "--output", required=True, metavar="OUT", help="a .png, .svg or .pdf")
        add("--size", type=_size, default=(1200, 900), metavar="WxH", help="default: 1200x900")
        add("--theme", choices=("light", "dark"), type=str.lower, help="default: light")
    if command == "report":
        add("-o", "--output", required=True, metavar="OUT", help="a .pdf or .html")
        add("--name", metavar="TEXT", help="your name, printed under the title")
        add("--title", metavar="TEXT", help="default: the name of the table")
        add("--notes", metavar="TEXT", help="your own notes, printed first")
        tuning = "add each model's tuning chart; default: yes with a name or kept results"
        add("--tuning", choices=("yes", "no"), type=str.lower, help=tuning)
    if command == "predict":
        add("--new", required=True, metavar="TABLE", help="the rows; they need no class column")
    if command in ("predict", "script"):
        add("-o", "--output", metavar="OUT", help="write this file in place of printing")
    if command in ("render", "report"):
        add("--layers", type=_names, metavar="A,B,...", help="draw these, such as regions,ties")


def _parser(command: str) -> ArgumentParser:
    if command == "window":
        prog, usage = PROGRAM, f"%(prog)s [FILE] [options]\n       {PROGRAM} COMMAND FILE [options]"
        description = "\n".join(
            [
                "See how k-nearest neighbours and support vector machines decide.",
                "Without a command, the window opens. The commands need no display:\n",
                *(f"  {name:<10}{purpose}" for name, purpose in COMMANDS.items()),
            ]
        )
    else:
        prog, usage = f"{PROGRAM} {command}", LESSON_USAGES.get(command, "%(prog)s FILE [options]")
        description = f"{COMMANDS[command][0].upper()}{COMMANDS[command][1:]}."
    overrides = "Flags override a saved scene; the rest of it is kept.\n\n"
    parser = _Parser(
        prog=prog,
        usage=usage,
        description=description,
        epilog=overrides * (command not in LESSON_USAGES)
        + f"example:\n  {PROGRAM} {_EXAMPLES[command]}",
        formatter_class=RawTextHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", default=SUPPRESS, help="print it")
    if command in LESSON_USAGES:
        add_lesson_arguments(parser, command)
        return parser
    _add_data(parser, command)
    if command != "describe":
        _add_model(parser)
    _add_output(parser, command)
    return parser


def _with_values_attached(words: Sequence[str]) -> list[str]:
    """argparse would take the "-1,2" of `--at -1,2` for a flag."""
    joined: list[str] = []
    for word in words:
        last = joined[-1] if joined else ""
        negative = re.match(r"-[\d.]", word) and re.fullmatch(r"--[\w-]+", last)
        if negative or (last == "--text" and not word.startswith("--")):
            joined[-1] = f"{last}={word}"
        else:
            joined.append(word)
    return joined


def _settle_algorithms(flags: Namespace) -> None:
    words = getattr(flags, "algorithms", None)
    if words is None:
        return
    # In `--algorithms knn svm iris` the list swallows the file.
    if flags.file is flags.csv is flags.generate is None and len(words) > 1:
        flags.file = None if words[-1].lower() in learners() else words.pop()
    flags.algorithms = list(dict.fromkeys(_names(",".join(words).lower())))
    for name in flags.algorithms or [""]:
        if name not in learners():
            raise InputError(f"--algorithms: {name!r} is not one of {', '.join(learners())}.")


def parse(words: Sequence[str]) -> Namespace:
    """The flags, None where not given, with `command` and `file` settled."""
    command = words[0] if words and words[0] in COMMANDS else "window"
    parser = _parser(command)
    flags, unknown = parser.parse_known_args(_with_values_attached(words[command != "window" :]))
    if unknown:
        meant = get_close_matches(flags.file or "", COMMANDS, 1) if command == "window" else []
        if meant:
            raise InputError(f"Start with the command, as in: {PROGRAM} {meant[0]} FILE.")
        parser.error(f"{unknown[0]!r} is not understood here")
    flags.command = command
    if command in LESSON_USAGES:
        return flags
    _settle_algorithms(flags)
    if flags.file is not None and flags.csv not in (None, flags.file):
        raise InputError(f"Give one file, not both {flags.file} and --csv {flags.csv}.")
    flags.file = flags.csv if flags.file is None else flags.file
    if flags.file is not None and flags.generate is not None:
        raise InputError(f"Give {flags.file} or --generate, not both.")
    if not (flags.file or flags.generate) and command != "window" and "version" not in flags:
        raise InputError(f"{command} needs a FILE: a table, a saved scene or a sample's name.")
    return flags


def task_to_read(flags: Namespace) -> Task | None:
    """A target that is to be cut into classes is read as a quantity first."""
    if flags.cut is not None and flags.task == "regress":
        raise InputError("--cut makes classes, so it cannot go with --task regress.")
    return flags.task if flags.cut is None else "regress"


def read_options(flags: Namespace) -> ReadOptions:
    """How the flags say that a table is to be read."""
    marks = {name: mark for mark, name in DECIMALS.items()}
    return ReadOptions(
        label=flags.label,
        sheet=flags.sheet,
        encoding=flags.encoding,
        header=_HEADERS.get(flags.header),
        decimal=marks.get(flags.decimal),
        na_values=tuple(flags.na_values or ()),
        task=task_to_read(flags),
    )
