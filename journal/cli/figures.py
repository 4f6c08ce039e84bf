"""Dice statistics on a terminal."""

from math import ceil

from journal.cli.terminal import raw, say
from journal.shapes import DiceTest, Fairness, Luck
from journal.text import counted

_LEVELS = " ▁▂▃▄▅▆▇█"
_MOST_BARS, _LONGEST_BAR = 20, 40


def fairness(found: Fairness) -> None:
    if not found["dice"]:
        say("No face has been recorded, so there are too few rolls to tell.")
        return
    for test in found["dice"]:
        if test["origin"] or test["character"]:
            _in_one_line(test)
        else:
            _histogram(test)
    say("\nLuck", "bold")
    for luck in found["luck"]:
        text = f"passed {luck['passed']} of {luck['saves']} saves, {luck['expected']:.1f} expected"
        say(f"{luck['character']} {text}: {_verdict(luck)}", lead="  ", hang=6)
    if found["tests_made"]:
        say(f"\nEach verdict allows for the {counted(found['tests_made'], 'test')} made.", "faint")
    if any(row["verdict"] == "unusual" for row in [*found["dice"], *found["luck"]]):
        say(
            "An unusual result says nothing of its cause. A worn die, a slip in copying, or notes "
            "that left out the dull rolls will all give one.",
            "faint",
        )


def _in_one_line(test: DiceTest) -> None:
    counts = test["counts"]
    whose = f"{test['origin']} dice" if test["origin"] else test["character"]
    shape = f" |{spark(counts, max(counts))}|" if len(counts) <= _MOST_BARS else ""
    say(f"{whose}{shape}: {counted(test['rolls'], 'roll')}, {_verdict(test)}", lead="  ", hang=6)


def _histogram(test: DiceTest) -> None:
    say(f"\n{test['die']}: {counted(test['rolls'], 'roll')}, {_verdict(test)}", "bold")
    counts = test["counts"]
    size = ceil(len(counts) / _MOST_BARS)
    bins = {at + 1: sum(counts[at : at + size]) for at in range(0, len(counts), size)}
    if sum(counts) < len(bins):
        return
    and_up = "+" if size > 1 else " "
    for face, count in bins.items():
        bar = "█" * round(_LONGEST_BAR * count / max(bins.values()))
        raw(f"  {face:>4}{and_up}{bar} {count}")


def _verdict(test: DiceTest | Luck) -> str:
    if test["p"] is None:
        return "too few to tell"
    statistic = (
        f"chi-square {value:.2f}, " if isinstance(value := test.get("chi_square"), float) else ""
    )
    return f"{test['verdict']} ({statistic}p {test['p']:.3g})"


def spark(values: "list[float] | list[int]", top: float) -> str:
    return "".join(_LEVELS[max(value > top / 200, round(8 * value / top))] for value in values)
