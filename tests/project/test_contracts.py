"""What one package takes from another says what it does."""

import ast
import importlib
import inspect

from tests.support.needs import ROOT

SOURCE = ROOT / "api/onedie"


def taken_from_other_packages(path):
    own = path.relative_to(SOURCE).parts[0]
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    for node in nodes:
        package = (getattr(node, "module", None) or "").split(".")
        if isinstance(node, ast.ImportFrom) and package[0] == "onedie" and package[1:2] != [own]:
            for name in node.names:
                taken = getattr(importlib.import_module(node.module), name.name, None)
                yield taken
                if inspect.ismodule(taken):
                    uses = (n for n in nodes if isinstance(n, ast.Attribute))
                    names = {n.attr for n in uses if getattr(n.value, "id", "") == name.name}
                    yield from (getattr(taken, name, None) for name in names)


def without_contract():
    importlib.import_module("onedie.app")
    taken = (t for path in SOURCE.rglob("*.py") for t in taken_from_other_packages(path))
    callables = [t for t in taken if inspect.isclass(t) or inspect.isfunction(inspect.unwrap(t))]
    assert len(callables) > 100
    return sorted(
        {
            f"{each.__module__}.{each.__name__}"
            for each in callables
            if not ast.get_docstring(ast.parse(inspect.getsource(each)).body[0])
        }
    )


def test_whatever_crosses_a_package_has_a_docstring():
    assert without_contract() == []
