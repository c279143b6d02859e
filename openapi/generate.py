"""Generates openapi.json from the app, and the generated parts of both SDKs.

uv run --group slow python openapi/generate.py [--check]

With --check it writes nothing, and fails if a file is out of date.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

from js_source import render_module, render_types
from sdk_source import Json, render_inputs, render_methods, reply_schemas

from onedie.v1.openapi import openapi_document

ROOT = Path(__file__).resolve().parent.parent
HEADER = "# Generated from openapi/openapi.json by openapi/generate.py. Do not edit."
MODEL_FLAGS = """--input-file-type openapi --output-model-type pydantic_v2.BaseModel
--open-enums all --base-class onedie_sdk._base.Reply
--additional-imports onedie_sdk._base.Unlisted
--enum-field-as-literal all --use-annotated --field-constraints
--use-type-alias --use-schema-description --target-python-version 3.11 --formatters builtin"""


def generate() -> dict[str, str]:
    """Return the content of each generated file, by its path."""
    text = json.dumps(openapi_document(), indent=2, ensure_ascii=False) + "\n"
    document = _with_enums_in_place(text)
    sources = {
        "sdk/onedie_sdk/models.py": _models(document),
        "sdk/onedie_sdk/inputs.py": f"{HEADER}\n{render_inputs(document)}",
        "sdk/onedie_sdk/_methods.py": f"{HEADER}\n{render_methods(document)}",
    }
    return {
        "openapi/openapi.json": text,
        **{path: _tidy(path, source) for path, source in sources.items()},
        "sdk/js/onedie.js": render_module(ROOT),
        "sdk/js/onedie.d.ts": render_types(document),
    }


def _with_enums_in_place(text: str) -> Json:
    """Parse the document, and inline each $ref to an enum, so that the SDKs list its values."""
    schemas = json.loads(text)["components"]["schemas"]

    def resolved(part: Json) -> Json:
        named = schemas.get(part.get("$ref", "").rpartition("/")[2], {})
        return named | {k: v for k, v in part.items() if k != "$ref"} if "enum" in named else part

    document: Json = json.loads(text, object_hook=resolved)
    return document


def _models(document: Json) -> str:
    replies = {**document, "paths": {}, "components": {"schemas": reply_schemas(document)}}
    command = ["datamodel_code_generator", *MODEL_FLAGS.split(), "--custom-file-header", HEADER]
    source = _run(command, json.dumps(replies))
    return re.sub(r"(Literal\[[^\]]*\]\s*\|\s*)str\b", r"\1Unlisted", source)


def _tidy(path: str, source: str) -> str:
    fixed = _run(["ruff", "check", "--fix-only", "--quiet", "--stdin-filename", path], source)
    return _run(["ruff", "format", "--stdin-filename", path], fixed)


def _run(command: list[str], given: str) -> str:
    return subprocess.run(
        [sys.executable, "-X", "utf8", "-m", *command],
        input=given,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        cwd=ROOT,
        check=True,
    ).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if stale")
    only_check = parser.parse_args().check
    stale = []
    for name, content in generate().items():
        path = ROOT / name
        if not path.exists() or path.read_text(encoding="utf-8") != content:
            stale.append(name)
            if not only_check:
                path.write_text(content, encoding="utf-8", newline="\n")
    if stale and only_check:
        sys.exit(f"Stale: {', '.join(stale)}. Run: uv run python openapi/generate.py")
    print(f"Wrote {', '.join(stale)}." if stale else "The document and the SDK are up to date.")


if __name__ == "__main__":
    main()
