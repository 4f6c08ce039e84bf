"""The shape of the source, beyond the layers that import-linter holds."""

import ast
import re
from graphlib import TopologicalSorter

from tests.support.game import FIXTURES

ROOT = FIXTURES.parent
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("journal", "projections")
    for path in (ROOT / package).rglob("*.py")
}
TREES = {name: ast.parse(path.read_text(encoding="utf-8")) for name, path in SOURCES.items()}


def imported_by(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole in SOURCES else node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_no_modules_import_each_other_in_a_circle():
    graph = {name: set(imported_by(tree)) & set(SOURCES) for name, tree in TREES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(SOURCES)


def test_no_function_imports_a_module_of_ours():
    functions = (
        (name, node)
        for name, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    )
    assert [name for name, function in functions if set(imported_by(function)) & set(SOURCES)] == []


def test_sql_is_in_the_store_and_the_projections_alone():
    elsewhere = [
        name
        for name, path in SOURCES.items()
        if not name.startswith(("journal.store", "projections"))
        and re.search(
            r"\b(SELECT|INSERT INTO|PRAGMA|SAVEPOINT)\b", path.read_text(encoding="utf-8")
        )
    ]
    assert elsewhere == []
