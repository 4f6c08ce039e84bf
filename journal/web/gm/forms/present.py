"""What a form for a deed of today asks for, where that is more than its command's own words."""

from typing import Any

from journal.api import Misused
from journal.commands import parser
from journal.commands.base import Command, DeedCommand, Options, Request
from journal.commands.characters import Join
from journal.commands.files import Hex
from journal.commands.table import Together
from journal.commands.time import MakeCamp, Travel
from journal.shapes import Status


def request(command: type[Command], typed: dict[str, Any], status: Status) -> Request:
    if command is Travel:
        return _journey(typed, status)
    if command is MakeCamp and "own" in typed:
        return _own_camp(typed)
    if command is Hex and typed["go"]:
        return _together(parser.read(Hex, typed), parser.read(Travel, {"where": [typed["hex"]]}))
    return parser.read(command, typed)


def _journey(typed: dict[str, Any], status: Status) -> Request:
    """If nobody would be left behind, it is the party that goes, and any others rejoin it."""
    going = typed.get("who") or []
    living = [card for card in status["characters"] if card["condition"] != "dead"]
    party = [card["name"] for card in living if card["with_party"]]
    if not going or not set(party) <= set(going):
        return parser.read(Travel, typed | {"leave_camp": going and not typed.get("shares_camp")})
    journey = parser.read(Travel, typed | {"who": None})
    others = [name for name in going if name not in party]
    if not others:
        return journey
    return _together(journey, parser.read(Join, {"who": others, "keep_own": True}))


def _own_camp(typed: dict[str, Any]) -> Request:
    if not typed["own"]:
        raise Misused("Nothing has been changed.", "Choose what differs, or cancel.")
    words = {"who": typed["who"]}
    for choice in typed["own"]:
        measure, _, word = choice.rpartition("=")
        words.setdefault(word, []).append(measure)
    return parser.read(MakeCamp, words)


def _together(*requests: Request) -> Request:
    commands = tuple(one.command for one in requests if isinstance(one.command, DeedCommand))
    return Request(Together(commands=commands), Options())
