"""Serves the style sheets, scripts and icons.

Their URLs hold a hash, so they are cached for ever.
"""

import gzip
from functools import cache
from hashlib import sha256
from pathlib import Path

from msgspec.json import encode
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from onedie.phone.http import bundling
from onedie.wording import LANGUAGES, texts

_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
_BUNDLED = ("pages/*.js", "ui/site.js")
_NOT_BUNDLED = ("ui/guard.js", "worker.js", "styles/*.css")
_SHARED_STYLES = "styles/shared.css"


@cache
def files() -> dict[str, bytes]:
    """Return the content of each file that is served, by its path.

    These are the icons, the style sheets and the scripts. For each language, a script with its
    texts is generated too.
    """

    def paths(*patterns: str) -> list[str]:
        found = (path for each in patterns for path in bundling.STATIC.glob(each))
        return sorted(p.relative_to(bundling.STATIC).as_posix() for p in found if p.name[0] != ".")

    found = {n: (bundling.STATIC / n).read_bytes() for n in paths("icons/*.png", "icons/*.svg")}
    sources = {name: bundling.bundle(name) for name in paths(*_BUNDLED)}
    sources |= {name: (bundling.STATIC / name).read_text("utf-8") for name in paths(*_NOT_BUNDLED)}
    # A page links to one style sheet only, so each begins with the rules that all pages share.
    shared = sources.pop(_SHARED_STYLES)
    sources |= {name: shared + sources[name] for name in sources if name.endswith(".css")}
    found |= {name: bundling.minified(name, source).encode() for name, source in sources.items()}
    for language in LANGUAGES:
        wording = {"words": texts(language, "scripts"), "rules": texts(language, "rules")}
        found[f"words-{language}.js"] = b"self.WORDING = %b;" % encode(wording)
    return found


@cache
def release() -> str:
    """Return a hash of the files that are served and of the templates, for use in URLs."""
    sources = sorted(bundling.STATIC.parent.glob("templates/**/[!.]*.html"))
    return sha256(b"".join([*files().values(), *map(Path.read_bytes, sources)])).hexdigest()[:10]


def asset_path(name: str) -> str:
    return f"/static/{release()}/{name}"


async def _asset(request: Request) -> Response:
    folder, _, name = request.path_params["path"].partition("/")
    if name not in files():
        raise HTTPException(404)
    # During an upgrade, a page may ask for a file under another release's hash. It gets this
    # release's file, which must then not be cached under that URL.
    lifetime = "max-age=31536000, immutable" if folder == release() else "no-store"
    media_type = _MEDIA_TYPES[Path(name).suffix]
    headers = {"Cache-Control": lifetime, "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(files()[name], headers=headers, media_type=media_type)
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed(files()[name]), headers=headers, media_type=media_type)


@cache
def _compressed(content: bytes) -> bytes:
    """Compress a file once, and harder than the middleware can afford to for each reply."""
    return gzip.compress(content)


ROUTE = Route("/static/{path:path}", _asset)
