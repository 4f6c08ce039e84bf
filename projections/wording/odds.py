"""One character's odds in words."""

from journal.shapes import Prospects, Worth
from journal.text import listed, percent, spaced


def summary(who: Prospects) -> list[str]:
    if who["condition"] == "dead":
        return ["Dead already."]
    ends = {"well": who["well"], "ill": who["ill"], "dying": who["dying"], "dead": who["dead"]}
    end = ", ".join(f"{name} {percent(chance)}" for name, chance in ends.items() if chance)
    stages = ", ".join(f"{stage}: {percent(chance)}" for stage, chance in who["stages"].items())
    falls = "Falls ill" if who["condition"] == "well" else "Falls ill anew"
    return [
        f"{falls}: {percent(who['falls_ill'])}." + (f" Reaches stage {stages}." if stages else ""),
        f"At the end: {end}. Expect {_expected(who)}.",
    ]


def worth(who: Prospects) -> list[str]:
    """Precautions that come to the same are told together. Useless ones are left out."""
    alike: dict[str, list[str]] = {}
    for one in who["worth"]:
        if (one["days_ill"], one["dead"]) != (who["days_ill"], who["dead"]):
            figures = [f"falls ill {percent(one['falls_ill'])}"] * (who["condition"] == "well")
            figures += [f"dead {percent(one['dead'])}"] * bool(who["dead"]) + [_expected(one)]
            name = "a dose now" if one["measure"] == "dose" else spaced(one["measure"])
            alike.setdefault(", ".join(figures), []).append(name)
    return [f"With {listed(names, 'or')}: {figures}." for figures, names in alike.items()]


def _expected(row: Prospects | Worth) -> str:
    hp = "" if row["mean_hp"] is None else f" and {row['mean_hp']:.1f} HP"
    return f"{row['days_ill']:.1f} days ill{hp}"
