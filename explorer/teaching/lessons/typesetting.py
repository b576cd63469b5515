"""A LaTeX formula as SVG outlines, with live figures in it."""

import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from explorer.core.errors import InputError

# In a formula, braces are LaTeX's own: the k of x_{k} is no figure.
LIVE = re.compile(r"\\live\s*\{(\w+)\}")
EM = 20  # the size of type in which formulas are measured
_MOST_CHARACTERS = 600
_MOST_VALUE_CHARACTERS = 80
# The time that ziamath takes doubles with each level of nesting, and grows with a bracket's height.
_MOST_WORK = 40_000
_MACRO = re.compile(r"\\(def|let|(re)?new(command|environment)|DeclareMathOperator)\b")
_LONG_LENGTH = re.compile(r"(?<![\d.])\d{3}|\d[eE][+\d]|inf|nan", re.IGNORECASE)
_LENGTHS = ("width", "height", "depth", "size", "space", "spacing", "thickness", "offset", "level")
_SLOT = "LIVEFIGURE"
_font_in_use = threading.Lock()  # ziamath reads glyphs from one open file


@dataclass(frozen=True)
class Formula:
    """Lengths are in units of which the type is `EM` high. Its ink is black."""

    svg: bytes
    width: float
    height: float
    ascent: float  # how much of it lies above the baseline


def typeset(latex: str, values: Mapping[str, str], display: bool = False) -> Formula:
    r"""`\live{name}` takes its text from `values`. Raises an InputError that names the fault."""
    names = LIVE.findall(latex)
    for name in names:
        if name not in values:
            raise InputError(f"there is no figure {name!r}")
    return _typeset(latex, tuple(values[name][:_MOST_VALUE_CHARACTERS] for name in names), display)


@lru_cache(maxsize=512)
def _typeset(latex: str, values: tuple[str, ...], display: bool) -> Formula:
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    if len(latex) > _MOST_CHARACTERS:
        raise InputError(f"it is longer than {_MOST_CHARACTERS} characters")
    if _MACRO.search(latex):
        raise InputError("it defines a command")
    config.svg2 = False  # Qt does not draw SVG 2's symbols
    try:
        slots = LIVE.sub(rf"{{\\text{{{_SLOT}}}}}", latex)
        mathml = ElementTree.fromstring(tex2mml(slots, inline=not display))
        _check(mathml)
        # Put in after the parsing, so that a class's name is never read as LaTeX.
        for slot, value in zip((e for e in mathml.iter() if e.text == _SLOT), values, strict=True):
            slot.text = re.sub(r"^-(?=\d)", "−", value).replace(" ", "\N{NO-BREAK SPACE}")
        with _font_in_use:
            svg = Math(mathml, EM).svgxml()
    except InputError:
        raise
    except Exception:  # the parser has a dozen kinds of error, with no base of its own
        raise InputError("its LaTeX cannot be read") from None
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    if not (0 < width < 100 * EM and 0 < height < 40 * EM):
        raise InputError("it is empty or too large")
    return Formula(ElementTree.tostring(svg), width, height, -top)


def _check(mathml: ElementTree.Element) -> None:
    for element in mathml.iter():
        if re.match(r"\\[a-zA-Z]", element.text or ""):
            raise InputError(f"{element.text} is not known")
        for name, value in element.attrib.items():
            if name.endswith(_LENGTHS) and _LONG_LENGTH.search(value):
                raise InputError("it is empty or too large")
    if _work(mathml) > _MOST_WORK:
        raise InputError("it is nested too deeply")


def _work(element: ElementTree.Element) -> int:
    nests = element.tag.rpartition("}")[2] not in ("math", "mstyle", "mtr", "mtd")
    return 1 + (2 if nests else 1) * sum(map(_work, element))
