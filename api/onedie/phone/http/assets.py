"""Style sheets, scripts and icons. A hash names their folder, so a phone fetches each once."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from posixpath import normpath

from msgspec.json import encode
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from onedie.wording import LANGUAGES, texts

_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
_PACKAGE = Path(__file__).parents[1]
_STATIC = _PACKAGE / "static"
# /** @type {Game} */ is for tsc, and such comments would be a sixth of a phone's first load.
_TYPE_COMMENT = re.compile(rb"/\*\*.*?\*/", re.DOTALL)
_IMPORT = re.compile(rb'(?:from|import) "(\.[\w./]+)"')


@cache
def files() -> dict[str, bytes]:
    """By path: the static files, and a script with the sentences of each language."""
    found = {
        path.relative_to(_STATIC).as_posix(): path.read_bytes()
        for path in sorted(_STATIC.rglob("[!.]*"))
        if path.suffix in _MEDIA_TYPES
    }
    for name in found:
        if name.endswith(".js"):
            found[name] = _TYPE_COMMENT.sub(b"", found[name])
    for language in LANGUAGES:
        wording = {"words": texts(language, "pages"), "rules": texts(language, "rules")}
        found[f"words-{language}.js"] = b"self.WORDING = %b;" % encode(wording)
    return found


@cache
def release() -> str:
    """Changes whenever anything that a phone keeps does: a file here, a template or a sentence."""
    sources = sorted(_PACKAGE.glob("templates/**/[!.]*.html"))
    return sha256(b"".join([*files().values(), *map(Path.read_bytes, sources)])).hexdigest()[:10]


def asset_path(name: str) -> str:
    return f"/static/{release()}/{name}"


@cache
def imported_by(script: str) -> frozenset[str]:
    """All that a script needs, so that a page can ask for it in one round trip."""
    direct = [normpath(f"{script}/../{path.decode()}") for path in _IMPORT.findall(files()[script])]
    return frozenset(direct).union(*map(imported_by, direct))


async def _asset(request: Request) -> Response:
    folder, _, name = request.path_params["path"].partition("/")
    if name not in files():
        raise HTTPException(404)
    # During an upgrade, another release's address must not be remembered with this one's file.
    lifetime = "max-age=31536000, immutable" if folder == release() else "no-store"
    media_type = _MEDIA_TYPES[Path(name).suffix]
    return Response(files()[name], headers={"Cache-Control": lifetime}, media_type=media_type)


ROUTE = Route("/static/{path:path}", _asset)
