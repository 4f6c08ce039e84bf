"""What the GM uploads or pastes, as files that last for one request."""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from journal.api import Misused, Refused
from journal.web.gm.forms.controls import Control, File
from journal.web.gm.refusals import UPLOADS


@contextmanager
def as_files(controls: list[Control]) -> Iterator[dict[str, str]]:
    """Gives their paths, by field."""
    files = [control for control in controls if isinstance(control, File)]
    if not files:
        yield {}
        return
    with TemporaryDirectory(prefix=UPLOADS) as folder:
        try:
            yield {file.name: _saved(file, Path(folder)) for file in files}
        except Refused as refusal:
            refusal.field = refusal.field or files[0].name
            raise


def _saved(file: File, folder: Path) -> str:
    shipped, pasted = file.typed(), file.pasted.strip()
    if sum(map(bool, (shipped, pasted, file.uploaded))) > 1:
        raise Misused("That is two things to bring in at once.", "Give only one of them.")
    if isinstance(shipped, str):
        return shipped
    if pasted:
        path, content = folder / file.pasted_as, file.pasted.encode()
    elif file.uploaded:
        path = folder / (re.sub(r"[^\w. -]", "_", file.uploaded)[-60:].strip(". ") or "file")
        content = b64decode(file.fields.get(f"{file.name}.content", ""))
    else:
        first = "Pick one from the list, choose" if file.choices else "Choose"
        raise Misused("There is nothing to bring in yet.", f"{first} a file, or paste its text.")
    path.write_bytes(content)
    return str(path)
