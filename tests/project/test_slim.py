"""onedie-slim declares what its source needs. test_installing.py installs it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from onedie.local._extras import MODULES_OF_EXTRA
from tests.support.needs import ROOT

FULL, SLIM = (
    tomllib.loads((ROOT / folder / "pyproject.toml").read_text(encoding="utf-8"))
    for folder in (".", "sdk/slim")
)
PARTS = [
    ROOT / "api/onedie" / part
    for part in SLIM["tool"]["hatch"]["build"]["hooks"]["custom"]["parts"]
]
EXTRAS = SLIM["project"]["optional-dependencies"]


def names_in(requirements):
    return {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}


def distributions_of(modules):
    providers = packages_distributions()
    return {name for module in modules for name in providers[module]}


def libraries_imported_by(part):
    for path in part.rglob("*.py") if part.is_dir() else [part]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (each.name.partition(".")[0] for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_the_import_contract_covers_every_part():
    contracts = FULL["tool"]["importlinter"]["contracts"]
    [contract] = [each for each in contracts if "onedie-slim" in each["name"]]
    modules = {
        f"onedie.{part.stem}" for part in PARTS if part.name not in ("__init__.py", "py.typed")
    }
    assert set(contract["source_modules"]) == modules


def test_each_part_imports_only_the_dependencies_and_its_own_extra():
    extra_of = {"odds": EXTRAS["odds"], "formats": EXTRAS["files"]}
    for part in PARTS:
        # pydantic_core comes with pydantic.
        libraries = set(libraries_imported_by(part)) - {"onedie", "pydantic_core"}
        declared = names_in([*SLIM["project"]["dependencies"], *extra_of.get(part.name, ())])
        assert distributions_of(libraries - sys.stdlib_module_names) <= declared, part.name


def test_it_needs_the_same_versions_as_the_server():
    requirements = [*SLIM["project"]["dependencies"], *EXTRAS["odds"], *EXTRAS["files"]]
    assert set(requirements) < set(FULL["project"]["dependencies"])
    assert SLIM["project"]["requires-python"] == FULL["project"]["requires-python"]


def test_the_check_for_an_extra_looks_for_all_its_libraries():
    checked = {extra: distributions_of(modules) for extra, modules in MODULES_OF_EXTRA.items()}
    assert checked == {extra: names_in(requirements) for extra, requirements in EXTRAS.items()}
