"""The yardstick: a FastAPI route that validates one number and echoes it."""

import sys
from typing import Annotated

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel, Field

app = FastAPI(openapi_url=None)


class Number(BaseModel):
    value: Annotated[int, Field(ge=1, le=6)]


@app.post("/echo")
async def echo(number: Number) -> Number:
    return number


@app.get("/readyz")
async def ready() -> bool:
    return True


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[-1]), access_log=False, log_level="warning")
