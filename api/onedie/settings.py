"""The `ONEDIE_*` environment variables."""

import ipaddress
import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from onedie.errors import CommandError

PREFIX = "ONEDIE_"
SUB_PATH = re.compile(r"(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*")
_ORIGIN = r"https?://[^/\s;'\"]+"


def _default_database_url() -> str:
    path = str(user_data_path("onedie", appauthor=False) / "onedie.db")
    # Release 1.0.0 URL-decoded this path by mistake. If a database exists at the decoded path, go
    # on using that one.
    return f"sqlite:///{quote(unquote(path) if Path(unquote(path)).exists() else path)}"


class Settings(BaseSettings):
    """The server's settings. docs/deployment.md explains each."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    database_url: str = Field(default_factory=_default_database_url, repr=False)
    # Maps each key to its app's name. An app may have two keys while one replaces the other.
    app_keys: Annotated[dict[str, str], NoDecode] = Field({}, repr=False)
    public_games: bool | Literal["groups"] = True
    rate_limits: bool = True
    cors_origins: Annotated[list[str], NoDecode] = ["*"]
    trusted_proxies: Annotated[list[str], NoDecode] = ["127.0.0.0/8", "::1"]
    root_path: str = ""
    share_url: str = ""
    frame_ancestors: Annotated[list[str], NoDecode] = []
    access_log: bool = True
    log_config: str = ""

    @field_validator("app_keys", mode="before")
    @classmethod
    def _read_app_keys(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        names: dict[str, str] = {}
        for number, entry in enumerate(_split(given), 1):
            name, _, key = (part.strip() for part in entry.partition(":"))
            if not name or not re.fullmatch(r"[!-~]+", key):
                raise ValueError(
                    f"entry {number} must be name:key, the key in ASCII without spaces"
                )
            if names.setdefault(key, name) != name:
                raise ValueError(f"entry {number} repeats another app's key; give each its own")
        return names

    @field_validator("cors_origins", "frame_ancestors", mode="before")
    @classmethod
    def _read_origins(cls, given: str | list[str]) -> list[str]:
        origins = [origin.rstrip("/").lower() for origin in _split(given)]
        for origin in origins:
            if origin != "*" and not re.fullmatch(_ORIGIN, origin):
                raise ValueError(f"{origin!r} is not an origin such as https://app.example")
        return origins

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _read_proxies(cls, given: str | list[str]) -> list[str]:
        proxies = _split(given)
        if "*" in proxies or proxies == ["none"]:
            return ["*"] if "*" in proxies else []
        return [str(ipaddress.ip_network(proxy, strict=False)) for proxy in proxies]

    @field_validator("root_path")
    @classmethod
    def _read_root_path(cls, given: str) -> str:
        path = f"/{given.strip('/')}".rstrip("/")
        if not SUB_PATH.fullmatch(path):
            raise ValueError(f"{given!r} is not a path such as /dice")
        return path

    @field_validator("share_url")
    @classmethod
    def _read_share_url(cls, given: str) -> str:
        if given and not re.fullmatch(rf"{_ORIGIN}/?", given):
            raise ValueError(f"{given!r} is not an address such as http://dice.example:8000")
        return given.rstrip("/")


def load_settings() -> Settings:
    """Read the settings from the environment. Raises CommandError if one is invalid."""
    try:
        settings = Settings()
    except ValidationError as error:
        # Do not print pydantic's own message, which quotes the value. That may be a key or a
        # password.
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        if first["type"] == "bool_parsing":
            is_public_games = first["loc"][0] == "public_games"
            cause = "use true, false or groups" if is_public_games else "use true or false"
        raise CommandError(f"{PREFIX}{str(first['loc'][0]).upper()}: {cause}.") from None
    if not settings.public_games and not settings.app_keys:
        raise CommandError(
            f"{PREFIX}PUBLIC_GAMES=false needs {PREFIX}APP_KEYS, or nobody could create a game."
        )
    return settings


def misspelt_settings() -> dict[str, str]:
    """Return each unknown ONEDIE_ variable that looks misspelt, with the setting probably meant."""
    known = [name.upper() for name in Settings.model_fields]
    given = [name.upper().removeprefix(PREFIX) for name in os.environ if name.startswith(PREFIX)]
    return {
        PREFIX + name: PREFIX + close[0]
        for name in given
        if name not in known and (close := get_close_matches(name, known, n=1, cutoff=0.8))
    }


def _split(given: str | list[str]) -> list[str]:
    parts = given.split(",") if isinstance(given, str) else given
    return [part.strip() for part in parts if part.strip()]
