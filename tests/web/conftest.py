import pytest

from tests.support.browser import Host, launched
from tests.support.page import open_page
from tests.web.screen import Screen


@pytest.fixture
def page(demo):
    return open_page(demo.path)


@pytest.fixture(scope="package")
def browser():
    with launched() as chromium:
        yield chromium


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
