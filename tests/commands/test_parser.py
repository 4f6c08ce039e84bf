"""One description of each command serves the shell, scripts, forms, Python and the script export."""

import inspect
import re

import pytest

from journal.api import Campaign
from journal.commands import parser
from journal.commands.catalogue import every_command
from journal.files.scripts import commands
from journal.play import handlers, recording, running
from journal.play.loading import load

each_command = pytest.mark.parametrize("command", every_command(), ids=lambda command: command.kind)


@each_command
def test_its_example_is_read_and_spelt_back(command):
    ((_, words),) = commands(command.example, "example")
    read = parser.parse(words).command
    assert type(read) is command
    assert parser.parse(parser.spell(read)).command == read
    assert parser.read(command, parser.texts_of(read)).command == read


@each_command
def test_it_has_a_python_method_with_the_same_words(command):
    (method,) = (
        method
        for _, method in inspect.getmembers(Campaign, inspect.isfunction)
        if re.search(rf'_write\(\s*"{command.kind}"', inspect.getsource(method))
    )
    assert set(inspect.signature(method).parameters) == {"self", "how", *command.model_fields}


def test_every_handler_loads():
    tables = (handlers.HANDLERS, recording.DEED_MAKERS, running.PREPARERS)
    assert all(callable(load(name)) for table in tables for name in table.values())


@pytest.mark.parametrize("line", ['note "-5 degrees"', "note -- --odd", "note -cold"])
def test_the_shell_and_a_script_read_a_line_alike(given, ague, line):
    game = given()
    assert (ague(line).code, ague("run -", stdin=line).code) == (0, 0)
    first, second = game.log(deeds=True, kind="note")
    assert (
        first["text"] == second["text"] == line.split(maxsplit=1)[1].removeprefix("-- ").strip('"')
    )
