"""Bundles a script and all that it imports into one file, since requests are slow on poor Wi-Fi.

It supports named imports and exports, and imports for side effects, but not `as` or defaults. The
modules of a bundle share one scope, so each top-level name must be unique among them, exported or
not. A template literal must not hold another, since rjsmin would remove the spaces in it.
"""

import re
from pathlib import Path
from posixpath import normpath

from rjsmin import jsmin

STATIC = Path(__file__).parents[1] / "static"

_TYPE_COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)
_INDENT_OR_REMARK = re.compile(r"^ *(//.*\n|/\*.*\*/\n)?", re.MULTILINE)
_CSS_SPACE = re.compile(r"(?<=[{};:,])\s+|\s+(?=[{}])")
_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"([\w./]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def without_comments(source: str) -> str:
    """Return a script or a style sheet without its indentation, JSDoc and whole-line comments."""
    return _INDENT_OR_REMARK.sub("", _TYPE_COMMENT.sub("", source))


def minified(name: str, source: str) -> str:
    """Return the script or style sheet with this file name, without comments or needless spaces."""
    if name.endswith(".css"):
        return _CSS_SPACE.sub("", without_comments(source))
    return str(jsmin(source))


def bundle(entry: str, root: Path | None = None) -> str:
    """Return one script that runs `entry`, a path under `root` or else under static/.

    Each module comes after those that it imports, with its `import` lines and `export` words gone.
    """
    joined: dict[str, str] = {}

    def add(path: str) -> None:
        source = without_comments(((root or STATIC) / path).read_text("utf-8"))
        for imported in _IMPORT.findall(source):
            if (other := normpath(f"{path}/../{imported}")) not in joined:
                add(other)
        joined[path] = _EXPORT.sub("", _IMPORT.sub("", source))

    add(entry)
    return "".join(joined.values())
