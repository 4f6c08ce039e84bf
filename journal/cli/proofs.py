"""Commands that prove the record: `verify`, `seal`, `commitment` and `checker`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from journal.api import Reader, Refused, receipts
from journal.cli.campaign_path import campaign_path
from journal.cli.registry import Force, Registry
from journal.cli.terminal import echo, progress_bar, raw, show
from journal.shapes import ReceiptVerdict, SealedDice, Verdict


def register(registry: Registry) -> None:
    registry.add(
        "verify", "Disputes and odds", verify, "verify --receipt receipt.json --seal ague-day12-..."
    )
    registry.add("seal", "Disputes and odds", seal, "seal")
    registry.add("commitment", "Disputes and odds", commitment, "commitment")
    registry.add("checker", "Disputes and odds", checker, "checker")


def verify(
    file_given: str | None,
    seal: Annotated[str | None, Option(metavar="SEAL", help="A seal that a player kept.")] = None,
    receipt: Annotated[
        str | None, Option(metavar="FILE", help="Check this receipt. It needs no campaign.")
    ] = None,
) -> None:
    """Check the whole campaign, or a player's receipt."""
    verdict: Verdict | ReceiptVerdict
    if receipt is None:
        with progress_bar() as progress:
            verdict = Reader(campaign_path(file_given), progress=progress).verify(seal)
        show(verdict, lambda verdict: _of_campaign(verdict, seal is not None))
    else:
        verdict = receipts.verify(receipt, seal)
        show(verdict, lambda verdict: _of_receipt(verdict, seal is not None))
    if not verdict["ok"]:
        raise Refused(verdict["problem"] or "", verdict["hint"] or "")


def seal(path: Path, ignored: Annotated[bool, Option("--players", hidden=True)] = False) -> None:
    """Print one line for the players to keep. It proves the record so far."""
    show({"seal": Reader(path).seal()}, lambda value: raw(value["seal"]))


def commitment(reader: Reader) -> None:
    """Show the commitment and the phrase of the sealed dice, and the last secret revealed."""
    show(reader.sealed_dice(), _of_sealed_dice)


def checker(
    file: Annotated[str, Argument(metavar="FILE")] = "receipt-checker.html", force: Force = False
) -> None:
    """Write the web page with which players check a receipt, with no install or network."""
    receipts.write_checker(file, force=force)
    show(
        {"file": file}, lambda _: echo(f"Wrote {file}. Players save it, and open it in a browser.")
    )


def _of_sealed_dice(dice: SealedDice) -> None:
    if dice["commitment"] is None:
        echo("No sealed dice are in use. `ague dice sealed` starts them.")
    else:
        echo("The commitment, for the players to keep:")
        raw(f"  {dice['commitment']}")
        missing = "It has no phrase yet. Add the players' words with `ague phrase`."
        echo(f"Its phrase: {dice['phrase']}" if dice["phrase"] else missing)
    if revealed := dice["revealed"]:
        echo("The last secret revealed, which will not roll again:")
        raw(f"  {revealed['secret']}")
        echo(f"Its phrase: {revealed['phrase'] or '(none)'}")


def _of_campaign(verdict: Verdict, has_seal: bool) -> None:
    for notice in verdict["notices"]:
        echo(notice)
    if verdict["ok"]:
        holds = ", and the seal holds" if has_seal else ""
        echo(f"All {verdict['events']:,} events are sound{holds}.", "good")


def _of_receipt(verdict: ReceiptVerdict, has_seal: bool) -> None:
    if verdict["summary"] is None:
        return
    since = " since your seal" if has_seal else ""
    corrections = [f"Session {one['session']}: {one['text']}" for one in verdict["corrections"]]
    for heading, lines in {
        "What was checked": verdict["notices"],
        f"The GM's changes{since}": corrections,
        f"Rolls that changed{since}": verdict["changes"],
    }.items():
        echo(heading, "bold")
        for line in lines or ["None."]:
            echo(line, lead="  - ")
        echo()
    echo(verdict["summary"], "bold")
