"""Settings for the tests and the programs that they start, made before NumPy is loaded."""

import ctypes
import gc
import os
import platform
import sys

# Idle threads of the numerical libraries spin, on the cores that other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

# Containers often turn off __pycache__. Each program that a test starts would then compile the
# whole package again, which doubles the time of a short command.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# By default, garbage is looked for thousands of times while the libraries are imported.
gc.set_threshold(10_000)

# glibc would hand each test's freed arrays back to the system, and fault them in for the next.
if platform.libc_ver()[0] == "glibc":
    M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
    for option in ((M_TRIM_THRESHOLD, 256 << 20), (M_MMAP_THRESHOLD, 32 << 20), (M_ARENA_MAX, 1)):
        ctypes.CDLL(None).mallopt(*option)
