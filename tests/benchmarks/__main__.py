"""Run the benchmarks and print the table that docs/performance.md holds.

python -m tests.benchmarks [TOPIC...]
"""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from tests.conftest import POSE_MODEL

topics = sys.argv[1:] or sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*")
)
print("| Topic | Job | Measured | Target | Met |\n|---|---|---|---|---|")
with tempfile.TemporaryDirectory() as cache:
    os.environ |= {"MOTORSKILL_CACHE": cache, "MOTORSKILL_POSE_MODEL": str(POSE_MODEL)}
    for topic in topics:
        for row in importlib.import_module(f"tests.benchmarks.bench_{topic}").run():
            met = {True: "yes", False: "**no**", None: ""}[None if row.met is None else bool(row.met)]
            cells = [topic, row.what, row.measured, row.target, met]
            print("|", " | ".join(cell.replace("|", "\\|") for cell in cells), "|", flush=True)
