"""Runs every benchmark, or those named: python -m benchmarks [NAME...]

Each prints its figures beside their goals. `endurance` and `fuzz` take long, and run by themselves.
"""

import subprocess
import sys

ALL = (
    "engine",
    "screen",
    "patterns",
    "landing",
    "recovery",
    "audio",
    "mix",
    "agents",
    "replay",
    "studio",
)

failed = False
for name in sys.argv[1:] or ALL:
    print(f"\n{name}", flush=True)
    failed |= subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode != 0
sys.exit(failed)
