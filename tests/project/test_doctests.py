"""The examples in the docstrings give what they show."""

import doctest
import importlib

import pytest

from tests.support.needs import ROOT

MODULES = [
    ".".join(path.relative_to(ROOT / folder).with_suffix("").parts).removesuffix(".__init__")
    for folder, package in (("api", "onedie"), ("sdk", "onedie_sdk"))
    for path in sorted((ROOT / folder / package).rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_a_module(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted and not failed
