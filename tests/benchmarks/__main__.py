"""Prints every speed and memory figure: `dev.py benchmark [PART ...]`.

Each part runs in a process of its own, with BLAS held to one thread.
"""

import os
import platform
import subprocess
import sys

PARTS = ("training", "reading", "startup", "window", "growth", "memory")

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part {unknown.pop()}; there are {', '.join(PARTS)}.")
environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' Python keeps its bytecode.
if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    environment["QT_QPA_PLATFORM"] = "offscreen"
print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for part in sys.argv[1:] or PARTS:
    print(f"\n## {part}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{part}"], env=environment, check=True)
