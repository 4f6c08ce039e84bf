"""Refusals in the GM's words: a command becomes a link, and an option the label of its field."""

import re
from collections.abc import Mapping, Sequence
from tempfile import gettempdir
from typing import NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup, escape

from journal.api import Refused, Stale
from journal.commands.catalogue import GROUP_OF
from journal.errors import ImpossibleFace
from journal.text import capital
from journal.web.gm import deeds
from journal.web.prose import link, url

Labels = Mapping[str, str]
Sent = Sequence[tuple[str, str]]
UPLOADS = "ague-upload-"
_UPLOAD_FOLDER = re.compile(
    rf"{re.escape(gettempdir())}[/\\]{UPLOADS}\w+[/\\](?P<pasted>pasted\.\w+)?"
)
# A user's own words come in double quotes, and are matched first so as to be left alone.
_SHELL_WORDS = re.compile(
    r'"[^"]*"|`(?P<code>[^`]+)`|(?<![\w-])--(?P<flag>[a-z][a-z-]*)(?: [A-Z][A-Z=]*\b)?'
)
_IS_MISSING = re.compile(r"`[^`]+` needs \S+\.$|This needs a reason")
_SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z])")
_VIEWS = {
    "status": ("./", "the table"),
    "log": ("past", "the past"),
    "replay": ("past", "the past"),
    "history": ("past", "the past"),
    "rolls": ("rolls", "the list of rolls"),
    "rules show": ("rules", "the rules in force"),
    "rules list": (url("deed", command="rules add"), "the list of rulebooks"),
    "verify": ("verify", "the check of the record"),
    "rebuild": ("rebuild", "a repair"),
    "export": ("exports", "the page of copies"),
    "backup": ("exports", "the page of copies"),
    "dusk": ("./", "Dusk"),
    "dawn": ("./", "Dawn"),
}


class Problem(NamedTuple):
    """`field` is the control at fault. `fix` is a link to the form that would mend the cause."""

    message: str
    hint: Markup
    faults: list[str]
    field: str | None = None
    label: str = ""
    fix: Markup | None = None


class _OnlyForTheShell(Exception):
    """The page has nothing to put in place of these words."""


def problem(refusal: Refused, labels: Labels | None = None, sent: Sent = ()) -> Problem:
    """`labels` names the fields of the form that was refused, and `sent` is what it held."""
    labels = labels or {}
    if isinstance(refusal, Stale):
        moved_on = "The game has moved on since that page was shown, so nothing was recorded."
        return Problem(moved_on, escape("Look again, and repeat it if it still applies."), [])
    field = refusal.field or _first_field(refusal.hint, labels)
    message, advice = re.sub(r"^The script, line \d+: ", "", refusal.message), refusal.hint
    if isinstance(refusal, ImpossibleFace):
        message = message.removeprefix(f"{refusal.where}: ")
    if field in labels and _IS_MISSING.match(message):
        message, advice = "This is needed.", ""
    elif field in labels:
        message = message.replace(f" will not do for {field}.", " will not do.")
    if refusal.fix and f"`ague {refusal.fix.command}" in advice:
        advice = ""  # its button says so
    return Problem(
        capital(said(message, labels)),
        hint(advice, labels, sent),
        [said(fault, labels) for fault in refusal.faults],
        field,
        labels.get(field or "", ""),
        _fix(refusal, sent),
    )


def said(text: str, labels: Labels | None = None) -> str:
    """A message or a notice, which is told whole."""

    def plainly(found: re.Match[str]) -> str:
        try:
            return _replacement(found, labels or {}, ()).striptags()
        except _OnlyForTheShell:
            return found["code"] or found["flag"].replace("-", " ")

    text = re.sub(r"^(Undid|Redid) entry \d+:", r"\1:", text)
    return _SHELL_WORDS.sub(plainly, _without_paths(text))


def hint(text: str, labels: Labels | None = None, sent: Sent = ()) -> Markup:
    """Advice. A sentence that is of use only in a terminal is left out."""
    kept = []
    for sentence in _SENTENCE_END.split(_without_paths(text)):
        try:
            kept.append(_reworded(sentence, labels or {}, sent))
        except _OnlyForTheShell:
            continue
    return Markup(" ").join(kept)


def _without_paths(text: str) -> str:
    """An upload goes by its own name."""
    return _UPLOAD_FOLDER.sub(lambda found: "What you pasted" if found["pasted"] else "", text)


def _reworded(sentence: str, labels: Labels, sent: Sent) -> Markup:
    if re.search(r"\bas in (`|--)|standard input|[A-Z]+=[A-Z]+|\w=\d|\d:\w+:\w", sentence):
        raise _OnlyForTheShell
    sentence = re.sub(r"\bwith (?=`ague (rules show|log|rolls|history))", "in ", sentence)
    sentence = re.sub(r"^Leave out (?=--(by|from)\b)", "Choose nobody for ", sentence)
    parts: list[str] = []
    told = 0
    for found in _SHELL_WORDS.finditer(sentence):
        parts += [escape(sentence[told : found.start()]), _replacement(found, labels, sent)]
        told = found.end()
    return Markup("").join([*parts, escape(sentence[told:])])


def _replacement(found: re.Match[str], labels: Labels, sent: Sent) -> Markup:
    code, flag = found["code"], found["flag"]
    if code and code.startswith("--"):
        flag = code.split()[0].removeprefix("--")
    if flag:
        if (field := _field_of(flag, labels)) is None:
            raise _OnlyForTheShell
        return escape(f"“{labels[field]}”")
    if code is None:
        return escape(found[0])
    words = code.removeprefix("ague ").split()
    for command in (" ".join(words[:2]), *words[:1]):
        if command in _VIEWS:
            return link(*_VIEWS[command])
        if command in GROUP_OF and command not in deeds.WITHOUT_A_FORM:
            address = url("deed", command=command, who=dict(sent).get("who") or None)
            return link(address, f"“{deeds.button(command)}”")
    if code.startswith("ague ") or "--" in code or "=" in code:
        raise _OnlyForTheShell
    return escape(f"“{code}”")


def _field_of(flag: str, labels: Labels) -> str | None:
    return next((name for name in labels if name.strip("_") == flag.replace("-", "_")), None)


def _first_field(text: str, labels: Labels) -> str | None:
    flags = (found["flag"] for found in _SHELL_WORDS.finditer(text) if found["flag"])
    return next(filter(None, (_field_of(flag, labels) for flag in flags)), None)


def _fix(refusal: Refused, sent: Sent) -> Markup | None:
    """Once it is done, the form that was refused comes back as it was."""
    if refusal.fix is None:
        return None
    back = f"deed?{urlencode(sent)}" if sent else None
    on = dict(sent).get("on") or dict(sent).get("of_day")  # a cause in the past is mended there
    address = url(
        "deed", **{"command": refusal.fix.command, "on": on} | refusal.fix.values, then=back
    )
    return Markup('<a class="button" href="{}">{}</a>').format(
        address, deeds.button(refusal.fix.command)
    )
