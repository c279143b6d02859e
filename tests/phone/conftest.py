import pytest

from tests.support.api import Api


@pytest.fixture
def phone(sqlite_server):
    """A client with cookies of its own."""
    with Api(sqlite_server.url) as client:
        yield client
