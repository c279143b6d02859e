"""Lets one scenario drive both the blocking and the asyncio client."""

import inspect


async def done(result):
    return await result if inspect.isawaitable(result) else result


async def each(items):
    if hasattr(items, "__aiter__"):
        return [item async for item in items]
    return list(items)


async def following(games):
    return await anext(games, None) if hasattr(games, "__aiter__") else next(games, None)
