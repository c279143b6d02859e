"""The manual's examples are run, and its lists are held against the code."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from onedie.settings import Settings
from onedie.web.replies.statuses import STATUSES
from tests.support.needs import ROOT, program
from tests.support.servers import environment

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "sdk/README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
# An example is a block that is followed by what it prints.
EXAMPLES = [
    pytest.param(*match.groups(), id=f"{page.parent.name}/{page.name} {match[1]}")
    for page in PAGES
    for match in re.finditer(
        r"```(python|sh)\n([^`]*)```\s*```text\n([^`]*)```", page.read_text(encoding="utf-8")
    )
]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(("language", "code", "shown"), EXAMPLES)
def test_an_example_prints_what_is_shown(sqlite_server, language, code, shown):
    code = code.replace("http://127.0.0.1:8000", sqlite_server.url).replace("uv run ", "")
    runner = sys.executable if language == "python" else program("A shell", "sh")
    if "curl" in code:
        program("curl", "curl")
    env = environment() | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([runner, "-c", code], env=env, capture_output=True, encoding="utf-8")
    pattern = ".*".join(map(re.escape, shown.strip().split("…")))
    assert re.fullmatch(pattern, done.stdout.strip(), re.DOTALL), done.stdout + done.stderr


def test_the_readme_has_both_examples():
    assert {"python", "sh"} <= {e.values[0] for e in EXAMPLES if e.id.startswith(f"{ROOT.name}/")}


def test_links_lead_somewhere():
    for source in PAGES:
        text = source.read_text(encoding="utf-8")
        for target, part in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
            path = source.parent / (target or source.name)
            assert path.exists(), target
            headings = re.findall("^#+ (.*)", page(path), re.MULTILINE) if part else [""]
            assert part in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings], (
                part
            )


def test_every_setting_and_error_code_is_in_the_manual():
    for name in Settings.model_fields:
        assert f"`ONEDIE_{name.upper()}`" in page("docs/deployment.md")
    for error in STATUSES:
        assert f"`{error.code}`" in page("docs/api.md")


def test_the_page_of_figures_is_not_stale():
    command = [sys.executable, ROOT / "docs/write_figures.py"]
    written = subprocess.run(command, env=environment(), capture_output=True, encoding="utf-8")
    assert written.stdout and page("docs/rules.md").endswith(written.stdout), written.stderr
