"""Ague beside the textbook journal, and beside itself at another size. Each is a whole process."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from tests.benchmarks import campaigns
from tests.support.game import sql
from tests.support.page import Page, serving

AGUE = [str(Path(sys.executable).with_name("ague"))]
TEXTBOOK = [sys.executable, str(Path(__file__).with_name("textbook.py"))]


def seconds(words, fresh=None):
    """Runs it on `work.ague`, which is first copied from `fresh`."""
    if fresh:
        for stale in Path().glob("work*"):
            stale.unlink()
        if Path(fresh).exists():
            shutil.copy(fresh, "work.ague")
        os.sync()
    began = time.perf_counter()
    subprocess.run(
        words,
        check=True,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    return time.perf_counter() - began


def ague(line, file):
    words = line.split() + (["-c", "work.ague"] if not line.startswith("restore") else [])
    return lambda: seconds([*AGUE, *words], file)


def textbook(line, file):
    verb, *rest = line.split()
    return lambda: seconds([*TEXTBOOK, verb, "work.ague", *rest], file)


def ratio(label, limit, ours, theirs, rounds=9):
    """In turn, so that both meet the same machine."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    top, bottom = (median(side) for side in zip(*pairs, strict=True))
    verdict = "" if top / bottom <= limit else " (missed)"
    print(
        f"| {label} | {top * 1000:,.0f} | {bottom * 1000:,.0f} | {top / bottom:.2f}{verdict} | {limit} |",
        flush=True,
    )


def events(campaign):
    return sql(campaign, "SELECT count(*) FROM stored_events")[0][0]


def against_the_textbook(sized):
    long = campaigns.start("2000.ague")
    shutil.copy("2000.ague", "start.ague")
    long.day(2000)
    ratio(
        f"`day 2000` / `fill` of {events(long):,} events",
        0.5,
        ague("day 2000", "start.ague"),
        textbook(f"fill {events(long)}", "none"),
        5,
    )
    for days in (1000, 10_000):
        count = events(sized[days])
        subprocess.run([*TEXTBOOK, "fill", f"{days}.db", str(count)], check=True)
        ratio(
            f"`rebuild` / `rebuild` of {count:,} events",
            0.5,
            ague("rebuild", f"{days}.ague"),
            textbook("rebuild", f"{days}.db"),
            5,
        )
    ratio("`status` / `status`", 0.7, ague("status", "1000.ague"), textbook("status", "1000.db"))
    ratio("`day` / `roll`", 0.9, ague("day", "1000.ague"), textbook("roll", "1000.db"))


def against_itself(sized):
    for label in ("status", "day", "undo", "audit ID", "status --day N"):

        def at(days, label=label):
            line = label.replace("ID", str(sized[days].rolls(day=days // 2)[-1]["id"])).replace(
                "N", str(days // 2)
            )
            return ague(line, f"{days}.ague")

        ratio(f"`{label}`, 10,000 days / 10", 1.2, at(10_000), at(10))
    first_day = "camp smudge-fire --on 1 --why x --yes"
    for days in (1000, 10_000):
        sized[days].export("jsonl", f"{days}.jsonl")
        Path(f"{days}.txt").write_text(campaigns.script(days))
    for line, file in (
        ("verify", "{}.ague"),
        ("export", "{}.ague"),
        ("export --format jsonl", "{}.ague"),
        ("restore {}.jsonl work.ague", "none"),
        ("run {}.txt", "start.ague"),
        (first_day, "{}.ague"),
    ):
        label = "a correction of day 1" if line == first_day else f"`{line.split(' {')[0]}`"
        large, small = (ague(line.format(days), file.format(days)) for days in (10_000, 1000))
        ratio(f"{label}, 10,000 days / 1,000", 12, large, small, 3)
    rebuild, status = ague("rebuild", "1000.ague"), ague("status", "10000.ague")
    ratio(
        "A correction of day 1 / `rebuild`, 1,000 days", 3, ague(first_day, "1000.ague"), rebuild, 5
    )
    ratio(
        "A correction of yesterday / `day`",
        1.5,
        ague(first_day.replace(" 1 ", " 1000 "), "1000.ague"),
        ague("day", "1000.ague"),
    )
    ratio(
        "The HTML chronicle / `rebuild`, 1,000 days",
        3,
        ague("export --format html", "1000.ague"),
        rebuild,
        5,
    )
    shutil.copy("10000.ague", "served.ague")
    with serving("-c", "served.ague") as links:
        page = Page(links["gm"])

        def a_day():
            entry = page.expect()
            return timed(lambda: page.post("do", command="day", expect=entry))

        ratio("The page's table / `status`, 10,000 days", 0.2, lambda: timed(page.get), status, 21)
        ratio("A day on the page, and its table / `status`", 0.2, a_day, status, 21)


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def memory():
    large = campaigns.start("large.ague")
    while events(large) < 1_000_000:
        large.day(10_000)
    print(f"\n| Peak memory at {events(large):,} events | MB | Seconds |\n|---|--:|--:|")
    # Measured from a small parent, since a child starts out with its parent's peak.
    probe = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, capture_output=True); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    for line in (
        "rebuild -c large.ague",
        "verify -c large.ague",
        "export -o large.jsonl -c large.ague",
        "restore large.jsonl again.ague",
    ):
        began = time.perf_counter()
        peak = int(subprocess.check_output([sys.executable, "-c", probe, *AGUE, *line.split()]))
        print(
            f"| `{line.split()[0]}` | {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} | {time.perf_counter() - began:.1f} |",
            flush=True,
        )


def ratios():
    sized = {days: campaigns.build(f"{days}.ague", days) for days in (10, 1000, 10_000)}
    print("| Work | ms | Against, ms | Ratio | Target |\n|---|--:|--:|--:|--:|")
    against_the_textbook(sized)
    against_itself(sized)
