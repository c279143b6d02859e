"""Bundles a script and all that it imports into one file, since requests are slow on poor Wi-Fi.

It supports named imports and exports, and imports for side effects, but not `as` or defaults.
"""

import re
from pathlib import Path
from posixpath import normpath

STATIC = Path(__file__).parents[1] / "static"

_TYPE_COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)
_INDENT_OR_REMARK = re.compile(r"^ *(//.*\n|/\*.*\*/\n)?", re.MULTILINE)
_IMPORT = re.compile(r'^import (?:(\{[^}]*\}) from )?"([\w./]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?\w+ (?:(\w+)|\{([^}]*)\}))", re.MULTILINE)


def without_comments(source: str) -> str:
    """Return a script or a style sheet without its indentation, JSDoc and whole-line comments."""
    return _INDENT_OR_REMARK.sub("", _TYPE_COMMENT.sub("", source))


def bundle(entry: str, root: Path | None = None) -> str:
    """Return one script that runs `entry`, a path under `root` or else under static/.

    In that script, `modules[path]` holds each module's exports.
    """
    joined: dict[str, str] = {}

    def add(path: str) -> None:
        def imported(found: re.Match[str]) -> str:
            other = normpath(f"{path}/../{found[2]}")
            if other not in joined:
                add(other)
            return f'const {found[1]} = modules["{other}"];\n' if found[1] else ""

        source = _IMPORT.sub(
            imported, without_comments(((root or STATIC) / path).read_text("utf-8"))
        )
        exports = ", ".join(name or names for name, names in _EXPORT.findall(source))
        body = _EXPORT.sub("", source)
        joined[path] = f'modules["{path}"] = (() => {{\n{body}return {{ {exports} }};\n}})();\n'

    add(entry)
    return "const modules = {};\n" + "".join(joined.values())
