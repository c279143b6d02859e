"""The logging configuration: the default one, or the one in ONEDIE_LOG_CONFIG."""

import json
import logging.config
from pathlib import Path
from typing import Any

from onedie.errors import CommandError

_USUAL = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "format": "%(asctime)s %(levelname)s %(message)s",
            "datefmt": "%Y-%m-%dT%H:%M:%S%z",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"onedie.access": {"level": "INFO"}},
}


def load_log_config(path: str) -> dict[str, Any]:
    """Return the logging configuration in this JSON file, or the default if `path` is empty.

    Raises CommandError if the file cannot be used.
    """
    if not path:
        return _USUAL
    try:
        config = {"disable_existing_loggers": False, **json.loads(Path(path).read_bytes())}
        logging.config.dictConfig(config)
    except (OSError, ValueError, TypeError, AttributeError, ImportError) as error:
        raise CommandError(f"ONEDIE_LOG_CONFIG: cannot use {path}: {error}.") from None
    return config
