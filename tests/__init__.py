"""Settings for the tests and the programs that they start, made before NumPy is loaded."""

import os
import sys

# Idle threads of the numerical libraries spin, on the cores that other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

# Containers often turn off __pycache__. Each program that a test starts would then compile the
# whole package again, which doubles the time of a short command.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
