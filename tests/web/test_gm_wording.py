"""A walk through every page, form and refusal of the GM's screen, for its words and with axe-core."""

import ast
import html
import re
from urllib.parse import urlencode

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from journal.api import Campaign
from journal.commands.catalogue import COMMANDS
from journal.web.gm import deeds, routes
from tests.support.browser import LAPTOP, PHONE
from tests.support.game import FIXTURES
from tests.support.page import open_page

COMMAND_LINE = re.compile(
    r"`|(?<![\w-])--[a-z]|(?<!marsh )\bague [a-z]|\w=[\w+-]|\b(?:catch|course|treat|contact)/|standard input|\d:\w+:\w"
)
ROOT = FIXTURES.parent
BLOCK = "Mire Lung (disease) Saving Throw DC 16 Fortitude; Stage 1 sickened 1 (1 day); Stage 2 dead"
REFUSED = [
    {"command": "heal", "who": "Odo", "amount": "1"},
    {"command": "damage", "who": "Kit", "amount": ""},
    {"command": "damage", "who": "Kit", "amount": "-3"},
    {"command": "add", "name": "Kit"},
    {"command": "set", "who": "Kit"},
    {"command": "camp"},
    {"command": "recover", "who": "Kit", "disease": "rashes"},
    {"command": "expose", "who": "Mara", "disease": "rashes", "from_": "Brún"},
    {"command": "dress", "who": "Kit", "by": "Mara"},
    {"command": "boost", "who": "Kit", "save": "course/rashes"},
    {"command": "wait", "duration": "soon"},
    {"command": "kill", "who": "Kit", "why": " "},
    {"command": "session end"},
    {"command": "phrase", "text": "herons"},
    {"command": "rules set"},
    {"command": "rules add", "rulebook.text": "name = 3"},
    {"command": "import party", "file.text": "name,hp\nKit,many"},
    {"command": "import map", "file.text": "hex,terrain\n0101,lava"},
    {"command": "fix-roll", "id": "3:Mara:check", "face": "11", "why": "x"},
]


def words_on(page_text):
    """What people read or hear. A box of text to copy or to edit is theirs, not ours."""
    page_text = re.sub(r"<textarea.*?</textarea>", "", page_text, flags=re.S)
    heard = re.findall(r'(?:aria-label|title|placeholder)="([^"]*)"', page_text)
    return html.unescape(" ".join([re.sub(r"<[^>]+>", " ", page_text), *heard]))


def views_of(game):
    damage = game.log(deeds=True, kind="damage")[0]["id"]
    who = game.status()["characters"][-1]["name"]
    roll = game.rolls()[-1]["id"]
    views = {
        "past": "q=bell",
        "day": "n=2",
        "roll": f"id={roll}",
        "why": f"who={who}",
        "verify": "seal=",
        "odds": "asked=on&days=3&a-where=high&a-days=2&b-where=low&b-days=3",
        "change": f"id={damage}",
    }
    pages = (routes.VIEWS | routes.GM_VIEWS).keys() - {"pulse", "download", "deed"}
    found = [f"{view}?{views.get(view, '')}" for view in sorted(pages)]
    ids = {"fix-roll": roll, "reroll": roll, "retract": damage}
    for kind in COMMANDS:
        if deeds.has_form(kind):
            found.append(
                "deed?" + urlencode({"command": kind, "who": who, "id": ids.get(kind, "")})
            )
    return found


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The HTML of every page, by what led to it."""
    game = Campaign.demo(tmp_path_factory.mktemp("walk") / "demo.ague")
    game.boost("Kit", "course/rashes", 1)
    game.dice("table")
    page = open_page(game.path)
    shown = {"new": open_page(None).get(), "recap": page.get("replay?session=2&whole=1")}
    shown |= {view: page.get(view) for view in views_of(game)}
    for name, fields in {
        "preview": {"command": "bless", "who": "Odo", "on": "9", "reason": "She came back"},
        "let stand": {
            "command": "bless",
            "who": "Odo",
            "on": "9",
            "reason": "x",
            "let_stand": "on",
        },
        "faces": {"command": "expose", "who": "Mara", "disease": "rashes"},
        "blocks": {"command": "rules import", "file.text": BLOCK},
        "rulebook": {"command": "rules add", "rulebook": "pf2e"},
        "party": {"command": "import party", "file.text": "name,hp,hair\nNan,4,grey"},
    }.items():
        shown[name] = page.post("do", **fields)
    assert {name for name, response in shown.items() if response.status_code != 200} == set()
    for fields in REFUSED:
        shown[str(fields)] = page.post("do", from_form="on", **fields)
        assert shown[str(fields)].status_code == 400, fields
    game.run_text("dice journal\nexpose Brún rashes\ndice table")
    rolled = game.rolls()[-1]["id"]
    shown["not typed"] = page.post("do", command="fix-roll", id=rolled, face=1, why="x")
    shown["stale"] = page.post("turn", expect="1")
    shown["bad address"] = page.get("roll?id=x")
    shown["undone"] = page.post("do", command="undo")
    shown["players"] = page.post("switch", to="players")
    return {name: response.text for name, response in shown.items()}


def test_no_page_speaks_the_command_line(pages):
    found = {
        name: re.findall(rf".{{0,40}}(?:{COMMAND_LINE.pattern}).{{0,20}}", words_on(text))
        for name, text in pages.items()
    }
    assert {name: words for name, words in found.items() if words} == {}


def test_every_button_is_in_plain_words():
    buttons = [deeds.button(kind) for kind in COMMANDS if deeds.has_form(kind)]
    assert {"Camp", "Rest"} < set(buttons)
    assert [button for button in buttons if re.search("[a-z][A-Z]", button)] == []


def test_no_title_is_a_commands_name(pages):
    titles = {
        re.search(r"<h1>(.*?)</h1>", text)[1].lower()
        for name, text in pages.items()
        if name.startswith("deed")
    }
    assert titles & {kind.replace("-", " ") for kind in COMMANDS} == set()


def test_a_pathfinder_campaign_shows_no_miasma(given):
    game = given(
        "add Mara hp=20 fortitude=5; session start; damage Mara 2; day; expose Mara reed-cough",
        "pf2e",
    )
    page = open_page(game.path)
    offered = "".join(page.get(view).text for view in ("", "day?n=1", "campaign"))
    # The lists of rulebooks that could be added name the one about Miasma.
    views = [
        v
        for v in views_of(game)
        if v != "campaigns?"
        if "deed?" not in v or (v.split("&")[0] in offered and "rules+add" not in v)
    ]
    assert [
        found
        for view in views
        for found in re.findall(".{0,50}iasma", words_on(page.get(view).text))
    ] == []


def wording_in(node):
    """Each piece of text in the source, less what is marked as being for the terminal."""
    name = getattr(getattr(node, "func", None), "id", "")
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif name == "ByInterface":
        for for_the_page in node.args[1:]:
            yield from wording_in(for_the_page)
    elif name not in ("terminal_only", "CommandName", "OptionName"):
        for child in ast.iter_child_nodes(node):
            yield from wording_in(child)


def refusals_in_the_source():
    """Each refusal that a form could meet, and each sentence that could go into one."""
    makers = ("Refused", "Impossible", "Misused", "MissingStat", "say", "advise", "suggest")
    for path in [*(ROOT / "journal").rglob("*.py"), *(ROOT / "projections").rglob("*.py")]:
        if "cli" not in path.parts:
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                is_a_hint = isinstance(node, ast.Assign) and ast.unparse(node.targets) == "hint"
                if is_a_hint or getattr(getattr(node, "func", None), "id", "") in makers:
                    yield " ".join(wording_in(node))


def test_no_refusal_in_the_source_speaks_the_command_line_on_the_page():
    told = list(refusals_in_the_source())
    assert len(told) > 100
    assert [one for one in told if re.search(r"`|(?<![\w-])--[a-z]|\bague [a-z]|=N", one)] == []


CHECK = """async ([html, options]) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    // The rest of a long list is more of the same, and costs time.
    for (const more of page.querySelectorAll("li:nth-child(n+9), optgroup:nth-of-type(n+2)")) more.remove();
    document.title = page.title;
    document.body.replaceWith(page.body);
    document.querySelector("[popover]")?.showPopover();
    const { violations } = await axe.run(document, options);
    const wide = document.documentElement.scrollWidth > innerWidth ? ["wider than the window"] : [];
    return wide.concat(violations.map((fault) => `${fault.id}: ${fault.nodes[0].html}`));
}"""


@pytest.mark.parametrize(
    ("size", "scheme"), [(LAPTOP, "light"), (PHONE, "dark")], ids=["laptop, light", "phone, dark"]
)
def test_axe_finds_no_fault(pages, screen, size, scheme):
    """In the dark, only colours can be at fault anew, and the forms all share theirs."""
    screen.start(None, size=size)
    screen.tab.emulate_media(color_scheme=scheme)
    screen.tab.evaluate(AXE_SCRIPT)
    options = {"resultTypes": ["violations"], "selectors": False, "preload": False}
    if scheme == "dark":
        options["runOnly"] = ["color-contrast"]
        pages = {
            name: text for name, text in pages.items() if "command" not in name or "add" in name
        }
    found = {name: screen.tab.evaluate(CHECK, [text, options]) for name, text in pages.items()}
    screen.tab.emulate_media(color_scheme="light")
    assert {name: faults for name, faults in found.items() if faults} == {}
