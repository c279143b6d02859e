from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.support.phones import Phone, launch_chromium
from tests.support.wifi import Wifi


# Not for the whole session, since Playwright keeps an event loop running in this thread.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def new_phone(browser, sqlite_server):
    """Each phone fails its test if its console has an error."""
    with ExitStack() as phones:

        def pick_up(url=sqlite_server.url, **options):
            phone = Phone(browser, url, **options)
            phones.callback(phone.close)
            return phone

        yield pick_up


@pytest.fixture
def phone(new_phone):
    return new_phone()


@pytest.fixture
def api(sqlite_api):
    return sqlite_api


@pytest.fixture
def wifi(sqlite_server):
    with Wifi(sqlite_server.url) as relay:
        yield relay
