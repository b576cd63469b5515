"""Redoes printed working as a student with a calculator would."""

import math
import re
from decimal import Decimal

_SIGNS = {"−": "-", "×": "*", "²": "**2", "√": "sqrt", "ln": "log"}
_NUMBER = r"-?[\d.]+(?:e[-+]?\d+)?%?"


def _value(text):
    """None unless it is arithmetic on numbers alone."""
    if not re.fullmatch(r"(?:[-+*/()., \de]|sqrt|exp|log)+", text) or not re.search(r"\d", text):
        return None
    return eval(text, vars(math).copy())


def sums_checked(lines):
    """How many sums the lines hold. Each must come to the digits that are printed after it."""
    text, count = "\n".join(lines).replace("\n=", " ="), 0
    text = re.sub(r" \[[\d,]+ more\]", "", text.translate({0xA0: " "}))
    for sign, python in _SIGNS.items():
        text = text.replace(sign, python)
    for line in text.splitlines():
        *sums, result = line.rpartition(": ")[2].split(" = ")
        if not sums or not re.fullmatch(rf"{_NUMBER}|\({_NUMBER}, {_NUMBER}\)", result):
            continue
        if (worked := _value(sums[-1])) is None:
            continue
        printed = re.findall(_NUMBER, result)
        for own, shown in zip(worked if len(printed) > 1 else [worked], printed, strict=True):
            if shown.endswith("%"):  # which never reads 0 or 100 unless it is
                assert abs(100 * own - float(shown[:-1])) <= (
                    0.1 if shown in ("0.1%", "99.9%") else 0.05001
                ), line
            else:
                number = Decimal(shown)
                last = min(number.as_tuple().exponent, number.adjusted() - 3)
                assert abs(own - float(number)) <= max(0.5001 * 10.0**last, 1e-14 * abs(own)), line
        count += 1
    return count
