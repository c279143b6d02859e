"""Finds the manual's examples, and runs them."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.needs import ROOT, program
from tests.support.servers import environment

TUTORIAL = ROOT / "docs/tutorial.md"
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "sdk/README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]


def examples_in(text):
    """The language, code and output of each block that is followed by what it prints."""
    return re.findall(r"```(python|sh)\n([^`]*)```\s*```text\n([^`]*)```", text)


def standalone_examples():
    """Each page's examples, by its path. The tutorial is left out, since its steps share state."""
    return {
        page.relative_to(ROOT).as_posix(): examples_in(page.read_text(encoding="utf-8"))
        for page in PAGES
        if page != TUTORIAL
    }


def assert_prints(server, language, code, shown):
    """Runs the code against this server. In `shown`, an ellipsis stands for any text."""
    code, shown = (text.replace("http://127.0.0.1:8000", server.url) for text in (code, shown))
    runner = sys.executable if language == "python" else program("A shell", "sh")
    for tool in ("curl", "jq"):
        if f"{tool} " in code:
            program(tool, tool)
    env = environment() | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [runner, "-c", code.replace("uv run ", "")]
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8")
    pattern = ".*".join(map(re.escape, shown.strip().split("…")))
    assert re.fullmatch(pattern, done.stdout.strip(), re.DOTALL), done.stdout + done.stderr
