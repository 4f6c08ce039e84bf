"""Reads rulebooks, shipped or a GM's own, into the whole form that a campaign keeps."""

import re
import tomllib
from pathlib import Path
from typing import Any

from journal.errors import Refused, suggest
from journal.files import rulebook_faults as faults
from journal.files.rulebook_faults import Fault, Key
from journal.files.tables import refuse_faults
from journal.files.text import MB, FilePath, read_text
from journal.rules.in_force import BookData
from journal.rules.schema import Rulebook
from journal.text import brief, slug

SHIPPED = Path(__file__).parent.parent / "rulebooks"
_DEEPEST = 20


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}


def load(source: FilePath) -> BookData:
    """A shipped rulebook by name, or any by path."""
    path = _find(str(source), Path())
    if path is None:
        hint = suggest(str(source), shipped(), "Give a path, or a name from `ague rules list`.")
        raise Refused(f"There is no rulebook {brief(source)}.", hint)
    text = _text(path)
    return complete(_parse(text, path), path, text)


def complete(raw: BookData, path: Path, text: str = "") -> BookData:
    """Follows `extends` and `like`, fills in every default, and reports every fault at once."""
    found: list[Fault] = []
    if not raw:
        raise Refused(f"{path} is empty.", "Start from a copy: see `ague rules copy --help`.")
    if isinstance(name := raw.setdefault("name", path.stem), str) and not re.search("_", name):
        raw["name"] = slug(name)
    if text:  # lists are how the whole form records a lineage; a file names one parent
        named: list[tuple[Key, object]] = [(("extends",), raw.get("extends"))]
        named += [
            (("diseases", n, "like"), _table(d).get("like"))
            for n, d in _table(raw.get("diseases")).items()
        ]
        found += [
            Fault(key, "one name", str(value)) for key, value in named if isinstance(value, list)
        ]
    own_options = list(_table(raw.get("options"))) if text else []
    book = _extended(raw, [path], found)
    kinds = _table(book.get("templates")) | _table(book.get("diseases"))
    for name, disease in _table(book.get("diseases")).items():
        if isinstance(disease, dict):
            whole = _without_false(_likened(disease, kinds, [name], found))
            book["diseases"][name] = whole
            _liken_stages(whole.get("stages"), ("diseases", name, "stages"), found)
    book = _without_false(book) | {"templates": {}}
    found += faults.check(book, own_options)
    lines = [faults.explain(fault, text) for fault in dict.fromkeys(found)]
    lines.sort(key=lambda line: int(at[1]) if (at := re.match(r"line (\d+)", line)) else 0)
    refuse_faults(path, lines, "Mend them, here or in a file that it extends.")
    return Rulebook.model_validate(book).model_dump(mode="json")


def _find(source: str, folder: Path) -> Path | None:
    if source in shipped():
        return shipped()[source]
    is_path = source == "-" or re.search(r"[./\\]", source) or (folder / source[:200]).is_file()
    return folder / source if is_path else None


def _text(path: Path) -> str:
    if path.parent == SHIPPED:
        return path.read_text(encoding="utf-8")
    return read_text("-" if str(path) == "-" else path, MB)


def _parse(text: str, path: Path) -> BookData:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "Words go in straight quotes, and a key appears once in its table."
        raise Refused(f"{path} is not TOML: {str(error)[:200]}.", hint) from None


def _extended(raw: BookData, chain: list[Path], found: list[Fault]) -> BookData:
    parent = raw.get("extends")
    if not isinstance(parent, str):
        return raw
    path = _find(parent, chain[-1].parent)
    if path is None or not path.is_file():
        expected = f"a file, or one of {', '.join(shipped())}"
    elif len(chain) > _DEEPEST or any(path.resolve() == seen.resolve() for seen in chain):
        expected = "no cycle, but there is one: " + " > ".join(p.name for p in (*chain, path))
    else:
        base = _extended(
            {"name": slug(path.stem)} | _parse(_text(path), path), [*chain, path], found
        )
        lineage = [*(base.get("extends") or ()), base["name"]]
        return _merged(base | {"title": ""}, _house_rules(base, raw)) | {"extends": lineage}
    found.append(Fault(("extends",), expected, parent))
    return raw | {"extends": []}


def _house_rules(base: BookData, raw: BookData) -> BookData:
    """A save that a book rewrites is no longer its parent's source text."""
    for name, disease in _table(raw.get("diseases")).items():
        if name in _table(base.get("diseases")):
            disease = _table(disease)
            for save in (*_table(disease.get("catch")).values(), disease.get("course")):
                _table(save).setdefault("basis", "house")
    return raw


def _likened(disease: BookData, kinds: BookData, chain: list[str], found: list[Fault]) -> BookData:
    parent = disease.get("like")
    if not isinstance(parent, str):
        return disease
    if parent in chain or len(chain) > _DEEPEST or not isinstance(kinds.get(parent), dict):
        expected = "no cycle" if parent in chain else "the name of a template or another disease"
        found.append(Fault(("diseases", chain[0], "like"), expected, parent))
        return disease | {"like": []}
    base = _likened(kinds[parent], kinds, [*chain, parent], found)
    return _merged(base, disease) | {"like": [*(base.get("like") or ()), parent]}


def _liken_stages(stages: object, where: tuple[str, ...], found: list[Fault]) -> None:
    if not isinstance(stages, list):
        return
    for index, stage in enumerate(stages):
        like = _table(stage).get("like")
        if isinstance(like, int) and 1 <= like <= index:
            stages[index] = _table(stages[like - 1]) | stage
        elif isinstance(like, int) and like >= 1:
            found.append(Fault((*where, index, "like"), "the number of an earlier stage", like))


def _merged(base: BookData, over: BookData) -> BookData:
    """Tables merge key by key. Anything else, a list too, is replaced."""
    both = (key for key in over if isinstance(base.get(key), dict) and isinstance(over[key], dict))
    return base | over | {key: _merged(base[key], over[key]) for key in both}


def _without_false(table: BookData) -> BookData:
    """`false` in place of an inherited table removes it."""
    kept = dict(table)
    for key in ("course", "treat", "onset", "longest", "dying", "worsens_every"):
        if kept.get(key) is False:
            del kept[key]
    for key in ("diseases", "places", "options", "catch", "care"):
        if isinstance(kept.get(key), dict):
            kept[key] = {name: value for name, value in kept[key].items() if value is not False}
    return kept


def _table(value: Any) -> BookData:
    return value if isinstance(value, dict) else {}
