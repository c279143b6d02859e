"""The style sheet, scripts and icon. Their addresses carry a hash, so a phone fetches each once."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter
from starlette.exceptions import HTTPException
from starlette.responses import Response

router = APIRouter(include_in_schema=False)

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def _files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path(__file__).with_name("static").iterdir()}


@cache
def asset_path(name: str) -> str:
    return f"/static/{name}?v={sha256(_files()[name]).hexdigest()[:10]}"


@router.get("/static/{name}")
async def asset(name: str) -> Response:
    if name not in _files():
        raise HTTPException(404)
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(_files()[name], headers=headers, media_type=_MEDIA_TYPES[Path(name).suffix])
