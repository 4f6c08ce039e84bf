"""python -m tests.benchmarks [ratios] [odds] [memory] [commands] [grid] [full-grid]"""

import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

from tests.benchmarks import grid, odds, targets

PARTS = {
    "ratios": targets.ratios,
    "odds": odds.ratios,
    "memory": targets.memory,
    "commands": grid.every_command,
    "grid": grid.grid,
    "full-grid": lambda: grid.grid(full=True),
}

for part in sys.argv[1:] or list(PARTS)[:-1]:
    with TemporaryDirectory() as folder, chdir(folder):
        PARTS[part]()
