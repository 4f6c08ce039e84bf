"""Reads Pathfinder 2e stat blocks, as GMs paste them, into rulebooks."""

import re
from pathlib import Path
from typing import NamedTuple

from journal.dice import notation
from journal.errors import Refused
from journal.files import rulebooks as library
from journal.files.tables import refuse_faults
from journal.rules.in_force import BookData
from journal.text import brief, slug

_VALUED = "clumsy doomed drained enfeebled frightened sickened slowed stunned stupefied wounded"
_PLAIN = (
    "blinded confused dazzled deafened fascinated fatigued flat-footed fleeing immobilized "
    "off-guard paralyzed petrified prone unconscious"
)
_DAMAGE = "acid|cold|electricity|fire|force|mental|negative|poison|sonic|spirit|void"
_DICE = r"\d{1,3}d\d{1,4}(?: ?[+-] ?\d{1,4})?|\d{1,6}"
_TIME = rf"(?:{_DICE})\+? ?(?:{'|'.join(notation.UNITS)})s?"
_SAVE = re.compile(
    r"(?:Saving Throw:? )?(?:DC:? ?(\d{1,3}),? (?:basic )?(Fort(?:itude)?|Will|Reflex)\b"
    r"|(Fort(?:itude)?|Will|Reflex)(?: save)?,? \(?DC:? ?(\d{1,3}))|Saving Throw:? DC:? ?(\d{1,3})",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\b(Onset|Maximum Duration|Stage (\d{1,3}))\b:?", re.IGNORECASE)
_TRAITS = re.compile(r"\(([^()]{0,200}\b(?:disease|poison|curse|virulent)\b[^()]{0,200})\)", re.I)
_SPELLINGS = {
    r"\((?:one|an?) (?=[a-z]+\))": "(1 ",
    r"(?<=\d) ?hrs?\b": " hours",
    r"(?<=\d) ?mins?\b": " minutes",
}
_MOST_BLOCKS = 500


class Block(NamedTuple):
    name: str
    dc: int
    virulent: bool
    book: BookData
    assumed: list[str]


def read(text: str, source: str) -> list[Block]:
    blocks: list[Block] = []
    faults = []
    for line, words in _split(text):
        if blocks and not re.search(r"(?i)\b(stage 1|DC)\b", words):
            blocks[-1].assumed.append(f"Line {line}, {brief(words)}, is no stat block: skipped.")
            continue
        try:
            block = _block(words)
            if any(block.name == earlier.name for earlier in blocks):
                raise ValueError("an earlier block has this name")
            blocks.append(block)
        except (ValueError, Refused) as error:
            cause = "; ".join(error.faults) if isinstance(error, Refused) else error
            faults.append(f"line {line}, {brief(words)}: {cause}")
        if len(blocks) + len(faults) > _MOST_BLOCKS:
            raise Refused(f"{source} has more than {_MOST_BLOCKS} stat blocks.", "Split it up.")
    shape = "Name (disease) Saving Throw DC 17 Fortitude; Stage 1 effect (1 day); Stage 2 ..."
    refuse_faults(source, faults, f"A block reads: {shape}")
    if not blocks:
        raise Refused(f"{source} holds no stat block.", f"A block reads: {shape}")
    return blocks


def _split(text: str) -> list[tuple[int, str]]:
    """A block may wrap over many lines. Once it has stages, a line with a new name ends it."""
    text = re.sub(r"[*_]|\]\([^()\n]{0,300}\)|\[|^[#>]+", "", text, flags=re.MULTILINE)
    for loose, strict in _SPELLINGS.items():
        text = re.sub(loose, strict, text, flags=re.IGNORECASE)
    lines = [" ".join(line.split()) for line in text.split("\n")]
    blocks: list[tuple[int, list[str]]] = []
    staged = True
    for index, line in enumerate(lines):
        if not line:
            continue
        label = _LABEL.match(line) or _SAVE.match(line)
        named = _TRAITS.search(line[:300]) or re.search(
            r"\b(Disease \d+$|Saving Throw)", line, re.I
        )
        titled = re.match(r"\(?disease\b", " ".join(lines[index + 1 : index + 2]), re.IGNORECASE)
        if not blocks or (staged and not label and (named or titled or not lines[index - 1])):
            blocks.append((index + 1, []))
            staged = False
        blocks[-1][1].append(line)
        staged = staged or bool(
            re.search(r"(?i)(?<!below )(?<!as )(?<!to )\bStage 1\b(?![,;.])", line)
        )
    return [(line, "\n".join(parts)) for line, parts in blocks]


def _block(wrapped: str) -> Block:
    text = wrapped.replace("\n", " ")
    saves = list(_SAVE.finditer(text))
    save = next(
        (s for s in saves if s[0].lower().startswith("saving")), saves[0] if saves else None
    )
    if save is None:
        raise ValueError("no Saving Throw with a DC")
    if sum(other[0].lower().startswith("saving") for other in saves) > 1:
        raise ValueError("a second Saving Throw: start each block on a line of its own")
    head = wrapped[: save.start()]
    traits = _TRAITS.search(text, 0, save.start())
    named = head[: traits.start()].strip().split("\n")[-1] if traits else head.split("\n")[0]
    name = slug(re.sub(r"(?i)\s(disease|level) \d+\s*$", "", named))
    if not name:
        raise ValueError("no name before the Saving Throw")
    tags = traits[1] if traits else " ".join(p for p in head.split("\n")[1:] if "." not in p)
    virulent = "virulent" in tags.lower()
    dc = int(save[1] or save[4] or save[5])
    prose = text[traits.end() if traits else len(named) : save.start()]
    assumed: list[str] = []
    disease: BookData = {"like": "virulent" if virulent else "affliction", "target": dc}
    disease |= {"note": prose.strip(" ;")} | _course(text[save.end() :], assumed)
    if (stat := (save[2] or save[3] or "fort").lower())[0] != "f":
        disease["check"] = {"stat": stat}
        assumed.append(f"Its saves use the stat {stat}.")
    elif save[5]:
        assumed.append("The block names no save, so it is Fortitude.")
    book = library.complete(
        {"name": name, "extends": "pf2e", "diseases": {name: disease}}, Path(name)
    )
    book |= {"extends": [], "credit": "", "diseases": {name: book["diseases"][name]}}
    return Block(name, dc, virulent, book, assumed)


def _course(text: str, assumed: list[str]) -> BookData:
    """Onset, maximum duration and stages. "As stage 2" is no label: labels count upward."""
    labels, stages = [], 0
    for label in _LABEL.finditer(text):
        cited = re.search(r"(?i)\b(as|to|at|of|in|below|past|from) $", text[: label.start()][-7:])
        if label[2] and not cited and int(label[2]) > stages + 1 and label[1][0] == "S":
            raise ValueError(f"stage {label[2]} comes where stage {stages + 1} should")
        if not cited and (
            int(label[2]) == stages + 1 if label[2] else label[1][0].isupper() or not stages
        ):
            labels.append(label)
            stages += bool(label[2])
    if not stages:
        raise ValueError("no Stage 1")
    course: BookData = {"stages": []}
    for label, following in zip(labels, [*labels[1:], None], strict=True):
        words = text[label.end() : following.start() if following else None].strip(" ;,.")
        if label[2]:
            course["stages"].append(_stage(words, course["stages"], assumed))
        elif time := re.match(_TIME, words, re.IGNORECASE):
            course["onset" if label[1].lower() == "onset" else "longest"] = time[0]
        else:
            assumed.append(f"{label[1]} {brief(words)} is no length of time, so there is none.")
    return course


def _stage(words: str, earlier: list[BookData], assumed: list[str]) -> BookData:
    number = len(earlier) + 1
    stage: BookData = {"note": "", "effects": {}, "restrictions": [], "enter": []}
    if times := list(re.finditer(rf"\( ?({_TIME}) ?\)", words, re.IGNORECASE)):
        words = (words[: times[-1].start()].rstrip() + words[times[-1].end() :]).strip(" ;,.")
    if like := re.match(r"(?i)(?:same )?as (?:per )?stage (\d+)[,;]? ?(?:and |plus )?", words):
        if not 1 <= int(like[1]) < number:
            raise ValueError(f"stage {number} is as stage {like[1]}, which does not come before it")
        base = earlier[int(like[1]) - 1]
        stage = base | {key: base[key].copy() for key in ("effects", "restrictions", "enter")}
        words = words[like.end() :]
        if words.lower().startswith(("but", "except")):
            stage["enter"] = [] if "damage" in words else stage["enter"]
            words = re.sub(r"(?i)^(but|except) (?=\d)", "", words)
            assumed.append(
                f"Stage {number} is as stage {like[1]}; check {brief(words)} against it."
            )
    understood = [_clause(clause, stage, earlier, assumed) for clause in _clauses(words)]
    if not all(understood):
        stage["note"] = "; ".join(filter(None, (stage["note"], words)))
    if times:
        stage["every"] = times[-1][1]
    elif {"do": "kill"} not in stage["enter"]:
        stage.setdefault("every", earlier[-1].get("every", "1 day") if earlier else "1 day")
        assumed.append(f"Stage {number} gives no interval, so it lasts {stage['every']}.")
    return stage


def _clauses(words: str) -> list[str]:
    """The first sentence's parts, up to any condition that would make them a maybe."""
    certain = re.split(r"(?i)\. |\b(?:if|when|whenever|unless|each time|must)\b", words)
    parts = re.split(r",? and |[,;] | plus ", certain[0].lower())
    kept = [part.strip(" .") for part in parts if part.strip(" .")]
    if len(certain) > 1 and not words[len(certain[0]) :].startswith(". "):
        kept = kept[:-1] if not certain[0].rstrip().endswith((",", ";", " and")) else kept
    return kept + ["..."] * (len(certain) > 1)


def _clause(clause: str, stage: BookData, earlier: list[BookData], assumed: list[str]) -> bool:
    """Writes what it can run into the stage, and says whether that was the whole clause."""
    clause = re.sub(
        r"^(?:the )?(?:creature |target |victim )?(?:is |becomes |takes? )?", "", clause
    )
    valued = _VALUED.replace(" ", "|")
    if found := re.fullmatch(rf"({valued}) (\d{{1,3}})", clause):
        stage["effects"][found[1]] = int(found[2])
    elif found := re.fullmatch(rf"({valued}) increases by (\d{{1,3}})", clause):
        value = (earlier[-1]["effects"].get(found[1], 0) if earlier else 0) + int(found[2])
        stage["effects"][found[1]] = value
        assumed.append(f"Stage {len(earlier) + 1}: {brief(clause)} makes it {value}, and no more.")
        return False
    elif clause in _PLAIN.split():
        stage["restrictions"].append(clause)
    elif found := re.fullmatch(
        rf"({_DICE})(?! persistent)(?: (?!persistent)\w+){{0,2}} damage|(\d+d\d+) (?:{_DAMAGE})",
        clause,
    ):
        stage["enter"].append({"do": "lose", "amount": found[1] or found[2]})
    elif found := re.match(
        r"(dead|death)(?=$| ?[(—:])|dies\b(?! (?:in|after|within|at|on)\b)", clause
    ):
        stage["enter"].append({"do": "kill"})
        return found.end() == len(clause)
    else:
        return False
    return True
