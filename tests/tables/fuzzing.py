"""Damages valid files at random. A table or a one-line refusal is all that may come out.

`test_fuzzing.py` runs a few cases. For a long run on Linux, under caps on time and memory:

    python -m tests.tables.fuzzing FIRST_SEED COUNT [FORMAT ...]
"""

import gzip
import io
import json
import random
import re
import sys
import tempfile
import traceback
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.io import savemat

from explorer.core.errors import InputError
from explorer.scene.edits.second_table import with_test_table
from explorer.scene.opening import table_scene
from explorer.tables.description import describe
from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_pasted, read_second_table, read_table
from tests.tables.plants import CLEAN, NAMES, ROWS, text_of
from tests.tables.workbooks import cells_of, write_ods, write_workbook

FIXTURES = Path(__file__).parent.parent / "fixtures" / "tables"
MOST_SECONDS, MOST_MEMORY = 60, 4_000_000_000
TEXT_FORMATS = ("text", "arff", "libsvm", "json", "archive")
COMPILED_FORMATS = ("xlsx", "ods", "xls", "npy", "npz", "mat")
PIECES = [
    *(bytes([byte]) for byte in b",;\t|\n\r \"'\\#%-.?01:{}[]()@\0\x1c\x81\xe9\xff"),
    *(b"9" * 25, b"9" * 5000, b"2147483647", b"1048576", b"1e999", b"nan", b"-inf", b"null", b"NA"),
    *(b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff", b"\0\0\0\x40", b"\0\0\0\0", b"XFD", b"\\ud800"),
    *(b"class", b"id", b"text", b" [class]", b"@data", b"@attribute ", b"sep=", b"train", b"''"),
    *(text.encode() for text in "²٣\u2028\x85\xa0\ufeffİ"),
]
OPTIONS = {
    "separator": [*",;\t |:\\^"],
    "decimal": [*".,"],
    "skip_rows": [0, 1, 3],
    "header": [True, False],
    "label": ["kind", "class", "column 1", "(none)"],
    "kinds": [{"height": "category", "kind": "number", "column 1": "text"}],
    "sheet": ["1", "X"],
    "preview_rows": [2],
    "encoding": ["utf-8", "utf-16", "gbk"],
    "unnamed": ["first", "last"],
}


def _written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def _zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def valid_files():
    """A few of each format."""
    table, points = [NAMES, *ROWS[:12]], np.arange(24.0).reshape(12, 2)
    records = [dict(zip(NAMES, row, strict=True)) for row in ROWS[:6]]
    words = np.array([row[2] for row in ROWS[:12]])
    texts = [
        *(text_of(table, separator) for separator in ",;\t "),
        text_of(ROWS[:3]),
        text_of([NAMES[:2], *ROWS[:12]]),
        text_of([[f'"{",".join(row)}"'] for row in table]),
        'Title\n\ntext,label\n"one, ""two""\nthree four",a\nfive six seven,b\nTotal,\n',
        "id,x,p,q\n" + "".join(f"{n},{n}.5,{n % 2},{1 - n % 2}\n" for n in range(12)),
        (FIXTURES / "fruit.tab").read_text("utf-8"),
    ]
    layouts = [
        records,
        table,
        {"columns": NAMES, "data": ROWS[:4]},
        {"x": [[1, 2], [3, None]], "class": [True, False]},
        {"x": {"0": 1.5, "1": {"a": 2}}, "class": {"0": "a", "1": "b"}},
    ]
    cells = cells_of(table) | {"D2:D5": 1.5}
    matlab = [
        {"X": points, "y": np.arange(12) % 2, "Xtest": points[:4]},
        {"s": {"X": sparse.csc_array(points), "species": words.astype(object)}, "t": np.eye(12)},
    ]
    arrays = [points, words, np.zeros(4, [("a", "f4"), ("b", "S2"), ("c", "M8[D]")])]
    return {
        "text": [text.encode() for text in texts],
        "arff": [(FIXTURES / "weather.arff").read_bytes()],
        "libsvm": [(FIXTURES / "sparse.libsvm").read_bytes(), b"1:2 3:4\n2:1\n"],
        "json": [*(json.dumps(each).encode() for each in layouts), b'{"x":1}\n{"x":2}\n'],
        "archive": [gzip.compress(CLEAN.encode(), mtime=0), _zipped({"a.csv": CLEAN})],
        "xlsx": [_written(lambda file: write_workbook(file, {"A": {"A1": "a"}, "B": cells}))],
        "ods": [_written(lambda file: write_ods(file, [*table, [1, 2, ("a", 2)], [3, 4, None]]))],
        "xls": [(FIXTURES / "catch.xls").read_bytes()],
        "npy": [_written(lambda file, each=each: np.save(file, each)) for each in arrays],
        "npz": [_written(lambda file: np.savez(file, X=points, y=words, names=words[:2]))],
        "mat": [_written(lambda file, each=each: savemat(file, each)) for each in matlab],
    }


def damaged(content, draw):
    if content.startswith(b"PK") and draw.random() < 0.7:  # within, past the checksums
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        (name,) = draw.choices(list(parts), list(map(len, parts.values())))
        return _zipped(parts | {name: damaged(parts[name], draw)})
    changed, is_binary = bytearray(content), b"\0" in content
    for _ in range(draw.choice([1, 1, 2, 3, 6, 12])):
        start = draw.randrange(len(changed) + 1)
        end, piece = start + draw.choice([1, 1, 2, 5, 20, 200]), draw.choice(PIECES)
        way = draw.randrange(-12 if is_binary else 0, 7)
        if way < -5:  # in place, since offsets must hold for a reader to get far
            changed[start : start + 1] = draw.randbytes(1)
        elif way <= 0:
            changed[start : start + len(piece[:4])] = piece[:4]
        elif way == 1:
            changed[start:start] = piece
        elif way == 2:
            del changed[start:end]
        elif way == 3:
            changed[start:end] *= draw.choice([2, 3, 50])
        elif way == 4:
            del changed[start:]
        elif found := list(re.finditer(rb"\w+" if way == 5 else rb"\W", bytes(changed))):
            word = draw.choice(found)
            everywhere = draw.random() < 0.3 and len(piece) < 30
            if everywhere:
                changed = changed.replace(word[0], piece)
            else:
                changed[word.start() : word.end()] = piece
    return bytes(changed)


def _check_table(data):
    names = [column.name for column in data.columns] + [data.label]
    assert len(data) > 0 and len(set(names)) == len(names)
    assert all(len(column.values) == len(data) for column in data.columns)
    assert all(len(notice.text.splitlines()) == 1 for notice in data.notices)
    json.dumps(describe(data), allow_nan=False, ensure_ascii=False).encode()


def check(seed, files, path):
    """Reads one damaged file, as a first table or a second. Gives "read" or "refused"."""
    draw = random.Random(seed)
    valid = draw.choice(files)
    path.write_bytes(damaged(valid, draw))
    fields = draw.sample(list(OPTIONS), draw.choice([0, 0, 0, 1, 2]))
    options = ReadOptions(**{field: draw.choice(OPTIONS[field]) for field in fields})
    try:
        if draw.random() < 0.75:
            _check_table(data := read_table(path, options).data)
            table_scene(data)
        else:
            first = read_pasted(draw.choice([CLEAN, text_of(ROWS), "1 1:2\n2 4:1\n"])).data
            _check_table(data := read_second_table(path, first, options))
            with_test_table(table_scene(first), data)
    except InputError as error:
        assert "\n" not in str(error) and "memory" not in str(error)[-8:] and len(str(error)) < 2000
        return "refused"
    return "read"


def main(first_seed, count, *formats):
    import resource
    import signal

    def out_of_time(*_):
        raise SystemExit("The time ran out.")

    files, outcomes = valid_files(), Counter()
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, resource.RLIM_INFINITY))
    signal.signal(signal.SIGALRM, out_of_time)
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(int(first_seed), int(first_seed) + int(count)):
            for name in formats or files:
                signal.alarm(MOST_SECONDS)
                try:
                    outcomes[name, check(seed, files[name], Path(folder) / "file")] += 1
                except (Exception, SystemExit):
                    outcomes[name, "FAILED"] += 1
                    print(name, seed, traceback.format_exc(limit=-2), flush=True)
    print(*(f"{name} {what}: {n:,}" for (name, what), n in sorted(outcomes.items())), sep="\n")
    return any(what == "FAILED" for _, what in outcomes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
