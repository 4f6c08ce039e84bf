"""Dice statistics on a terminal."""

from journal.cli.terminal import raw, say
from journal.shapes import DiceTest, Fairness, Luck
from journal.text import counted

_LEVELS = " ▁▂▃▄▅▆▇█"


def fairness(found: Fairness) -> None:
    if not found["dice"]:
        say("No face has been recorded, so there are too few rolls to tell.")
        return
    for test in found["dice"]:
        if part := test["origin"] or test["character"]:
            shape = (
                f" |{spark(test['counts'], max(test['counts']))}|"
                if len(test["counts"]) <= 20
                else ""
            )
            say(
                f"{part}{' dice' * bool(test['origin'])}{shape}: "
                f"{counted(test['rolls'], 'roll')}, {_verdict(test)}",
                lead="  ",
                hang=6,
            )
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


def _histogram(test: DiceTest) -> None:
    counts, size = test["counts"], -(-len(test["counts"]) // 20)
    say(f"\n{test['die']}: {counted(test['rolls'], 'roll')}, {_verdict(test)}", "bold")
    bins = {at + 1: sum(counts[at : at + size]) for at in range(0, len(counts), size)}
    for face, count in bins.items() if sum(counts) >= len(bins) else ():
        raw(
            f"  {face:>4}{'+' if size > 1 else ' '}{'█' * round(40 * count / max(bins.values()))} "
            f"{count}"
        )


def _verdict(test: DiceTest | Luck) -> str:
    if test["p"] is None:
        return "too few to tell"
    statistic = (
        f"chi-square {value:.2f}, " if isinstance(value := test.get("chi_square"), float) else ""
    )
    return f"{test['verdict']} ({statistic}p {test['p']:.3g})"


def spark(values: "list[float] | list[int]", top: float) -> str:
    return "".join(_LEVELS[max(value > top / 200, round(8 * value / top))] for value in values)
