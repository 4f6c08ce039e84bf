import pytest

from tests.support.page import open_page


@pytest.fixture
def page(demo):
    return open_page(demo.path)
