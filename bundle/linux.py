"""What is done to the Linux app once PyInstaller has made its folder."""

import filecmp
import shutil
import subprocess
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from bundle.identity import write_icon

# Qt has its own names, numbers and dates for each language. From ICU it needs only the order of
# letters, the names of encodings, and time zones.
_ICU_ITEMS = (
    *("coll/root.res", "coll/ucadata.icu", "cnvalias.icu", "root.res", "pool.res"),
    *("keyTypeData.res", "likelySubtags.res", "supplementalData.res"),
    *("timezoneTypes.res", "zoneinfo64.res"),
)


def finish(app: Path, files: list[Path]) -> None:
    for library in files:
        if library.name.startswith("libicudata.so."):
            _trim_icu_data(library)
    _strip(files)
    _link_copies(files)
    write_icon(app)
    shutil.copy(Path(__file__).with_name("add-to-menu"), app)


def _trim_icu_data(library: Path) -> None:
    """The library is one array, holding an archive of ICU's data. This makes it anew with less."""
    stem = f"icudt{library.name.split('.')[2]}"
    archive = f"{stem}l.dat"  # ICU's name for it; "l" is for little-endian
    source = f'.section .rodata; .balign 16; .globl {stem}_dat; {stem}_dat: .incbin "{archive}"\n'
    with TemporaryDirectory() as folder:
        Path(folder, "items.txt").write_text("\n".join(_ICU_ITEMS), "ascii")
        Path(folder, "data.s").write_text(source, "ascii")
        for command in (
            ["objcopy", "--output-target=binary", "--only-section=.rodata", library, archive],
            ["icupkg", "--extract", "items.txt", archive],
            ["icupkg", "--remove", "*", "--add", "items.txt", archive],
            ["as", "--noexecstack", "-o", "data.o", "data.s"],
            ["ld", "-shared", "-soname", library.name, "-o", library, "data.o"],
        ):
            subprocess.run(command, cwd=folder, check=True)


def _strip(files: list[Path]) -> None:
    """Removes the symbols that only a debugger reads."""
    # The libraries in *.libs were patched when their wheels were made, and some would not survive.
    binaries = [path for path in files if ".so" in path.suffixes and path.parent.suffix != ".libs"]
    subprocess.run(["strip", *binaries], check=True)


def _link_copies(files: list[Path]) -> None:
    """The two programs differ only in name, and NumPy and SciPy share some libraries."""
    large = [path for path in files if path.stat().st_size > 200_000]
    for first, second in combinations(large, 2):
        if filecmp.cmp(first, second, shallow=False):
            second.unlink()
            second.hardlink_to(first)
