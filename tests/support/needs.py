"""Programs that some tests need. Absent, those tests skip, except in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def require(found, what):
    if found:
        return found
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI may not skip.")
    pytest.skip(f"{what} is not installed")


def program(what, *names):
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    return require(next(filter(None, (shutil.which(n, path=path) for n in names)), None), what)
