import asyncio

import pytest

from onedie_sdk import AsyncClient, Client
from tests.support.clients import done


@pytest.fixture(params=[Client, AsyncClient])
def run(request):
    """Runs one scenario, written once, on each client."""

    async def with_client(scenario, url, options):
        client = request.param(url, **options)
        try:
            await scenario(client)
        finally:
            await done(client.close() if request.param is Client else client.aclose())

    return lambda scenario, url, **options: asyncio.run(with_client(scenario, url, options))
