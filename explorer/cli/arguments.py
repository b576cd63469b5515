"""The commands and their flags. Nothing heavy is imported, so --help and the window start fast."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace, RawTextHelpFormatter
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any, NoReturn, get_args

from explorer.core.errors import InputError
from explorer.core.settings import ALGORITHMS, Kernel, Metric, Normalize, TermWeights, Votes

PROGRAM = "boundary-explorer"
COMMANDS = {
    "describe": "how the file was read",
    "explain": "why a point or a document gets its class",
    "evaluate": "accuracy, baseline, confusion matrix and curves",
    "render": "the canvas as .png, .svg or .pdf",
    "script": "print a scikit-learn script that redraws the scene and prints its cv_accuracy",
}
_EXAMPLES = {
    "window": "penguins --features bill_length_mm,body_mass_g --k 15 --normalize zscore",
    "describe": "describe my-table.csv --label species",
    "explain": "explain iris --k 3 --at=5.5,3",
    "evaluate": "evaluate moons --algorithms knn svm --kernel rbf --folds 10 --cm",
    "render": "render moons --k 1 -o moons.png --size 1600x900",
    "script": "script iris --algorithms svm > figure.py",
}
_LONGEST_SIDE = 16_384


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


_whole, _number = _either(int), _either(float)


def _weights(text: str) -> tuple[object, ...]:
    return tuple(map(_number, text.split(",")))


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share < 1:
        raise ArgumentTypeError(f"{text!r} is not a share from 0 to below 1, such as 0.3 or 30%")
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
    add("file", nargs="?", metavar="FILE", help="a table, a saved scene or a sample's name")
    add("--csv", metavar="FILE", help="the same as FILE")
    add("--label", metavar="COLUMN", help="the class column (default: guessed)")
    add("--sheet", metavar="NAME", help="a workbook's sheet, or a matrix of a .mat or .npz file")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1251, gbk or shift_jis")
    if command == "describe":
        return
    add("--features", metavar="A,B,...", help="columns, or all (default: first two numeric ones)")
    add("--test-share", type=_share, metavar="SHARE", help="hold out this share, such as 0.3")
    add("--test", metavar="FILE", help="a second table to use as the test set")


def _add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--algorithms", nargs="+", metavar="NAME", help="any of knn svm nb dt (default: knn)")
    add("--normalize", **_one_of(Normalize), help="default: none; length for documents")
    add("--k", type=_either(int, "all"), metavar="N", help="knn: neighbours, or all (default: 5)")
    add("--votes", **_one_of(Votes), help="knn: how neighbours are weighted (default: uniform)")
    add("--metric", **_one_of(Metric), help="knn: default euclidean; cosine for documents")
    add("--feature-weights", type=_weights, metavar="W,W,...", help="knn: a weight per feature")
    add("--C", type=_number, metavar="X", help="svm: the cost of a margin violation (default: 1)")
    add("--kernel", **_one_of(Kernel), help="svm: default linear")
    gamma = _either(float, "scale", "auto")
    add("--gamma", type=gamma, metavar="X", help="svm, rbf and poly: a number, scale or auto")
    add("--degree", type=_whole, metavar="N", help="svm, poly: default 3")
    add("--coef0", type=_number, metavar="X", help="svm, poly: default 0")
    add("--max-depth", type=_either(int, "none"), metavar="N", help="dt: default none, no limit")
    add("--min-leaf", type=_whole, metavar="N", help="dt: fewest rows in a leaf (default: 1)")
    add = parser.add_argument_group("documents").add_argument
    add("--nwords", type=_whole, metavar="N", help="word n-grams of length 1 to N (default: 1)")
    add("--nchars", type=_whole, metavar="N", help="character n-grams; alone, it means no words")
    add("--term-weights", **_one_of(TermWeights), help="default: counts")
    add = parser.add_argument_group("cross-validation").add_argument
    add("--folds", type=_either(int, "loo"), metavar="N", help="or loo: leave one out (default: 5)")
    add("--seed", type=_whole, metavar="N", help="for folds and every other draw (default: 0)")
    add("--max-train-size", type=_whole, metavar="N", help="train each fold on N rows at most")


def _add_output(parser: ArgumentParser, command: str) -> None:
    if command not in ("describe", "evaluate"):
        add = parser.add_argument_group("probe").add_argument
        add("--at", metavar="X,Y,...", help="the point to classify: a value per feature")
        add("--text", metavar="TEXT", help="the document to classify")
    add = parser.add_argument_group("output").add_argument
    if command in ("describe", "explain", "evaluate"):
        add("--json", action="store_true", help="print one JSON object")
    if command == "evaluate":
        add("--cm", action="store_true", help="the confusion matrix and the per-class report")
        add(
            "--sweep",
            choices=("k", "C", "gamma", "depth"),
            type=lambda text: "C" if text == "c" else "k" if text == "K" else text,
            help="the scores over a range of this setting",
        )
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
        prog, usage = f"{PROGRAM} {command}", "%(prog)s FILE [options]"
        description = f"{COMMANDS[command][0].upper()}{COMMANDS[command][1:]}."
    parser = _Parser(
        prog=prog,
        usage=usage,
        description=description,
        epilog=f"Flags override a saved scene; the rest of it is kept.\n\n"
        f"example:\n  {PROGRAM} {_EXAMPLES[command]}",
        formatter_class=RawTextHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", default=SUPPRESS, help="print it")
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
    if flags.file is None and flags.csv is None and len(words) > 1:
        flags.file = None if words[-1].lower() in ALGORITHMS else words.pop()
    flags.algorithms = list(dict.fromkeys(_names(",".join(words).lower())))
    for name in flags.algorithms or [""]:
        if name not in ALGORITHMS:
            raise InputError(f"--algorithms: {name!r} is not one of {', '.join(ALGORITHMS)}.")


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
    _settle_algorithms(flags)
    if flags.file is not None and flags.csv not in (None, flags.file):
        raise InputError(f"Give one file, not both {flags.file} and --csv {flags.csv}.")
    flags.file = flags.csv if flags.file is None else flags.file
    if not flags.file and command != "window" and "version" not in flags:
        raise InputError(f"{command} needs a FILE: a table, a saved scene or a sample's name.")
    return flags
