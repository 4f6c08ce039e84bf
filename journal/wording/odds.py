"""One character's odds in words."""

from journal.shapes import Prospects
from journal.text import listed, percent, spaced


def summary(who: Prospects) -> list[str]:
    ends = {"well": who["well"], "ill": who["ill"], "dying": who["dying"], "dead": who["dead"]}
    end = ", ".join(f"{name} {percent(chance)}" for name, chance in ends.items() if chance)
    stages = ", ".join(f"{stage}: {percent(chance)}" for stage, chance in who["stages"].items())
    return [
        f"Falls ill: {percent(who['falls_ill'])}."
        + (f" Reaches stage {stages}." if stages else ""),
        f"At the end: {end}.{_hp(who['mean_hp'])}",
    ]


def worth(who: Prospects) -> list[str]:
    """Precautions that come to the same are told together, and those that change nothing are not."""
    alike: dict[tuple[float, float, float | None], list[str]] = {}
    for one in who["worth"]:
        name = "a dose now" if one["measure"] == "dose" else spaced(one["measure"])
        alike.setdefault((one["falls_ill"], one["dead"], one["mean_hp"]), []).append(name)
    alike.pop((who["falls_ill"], who["dead"], who["mean_hp"]), None)
    return [
        f"With {listed(names, 'or')}: falls ill {percent(ill)}, dead {percent(dead)}.{_hp(hp)}"
        for (ill, dead, hp), names in alike.items()
    ]


def _hp(mean: float | None) -> str:
    return "" if mean is None else f" Expect {mean:.1f} HP."
