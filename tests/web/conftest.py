import pytest

from tests.support.browser import PHONE, Host, launched
from tests.support.page import open_page, players_root
from tests.web.screen import Screen

ASK_OFTEN = "{ const every = setInterval; window.setInterval = (act) => every(act, 400); }"


@pytest.fixture
def page(demo):
    return open_page(demo.path)


@pytest.fixture(scope="package")
def browser():
    with launched() as one:
        yield one


@pytest.fixture(scope="package")
def host():
    with Host().running() as running:
        yield running


@pytest.fixture(scope="package")
def _one_screen(browser, host):
    return Screen(browser.new_page(), host)


@pytest.fixture
def screen(_one_screen):
    yield _one_screen
    assert _one_screen.faults == []


@pytest.fixture
def phone(browser, host):
    context, faults = browser.new_context(viewport=PHONE), []
    context.add_init_script(ASK_OFTEN)
    context.on("weberror", lambda error: faults.append(error.error))

    def opened(who, view=""):
        tab = context.new_page()
        tab.goto(host.address + players_root(who) + view)
        return tab

    yield opened
    context.close()
    assert faults == []
