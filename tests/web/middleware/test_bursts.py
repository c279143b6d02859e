import asyncio

from onedie.web.middleware.bursts import BurstMiddleware


def test_other_requests_get_in_between_the_reads_of_a_burst():
    finished = []

    async def app(scope, receive, send):
        for _ in range(5):
            await asyncio.sleep(0)
        finished.append(scope["path"])

    async def serve(requests):
        spread = BurstMiddleware(app)
        await asyncio.gather(*(spread({"method": m, "path": p}, None, None) for m, p in requests))

    asyncio.run(serve([*[("GET", "/export")] * 200, ("POST", "/roll"), ("GET", "/state")]))
    assert len(finished) == 202
    assert {"/roll", "/state"} <= set(finished[:5])
