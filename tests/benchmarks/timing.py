"""Timing pieces of work side by side, and printing the tables."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from shlex import split

AGUE = [shutil.which("ague", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")]
_ENOUGH = 2.5
"""Seconds. Work that takes this long varies little, so it is not repeated."""

clock = time.perf_counter
targets = []
"""The rows of the last table, which every part adds to."""


def cpu_time():
    """A clock for a busy machine. It leaves out all waiting, for the disk too."""
    children = getrusage(RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work, *arguments, **keywords):
    """A function that does the work, and gives its seconds."""

    def run():
        began = clock()
        work(*arguments, **keywords)
        return clock() - began

    return run


def run_process(words, file):
    ran = subprocess.run(
        words,
        check=False,
        env={**os.environ, "AGUE_CAMPAIGN": str(file)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    assert ran.returncode == 0, (words, ran.stderr)


def ague(line, file):
    return timed(run_process, [*AGUE, *split(line)], file)


def on_a_copy(file, work):
    """The work is on `work.ague`. With no file, it starts from nothing."""

    def run():
        for stale in Path().glob("work.*"):
            stale.unlink()
        if file:
            copy(file, "work.ague")
        return work()

    return run


def copy(file, to):
    shutil.copy(file, to)
    with Path(to).open("rb+") as written:
        os.fsync(written)  # or the first write would pay for the copy


def in_turn(*works, rounds=5):
    """The least time of each. They take turns, so that all meet the same machine."""
    times = [[] for _ in works]
    for _ in range(rounds):
        for work, its_times in zip(works, times, strict=True):
            its_times.append(work())
        if min(map(sum, times)) > _ENOUGH or max(map(sum, times)) > 2 * _ENOUGH:
            break
    return [min(its_times) for its_times in times]


def ratio(label, limit, ours, theirs, rounds=7):
    target(label, limit, *in_turn(ours, theirs, rounds=rounds))


def target(label, limit, ours, theirs):
    verdict = "" if round(ours / theirs, 2) <= limit else " (missed)"
    targets.append((label, ms(ours), ms(theirs), f"{ours / theirs:.2f}{verdict}", limit))


def worst(label, limit, pairs):
    """One target for many pairs of times, which the worst pair must meet."""
    name = max(pairs, key=lambda name: pairs[name][0] / pairs[name][1])
    target(f"{label}: the worst of {len(pairs)}, `{name}`", limit, *pairs[name])


def heading(*columns):
    print()
    row(*columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def ms(seconds):
    return f"{seconds * 1000:,.0f}"
