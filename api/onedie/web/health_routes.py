"""The health checks and the metrics, for whoever runs the server. They have no rate limit."""

from fastapi import APIRouter, Request
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.responses import JSONResponse, Response

from onedie.web.services import services_of

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
async def health() -> Response:
    return JSONResponse({"status": "ok"})


@router.get("/readyz")
async def readiness(request: Request) -> Response:
    await services_of(request).games.store.ping()
    return JSONResponse({"status": "ok"})


@router.get("/metrics")
def metrics(request: Request) -> Response:
    return Response(services_of(request).metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
