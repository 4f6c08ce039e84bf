"""The GM's views and forms, without a browser."""

from journal.commands.catalogue import GROUP_OF
from journal.web.gm.deeds import WITHOUT_A_FORM


def test_every_command_has_a_form_and_none_writes(page, demo):
    before = demo.path.read_bytes()
    ids = {
        "fix-roll": "3:Mara:check",
        "reroll": "3:Mara:check",
        "retract": demo.log(deeds=True, kind="damage")[0]["id"],
    }
    for kind in GROUP_OF.keys() - WITHOUT_A_FORM:
        assert page.get(f"deed?command={kind}&who=Kit&id={ids.get(kind, '')}").status_code == 200, (
            kind
        )
    assert demo.path.read_bytes() == before


def test_a_form_sent_twice_plays_once_and_shows_the_present(page, demo):
    entry = page.expect()
    first, second = (page.post("turn", expect=entry) for _ in range(2))
    assert (first.status_code, second.status_code) == (200, 409)
    assert page.post("turn", expect="").status_code == 409
    assert demo.status()["phase"] == "night"
