"""The manual's examples are run, and its lists are held against the code."""

import re
import subprocess
import sys

import pytest

from onedie import local
from onedie.settings import Settings
from onedie.web.replies.statuses import STATUSES
from tests.support.manual import PAGES, TUTORIAL, assert_prints, standalone_examples
from tests.support.needs import ROOT
from tests.support.servers import environment

EXAMPLES = [
    pytest.param(*example, id=f"{path} {example[0]}")
    for path, examples in standalone_examples().items()
    for example in examples
]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(("language", "code", "shown"), EXAMPLES)
def test_an_example_prints_what_is_shown(sqlite_server, language, code, shown):
    assert_prints(sqlite_server, language, code, shown)


@pytest.mark.parametrize("language", ["sh", "python"])
def test_the_tutorial_runs_as_written(sqlite_server, language):
    steps = re.split(r"^## \d\. ", page(TUTORIAL), flags=re.MULTILINE)[1:]

    def joined(kind):
        blocks = [re.findall(rf"```{kind}\n(.*?)```", step, re.DOTALL) for step in steps]
        assert [len(found) for found in blocks] == [1] * 8
        return "".join(found[0] for found in blocks)

    assert_prints(sqlite_server, language, joined(language), joined("text"))


def test_the_worked_sheet_is_scored_rightly():
    section = page("docs/rules.md").partition("## A game for two")[2].partition("\n## ")[0]
    rows = [line.split("|")[1:4] for line in section.splitlines() if re.match(r"\| \d", line)]
    sheet = local.score(
        variant="runs",
        players=["Ann", "Bo"],
        house_rules={"rolls_per_player": 3},
        rolls=[int(value) for value, _, _ in rows],
    )
    for (_, *cells), row in zip(rows, sheet.rolls, strict=True):
        mark = str(row.total) if row.points else "-"
        assert [cell.strip() for cell in cells] == [mark if row.seat == s else "" for s in (0, 1)]
    assert sheet.winners == [0]
    assert f"Ann wins by {sheet.players[0].score} to {sheet.players[1].score}." in section


def test_the_readme_has_both_examples():
    assert {"python", "sh"} <= {e.values[0] for e in EXAMPLES if e.id.startswith("README")}


def test_links_lead_somewhere():
    for source in PAGES:
        text = source.read_text(encoding="utf-8")
        for picture in re.findall('<img src="(.*?)"', text):
            assert (source.parent / picture).exists(), picture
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
