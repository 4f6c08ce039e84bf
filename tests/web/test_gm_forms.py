"""The GM's forms, sent as a browser without script would send them."""

import os
import re
import shutil
from pathlib import Path

import pytest

from journal.api import Campaign
from tests.files.test_rule_changes import toml
from tests.support.game import FAULTS, FIXTURES, game_of, modifiers
from tests.support.page import open_page
from tests.web.forms import form_in, link_in, text_of

PAIR = "add Mara hp=8 aspect=1; add Odo hp=8 aspect=1; travel low"


def test_a_form_sent_twice_plays_once_and_shows_the_present(page, demo):
    entry = page.expect()
    first, second = (page.post("turn", expect=entry) for _ in range(2))
    assert (first.status_code, second.status_code) == (200, 409)
    assert page.post("turn", expect="").status_code == 409
    assert demo.status()["phase"] == "night"


def test_a_deed_sent_twice_counts_once_and_a_stale_one_keeps_what_was_typed(given):
    game = given(PAIR)
    page = open_page(game.path)
    hurt, note = (
        form_in(page, page.get(f"deed?command={kind}&who=Mara")) for kind in ("damage", "note")
    )
    assert [hurt.send(amount=3).status_code for _ in range(2)] == [200, 200]
    stale = note.send(text="A long tale")
    assert (game.card()["hp"], "has moved on" in stale.text) == (5, True)
    form_in(page, stale).send()
    assert game.log(deeds=True)[-1]["text"] == "A long tale"


def test_a_sheet_shows_the_whole_of_a_lasting_effect(given):
    game = given(
        "add Mara con=0 exhaustion=1; infect Mara sewer-plague --since -3 --why x", "dnd5e"
    )
    page = open_page(game.path)
    form = form_in(page, page.get("deed?command=set&who=Mara"))
    assert form.fields["stats.exhaustion"] == ["2"]
    form.send(**{"stats.exhaustion": "3"})
    assert game.card()["effects"] == {"exhaustion": 3}


def test_a_sheet_shows_its_values_and_records_only_what_changed(given):
    game = given("add Mara hp=8 pp=4 aspect=1 herbs=2")
    page = open_page(game.path)
    form = form_in(page, page.get("deed?command=set&who=Mara"))
    shown = {name: values for name, values in form.fields.items() if name.startswith("stats.")}
    assert shown == {
        f"stats.{stat}": [n]
        for stat, n in {
            "hp": "8",
            "max_hp": "8",
            "pp": "4",
            "max_pp": "4",
            "mp": "",
            "max_mp": "",
            "aspect": "1",
            "level": "",
            "herbs": "2",
        }.items()
    }
    form.send(**{"stats.aspect": "-1", "another.key": "dry socks", "another.value": "3"})
    assert game.log(deeds=True)[-1]["command"] == "set Mara aspect=-1 dry_socks=3"


def test_house_rules_are_chosen_from_menus(given):
    game = given("day")
    page = open_page(game.path)
    form_in(page, page.get("deed?command=rules set")).send(
        **{"options.fever.camp_helps_wounds": "true"}
    )
    assert game.log(deeds=True)[-1]["command"] == "rules set fever.camp_helps_wounds=true"
    assert len(game.audit()) == 1


def test_a_refusal_names_its_field_and_keeps_what_was_typed(given):
    game = given(f"{PAIR}; infect Mara fever --why x; stage Mara fever 3 --why x; damage Mara 4")
    page = open_page(game.path)
    refused = form_in(page, page.get("deed?command=heal&who=Mara")).send(amount=2)
    assert re.search(r'name="magic"[^>]*aria-invalid="true"', refused.text)
    assert "“By magic”" in text_of(refused)
    form_in(page, refused).send(magic="on")
    assert game.card()["hp"] == 6


def test_a_refusal_offers_its_fix_and_then_the_form_again(given):
    game = given("add Mara hp=8", "diseases")
    page = open_page(game.path)
    refused = form_in(page, page.get("deed?command=expose&who=Mara")).send(
        disease="rashes", secret="on"
    )
    again = form_in(page, page.get(link_in(refused, "Edit the sheet"))).send(**{"stats.might": 2})
    form_in(page, form_in(page, again).send()).send(typed=1)
    assert [(bout["disease"], bout["secret"]) for bout in game.card()["illnesses"]] == [
        ("rashes", True)
    ]


def test_every_deed_of_the_demo_opens_in_its_own_form_and_comes_back_unchanged(page, demo):
    def commands():
        return [
            sorted(row["command"].split())
            for row in demo.log(deeds=True)
            if row["state"] == "standing"
        ]

    demo.wait("90 minutes")
    demo.set_rules({"fever.dose_bonus": 3})
    demo.set("Kit", {"aspect": 2}, skill=["heal", "herbs"])
    demo.kill("Kit", why="a crocodile")
    deeds = {
        row["deed"]: row
        for row in demo.log(deeds=True)
        if row["entry"] > 1 and row["deed"] not in ("dusk", "dawn")
    }
    assert len(deeds) > 15
    before = commands()
    for kind, row in deeds.items():
        form = form_in(page, page.get(f"change?id={row['id']}&of_day={row['day']}"))
        if kind in ("hex", "import map", "calendar set"):
            assert form.fields["command"] == ["retract"]
        else:
            assert "Just now" in form.send(reason="x", yes="on").text, kind
    assert commands() == before


def test_an_old_deed_is_changed_or_taken_out_after_a_preview(given):
    game = given(f"{PAIR}; damage Mara 3; day")
    page, before = open_page(game.path), game.game()
    old = page.get(link_in(page.get("day?n=1"), "Change: Mara takes 3 damage."))
    preview = form_in(page, old).send(amount=5, reason="two bites")
    assert (
        form_in(page, preview).send(edit="on").text.count('value="two bites"'),
        game.game(),
    ) == (1, before)
    form_in(page, preview).send(yes="on")
    assert game.card()["hp"] == 3
    old = page.get(f"change?id={game.id_of('damage')}")
    preview = form_in(page, page.get(link_in(old, "Take it out instead"))).send(why="a dream")
    form_in(page, preview).send(yes="on")
    assert game.card()["hp"] == 8


def test_a_death_undone_and_a_mistake_let_stand_each_look_like_themselves(page, demo):
    before = game_of(demo)
    form = form_in(page, page.get("deed?command=bless&who=Odo&on=9"))
    corrected, stands = form.send(reason="x"), form.send(reason="x", let_stand="on")
    assert ('"fate death-in-doubt"' in corrected.text, "†" in corrected.text) == (True, False)
    table = form_in(page, stands).send(yes="on").text
    assert ('class="let-stand"' in table, "death-in-doubt" in table, game_of(demo)) == (
        True,
        False,
        before,
    )
    assert 'class="let-stand"' in page.get("day?n=9").text


def test_a_day_is_put_in_with_its_faces_and_taken_out_again(given):
    game = given(f"{PAIR}; day 2")
    page, before = open_page(game.path), game.game()
    preview = form_in(page, page.get(link_in(page.get("day?n=1"), "Put in a day after this"))).send(
        why="the ferry", camp="netting"
    )
    form_in(page, form_in(page, preview).send(yes="on")).send(typed=[9, 8])
    assert [
        (roll["face"], "netting" in modifiers(roll)) for roll in game.rolls() if roll["day"] == 2
    ] == [(9, True), (8, True)]
    preview = form_in(page, page.get(link_in(page.get("day?n=2"), "Take this day out"))).send(
        why="no ferry"
    )
    form_in(page, preview).send(yes="on")
    assert game.game() == before


def test_a_mistyped_face_costs_only_that_face(given):
    game = given(PAIR)
    page = open_page(game.path)
    again = form_in(page, page.post("do", command="day", days=1)).send(typed=["33", "8"])
    assert ("cannot show" in again.text, again.text.count('name="typed"')) == (True, 1)
    form_in(page, again).send(typed=9)
    assert [roll["face"] for roll in game.rolls()] == [9, 8]


def test_an_undone_deed_shows_its_face_again_before_it_is_used(given):
    game = given("add Mara hp=8 might=0", "diseases")
    game.when("expose Mara rashes; undo", "catch/rashes=2")
    page = open_page(game.path)
    asked = form_in(page, page.post("do", command="expose", who="Mara", disease="rashes"))
    assert asked.fields["typed"] == ["2"]
    asked.send(typed=12)
    assert (game.last_roll()["face"], game.stages()) == (12, {})


def test_whoever_splits_off_leaves_the_camp_unless_it_is_shared(given):
    game = given(f"{PAIR}; add Kit hp=4 aspect=0; camp netting")
    page = open_page(game.path)
    form_in(page, page.get("deed?command=travel")).send(where="fen", who="Odo")
    form_in(page, page.get("deed?command=travel")).send(where="fen", who="Kit", shares_camp="on")
    assert ["netting" in modifiers(card["next_save"]) for card in game.status()["characters"]] == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("kind", "name", "content", "fields", "understood"),
    [
        (
            "import party",
            "our party.csv",
            "Name;HP;Aspect;Hair\nNan;4;1;grey",
            {},
            "Nan joins the party",
        ),
        ("import map", "hexes.csv", "hex,terrain\n0101,fen", {}, "Hex 0101 is now mapped"),
        (
            "calendar set",
            "reeds.toml",
            'name = "Reeds"\n[months]\nThaw = 30',
            {"today": "3 Thaw 9"},
            "3 Thaw 9",
        ),
        ("rules add", "mine.toml", 'name = "mine"\nextends = "diseases"', {}, "Rashes"),
        (
            "rules import",
            "Mire Lung.md",
            "Mire Lung (disease) Saving Throw DC 16 Fortitude; Stage 1 sickened 1 (1 day)",
            {},
            "DC 16",
        ),
    ],
)
def test_a_file_is_previewed_and_then_brought_in(given, kind, name, content, fields, understood):
    game = given()
    page = open_page(game.path)
    preview = form_in(page, page.get(f"deed?command={kind}")).send(upload=(name, content), **fields)
    assert (understood in text_of(preview), game.about()["entry"]) == (True, 1)
    table = form_in(page, preview).send(yes="on")
    assert (game.about()["entry"], "ague-upload" in preview.text + table.text) == (2, False)


def test_a_maps_unknown_terrains_are_asked_about_once_and_the_file_is_kept(given):
    game = given()
    page = open_page(game.path)
    hexes = "hex,terrain\n0101,Lava\n0102,Lava\n0103,Ice"
    asked = form_in(
        page, form_in(page, page.get("deed?command=import map")).send(upload=("m.csv", hexes))
    )
    assert [name for name in asked.fields if name.startswith("terrain.")] == [
        "terrain.Lava",
        "terrain.Ice",
        "terrain.*",
    ]
    form_in(page, asked.send(**{"terrain.Lava": "high", "terrain.*": "none"})).send(yes="on")
    assert [game.travel(hex) and game.status()["miasma"] for hex in ("0102", "0103")] == [
        "high",
        "none",
    ]


def test_a_workbook_comes_through_its_preview_whole(given):
    game = given()
    page = open_page(game.path)
    book = ("party.xlsx", (FAULTS / "party-on-second-sheet.xlsx").read_bytes())
    form_in(page, form_in(page, page.get("deed?command=import party")).send(upload=book)).send(
        yes="on"
    )
    assert game.status()["characters"]


@pytest.mark.parametrize(
    "fields",
    [
        {"command": "rules add", "rulebook": "mine.toml"},
        {"command": "rules add", "rulebook": "diseases", "rulebook.text": "x"},
        {"command": "import party", "file": "party.csv"},
        {"command": "run", "file": "script.txt"},
        {"command": "amend", "id": "9", "deed": "rules add mine.toml", "why": "x"},
    ],
)
def test_the_page_reads_none_of_the_servers_files(given, fields):
    game = given()
    for name, text in {
        "mine.toml": 'extends = "fever"',
        "party.csv": "name\nNan",
        "script.txt": "add Nan",
    }.items():
        Path(name).write_text(text)
    assert open_page(game.path).post("do", yes="on", **fields).status_code == 400
    assert game.about()["entry"] == 1


def test_in_an_empty_folder_it_makes_a_campaign_and_adds_the_party():
    page = open_page(None)
    form = form_in(page, form_in(page, page.get()).send(title="../The <b>Fens</b>"))
    shown = form.send(name="<script>x</script>", another="on", **{"stats.hp": 8})
    assert "<script>x</script> has no Aspect" in text_of(shown)
    for response in (shown, page.get(), page.get("why?who=<script>x</script>")):
        assert not re.search("<script>x|<b>Fens", response.text)
    assert os.listdir() == ["the-b-fens-b.ague"]
    assert Campaign("the-b-fens-b.ague").status()["characters"][0]["hp"] == 8


def test_each_late_rolls_result_is_shown_before_the_next_is_asked_for(given):
    game = given("add Mara hp=8 aspect=1; day 3")
    page = open_page(game.path)
    asked = page.post("do", command="travel", where="high", on=1, reason="We were", yes="on")
    again = form_in(page, asked).send(typed="2")
    assert "2 +1 Aspect = 3 vs 8 fails" in text_of(again)
    assert "Mara Morning Save" in text_of(again)


def test_a_secret_roll_is_marked_where_it_is_asked_for_and_on_its_card(given):
    game = given(
        "add Mara hp=8 aspect=1; add Odo hp=8 aspect=1; infect Mara fever --why x;"
        "infect Odo fever --secret --why x; dusk"
    )
    shown = text_of(open_page(game.path).get())
    assert "secret Odo Morning Save" in shown and "secret Mara" not in shown
    assert (shown.count("secret Fever, stage 1"), shown.count("Fever, stage 1")) == (1, 2)


def test_a_second_save_says_that_its_sum_waits_on_the_first(given):
    game = given("add Mara hp=8 aspect=1; add Odo hp=8 aspect=1; travel high; damage Mara 1")
    shown = text_of(open_page(game.path).get())
    assert (
        "Mara wound save d10" in shown and "a failure may change what the later ones need" in shown
    )


def test_care_is_given_by_a_named_character_at_a_cost(given):
    game = given(
        "add Mara hp=8 aspect=1; add Odo hp=8 pp=4 aspect=1 herbs=2 --skill cleric;"
        "infect Mara fever --why x"
    )
    page = open_page(game.path)
    dose = page.get("deed?command=dose&who=Mara")
    assert '<option value="herbs">' in dose.text and "Odo (cleric)" in dose.text
    form_in(page, dose).send(by="Odo", using="herbs")
    bless = form_in(page, page.get("deed?command=bless&who=Mara"))
    assert "Cleric: It is the cleric who spends the PP" in text_of(bless.send(pp="3"))
    bless.send(by="Odo", pp="3")
    stats = game.card("Odo")["stats"]
    assert (stats["herbs"], stats["pp"], game.stages()) == (1, 1, {})


def test_several_leave_and_rejoin_from_one_form(given):
    game = given("add Mara hp=8; add Odo hp=8; add Kit hp=8")
    page = open_page(game.path)
    left = form_in(page, page.get("deed?command=leave&who=Mara")).send(who=["Mara", "Kit"])
    assert text_of(left).count("Gone since day 1") == 2
    rejoining = page.get(link_in(left, "Rejoin: Kit"))
    assert 'value="Odo"' not in rejoining.text
    form_in(page, rejoining).send()
    assert [card["condition"] for card in game.status()["characters"]] == ["gone", "well", "well"]


@pytest.mark.parametrize(("when", "corrections"), [("from today", 0), ("from the start", 1)])
def test_a_campaign_of_1_0_is_offered_the_new_edition(when, corrections):
    game = Campaign(shutil.copy(FIXTURES / "format-1" / "campaign.ague", "old.ague"))
    page, before = open_page(game.path), len(game.log(kind="correction"))
    answer = form_in(page, page.get(link_in(page.get(), when))).send(reason="The new edition")
    if corrections:
        assert "What this would change" in answer.text and game.status()["new_editions"]
        answer = form_in(page, answer).send(yes="on")
    assert ("There is a new edition" in answer.text, game.status()["new_editions"]) == (False, [])
    assert len(game.log(kind="correction")) == before + corrections


@pytest.mark.parametrize("going", [["Mara", "Odo"], ["Mara", "Odo", "Kit"]])
def test_if_everyone_is_ticked_it_is_the_party_that_goes(given, going):
    game = given(f"{PAIR}; add Kit hp=4 aspect=0; travel none --who Kit; camp netting")
    page, entry = open_page(game.path), game.about()["entry"]
    form_in(page, page.get("deed?command=travel")).send(where="high", who=going)
    now = game.status()
    assert [card["name"] for card in now["characters"] if card["with_party"]] == going
    assert (now["miasma"], now["camp"], game.about()["entry"]) == ("high", ["netting"], entry + 1)


def test_two_pasted_rulebooks_with_no_name_are_both_kept(given):
    game = given()
    page = open_page(game.path)
    for disease in ("mire-lung", "reed-rot"):
        book = {"rulebook.text": toml(disease)}
        form_in(page, form_in(page, page.get("deed?command=rules add")).send(**book)).send(yes="on")
    assert {"mire-lung", "reed-rot"} <= set(game.choices()["disease"])


def test_a_sheet_shows_its_skills_and_drops_those_that_are_ticked(given):
    game = given("add Mara hp=8 --skill heal --skill cleric")
    page = open_page(game.path)
    sheet = page.get("deed?command=set&who=Mara")
    assert re.findall('name="drop_skill" value="(.*?)"', sheet.text) == ["heal", "cleric"]
    form_in(page, sheet).send(drop_skill="heal")
    assert game.card()["skills"] == ["cleric"]
    game.refuses("set Mara --drop-skill heal", "has no skill")


def test_a_day_is_opened_by_its_words_and_a_wrong_one_is_refused_in_place(page):
    assert "<h1>Day 3" in page.get("day?n=day 3").text
    refused = page.get("day?n=99").text
    assert re.search(r'name="n" value="99"[^>]*aria-invalid', refused)
    assert "There is no day 99" in refused


def test_a_typed_face_that_was_not_needed_is_told_of(given):
    game = given(PAIR)
    faces = ["1:Mara:check=9", "1:Odo:check=8", "1:Odo:wound=7"]
    told = text_of(open_page(game.path).post("turn", roll=faces))
    assert "Your 7 for Odo's wound save was not used" in told


def test_a_mistyped_face_over_one_on_record_is_asked_for_again(given):
    game = given("add Mara hp=8 aspect=1; travel low")
    game.when("dusk; undo", "check=2")
    box = {"slot": "1:Mara:check", "recorded": "2", "typed": "33"}
    assert "cannot show" in open_page(game.path).post("turn", **box).text
    assert game.status()["phase"] == "day"


def test_house_rules_and_wounds_are_in_plain_words(given):
    game = given("add Mara hp=8 might=0; wound Mara 'left arm' minor", "diseases")
    game.when("rules set diseases.rashes_spread=true")
    game.when("rest", "catch/infected-wound/left arm=1")
    page = open_page(game.path)
    views = ("", "rules", "day?n=1", "why?who=Mara", "rolls", "audit", "exports", "past?q=arm")
    views += ("roll?id=1:Mara:catch/infected-wound/left arm", "deed?command=boost&who=Mara")
    words = " ".join(text_of(page.get(view)) for view in views)
    assert re.findall(r".{0,30}(?:diseases\.r|_spread|infected-wound|--players)", words) == []


def test_a_question_is_still_there_after_a_note_from_another_tab(given):
    page = open_page(given(PAIR).path)
    asked = page.post("do", command="day", days=1)
    page.post("do", command="note", text="Herons")
    assert "The dice, please" in page.client.get(asked.url).text


def test_a_form_of_one_campaign_records_nothing_in_another(given):
    one, other = given(PAIR), given(PAIR)
    page = open_page(one.path)
    hurt = form_in(page, page.get("deed?command=damage&who=Mara"))
    page.post("campaigns", file=other.path.name)
    refused = hurt.send(amount=2)
    assert "so nothing was recorded" in refused.text and 'name="amount"' not in refused.text
    assert (one.card()["hp"], other.card()["hp"]) == (8, 8)


def test_a_journey_to_an_unexplored_hex_asks_for_its_terrain_and_two_places_are_refused(given):
    game = given(f"{PAIR}; hex 0101 none")
    page = open_page(game.path)
    travel = form_in(page, page.get("deed?command=travel"))
    assert "two places" in travel.send(**{"where": "high", "where.hex": "0101"}).text
    refused = travel.send(**{"where.hex": "0102"})
    again = form_in(page, page.get(link_in(refused, "Add one hex"))).send(where="high")
    form_in(page, again).send()
    assert (game.status()["place"], game.status()["miasma"]) == ("hex 0102", "high")
