"""python -m tests.benchmarks [--cpu] [PART ...]: each part's tables, and then the targets."""

import argparse
import os
import time
from contextlib import chdir
from tempfile import TemporaryDirectory

from tests.benchmarks import odds, reading, targets, timing, writing

PARTS = {
    "baseline": targets.baseline,
    "record": targets.whole_record,
    "questions": reading.questions,
    "listings": reading.listings,
    "writing": writing.commands,
    "methods": reading.methods,
    "pages": reading.pages,
    "odds": odds.ratios,
    "campaigns": targets.other_campaigns,
    "memory": targets.memory,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
asked = parser.parse_args()
if unknown := set(asked.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")
if asked.cpu:
    timing.clock = timing.cpu_time

with TemporaryDirectory() as folder, chdir(folder):
    os.environ["XDG_STATE_HOME"] = folder  # where `serve` keeps the players' links
    try:
        for part in asked.parts or PARTS:
            began = time.perf_counter()
            PARTS[part]()
            print(f"\nThe part `{part}` took {time.perf_counter() - began:.0f} s.", flush=True)
    finally:
        timing.heading("Work / what it is set against", "ms", "Against, ms", "Ratio", "At most")
        for cells in timing.targets:
            timing.row(*cells)
