"""Checks for the libraries that onedie-slim installs only as extras. `onedie` has them all."""

from functools import cache
from importlib.util import find_spec

# The modules that each extra in sdk/slim/pyproject.toml installs.
MODULES_OF_EXTRA = {"odds": ("numpy",), "files": ("bs4", "defusedxml", "openpyxl")}


@cache
def require_extra(extra: str) -> None:
    """Raise ModuleNotFoundError, with the command to install it, unless this extra is installed."""
    for module in MODULES_OF_EXTRA[extra]:
        if find_spec(module) is None:
            raise ModuleNotFoundError(
                f"This needs onedie-slim[{extra}], since {module} is not installed. "
                "Install onedie-slim again with that extra, as in: "
                f'pip install "path/to/checkout/sdk/slim[{extra}]"',
                name=module,
            )
