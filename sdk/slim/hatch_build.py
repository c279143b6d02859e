"""Adds the shared source in api/onedie to a build of onedie-slim."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SharedSource(BuildHookInterface):  # type: ignore[type-arg]
    """Puts the `parts` that pyproject.toml lists into a wheel or a source archive."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # An unpacked source archive has no checkout round it. It has the parts already, because
        # this hook put them there when the archive was built.
        if (root / "PKG-INFO").exists():
            return
        for part in self.config["parts"]:
            build_data["force_include"][str(root / "../../api/onedie" / part)] = f"onedie/{part}"
