import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.api import Api
from tests.support.needs import require
from tests.support.postgres import Cluster, postgres_programs
from tests.support.servers import Server

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("ONEDIE_")]:
    del os.environ[name]


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slowest kinds of tests")


def pytest_ignore_collect(collection_path, config):
    """These import the tools of the `slow` dependency group."""
    needs_tools = ("browser", "test_document.py", "test_installing.py", "test_tls.py")
    return (collection_path.name in needs_tools and not config.getoption("--slow")) or None


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def cluster():
    with Cluster(require(postgres_programs(), "PostgreSQL")) as running:
        yield running


@pytest.fixture(
    scope="session", params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)]
)
def new_database(request, tmp_path_factory):
    if request.param == "postgres":
        return request.getfixturevalue("cluster").new_database
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('data') / 'onedie.db'}"


@pytest.fixture
def database_url(new_database):
    """An empty database, of each kind in turn."""
    return new_database()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'onedie.db'}"


@pytest.fixture(scope="session")
def server(new_database, request):
    """Shared, on each kind of database in turn."""
    if (url := new_database()).startswith("sqlite"):
        yield request.getfixturevalue("sqlite_server")
    else:
        with Server(url) as running:
            yield running


@pytest.fixture(scope="session")
def api(server):
    with Api(server.url) as client:
        yield client


@pytest.fixture(scope="session")
def sqlite_server(tmp_path_factory):
    """Shared, for tests where the database plays no part."""
    with Server(f"sqlite:///{tmp_path_factory.mktemp('data') / 'onedie.db'}") as running:
        yield running


@pytest.fixture(scope="session")
def sqlite_api(sqlite_server):
    with Api(sqlite_server.url) as client:
        yield client
