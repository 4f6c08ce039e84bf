"""What a receipt only asserts, in words that players can hold against what they know."""

from collections import Counter
from collections.abc import Iterator, Mapping

from journal.text import counted
from projections.receipts.format import Page, Roll, Scale

_PASS_OR_FAIL = "failure up to -1, then success"


def of_keys(pages: list[Page], rolls: Mapping[str, Roll]) -> Iterator[str]:
    keys = {key["commitment"]: key for page in pages for key in page["keys"]}
    sealings = (roll["sealed"] for roll in rolls.values())
    counts = Counter((one["commitment"], one["with_phrase"]) for one in sealings if one)
    for commitment, key in keys.items():
        if key["secret"] is None:
            yield f"The next commitment is {commitment}."
            continue
        with_phrase, without = counts[commitment, True], counts[commitment, False]
        faces = f"{counted(without, 'face')} with no phrase"
        if key["phrase"]:
            before = f", and {faces}" if without else ""
            faces = f'{counted(with_phrase, "face")} with the phrase "{key["phrase"]}"{before}'
        yield f"The commitment {commitment} gives {faces}."


def of_scales(pages: list[Page]) -> list[str]:
    """Those that are more than a plain pass or fail."""
    readings = ((scale["roll"], _reading(scale)) for page in pages for scale in page["scales"])
    return [
        f"The margin of {roll} is read as {reading}."
        for roll, reading in dict.fromkeys(readings)
        if reading != _PASS_OR_FAIL
    ]


def _reading(scale: Scale) -> str:
    limits = ((band["result"], band["most"]) for band in scale["bands"])
    bands = [
        f"then {result}" if most is None else f"{result} up to {most}" for result, most in limits
    ]
    naturals = [f"a natural {one['face']} is {one['effect']}" for one in scale["naturals"]]
    under = ["rolled under"] if scale["under"] else []
    return "; ".join([", ".join(bands), *naturals, *under])
